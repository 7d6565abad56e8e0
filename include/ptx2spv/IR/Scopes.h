//===- Scopes.h - The threads that an atomic orders -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A scope has the name that LLVM's NVPTX back end gives it, where the default
// one is the whole system. But llc prints an `atomicrmw` with no scope as an
// `atom` of the device, and Clang's `atomicAdd` relies on that. This project
// reads `syncscope("sys")` as the system there. IR is converted as it comes in
// and as it goes out, so no pass meets that exception.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_IR_SCOPES_H
#define PTX2SPV_IR_SCOPES_H

#include "llvm/IR/Function.h"

namespace ptx2spv {

/// From the narrowest to the widest.
enum class Scope : uint8_t { Thread, Block, Cluster, Device, System };

llvm::SyncScope::ID syncScope(llvm::LLVMContext &Context, Scope S);

/// The scope of \p Atomic. One with an unknown name is the device.
Scope scopeOf(const llvm::Instruction &Atomic);

/// Each block is a work-group, so the blocks of a cluster share no scope below
/// the device. This gives it to the atomics of \p F that name a block or
/// cluster.
void widenScopesForCluster(llvm::Function &F);

/// Converts the scopes of \p F from what a front end writes, or back.
void importScopes(llvm::Function &F);
void exportScopes(llvm::Function &F);

/// The same for the device library, where no scope always means the device.
void importLibraryScopes(llvm::Function &F);

} // namespace ptx2spv

#endif // PTX2SPV_IR_SCOPES_H
