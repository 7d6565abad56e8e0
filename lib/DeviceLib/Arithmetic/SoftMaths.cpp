//===- SoftMaths.cpp - OpenCL's functions on subnormal numbers ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What `--soft-denormals` puts in place of OpenCL's f32 functions. Each gives
// the device's own result unless an operand or the result is subnormal, or so
// near it that the device's own steps may be. Then it moves the problem into
// the normal range, by an identity of the function.
//
//===----------------------------------------------------------------------===//

#include "Longhand.h"

using namespace ptx2spv::device;

// These are mangled as the Khronos translator expects.
#define OPENCL(Name) __spirv_ocl_##Name
#define UNARY(Name)                                                            \
  float OPENCL(Name)(float);                                                   \
  DEVICE_FUNCTION(float, soft_##Name##_f32)(float A)
#define BINARY(Name)                                                           \
  float OPENCL(Name)(float, float);                                            \
  DEVICE_FUNCTION(float, soft_##Name##_f32)(float A, float B)

float OPENCL(fmod)(float, float);
float OPENCL(pow)(float, float);
float OPENCL(pown)(float, int32_t);
float OPENCL(remquo)(float, float, int32_t *);
int32_t OPENCL(ilogb)(float);

/// `A * 2^Power`.
static float scale(float A, int Power) {
  Unpacked U = normalize(A);
  return haveDigits(A, A)
             ? pack(signOf(A), U.Significand << 2, U.Exponent + Power)
             : A;
}

/// Whether both can be scaled up. If not, one dwarfs any subnormal number.
static bool areTiny(float A, float B) {
  return max(magnitudeOf(A), magnitudeOf(B)) < bitsOf(0x1p-64f);
}

// Functions that equal their operand near zero.

#define LINEAR(Name)                                                           \
  UNARY(Name) { return abs(A) < 0x1p-64f ? A : OPENCL(Name)(A); }

LINEAR(sin)
LINEAR(tan)
LINEAR(asin)
LINEAR(atan)
LINEAR(sinh)
LINEAR(tanh)
LINEAR(asinh)
LINEAR(atanh)
LINEAR(expm1)

// Functions of which scaleUp() changes the result by a constant.

#define SCALED(Name, Correction)                                               \
  UNARY(Name) {                                                                \
    float Result = OPENCL(Name)(anySubnormal(A) ? scaleUp(A) : A);             \
    return anySubnormal(A) ? Correction : Result;                              \
  }

SCALED(sqrt, Result * 0x1p-75f)
SCALED(rsqrt, Result * 0x1p75f)
SCALED(cbrt, Result * 0x1p-50f)
SCALED(log, Result - 103.972077f)
SCALED(log2, Result - 150)
SCALED(log10, Result - 45.1544993f)
SCALED(logb, Result - 150)

DEVICE_FUNCTION(int32_t, soft_ilogb_f32)(float A) {
  return anySubnormal(A) ? normalize(A).Exponent - 127 : OPENCL(ilogb)(A);
}

// Functions whose results underflow.

#define EXPONENTIAL(Name, Threshold, OfMinus32)                                \
  UNARY(Name) {                                                                \
    float Result = OPENCL(Name)(A < Threshold ? A + 32 : A);                   \
    return A < Threshold ? multiplySlowly(Result, OfMinus32) : Result;         \
  }

EXPONENTIAL(exp, -87.3365f, 1.26641655e-14f)
EXPONENTIAL(exp2, -125.9999f, 0x1p-32f)
EXPONENTIAL(exp10, -37.9297f, 1e-32f)

/// `|A|^B`, for a subnormal \p A or a result that may be one.
static float smallPower(float A, float B) {
  bool Subnormal = anySubnormal(A);
  float Base = Subnormal ? abs(scale(A, 32)) : abs(A);
  float Factor = OPENCL(pow)(Base, Subnormal ? B : B / 2);
  return multiplySlowly(Factor, Subnormal ? OPENCL(exp2)(-32 * B) : Factor);
}

/// The sign of a result that has underflowed is that of the power of 1 or -1.
BINARY(pow) {
  B = lift(B);
  float Result = OPENCL(pow)(lift(A), B);
  if (!haveDigits(A, B) || isNaN(Result) ||
      (abs(Result) > LeastNormal && !anySubnormal(A)))
    return Result;
  bool IsOdd = abs(B) < 0x1p24f && int32_t(B) & 1;
  return fromBits((IsOdd ? signOf(A) : 0) | magnitudeOf(smallPower(A, B)));
}

DEVICE_FUNCTION(float, soft_pown_f32)(float A, int32_t N) {
  float Result = OPENCL(pown)(A, N);
  if (!haveDigits(A, A) || (abs(Result) > LeastNormal && !anySubnormal(A)))
    return Result;
  // An f32 holds each of the two parts exactly.
  int32_t Rest = N % 256;
  float Size = multiplySlowly(smallPower(A, float(N - Rest)),
                              smallPower(A, float(Rest)));
  return fromBits((N & 1 ? signOf(A) : 0) | magnitudeOf(Size));
}

BINARY(atan2) {
  bool Tiny = areTiny(A, B);
  float Y = Tiny ? scaleUp(A) : lift(A), X = Tiny ? scaleUp(B) : lift(B);
  float Angle = OPENCL(atan2)(Y, X);
  bool IsSlope =
      abs(Angle) < 0x1p-120f || (anySubnormal(A) && abs(Angle) < 0x1p-30f);
  return IsSlope && !isZero(A) ? divideSlowly(A, B) : Angle;
}

// Functions that grow in proportion to both operands.

#define PROPORTIONAL(Name)                                                     \
  BINARY(Name) {                                                               \
    bool Tiny = areTiny(A, B);                                                 \
    float Result = OPENCL(Name)(Tiny ? scaleUp(A) : A, Tiny ? scaleUp(B) : B); \
    return Tiny ? scale(Result, -150) : Result;                                \
  }

PROPORTIONAL(hypot)
PROPORTIONAL(fdim)

/// A large \p A is first reduced by a multiple of \p B that leaves the low bits
/// of the quotient alone.
template <typename Function>
static float remainderBy(float A, float B, Function Remainder) {
  bool Tiny = haveDigits(A, B) && abs(B) < 0x1p-95f;
  if (Tiny && abs(A) >= 0x1p-64f)
    A = OPENCL(fmod)(A, scaleUp(B) * 0x1p-80f);
  float Rest =
      Remainder(Tiny ? scaleUp(A) : lift(A), Tiny ? scaleUp(B) : lift(B));
  return Tiny ? scale(Rest, -150) : anySubnormal(A) && !isNaN(Rest) ? A : Rest;
}

BINARY(fmod) { return remainderBy(A, B, OPENCL(fmod)); }
BINARY(remainder) { return remainderBy(A, B, OPENCL(remainder)); }

DEVICE_FUNCTION(float, soft_remquo_f32)(float A, float B, int32_t *Quotient) {
  return remainderBy(
      A, B, [=](float X, float Y) { return OPENCL(remquo)(X, Y, Quotient); });
}

// Functions of the bits.

/// Orders numbers as integers.
static int32_t rank(float X) {
  return int32_t(signBit(X) ? ~magnitudeOf(X) : bitsOf(X));
}

BINARY(fmin) {
  if (!anySubnormal(A, B))
    return OPENCL(fmin)(A, B);
  return !isNaN(A) && (isNaN(B) || rank(A) < rank(B)) ? A : B;
}

BINARY(fmax) {
  if (!anySubnormal(A, B))
    return OPENCL(fmax)(A, B);
  return !isNaN(A) && (isNaN(B) || rank(A) > rank(B)) ? A : B;
}

DEVICE_FUNCTION(float, soft_ldexp_f32)(float A, int32_t Power) {
  return scale(A, min(max(Power, -512), 512));
}

DEVICE_FUNCTION(float, soft_frexp_f32)(float A, int32_t *Power) {
  *Power = haveDigits(A, A) ? normalize(A).Exponent - 126 : 0;
  return scale(A, -*Power);
}

DEVICE_FUNCTION(float, soft_nextafter_f32)(float From, float To) {
  if (isNaN(From) || isNaN(To))
    return From + To;
  if (bitsOf(From) == bitsOf(To) || (isZero(From) && isZero(To)))
    return To;
  if (isZero(From))
    return fromBits(signOf(To) | 1);
  bool Grows = signOf(From) == signOf(To) && bitsOf(To) > bitsOf(From);
  return stepAway(From, Grows ? 1 : -1);
}
