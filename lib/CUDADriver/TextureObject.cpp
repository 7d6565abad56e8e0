//===- TextureObject.cpp - Texture and surface objects --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Texture.h"
#include "ptx2spv/Runtime/Texture.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::cuda;

// Views

static CUresult reinterpret(TextureMode &Mode, CUresourceViewFormat Format) {
  // The formats of views come in threes, for 1, 2 and 4 channels.
  static constexpr CUarray_format Kinds[] = {
      CU_AD_FORMAT_UNSIGNED_INT8,  CU_AD_FORMAT_SIGNED_INT8,
      CU_AD_FORMAT_UNSIGNED_INT16, CU_AD_FORMAT_SIGNED_INT16,
      CU_AD_FORMAT_UNSIGNED_INT32, CU_AD_FORMAT_SIGNED_INT32,
      CU_AD_FORMAT_HALF,           CU_AD_FORMAT_FLOAT};
  if (Format == CU_RES_VIEW_FORMAT_NONE)
    return CUDA_SUCCESS;
  if (unsigned(Format) > CU_RES_VIEW_FORMAT_UNSIGNED_BC7)
    return CUDA_ERROR_INVALID_VALUE;
  if (Format >= CU_RES_VIEW_FORMAT_UNSIGNED_BC1)
    return unsupported("a block-compressed format");
  auto [Kind, LogChannels] = std::div(Format - CU_RES_VIEW_FORMAT_UINT_1X8, 3);
  uint32_t Bytes = Mode.texelBytes();
  if (CUresult R = setFormat(Mode, Kinds[Kind], 1 << LogChannels))
    return R;
  return require(Mode.texelBytes() == Bytes);
}

static CUresult keepLayers(TextureDescriptor &D, unsigned First,
                           unsigned Last) {
  if (!D.Layers)
    return require(!First && !Last);
  // The manual does not say whether these count faces or cubes.
  if (D.Mode.has(TextureMode::Cube))
    return !First && is_contained({D.Layers, 6 * D.Layers}, Last + 1)
               ? CUDA_SUCCESS
               : unsupported("a view of only some layers of a cube map");
  if (First > Last || Last >= D.Layers)
    return CUDA_ERROR_INVALID_VALUE;
  for (auto [Level, Image] : enumerate(D.Images))
    Image.Address +=
        uint64_t(First) * sizeAtLevel(D.Height, Level) * Image.Pitch;
  return give(D.Layers, Last - First + 1);
}

static CUresult applyView(TextureDescriptor &D,
                          const CUDA_RESOURCE_VIEW_DESC &View) {
  if (D.Mode.has(TextureMode::LinearMemory) || !D.Width)
    return CUDA_ERROR_INVALID_VALUE;
  if (CUresult R = reinterpret(D.Mode, View.format))
    return R;
  auto AtLeastOne = [](size_t Size) { return std::max<size_t>(Size, 1); };
  size_t Slices = AtLeastOne(D.Depth) * AtLeastOne(D.Layers) *
                  (D.Mode.has(TextureMode::Cube) ? 6 : 1);
  unsigned First = View.firstMipmapLevel, Last = View.lastMipmapLevel;
  if (View.width != D.Width ||
      AtLeastOne(View.height) != AtLeastOne(D.Height) ||
      AtLeastOne(View.depth) != Slices || First > Last ||
      Last >= AtLeastOne(D.Levels))
    return CUDA_ERROR_INVALID_VALUE;
  if (D.Levels)
    keepLevels(D, First, Last - First + 1);
  return keepLayers(D, View.firstLayer, View.lastLayer);
}

// Objects

static bool suits(const CUDA_TEXTURE_DESC &How, const TextureDescriptor &D,
                  CUresourcetype Type) {
  if (How.flags & ~AllSamplingFlags ||
      (How.flags & CU_TRSF_SEAMLESS_CUBEMAP && !D.Mode.has(TextureMode::Cube)))
    return false;
  if (Type == CU_RESOURCE_TYPE_LINEAR)
    return true;
  if (Type == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY &&
      (!(How.flags & CU_TRSF_NORMALIZED_COORDINATES) ||
       !isValid(How.mipmapFilterMode)))
    return false;
  return isValid(How.filterMode) &&
         all_of(How.addressMode, [](auto Mode) { return isValid(Mode); });
}

