//===- SharedAddresses.h - Shared addresses as offsets ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_MEMORY_SHAREDADDRESSES_H
#define PTX2SPV_LIB_TRANSFORMS_MEMORY_SHAREDADDRESSES_H

#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "llvm/IR/Function.h"

namespace ptx2spv {

/// Whether \p V is a pointer to shared memory.
bool isShared(const llvm::Value *V);

/// Splits the loads and stores of aggregates that hold shared pointers.
bool exposeStoredSharedPointers(const RareInstructions &All);

/// Whether \p I turns a shared pointer into a number or into bytes, or back.
bool convertsSharedAddress(const llvm::Instruction &I);

/// Makes the numbers of those \p Conversions offsets from \p Base, which is
/// defined at the entry of \p F. What that replaces is left dead.
void rewriteSharedAddresses(llvm::Function &F, llvm::Value &Base,
                            llvm::ArrayRef<llvm::Instruction *> Conversions);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_MEMORY_SHAREDADDRESSES_H
