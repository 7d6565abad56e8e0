//===- SharedMemory.h - Our own shared memory -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TRANSFORMS_UTILS_SHAREDMEMORY_H
#define PTX2SPV_TRANSFORMS_UTILS_SHAREDMEMORY_H

#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "llvm/IR/IRBuilder.h"

namespace ptx2spv {

/// A swizzle depends on the low bits of an address, and a matrix descriptor has
/// room for only 18 of them. So in a kernel that names this symbol, all that we
/// add to shared memory comes before it. The program's variables follow it, and
/// are aligned as they would be on a GPU.
inline constexpr llvm::StringLiteral SharedOriginSymbol =
    "__ptx2spv_shared_origin";
inline constexpr unsigned SharedOriginAlignment = 1024;

/// From `%reserved_smem_offset_begin` to `%reserved_smem_offset_end`.
inline constexpr unsigned ReservedSharedBytes = 320;

/// The 32-bit address of SharedOriginSymbol.
llvm::Value *readSharedOrigin(llvm::IRBuilderBase &B);

/// The conversions between a 32-bit address and a shared pointer.
llvm::Value *sharedAddress(llvm::IRBuilderBase &B, llvm::Value *Pointer);
llvm::Value *sharedPointer(llvm::IRBuilderBase &B, llvm::Value *Address);

/// Adds \p Words of shared memory that each kernel among \p Users starts by
/// clearing. Refuses any user that is exported, since it has no kernel.
llvm::Value *createClearedScratch(llvm::Module &M, const llvm::Twine &Name,
                                  unsigned Words, const FunctionSet &Users,
                                  bool Linkable);

/// Makes the lanes of a warp wait for each other.
void syncWarp(llvm::IRBuilderBase &B);

} // namespace ptx2spv

#endif // PTX2SPV_TRANSFORMS_UTILS_SHAREDMEMORY_H
