//===- Longhand.h - f32 arithmetic in integers ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The rare paths, for numbers near the ends of the range. They are flush-proof.
// Some compilers inline every call, so they are written to be short, not fast.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_DEVICELIB_ARITHMETIC_LONGHAND_H
#define PTX2SPV_LIB_DEVICELIB_ARITHMETIC_LONGHAND_H

#include "Float.h"

namespace ptx2spv::device {

/// Whether a result is subject to `.ftz`: rounded to 24 bits however small it
/// is, and then flushed.
enum class Underflow : bool { Gradual, Flush };

/// Like unpack(), but with bit 23 set even in a subnormal number.
inline Unpacked normalize(float X) {
  Unpacked U = unpack(X);
  int Shift = __builtin_clz(U.Significand | 1) - 8;
  return {U.Significand << Shift, U.Exponent - Shift};
}

/// Rounds `Digits * 2^(Exponent - 152)`. The \p Digits are 24 bits, a rounding
/// bit and a sticky bit.
inline float pack(uint32_t Sign, uint32_t Digits, int Exponent,
                  Rounding Mode = Rounding::NearestEven,
                  Underflow Small = Underflow::Gradual) {
  bool Nearest = Mode == Rounding::NearestEven, Away = roundsAway(Mode, Sign);
  int Dropped =
      Small == Underflow::Flush ? 2 : min(2 + max(1 - Exponent, 0), 28);
  uint32_t Mask = (1U << Dropped) - 1;
  uint32_t Increment = Nearest ? nearestEvenIncrement(Digits, Dropped)
                       : Away  ? Mask
                               : 0;
  uint32_t Kept = (Digits + Increment) >> Dropped |
                  (Mode == Rounding::Odd && Digits & Mask);
  if (Small == Underflow::Flush && Exponent < 1)
    Kept = Exponent == 0 ? Kept >> 24 << 23 : 0;
  uint32_t Magnitude = (uint32_t(min(max(Exponent, 1), 255) - 1) << 23) + Kept;
  return fromBits(Sign | min(Magnitude, 0x7f800000U - !(Nearest || Away)));
}

/// A number that makes the same zeros, infinities and NaNs as \p X does.
inline float standIn(float X) {
  return nonZeroRank(X) < nonZeroRank(__builtin_inff())
             ? fromBits(signOf(X) | bitsOf(1.0f))
             : X;
}

/// Whether neither is zero, infinite or NaN.
inline bool haveDigits(float A, float B) {
  return max(nonZeroRank(A), nonZeroRank(B)) < nonZeroRank(__builtin_inff());
}

/// Undoes scaleUp(), for a multiple of 2.
inline float scaleDown(float X) {
  return fromBits(
      signOf(X) |
      (abs(X) < 0x1p24f ? uint32_t(abs(X)) / 2 : magnitudeOf(X) - (150 << 23)));
}

/// A term from 2^-95 up absorbs a subnormal number, and no sum with it is one.
inline float addSoftly(float A, float B) {
  if ((bitsOf(A) | bitsOf(B)) & 0x70000000) [[likely]]
    return A + B;
  return scaleDown(scaleUp(A) + scaleUp(B));
}

static inline float multiplySlowly(float A, float B,
                                   Rounding Mode = Rounding::NearestEven,
                                   Underflow Small = Underflow::Gradual) {
  if (!haveDigits(A, B))
    return standIn(A) * standIn(B);
  Unpacked X = normalize(A), Y = normalize(B);
  uint64_t Product = uint64_t(X.Significand) * Y.Significand;
  auto Digits = uint32_t(Product >> 21);
  uint32_t Carry = Digits >> 26;
  bool Sticky = uint32_t(Product) << 11 | (Digits & Carry);
  return pack(signOfProduct(A, B), Digits >> Carry | Sticky,
              X.Exponent + Y.Exponent + int(Carry) - 127, Mode, Small);
}

static inline float fmaSlowly(float A, float B, float C,
                              Rounding Mode = Rounding::NearestEven,
                              Underflow Small = Underflow::Gradual) {
  uint32_t Sign = signOfProduct(A, B);
  bool Subtracts = Sign != signOf(C);
  float Zero =
      fromBits(Subtracts ? uint32_t(Mode == Rounding::Down) << 31 : Sign);
  if (!haveDigits(A, B) || !isFinite(C)) {
    float Product = standIn(A) * standIn(B);
    return Product != 0 ? Product + standIn(C) : isZero(C) ? Zero : C;
  }

  // Each term is `Digits * 2^(Exponent - 187)`, and has 14 low zero bits. So
  // bits are shifted out only if too little cancels for them to come back.
  Unpacked X = normalize(A), Y = normalize(B), Z = normalize(C);
  int64_t Product = int64_t(X.Significand << 7) * (Y.Significand << 7);
  int64_t Addend = int64_t(Z.Significand) << 37;
  int OfProduct = X.Exponent + Y.Exponent - 127;
  int OfAddend = Addend ? Z.Exponent : OfProduct;
  bool ProductLeads = OfProduct >= OfAddend;
  int64_t Leader = ProductLeads ? Product : Addend;
  int64_t Other = ProductLeads ? Addend : Product;
  int Shift = min(__builtin_abs(OfProduct - OfAddend), 63);
  Other = Other >> Shift | (Other >> Shift << Shift != Other);
  int64_t Sum = Subtracts ? Leader - Other : Leader + Other;
  if (Sum == 0)
    return Zero;

  uint64_t Size = Sum < 0 ? -Sum : Sum;
  int Zeros = __builtin_clzll(Size);
  Size <<= Zeros;
  return pack(ProductLeads == (Sum > 0) ? Sign : signOf(C),
              uint32_t(Size >> 38) | (Size << 26 != 0),
              max(OfProduct, OfAddend) + 3 - Zeros, Mode, Small);
}

[[gnu::noinline]] static inline float
divideSlowly(float A, float B, Rounding Mode = Rounding::NearestEven) {
  if (!haveDigits(A, B))
    return standIn(A) / standIn(B);
  Unpacked N = normalize(A), D = normalize(B);
  int Smaller = N.Significand < D.Significand;
  uint32_t Remainder = N.Significand << Smaller, Quotient = 0;
  for (int Bit = 0; Bit < 25; ++Bit) {
    bool Fits = Remainder >= D.Significand;
    Quotient = Quotient << 1 | Fits;
    Remainder = (Fits ? Remainder - D.Significand : Remainder) << 1;
  }
  return pack(signOfProduct(A, B), Quotient << 1 | (Remainder != 0),
              N.Exponent - D.Exponent - Smaller + 127, Mode);
}

} // namespace ptx2spv::device

#endif // PTX2SPV_LIB_DEVICELIB_ARITHMETIC_LONGHAND_H
