//===- Approximation.cpp - Approximate instructions -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The device's own function serves where OpenCL's error bound is within PTX's:
// for sin and cos, and for an ex2 that is then rounded to 16 bits.
// The others are refined in the device library, unless the device rounds its
// division and square root correctly.
//
//===----------------------------------------------------------------------===//

#include "ScalarBuilder.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::scalar;

static Value *callDevice(ScalarBuilder &B, ArrayRef<Value *> X) {
  Constant *One = ConstantFP::get(X[0]->getType(), 1);
  switch (B.Op.opcode()) {
  case Opcode::Div:
    return B.CreateFDiv(X[0], X[1]);
  case Opcode::Rcp:
    return B.CreateFDiv(One, X[0]);
  case Opcode::Ex2:
    return spirv::callOpenCL(B, "exp2", X);

  default:
    return spirv::callOpenCL(B, spelling(B.Op.opcode()), X);
  }
}

/// The two roundings of `rsqrt` come to 2^-23, and PTX allows 2^-22.9.
static Value *computeRounded(ScalarBuilder &B, ArrayRef<Value *> X) {
  const Features &Device = B.Options.Device;
  Type *Ty = X[0]->getType();
  Constant *One = ConstantFP::get(Ty, 1);
  switch (B.Op.opcode()) {
  case Opcode::Rcp:
    return createQuotient(B, One, X[0]);
  case Opcode::Sqrt:
    return createSquareRoot(B, Device, X[0]);
  case Opcode::Rsqrt:
    return createQuotient(B, One, createSquareRoot(B, Device, X[0]));
  default:
    // A divisor above 2^126 counts as infinite, and this makes it so.
    Value *IsHuge =
        B.CreateFCmpOGT(B.CreateUnaryIntrinsic(Intrinsic::fabs, X[1]),
                        ConstantFP::get(Ty, 0x1p126));
    Value *Infinite = B.CreateCopySign(ConstantFP::getInfinity(Ty), X[1]);
    return createQuotient(B, X[0], B.CreateSelect(IsHuge, Infinite, X[1]));
  }
}

static Value *approximateF32(ScalarBuilder &B, ArrayRef<Value *> X) {
  Opcode Code = B.Op.opcode();
  bool Divides = is_contained(
      {Opcode::Div, Opcode::Rcp, Opcode::Sqrt, Opcode::Rsqrt}, Code);
  if (Code == Opcode::Sin || Code == Opcode::Cos ||
      (Divides && B.Options.FastMath) ||
      (Code == Opcode::Ex2 && isNarrowFloat(B.Op.type())))
    return callDevice(B, X);
  if (B.Op.has(Mod::Full))
    return createQuotient(B, X[0], X[1]);
  if (Divides && B.Options.Device.RoundedDivideSqrt)
    return computeRounded(B, X);
  if (B.flushesF32() && (Code == Opcode::Rcp || Code == Opcode::Rsqrt))
    return B.callFlushing(spelling(Code) + "_approx_ftz", X);
  if (B.hasSoftDenormals() && Code == Opcode::Rsqrt)
    return B.callTyped("soft_rsqrt_approx", X);
  Value *Result = B.callTyped(spelling(Code) + "_approx", X);
  return B.flushesF32() && Code == Opcode::Div
             ? B.callFlushing("flush_quotient", {Result, X[0], X[1]})
             : Result;
}

/// `rcp` and `rsqrt`. With `.ftz`, they work on the upper word alone.
static Value *approximateF64(ScalarBuilder &B) {
  auto Keep = [&](Value *V) {
    return B.Op.has(Mod::Ftz) ? B.callTyped("upper_word", V) : V;
  };
  Value *V = Keep(B.operand(Role::A));
  if (B.Op.opcode() == Opcode::Rsqrt)
    V = createSquareRoot(B, B.Options.Device, V);
  return Keep(B.CreateFDiv(ConstantFP::get(V->getType(), 1), V));
}

Values scalar::lowerApproximation(ScalarBuilder &B) {
  if (!B.Op.hasAny(Mod::Approx, Mod::Full))
    return {};
  ptx::Type T = B.Op.type();
  if (T == ptx::Type::F64)
    return {approximateF64(B)};
  return {B.mapLanes(T, [&](unsigned Lane) {
    Values Operands;
    for (unsigned Index = 0; Index < B.Sources.size(); ++Index)
      Operands.push_back(B.decodeOperand(Index, T, Lane));
    return approximateF32(B, Operands);
  })};
}
