//===- channel_descriptor.h - The format of a type's texels -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_CUDA_CHANNEL_DESCRIPTOR_H
#define PTX2SPV_CUDA_CHANNEL_DESCRIPTOR_H

#include "cuda_runtime_api.h"

#ifdef __cplusplus

namespace __ptx2spv {
template <int _Count, int _Bits, cudaChannelFormatKind _Kind>
struct __channels {
  static constexpr int __count = _Count;
  static cudaChannelFormatDesc __format(cudaChannelFormatKind __kind = _Kind) {
    return {_Bits, _Count > 1 ? _Bits : 0, _Count > 2 ? _Bits : 0,
            _Count > 3 ? _Bits : 0, __kind};
  }
};

template <class _Tp>
struct __texel : __channels<0, 0, cudaChannelFormatKindNone> {};

#define __PTX2SPV_TEXEL(T, Count, Kind)                                        \
  template <>                                                                  \
  struct __texel<T> : __channels<Count, 8 * sizeof(T) / Count,                 \
                                 cudaChannelFormatKind##Kind> {};
#define __PTX2SPV_TEXELS(Name, T, Kind)                                        \
  __PTX2SPV_TEXEL(T, 1, Kind)                                                  \
  __PTX2SPV_TEXEL(Name##1, 1, Kind)                                            \
  __PTX2SPV_TEXEL(Name##2, 2, Kind)                                            \
  __PTX2SPV_TEXEL(Name##4, 4, Kind)
__PTX2SPV_TEXELS(char, signed char, Signed)
__PTX2SPV_TEXELS(short, short, Signed)
__PTX2SPV_TEXELS(int, int, Signed)
__PTX2SPV_TEXELS(uchar, unsigned char, Unsigned)
__PTX2SPV_TEXELS(ushort, unsigned short, Unsigned)
__PTX2SPV_TEXELS(uint, unsigned, Unsigned)
__PTX2SPV_TEXELS(float, float, Float)
#ifdef __CHAR_UNSIGNED__
__PTX2SPV_TEXEL(char, 1, Unsigned)
#else
__PTX2SPV_TEXEL(char, 1, Signed)
#endif
#undef __PTX2SPV_TEXELS
#undef __PTX2SPV_TEXEL
} // namespace __ptx2spv

template <class _Tp> inline cudaChannelFormatDesc cudaCreateChannelDesc() {
  return __ptx2spv::__texel<_Tp>::__format();
}

/// For the kinds that say how many channels there are, and how wide.
template <cudaChannelFormatKind _Kind>
inline cudaChannelFormatDesc cudaCreateChannelDesc() {
  constexpr int __index = _Kind - cudaChannelFormatKindUnsignedNormalized8X1;
  static_assert(_Kind <= cudaChannelFormatKindSignedNormalized16X4 &&
                    _Kind != cudaChannelFormatKindNV12,
                "compressed, video and 10-bit formats are not supported");
  constexpr int __count = 1 << (__index + 6) % 3;
  using _Channels =
      __ptx2spv::__channels<__count, __index / 3 % 2 ? 16 : 8, _Kind>;
  return __index < 0 ? cudaCreateChannelDesc<void>() : _Channels::__format();
}

#define __PTX2SPV_HALVES(Suffix, T)                                            \
  inline cudaChannelFormatDesc cudaCreateChannelDescHalf##Suffix() {           \
    return __ptx2spv::__texel<T>::__format(cudaChannelFormatKindFloat);        \
  }
__PTX2SPV_HALVES(, ushort1)
__PTX2SPV_HALVES(1, ushort1)
__PTX2SPV_HALVES(2, ushort2)
__PTX2SPV_HALVES(4, ushort4)
#undef __PTX2SPV_HALVES

#endif // __cplusplus

#endif // PTX2SPV_CUDA_CHANNEL_DESCRIPTOR_H
