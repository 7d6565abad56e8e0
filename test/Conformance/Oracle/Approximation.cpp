//===- Approximation.cpp - Approximate instructions -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The expected result is the correctly rounded one. Another is right too if it
// is within the manual's bound, unless the operand is one of the special
// values.
//
//===----------------------------------------------------------------------===//

#include "Families.h"
#include "Real.h"
#include <algorithm>
#include <cmath>
#include <numbers>

using namespace oracle;

/// `rcp.approx.ftz.f64` and `rsqrt.approx.ftz.f64` ignore and clear a low word.
static bool usesUpperWord(const Instruction &I) {
  return I.Types[0].Width == 64 && I.has("ftz");
}

static Real source(const Instruction &I, uint64_t Bits, unsigned Lane) {
  return operand(I, I.Types[0], usesUpperWord(I) ? Bits >> 32 << 32 : Bits,
                 Lane);
}

static Real exactValue(const Instruction &I, Inputs In, unsigned Lane) {
  constexpr mpfr_rnd_t Mode = MPFR_RNDN;
  Real X = source(I, In[0], Lane);
  if (I.is("div")) {
    Real Y = source(I, In[1], Lane);
    if (I.has("approx") && std::abs(Y.toDouble()) > 0x1p126)
      return Real::of(Mode, mpfr_mul, X, Real(std::copysign(0, Y.toDouble())));
    return Real::of(Mode, mpfr_div, X, Y);
  }
  if (I.is("rcp") || I.is("rsqrt"))
    return Real::of(Mode, mpfr_div, Real(1),
                    I.is("rcp") ? X : Real::of(Mode, mpfr_sqrt, X));
  return Real::of(Mode,
                  I.is("sqrt")  ? mpfr_sqrt
                  : I.is("sin") ? mpfr_sin
                  : I.is("cos") ? mpfr_cos
                  : I.is("lg2") ? mpfr_log2
                  : I.is("ex2") ? mpfr_exp2
                                : mpfr_tanh,
                  X);
}

static uint64_t expectedLane(const Instruction &I, const Real &Exact) {
  return usesUpperWord(I) ? result(I, Exact) >> 32 << 32 : result(I, Exact);
}

bool oracle::evaluateApproximation(const Instruction &I, Inputs In,
                                   Outputs Out) {
  if (!I.has("approx") && !I.has("full"))
    return false;
  Out[0] = eachLane(I.Types[0], [&](unsigned Lane) {
    return expectedLane(I, exactValue(I, In, Lane));
  });
  return true;
}

/// The largest absolute error for the operand \p X and the exact \p Size.
static double bound(const Instruction &I, double X, double Size) {
  const Format &F = *I.Types[0].Float;
  double Ulp = std::ldexp(1, std::max(std::ilogb(Size), 1 - F.bias()) -
                                 int(F.FractionBits));
  // No result can be relatively close to a number among the subnormal ones.
  auto Relative = [&](double Exponent) {
    return std::max(Size * std::exp2(Exponent), Ulp / 2);
  };
  // The manual gives no figure for f64; these are the bits that results have.
  if (F.Name == "f64")
    return Relative(usesUpperWord(I) ? -20 : -51);
  if (F.Name == "f16")
    return I.is("ex2") ? Relative(-9.9) : std::exp2(-10.987);
  if (F.Name == "bf16")
    return I.is("ex2") ? Relative(-7) : 0x1p-8;
  if (I.is("sin") || I.is("cos")) {
    double Turns = std::abs(X) / (2 * std::numbers::pi);
    return Turns <= 1    ? std::exp2(I.is("sin") ? -20.5 : -20.4)
           : Turns <= 50 ? std::exp2(-14.7)
                         : 2;
  }
  if (I.is("lg2"))
    return X > 0.5 && X < 2 ? 0x1p-22 : Relative(-22);
  return I.is("rcp")     ? Ulp
         : I.is("sqrt")  ? Relative(-23)
         : I.is("rsqrt") ? Relative(-22.9)
         : I.is("tanh")  ? Relative(-11)
                         : 2 * Ulp;
}

static bool isLaneWithinBound(const Instruction &I, Inputs In, unsigned Lane,
                              uint64_t Code) {
  const Format &F = *I.Types[0].Float;
  Real Exact = exactValue(I, In, Lane);
  if (Code == expectedLane(I, Exact))
    return true;
  if (Exact.isNaN())
    return F.Name == "f64" && !usesUpperWord(I) && F.isNaN(Code);
  double X = source(I, In[0], Lane).toDouble(), Truth = Exact.toDouble();
  if (X == 0 || std::isinf(X) || !std::isfinite(Truth) ||
      (Truth == 0 && !I.is("lg2")) || (I.has("ftz") && F.isSubnormal(Code)) ||
      (usesUpperWord(I) && uint32_t(Code) != 0))
    return false;
  double Actual = F.decode(Code).toDouble(),
         Bound = bound(I, X, std::abs(Truth));
  if (I.has("ftz") && Actual == 0 &&
      std::signbit(Actual) == std::signbit(Truth))
    return std::abs(Truth) - Bound < std::ldexp(1, 1 - F.bias());
  return std::abs(Actual - Truth) <= Bound;
}

bool oracle::isWithinBound(const Instruction &I, Inputs In, uint64_t Actual) {
  for (unsigned Lane = 0; Lane < I.Types[0].Lanes; ++Lane)
    if (!isLaneWithinBound(I, In, Lane, I.Types[0].lane(Actual, Lane)))
      return false;
  return true;
}
