// The maths functions, against the host's in long double. Each case gives the
// error that it may have, in units of the last place.

// RUN: ptx-cc %s -o %t
// RUN: ptx-exec %{device} %t | FileCheck %s

// CHECK:      float: 73 of 73 right
// CHECK-NEXT: double: 73 of 73 right

#include "Inputs/harness.cuh"
#include <cmath>
#include <limits>

using Wide = long double;

/// Solves Falling(X) == Target for a positive X, by bisection.
template <class Fn> static Wide solve(Fn Falling, Wide Target) {
  Wide Low = 0, High = 40;
  for (int Step = 0; Step < 90; ++Step)
    (Falling((Low + High) / 2) > Target ? Low : High) = (Low + High) / 2;
  return Low;
}
static Wide inverseErf(Wide P) {
  return P ? copysignl(solve([](Wide X) { return -erfl(X); }, -fabsl(P)), P)
           : 0;
}
static Wide inverseErfc(Wide Q) {
  return Q > 0.5 ? inverseErf(1 - Q) : solve(erfcl, Q);
}

// Unit is in (-1, 1), and Small reaches down to the least subnormal number.
#define INPUTS                                                                 \
  using Limits = std::numeric_limits<T>;                                       \
  T Unit = T(int(mix(Thread)) / 256 | 1) / (1 << 23), X = 16 * Unit;           \
  T Y = T(mix(Thread) >> 44 | 1) / (1 << 16), Q = Y / 8;                       \
  T Small =                                                                    \
      ldexp(T(1 + Thread % 7 / 8.), -2 - Thread * Depth / (Threads - 1));      \
  T Whole, Sine, Cosine;                                                       \
  int Exponent

#define UNARY(Case, Ulps, Name, A) Case(Ulps, std::Name(A), Name##l(A))
#define BINARY(Case, Ulps, Name, A, B) Case(Ulps, Name(A, B), Name##l(A, B))
#define CASES(C)                                                               \
  UNARY(C, 4, sin, X)                                                          \
  UNARY(C, 4, cos, X)                                                          \
  UNARY(C, 5, tan, X)                                                          \
  UNARY(C, 4, asin, Unit)                                                      \
  UNARY(C, 4, acos, Unit)                                                      \
  UNARY(C, 5, atan, X)                                                         \
  UNARY(C, 4, sinh, X)                                                         \
  UNARY(C, 4, cosh, X)                                                         \
  UNARY(C, 5, tanh, X)                                                         \
  UNARY(C, 4, asinh, X)                                                        \
  UNARY(C, 4, acosh, Y + 1)                                                    \
  UNARY(C, 5, atanh, Unit)                                                     \
  UNARY(C, 3, exp, X)                                                          \
  UNARY(C, 3, exp2, X)                                                         \
  UNARY(C, 3, expm1, X)                                                        \
  UNARY(C, 3, log, Y)                                                          \
  UNARY(C, 3, log2, Y)                                                         \
  UNARY(C, 3, log10, Y)                                                        \
  UNARY(C, 2, log1p, Y)                                                        \
  UNARY(C, 2, cbrt, X)                                                         \
  UNARY(C, 0.5, sqrt, Y)                                                       \
  UNARY(C, 16, erf, X)                                                         \
  UNARY(C, 16, erfc, X / 2)                                                    \
  UNARY(C, 5, tgamma, Y)                                                       \
  UNARY(C, 4, lgamma, Y)                                                       \
  C(4, erfcx(X / 2), expl(Wide(X) * X / 4) * erfcl(X / 2))                     \
  C(6, inverseNorm(X, Y), 1 / hypotl(X, Y))                                    \
  UNARY(C, 0, floor, X)                                                        \
  UNARY(C, 0, ceil, X)                                                         \
  UNARY(C, 0, trunc, X)                                                        \
  UNARY(C, 0, round, X)                                                        \
  UNARY(C, 0, rint, X)                                                         \
  UNARY(C, 0, nearbyint, X)                                                    \
  UNARY(C, 0, lround, X)                                                       \
  UNARY(C, 0, llrint, X)                                                       \
  UNARY(C, 0, fabs, X)                                                         \
  UNARY(C, 0, ilogb, Small)                                                    \
  UNARY(C, 0, logb, Small)                                                     \
  BINARY(C, 16, pow, Y, X)                                                     \
  BINARY(C, 16, pow, X, 3)                                                     \
  C(16, pow(1e30f + float(Y), 2), powl(1e30f, 2))                              \
  BINARY(C, 6, atan2, X, Y)                                                    \
  BINARY(C, 4, hypot, X, Y)                                                    \
  BINARY(C, 0, fmod, X, Y)                                                     \
  BINARY(C, 0.5, fdim, X, Y)                                                   \
  BINARY(C, 0, remainder, X, Y)                                                \
  BINARY(C, 0, copysign, Y, X)                                                 \
  BINARY(C, 0, fmin, X, Y)                                                     \
  BINARY(C, 0, fmax, X, Y)                                                     \
  BINARY(C, 0, scalbn, X, 5)                                                   \
  C(0, scalbln(X * (Thread % 2), 1L << 40), Thread % 2 ? X * INFINITY : 0)     \
  C(0.5, fma(X, Y, Unit), fmal(X, Y, Unit))                                    \
  C(0, frexp(X, &Exponent), frexpl(X, &Exponent))                              \
  C(0, Exponent, Exponent)                                                     \
  C(0, (modf(X, &Whole), Whole), truncl(X))                                    \
  C(4, (sincos(X, &Sine, &Cosine), Cosine), cosl(X))                           \
  C(0, isnan(sqrt(X)) + 2 * signbit(X), X < 0 ? 3 : 0)                         \
  C(0, std::isfinite(1 / (X - X)), 0)                                          \
  C(4, T(__builtin_sin(X)), sinl(X))                                           \
  C(0, __builtin_fmodf(1e30f, float(Y)), fmodl(1e30f, float(Y)))               \
  C(2, rsqrt(Y), 1 / sqrtl(Y))                                                 \
  C(3, exp10(X), powl(10, X))                                                  \
  C(4, sinpi(Unit / 2), sinl(M_PIl * Unit / 2))                                \
  C(6, rhypot(X, Y), 1 / hypotl(X, Y))                                         \
  C(6, rhypot(Limits::max(), Limits::max()), 1 / sqrtl(2) / Limits::max())     \
  C(6, norm3(X, Y, Unit), hypotl(hypotl(X, Y), Unit))                          \
  C(18, normcdf(X * T(0.75)), erfcl(-T(X * T(0.75)) / sqrtl(2)) / 2)           \
  C(16, erfinv(Unit), inverseErf(Unit))                                        \
  C(16, erfcinv(Q), inverseErfc(Q))                                            \
  C(16, erfcinv(Small), inverseErfc(Small))                                    \
  C(16, normcdfinv(Q / 2), -sqrtl(2) * inverseErfc(Q))                         \
  C(0, erfinv(T(Thread % 2 ? 1 : -1)), Thread % 2 ? INFINITY : -INFINITY)      \
  C(0, isnan(erfinv(Y + 1)) && isnan(erfcinv(-Y)), 1)

