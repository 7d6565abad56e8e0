// half and bfloat16, against a model that rounds in long double. What the
// headers compute on the host must be the same.

// RUN: ptx-cc %s -o %t
// RUN: %{each-exec} %t | FileCheck %s --check-prefixes=CHECK,HOST

// CHECK:      half: 45 of 45 right
// CHECK-NEXT: halfOnly: 6 of 6 right
// CHECK-NEXT: bfloat: 45 of 45 right
// CHECK-NEXT: bfloatOnly: 6 of 6 right
// HOST-NEXT:  halfOnHost: 45 of 45 right
// HOST-NEXT:  bfloatOnHost: 45 of 45 right

#include "Inputs/harness.cuh"
#include <cuda_bf16.h>
#include <cuda_fp16.h>

using Wide = long double;
using u16 = unsigned short;

template <int Fraction> struct Model {
  static constexpr int Bias = (1 << (14 - Fraction)) - 1;
  static constexpr int Infinity = 0x7fff >> Fraction << Fraction;

  static Wide value(u16 Bits) {
    int Size = Bits & 0x7fff, Exponent = Size >> Fraction;
    int Digits = Size % (1 << Fraction) + (Exponent ? 1 << Fraction : 0);
    Wide Value =
        Size > Infinity ? NAN
        : Size == Infinity
            ? INFINITY
            : ldexpl(Digits, (Exponent ? Exponent : 1) - Bias - Fraction);
    return Bits >> 15 ? -Value : Value;
  }

  static u16 bits(Wide Value, Wide (*Round)(Wide) = rintl) {
    int Sign = std::signbit(Value) << 15;
    if (!std::isfinite(Value))
      return Value != Value ? 0x7fff : Sign | Infinity;
    int Exponent = std::max(ilogbl(Value), 1 - Bias);
    int Size = fabsl(Round(ldexpl(Value, Fraction - Exponent))) +
               ((Exponent + Bias - 1) << Fraction);
    bool Overflows = Round(Sign ? -0.75 : 0.75);
    return Sign | (Size < Infinity ? Size : Infinity - !Overflows);
  }
};

BOTH u16 sample(int Thread, int Which, int Infinity) {
  int Choice = Thread >> 3 * Which & 7, Sign = mix(Thread + Which) & 0x8000;
  if (Thread >= 256)
    return mix(2 * Thread + Which) >> 20;
  const int Edges[] = {0, 1, 3, 0x3c00, 0x3f81, Infinity - 1, Infinity, 0x7fff};
  return Sign | Edges[Choice];
}

template <class Int> static Int saturated(Wide Value) {
  using Limits = std::numeric_limits<Int>;
  return Value != Value
             ? Int(sizeof(Int) == 8 ? 1ull << 63 : 0)
             : Int(fminl(fmaxl(Value, Limits::min()), Wide(Limits::max())));
}
static u32 pair(u16 Low, u16 High) { return Low | High << 16; }

#define INPUTS(Type, Pair, Fraction)                                           \
  using M = Model<Fraction>;                                                   \
  using H = Type;                                                              \
  u16 P = sample(Thread, 0, M::Infinity), Q = sample(Thread, 1, M::Infinity);  \
  H A = as<H>(P), B = as<H>(Q);                                                \
  Pair AB(A, B), BA(B, A);                                                     \
  s64 L = s64(mix(Thread)) >> Thread % 64;                                     \
  float F = ldexpf(int(L) >> 18, Thread % 300 - 170);                          \
  double D = double(float(A)) *                                                \
             (1 + 0.5 / (1 << Fraction) + (Thread % 3 - 1) * 1e-12)
#define X M::value(P)
#define Y M::value(Q)

