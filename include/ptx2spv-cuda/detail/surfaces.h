//===- surfaces.h - Reading and writing surfaces ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An access only moves bytes, so the size of its type picks the instruction.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_CUDA_DETAIL_SURFACES_H
#define PTX2SPV_CUDA_DETAIL_SURFACES_H

#include "../host_defines.h"
#include "../texture_types.h"

// clang-format off
#define __PTX2SPV_LIST(...) __VA_ARGS__

// The data are %0 to %3, and the coordinates start at %5.
#define __PTX2SPV_READ(Form, Data, Point, ...)                                 \
  asm volatile("suld.b" Form " " Data ", [%4, " Point "];"                     \
               : "=r"(__r[0]), "=r"(__r[1]), "=r"(__r[2]), "=r"(__r[3])        \
               : "l"(__surface), __VA_ARGS__ : "memory");
#define __PTX2SPV_WRITE(Form, Data, Point, ...)                                \
  asm volatile("sust.b" Form " [%4, " Point "], " Data ";" :                   \
               : "r"(__r[0]), "r"(__r[1]), "r"(__r[2]), "r"(__r[3]),           \
                 "l"(__surface), __VA_ARGS__ : "memory");

#define __PTX2SPV_BY_MODE(Access, Form, ...)                                   \
  switch (__mode) {                                                            \
  case cudaBoundaryModeZero:  Access(Form ".zero", __VA_ARGS__) break;         \
  case cudaBoundaryModeClamp: Access(Form ".clamp", __VA_ARGS__) break;        \
  default:                    Access(Form ".trap", __VA_ARGS__)                \
  }

#define __PTX2SPV_BY_SIZE(Access, Geometry, ...)                               \
  static_assert(16 % sizeof(_Tp) == 0, "a texel has 1, 2, 4, 8 or 16 bytes");  \
  if (sizeof(_Tp) == 1)                                                        \
    __PTX2SPV_BY_MODE(Access, Geometry ".b8", "{%0}", __VA_ARGS__)             \
  if (sizeof(_Tp) == 2)                                                        \
    __PTX2SPV_BY_MODE(Access, Geometry ".b16", "{%0}", __VA_ARGS__)            \
  if (sizeof(_Tp) == 4)                                                        \
    __PTX2SPV_BY_MODE(Access, Geometry ".b32", "{%0}", __VA_ARGS__)            \
  if (sizeof(_Tp) == 8)                                                        \
    __PTX2SPV_BY_MODE(Access, Geometry ".v2.b32", "{%0, %1}", __VA_ARGS__)     \
  if (sizeof(_Tp) == 16)                                                       \
    __PTX2SPV_BY_MODE(Access, Geometry ".v4.b32", "{%0, %1, %2, %3}",          \
                      __VA_ARGS__)

#define __PTX2SPV_PLACE(...)                                                   \
  cudaSurfaceObject_t __surface, __VA_ARGS__,                                  \
  cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap

// Defines Nameread and Namewrite.
#define __PTX2SPV_SURFACE(Name, Parameters, Arguments, ...)                    \
  template <class _Tp>                                                         \
  __PTX2SPV_DEVICE void Name##read(_Tp *__to, __PTX2SPV_PLACE Parameters) {    \
    unsigned __r[4];                                                           \
    __PTX2SPV_BY_SIZE(__PTX2SPV_READ, __VA_ARGS__)                             \
    __builtin_memcpy(__to, __r, sizeof(_Tp));                                  \
  }                                                                            \
  template <class _Tp>                                                         \
  __PTX2SPV_DEVICE _Tp Name##read(__PTX2SPV_PLACE Parameters) {                \
    _Tp __value;                                                               \
    Name##read(&__value, __surface, __PTX2SPV_LIST Arguments, __mode);         \
    return __value;                                                            \
  }                                                                            \
  template <class _Tp>                                                         \
  __PTX2SPV_DEVICE void Name##write(_Tp __value, __PTX2SPV_PLACE Parameters) { \
    unsigned __r[4] = {};                                                      \
    __builtin_memcpy(__r, &__value, sizeof(_Tp));                              \
    __PTX2SPV_BY_SIZE(__PTX2SPV_WRITE, __VA_ARGS__)                            \
  }

// The faces of cubes are layers.
#define __PTX2SPV_LAYERS(Name)                                                 \
  __PTX2SPV_SURFACE(Name, (int __x, int __y, int __layer), (__x, __y, __layer),\
      ".a2d", "{%5, %6, %7, %7}", "r"(__layer), "r"(__x), "r"(__y))

__PTX2SPV_SURFACE(surf1D, (int __x), (__x),
    ".1d", "{%5}", "r"(__x))
__PTX2SPV_SURFACE(surf2D, (int __x, int __y), (__x, __y),
    ".2d", "{%5, %6}", "r"(__x), "r"(__y))
__PTX2SPV_SURFACE(surf3D, (int __x, int __y, int __z), (__x, __y, __z),
    ".3d", "{%5, %6, %7, %7}", "r"(__x), "r"(__y), "r"(__z))
__PTX2SPV_SURFACE(surf1DLayered, (int __x, int __layer), (__x, __layer),
    ".a1d", "{%5, %6}", "r"(__layer), "r"(__x))
__PTX2SPV_LAYERS(surf2DLayered)
__PTX2SPV_LAYERS(surfCubemap)
__PTX2SPV_LAYERS(surfCubemapLayered)
// clang-format on

#undef __PTX2SPV_BY_MODE
#undef __PTX2SPV_BY_SIZE
#undef __PTX2SPV_LAYERS
#undef __PTX2SPV_LIST
#undef __PTX2SPV_PLACE
#undef __PTX2SPV_READ
#undef __PTX2SPV_SURFACE
#undef __PTX2SPV_WRITE

#endif // PTX2SPV_CUDA_DETAIL_SURFACES_H
