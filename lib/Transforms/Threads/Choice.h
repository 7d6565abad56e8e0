//===- Choice.h - Which strategy a kernel gets ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_THREADS_CHOICE_H
#define PTX2SPV_LIB_TRANSFORMS_THREADS_CHOICE_H

#include "Maskable.h"
#include "PollingRegions.h"
#include "ptx2spv/Support/TargetEnv.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"

namespace ptx2spv {

enum class Strategy : uint8_t {
  None,
  Barriers,
  SubGroups,
  LocalMemory,
  Masked,
  PartlyResumable,
  Resumable
};

struct Choice {
  Choice() = default;
  Choice(Strategy Chosen, const Obstacle &Cause)
      : Chosen(Chosen), Reason(Cause.At.describe() + " " + Cause.Why.str()),
        Where(Cause.At.Call->getDebugLoc()) {}

  Strategy Chosen = Strategy::None;
  /// The meeting that rules out the faster strategies, and what about it does.
  std::string Reason;
  llvm::DebugLoc Where;
  /// For sub-groups: whether only each warp is known to be together.
  bool WarpsDiverge = false;
  /// For a kernel that is partly resumable: those parts.
  llvm::SmallVector<Outlined, 0> Resumed;
};

/// Finds the fastest strategy that is provably right for \p Kernel, which has
/// meetings. Unless that is Resumable or WarpsDiverge, it rewrites the kernel
/// so that the whole block reaches each meeting that is left in it.
Choice bringTogether(llvm::Function &Kernel, const FunctionSet &Varying,
                     const Features &Device);

bool prefersSubGroups(llvm::ArrayRef<Meeting> Meetings, const Features &Device);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_THREADS_CHOICE_H
