//===- Textures.cpp - Texture and surface objects -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arrays.h"
#include "CallDriver.h"
#include "Calls.h"
#include <algorithm>

using namespace ptx2spv::cudart;

// Resources

static Status describeResource(CUDA_RESOURCE_DESC &Result,
                               const cudaResourceDesc *Given) {
  if (!Given)
    return cudaErrorInvalidValue;
  Result = {toDriver<CUresourcetype>(Given->resType)};
  auto &To = Result.res;
  const auto &From = Given->res;
  switch (Given->resType) {
  case cudaResourceTypeArray:
    To.array = {toDriver<CUarray>(From.array.array)};
    return cudaSuccess;
  case cudaResourceTypeMipmappedArray:
    To.mipmap = {toDriver<CUmipmappedArray>(From.mipmap.mipmap)};
    return cudaSuccess;
  case cudaResourceTypeLinear:
    To.linear = {.devPtr = toDriver<CUdeviceptr>(From.linear.devPtr),
                 .sizeInBytes = From.linear.sizeInBytes};
    return describeFormat(To.linear.format, To.linear.numChannels,
                          &From.linear.desc);
  case cudaResourceTypePitch2D:
    To.pitch2D = {.devPtr = toDriver<CUdeviceptr>(From.pitch2D.devPtr),
                  .width = From.pitch2D.width,
                  .height = From.pitch2D.height,
                  .pitchInBytes = From.pitch2D.pitchInBytes};
    return describeFormat(To.pitch2D.format, To.pitch2D.numChannels,
                          &From.pitch2D.desc);
  }
  return cudaErrorInvalidValue;
}

static cudaResourceDesc resourceOf(const CUDA_RESOURCE_DESC &Description) {
  cudaResourceDesc Result = {cudaResourceType(Description.resType)};
  auto &To = Result.res;
  const auto &From = Description.res;
  switch (Description.resType) {
  case CU_RESOURCE_TYPE_ARRAY:
    To.array = {std::bit_cast<cudaArray_t>(From.array.hArray)};
    break;
  case CU_RESOURCE_TYPE_MIPMAPPED_ARRAY:
    To.mipmap = {
        std::bit_cast<cudaMipmappedArray_t>(From.mipmap.hMipmappedArray)};
    break;
  case CU_RESOURCE_TYPE_LINEAR:
    To.linear = {std::bit_cast<void *>(From.linear.devPtr),
                 formatOf(From.linear.format, From.linear.numChannels),
                 From.linear.sizeInBytes};
    break;
  case CU_RESOURCE_TYPE_PITCH2D:
    To.pitch2D = {std::bit_cast<void *>(From.pitch2D.devPtr),
                  formatOf(From.pitch2D.format, From.pitch2D.numChannels),
                  From.pitch2D.width, From.pitch2D.height,
                  From.pitch2D.pitchInBytes};
    break;
  }
  return Result;
}

static Status getResource(cudaResourceDesc *Resource, CUtexObject Object,
                          CUresult (*Get)(CUDA_RESOURCE_DESC *, CUtexObject)) {
  if (!Resource)
    return cudaErrorInvalidValue;
  CUDA_RESOURCE_DESC Description;
  if (Status S = Get(&Description, Object))
    return S;
  *Resource = resourceOf(Description);
  return cudaSuccess;
}

Status impl::cudaGetTextureObjectResourceDesc(cudaResourceDesc *Resource,
                                              cudaTextureObject_t Texture) {
  return getResource(Resource, Texture, cuTexObjectGetResourceDesc);
}

Status impl::cudaGetSurfaceObjectResourceDesc(cudaResourceDesc *Resource,
                                              cudaSurfaceObject_t Surface) {
  return getResource(Resource, Surface, cuSurfObjectGetResourceDesc);
}

Status impl::cudaDeviceGetTexture1DLinearMaxWidth(
    size_t *Width, const cudaChannelFormatDesc *Given, int Device) {
  CUarray_format Format;
  unsigned Channels;
  if (Status S = describeFormat(Format, Channels, Given))
    return S;
  return cuDeviceGetTexture1DLinearMaxWidth(Width, Format, Channels, Device);
}

// Sampling and views

static constexpr std::pair<int cudaTextureDesc::*, unsigned> Switches[] = {
    {&cudaTextureDesc::sRGB, CU_TRSF_SRGB},
    {&cudaTextureDesc::normalizedCoords, CU_TRSF_NORMALIZED_COORDINATES},
    {&cudaTextureDesc::disableTrilinearOptimization,
     CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION},
    {&cudaTextureDesc::seamlessCubemap, CU_TRSF_SEAMLESS_CUBEMAP}};

template <class T> static void assign(T &To, auto From) {
  To = static_cast<T>(From);
}

/// Copies the members that both APIs have, in either direction.
static void copySampling(auto &To, const auto &From) {
  for (int Axis : {0, 1, 2})
    assign(To.addressMode[Axis], From.addressMode[Axis]);
  assign(To.filterMode, From.filterMode);
  assign(To.mipmapFilterMode, From.mipmapFilterMode);
  To.maxAnisotropy = From.maxAnisotropy;
  To.mipmapLevelBias = From.mipmapLevelBias;
  To.minMipmapLevelClamp = From.minMipmapLevelClamp;
  To.maxMipmapLevelClamp = From.maxMipmapLevelClamp;
  std::ranges::copy(From.borderColor, To.borderColor);
}

