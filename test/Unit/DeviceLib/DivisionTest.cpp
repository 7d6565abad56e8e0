//===- DivisionTest.cpp - Division and roots on a sloppy device -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The CPU devices that run the other tests divide better than OpenCL demands.
// Here the library's code runs on the host, from estimates that are 3 ulp off.
// A quotient or root of f32 numbers, taken in f64, rounds correctly to f32.
//
//===----------------------------------------------------------------------===//

#include "Arithmetic/Division.h"
#include "gtest/gtest.h"
#include <cmath>
#include <random>

using namespace ptx2spv;
using device::bitsOf;
using device::stepAway;

static void expectQuotient(float A, float B) {
  auto Right = float(double(A) / B);
  for (int Error = -3; Error <= 3; ++Error) {
    float Reciprocal = std::isfinite(1 / B) ? stepAway(1 / B, Error) : 1 / B;
    ASSERT_EQ(bitsOf(device::divide(A, B, Reciprocal)), bitsOf(Right))
        << std::hexfloat << A << " / " << B << ", off by " << Error;
  }
}

/// The inverse of an odd number modulo 2^32.
static uint32_t inverse(uint32_t Odd) {
  uint32_t Inverse = Odd;
  for (int Step = 0; Step < 4; ++Step)
    Inverse *= 2 - Odd * Inverse;
  return Inverse;
}

// With `Midpoint * B = A * 2^25 + 1` or `- 1`, A / B is as close to halfway
// between two floats as a quotient can be.
TEST(Division, RoundsTheHardestQuotients) {
  int Found = 0;
  for (uint32_t B = (1 << 23) + 1; B < 1 << 24 && !HasFailure(); B += 62)
    for (int Excess : {-1, 1}) {
      uint64_t Midpoint = inverse(B) * Excess % (1 << 25);
      if (Midpoint < 1 << 24)
        continue;
      expectQuotient(float((Midpoint * B - Excess) >> 25), float(B));
      ++Found;
    }
  EXPECT_GT(Found, 100'000);
}

TEST(Division, RoundsOverTheWholeRange) {
  std::mt19937 Dice;
  auto Draw = [&] {
    return device::bitCast<float>(
        uint32_t(Dice() % 0x7f7fffff + 1 + (Dice() << 31)));
  };
  for (int Count = 0; Count < 200'000 && !HasFailure(); ++Count) {
    float A = Draw();
    expectQuotient(A, Draw());
  }
}

TEST(SquareRoot, RoundsEverySignificand) {
  for (float A = 1; A < 4; A = stepAway(A, 1)) {
    auto Right = float(std::sqrt(double(A)));
    for (int Error : {-3, 3})
      if (device::roundRoot(A, stepAway(Right, Error)) != Right)
        FAIL() << std::hexfloat << A << ", off by " << Error;
  }
}
