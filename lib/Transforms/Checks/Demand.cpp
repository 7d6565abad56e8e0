//===- Demand.cpp - How much of a load a thread uses ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Demand.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace ptx2spv::checks;

/// Compilers speculate only what is this cheap.
static constexpr unsigned MaxDistance = 64;

Demand::Demand(LoadInst &Load)
    : EndByte(Load.getDataLayout().getTypeStoreSize(Load.getType())),
      KnownAt(&Load) {
  findLanes(Load);
  findConditions(Load);
}

void Demand::findLanes(LoadInst &Load) {
  uint64_t Each = Load.getType()->getScalarSizeInBits() / 8;
  uint64_t First = EndByte, End = 0;
  for (User *U : Load.users()) {
    uint64_t Lane;
    if (!Each || !match(U, m_ExtractElt(m_Value(), m_ConstantInt(Lane))))
      return;
    if (!U->use_empty()) {
      First = std::min(First, Lane * Each);
      End = std::max(End, (Lane + 1) * Each);
    }
  }
  EndByte = std::min(End, EndByte);
  FirstByte = std::min(First, EndByte);
}

/// Follows the value for as long as each step has one use, in the same block.
void Demand::findConditions(LoadInst &Load) {
  Instruction *Carrier = &Load, *I = &Load;
  for (unsigned Step = 0; Step != MaxDistance && Carrier->hasOneUse(); ++Step) {
    I = I->getNextNode();
    if (!I || I->isAtomic() || I->isVolatile() ||
        (isa<CallInst>(I) && I->mayHaveSideEffects()))
      return;
    if (I != Carrier->user_back())
      continue;
    if (I->mayReadOrWriteMemory())
      return;
    Value *Other;
    size_t Before = Conditions.size();
    if (match(I, m_Select(m_Value(Other), m_Specific(Carrier), m_Value())) ||
        match(I, m_c_LogicalAnd(m_Specific(Carrier), m_Value(Other))))
      Conditions.emplace_back(Other, true);
    else if (match(I,
                   m_Select(m_Value(Other), m_Value(), m_Specific(Carrier))) ||
             match(I, m_c_LogicalOr(m_Specific(Carrier), m_Value(Other))))
      Conditions.emplace_back(Other, false);
    if (Conditions.size() != Before && !Other->getType()->isIntegerTy(1))
      return Conditions.pop_back();
    if (Conditions.size() != Before)
      KnownAt = I;
    Carrier = I;
  }
}

Access Demand::narrow(IRBuilderBase &B, Access A) const {
  B.SetInsertPoint(KnownAt);
  B.SetCurrentDebugLocation(A.By->getDebugLoc());
  if (FirstByte)
    A.Pointer = B.CreatePtrAdd(A.Pointer, B.getInt64(FirstByte));
  A.Alignment = commonAlignment(A.Alignment, FirstByte | EndByte);
  A.Bytes = B.getInt64(EndByte - FirstByte);
  for (auto [Condition, Wanted] : Conditions)
    A.Bytes = B.CreateSelect(
        B.CreateICmpEQ(B.CreateFreeze(Condition), B.getInt1(Wanted)), A.Bytes,
        B.getInt64(0));
  return A;
}
