//===- Locks.cpp - Critical sections --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Locks.h"
#include "Origin.h"
#include "ptx2spv/IR/LLVMVersion.h"
#include "ptx2spv/Transforms/Utils/Addresses.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace ptx2spv;

/// Keeps the search linear. Further locks only cost meetings.
static constexpr unsigned MaxLocks = 32;

namespace {
/// An atomic, and an edge that only a thread that changed the word by it takes.
struct Acquire {
  Instruction *Atomic;
  BasicBlock *Test, *Won;
};
} // namespace

/// The constant that \p I leaves in memory if it writes, if any.
static ConstantInt *constantSetBy(Value &I) {
  if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I))
    return dyn_cast<ConstantInt>(Exchange->getNewValOperand());
  if (auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return Update->getOperation() == AtomicRMWInst::Xchg
               ? dyn_cast<ConstantInt>(Update->getValOperand())
               : nullptr;
  auto *Store = dyn_cast<StoreInst>(&I);
  return Store ? dyn_cast<ConstantInt>(Store->getValueOperand()) : nullptr;
}

/// Whether \p Atomic has changed its word if the old value is \p Old.
static bool changesWordFrom(Value &Atomic, Value *Old) {
  auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&Atomic);
  ConstantInt *New = constantSetBy(Atomic);
  return New && isa<ConstantInt>(Old) && Old != New &&
         (!Exchange || Exchange->getCompareOperand() == Old);
}

static std::optional<Acquire> matchAcquire(BasicBlock &BB) {
  Value *Condition = nullptr;
  BasicBlock *IfTrue = nullptr;
  BasicBlock *IfFalse = nullptr;
  if (!match(BB.getTerminator(), m_Br(m_Value(Condition), IfTrue, IfFalse)) ||
      IfTrue == IfFalse)
    return std::nullopt;
  Value *X = nullptr;
  while (match(Condition, m_Not(m_Value(X)))) {
    Condition = X;
    std::swap(IfTrue, IfFalse);
  }

  Instruction *Atomic = nullptr;
  MatchedPredicate P = ICmpInst::ICMP_EQ;
  auto Old = m_CombineOr(m_ExtractValue<0>(m_Instruction(Atomic)),
                         m_Instruction(Atomic));
  if (match(Condition, m_ExtractValue<1>(m_Instruction(Atomic))) &&
      isa<AtomicCmpXchgInst>(Atomic))
    X = cast<AtomicCmpXchgInst>(Atomic)->getCompareOperand();
  else if (!match(Condition, m_ICmp(P, Old, m_Value(X))) ||
           !ICmpInst::isEquality(P))
    return std::nullopt;
  if (P == ICmpInst::ICMP_NE)
    std::swap(IfTrue, IfFalse);
  if (changesWordFrom(*Atomic, X))
    return Acquire{Atomic, &BB, IfTrue};
  if (isa<AtomicRMWInst>(Atomic) && constantSetBy(*Atomic) == X)
    return Acquire{Atomic, &BB, IfFalse};
  return std::nullopt;
}

static bool accessesLock(Instruction &I, const Acquire &Lock) {
  Value *Address = addressOf(I);
  return Address && isComputedAlike(Address, addressOf(*Lock.Atomic));
}

/// The accesses to the lock in a loop that only its winner leaves.
static SmallVector<Instruction *> findAttempts(const Acquire &Lock,
                                               const CycleInfo &Loops) {
  const Cycle *Loop = Loops.getCycle(Lock.Atomic->getParent());
  if (!Loop || Loop->contains(Lock.Won))
    return {};
  SmallVector<Instruction *> Attempts;
  for (BasicBlock *BB : Loop->blocks()) {
    if (BB != Lock.Test && !all_of(successors(BB), [&](BasicBlock *Next) {
          return Loop->contains(Next);
        }))
      return {};
    for (Instruction &I : *BB)
      if (accessesLock(I, Lock))
        Attempts.push_back(&I);
  }
  return Attempts;
}

/// What only the winner runs, if each path from there ends in one release.
static SmallVector<Instruction *> findGuarded(const Acquire &Lock,
                                              const DominatorTree &Dominators) {
  if (!Dominators.dominates(BasicBlockEdge(Lock.Test, Lock.Won), Lock.Won))
    return {};
  SmallVector<Instruction *> Guarded;
  SetVector<BasicBlock *> Blocks;
  Blocks.insert(Lock.Won);
  unsigned Releases = 0;
  for (size_t Index = 0; Index != Blocks.size(); ++Index) {
    BasicBlock *BB = Blocks[Index];
    auto Release = find_if(*BB, [&](Instruction &I) {
      return constantSetBy(I) && accessesLock(I, Lock);
    });
    bool Ends = Release != BB->end();
    if (!Dominators.dominates(Lock.Won, BB) || (!Ends && succ_empty(BB)))
      return {};
    for (Instruction &I :
         make_range(BB->begin(), Ends ? std::next(Release) : Release))
      Guarded.push_back(&I);
    if (Ends)
      ++Releases;
    else
      Blocks.insert(succ_begin(BB), succ_end(BB));
  }
  if (Releases != 1)
    return {};
  return Guarded;
}

CriticalSections::CriticalSections(Function &F, const DominatorTree &Dominators,
                                   const CycleInfo &Loops,
                                   const LaneSums &Sums) {
  unsigned Locks = 0;
  for (BasicBlock &BB : F) {
    std::optional<Acquire> Lock = matchAcquire(BB);
    if (!Lock)
      continue;
    SmallVector<Instruction *> Section = findAttempts(*Lock, Loops);
    // Lanes that each take a lock of their own go on together.
    if (Sums.isUniform(addressOf(*Lock->Atomic)))
      append_range(Section, findGuarded(*Lock, Dominators));
    for (Instruction *I : Section)
      Sections[I] |= 1U << Locks;
    if (++Locks == MaxLocks)
      break;
  }
}
