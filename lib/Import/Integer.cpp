//===- Integer.cpp - Integer arithmetic -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Expand.h"

using namespace llvm;
using namespace ptx2spv;
using ptx::Mod;
using ptx::Opcode;

Value *ptx2spv::multiply(IRBuilderBase &B, const ptx::Operation &Op, Value *X,
                         Value *Y) {
  if (!Op.hasAny(Mod::Hi, Mod::Wide))
    return B.CreateMul(X, Y);
  unsigned Bits = bitsOf(Op.type());
  Type *Wide = B.getIntNTy(2 * Bits);
  X = reinterpret(B, X, Wide, isSigned(Op.type()));
  Y = reinterpret(B, Y, Wide, isSigned(Op.type()));
  Value *Product = B.CreateMul(X, Y);
  if (Op.has(Mod::Wide))
    return Product;
  return B.CreateTrunc(B.CreateLShr(Product, Bits), B.getIntNTy(Bits));
}

/// PTX gives some value where LLVM's division is undefined and a CPU's traps,
/// so those cases divide by one. A zero divisor then gives all ones.
static Value *divide(IRBuilderBase &B, const ptx::Operation &Op, Value *X,
                     Value *Y) {
  bool Signed = isSigned(Op.type());
  Instruction::BinaryOps Kind =
      Op.opcode() == Opcode::Div
          ? (Signed ? Instruction::SDiv : Instruction::UDiv)
          : (Signed ? Instruction::SRem : Instruction::URem);
  if (auto *C = dyn_cast<ConstantInt>(Y); C && !C->isZero() && !C->isMinusOne())
    return B.CreateBinOp(Kind, X, Y);

  Type *T = X->getType();
  Value *AllOnes = Constant::getAllOnesValue(T);
  Value *ByZero = B.CreateIsNull(Y);
  Value *Undefined = ByZero;
  if (Signed) {
    Value *IsLowest = B.CreateICmpEQ(
        X, B.getInt(APInt::getSignedMinValue(bitsOf(Op.type()))));
    Value *Overflows = B.CreateAnd(IsLowest, B.CreateICmpEQ(Y, AllOnes));
    Undefined = B.CreateOr(ByZero, Overflows);
  }
  Value *Divisor = B.CreateSelect(Undefined, ConstantInt::get(T, 1), Y);
  return B.CreateSelect(ByZero, AllOnes, B.CreateBinOp(Kind, X, Divisor));
}

static Value *compute(IRBuilderBase &B, const ptx::Operation &Op,
                      Arguments Args) {
  bool Signed = isSigned(Op.type());
  switch (Op.opcode()) {
  case Opcode::Add:
    return B.CreateAdd(Args[0], Args[1]);
  case Opcode::Sub:
    return B.CreateSub(Args[0], Args[1]);
  case Opcode::Mul:
    return multiply(B, Op, Args[0], Args[1]);
  case Opcode::Mad:
    return B.CreateAdd(multiply(B, Op, Args[0], Args[1]), Args[2]);
  case Opcode::Div:
  case Opcode::Rem:
    return divide(B, Op, Args[0], Args[1]);
  case Opcode::Neg:
    return B.CreateNeg(Args[0]);
  case Opcode::Abs:
    return B.CreateBinaryIntrinsic(Intrinsic::abs, Args[0], B.getFalse());
  case Opcode::Min:
    return B.CreateBinaryIntrinsic(Signed ? Intrinsic::smin : Intrinsic::umin,
                                   Args[0], Args[1]);
  case Opcode::Max:
    return B.CreateBinaryIntrinsic(Signed ? Intrinsic::smax : Intrinsic::umax,
                                   Args[0], Args[1]);
  default:
    llvm_unreachable("not an integer instruction");
  }
}

bool ptx2spv::expandInteger(IRBuilderBase &B, const ptx::Operation &Op,
                            Arguments Args, Expansion &Results) {
  if (!isScalarInteger(Op.type()) ||
      !hasOnly(Op, {Mod::Lo, Mod::Hi, Mod::Wide}))
    return false;
  Results.push_back(compute(B, Op, Args));
  return true;
}
