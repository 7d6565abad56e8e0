//===- Device.h - What all device code shares -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_DEVICELIB_DEVICE_H
#define PTX2SPV_LIB_DEVICELIB_DEVICE_H

#include <stdint.h>

/// Starts the definition of the function that callDeviceLib knows as \p Name.
/// Its parameters and result are 32-bit or 64-bit numbers, vectors of them,
/// bools or pointers.
#define DEVICE_FUNCTION(Result, Name) extern "C" Result __ptx2spv_##Name

#define INLINE __attribute__((always_inline))
#define GLOBAL __attribute__((address_space(1)))
#define SHARED __attribute__((address_space(3)))

namespace ptx2spv::device {

template <typename To, typename From> constexpr To bitCast(From Value) {
  return __builtin_bit_cast(To, Value);
}

template <typename T> constexpr T min(T A, T B) { return B < A ? B : A; }
template <typename T> constexpr T max(T A, T B) { return A < B ? B : A; }

} // namespace ptx2spv::device

#endif // PTX2SPV_LIB_DEVICELIB_DEVICE_H