template <class To> static To convertView(const auto &From) {
  return {static_cast<decltype(To::format)>(From.format),
          From.width,
          From.height,
          From.depth,
          From.firstMipmapLevel,
          From.lastMipmapLevel,
          From.firstLayer,
          From.lastLayer};
}

Status impl::cudaGetTextureObjectTextureDesc(cudaTextureDesc *Sampling,
                                             cudaTextureObject_t Texture) {
  if (!Sampling)
    return cudaErrorInvalidValue;
  CUDA_TEXTURE_DESC How;
  if (Status S = cuTexObjectGetTextureDesc(&How, Texture))
    return S;
  copySampling(*Sampling, How);
  for (auto [Member, Flag] : Switches)
    Sampling->*Member = bool(How.flags & Flag);
  Sampling->readMode = How.flags & CU_TRSF_READ_AS_INTEGER
                           ? cudaReadModeElementType
                           : cudaReadModeNormalizedFloat;
  return cudaSuccess;
}

Status impl::cudaGetTextureObjectResourceViewDesc(cudaResourceViewDesc *View,
                                                  cudaTextureObject_t Texture) {
  if (!View)
    return cudaErrorInvalidValue;
  CUDA_RESOURCE_VIEW_DESC Description;
  if (Status S = cuTexObjectGetResourceViewDesc(&Description, Texture))
    return S;
  *View = convertView<cudaResourceViewDesc>(Description);
  return cudaSuccess;
}

// Objects

/// The bits of each channel if they are an integer, and otherwise 0. That is
/// also the answer for a resource that the driver will refuse.
static int integerBits(const cudaResourceDesc &Resource,
                       const cudaResourceViewDesc *View) {
  if (View && View->format != cudaResViewFormatNone)
    return View->format <= cudaResViewFormatSignedChar4    ? 8
           : View->format <= cudaResViewFormatSignedShort4 ? 16
           : View->format <= cudaResViewFormatSignedInt4   ? 32
                                                           : 0;
  cudaChannelFormatDesc Format = {};
  cudaArray_t Array = nullptr;
  if (Resource.resType == cudaResourceTypePitch2D)
    Format = Resource.res.pitch2D.desc;
  else if (Resource.resType == cudaResourceTypeArray)
    Array = Resource.res.array.array;
  else if (callDriver(cuMipmappedArrayGetLevel, &Array,
                      Resource.res.mipmap.mipmap, 0))
    return 0;
  if (Array && impl::cudaGetChannelDesc(&Format, Array))
    return 0;
  return Format.f <= cudaChannelFormatKindUnsigned ? Format.x : 0;
}

static bool filtersIntegers(const cudaResourceDesc &Resource,
                            const cudaTextureDesc &Sampling,
                            const cudaResourceViewDesc *View) {
  if (Sampling.filterMode != cudaFilterModeLinear ||
      Resource.resType == cudaResourceTypeLinear)
    return false;
  int WidestFraction = Sampling.readMode == cudaReadModeElementType ? 0 : 16;
  return integerBits(Resource, View) > WidestFraction;
}

Status impl::cudaCreateTextureObject(cudaTextureObject_t *Texture,
                                     const cudaResourceDesc *Resource,
                                     const cudaTextureDesc *Sampling,
                                     const cudaResourceViewDesc *View) {
  CUDA_RESOURCE_DESC Description;
  if (Status S = describeResource(Description, Resource))
    return S;
  if (!Sampling || unsigned(Sampling->readMode) > cudaReadModeNormalizedFloat)
    return cudaErrorInvalidValue;
  if (filtersIntegers(*Resource, *Sampling, View))
    return cudaErrorInvalidFilterSetting;

  CUDA_TEXTURE_DESC How = {};
  copySampling(How, *Sampling);
  for (auto [Member, Flag] : Switches)
    if (Sampling->*Member)
      How.flags |= Flag;
  if (Sampling->readMode == cudaReadModeElementType)
    How.flags |= CU_TRSF_READ_AS_INTEGER;
  if (!View)
    return cuTexObjectCreate(Texture, &Description, &How, nullptr);
  auto Part = convertView<CUDA_RESOURCE_VIEW_DESC>(*View);
  return cuTexObjectCreate(Texture, &Description, &How, &Part);
}

Status impl::cudaCreateSurfaceObject(cudaSurfaceObject_t *Surface,
                                     const cudaResourceDesc *Resource) {
  CUDA_RESOURCE_DESC Description;
  if (Status S = describeResource(Description, Resource))
    return S;
  if (CUDA_ARRAY3D_DESCRIPTOR Shape; Resource->resType == cudaResourceTypeArray)
    if (Status S = cuArray3DGetDescriptor(&Shape, Description.res.array.hArray))
      return S;
  return cuSurfObjectCreate(Surface, &Description);
}
