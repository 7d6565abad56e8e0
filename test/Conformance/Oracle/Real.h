//===- Real.h - Real numbers and floating-point formats ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TEST_CONFORMANCE_ORACLE_REAL_H
#define PTX2SPV_TEST_CONFORMANCE_ORACLE_REAL_H

#include "Oracle.h"

// MPFR's macros do not take a Real.
#define MPFR_USE_NO_MACRO
#define MPFR_USE_INTMAX_T
#include <mpfr.h>

namespace oracle {

/// An MPFR number that needs no heap.
class Real {
public:
  /// More than twice the bits of any format.
  static constexpr mpfr_prec_t Precision = 127;

  explicit Real(double Number = 0, mpfr_prec_t Bits = Precision);
  Real(const Real &Other) : Real() { *this = Other; }
  Real &operator=(const Real &Other);
  operator mpfr_ptr() const { return Value; }

  /// The result of an MPFR \p Function. If that is inexact, the last bit marks
  /// on which side the truth lies, so that any later rounding is as of the
  /// truth.
  static Real of(mpfr_rnd_t Mode, auto Function, const auto &...Arguments) {
    Real Rounded(0, Precision - 1);
    int Side = Function(Rounded, Arguments..., Mode);
    Real Result(Rounded);
    if (Side != 0 && mpfr_regular_p(Result.Value))
      Side > 0 ? mpfr_nextbelow(Result) : mpfr_nextabove(Result);
    return Result;
  }

  bool isNaN() const { return mpfr_nan_p(Value); }
  bool isNegative() const { return mpfr_signbit(Value); }
  double toDouble() const { return mpfr_get_d(Value, MPFR_RNDN); }

private:
  mp_limb_t Limbs[128 / GMP_NUMB_BITS];
  mutable mpfr_t Value;
};

/// How a number is put into a format.
struct Rounder {
  /// MPFR_RNDNA rounds ties away.
  mpfr_rnd_t Mode = MPFR_RNDN;
  bool SaturatesFinite = false;
  /// For stochastic rounding, a fraction of an ulp to add before truncating.
  std::optional<double> Dither;

  /// As the modifiers of \p I ask.
  static Rounder of(const Instruction &I);
};

struct Format {
  std::string_view Name;
  /// The bits that a value takes, with any padding.
  unsigned Storage;
  unsigned ExponentBits, FractionBits;
  bool HasInfinity, HasNaN;
  /// An unsigned format takes the magnitude of a number.
  bool Signed = true;

  static const Format *find(std::string_view Name);

  /// s2f6, a signed byte that counts 64ths.
  bool isFixedPoint() const { return ExponentBits == 0; }
  int bias() const { return (1 << (ExponentBits - 1)) - 1; }
  uint64_t signBit() const { return 1ULL << (ExponentBits + FractionBits); }
  /// The code of the largest finite number.
  uint64_t largest() const;
  bool isNaN(uint64_t Code) const;
  bool isSubnormal(uint64_t Code) const;
  uint64_t flush(uint64_t Code) const;

  /// The quiet NaN with the sign and the top of the payload of \p Code.
  uint64_t carryNaN(const Format &From, uint64_t Code) const;

  Real decode(uint64_t Code) const;
  /// NaN has all bits set but the sign.
  uint64_t encode(const Real &Number, const Rounder &How = {}) const;
};

/// One lane of an operand, flushed if \p I has `.ftz`.
Real operand(const Instruction &I, const Type &T, uint64_t Bits,
             unsigned Lane = 0);

/// Applies `.sat` or `.relu`.
Real clampResult(const Instruction &I, const Real &Number);

/// One lane of the result of \p I: clamped, rounded and flushed.
uint64_t result(const Instruction &I, const Real &Number);

} // namespace oracle

#endif // PTX2SPV_TEST_CONFORMANCE_ORACLE_REAL_H
