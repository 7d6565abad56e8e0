//===- Conversions.cpp - Between integers, f32 and f64 --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Float.h"

using namespace ptx2spv;
using namespace ptx2spv::device;

/// Truncates and clamps. NaN gives 0 between 32-bit types, and otherwise the
/// top bit alone.
template <typename Integer, typename T> static Integer toInteger(T A) {
  constexpr int Width = sizeof(Integer) * 8;
  constexpr bool Signed = Integer(-1) < 0;
  constexpr auto TopBit = Integer(uint64_t(1) << (Width - 1));
  constexpr Integer Least = Signed ? TopBit : 0;
  constexpr Integer ForNaN = Width == 32 && sizeof(T) == 4 ? 0 : TopBit;
  // Intel's CPU runtime makes a conversion and one back into a `trunc`, which
  // gives -0 for -0.5. So what comes to zero is converted as 0.
  T Raised = (Signed ? abs(A) : A) >= 1 ? A : 0;
  if (Signed && Raised < T(Least))
    Raised = T(Least);
  Integer Result =
      A >= powerOfTwo<T>(Width - Signed) ? Integer(~Least) : Integer(Raised);
  return ForNaN && isNaN(A) ? ForNaN : Result;
}

#define TO_INTEGER(Integer, Name)                                              \
  DEVICE_FUNCTION(Integer, to_##Name##_f32)(float A) {                         \
    return toInteger<Integer>(A);                                              \
  }                                                                            \
  DEVICE_FUNCTION(Integer, to_##Name##_f64)(double A) {                        \
    return toInteger<Integer>(A);                                              \
  }

TO_INTEGER(int32_t, s32)
TO_INTEGER(uint32_t, u32)
TO_INTEGER(int64_t, s64)
TO_INTEGER(uint64_t, u64)

/// Rounds in a directed \p Mode or to odd.
template <typename T>
static T fromInteger(uint64_t A, bool Signed, Rounding Mode) {
  bool Negative = Signed && int64_t(A) < 0;
  uint64_t Magnitude = Negative ? -A : A;
  int Dropped =
      max(64 - __builtin_clzll(Magnitude | 1) - Traits<T>::Precision, 0);
  uint64_t Kept = Magnitude >> Dropped;
  if (Kept << Dropped != Magnitude)
    Kept = Mode == Rounding::Odd ? Kept | 1 : Kept + roundsAway(Mode, Negative);
  T Result = T(Kept) * powerOfTwo<T>(Dropped);
  return Negative ? -Result : Result;
}

DEVICE_FUNCTION(float, integer_to_f32)(uint64_t A, bool Signed, Rounding Mode) {
  return fromInteger<float>(A, Signed, Mode);
}

DEVICE_FUNCTION(double, integer_to_f64)(uint64_t A, bool Signed,
                                        Rounding Mode) {
  return fromInteger<double>(A, Signed, Mode);
}

static double widen(float A) {
  return abs(A) < LeastNormal ? double(scaleUp(A)) * 0x1p-150 : double(A);
}

/// An ulp of 2^-97 is the least f32, so an addition rounds a subnormal result.
static float narrow(double A) {
  auto Subnormal = uint32_t(bitsOf(abs(A) + 0x1p-97));
  return abs(A) < LeastNormal ? fromBits(uint32_t(signBit(A)) << 31 | Subnormal)
                              : float(A);
}

DEVICE_FUNCTION(double, widen_f32)(float A) { return widen(A); }
DEVICE_FUNCTION(float, narrow_rn_f64)(double A) { return narrow(A); }

DEVICE_FUNCTION(float, narrow_f64)(double A, Rounding Mode) {
  float Nearest = narrow(A);
  return redirect(Nearest, compare(A, widen(Nearest)), Mode);
}