namespace {
struct Object {
  HandleKind Kind;
  CUcontext Owner;
  CUDA_RESOURCE_DESC Resource;
  CUDA_TEXTURE_DESC Sampling;
  std::optional<CUDA_RESOURCE_VIEW_DESC> View;
  runtime::Texture OnDevice;
};
} // namespace

static auto &objects() { return immortal<std::map<Address, Object>>(); }

static Object *find(Address Handle, HandleKind Kind) {
  auto Found = objects().find(Handle);
  return Found != objects().end() && Found->second.Kind == Kind ? &Found->second
                                                                : nullptr;
}

static CUresult add(CUtexObject &Result, Object New, TextureDescriptor D) {
  D.Kind = New.Kind;
  auto Create = [&] { return runtime::Texture::create(device().Runtime, D); };
  if (CUresult R = codeOf(Locked::without(Create).moveInto(New.OnDevice)))
    return R;
  Result = New.OnDevice.handle();
  objects().try_emplace(Result, std::move(New));
  return CUDA_SUCCESS;
}

static CUresult createTexture(CUtexObject &Result,
                              const CUDA_RESOURCE_DESC &Resource,
                              const CUDA_TEXTURE_DESC &Sampling,
                              const CUDA_RESOURCE_VIEW_DESC *View, Context &C) {
  Object New = {HandleKind::Texture, C.handle(), Resource, Sampling};
  TextureDescriptor D;
  if (CUresult R = describeTexels(D, Resource))
    return R;
  if (View)
    if (CUresult R = applyView(D, New.View.emplace(*View)))
      return R;
  if (!suits(Sampling, D, Resource.resType))
    return CUDA_ERROR_INVALID_VALUE;
  setSampling(D, Resource.resType, Sampling);
  return add(Result, std::move(New), D);
}
EXPORT(cuTexObjectCreate, createTexture)

/// Only a reference needs CUDA_ARRAY3D_SURFACE_LDST. NVIDIA's own samples make
/// objects without it.
static CUresult createSurface(CUsurfObject &Result,
                              const CUDA_RESOURCE_DESC &Resource, Context &C) {
  if (Resource.resType != CU_RESOURCE_TYPE_ARRAY)
    return CUDA_ERROR_INVALID_VALUE;
  TextureDescriptor D;
  if (CUresult R = describeTexels(D, Resource))
    return R;
  return add(Result, {HandleKind::Surface, C.handle(), Resource}, D);
}
EXPORT(cuSurfObjectCreate, createSurface)

template <HandleKind Kind> static CUresult destroy(Address Handle, Context &) {
  Object *Old = find(Handle, Kind);
  if (!Old)
    return require(!Handle);
  Locked::retire(std::move(Old->OnDevice));
  objects().erase(Handle);
  return CUDA_SUCCESS;
}
EXPORT(cuTexObjectDestroy, destroy<HandleKind::Texture>)
EXPORT(cuSurfObjectDestroy, destroy<HandleKind::Surface>)

void cuda::destroyTextureObjectsOf(const Context &C) {
  for (auto &[Handle, Each] : make_early_inc_range(objects()))
    if (Each.Owner == C.handle()) {
      Locked::retire(std::move(Each.OnDevice));
      objects().erase(Address(Handle));
    }
}

template <HandleKind Kind>
static CUresult getResource(CUDA_RESOURCE_DESC &Result, Address Handle) {
  const Object *Found = find(Handle, Kind);
  return Found ? give(Result, Found->Resource) : CUDA_ERROR_INVALID_VALUE;
}
EXPORT(cuTexObjectGetResourceDesc, getResource<HandleKind::Texture>)
EXPORT(cuSurfObjectGetResourceDesc, getResource<HandleKind::Surface>)

static CUresult getSampling(CUDA_TEXTURE_DESC &Result, Address Handle) {
  const Object *Found = find(Handle, HandleKind::Texture);
  return Found ? give(Result, Found->Sampling) : CUDA_ERROR_INVALID_VALUE;
}
EXPORT(cuTexObjectGetTextureDesc, getSampling)

static CUresult getView(CUDA_RESOURCE_VIEW_DESC &Result, Address Handle) {
  const Object *Found = find(Handle, HandleKind::Texture);
  return Found && Found->View ? give(Result, *Found->View)
                              : CUDA_ERROR_INVALID_VALUE;
}
EXPORT(cuTexObjectGetResourceViewDesc, getView)
