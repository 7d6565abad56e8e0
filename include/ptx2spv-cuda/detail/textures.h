//===- textures.h - Fetching from textures ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A fetch gives the same bits whatever type it names, so each is written once.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_CUDA_DETAIL_TEXTURES_H
#define PTX2SPV_CUDA_DETAIL_TEXTURES_H

#include "../channel_descriptor.h"
#include "memory.h"

namespace __ptx2spv {
template <class _Tp>
__PTX2SPV_DEVICE _Tp __from_channels(const unsigned (&__wide)[4]) {
  constexpr int __count = __texel<_Tp>::__count;
  static_assert(__count, "a texel has 1, 2 or 4 channels of up to 32 bits");
  typename __word<sizeof(_Tp) / __count>::type __narrow[__count];
  for (int __i = 0; __i != __count; ++__i)
    __narrow[__i] = __wide[__i];
  return __builtin_bit_cast(_Tp, __narrow);
}
} // namespace __ptx2spv

// clang-format off
#define __PTX2SPV_LIST(...) __VA_ARGS__

// The operands after the texture start at %5.
#define __PTX2SPV_SAMPLE(Opcode, Operands, ...)                                \
  asm(Opcode " {%0, %1, %2, %3}, [%4, " Operands ";"                           \
      : "=r"(__r[0]), "=r"(__r[1]), "=r"(__r[2]), "=r"(__r[3])                 \
      : "l"(__texture), __VA_ARGS__)

// No array is sparse, so every texel is resident.
#define __PTX2SPV_FETCH(Name, Parameters, Arguments, ...)                      \
  template <class _Tp>                                                         \
  __PTX2SPV_DEVICE _Tp Name(cudaTextureObject_t __texture,                     \
                            __PTX2SPV_LIST Parameters,                         \
                            bool *__is_resident = nullptr) {                   \
    unsigned __r[4];                                                           \
    __PTX2SPV_SAMPLE(__VA_ARGS__);                                             \
    if (__is_resident)                                                         \
      *__is_resident = true;                                                   \
    return __ptx2spv::__from_channels<_Tp>(__r);                               \
  }                                                                            \
  template <class _Tp>                                                         \
  __PTX2SPV_DEVICE void Name(_Tp *__to, cudaTextureObject_t __texture,         \
                             __PTX2SPV_LIST Parameters,                        \
                             bool *__is_resident = nullptr) {                  \
    *__to = Name<_Tp>(__texture, __PTX2SPV_LIST Arguments, __is_resident);     \
  }

// The text and the operands of the gradient D, for each type that it can have.
#define __PTX2SPV_TEXT_float(D) "{%[" #D "]}"
#define __PTX2SPV_TEXT_float2(D) "{%[" #D "0], %[" #D "1]}"
#define __PTX2SPV_TEXT_float4(D) "{%[" #D "0], %[" #D "1], %[" #D "2], %[" #D "2]}"
#define __PTX2SPV_STEP_float(D) [D] "f"(D)
#define __PTX2SPV_STEP_float2(D) [D##0] "f"(D.x), [D##1] "f"(D.y)
#define __PTX2SPV_STEP_float4(D) __PTX2SPV_STEP_float2(D), [D##2] "f"(D.z)

