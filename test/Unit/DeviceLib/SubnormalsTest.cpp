//===- SubnormalsTest.cpp - Arithmetic on a device that flushes -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The library's flush-proof routines run on the host, both as it is and with
// its processor set to flush operands and results. The right answers are from
// the host's own arithmetic, in each rounding mode.
//
//===----------------------------------------------------------------------===//

#include "Arithmetic/Float.h"
#include "gtest/gtest.h"
#include <cfenv>
#include <cmath>
#include <random>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

using namespace ptx2spv;
using device::bitsOf;
using device::fromBits;

DEVICE_FUNCTION(float, soft_add_f32)(float, float);
DEVICE_FUNCTION(float, soft_mul_f32)(float, float);
DEVICE_FUNCTION(float, soft_div_f32)(float, float);
DEVICE_FUNCTION(float, soft_fma_f32)(float, float, float);
DEVICE_FUNCTION(float, comparable_f32)(float, float);
DEVICE_FUNCTION(float, add_ftz_f32)(float, float);
DEVICE_FUNCTION(float, mul_ftz_f32)(float, float);
DEVICE_FUNCTION(float, fma_ftz_f32)(float, float, float);
DEVICE_FUNCTION(float, div_rn_f32)(float, float);
DEVICE_FUNCTION(float, sqrt_rn_f32)(float);
DEVICE_FUNCTION(float, directed_add_f32)(float, float, Rounding);
DEVICE_FUNCTION(float, directed_mul_f32)(float, float, Rounding);
DEVICE_FUNCTION(float, directed_div_f32)(float, float, Rounding);
DEVICE_FUNCTION(float, directed_fma_f32)(float, float, float, Rounding);
DEVICE_FUNCTION(float, directed_sqrt_f32)(float, Rounding);

namespace {
/// Volatile, so that nothing is computed before the processor's mode is set.
struct Operands {
  volatile float A, B, C;
};
using Computation = float (*)(const Operands &, Rounding);

/// Favours the ends of the range, few digits, and sums that cancel.
class Inputs {
public:
  Operands draw() {
    float A = number(), B = number(), C = number();
    if (Dice() % 2)
      B = near(std::ldexp(1 / A, -int(Dice() % 2 ? 126 : 100 + Dice() % 56)));
    else if (Dice() % 4 == 0)
      B = near(-A);
    return {A, B, Dice() % 4 ? C : near(-A * B)};
  }

private:
  float near(float X) { return fromBits(bitsOf(X) + Dice() % 5 - 2); }
  float number() {
    const uint32_t Exponents[] = {
        0, 1, 127, 254, 255, uint32_t(Dice() % 64), uint32_t(Dice() % 256), 0};
    uint32_t Fraction = Dice() % (1 << 23);
    Fraction >>= Dice() % 2 ? 0 : Dice() % 24;
    Fraction <<= Dice() % 2 ? 0 : Dice() % 24;
    return fromBits((Dice() << 31) + (Exponents[Dice() % 8] << 23) +
                    Fraction % (1 << 23));
  }

  std::mt19937 Dice;
};
} // namespace

static float compute(Computation Function, const Operands &X, Rounding Mode,
                     int HostMode, [[maybe_unused]] bool Flushes) {
  std::fenv_t Saved;
  std::fegetenv(&Saved);
  std::fesetround(HostMode);
#ifdef __SSE__
  constexpr unsigned FlushToZero = 0x8000, DenormalsAreZero = 0x40;
  if (Flushes)
    _mm_setcsr(_mm_getcsr() | FlushToZero | DenormalsAreZero);
#endif
  volatile float Result = Function(X, Mode);
  std::fesetenv(&Saved);
  return Result;
}

