//===- Legalize.h - Rewrites of what SPIR-V lacks ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The Canonicalize stage shares these rewrites with the SPIRV stage.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_SPIRV_LEGALIZE_H
#define PTX2SPV_LIB_TRANSFORMS_SPIRV_LEGALIZE_H

#include "ptx2spv/Transforms/Census.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

namespace ptx2spv {

/// A vector of a length that SPIR-V lacks, or of booleans, pointers or odd
/// integers.
bool isOddVector(llvm::Type *Ty);

/// The Khronos translator gives a value of such a type two SPIR-V types.
inline bool isPointerArray(llvm::Type *Ty) {
  return Ty->isArrayTy() && Ty->getArrayElementType()->isPointerTy();
}

bool isBarrier(llvm::Instruction &I);

/// Refuses \p I, as something that no pass translates.
void refuseUntranslated(llvm::Instruction &I);

/// Replaces \p I, which need not have a result, and erases it.
void replaceInstruction(llvm::Instruction &I, llvm::Value *Replacement);

/// Offers each call of an intrinsic to \p Expand, and the calls that it makes
/// too. It returns the new value (any value for a call without a result), or
/// null to leave the call alone.
bool expandIntrinsics(llvm::Module &M,
                      llvm::function_ref<llvm::Value *(llvm::IRBuilderBase &,
                                                       llvm::IntrinsicInst &)>
                          Expand);

/// Makes a struct value, as the intrinsics with two results return.
llvm::Value *createStruct(llvm::IRBuilderBase &B, llvm::Type *Ty,
                          llvm::ArrayRef<llvm::Value *> Members);

/// A zero that no device's compiler can see is one.
llvm::Value *createOpaqueZero(llvm::IRBuilderBase &B, llvm::Type *Ty);

/// Removes the intrinsics that only advise the optimiser.
bool dropHints(llvm::Module &M);

/// Describes as bytes all memory whose type SPIR-V lacks or lays out otherwise.
/// Other aggregates may be loaded and stored member by member too.
enum class Flatten { Troublesome, AllAggregates };
bool flattenMemoryTypes(llvm::Module &M, const Census &All,
                        Flatten What = Flatten::Troublesome);

enum class Scalarize { OddVectors, AllArithmetic };
bool scalarizeVectors(llvm::Module &M, const Census &All, Scalarize What);

/// Whether \p Call works on each lane of its vectors alone.
bool isLaneWise(llvm::IntrinsicInst &Call);

/// Expands a call of `llvm.is.fpclass` on a scalar to tests on its bits.
llvm::Value *expandClassTest(llvm::IRBuilderBase &B, llvm::IntrinsicInst &Call);

/// Makes \p Sum an `fma`, if it and a product that it adds allow contraction.
bool fuseWithProduct(llvm::Instruction &Sum);

/// Gives everything of \p F's but its arguments to a new function of type \p
/// Ty.
llvm::Function *moveBody(llvm::Function &F, llvm::FunctionType *Ty);

/// Erases what no kernel, host or export reaches.
enum class Unreached { Functions, FunctionsAndVariables };
bool eraseUnreached(llvm::Module &M, bool KeepExports, Unreached What);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_SPIRV_LEGALIZE_H
