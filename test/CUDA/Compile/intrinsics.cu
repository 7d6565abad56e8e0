// Each scalar intrinsic, against the host's arithmetic.

// RUN: ptx-cc -Xcompiler -frounding-math %s -o %t
// RUN: %{each-exec} %t | FileCheck %s

// CHECK:      integers: 45 of 45 right
// CHECK-NEXT: lanes: 62 of 62 right
// CHECK-NEXT: rounding: 48 of 48 right
// CHECK-NEXT: memory: 8 of 8 right

#include "Inputs/harness.cuh"
#include <algorithm>
#include <cfenv>
#include <math_constants.h>

/// Its bytes are often at the ends of their ranges.
BOTH u32 edgy(u64 Seed) {
  u32 Word = mix(Seed), Choice = mix(Seed) >> 32;
  for (int Shift = 0; Shift < 32; Shift += 8)
    if (Choice >> Shift & 4)
      Word = (Word & ~(0xffu << Shift)) |
             (0x007f80ffu >> 8 * (Choice >> Shift & 3) & 0xff) << Shift;
  return Word;
}

#define INPUTS                                                                 \
  u32 A = edgy(3 * Thread), B = edgy(3 * Thread + 1),                          \
      C = edgy(3 * Thread + 2);                                                \
  int I = A, J = B;                                                            \
  u64 X = u64(A) << 32 | B, Y = u64(C) << 32 | A;                              \
  float F = I / 64.f, G = J / 3.f, H = C / 7.f;                                \
  double D = s64(X) / 1048576., E = Y / 3.

static u64 reversed(u64 Word, int Bits) {
  u64 Result = 0;
  for (int Bit = 0; Bit < Bits; ++Bit)
    Result = Result << 1 | (Word >> Bit & 1);
  return Result;
}

template <class T, class U> static u32 dot(u32 A, u32 B, u32 Sum) {
  for (int Lane = 0; Lane < 4 / sizeof(T); ++Lane)
    Sum += T(A >> 8 * sizeof(T) * Lane) * U(B >> 8 * Lane);
  return Sum;
}

#define INTEGERS(T)                                                            \
  T(__brev(A), u32(reversed(A, 32)))                                           \
  T(__brevll(X), reversed(X, 64))                                              \
  T(__clz(A), A ? __builtin_clz(A) : 32)                                       \
  T(__clzll(X), X ? __builtin_clzll(X) : 64)                                   \
  T(__ffs(A), __builtin_ffs(A))                                                \
  T(__ffsll(X), __builtin_ffsll(X))                                            \
  T(__popc(A), __builtin_popcount(A))                                          \
  T(__popcll(X), __builtin_popcountll(X))                                      \
  T(__byte_perm(B, A, 0x5432), u32(X >> 16))                                   \
  T(__mulhi(I, J), int(s64(I) * J >> 32))                                      \
  T(__umulhi(A, B), u32(u64(A) * B >> 32))                                     \
  T(__mul64hi(X, Y), s64(__int128(s64(X)) * s64(Y) >> 64))                     \
  T(__umul64hi(X, Y), u64((unsigned __int128)X * Y >> 64))                     \
  T(__mul24(I, J), u32(int(A << 8) >> 8) * u32(int(B << 8) >> 8))              \
  T(__umul24(A, B), (A & 0xffffff) * (B & 0xffffff))                           \
  T(__hadd(I, J), int((s64(I) + J) >> 1))                                      \
  T(__urhadd(A, B), u32((u64(A) + B + 1) >> 1))                                \
  T(__sad(I, J, C), u32(llabs(s64(I) - J) + C))                                \
  T(__funnelshift_l(B, A, C), u32(X << C % 32 >> 32))                          \
  T(__funnelshift_r(B, A, C), u32(X >> C % 32))                                \
  T(__funnelshift_lc(B, A, C % 64), u32(X << std::min(C % 64, 32u) >> 32))     \
  T(__funnelshift_rc(B, A, C % 64), u32(X >> std::min(C % 64, 32u)))           \
  T(__fns(A, 0, 1), A ? __builtin_ctz(A) : -1)                                 \
  T(__dp4a(I, J, int(C)), dot<int8_t, int8_t>(A, B, C))                        \
  T(__dp4a(as<uchar4>(A), as<uchar4>(B), C), dot<uint8_t, uint8_t>(A, B, C))   \
  T(__dp2a_lo(as<short2>(A), as<char4>(B), 0), dot<short, int8_t>(A, B, 0))    \
  T(__dp2a_hi(A, B, C), dot<uint16_t, uint8_t>(A, B >> 16, C))                 \
  T(min(I, J), std::min(I, J))                                                 \
  T(min(I, B), std::min(A, B))                                                 \
  T(max(A, J), std::max(A, B))                                                 \
  T(max(s64(X), s64(Y)), std::max<s64>(X, Y))                                  \
  T(min(size_t(X), size_t(Y)), std::min(X, Y))                                 \
  T(max(F, CUDART_NAN_F), F)                                                   \
  T(min(F, D), std::min<double>(F, D))                                         \
  T(std::max(F, G), max(F, G))                                                 \
  T(abs(I | 1), std::abs(I | 1))                                               \
  T(sizeof(std::pow(F, I)) * 10 + sizeof(std::pow(F, G)), size_t(84))          \
  T(sizeof(clock()), sizeof(clock_t))                                          \
  T(__float_as_int(F), F)                                                      \
  T(__uint_as_float(A & 0x807fffff), A & 0x807fffff)                           \
  T(__double2hiint(D), u32(bitsOf(D) >> 32))                                   \
  T(__hiloint2double(A >> 2, B), u64(A >> 2) << 32 | B)                        \
  T(CUDART_NAN_F, 0x7fffffff)                                                  \
  T(CUDART_PI, M_PI)                                                           \
  T(CUDART_LN2_F, float(M_LN2))
