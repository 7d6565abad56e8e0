//===- Arrays.cpp - Arrays and their formats ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arrays.h"
#include "CallDriver.h"
#include "Calls.h"
#include <algorithm>
#include <cstring>
#include <iterator>
#include <optional>

using namespace ptx2spv::cudart;

namespace {
struct Channel {
  cudaChannelFormatKind Kind;
  int Bits;
  CUarray_format Format;
};
} // namespace

/// The formats that may have any number of channels.
static constexpr Channel PlainChannels[] = {
    {cudaChannelFormatKindUnsigned, 8, CU_AD_FORMAT_UNSIGNED_INT8},
    {cudaChannelFormatKindUnsigned, 16, CU_AD_FORMAT_UNSIGNED_INT16},
    {cudaChannelFormatKindUnsigned, 32, CU_AD_FORMAT_UNSIGNED_INT32},
    {cudaChannelFormatKindSigned, 8, CU_AD_FORMAT_SIGNED_INT8},
    {cudaChannelFormatKindSigned, 16, CU_AD_FORMAT_SIGNED_INT16},
    {cudaChannelFormatKindSigned, 32, CU_AD_FORMAT_SIGNED_INT32},
    {cudaChannelFormatKindFloat, 16, CU_AD_FORMAT_HALF},
    {cudaChannelFormatKindFloat, 32, CU_AD_FORMAT_FLOAT}};

/// Both APIs list the normalised formats in threes, for 1, 2 and 4 channels,
/// which have 8 and 16 bits by turns.
static constexpr int FirstKind = cudaChannelFormatKindUnsignedNormalized8X1,
                     FirstFormat = CU_AD_FORMAT_UNORM_INT8X1;

cudaChannelFormatDesc ptx2spv::cudart::formatOf(CUarray_format Format,
                                                unsigned Channels) {
  const Channel *Plain =
      std::ranges::find(PlainChannels, Format, &Channel::Format);
  int Index = Format - FirstFormat;
  auto [Kind, Bits, Same] =
      Plain != std::end(PlainChannels)
          ? *Plain
          : Channel{cudaChannelFormatKind(FirstKind + Index),
                    Index / 3 % 2 ? 16 : 8};
  return {Bits, Channels > 1 ? Bits : 0, Channels > 2 ? Bits : 0,
          Channels > 3 ? Bits : 0, Kind};
}

/// A format of the same family, which the driver refuses by name.
static std::optional<CUarray_format> refusedFormat(cudaChannelFormatKind Kind) {
  if (Kind == cudaChannelFormatKindNV12)
    return CU_AD_FORMAT_NV12;
  if (Kind == cudaChannelFormatKindUnsignedNormalized1010102)
    return CU_AD_FORMAT_UNORM_INT_101010_2;
  if (Kind >= cudaChannelFormatKindUnsignedBlockCompressed1 &&
      Kind <= cudaChannelFormatKindUnsignedBlockCompressed7SRGB)
    return CU_AD_FORMAT_BC1_UNORM;
  return std::nullopt;
}

Status ptx2spv::cudart::describeFormat(CUarray_format &Format,
                                       unsigned &Channels,
                                       const cudaChannelFormatDesc *Given) {
  if (!Given)
    return cudaErrorInvalidValue;
  Channels = Given->w ? 4 : Given->y ? 2 : 1;
  if (std::optional<CUarray_format> Refused = refusedFormat(Given->f)) {
    Format = *Refused;
    return cudaSuccess;
  }
  auto Try = [&](CUarray_format Candidate, unsigned Count) {
    cudaChannelFormatDesc Its = formatOf(Format = Candidate, Count);
    return std::memcmp(&Its, Given, sizeof(Its)) == 0;
  };
  for (const Channel &Plain : PlainChannels)
    if (Try(Plain.Format, Channels))
      return cudaSuccess;
  int Index = Given->f - FirstKind;
  if (Index >= 0 && Given->f <= cudaChannelFormatKindSignedNormalized16X4 &&
      Try(CUarray_format(FirstFormat + Index), 1 << Index % 3))
    return cudaSuccess;
  return cudaErrorInvalidChannelDescriptor;
}

