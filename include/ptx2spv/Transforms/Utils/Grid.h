//===- Grid.h - A block's cluster and launch --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TRANSFORMS_UTILS_GRID_H
#define PTX2SPV_TRANSFORMS_UTILS_GRID_H

#include "ptx2spv/Support/Dim3.h"
#include "ptx2spv/Support/Reflection.h"
#include "llvm/IR/IRBuilder.h"

namespace ptx2spv {

/// The shape of the clusters of \p Kernel.
Dim3 clusterOf(const llvm::Function &Kernel);

/// The block's place along one \p Axis of a cluster of the given \p Shape.
llvm::Value *readPlaceInCluster(llvm::IRBuilderBase &B, Dim3 Shape,
                                unsigned Axis);
llvm::Value *readClusterRank(llvm::IRBuilderBase &B, Dim3 Shape);

/// Where blocks use each other's shared memory, the top byte of a 32-bit shared
/// address names its owner, much as on a GPU. It is FirstOwner plus a rank, or
/// 0 for the block that uses the address.
inline constexpr unsigned OwnerShift = 24, FirstOwner = 16;
/// That byte of \p Address, which may lie a little before its block's memory.
llvm::Value *ownerOf(llvm::IRBuilderBase &B, llvm::Value *Address);

/// Reads \p Argument as an i64, in any function. The call stays until kernels
/// get their hidden arguments, which only those of the context ABI have.
llvm::Value *readHiddenArgument(llvm::IRBuilderBase &B,
                                HiddenArgument Argument);
/// The name of the built-in that readHiddenArgument() calls.
std::string builtinFor(HiddenArgument Argument);

} // namespace ptx2spv

#endif // PTX2SPV_TRANSFORMS_UTILS_GRID_H