__device__ float norm3(float X, float Y, float Z) { return norm3df(X, Y, Z); }
__device__ double norm3(double X, double Y, double Z) {
  return norm3d(X, Y, Z);
}
__device__ float inverseNorm(float X, float Y) {
  const float Both[] = {X, Y};
  return rnormf(2, Both);
}
__device__ double inverseNorm(double X, double Y) {
  const double Both[] = {X, Y};
  return rnorm(2, Both);
}
__device__ float rhypot(float X, float Y) { return rhypotf(X, Y); }

template <class T, int Depth> __global__ void compute(u64 *Table) {
  Column Out(Table);
  int Thread = Out.Thread;
  INPUTS;
#define STORE(Ulps, Device, Host) Out.add(double(Device));
  CASES(STORE)
}

template <class T> static bool isWithin(Wide Ulps, Wide Got, Wide Wanted) {
  using Limits = std::numeric_limits<T>;
  int Scale = std::max(ilogbl(Wanted), Limits::min_exponent - 1);
  return Got == Wanted ||
         (std::isfinite(Wanted) &&
          fabsl(Got - Wanted) <=
              (Ulps + 0.001) * ldexpl(Limits::epsilon(), Scale));
}

template <class T, int Depth> static void test(const char *Name) {
  std::vector<u64> Table = run(compute<T, Depth>, 0 CASES(COUNT_CASE));
  printf("%s: ", Name);
  Verdict Rows;
  for (int Thread = 0; Thread < Threads; ++Thread) {
    INPUTS;
    int Row = 0;
#define COMPARE(Ulps, Device, Host)                                            \
  {                                                                            \
    u64 Got = Table[Row * Threads + Thread];                                   \
    Wide Wanted = Host;                                                        \
    Rows.note(Row++, Thread, #Device,                                          \
              isWithin<T>(Ulps, as<double>(Got), Wanted), Got,                 \
              bitsOf(double(Wanted)));                                         \
  }
    CASES(COMPARE)
  }
}

int main() {
  test<float, 147>("float");
  test<double, 1072>("double");
}
