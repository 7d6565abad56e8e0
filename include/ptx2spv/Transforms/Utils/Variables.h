//===- Variables.h - Making module variables --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TRANSFORMS_UTILS_VARIABLES_H
#define PTX2SPV_TRANSFORMS_UTILS_VARIABLES_H

#include "llvm/IR/Module.h"

namespace ptx2spv {

/// Adds an internal variable, which starts as zeros unless it is shared.
llvm::GlobalVariable *createVariable(llvm::Module &M, const llvm::Twine &Name,
                                     llvm::Type *Ty, unsigned Space,
                                     llvm::Align Alignment);

/// The variable \p Name in global memory, which is made on first use. Joining
/// shards makes one of each such name.
llvm::GlobalVariable *getOrCreateGlobal(llvm::Module &M, llvm::StringRef Name,
                                        llvm::Type *Ty, llvm::Align Alignment);

/// The variable HeapVariable.
llvm::GlobalVariable *getOrCreateHeap(llvm::Module &M, uint64_t Granules,
                                      bool IsChecked);

/// Gives \p Old another type or space. Its users see the pointer type they had.
/// It keeps its initialiser only if it keeps its type.
llvm::GlobalVariable &replaceVariable(llvm::GlobalVariable &Old, llvm::Type *Ty,
                                      unsigned Space);

/// Moves the variables that have no address space to global memory.
void placeGenericVariables(llvm::Module &M);

// Our own variables, besides the status.
inline constexpr llvm::StringLiteral LockVariable = "__ptx2spv_atomic_lock";
inline constexpr llvm::StringLiteral ClockVariable = "__ptx2spv_clock";
inline constexpr llvm::StringLiteral HeapVariable = "__ptx2spv_heap";
inline constexpr llvm::StringLiteral HeapMapVariable = "__ptx2spv_heap_map";
/// Stands for the buffer of HiddenArgument::Output.
inline constexpr llvm::StringLiteral OutputVariable = "__ptx2spv_output";

/// Stands for a size that is not known until shared memory is laid out: what
/// the host adds to a launch's dynamic bytes. That is this symbol's "address".
inline constexpr llvm::StringLiteral SharedBytesSymbol =
    "__ptx2spv_shared_bytes";

} // namespace ptx2spv

#endif // PTX2SPV_TRANSFORMS_UTILS_VARIABLES_H
