//===- Float.cpp - f32 and f64 arithmetic, rounded to nearest -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Expand.h"

using namespace llvm;
using namespace ptx2spv;
using ptx::Mod;
using ptx::Opcode;

/// Only an add, sub or mul that names no rounding may be fused with another.
static Value *fusible(IRBuilderBase &B, const ptx::Operation &Op,
                      Instruction::BinaryOps Kind, Arguments Args) {
  Value *Result = B.CreateBinOp(Kind, Args[0], Args[1]);
  if (auto *I = dyn_cast<Instruction>(Result))
    I->setHasAllowContract(!Op.has(Mod::Rn));
  return Result;
}

static bool isConstantNaN(Value *V) {
  auto *Number = dyn_cast<ConstantFP>(V);
  return Number && Number->isNaN();
}

static Value *compute(IRBuilderBase &B, const ptx::Operation &Op,
                      Arguments Args) {
  Type *T = Args[0]->getType();
  switch (Op.opcode()) {
  case Opcode::Add:
    return fusible(B, Op, Instruction::FAdd, Args);
  case Opcode::Sub:
    return fusible(B, Op, Instruction::FSub, Args);
  case Opcode::Mul:
    return fusible(B, Op, Instruction::FMul, Args);
  case Opcode::Fma:
  case Opcode::Mad:
    return B.CreateIntrinsic(Intrinsic::fma, {T}, Args);
  case Opcode::Div:
    return B.CreateFDiv(Args[0], Args[1]);
  case Opcode::Rcp:
    return B.CreateFDiv(ConstantFP::get(T, 1), Args[0]);
  case Opcode::Sqrt:
    return B.CreateUnaryIntrinsic(Intrinsic::sqrt, Args[0]);
  case Opcode::Abs:
    return B.CreateUnaryIntrinsic(Intrinsic::fabs, Args[0]);
  case Opcode::Neg:
    // Folding would change the sign of a NaN.
    return isConstantNaN(Args[0]) ? B.Insert(UnaryOperator::CreateFNeg(Args[0]))
                                  : B.CreateFNeg(Args[0]);
  default:
    // LLVM's minnum and maxnum do not order the zeros.
    return nullptr;
  }
}

bool ptx2spv::expandFloat(IRBuilderBase &B, const ptx::Operation &Op,
                          Arguments Args, Expansion &Results) {
  if (Op.types().size() != 1 || !isF32OrF64(Op.type()) ||
      !hasOnly(Op, {Mod::Rn}) || foldsNearUnderflow(Args))
    return false;
  Value *Result = compute(B, Op, Args);
  // LLVM folds constants to another NaN than the GPU's.
  if (!Result || isNearUnderflow(Result) ||
      (isConstantNaN(Result) && Op.type() == ptx::Type::F32))
    return false;
  Results.push_back(Result);
  return true;
}
