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
  /// One bit for each critical section that holds it.
  uint32_t Sections = 0;
  std::optional<LaneSum> Address = std::nullopt;
  /// What is 0 in the one lane of a warp that gets here.
  std::optional<LaneSum> Leader = std::nullopt;
};

/// Says whether one lane's access may have to wait for another lane's.
class Hazards {
public:
  Hazards(llvm::Function &Kernel, const BlockDivergence &Divergence,
          const llvm::DominatorTree &Dominators, const llvm::CycleInfo &Loops);

  /// The access that \p I is, if any hazard could involve it.
  const Access *find(const llvm::Instruction &I) const;
  /// \p InEarlierTurn says that a loop has gone round between the two.
  bool between(const Access &Earlier, const Access &Later,
               bool InEarlierTurn) const;

private:
  void collect(llvm::Function &Kernel);
  void findLeaders(const llvm::DominatorTree &Dominators);
  std::optional<LaneSum> leaderIf(llvm::Value *Condition, bool Holds,
                                  unsigned Depth = 0) const;
  bool keepLanesApart(const Access &A, const Access &B,
                      bool InEarlierTurn) const;

  const llvm::CycleInfo &Loops;
  LaneSums Sums;
  llvm::DenseMap<const llvm::Instruction *, Access> Accesses;
};

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_THREADS_HAZARDS_H
