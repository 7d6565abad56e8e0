//===- Demand.cpp - How much of a load a thread uses ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Demand.h"
#include "ptx2spv/Transforms/Utils/Addresses.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallBitVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace ptx2spv;
using namespace ptx2spv::checks;

/// Compilers speculate only what is cheap, so a short search is enough.
static constexpr unsigned MaxSteps = 32, MaxDistance = 256, MaxNeeds = 4;

Demand::Demand(LoadInst &Load, const DenseSet<Instruction *> &AsAtomic)
    : Load(&Load), AsAtomic(&AsAtomic),
      Parts{{0, Load.getDataLayout().getTypeStoreSize(Load.getType())}} {
  findParts();
  Need Always = {&Load};
  unsigned Budget = MaxSteps;
  follow(Load, Always, Budget);
  if (Needs.size() > MaxNeeds || is_contained(Needs, Always))
    Needs = {Always};
}

void Demand::findParts() {
  auto *Vector = dyn_cast<FixedVectorType>(Load->getType());
  uint64_t Each = Load->getType()->getScalarSizeInBits() / 8;
  if (!Vector || !Each)
    return;
  SmallBitVector Used(Vector->getNumElements());
  for (User *U : Load->users()) {
    uint64_t Lane;
    if (!match(U, m_ExtractElt(m_Value(), m_ConstantInt(Lane))) ||
        Lane >= Used.size())
      return;
    if (!U->use_empty())
      Used.set(Lane);
  }
  Parts.clear();
  for (uint64_t Lane : Used.set_bits()) {
    if (Lane == 0 || !Used[Lane - 1])
      Parts.emplace_back(Lane * Each, 0);
    Parts.back().second += Each;
  }
}

static bool mayOrder(Instruction &I) {
  return I.isAtomic() || I.isVolatile() ||
         (isa<CallInst>(I) && I.mayHaveSideEffects());
}

/// Whether nothing orders accesses after the load, up to and including \p Last.
bool Demand::isUndisturbedUpTo(Instruction &Last) const {
  SmallSetVector<Instruction *, 8> Ends;
  Ends.insert(&Last);
  unsigned Distance = 0;
  for (size_t Next = 0; Next != Ends.size(); ++Next) {
    Instruction *I = Ends[Next];
    for (; I && I != Load; I = I->getPrevNode())
      if (mayOrder(*I) || AsAtomic->contains(I) || ++Distance == MaxDistance)
        return false;
    if (!I)
      for (BasicBlock *Before : predecessors(Ends[Next]->getParent()))
        Ends.insert(Before->getTerminator());
  }
  return true;
}

/// The condition under which \p I passes \p Carrier on, if it has one.
static std::optional<std::pair<Value *, bool>> gateOf(Instruction &I,
                                                      Value *Carrier) {
  Value *Other, *Rest = nullptr;
  auto It = m_Specific(Carrier);
  bool IfTrue = match(&I, m_c_LogicalAnd(It, m_Value(Other))) ||
                match(&I, m_Select(m_Value(Other), It, m_Value(Rest)));
  if (!IfTrue && !match(&I, m_c_LogicalOr(It, m_Value(Other))) &&
      !match(&I, m_Select(m_Value(Other), m_Value(Rest), It)))
    return std::nullopt;
  if (Other == Carrier || Rest == Carrier || !Other->getType()->isIntegerTy(1))
    return std::nullopt;
  return std::pair(Other, IfTrue);
}

void Demand::follow(Instruction &Carrier, const Need &SoFar, unsigned &Budget) {
  auto Add = [&](const Need &New) {
    if (!is_contained(Needs, New))
      Needs.push_back(New);
  };
  // Only an address that is surely valid is hoisted past a branch.
  bool MayBeHoisted = isa<Constant>(
      splitAddress(Load->getPointerOperand(), Load->getDataLayout()).first);
  for (User *U : Carrier.users()) {
    auto &I = *cast<Instruction>(U);
    bool IsElsewhere = I.getParent() != SoFar.KnownAt->getParent();
    if (!Budget || isa<PHINode>(I) || (IsElsewhere && !MayBeHoisted) ||
        !isUndisturbedUpTo(I)) {
      Add(SoFar);
      continue;
    }
    --Budget;
    Need Further = SoFar;
    auto Gate = gateOf(I, &Carrier);
    if (Gate)
      Further.Conditions.push_back(*Gate);
    if (Gate || IsElsewhere)
      Further.KnownAt = &I;
    if (I.mayReadOrWriteMemory() || I.isTerminator())
      Add(Further);
    else
      follow(I, Further, Budget);
  }
}

void Demand::forEachUse(IRBuilderBase &B, const Access &A,
                        function_ref<void(const Access &)> Visit) const {
  for (const Need &N : Needs)
    for (auto [First, Bytes] : Parts) {
      B.SetInsertPoint(N.KnownAt);
      B.SetCurrentDebugLocation(A.By->getDebugLoc());
      Access Used = A;
      if (First)
        Used.Pointer = B.CreatePtrAdd(A.Pointer, B.getInt64(First));
      Used.Alignment = commonAlignment(A.Alignment, First | Bytes);
      Used.Bytes = B.getInt64(Bytes);
      for (auto [Condition, Wanted] : N.Conditions)
        Used.Bytes = B.CreateSelect(
            B.CreateICmpEQ(B.CreateFreeze(Condition), B.getInt1(Wanted)),
            Used.Bytes, B.getInt64(0));
      Visit(Used);
    }
}
