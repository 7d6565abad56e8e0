//===- DoubleFMATest.cpp - The f64 fma in integers, against the host's ----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arithmetic/Float.h"
#include "gtest/gtest.h"
#include <cmath>
#include <random>

using namespace ptx2spv::device;

DEVICE_FUNCTION(double, longhand_fma_f64)(double A, double B, double C);

static void expectFMA(double A, double B, double C) {
  double Right = std::fma(A, B, C), Got = __ptx2spv_longhand_fma_f64(A, B, C);
  ASSERT_TRUE(std::isnan(Right) ? std::isnan(Got)
                                : bitsOf(Got) == bitsOf(Right))
      << std::hexfloat << A << " * " << B << " + " << C << " gives " << Got;
}

TEST(DoubleFMA, TakesTheEndsOfTheRange) {
  using Limits = std::numeric_limits<double>;
  std::vector<double> Numbers;
  for (double X :
       {0.0, Limits::denorm_min(), stepAway(Limits::min(), -1), Limits::min(),
        0.5, stepAway(1.0, -1), 1.0, 1.5, 2.0, 0x1p970, Limits::max(),
        Limits::infinity(), Limits::quiet_NaN()})
    Numbers.insert(Numbers.end(), {X, -X});
  for (double A : Numbers)
    for (double B : Numbers)
      for (double C : Numbers)
        expectFMA(A, B, C);
}

TEST(DoubleFMA, RoundsOnce) {
  std::mt19937_64 Dice;
  // Short significands make ties.
  auto Draw = [&] {
    uint64_t Bits = Dice();
    return bitCast<double>(Bits & UINT64_MAX << Dice() % 53);
  };
  for (int Count = 0; Count < 300'000 && !HasFailure(); ++Count) {
    double A = Draw(), B = Draw(), C = Draw();
    expectFMA(A, B, C);
    expectFMA(A, B, stepAway(-A * B, int(Dice() % 5) - 2));
    int OfProduct = 0, Unused = 0;
    std::frexp(A * B, &OfProduct);
    expectFMA(A, B,
              std::ldexp(std::frexp(C, &Unused),
                         OfProduct + int(Dice() % 260) - 130));
  }
}
