//===- Real.cpp - Real numbers and floating-point formats -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Real.h"
#include <algorithm>
#include <cmath>

using namespace oracle;

Real::Real(double Number, mpfr_prec_t Bits) {
  mpfr_custom_init(Limbs, Bits);
  mpfr_custom_init_set(Value, MPFR_ZERO_KIND, 0, Bits, Limbs);
  if (Number != 0 || std::signbit(Number))
    mpfr_set_d(Value, Number, MPFR_RNDN);
}

Real &Real::operator=(const Real &Other) {
  mpfr_set(Value, Other.Value, MPFR_RNDN);
  return *this;
}

Rounder Rounder::of(const Instruction &I) {
  return {I.has("rz") || I.has("rzi")   ? MPFR_RNDZ
          : I.has("rm") || I.has("rmi") ? MPFR_RNDD
          : I.has("rp") || I.has("rpi") ? MPFR_RNDU
          : I.has("rna")                ? MPFR_RNDNA
                                        : MPFR_RNDN,
          I.has("satfinite")};
}

const Format *Format::find(std::string_view Name) {
  static constexpr Format Formats[] = {{"f64", 64, 11, 52, true, true},
                                       {"f32", 32, 8, 23, true, true},
                                       {"tf32", 32, 8, 10, true, true},
                                       {"bf16", 16, 8, 7, true, true},
                                       {"f16", 16, 5, 10, true, true},
                                       {"e5m2", 8, 5, 2, true, true},
                                       {"e4m3", 8, 4, 3, false, true},
                                       {"e3m2", 8, 3, 2, false, false},
                                       {"e2m3", 8, 2, 3, false, false},
                                       {"e2m1", 4, 2, 1, false, false},
                                       {"e2m1p4", 8, 2, 1, false, false},
                                       {"s2f6", 8, 0, 6, false, false},
                                       {"ue8m0", 8, 8, 0, false, true, false},
                                       {"ue5m3", 8, 5, 3, false, true, false}};
  const Format *Found = std::ranges::find(Formats, Name, &Format::Name);
  return Found == std::end(Formats) ? nullptr : Found;
}

uint64_t Format::largest() const {
  return signBit() - 1 - (HasInfinity ? 1ULL << FractionBits : HasNaN);
}

bool Format::isNaN(uint64_t Code) const {
  return Code % signBit() > largest() + HasInfinity;
}

bool Format::isSubnormal(uint64_t Code) const {
  return Code % signBit() != 0 && Code % signBit() >> FractionBits == 0;
}

uint64_t Format::flush(uint64_t Code) const {
  return isSubnormal(Code) ? Code & signBit() : Code;
}

uint64_t Format::carryNaN(const Format &From, uint64_t Code) const {
  uint64_t Payload = Code << (64 - From.FractionBits) | 1ULL << 63;
  return (Code & From.signBit() ? signBit() : 0) | (largest() + 1) |
         Payload >> (64 - FractionBits);
}

// Every value of every format is a double.
Real Format::decode(uint64_t Code) const {
  if (isFixedPoint())
    return Real(int8_t(Code) / 64.0);
  if (isNaN(Code))
    return Real(NAN);
  uint64_t Magnitude = Code % signBit();
  int Exponent = Magnitude >> FractionBits;
  // ue8m0, which has no fraction, has no zero either.
  bool Normal = Exponent != 0 || FractionBits == 0;
  uint64_t Significand =
      (Magnitude & lowBits(FractionBits)) + (uint64_t(Normal) << FractionBits);
  double Number =
      Magnitude > largest()
          ? INFINITY
          : std::ldexp(double(Significand),
                       (Normal ? Exponent : 1) - bias() - int(FractionBits));
  return Real(Code & signBit() ? -Number : Number);
}

uint64_t Format::encode(const Real &Number, const Rounder &How) const {
  if (isFixedPoint()) {
    Real Count = Real::of(MPFR_RNDN, mpfr_mul_ui, Number, 64);
    return Number.isNaN()
               ? 127
               : uint8_t(std::clamp(mpfr_get_si(Count, How.Mode), -128L, 127L));
  }
  if (Number.isNaN())
    return signBit() - 1;
  bool HasZero = FractionBits != 0;
  uint64_t Sign = Number.isNegative() && Signed ? signBit() : 0;
  mpfr_srcptr X = Number;
  if (mpfr_zero_p(X))
    return Sign;
  uint64_t Overflow = How.SaturatesFinite
                          ? Sign | largest()
                          : (HasInfinity ? Sign : 0) | (largest() + 1);
  if (mpfr_inf_p(X))
    return Overflow;

  mpfr_rnd_t Mode = How.Mode;
  if (Mode == MPFR_RNDU || Mode == MPFR_RNDD)
    Mode = (Mode == MPFR_RNDD) == bool(Sign) ? MPFR_RNDA : MPFR_RNDZ;
  long LeastExponent = int(HasZero) - bias();
  long Exponent = std::max<long>(mpfr_get_exp(X) - 1, LeastExponent);
  if (Exponent > bias() + 1)
    return Mode == MPFR_RNDZ ? Sign | largest() : Overflow;

  // The magnitude in units in the last place, which is then made an integer.
  Real Ulps;
  mpfr_abs(Ulps, X, MPFR_RNDN);
  mpfr_mul_2si(Ulps, Ulps, FractionBits - Exponent, MPFR_RNDN);
  if (How.Dither || Mode == MPFR_RNDNA)
    mpfr_add_d(Ulps, Ulps, How.Dither.value_or(0.5), MPFR_RNDZ);
  uint64_t Count =
      mpfr_get_uj(Ulps, How.Dither || Mode == MPFR_RNDNA ? MPFR_RNDZ : Mode);

  uint64_t Code = (uint64_t(Exponent - LeastExponent) << FractionBits) + Count;
  if (!HasZero && Code != 0)
    --Code;
  if (Code > largest())
    return Mode == MPFR_RNDZ ? Sign | largest() : Overflow;
  return Sign | Code;
}

Real oracle::operand(const Instruction &I, const Type &T, uint64_t Bits,
                     unsigned Lane) {
  uint64_t Code = T.lane(Bits, Lane);
  return T.Float->decode(I.has("ftz") ? T.Float->flush(Code) : Code);
}

Real oracle::clampResult(const Instruction &I, const Real &Number) {
  if (Number.isNaN())
    return I.has("sat") ? Real(0) : Number;
  if (Number.isNegative() && (I.has("sat") || I.has("relu")))
    return Real(0);
  return I.has("sat") && mpfr_cmp_d(Number, 1) > 0 ? Real(1) : Number;
}

uint64_t oracle::result(const Instruction &I, const Real &Number) {
  const Format &F = *I.Types[0].Float;
  uint64_t Code = F.encode(clampResult(I, Number), Rounder::of(I));
  if (!I.has("ftz"))
    return Code;
  // An f32 is rounded to 24 bits, however small it is, and then flushed.
  Real Rounded(0, 24);
  mpfr_set(Rounded, Number, Rounder::of(I).Mode);
  return F.Name == "f32" && std::abs(Rounded.toDouble()) < 0x1p-126
             ? Code & F.signBit()
             : F.flush(Code);
}
