//===- Waits.cpp - What a loop that polls waits for -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Waits.h"
#include "Loops.h"
#include "Origin.h"
#include "ptx2spv/IR/LLVMVersion.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Transforms/Utils/Addresses.h"
#include "ptx2spv/Transforms/Utils/Failures.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace ptx2spv;

bool ptx2spv::counts(Instruction &I) {
  auto *Update = dyn_cast<AtomicRMWInst>(&I);
  if (!Update)
    return isa<AtomicCmpXchgInst>(I) && marks::Retry.isOn(I);
  return is_contained({AtomicRMWInst::Add, AtomicRMWInst::Sub},
                      Update->getOperation()) &&
         !match(Update->getValOperand(), m_Zero());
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

/// Whether \p I leaves its word as it is, as `atomicAdd(p, 0)` does.
static bool onlyReads(Instruction &I) {
  if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I))
    return Exchange->getCompareOperand() == Exchange->getNewValOperand();
  if (auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return is_contained({AtomicRMWInst::Add, AtomicRMWInst::Or},
                        Update->getOperation()) &&
           match(Update->getValOperand(), m_Zero());
  return isa<LoadInst>(I);
}

/// Whether \p Loop ends once \p Read gives anything but zero. A wait for a lock
/// goes on then.
static bool leavesIfSet(Instruction &Read, const Cycle &Loop) {
  return anyIn(Loop, [&](Instruction &I) {
    MatchedPredicate Test = {};
    BasicBlock *Then = nullptr, *Else = nullptr;
    return match(&I,
                 m_Br(m_ICmp(Test, m_Specific(&Read), m_Zero()), Then, Else)) &&
           ICmpInst::isEquality(Test) &&
           !Loop.contains(Test == ICmpInst::ICMP_NE ? Then : Else);
  });
}

/// Whether \p F may give back the lock at \p Address. Its caller may, too.
static bool mayRelease(Function &F, Value *Address) {
  return !isKernel(F) || any_of(instructions(F), [&](Instruction &I) {
    if (auto *Call = dyn_cast<CallInst>(&I))
      return Call->getCalledFunction() &&
             !Call->getCalledFunction()->isDeclaration() && !isPartOfCheck(I);
    return addressOf(I) && !onlyReads(I) && !takesLock(I) &&
           isComputedAlike(addressOf(I), Address);
  });
}

bool ptx2spv::isOnLock(Instruction &Access, const Cycle &Loop) {
  const Cycle *Outermost = &Loop;
  while (Outermost->getParentCycle())
    Outermost = Outermost->getParentCycle();
  Value *Address = addressOf(Access);
  return Address && !(onlyReads(Access) && leavesIfSet(Access, Loop)) &&
         anyIn(*Outermost,
               [&](Instruction &I) {
                 return takesLock(I) && isComputedAlike(addressOf(I), Address);
               }) &&
         mayRelease(*Access.getFunction(), Address);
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
                      isComputedIn(Step, Loop)))
      return true;
    if (isa<PHINode, SelectInst>(V) && isComputedIn(V, Loop))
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
    if (!isComputedIn(Sources[Next], Loop))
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

bool ptx2spv::isSleep(Instruction &I) {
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
                  [&](Value *V) { return isComputedIn(V, Loop); });
  return I.mayWriteToMemory() && !isa<LoadInst, FenceInst>(I) && !isSleep(I) &&
         !isPartOfCheck(I);
}

/// Whether \p Phi depends on itself, and decides more than how long to sleep.
static bool countsTurns(PHINode &Phi, const Cycle &Loop) {
  SmallSetVector<User *, 16> Users(Phi.user_begin(), Phi.user_end());
  bool Decides = false;
  for (size_t Next = 0; Next != Users.size(); ++Next) {
    auto &I = *cast<Instruction>(Users[Next]);
    if (!isComputedIn(&I, Loop) || isSleep(I))
      continue;
    Decides |= I.isTerminator() || I.mayReadOrWriteMemory();
    Users.insert(I.user_begin(), I.user_end());
  }
  return Decides && Users.contains(&Phi);
}

static bool countsTurns(const Cycle &Loop) {
  return any_of(Loop.getHeader()->phis(),
                [&](PHINode &Phi) { return countsTurns(Phi, Loop); });
}

