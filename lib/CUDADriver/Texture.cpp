//===- Texture.cpp - From CUDA's terms to a texture's descriptor ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Texture.h"
#include "ptx2spv/Runtime/Texture.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::cuda;

// Resources

/// Gives the \p Room from \p Start to the end of its allocation.
static CUresult describeMemory(TextureDescriptor &D, size_t &Room,
                               Address Start, CUarray_format Format,
                               unsigned Channels, size_t Skipped = 0) {
  std::shared_ptr<Allocation> In = Allocation::find(Start + Skipped);
  if (!In || Start % texture_limits::AlignmentBytes)
    return CUDA_ERROR_INVALID_VALUE;
  if (!In->isBuffer() && !device().info().IsHost)
    return unsupported("a texture in memory of the host's on '" +
                       device().info().Name + "'");
  Room = In->Start + In->Size - Start;
  D = {.Mode = {TextureMode::LinearMemory}, .Images = {{Start}}};
  return setFormat(D.Mode, Format, Channels);
}

static CUresult describeLine(TextureDescriptor &D,
                             const CUDA_RESOURCE_DESC &Resource,
                             size_t Skipped) {
  const auto &[Start, Format, Channels, Bytes] = Resource.res.linear;
  size_t Room = 0;
  if (CUresult R = describeMemory(D, Room, Start, Format, Channels, Skipped))
    return R;
  if (Bytes / D.Mode.texelBytes() > texture_limits::LinearWidth)
    return CUDA_ERROR_INVALID_VALUE;
  D.Width = std::min(Bytes, Room) / D.Mode.texelBytes();
  // A descriptor would take that for a missing dimension, which has one texel.
  if (!D.Width)
    D = {};
  return CUDA_SUCCESS;
}

static CUresult describeRows(TextureDescriptor &D,
                             const CUDA_RESOURCE_DESC &Resource) {
  const auto &[Start, Format, Channels, Width, Height, Pitch] =
      Resource.res.pitch2D;
  size_t Room = 0;
  if (CUresult R = describeMemory(D, Room, Start, Format, Channels))
    return R;
  D.Width = Width;
  D.Height = Height;
  D.Images[0].Pitch = Pitch;
  size_t RowBytes = Width * D.Mode.texelBytes();
  return require(Width && Width <= texture_limits::Width && Height &&
                 Height <= texture_limits::PitchedHeight && Pitch >= RowBytes &&
                 Pitch <= texture_limits::PitchBytes &&
                 Pitch % texture_limits::PitchAlignmentBytes == 0 &&
                 (Height - 1) * Pitch + RowBytes <= Room);
}

CUresult cuda::describeTexels(TextureDescriptor &D,
                              const CUDA_RESOURCE_DESC &Resource,
                              size_t Skipped) {
  auto Give = [&](const std::shared_ptr<Texels> &Found) {
    return Found ? give(D, Found->Layout) : CUDA_ERROR_INVALID_VALUE;
  };
  if (Resource.flags)
    return CUDA_ERROR_INVALID_VALUE;
  switch (Resource.resType) {
  case CU_RESOURCE_TYPE_ARRAY:
    return Give(Array::find(Resource.res.array.hArray));
  case CU_RESOURCE_TYPE_MIPMAPPED_ARRAY:
    return Give(MipmappedArray::find(Resource.res.mipmap.hMipmappedArray));
  case CU_RESOURCE_TYPE_LINEAR:
    return describeLine(D, Resource, Skipped);
  case CU_RESOURCE_TYPE_PITCH2D:
    return describeRows(D, Resource);
  }
  return CUDA_ERROR_INVALID_VALUE;
}

// Sampling

static Encoding encodingFor(TextureMode Mode, unsigned Flags) {
  using enum Encoding;
  Encoding E = Mode.encoding();
  if (!(Flags & CU_TRSF_READ_AS_INTEGER) && Mode.channelBytes() < 4)
    E = E == Unsigned ? UnitUnsigned : E == Signed ? UnitSigned : E;
  return E == UnitUnsigned && Mode.channelBytes() == 1 && Flags & CU_TRSF_SRGB
             ? SRGB
             : E;
}

void cuda::setSampling(TextureDescriptor &D, CUresourcetype Type,
                       const CUDA_TEXTURE_DESC &How) {
  TextureMode &Mode = D.Mode;
  Mode.setFormat(Mode.channels(), Mode.channelBytes(),
                 encodingFor(Mode, How.flags));
  Mode.set(TextureMode::NormalizedCoordinates,
           How.flags & CU_TRSF_NORMALIZED_COORDINATES);
  bool IsLine = Type == CU_RESOURCE_TYPE_LINEAR;
  for (auto [Axis, Given] : enumerate(How.addressMode))
    Mode.setAddressMode(Axis,
                        IsLine ? AddressMode::Clamp : AddressModes[Given]);
  if (IsLine)
    return;
  runtime::setBorder(D, How.borderColor);
  Mode.set(TextureMode::LinearFilter, How.filterMode);
  Mode.set(TextureMode::SeamlessCube, How.flags & CU_TRSF_SEAMLESS_CUBEMAP);
  Mode.set(TextureMode::Anisotropic, How.maxAnisotropy > 1);
  if (Type != CU_RESOURCE_TYPE_MIPMAPPED_ARRAY)
    return;
  Mode.set(TextureMode::LinearBetweenLevels, How.mipmapFilterMode);
  D.LevelBias = How.mipmapLevelBias;
  D.MinLevel = How.minMipmapLevelClamp;
  D.MaxLevel = How.maxMipmapLevelClamp;
}
