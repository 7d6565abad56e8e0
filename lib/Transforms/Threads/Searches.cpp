//===- Searches.cpp - Telling a search from a wait as it runs -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Searches.h"
#include "Loops.h"
#include "Origin.h"
#include "ptx2spv/DeviceLib/Protocol.h"
#include "ptx2spv/Transforms/Utils/Addresses.h"

using namespace llvm;
using namespace ptx2spv;

/// What a call is given may be a counter and no address, and never come back.
static constexpr unsigned MaxSearchTurnsOfCall = 1 << 16;

/// The operands of \p Watcher that may give it another address in each turn.
static SmallVector<Value *, 2> movingAddressesOf(Instruction &Watcher,
                                                 const Cycle &Loop) {
  SmallVector<Value *, 2> Addresses;
  if (auto *Call = dyn_cast<CallInst>(&Watcher))
    append_range(Addresses, Call->args());
  else if (Value *Address = addressOf(Watcher))
    Addresses.push_back(Address);
  erase_if(Addresses, [&](Value *V) {
    return !(V->getType()->isPointerTy() || V->getType()->isIntegerTy(64)) ||
           stepOf(V, Loop) == uint64_t(0) || originOf(V).In == Memory::Own;
  });
  return Addresses;
}

/// The last block that each whole turn of \p Loop passes.
static BasicBlock *endOfTurn(const Cycle &Loop,
                             const DominatorTree &Dominators) {
  BasicBlock *End = nullptr;
  for (BasicBlock *From : predecessors(Loop.getHeader()))
    if (Loop.contains(From))
      End = End ? Dominators.findNearestCommonDominator(End, From) : From;
  return End;
}

void ptx2spv::trackSearch(const Meeting &Yield, const Cycle &Loop,
                          ArrayRef<Instruction *> Watchers,
                          const DominatorTree &Dominators) {
  if (!Loop.isReducible())
    return;
  BasicBlock *Header = Loop.getHeader();
  BasicBlock *End = endOfTurn(Loop, Dominators);
  IRBuilder<> B(End->getTerminator());
  Value *Hash = nullptr;
  bool HasCall = false;
  for (Instruction *Watcher : Watchers) {
    if (!Dominators.dominates(Watcher->getParent(), End))
      continue;
    for (Value *Address : movingAddressesOf(*Watcher, Loop)) {
      Value *Bits = B.CreateBitOrPointerCast(Address, B.getInt64Ty());
      Hash = Hash ? B.CreateAdd(B.CreateMul(Hash, B.getInt64(1'000'003)), Bits)
                  : Bits;
      HasCall |= isa<CallInst>(Watcher);
    }
  }
  if (!Hash)
    return;

  IRBuilder<> Top(Header, Header->begin());
  PHINode *Searching = Top.CreatePHI(B.getInt1Ty(), 2, "searching");
  PHINode *Turns = Top.CreatePHI(B.getInt32Ty(), 2, "turns");
  PHINode *Kept = Top.CreatePHI(B.getInt64Ty(), 2, "kept");
  auto Carry = [&](PHINode *Phi, Value *First, Value *Next) {
    for (BasicBlock *From : predecessors(Header))
      Phi->addIncoming(Loop.contains(From) ? Next : First, From);
  };
  Value *GoesOn = B.CreateAnd(Searching, B.CreateICmpNE(Hash, Kept));
  if (HasCall)
    GoesOn = B.CreateAnd(
        GoesOn, B.CreateICmpULT(Turns, B.getInt32(MaxSearchTurnsOfCall)));
  Value *Keeps =
      B.CreateIsNull(B.CreateAnd(Turns, B.CreateSub(Turns, B.getInt32(1))));
  Carry(Searching, B.getTrue(), GoesOn);
  Carry(Turns, B.getInt32(0),
        B.CreateAdd(Turns, B.CreateZExt(GoesOn, B.getInt32Ty())));
  Carry(Kept, B.getInt64(-1), B.CreateSelect(Keeps, Hash, Kept));

  // A search that has moved and then looks twice may still end by itself.
  B.SetInsertPoint(Yield.Call);
  Value *HasMoved = B.CreateICmpUGT(Turns, B.getInt32(1));
  static_assert(turn::MayWork == 1);
  Yield.setOperand(
      B.CreateOr(Yield.operand(), B.CreateZExt(HasMoved, B.getInt32Ty())));
  Yield.setMembers(B.CreateZExt(Searching, B.getInt32Ty()));
}
