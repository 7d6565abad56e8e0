//===- Origins.cpp - The object that an address is computed from ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An access with a known object is checked by one comparison, and is caught
// even if it lands in the next one. But it would be a false alarm to give an
// address the wrong object, so anything doubtful has none.
//
//===----------------------------------------------------------------------===//

#include "Origins.h"
#include "ptx2spv/IR/NVVM.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace ptx2spv;
using namespace ptx2spv::checks;

static constexpr Origin Mixed = {nullptr, /*IsMixed=*/true, Reach::Anywhere};

static bool isObject(const Value &V) {
  if (const auto *Parameter = dyn_cast<Argument>(&V))
    return V.getType()->isPointerTy() && isKernel(*Parameter->getParent());
  if (const auto *Variable = dyn_cast<GlobalVariable>(&V))
    return !Variable->isDeclaration() ||
           Variable->getAddressSpace() == nvvm::Shared;
  return isa<AllocaInst>(V);
}

static Origin unknown(const Value &V) {
  Type *Ty = V.getType();
  bool IsNarrow = Ty->isIntegerTy() && Ty->getIntegerBitWidth() <= 32;
  return {.Goes = IsNarrow ? Reach::Near : Reach::Anywhere};
}

static Origin sum(Origin A, Origin B) {
  if (A.IsMixed || B.IsMixed || (A.Object && B.Object))
    return Mixed;
  return {A.Object ? A.Object : B.Object, false, std::max(A.Goes, B.Goes)};
}

/// For an operand that no object survives.
static Origin asNumber(Origin O) { return O.Object ? Mixed : O; }

static Origin scaled(Origin O) {
  if (!O.IsMixed)
    O.Goes = std::min(O.Goes, Reach::Scaled);
  return O;
}

static Origin either(Origin A, Origin B) {
  if (A.Object != B.Object || A.IsMixed || B.IsMixed)
    return Mixed;
  return {A.Object, false, std::max(A.Goes, B.Goes)};
}

std::optional<Origin> Origins::find(Value *V) const {
  if (isObject(*V))
    return Origin{V};
  if (auto *Expression = dyn_cast<ConstantExpr>(V))
    return compute(*Expression);
  if (isa<UndefValue>(V))
    return std::nullopt;
  if (isa<ConstantData>(V))
    return Origin();
  if (!isa<Instruction>(V))
    return unknown(*V);
  auto Found = Known.find(V);
  return Found == Known.end() ? std::nullopt : std::optional(Found->second);
}

Origin Origins::of(Value *V) const { return find(V).value_or(Origin()); }

std::optional<Origin> Origins::choose(User &U) const {
  std::optional<Origin> All;
  for (Value *Input : drop_begin(U.operand_values(), isa<SelectInst>(U)))
    if (std::optional<Origin> One = find(Input))
      All = either(All.value_or(*One), *One);
  return All;
}

std::optional<Origin> Origins::compute(User &U) const {
  if (!U.getType()->isIntOrPtrTy() || U.getType()->isIntegerTy(1))
    return unknown(U);
  auto Operand = [&](unsigned Index) { return of(U.getOperand(Index)); };
  const APInt *Number;
  // The lowest bits of an address say only how it is aligned.
  if (match(&U, m_c_And(m_Value(), m_APInt(Number))) && Number->isIntN(12))
    return Origin();
  switch (Operator::getOpcode(&U)) {
  case Instruction::PHI:
  case Instruction::Select:
    return choose(U);
  case Instruction::AddrSpaceCast:
  case Instruction::Freeze:
  case Instruction::IntToPtr:
  case Instruction::PtrToInt:
  case Instruction::SExt:
  case Instruction::ZExt:
    return Operand(0);
  case Instruction::Trunc: {
    Origin Whole = Operand(0);
    if (!Whole.IsMixed)
      Whole.Goes = std::min(Whole.Goes, unknown(U).Goes);
    return Whole;
  }
  case Instruction::GetElementPtr: {
    Origin All = Operand(0);
    for (auto At = gep_type_begin(U); At != gep_type_end(U); ++At) {
      Origin Index = asNumber(of(At.getOperand()));
      All =
          sum(All, At.getIndexedType()->isIntegerTy(8) ? Index : scaled(Index));
    }
    return All;
  }
  case Instruction::Add:
  case Instruction::And:
  case Instruction::Or:
  case Instruction::Xor:
    return sum(Operand(0), Operand(1));
  case Instruction::Sub:
    if (Operand(0).Object && Operand(0).Object == Operand(1).Object)
      return Origin{.Goes = std::max(Operand(0).Goes, Operand(1).Goes)};
    return sum(Operand(0), asNumber(Operand(1)));
  default:
    break;
  }
  // Addresses travel in halves through shuffles and vector loads.
  if (match(&U, m_Shl(m_Value(), m_APInt(Number))) && Number->uge(32))
    return sum(unknown(U), asNumber(Operand(0)));
  if (match(&U, m_CombineOr(m_Shl(m_Value(), m_APInt(Number)),
                            m_Mul(m_Value(), m_APInt(Number)))) &&
      Number->isIntN(31))
    return scaled(asNumber(Operand(0)));
  if (isa<BinaryOperator, MinMaxIntrinsic>(U))
    return sum(asNumber(Operand(0)), asNumber(Operand(1)));
  return unknown(U);
}

Origins::Origins(Function &F) {
  // Taken from the back. So each value comes after its operands, but for phis.
  SetVector<Instruction *> Worklist;
  for (BasicBlock *BB : post_order(&F))
    for (Instruction &I : reverse(*BB))
      Worklist.insert(&I);
  while (!Worklist.empty()) {
    Instruction *I = Worklist.pop_back_val();
    std::optional<Origin> New = compute(*I);
    if (!New)
      continue;
    auto [Old, IsNew] = Known.try_emplace(I, *New);
    Origin Both = either(Old->second, *New);
    if (std::exchange(Old->second, Both) != Both || IsNew)
      for (User *U : I->users())
        Worklist.insert(cast<Instruction>(U));
  }
}