/// Whether a counter of \p Loop makes \p Test come to be \p Outcome. Unless
/// \p MayBeWide, it must do so within 2^32 turns.
static bool countsTo(Value *Test, bool Outcome, const Cycle &Loop,
                     bool MayBeWide) {
  Value *A = nullptr, *B = nullptr;
  if (match(Test, m_Not(m_Value(A))))
    return countsTo(A, !Outcome, Loop, MayBeWide);
  if (Outcome ? match(Test, m_LogicalOr(m_Value(A), m_Value(B)))
              : match(Test, m_LogicalAnd(m_Value(A), m_Value(B))))
    return countsTo(A, Outcome, Loop, MayBeWide) ||
           countsTo(B, Outcome, Loop, MayBeWide);
  MatchedPredicate Order = {};
  if (!match(Test, m_ICmp(Order, m_Value(A), m_Value(B))))
    return false;
  if (isInvariant(A, Loop))
    std::swap(A, B);
  if (!followsCounter(A, Loop) || !isInvariant(B, Loop) ||
      !(MayBeWide || A->getType()->isIntegerTy(32)))
    return false;
  // A counter may step over such a bound, which stands for none.
  if (const APInt *Bound = nullptr;
      match(B, m_APInt(Bound)) &&
      !(ICmpInst::isSigned(Order) ? Bound->abs() : *Bound).isIntN(30))
    return false;
  return ICmpInst::isRelational(Order) ||
         (Outcome == (Order == ICmpInst::ICMP_EQ) && stepOf(A, Loop));
}

static bool isPlainAccess(Instruction &I) {
  return isa<LoadInst, StoreInst>(I) && !I.isAtomic() && !I.isVolatile();
}

/// Whether each turn of \p Loop tests a counter, and ends at its bound.
static bool isBounded(const Cycle &Loop) {
  // A range of 64 bits is as good as endless, unless it is one of memory.
  bool MayBeWide = anyIn(Loop, [&](Instruction &I) {
    return isPlainAccess(I) && followsCounter(addressOf(I), Loop);
  });
  return !canGoRound(Loop, [&](BasicBlock &From, BasicBlock &To) {
    Value *Test = nullptr;
    BasicBlock *Then = nullptr, *Else = nullptr;
    return match(From.getTerminator(), m_Br(m_Value(Test), Then, Else)) &&
           Loop.contains(Then) != Loop.contains(Else) &&
           countsTo(Test, &To == Else, Loop, MayBeWide);
  });
}

bool ptx2spv::worksThroughMemory(const Cycle &Loop) {
  return anyIn(Loop,
               [&](Instruction &I) {
                 return isPlainAccess(I) && isSearch(I, Loop);
               }) &&
         isBounded(Loop);
}

/// Whether \p I may set a flag, rather than clear it or count in it.
static bool raises(Instruction &I) {
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return !match(Store->getValueOperand(), m_Zero());
  return !onlyReads(I) && !counts(I);
}

bool ptx2spv::endsSearch(Instruction &Access, const Cycle &Loop) {
  Value *Flag = addressOf(Access);
  if (!Flag || !onlyReads(Access) || !isInvariant(Flag, Loop) ||
      anyIn(Loop, isSleep) || !isBounded(Loop))
    return false;
  auto IsOnFlag = [&](Instruction &I) {
    return addressOf(I) && isComputedAlike(addressOf(I), Flag);
  };

  // What it finds must not be something that another thread writes.
  bool HasFence = anyIn(Loop, [](Instruction &I) { return isa<FenceInst>(I); });
  if (anyIn(Loop, [&](Instruction &I) {
        if (auto *Call = dyn_cast<CallInst>(&I))
          return Call->getCalledFunction() &&
                 !Call->getCalledFunction()->isDeclaration() &&
                 !Call->doesNotAccessMemory() && !isPartOfCheck(I);
        return addressOf(I) && !I.use_empty() &&
               (HasFence || !isPlainAccess(I)) && !IsOnFlag(I) && !counts(I) &&
               !isSearch(I, Loop);
      }))
    return false;

  // The flag must decide nothing but to leave.
  SmallSetVector<User *, 16> Users;
  for (BasicBlock *BB : Loop.blocks())
    for (Instruction &I : *BB)
      if (IsOnFlag(I) && onlyReads(I))
        Users.insert(I.user_begin(), I.user_end());
  for (size_t Next = 0; Next != Users.size(); ++Next) {
    auto &I = *cast<Instruction>(Users[Next]);
    if (!isComputedIn(&I, Loop))
      continue;
    if (addressOf(I) ||
        (I.isTerminator() && all_of(successors(&I), [&](BasicBlock *To) {
           return Loop.contains(To);
         })))
      return false;
    Users.insert(I.user_begin(), I.user_end());
  }

  // A wait with a time-out writes once it has seen the flag, or counted out.
  auto TestsFind = [&](BasicBlock *BB) {
    Value *Test = nullptr;
    return Loop.contains(BB) && !Users.contains(BB->getTerminator()) &&
           match(BB->getTerminator(),
                 m_Br(m_Value(Test), m_BasicBlock(), m_BasicBlock())) &&
           !isInvariant(Test, Loop) && !countsTo(Test, true, Loop, true) &&
           !countsTo(Test, false, Loop, true);
  };
  auto ReportsFind = [&](BasicBlock *BB) {
    // PTX may leave a loop by way of a lone branch.
    BasicBlock *Next = BB->getSingleSuccessor();
    bool Forwards = BB->size() == 1 && Next && Next->getSinglePredecessor();
    return any_of(*(Forwards ? Next : BB),
                  [&](Instruction &I) { return IsOnFlag(I) && raises(I); }) &&
           all_of(predecessors(BB), TestsFind);
  };
  return any_of(Loop.blocks(), [&](BasicBlock *BB) {
    return any_of(successors(BB), ReportsFind);
  });
}

