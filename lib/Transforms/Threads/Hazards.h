//===- Hazards.h - Accesses whose order across lanes matters ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_THREADS_HAZARDS_H
#define PTX2SPV_LIB_TRANSFORMS_THREADS_HAZARDS_H

#include "LaneSums.h"
#include "Origin.h"
#include "llvm/IR/Dominators.h"

namespace ptx2spv {

/// Whether \p I is a volatile access to memory that other lanes can write.
bool mayRelyOnLockstep(llvm::Instruction &I);

/// What is known of an instruction that reads or writes such memory.
struct Access {
  llvm::Instruction *I;
  Origin From;
  bool Writes;
  bool IsVolatile;
  /// A store of something that a volatile load gave.
  bool IsUpdate = false;
  /// At one address for the whole block.
  bool IsUniform = false;
  /// Such a word of global memory is set, or is read only to be tested.
  bool IsFlag = false;
  bool HoldsLock = false;
  std::optional<LaneSum> Address = std::nullopt;
  /// What is 0 in the one lane of a warp that gets here.
  std::optional<LaneSum> Leader = std::nullopt;
};

enum class Hazard : uint8_t {
  None,
  /// Other warps race for the flag too, so code can hardly rely on the order.
  OnFlag,
  BetweenLanes,
};

/// Says whether one lane's access may have to wait for another lane's.
class Hazards {
public:
  /// What holds of a function and all that it calls.
  struct Reach {
    bool HasShared;
    /// Whether it reads `%tid.y` or `%tid.z`, so that lanes may share `%tid.x`.
    bool HasRows;
  };

  Hazards(llvm::Function &F, Reach Uses, const BlockDivergence &Divergence,
          const llvm::DominatorTree &Dominators,
          const llvm::PostDominatorTree &PostDominators,
          const llvm::CycleInfo &Loops);

  /// The access that \p I is, if any hazard could involve it.
  const Access *find(const llvm::Instruction &I) const;
  /// \p InEarlierTurn says that a loop has gone round between the two.
  Hazard between(const Access &Earlier, const Access &Later,
                 bool InEarlierTurn) const;

private:
  void collect(llvm::Function &F);
  void findLeaders(const llvm::DominatorTree &Dominators);
  std::optional<LaneSum> leaderIf(llvm::Value *Condition, bool Holds,
                                  unsigned Depth = 0) const;
  bool stayInOneLane(const Access &A, const Access &B,
                     bool InEarlierTurn) const;

  Reach Uses;
  const llvm::CycleInfo &Loops;
  LaneSums Sums;
  llvm::DenseMap<const llvm::Instruction *, Access> Accesses;
};

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_THREADS_HAZARDS_H