static void expectSame(Computation Ours, Computation Host,
                       Rounding Mode = Rounding::NearestEven,
                       int HostMode = FE_TONEAREST) {
  Inputs Source;
  for (int Count = 0; Count < 100'000; ++Count) {
    Operands X = Source.draw();
    float Right = compute(Host, X, Mode, HostMode, /*Flushes=*/false);
    for (bool Flushes : {false, true}) {
      float Got = compute(Ours, X, Mode, FE_TONEAREST, Flushes);
      ASSERT_TRUE(std::isnan(Right) ? std::isnan(Got)
                                    : bitsOf(Got) == bitsOf(Right))
          << std::hexfloat << X.A << ", " << X.B << ", " << X.C << " gave "
          << Got << ", not " << Right;
    }
  }
}

static void expectDirected(Computation Ours, Computation Host) {
  expectSame(Ours, Host, Rounding::Zero, FE_TOWARDZERO);
  expectSame(Ours, Host, Rounding::Down, FE_DOWNWARD);
  expectSame(Ours, Host, Rounding::Up, FE_UPWARD);
}

#define OF(Expression)                                                         \
  [](const Operands &X, [[maybe_unused]] Rounding Mode) -> float {             \
    [[maybe_unused]] float A = X.A, B = X.B, C = X.C;                          \
    return Expression;                                                         \
  }

TEST(Subnormals, Add) {
  expectSame(OF(__ptx2spv_soft_add_f32(A, B)), OF(A + B));
  expectDirected(OF(__ptx2spv_directed_add_f32(A, B, Mode)), OF(A + B));
}

TEST(Subnormals, Multiply) {
  expectSame(OF(__ptx2spv_soft_mul_f32(A, B)), OF(A * B));
  expectDirected(OF(__ptx2spv_directed_mul_f32(A, B, Mode)), OF(A * B));
}

TEST(Subnormals, MultiplyAdd) {
  Computation Host = OF(std::fma(A, B, C));
  expectSame(OF(__ptx2spv_soft_fma_f32(A, B, C)), Host);
  expectDirected(OF(__ptx2spv_directed_fma_f32(A, B, C, Mode)), Host);
}

TEST(Subnormals, Divide) {
  expectSame(OF(__ptx2spv_soft_div_f32(A, C)), OF(A / C));
  expectSame(OF(__ptx2spv_div_rn_f32(A, C)), OF(A / C));
  expectDirected(OF(__ptx2spv_directed_div_f32(A, C, Mode)), OF(A / C));
}

TEST(Subnormals, SquareRoot) {
  expectSame(OF(__ptx2spv_sqrt_rn_f32(A)), OF(std::sqrt(A)));
  expectDirected(OF(__ptx2spv_directed_sqrt_f32(A, Mode)), OF(std::sqrt(A)));
}

TEST(Subnormals, Compare) {
  expectSame(OF(device::compare(__ptx2spv_comparable_f32(A, C),
                                __ptx2spv_comparable_f32(C, A))),
             OF((A > C) - (A < C)));
}

static float flushed(float X) {
  return fromBits(bitsOf(X) & (bitsOf(X) & 0x7f800000 ? ~0U : 1U << 31));
}

/// `fma.rn.ftz`: rounds to 24 bits whatever the exponent, and then flushes.
static float flushingFMA(float A, float B, float C) {
  A = flushed(A), B = flushed(B), C = flushed(C);
  float Result = std::fma(A, B, C);
  double HalfwayBelow = 0x1p-126 - 0x1p-151;
  if (std::abs(Result) == 0x1p-126f &&
      std::abs(std::fma(double(A), double(B), double(C))) < HalfwayBelow)
    return std::copysign(0.0f, Result);
  return flushed(Result);
}

TEST(Subnormals, Flush) {
  expectSame(OF(__ptx2spv_add_ftz_f32(flushed(A), flushed(B))),
             OF(flushingFMA(A, 1, B)));
  expectSame(OF(__ptx2spv_mul_ftz_f32(flushed(A), flushed(B))),
             OF(flushingFMA(A, B, -0.0f)));
  expectSame(OF(__ptx2spv_fma_ftz_f32(flushed(A), flushed(B), flushed(C))),
             OF(flushingFMA(A, B, C)));
}