/// Clang makes `C ? Constant : *P` a choice of addresses, and nobody waits for
/// memory that no other thread writes.
Value *ptx2spv::awaitedAddress(Instruction &Access) {
  Value *Address = addressOf(Access), *First = nullptr, *Second = nullptr;
  auto Choice = m_Select(m_Value(), m_Value(First), m_Value(Second));
  if (!Address || !match(Address, m_CombineOr(Choice, m_IntToPtr(Choice))))
    return Address;
  if (originOf(First).In == Memory::Own)
    return Second;
  return originOf(Second).In == Memory::Own ? First : Address;
}

bool ptx2spv::onlyWaits(const Cycle &Loop) {
  return Loop.isReducible() &&
         !anyIn(Loop, [&](Instruction &I) { return keepsWriting(I, Loop); }) &&
         !countsTurns(Loop);
}

/// Whether the update \p I has changed its word. Null if it never does.
static Value *hasChanged(IRBuilderBase &B, Instruction &I) {
  if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I)) {
    Value *Differs = B.CreateICmpNE(Exchange->getCompareOperand(),
                                    Exchange->getNewValOperand());
    return B.CreateAnd(B.CreateExtractValue(&I, 1), Differs);
  }
  auto *Update = dyn_cast<AtomicRMWInst>(&I);
  if (Update && Update->getOperation() == AtomicRMWInst::Or)
    return B.CreateICmpNE(B.CreateOr(&I, Update->getValOperand()), &I);
  if (!Update || Update->getOperation() != AtomicRMWInst::Xchg)
    return nullptr;
  Type *Bits = B.getIntNTy(I.getDataLayout().getTypeSizeInBits(I.getType()));
  Value *Old = B.CreateBitOrPointerCast(&I, Bits);
  return B.CreateICmpNE(
      Old, B.CreateBitOrPointerCast(Update->getValOperand(), Bits));
}

Value *ptx2spv::describeLastTurn(const Cycle &Loop, Value *IfIdle,
                                 Value *Otherwise, DominatorTree &Dominators) {
  BasicBlock *Header = Loop.getHeader();
  IRBuilder<> B(&Header->getParent()->front().front());
  AllocaInst *SoFar = B.CreateAlloca(IfIdle->getType());
  B.SetInsertPoint(Header, Header->begin());
  PHINode *Turn = B.CreatePHI(IfIdle->getType(), 2, "turn");
  B.SetInsertPoint(Header, Header->getFirstInsertionPt());
  B.CreateStore(IfIdle, SoFar);
  auto Read = [&] { return B.CreateLoad(IfIdle->getType(), SoFar); };
  for (BasicBlock *BB : Loop.blocks())
    for (Instruction &I : make_early_inc_range(*BB)) {
      if (I.isTerminator())
        continue;
      B.SetInsertPoint(I.getNextNode());
      if (Value *Changed = hasChanged(B, I))
        B.CreateStore(B.CreateSelect(Changed, Otherwise, Read()), SoFar);
    }
  SmallDenseMap<BasicBlock *, Value *> AtEnd;
  for (BasicBlock *From : predecessors(Header)) {
    B.SetInsertPoint(From->getTerminator());
    Value *&Last = AtEnd[From];
    if (!Last)
      Last = Loop.contains(From) ? Read() : Otherwise;
    Turn->addIncoming(Last, From);
  }
  PromoteMemToReg(SoFar, Dominators);
  return Turn;
}
