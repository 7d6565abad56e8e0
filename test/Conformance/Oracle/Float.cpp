//===- Float.cpp - Exact floating-point arithmetic ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Families.h"
#include "Real.h"

using namespace oracle;

/// MPFR's minimum and maximum pass over a NaN and order the zeros, as PTX's do.
static Real extreme(const Instruction &I, std::span<const Real> X) {
  Real Result = Real::of(MPFR_RNDN, I.has("abs") ? mpfr_abs : mpfr_set, X[0]);
  for (const Real &Next : X) {
    if (I.has("NaN") && Next.isNaN())
      return Next;
    Real Candidate =
        Real::of(MPFR_RNDN, I.has("abs") ? mpfr_abs : mpfr_set, Next);
    Result = Real::of(MPFR_RNDN, I.is("min") ? mpfr_min : mpfr_max, Result,
                      Candidate);
  }
  return Result;
}

static std::optional<Real> compute(const Instruction &I,
                                   std::span<const Real> X) {
  mpfr_rnd_t Mode = Rounder::of(I).Mode;
  if (I.is("add"))
    return Real::of(Mode, mpfr_add, X[0], X[1]);
  if (I.is("sub"))
    return Real::of(Mode, mpfr_sub, X[0], X[1]);
  if (I.is("mul"))
    return Real::of(Mode, mpfr_mul, X[0], X[1]);
  if (I.is("fma") || I.is("mad"))
    return Real::of(Mode, mpfr_fma, X[0], X[1], X[2]);
  if (I.is("div"))
    return Real::of(Mode, mpfr_div, X[0], X[1]);
  if (I.is("rcp"))
    return Real::of(Mode, mpfr_div, Real(1), X[0]);
  if (I.is("sqrt"))
    return Real::of(Mode, mpfr_sqrt, X[0]);
  if (I.is("abs"))
    return Real::of(Mode, mpfr_abs, X[0]);
  if (I.is("neg"))
    return Real::of(Mode, mpfr_neg, X[0]);
  if (I.is("min") || I.is("max"))
    return extreme(I, X);
  return std::nullopt;
}

static bool hasProperty(const Instruction &I, uint64_t Code) {
  const Format &F = *I.Types[0].Float;
  bool Finite = Code % F.signBit() <= F.largest();
  return I.has("finite")       ? Finite
         : I.has("infinite")   ? !Finite && !F.isNaN(Code)
         : I.has("number")     ? !F.isNaN(Code)
         : I.has("notanumber") ? F.isNaN(Code)
         : I.has("subnormal")  ? F.isSubnormal(Code)
                               : Finite && !F.isSubnormal(Code);
}

static const Type &operandType(const Instruction &I, size_t Index,
                               size_t Count) {
  if (I.Types.size() == Count + 1)
    return I.Types[Index + 1];
  bool IsAddend = Index + 1 == Count;
  return IsAddend ? I.Types[0]
                  : I.Types[std::min(Index + 1, I.Types.size() - 1)];
}

bool oracle::evaluateFloat(const Instruction &I, Inputs In, Outputs Out) {
  const Type &T = I.Types[0];
  if (!T.Float)
    return false;
  uint64_t Sign = T.Float->signBit();
  if (I.is("copysign") || I.is("testp")) {
    Out[0] = I.is("testp") ? hasProperty(I, In[0])
                           : (In[0] & Sign) | (In[1] & ~Sign);
    return true;
  }

  if (T.Width == 64 && (I.is("abs") || I.is("neg")) && T.Float->isNaN(In[0])) {
    Out[0] = T.Float->carryNaN(*T.Float, In[0]);
    return true;
  }

  bool Known = true;
  Out[0] = eachLane(T, [&](unsigned Lane) -> uint64_t {
    Real X[3];
    for (unsigned Index = 0; Index < In.size(); ++Index)
      X[Index] = operand(I, operandType(I, Index, In.size()), In[Index], Lane);
    // Between f16 and bf16, the second factor is converted first.
    if (I.Types.size() == 3 && T.Width == 16 && I.Types[2].Width == 16)
      X[1] = T.Float->decode(T.Float->encode(X[1]));
    std::optional<Real> Exact = compute(I, {X, In.size()});
    Known = Exact.has_value();
    if (!Known)
      return 0;
    uint64_t Code = result(I, *Exact);
    if (I.has("xorsign") && !Exact->isNaN())
      Code |= T.lane(In[0] ^ In[1], Lane) & Sign;
    return Code;
  });
  return Known;
}
