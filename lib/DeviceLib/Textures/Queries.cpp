//===- Queries.cpp - The parts of a mode ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Texels.h"

using namespace ptx2spv;
using namespace ptx2spv::device;

/// OpenCL's `cl_channel_type`, since no other language defines `txq`'s answer.
DEVICE_FUNCTION(uint32_t, channel_data_type)(uint32_t ModeBits) {
  TextureMode Mode = {ModeBits};
  uint32_t Log = Mode.channelBytes() / 2;
  switch (Mode.encoding()) {
  case Encoding::Unsigned:
    return 0x10DA + Log;
  case Encoding::Signed:
    return 0x10D7 + Log;
  case Encoding::Float:
    return 0x10DC + Log;
  case Encoding::UnitSigned:
    return 0x10D0 + Log;
  default:
    return 0x10D2 + Log;
  }
}

/// OpenCL's CL_R, CL_RG or CL_RGBA.
DEVICE_FUNCTION(uint32_t, channel_order)(uint32_t Mode) {
  uint32_t Channels = TextureMode{Mode}.channels();
  return Channels == 4 ? 0x10B5 : Channels == 2 ? 0x10B2 : 0x10B0;
}

DEVICE_FUNCTION(INLINE uint32_t, texel_bytes)(uint32_t Mode) {
  return TextureMode{Mode}.texelBytes();
}

DEVICE_FUNCTION(INLINE uint32_t, address_mode)(uint32_t Mode, uint32_t Axis) {
  return uint32_t(TextureMode{Mode}.addressMode(Axis));
}

DEVICE_FUNCTION(INLINE bool, has_signed_texels)(uint32_t Mode) {
  return TextureMode{Mode}.encoding() == Encoding::Signed;
}