static Status describeArray(CUDA_ARRAY3D_DESCRIPTOR &Shape,
                            const cudaChannelFormatDesc *Format,
                            cudaExtent Extent, unsigned Flags) {
  Shape = {Extent.width, Extent.height, Extent.depth};
  Shape.Flags = Flags;
  return describeFormat(Shape.Format, Shape.NumChannels, Format);
}

Status impl::cudaMalloc3DArray(cudaArray_t *Array,
                               const cudaChannelFormatDesc *Format,
                               cudaExtent Extent, unsigned Flags) {
  CUDA_ARRAY3D_DESCRIPTOR Shape;
  if (Status S = describeArray(Shape, Format, Extent, Flags))
    return S;
  return callDriver(cuArray3DCreate, Array, &Shape);
}

Status impl::cudaMallocArray(cudaArray_t *Array,
                             const cudaChannelFormatDesc *Format, size_t Width,
                             size_t Height, unsigned Flags) {
  return impl::cudaMalloc3DArray(Array, Format, {Width, Height, 0}, Flags);
}

Status impl::cudaMallocMipmappedArray(cudaMipmappedArray_t *Array,
                                      const cudaChannelFormatDesc *Format,
                                      cudaExtent Extent, unsigned Levels,
                                      unsigned Flags) {
  CUDA_ARRAY3D_DESCRIPTOR Shape;
  if (Status S = describeArray(Shape, Format, Extent, Flags))
    return S;
  return callDriver(cuMipmappedArrayCreate, Array, &Shape, Levels);
}

/// For the calls whose only error is cudaErrorInvalidValue.
static Status asInvalidValue(Status S) {
  return S.renaming(CUDA_ERROR_INVALID_HANDLE, cudaErrorInvalidValue);
}

Status impl::cudaFreeArray(cudaArray_t Array) {
  return Array ? asInvalidValue(callDriver(cuArrayDestroy, Array))
               : cudaSuccess;
}

Status impl::cudaFreeMipmappedArray(cudaMipmappedArray_t Array) {
  return Array ? asInvalidValue(callDriver(cuMipmappedArrayDestroy, Array))
               : cudaSuccess;
}

Status impl::cudaArrayGetInfo(cudaChannelFormatDesc *Format, cudaExtent *Extent,
                              unsigned *Flags, cudaArray_t Array) {
  CUDA_ARRAY3D_DESCRIPTOR Shape;
  if (Status S = callDriver(cuArray3DGetDescriptor, &Shape, Array))
    return asInvalidValue(S);
  if (Format)
    *Format = formatOf(Shape.Format, Shape.NumChannels);
  if (Extent)
    *Extent = {Shape.Width, Shape.Height, Shape.Depth};
  if (Flags)
    *Flags = Shape.Flags;
  return cudaSuccess;
}

Status impl::cudaGetChannelDesc(cudaChannelFormatDesc *Format,
                                cudaArray_const_t Array) {
  return Format ? impl::cudaArrayGetInfo(Format, nullptr, nullptr,
                                         const_cast<cudaArray_t>(Array))
                : cudaErrorInvalidValue;
}

Status ptx2spv::cudart::measure(ArraySize &Size, cudaArray_const_t Array) {
  cudaChannelFormatDesc F;
  cudaExtent Extent;
  if (Status S = impl::cudaArrayGetInfo(&F, &Extent, nullptr,
                                        const_cast<cudaArray_t>(Array)))
    return S;
  size_t Bytes = (F.x + F.y + F.z + F.w) / 8;
  Size = {Bytes, Bytes * Extent.width, std::max<size_t>(Extent.height, 1)};
  return cudaSuccess;
}

cudaChannelFormatDesc cudaCreateChannelDesc(int X, int Y, int Z, int W,
                                            cudaChannelFormatKind Kind) {
  return {X, Y, Z, W, Kind};
}
