//===- Convert.cpp - cvt, where it is one LLVM operation ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Expand.h"

using namespace llvm;
using namespace ptx2spv;
using ptx::Mod;

static Value *roundToIntegral(IRBuilderBase &B, const ptx::Operation &Op,
                              Value *X) {
  static constexpr std::pair<Mod, Intrinsic::ID> Roundings[] = {
      {Mod::Rni, Intrinsic::rint},
      {Mod::Rzi, Intrinsic::trunc},
      {Mod::Rmi, Intrinsic::floor},
      {Mod::Rpi, Intrinsic::ceil}};
  for (auto [Rounding, ID] : Roundings)
    if (Op.has(Rounding))
      return B.CreateUnaryIntrinsic(ID, X);
  return X;
}

static Value *convert(IRBuilderBase &B, const ptx::Operation &Op, Value *X) {
  ptx::Type To = Op.type(0);
  ptx::Type From = Op.type(1);
  Type *T = exactType(B.getContext(), To);

  if (isF32OrF64(From) && isF32OrF64(To)) {
    if (From == To && hasOnly(Op, {Mod::Rni, Mod::Rzi, Mod::Rmi, Mod::Rpi}))
      return roundToIntegral(B, Op, X);
    if (!hasOnly(Op, {Mod::Rn}) || isNearUnderflow(X))
      return nullptr;
    Value *Result = B.CreateFPCast(X, T);
    return isNearUnderflow(Result) ? nullptr : Result;
  }

  if (!isScalarInteger(From) || !hasOnly(Op, {Mod::Rn}) ||
      !(isScalarInteger(To) || isF32OrF64(To)))
    return nullptr;
  X = reinterpret(B, X, exactType(B.getContext(), From));
  if (isScalarInteger(To))
    return reinterpret(B, X, T, isSigned(From));
  return isSigned(From) ? B.CreateSIToFP(X, T) : B.CreateUIToFP(X, T);
}

bool ptx2spv::expandConvert(IRBuilderBase &B, const ptx::Operation &Op,
                            Arguments Args, Expansion &Results) {
  Value *Result = convert(B, Op, Args[0]);
  if (Result)
    Results.push_back(Result);
  return Result;
}
