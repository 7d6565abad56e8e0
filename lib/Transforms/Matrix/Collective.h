//===- Collective.h - An instruction that a warp runs together --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_MATRIX_COLLECTIVE_H
#define PTX2SPV_LIB_TRANSFORMS_MATRIX_COLLECTIVE_H

#include "Layout.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Support/Options.h"
#include <functional>

namespace ptx2spv::matrix {

/// What a lane has once its warp has met.
struct LaneView {
  llvm::Value *Lane = nullptr;
  /// For each of Collective::Posted, the address of all 32 lanes' fragments.
  llvm::SmallDenseMap<Role, llvm::Value *> Fragments;
  /// The lane's own operands, but for those in Collective::Posted.
  llvm::SmallDenseMap<Role, Values> Operands;
};

/// A matrix instruction in two steps: each lane posts some of its operands, and
/// then computes its own results from everyone's.
struct Collective {
  /// An operand whose registers repeat past the first \p Distinct.
  struct Fragment {
    Role Operand;
    unsigned Distinct = 1;
  };
  enum class Access { None, Read, Write };

  llvm::SmallVector<Fragment, 4> Posted;
  /// What the second step does to the program's memory.
  Access Memory = Access::None;
  /// The registers of the result, which may repeat to fill the destination.
  unsigned Results = 0;
  /// Whether each lane computes in vectors of its own.
  bool UsesVectors = false;
  /// Emits the second step. It may add blocks.
  std::function<Values(llvm::IRBuilderBase &, const LaneView &)> Compute;
};

/// `mma`, `wmma.mma` and what splitWarpgroups() leaves of `wgmma`. They round
/// as \p GPU does, if there is one.
Collective describeProduct(const PTXCall &Call, std::optional<TensorCores> GPU);
/// `ldmatrix`, `stmatrix`, `movmatrix`, `wmma.load` and `wmma.store`.
Collective describeTransfer(const PTXCall &Call);

/// Packs \p Elements, which are integers, into one register, from its low bits.
llvm::Value *packRegister(llvm::IRBuilderBase &B,
                          llvm::ArrayRef<llvm::Value *> Elements);
/// Element \p Index of a fragment, as an integer.
llvm::Value *unpackElement(llvm::IRBuilderBase &B, const Layout &L,
                           llvm::ArrayRef<llvm::Value *> Registers,
                           unsigned Index);

} // namespace ptx2spv::matrix

#endif // PTX2SPV_LIB_TRANSFORMS_MATRIX_COLLECTIVE_H
