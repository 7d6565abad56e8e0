//===- Locks.cpp - Critical sections --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Locks.h"
#include "Origin.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace ptx2spv;

/// Keeps the search linear. Further locks only cost meetings.
static constexpr unsigned MaxLocks = 32;

/// The address that \p I sets to a constant for other threads to see, if any.
static Value *wordSetBy(Instruction &I) {
  if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I))
    return isa<Constant>(Exchange->getCompareOperand())
               ? Exchange->getPointerOperand()
               : nullptr;
  if (auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return Update->getOperation() == AtomicRMWInst::Xchg &&
                   isa<Constant>(Update->getValOperand())
               ? Update->getPointerOperand()
               : nullptr;
  auto *Store = dyn_cast<StoreInst>(&I);
  return Store && isa<Constant>(Store->getValueOperand())
             ? Store->getPointerOperand()
             : nullptr;
}

static bool isResultUsed(Instruction &I) {
  return any_of(I.users(), [](User *U) {
    return !isa<ExtractValueInst>(U) || !U->use_empty();
  });
}

CriticalSections::CriticalSections(Function &F, const DominatorTree &Dominators,
                                   const PostDominatorTree &PostDominators)
    : Dominators(Dominators), PostDominators(PostDominators) {
  SmallVector<Instruction *> Acquires, Releases;
  for (Instruction &I : instructions(F))
    if (wordSetBy(I))
      (isResultUsed(I) ? Acquires : Releases).push_back(&I);

  for (Instruction *Acquire : ArrayRef(Acquires).take_front(MaxLocks)) {
    Instruction *First = nullptr;
    for (Instruction *Release : Releases)
      if (isComputedAlike(wordSetBy(*Acquire), wordSetBy(*Release)) &&
          Dominators.dominates(Acquire, Release) &&
          (!First || Dominators.dominates(Release, First)))
        First = Release;
    if (First)
      Sections.push_back({Acquire, First});
  }
}

bool CriticalSections::contain(const Instruction &I) const {
  return any_of(Sections, [&](const Section &S) {
    return Dominators.dominates(S.Acquire, &I) &&
           PostDominators.dominates(S.Release, &I) &&
           !Dominators.dominates(S.Release, &I);
  });
}
