//===- IntegerArithmetic.cpp - Integer arithmetic -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The saturating, packed, 24-bit and dot-product forms. Import writes the plain
// ones as LLVM operations.
//
//===----------------------------------------------------------------------===//

#include "ScalarBuilder.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "ptx2spv/Import/PTXCall.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::scalar;

/// `add`, `sub`, `min`, `max`, `neg` and `abs`, on scalars or vectors.
static Value *compute(ScalarBuilder &B, ArrayRef<Value *> X) {
  bool Signed = isSigned(B.Op.type());
  auto Call = [&](Intrinsic::ID IfSigned, Intrinsic::ID IfUnsigned) {
    return B.CreateBinaryIntrinsic(Signed ? IfSigned : IfUnsigned, X[0], X[1]);
  };
  switch (B.Op.opcode()) {
  case Opcode::Add:
    return B.Op.has(Mod::Sat) ? Call(Intrinsic::sadd_sat, Intrinsic::uadd_sat)
                              : B.CreateAdd(X[0], X[1]);
  case Opcode::Sub:
    return B.Op.has(Mod::Sat) ? Call(Intrinsic::ssub_sat, Intrinsic::usub_sat)
                              : B.CreateSub(X[0], X[1]);
  case Opcode::Min:
    return Call(Intrinsic::smin, Intrinsic::umin);
  case Opcode::Max:
    return Call(Intrinsic::smax, Intrinsic::umax);
  case Opcode::Neg:
    return B.CreateNeg(X[0]);
  default:
    return B.CreateBinaryIntrinsic(Intrinsic::abs, X[0], B.getFalse());
  }
}

static Value *laneWise(ScalarBuilder &B) {
  unsigned Lanes = lanesOf(B.Op.type());
  Type *Ty = B.getIntNTy(bitsOf(B.Op.type()) / Lanes);
  if (Lanes > 1)
    Ty = FixedVectorType::get(Ty, Lanes);
  Values Operands;
  for (Value *Argument : B.Sources)
    Operands.push_back(B.CreateBitCast(Argument, Ty));
  Value *Result = compute(B, Operands);
  if (B.Op.has(Mod::Relu))
    Result = B.CreateBinaryIntrinsic(Intrinsic::smax, Result,
                                     Constant::getNullValue(Ty));
  return B.CreateBitCast(Result, B.resultType());
}

/// Multiplies the low \p Width bits of two operands, and adds any third. `.hi`
/// takes the top 32 bits of the product.
static Value *multiplyAdd(ScalarBuilder &B, unsigned Width) {
  bool Signed = isSigned(B.Op.type()), High = B.Op.has(Mod::Hi);
  auto Factor = [&](unsigned Index) {
    Value *V = B.extractField(B.Sources[Index], 0, Width, Signed);
    return High ? B.CreateIntCast(V, B.getInt64Ty(), Signed) : V;
  };
  Value *First = Factor(0);
  Value *Product = B.CreateMul(First, Factor(1));
  if (High)
    Product =
        B.CreateTrunc(B.CreateLShr(Product, 2 * Width - 32), B.getInt32Ty());
  if (!B.Call.has(Role::C))
    return Product;
  return B.Op.has(Mod::Sat)
             ? B.CreateBinaryIntrinsic(Intrinsic::sadd_sat, Product,
                                       B.operand(Role::C))
             : B.CreateAdd(Product, B.operand(Role::C));
}

static Value *sumOfDifference(ScalarBuilder &B) {
  Value *X = B.operand(Role::A), *Y = B.operand(Role::B);
  Value *Less =
      isSigned(B.Op.type()) ? B.CreateICmpSLT(X, Y) : B.CreateICmpULT(X, Y);
  Value *Difference = B.CreateSub(X, Y);
  return B.CreateAdd(B.CreateSelect(Less, B.CreateNeg(Difference), Difference),
                     B.operand(Role::C));
}

static Value *dotProduct(ScalarBuilder &B, StringRef Name) {
  Value *Bytes = B.Op.has(Mod::Hi) ? B.CreateLShr(B.operand(Role::B), 16)
                                   : B.operand(Role::B);
  Value *Sum = callDeviceLib(B, Name, B.getInt32Ty(),
                             {B.operand(Role::A), Bytes,
                              B.getInt1(isSigned(B.Op.type(0))),
                              B.getInt1(isSigned(B.Op.type(1)))});
  return B.CreateAdd(Sum, B.operand(Role::C));
}

static Value *carrylessMultiplyAdd(ScalarBuilder &B) {
  Value *Product = callDeviceLib(
      B, "clmul", B.getInt64Ty(),
      {B.operand(Role::A), B.operand(Role::B), B.getInt1(B.Op.has(Mod::Hi))});
  return B.CreateXor(Product, B.operand(Role::C));
}

Values scalar::lowerIntegerArithmetic(ScalarBuilder &B) {
  if (B.Op.has(Mod::Cc))
    return {};
  switch (B.Op.opcode()) {
  case Opcode::Add:
  case Opcode::Sub:
  case Opcode::Min:
  case Opcode::Max:
  case Opcode::Neg:
  case Opcode::Abs:
    return {laneWise(B)};
  case Opcode::Mad:
    return B.Op.has(Mod::Sat) ? Values{multiplyAdd(B, 32)} : Values{};
  case Opcode::Mul24:
  case Opcode::Mad24:
    return {multiplyAdd(B, 24)};
  case Opcode::Sad:
    return {sumOfDifference(B)};
  case Opcode::Dp4a:
    return {dotProduct(B, "dp4")};
  case Opcode::Dp2a:
    return {dotProduct(B, "dp2")};
  case Opcode::Clmad:
    return {carrylessMultiplyAdd(B)};
  default:
    return {};
  }
}