// Defines Name, NameLod and NameGrad.
#define __PTX2SPV_GEOMETRY(Name, Step, Parameters, Arguments, Geometry, Point, \
                           ...)                                                \
  __PTX2SPV_FETCH(Name, Parameters, Arguments,                                 \
                  "tex" Geometry ".v4.u32.f32", Point "]", __VA_ARGS__)        \
  __PTX2SPV_FETCH(Name##Lod, (__PTX2SPV_LIST Parameters, float __level),       \
                  (__PTX2SPV_LIST Arguments, __level),                         \
                  "tex.level" Geometry ".v4.u32.f32", Point "], %[__level]",   \
                  __VA_ARGS__, [__level] "f"(__level))                         \
  __PTX2SPV_FETCH(Name##Grad,                                                  \
                  (__PTX2SPV_LIST Parameters, Step __dx, Step __dy),           \
                  (__PTX2SPV_LIST Arguments, __dx, __dy),                      \
                  "tex.grad" Geometry ".v4.u32.f32",                           \
                  Point "], " __PTX2SPV_TEXT_##Step(__dx) ", "                 \
                              __PTX2SPV_TEXT_##Step(__dy),                     \
                  __VA_ARGS__, __PTX2SPV_STEP_##Step(__dx),                    \
                               __PTX2SPV_STEP_##Step(__dy))

__PTX2SPV_FETCH(tex1Dfetch, (int __x), (__x),
    "tex.1d.v4.u32.s32", "{%5}]", "r"(__x))
__PTX2SPV_GEOMETRY(tex1D, float, (float __x), (__x),
    ".1d", "{%5}", "f"(__x))
__PTX2SPV_GEOMETRY(tex2D, float2, (float __x, float __y), (__x, __y),
    ".2d", "{%5, %6}", "f"(__x), "f"(__y))
__PTX2SPV_GEOMETRY(tex3D, float4,
    (float __x, float __y, float __z), (__x, __y, __z),
    ".3d", "{%5, %6, %7, %7}", "f"(__x), "f"(__y), "f"(__z))
__PTX2SPV_GEOMETRY(texCubemap, float4,
    (float __x, float __y, float __z), (__x, __y, __z),
    ".cube", "{%5, %6, %7, %7}", "f"(__x), "f"(__y), "f"(__z))
__PTX2SPV_GEOMETRY(tex1DLayered, float, (float __x, int __layer), (__x, __layer),
    ".a1d", "{%5, %6}", "r"(__layer), "f"(__x))
__PTX2SPV_GEOMETRY(tex2DLayered, float2,
    (float __x, float __y, int __layer), (__x, __y, __layer),
    ".a2d", "{%5, %6, %7, %7}", "r"(__layer), "f"(__x), "f"(__y))
__PTX2SPV_GEOMETRY(texCubemapLayered, float4,
    (float __x, float __y, float __z, int __layer), (__x, __y, __z, __layer),
    ".acube", "{%5, %6, %7, %8}", "r"(__layer), "f"(__x), "f"(__y), "f"(__z))
// clang-format on

template <class _Tp>
__PTX2SPV_DEVICE _Tp tex2Dgather(cudaTextureObject_t __texture, float __x,
                                 float __y, int __channel = 0) {
  unsigned __r[4];
#define __PTX2SPV_GATHER(Channel)                                              \
  __PTX2SPV_SAMPLE("tld4." #Channel ".2d.v4.u32.f32", "{%5, %6}]", "f"(__x),   \
                   "f"(__y))
  if (__channel == 1)
    __PTX2SPV_GATHER(g);
  else if (__channel == 2)
    __PTX2SPV_GATHER(b);
  else if (__channel == 3)
    __PTX2SPV_GATHER(a);
  else
    __PTX2SPV_GATHER(r);
  return __ptx2spv::__from_channels<_Tp>(__r);
}

template <class _Tp>
__PTX2SPV_DEVICE _Tp tex2Dgather(cudaTextureObject_t __texture, float __x,
                                 float __y, bool *__is_resident,
                                 int __channel = 0) {
  *__is_resident = true;
  return tex2Dgather<_Tp>(__texture, __x, __y, __channel);
}

template <class _Tp, class... _Rest>
__PTX2SPV_DEVICE void tex2Dgather(_Tp *__to, cudaTextureObject_t __texture,
                                  float __x, float __y, _Rest... __rest) {
  *__to = tex2Dgather<_Tp>(__texture, __x, __y, __rest...);
}

#undef __PTX2SPV_FETCH
#undef __PTX2SPV_GATHER
#undef __PTX2SPV_GEOMETRY
#undef __PTX2SPV_LIST
#undef __PTX2SPV_SAMPLE
#undef __PTX2SPV_STEP_float
#undef __PTX2SPV_STEP_float2
#undef __PTX2SPV_STEP_float4
#undef __PTX2SPV_TEXT_float
#undef __PTX2SPV_TEXT_float2
#undef __PTX2SPV_TEXT_float4

#endif // PTX2SPV_CUDA_DETAIL_TEXTURES_H
