//===- Waits.cpp - What a loop that polls waits for -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Waits.h"
#include "Origin.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Transforms/Utils/Addresses.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace ptx2spv;

static bool anyIn(const Cycle &Loop, function_ref<bool(Instruction &)> Holds) {
  return any_of(Loop.blocks(),
                [&](BasicBlock *BB) { return any_of(*BB, Holds); });
}

static bool isIn(const Value *V, const Cycle &Loop) {
  const auto *I = dyn_cast<Instruction>(V);
  return I && Loop.contains(I->getParent());
}

/// Whether \p I puts something in the place of a zero.
static bool takesLock(Instruction &I) {
  if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I))
    return match(Exchange->getCompareOperand(), m_Zero()) &&
           !match(Exchange->getNewValOperand(), m_Zero());
  auto *Update = dyn_cast<AtomicRMWInst>(&I);
  return Update && !I.use_empty() &&
         is_contained({AtomicRMWInst::Xchg, AtomicRMWInst::Or},
                      Update->getOperation()) &&
         !match(Update->getValOperand(), m_Zero());
}

bool ptx2spv::isOnLock(Instruction &Access, const Cycle &Loop) {
  const Cycle *Outermost = &Loop;
  while (Outermost->getParentCycle())
    Outermost = Outermost->getParentCycle();
  Value *Address = addressOf(Access);
  return Address && anyIn(*Outermost, [&](Instruction &I) {
           return takesLock(I) && isComputedAlike(addressOf(I), Address);
         });
}

/// Whether a turn may leave \p Phi as it is, by a choice or by adding a flag.
static bool mayStay(PHINode &Phi, const Cycle &Loop) {
  SmallSetVector<Value *, 8> Next;
  for (Use &U : Phi.incoming_values())
    if (Loop.contains(Phi.getIncomingBlock(U)))
      Next.insert(U);
  for (size_t I = 0; I != Next.size(); ++I) {
    Value *V = Next[I], *Step = nullptr;
    if (V == &Phi || (match(V, m_c_Add(m_Specific(&Phi), m_Value(Step))) &&
                      isIn(Step, Loop)))
      return true;
    if (isa<PHINode, SelectInst>(V) && isIn(V, Loop))
      Next.insert(cast<User>(V)->value_op_begin(),
                  cast<User>(V)->value_op_end());
  }
  return false;
}

bool ptx2spv::isSearch(Instruction &Access, const Cycle &Loop) {
  SmallSetVector<Value *, 16> Sources;
  if (Value *Address = addressOf(Access))
    Sources.insert(Address);
  for (size_t Next = 0; Next != Sources.size(); ++Next) {
    if (!isIn(Sources[Next], Loop))
      continue;
    auto *I = cast<Instruction>(Sources[Next]);
    auto *Phi = dyn_cast<PHINode>(I);
    if (!Phi || I->getParent() != Loop.getHeader())
      Sources.insert(I->value_op_begin(), I->value_op_end());
    else if (!mayStay(*Phi, Loop))
      return true;
  }
  return false;
}

static bool isSleep(Instruction &I) {
  return PTXCall::is(I, ptx::Opcode::Nanosleep);
}

/// Whether \p I may change anything when \p Loop runs it again.
static bool keepsWriting(Instruction &I, const Cycle &Loop) {
  auto *Update = dyn_cast<AtomicRMWInst>(&I);
  if (Update && Update->getOperation() != AtomicRMWInst::Xchg &&
      Update->getOperation() != AtomicRMWInst::Or)
    return !match(Update->getValOperand(), m_Zero());
  if (Update || isa<AtomicCmpXchgInst>(I))
    return any_of(drop_begin(I.operands()),
                  [&](Value *V) { return isIn(V, Loop); });
  return I.mayWriteToMemory() && !isa<LoadInst, FenceInst>(I) && !isSleep(I);
}

/// Whether \p Phi depends on itself, and decides more than how long to sleep.
static bool countsTurns(PHINode &Phi, const Cycle &Loop) {
  SmallSetVector<User *, 16> Users(Phi.user_begin(), Phi.user_end());
  bool Decides = false;
  for (size_t Next = 0; Next != Users.size(); ++Next) {
    auto &I = *cast<Instruction>(Users[Next]);
    if (!isIn(&I, Loop) || isSleep(I))
      continue;
    Decides |= I.isTerminator() || I.mayReadOrWriteMemory();
    Users.insert(I.user_begin(), I.user_end());
  }
  return Decides && Users.contains(&Phi);
}

bool ptx2spv::onlyWaits(const Cycle &Loop) {
  return Loop.isReducible() &&
         !anyIn(Loop, [&](Instruction &I) { return keepsWriting(I, Loop); }) &&
         none_of(Loop.getHeader()->phis(),
                 [&](PHINode &Phi) { return countsTurns(Phi, Loop); });
}
