//===- DoubleFMA.cpp - An f64 fma in integers -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Float.h"

using namespace ptx2spv::device;

static constexpr uint64_t SignBit = uint64_t(1) << 63;
static constexpr uint64_t Infinity = bitsOf(__builtin_inf());

namespace {
/// A finite magnitude as `Significand * 2^(Exponent - 1075)`. Bit 52 is set,
/// unless it is zero.
struct Normalized {
  explicit Normalized(double X) {
    uint64_t Magnitude = bitsOf(X) & ~SignBit;
    int Biased = max(int(Magnitude >> 52), 1);
    uint64_t Digits = Magnitude - (uint64_t(Biased - 1) << 52);
    int Shift = __builtin_clzll(Digits | 1) - 11;
    Significand = Digits << Shift;
    Exponent = Biased - Shift;
  }

  uint64_t Significand;
  int Exponent;
};
} // namespace

/// Whether \p X is neither zero, infinite nor NaN.
static bool hasDigits(double X) {
  return (bitsOf(X) & ~SignBit) - 1 < Infinity - 1;
}

/// The bits of the number nearest to `Digits * 2^(Exponent - 1077)`. The
/// \p Digits are 53 bits, a rounding bit and a sticky bit.
static uint64_t roundToNearest(uint64_t Digits, int Exponent) {
  int Dropped = min(2 + max(1 - Exponent, 0), 57);
  uint64_t Increment =
      (uint64_t(1) << (Dropped - 1)) - 1 + (Digits >> Dropped & 1);
  uint64_t Kept = (Digits + Increment) >> Dropped;
  return min((uint64_t(min(max(Exponent, 1), 2047) - 1) << 52) + Kept,
             Infinity);
}

DEVICE_FUNCTION(double, longhand_fma_f64)(double A, double B, double C) {
  if (!hasDigits(A) || !hasDigits(B))
    return A * B + C;
  if (!isFinite(C))
    return C + C;

  // Each term is `Digits * 2^(Exponent - 1147)`, and has 20 low zero bits. So
  // bits are shifted out only if too little cancels for them to come back.
  Normalized X(A), Y(B), Z(C);
  __int128_t Product = __int128_t(X.Significand << 10) * (Y.Significand << 10);
  __int128_t Addend = __int128_t(Z.Significand) << 72;
  int OfProduct = X.Exponent + Y.Exponent - 1023;
  int OfAddend = Z.Significand ? Z.Exponent : OfProduct;
  bool ProductLeads = OfProduct >= OfAddend;
  __int128_t Leader = ProductLeads ? Product : Addend;
  __int128_t Other = ProductLeads ? Addend : Product;
  int Shift = min(__builtin_abs(OfProduct - OfAddend), 127);
  Other = Other >> Shift | (Other >> Shift << Shift != Other);
  bool IsNegative = signBit(A) != signBit(B);
  __int128_t Sum = IsNegative == signBit(C) ? Leader + Other : Leader - Other;
  if (Sum == 0)
    return 0;

  __uint128_t Size = Sum < 0 ? -Sum : Sum;
  int Zeros = Size >> 64 ? __builtin_clzll(uint64_t(Size >> 64))
                         : 64 + __builtin_clzll(uint64_t(Size));
  Size <<= Zeros;
  uint64_t Sign = ProductLeads == (Sum > 0) ? IsNegative : signBit(C);
  return bitCast<double>(
      Sign << 63 | roundToNearest(uint64_t(Size >> 73) | (Size << 55 != 0),
                                  max(OfProduct, OfAddend) + 3 - Zeros));
}
