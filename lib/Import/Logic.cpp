//===- Logic.cpp - Logic, shifts and bit counts ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Expand.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace ptx2spv;
using ptx::Mod;
using ptx::Opcode;

/// Whether \p Count is a constant, or is masked, below \p Limit.
static bool isBelow(Value *Count, unsigned Limit) {
  const APInt *Bound = nullptr;
  return match(Count,
               m_CombineOr(m_APInt(Bound), m_And(m_Value(), m_APInt(Bound)))) &&
         Bound->ult(Limit);
}

/// PTX clamps the count to the width; LLVM gives poison from the width on.
static Value *shift(IRBuilderBase &B, Instruction::BinaryOps Kind, Value *X,
                    Value *Count) {
  Type *T = X->getType();
  unsigned Bits = T->getIntegerBitWidth();
  auto ShiftBy = [&](Value *N) {
    return B.CreateBinOp(Kind, X, B.CreateZExtOrTrunc(N, T));
  };
  if (isBelow(Count, Bits))
    return ShiftBy(Count);
  Value *InRange = B.CreateICmpULT(Count, B.getInt32(Bits));
  if (Kind == Instruction::AShr)
    return ShiftBy(B.CreateSelect(InRange, Count, B.getInt32(Bits - 1)));
  return B.CreateSelect(InRange, ShiftBy(B.CreateAnd(Count, Bits - 1)),
                        Constant::getNullValue(T));
}

/// LLVM's funnel shifts wrap. Clamping differs from 32 on, where the result is
/// the word that was being shifted in.
static Value *funnelShift(IRBuilderBase &B, const ptx::Operation &Op,
                          Value *Low, Value *High, Value *Count) {
  bool Left = Op.has(Mod::L);
  Value *Wrapped = B.CreateIntrinsic(Left ? Intrinsic::fshl : Intrinsic::fshr,
                                     {Low->getType()}, {High, Low, Count});
  if (Op.has(Mod::Wrap) || isBelow(Count, 32))
    return Wrapped;
  return B.CreateSelect(B.CreateICmpULT(Count, B.getInt32(32)), Wrapped,
                        Left ? Low : High);
}

static Value *compute(IRBuilderBase &B, const ptx::Operation &Op,
                      Arguments Args) {
  switch (Op.opcode()) {
  case Opcode::And:
    return B.CreateAnd(Args[0], Args[1]);
  case Opcode::Or:
    return B.CreateOr(Args[0], Args[1]);
  case Opcode::Xor:
    return B.CreateXor(Args[0], Args[1]);
  case Opcode::Not:
    return B.CreateNot(Args[0]);
  case Opcode::Cnot:
    return B.CreateZExt(B.CreateIsNull(Args[0]), Args[0]->getType());
  case Opcode::Shl:
    return shift(B, Instruction::Shl, Args[0], Args[1]);
  case Opcode::Shr:
    return shift(B, isSigned(Op.type()) ? Instruction::AShr : Instruction::LShr,
                 Args[0], Args[1]);
  case Opcode::Shf:
    return funnelShift(B, Op, Args[0], Args[1], Args[2]);
  case Opcode::Brev:
    return B.CreateUnaryIntrinsic(Intrinsic::bitreverse, Args[0]);
  case Opcode::Popc:
    return B.CreateTrunc(B.CreateUnaryIntrinsic(Intrinsic::ctpop, Args[0]),
                         B.getInt32Ty());
  case Opcode::Clz:
    return B.CreateTrunc(
        B.CreateBinaryIntrinsic(Intrinsic::ctlz, Args[0], B.getFalse()),
        B.getInt32Ty());
  default:
    llvm_unreachable("not a logic instruction");
  }
}

bool ptx2spv::expandLogic(IRBuilderBase &B, const ptx::Operation &Op,
                          Arguments Args, Expansion &Results) {
  Results.push_back(compute(B, Op, Args));
  return true;
}