DEFINE_TEST(integers, INPUTS, INTEGERS)

template <class T, class Fn> static u32 each(u32 A, u32 B, Fn Apply) {
  u32 Word = 0;
  for (int Shift = 0; Shift < 32; Shift += 8 * sizeof(T))
    Word |= u32(std::make_unsigned_t<T>(Apply(T(A >> Shift), T(B >> Shift))))
            << Shift;
  return Word;
}

template <class T> static int clamp(int Value) {
  return std::clamp<int>(Value, std::numeric_limits<T>::min(),
                         std::numeric_limits<T>::max());
}

#define LANES(Type, Result)                                                    \
  each<Type>(A, B, [](int P, int Q) {                                          \
    using L = Type;                                                            \
    return Result;                                                             \
  })
#define WIDTH(T, N, S, U)                                                      \
  T(__vabs##N(A), LANES(S, abs(P)))                                            \
  T(__vabsss##N(A), LANES(S, clamp<L>(abs(P))))                                \
  T(__vneg##N(A), LANES(S, -P))                                                \
  T(__vnegss##N(A), LANES(S, clamp<L>(-P)))                                    \
  T(__vadd##N(A, B), LANES(U, P + Q))                                          \
  T(__vsub##N(A, B), LANES(U, P - Q))                                          \
  T(__vaddss##N(A, B), LANES(S, clamp<L>(P + Q)))                              \
  T(__vaddus##N(A, B), LANES(U, clamp<L>(P + Q)))                              \
  T(__vsubss##N(A, B), LANES(S, clamp<L>(P - Q)))                              \
  T(__vsubus##N(A, B), LANES(U, clamp<L>(P - Q)))                              \
  T(__vhaddu##N(A, B), LANES(U, (P + Q) / 2))                                  \
  T(__vavgu##N(A, B), LANES(U, (P + Q + 1) / 2))                               \
  T(__vavgs##N(A, B), LANES(S, (P + Q + (P + Q >= 0)) >> 1))                   \
  T(__vcmpeq##N(A, B), LANES(U, -(P == Q)))                                    \
  T(__vsetne##N(A, B), LANES(U, P != Q))                                       \
  SIGNED(T, s##N, S)                                                           \
  SIGNED(T, u##N, U)
#define SIGNED(T, N, Type)                                                     \
  T(__vabsdiff##N(A, B), LANES(Type, abs(P - Q)))                              \
  T(__vmin##N(A, B), LANES(Type, std::min(P, Q)))                              \
  T(__vmax##N(A, B), LANES(Type, std::max(P, Q)))                              \
  T(__vcmplt##N(A, B), LANES(Type, -(P < Q)))                                  \
  T(__vcmple##N(A, B), LANES(Type, -(P <= Q)))                                 \
  T(__vcmpgt##N(A, B), LANES(Type, -(P > Q)))                                  \
  T(__vcmpge##N(A, B), LANES(Type, -(P >= Q)))                                 \
  T(__vsad##N(A, B), [&] {                                                     \
    u32 Sum = 0;                                                               \
    each<Type>(A, B, [&](int P, int Q) { return Sum += abs(P - Q); });         \
    return Sum;                                                                \
  }())
#define ALL_LANES(T) WIDTH(T, 2, short, uint16_t) WIDTH(T, 4, int8_t, uint8_t)
DEFINE_TEST(lanes, INPUTS, ALL_LANES)

template <class Fn> static auto rounded(int Mode, Fn Compute) {
  fesetround(Mode);
  volatile auto Result = Compute();
  fesetround(FE_TONEAREST);
  return Result;
}

template <class T> static T opaque(T Value) { return *(volatile T *)&Value; }

#define IN(Mode, Result) rounded(Mode, [&] { return Result; })
#define MODE(T, R, M)                                                          \
  T(__fadd##R(F, G), IN(M, opaque(F) + G))                                     \
  T(__fmul##R(F, G), IN(M, opaque(F) * G))                                     \
  T(__fdiv##R(F, Divisor), IN(M, opaque(F) / Divisor))                         \
  T(__fsqrt##R(H), IN(M, sqrtf(opaque(H))))                                    \
  T(__fmaf##R(F, G, H), IN(M, fmaf(opaque(F), G, H)))                          \
  T(__dsub##R(D, E), IN(M, opaque(D) - E))                                     \
  T(__double2float##R(D), IN(M, float(opaque(D))))                             \
  T(__int2float##R(I), IN(M, float(opaque(I))))                                \
  T(__ll2double##R(X), IN(M, double(opaque<s64>(X))))                          \
  T(__float2int##R(F), IN(M, int(nearbyintf(opaque(F)))))                      \
  T(__double2ll##R(D), IN(M, s64(nearbyint(opaque(D)))))
#define ROUNDING(T)                                                            \
  MODE(T, _rn, FE_TONEAREST)                                                   \
  MODE(T, _rz, FE_TOWARDZERO)                                                  \
  MODE(T, _rd, FE_DOWNWARD)                                                    \
  MODE(T, _ru, FE_UPWARD)                                                      \
  T(int(uint8_t(F)), F < 0 ? 0 : int(F) & 0xff)                                \
  T(int(short(double(G))), int(short(int(G))))                                 \
  T(__frsqrt_rn(H), float(1 / sqrtl(H)))                                       \
  T(__saturatef(F / (1 << 24)), std::clamp(F / (1 << 24), 0.f, 1.f))
DEFINE_TEST(rounding, INPUTS; float Divisor = H + 1, ROUNDING)

__device__ int4 Global[Threads];
__constant__ int Constant = 5;

__device__ int viaShared(int Value, int Thread) {
  __shared__ int Shared[BlockSize];
  int *Mine = &Shared[Thread % BlockSize];
  asm volatile("st.shared.u32 [%0], %1;"
               :
               : "r"(u32(__cvta_generic_to_shared(Mine))), "r"(Value)
               : "memory");
  return *Mine + __isShared(Mine) + 2 * __isGlobal(Mine);
}

#define MEMORY(T)                                                              \
  T((__stcg(&Global[Thread], make_int4(I, J, 1, C)), Global[Thread].w), C)     \
  T(__ldcg(&Global[Thread]).y, J)                                              \
  T((__stwb(&Global[Thread].z, 7), __ldcv(&Global[Thread].z)), 7)              \
  T(__ldcs((const u64 *)&Global[Thread]), u64(B) << 32 | A)                    \
  T(viaShared(A >> 1, Thread), (A >> 1) + 1)                                   \
  T(__isGlobal(Global), 1)                                                     \
  T(__isConstant(&Constant), 1)                                                \
  T(dim3(blockDim).y + uint3(gridDim).x, 16)
DEFINE_TEST(memory, INPUTS, MEMORY)

int main() {
  integers();
  lanes();
  rounding();
  memory();
}
