//===- Loops.cpp - What changes from turn to turn of a loop ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Loops.h"
#include "ptx2spv/Import/RegisterRead.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace ptx2spv;

static constexpr unsigned MaxDepth = 8;

bool ptx2spv::anyIn(const Cycle &Loop,
                    function_ref<bool(Instruction &)> Holds) {
  return any_of(Loop.blocks(),
                [&](BasicBlock *BB) { return any_of(*BB, Holds); });
}

bool ptx2spv::isComputedIn(const Value *V, const Cycle &Loop) {
  const auto *I = dyn_cast<Instruction>(V);
  return I && Loop.contains(I->getParent());
}

bool ptx2spv::isInvariant(Value *V, const Cycle &Loop, unsigned Depth) {
  if (!isComputedIn(V, Loop) || matchSpecialRegister(*V))
    return true;
  return Depth != MaxDepth &&
         isa<BinaryOperator, CastInst, CmpInst, GetElementPtrInst>(V) &&
         all_of(cast<User>(V)->operand_values(), [&](Value *Operand) {
           return isInvariant(Operand, Loop, Depth + 1);
         });
}

bool ptx2spv::canGoRound(
    const Cycle &Loop, function_ref<bool(BasicBlock &, BasicBlock &)> Closed) {
  SmallSetVector<BasicBlock *, 16> Reached;
  Reached.insert(Loop.getHeader());
  for (size_t I = 0; I != Reached.size(); ++I) {
    BasicBlock *BB = Reached[I];
    for (BasicBlock *Next : successors(BB)) {
      if (!Loop.contains(Next) || Closed(*BB, *Next))
        continue;
      if (Next == Loop.getHeader())
        return true;
      Reached.insert(Next);
    }
  }
  return false;
}

/// The one operand of \p V that changes in \p Loop, or null.
static Value *changingOperand(Value *V, const Cycle &Loop) {
  return find_singleton<Value>(
      cast<User>(V)->operand_values(), [&](Value *Operand, bool) {
        return isInvariant(Operand, Loop) ? nullptr : Operand;
      });
}

static bool isCounter(PHINode &Phi, const Cycle &Loop) {
  return Phi.getParent() == Loop.getHeader() && Loop.isReducible() &&
         all_of(Phi.incoming_values(), [&](Use &U) {
           if (!Loop.contains(Phi.getIncomingBlock(U)))
             return true;
           // An unrolled loop may add its step several times.
           Value *V = U;
           while (V && (isa<GetElementPtrInst, AddOperator>(V) ||
                        (isa<SubOperator>(V) &&
                         isInvariant(cast<User>(V)->getOperand(1), Loop))))
             V = changingOperand(V, Loop);
           return V == &Phi && U != &Phi;
         });
}

bool ptx2spv::followsCounter(Value *V, const Cycle &Loop) {
  // A narrow counter soon wraps.
  if (!V || !isComputedIn(V, Loop) ||
      !(V->getType()->isPointerTy() || V->getType()->isIntegerTy(32) ||
        V->getType()->isIntegerTy(64)))
    return false;
  if (auto *Phi = dyn_cast<PHINode>(V))
    return isCounter(*Phi, Loop);
  return isa<CastInst, GetElementPtrInst, OverflowingBinaryOperator>(V) &&
         followsCounter(changingOperand(V, Loop), Loop);
}

/// The constant that every way round \p Loop adds to \p Phi, if there is one.
static std::optional<uint64_t> stepOfPhi(PHINode &Phi, const Cycle &Loop) {
  if (Phi.getParent() != Loop.getHeader() || !Loop.isReducible())
    return std::nullopt;
  Value *Next = nullptr;
  for (Use &U : Phi.incoming_values())
    if (Loop.contains(Phi.getIncomingBlock(U))) {
      if (Next && Next != U)
        return std::nullopt;
      Next = U;
    }
  if (Phi.getType()->isPointerTy())
    return Next->getPointerOffsetFrom(&Phi, Phi.getDataLayout());
  const APInt *Step = nullptr;
  if (match(Next, m_c_Add(m_Specific(&Phi), m_APInt(Step))))
    return Step->trySExtValue();
  return std::nullopt;
}

std::optional<uint64_t> ptx2spv::stepOf(Value *V, const Cycle &Loop,
                                        unsigned Depth) {
  if (!isComputedIn(V, Loop))
    return 0;
  auto &I = *cast<Instruction>(V);
  Type *Ty = I.getType();
  // A narrow counter soon wraps.
  if (Depth == MaxDepth ||
      !(Ty->isPointerTy() || Ty->isIntegerTy(32) || Ty->isIntegerTy(64)))
    return std::nullopt;
  if (auto *Phi = dyn_cast<PHINode>(&I))
    return stepOfPhi(*Phi, Loop);
  auto Term = [&](unsigned Index, uint64_t Scale) -> std::optional<uint64_t> {
    std::optional<uint64_t> Step = stepOf(I.getOperand(Index), Loop, Depth + 1);
    return Step ? std::optional(*Step * Scale) : std::nullopt;
  };
  auto Sum = [&](uint64_t Scale) -> std::optional<uint64_t> {
    std::optional<uint64_t> A = Term(0, 1), B = Term(1, Scale);
    return A && B ? std::optional(*A + *B) : std::nullopt;
  };
  uint64_t C = 0;
  if (isa<ZExtInst, SExtInst, IntToPtrInst, PtrToIntInst, AddrSpaceCastInst>(I))
    return Term(0, 1);
  if (match(&I, m_Mul(m_Value(), m_ConstantInt(C))))
    return Term(0, C);
  if (match(&I, m_Shl(m_Value(), m_ConstantInt(C))) && C < 32)
    return Term(0, uint64_t(1) << C);
  if (I.getOpcode() == Instruction::Add)
    return Sum(1);
  auto *GEP = dyn_cast<GetElementPtrInst>(&I);
  if (GEP && GEP->getNumIndices() == 1)
    return Sum(I.getDataLayout()
                   .getTypeAllocSize(GEP->getSourceElementType())
                   .getKnownMinValue());
  return std::nullopt;
}