#define CONVERSIONS(T, N, R, Round)                                            \
  T(__float2##N##R(F), M::bits(F, Round))                                      \
  T(__ll2##N##R(L), M::bits(L, Round))                                         \
  T(__uint2##N##R(u32(L)), M::bits(u32(L), Round))                             \
  T(__##N##2int##R(A), saturated<int>(Round(X)))                               \
  T(__##N##2ushort##R(A), saturated<u16>(Round(X)))                            \
  T(__##N##2ll##R(A), saturated<s64>(Round(X)))
#define COMMON(T, N)                                                           \
  CONVERSIONS(T, N, _rn, rintl)                                                \
  CONVERSIONS(T, N, _rz, truncl)                                               \
  CONVERSIONS(T, N, _rd, floorl)                                               \
  CONVERSIONS(T, N, _ru, ceill)                                                \
  T(__double2##N(D), M::bits(D))                                               \
  T(__hisnan(A) ? 1.f : float(A), X != X ? 1.f : float(X))                     \
  T(H(int(L)), M::bits(int(L)))                                                \
  T(A + B, M::bits(X + Y))                                                     \
  T(A - B, M::bits(X - Y))                                                     \
  T(A * B, M::bits(X * Y))                                                     \
  T(__hadd_sat(A, B), M::bits(X + Y > 0 ? fminl(X + Y, 1) : 0))                \
  T(__habs(A), M::bits(fabsl(X)))                                              \
  T(__hmax(A, B), M::bits(X == Y && !X ? X + Y : fmaxl(X, Y)))                 \
  T(__hmin_nan(A, B), M::bits(X == Y && !X      ? -(-X - Y)                    \
                              : X < Y || X != X ? X                            \
                                                : Y))                          \
  T(A < B, X < Y)                                                              \
  T(A != B, X != Y)                                                            \
  T(__hne(A, B), X < Y || X > Y)                                               \
  T(__hgeu(A, B), !(X < Y))                                                    \
  T(__hisinf(A), X == INFINITY ? 1 : -(X == -INFINITY))                        \
  T(AB * BA, pair(M::bits(X * Y), M::bits(X * Y)))                             \
  T(__hsub2(AB, BA), pair(M::bits(X - Y), M::bits(Y - X)))                     \
  T(__hle2(AB, BA), pair(M::bits(X <= Y), M::bits(Y <= X)))                    \
  T(__hgt2_mask(AB, BA), pair(-(X > Y), -(Y > X)))                             \
  T(__lowhigh2highlow(AB), pair(Q, P))                                         \
  T(__floats2##N##2_rn(F, 1), pair(M::bits(F), M::bits(1)))

template <class H> __device__ H addAll(int Thread) {
  __shared__ H Sums[2];
  Sums[Thread % 2] = H(0);
  __syncthreads();
  atomicAdd(&Sums[Thread % 2], H(1 + Thread % 2));
  __syncthreads();
  return Sums[Thread % 2];
}

#define DEVICE_ONLY(T)                                                         \
  T(__hfma(A, B, -(A * B)), M::bits(X * Y - M::value(M::bits(X * Y))))         \
  T(A / B, M::bits(X / Y))                                                     \
  T(hfloor(A), M::bits(floorl(X)))                                             \
  T(hsqrt(A), M::bits(sqrtl(X)))                                               \
  T(__shfl_xor_sync(~0u, A, 1), sample(Thread ^ 1, 0, M::Infinity))            \
  T(addAll<H>(Thread), M::bits(BlockSize / 2 * (1 + Thread % 2)))

#define HALF(T) COMMON(T, half)
#define BFLOAT(T) COMMON(T, bfloat16)
#define HALF_INPUTS INPUTS(__half, __half2, 10)
#define BFLOAT_INPUTS INPUTS(__nv_bfloat16, __nv_bfloat162, 7)
namespace tests {
DEFINE_TEST(half, HALF_INPUTS, HALF)
DEFINE_TEST(halfOnly, HALF_INPUTS, DEVICE_ONLY)
DEFINE_TEST(bfloat, BFLOAT_INPUTS, BFLOAT)
DEFINE_TEST(bfloatOnly, BFLOAT_INPUTS, DEVICE_ONLY)
} // namespace tests

#define COMPARE_ON_HOST(Ours, ...)                                             \
  Rows.note(Row++, Thread, #Ours, bitsOf(Ours) == bitsOf(__VA_ARGS__),         \
            bitsOf(Ours), bitsOf(__VA_ARGS__));
#define TEST_ON_HOST(Name, INPUTS, CASES)                                      \
  {                                                                            \
    printf(Name ": ");                                                         \
    Verdict Rows;                                                              \
    for (int Thread = 0; Thread < 16 * Threads; ++Thread) {                    \
      INPUTS;                                                                  \
      int Row = 0;                                                             \
      CASES(COMPARE_ON_HOST)                                                   \
    }                                                                          \
  }

int main() {
  tests::half();
  tests::halfOnly();
  tests::bfloat();
  tests::bfloatOnly();
  // NVIDIA's headers have some of these for the device alone.
#ifndef __NVCC__
  TEST_ON_HOST("halfOnHost", HALF_INPUTS, HALF)
  TEST_ON_HOST("bfloatOnHost", BFLOAT_INPUTS, BFLOAT)
#endif
}
