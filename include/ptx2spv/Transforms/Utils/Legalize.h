//===- Legalize.h - Rewrites of what SPIR-V lacks ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Canonicalize does these to the input, and Legalize to what has been added.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TRANSFORMS_UTILS_LEGALIZE_H
#define PTX2SPV_TRANSFORMS_UTILS_LEGALIZE_H

#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

namespace ptx2spv {

/// Removes the intrinsics that only advise the optimiser.
bool dropHints(llvm::Module &M);

/// Describes as bytes all memory whose type SPIR-V lacks or lays out otherwise.
/// Other aggregates may be loaded and stored member by member too.
enum class Flatten { Troublesome, AllAggregates };
bool flattenMemoryTypes(llvm::Module &M, const RareInstructions &All,
                        Flatten What = Flatten::Troublesome);

enum class Scalarize { OddVectors, AllArithmetic };
bool scalarizeVectors(llvm::Module &M, const RareInstructions &All,
                      Scalarize What);

/// Whether \p Call works on each lane of its vectors alone.
bool isLaneWise(llvm::IntrinsicInst &Call);

/// Expands a call of `llvm.is.fpclass` on a scalar to tests on its bits.
llvm::Value *expandClassTest(llvm::IRBuilderBase &B, llvm::IntrinsicInst &Call);

/// The fraction of \p X and its whole part, as `modf` gives them.
std::pair<llvm::Value *, llvm::Value *> splitFraction(llvm::IRBuilderBase &B,
                                                      llvm::Value *X);

/// Makes \p Sum an `fma`, if it and a product that it adds allow contraction.
bool fuseWithProduct(llvm::Instruction &Sum);

} // namespace ptx2spv

#endif // PTX2SPV_TRANSFORMS_UTILS_LEGALIZE_H
