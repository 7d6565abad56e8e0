//===- Reference.cpp - Texture and surface references ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Reference.h"
#include "Module.h"
#include "Texture.h"
#include "ptx2spv/Runtime/Texture.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::cuda;

TextureReference::TextureReference(const TextureDescriptor &Declared)
    : Layout(Declared) {
  TextureMode Mode = Declared.Mode;
  for (auto [Axis, Own] : enumerate(Sampling.addressMode)) {
    ClampsAsOpenGL[Axis] = Mode.addressMode(Axis) == AddressMode::ClampOpenGL;
    Own =
        ClampsAsOpenGL[Axis]
            ? CU_TR_ADDRESS_MODE_CLAMP
            : CUaddress_mode(llvm::find(AddressModes, Mode.addressMode(Axis)) -
                             AddressModes);
  }
  if (Mode.has(TextureMode::LinearFilter))
    Sampling.filterMode = CU_TR_FILTER_MODE_LINEAR;
  if (Mode.has(TextureMode::NormalizedCoordinates))
    Sampling.flags = CU_TRSF_NORMALIZED_COORDINATES;
  Sampling.maxMipmapLevelClamp = Declared.MaxLevel;
}

static bool isBoundTo(const TextureReference &T, CUresourcetype Type) {
  return T.Resource && T.Resource->resType == Type;
}

CUresult TextureReference::describe(TextureDescriptor &D) const {
  if (isBoundTo(*this, CU_RESOURCE_TYPE_MIPMAPPED_ARRAY) &&
      !(Sampling.flags & CU_TRSF_NORMALIZED_COORDINATES))
    return unsupported("a reference to a mipmapped array without "
                       "CU_TRSF_NORMALIZED_COORDINATES");
  TextureMode Asked;
  if (CUresult R = setFormat(Asked, Format, Channels))
    return R;
  if (Resource && Layout.Width &&
      Asked.texelBytes() != Layout.Mode.texelBytes())
    return unsupported("a reference whose format has another size than the "
                       "texels that it is bound to");
  D = Layout;
  setSampling(D, Resource ? Resource->resType : CU_RESOURCE_TYPE_ARRAY,
              Sampling);
  for (auto [Axis, Clamps] : enumerate(ClampsAsOpenGL))
    if (Clamps)
      D.Mode.setAddressMode(Axis, AddressMode::ClampOpenGL);
  return CUDA_SUCCESS;
}

CUresult References::describe(Bindings &Result) const {
  for (const auto &[At, Texture] : Textures) {
    TextureDescriptor D;
    if (CUresult R = Texture->describe(D))
      return R;
    Result[At] = runtime::bytesOf(D);
  }
  for (const auto &[At, Surface] : Surfaces)
    Result[At] = runtime::bytesOf(Surface->Layout);
  return CUDA_SUCCESS;
}

// Making and finding references

/// Nothing but its first contents tells such a variable from others.
template <typename Reference, HandleKind Kind, auto Known>
static CUresult getReference(typename Reference::Handle &Result, Module &M,
                             StringRef Name) {
  std::shared_ptr<Allocation> Variable;
  if (CUresult R = M.variable(Name, Variable))
    return R;
  if (Variable->Size != sizeof(TextureDescriptor))
    return CUDA_ERROR_NOT_FOUND;
  auto &Others = M.Referenced.*Known;
  if (!Others.contains(Variable->Start)) {
    auto Declared = Locked::without(
        [&] { return Variable->Storage.read<TextureDescriptor>(); });
    if (!Declared)
      return codeOf(Declared.takeError());
    if (Declared->front().Kind != Kind)
      return CUDA_ERROR_NOT_FOUND;
    Others.try_emplace(Variable->Start,
                       std::make_shared<Reference>(Declared->front()));
  }
  return give(Result, Others[Variable->Start]->handle());
}
EXPORT(
    cuModuleGetTexRef,
    getReference<TextureReference, HandleKind::Texture, &References::Textures>)
EXPORT(
    cuModuleGetSurfRef,
    getReference<SurfaceReference, HandleKind::Surface, &References::Surfaces>)

static CUresult create(CUtexref &Result, Context &C) {
  auto New = std::make_shared<TextureReference>(
      TextureDescriptor::unbound(HandleKind::Texture));
  New->Owner = C.handle();
  return give(Result, New->open());
}
EXPORT(cuTexRefCreate, create)

static CUresult destroy(TextureReference &T) {
  if (!T.Owner)
    return CUDA_ERROR_INVALID_VALUE;
  T.close();
  return CUDA_SUCCESS;
}
EXPORT(cuTexRefDestroy, destroy)

void cuda::destroyReferencesOf(const Context &C) {
  for (const std::shared_ptr<TextureReference> &T : TextureReference::all())
    if (T->Owner == C.handle())
      T->close();
}

/// Every kernel of a module sees all its references anyway.
static CUresult offer(Function &, int Unit, TextureReference &T) {
  return require(Unit == CU_PARAM_TR_DEFAULT && !T.Owner);
}
EXPORT(cuParamSetTexRef, offer)

// Binding

static CUresult bindAs(TextureReference &T, const CUDA_RESOURCE_DESC &Resource,
                       CUarray_format Format, unsigned Channels,
                       size_t Skipped = 0) {
  TextureDescriptor New;
  if (CUresult R = describeTexels(New, Resource, Skipped))
    return R;
  if (CUresult R = codeOf(runtime::checkTexture(device().Runtime, New)))
    return R;
  T.Layout = New;
  T.Resource = Resource;
  T.Skipped = Skipped;
  T.Format = Format;
  return give(T.Channels, Channels);
}

static CUresult bindArray(TextureReference &T, CUarray To, unsigned Flags) {
  std::shared_ptr<Array> A = Array::find(To);
  if (!A || Flags != CU_TRSA_OVERRIDE_FORMAT)
    return CUDA_ERROR_INVALID_VALUE;
  return bindAs(T, {CU_RESOURCE_TYPE_ARRAY, {.array = {To}}}, A->Shape.Format,
                A->Shape.NumChannels);
}
EXPORT(cuTexRefSetArray, bindArray)

static CUresult bindMipmaps(TextureReference &T, CUmipmappedArray To,
                            unsigned Flags) {
  std::shared_ptr<MipmappedArray> A = MipmappedArray::find(To);
  if (!A || Flags != CU_TRSA_OVERRIDE_FORMAT)
    return CUDA_ERROR_INVALID_VALUE;
  return bindAs(T, {CU_RESOURCE_TYPE_MIPMAPPED_ARRAY, {.mipmap = {To}}},
                A->Shape.Format, A->Shape.NumChannels);
}
EXPORT(cuTexRefSetMipmappedArray, bindMipmaps)

static CUresult bindLine(size_t *Offset, TextureReference &T, CUdeviceptr Start,
                         size_t Bytes) {
  size_t Skipped = Start % texture_limits::AlignmentBytes;
  if (Skipped && !Offset)
    return CUDA_ERROR_INVALID_VALUE;
  giveIfAsked(Offset, Skipped);
  if (!Start) {
    T.Layout = {};
    return give(T.Resource, std::nullopt);
  }
  return bindAs(T,
                {CU_RESOURCE_TYPE_LINEAR,
                 {.linear = {Start - Skipped, T.Format, T.Channels,
                             SaturatingAdd(Bytes, Skipped)}}},
                T.Format, T.Channels, Skipped);
}
EXPORT(cuTexRefSetAddress_v2, bindLine)

static CUresult bindRows(TextureReference &T, const CUDA_ARRAY_DESCRIPTOR &A,
                         CUdeviceptr Start, size_t Pitch) {
  return bindAs(
      T,
      {CU_RESOURCE_TYPE_PITCH2D,
       {.pitch2D = {Start, A.Format, A.NumChannels, A.Width, A.Height, Pitch}}},
      A.Format, A.NumChannels);
}
EXPORT(cuTexRefSetAddress2D_v3, bindRows)

/// The format may be meant for the next binding, so the present one is no
/// reason to fail until a launch.
static CUresult setTexelFormat(TextureReference &T, CUarray_format Format,
                               int Channels) {
  TextureMode Mode = T.Layout.Mode;
  if (CUresult R = setFormat(Mode, Format, Channels))
    return R;
  if (isBoundTo(T, CU_RESOURCE_TYPE_LINEAR)) {
    CUDA_RESOURCE_DESC Again = *T.Resource;
    auto &Line = Again.res.linear;
    size_t Most = size_t(texture_limits::LinearWidth) * Mode.texelBytes();
    Line = {Line.devPtr, Format, Mode.channels(),
            std::min(Line.sizeInBytes, Most)};
    if (describeTexels(T.Layout, Again, T.Skipped))
      T.Layout = {};
  } else if (Mode.texelBytes() == T.Layout.Mode.texelBytes()) {
    T.Layout.Mode = Mode;
  }
  T.Format = Format;
  return give(T.Channels, Channels);
}
EXPORT(cuTexRefSetFormat, setTexelFormat)

static CUresult getFormat(CUarray_format *Format, int *Channels,
                          TextureReference &T) {
  giveIfAsked(Format, T.Format);
  return giveIfAsked(Channels, T.Channels);
}
EXPORT(cuTexRefGetFormat, getFormat)

static CUresult getArray(CUarray &Result, TextureReference &T) {
  return isBoundTo(T, CU_RESOURCE_TYPE_ARRAY)
             ? give(Result, T.Resource->res.array.hArray)
             : CUDA_ERROR_INVALID_VALUE;
}
EXPORT(cuTexRefGetArray, getArray)

static CUresult getMipmaps(CUmipmappedArray &Result, TextureReference &T) {
  return isBoundTo(T, CU_RESOURCE_TYPE_MIPMAPPED_ARRAY)
             ? give(Result, T.Resource->res.mipmap.hMipmappedArray)
             : CUDA_ERROR_INVALID_VALUE;
}
EXPORT(cuTexRefGetMipmappedArray, getMipmaps)

static CUresult getAddress(CUdeviceptr &Result, TextureReference &T) {
  if (isBoundTo(T, CU_RESOURCE_TYPE_PITCH2D))
    return give(Result, T.Resource->res.pitch2D.devPtr);
  return isBoundTo(T, CU_RESOURCE_TYPE_LINEAR)
             ? give(Result, T.Resource->res.linear.devPtr)
             : CUDA_ERROR_INVALID_VALUE;
}
EXPORT(cuTexRefGetAddress_v2, getAddress)

static CUresult bindSurface(SurfaceReference &S, CUarray To, unsigned Flags) {
  std::shared_ptr<Array> A = Array::find(To);
  if (!A || Flags || !(A->Shape.Flags & CUDA_ARRAY3D_SURFACE_LDST))
    return CUDA_ERROR_INVALID_VALUE;
  if (CUresult R = codeOf(runtime::checkTexture(device().Runtime, A->Layout)))
    return R;
  S.Layout = A->Layout;
  S.Layout.Kind = HandleKind::Surface;
  return give(S.Bound, To);
}
EXPORT(cuSurfRefSetArray, bindSurface)

static CUresult getSurface(CUarray &Result, SurfaceReference &S) {
  return S.Bound ? give(Result, S.Bound) : CUDA_ERROR_INVALID_VALUE;
}
EXPORT(cuSurfRefGetArray, getSurface)

// Sampling

using Sampling = CUDA_TEXTURE_DESC;

template <typename T, auto Field>
static CUresult get(T &Result, TextureReference &Reference) {
  return give(Result, Reference.Sampling.*Field);
}
EXPORT(cuTexRefGetFilterMode, get<CUfilter_mode, &Sampling::filterMode>)
EXPORT(cuTexRefGetMipmapFilterMode,
       get<CUfilter_mode, &Sampling::mipmapFilterMode>)
EXPORT(cuTexRefGetMipmapLevelBias, get<float, &Sampling::mipmapLevelBias>)
EXPORT(cuTexRefGetMaxAnisotropy, get<int, &Sampling::maxAnisotropy>)
EXPORT(cuTexRefGetFlags, get<unsigned, &Sampling::flags>)

template <CUfilter_mode Sampling::*Field>
static CUresult setFilter(TextureReference &T, CUfilter_mode Mode) {
  return isValid(Mode) ? give(T.Sampling.*Field, Mode)
                       : CUDA_ERROR_INVALID_VALUE;
}
EXPORT(cuTexRefSetFilterMode, setFilter<&Sampling::filterMode>)
EXPORT(cuTexRefSetMipmapFilterMode, setFilter<&Sampling::mipmapFilterMode>)

static CUresult setBias(TextureReference &T, float Bias) {
  return give(T.Sampling.mipmapLevelBias, Bias);
}
EXPORT(cuTexRefSetMipmapLevelBias, setBias)

static CUresult setAnisotropy(TextureReference &T, unsigned Most) {
  return give(T.Sampling.maxAnisotropy, Most);
}
EXPORT(cuTexRefSetMaxAnisotropy, setAnisotropy)

static CUresult setFlags(TextureReference &T, unsigned Flags) {
  return Flags & ~AllSamplingFlags ? CUDA_ERROR_INVALID_VALUE
                                   : give(T.Sampling.flags, Flags);
}
EXPORT(cuTexRefSetFlags, setFlags)

static CUresult setAddressing(TextureReference &T, int Axis,
                              CUaddress_mode Mode) {
  if (unsigned(Axis) > 2 || !isValid(Mode))
    return CUDA_ERROR_INVALID_VALUE;
  T.ClampsAsOpenGL[Axis] = false;
  return give(T.Sampling.addressMode[Axis], Mode);
}
EXPORT(cuTexRefSetAddressMode, setAddressing)

static CUresult getAddressing(CUaddress_mode &Mode, TextureReference &T,
                              int Axis) {
  return unsigned(Axis) > 2 ? CUDA_ERROR_INVALID_VALUE
                            : give(Mode, T.Sampling.addressMode[Axis]);
}
EXPORT(cuTexRefGetAddressMode, getAddressing)

static CUresult setLevelRange(TextureReference &T, float Least, float Most) {
  T.Sampling.minMipmapLevelClamp = Least;
  return give(T.Sampling.maxMipmapLevelClamp, Most);
}
EXPORT(cuTexRefSetMipmapLevelClamp, setLevelRange)

static CUresult getLevelRange(float &Least, float &Most, TextureReference &T) {
  Least = T.Sampling.minMipmapLevelClamp;
  return give(Most, T.Sampling.maxMipmapLevelClamp);
}
EXPORT(cuTexRefGetMipmapLevelClamp, getLevelRange)

static CUresult setColour(TextureReference &T, float &Red) {
  std::copy_n(&Red, 4, T.Sampling.borderColor);
  return CUDA_SUCCESS;
}
EXPORT(cuTexRefSetBorderColor, setColour)

static CUresult getColour(float &Red, TextureReference &T) {
  copy(T.Sampling.borderColor, &Red);
  return CUDA_SUCCESS;
}
EXPORT(cuTexRefGetBorderColor, getColour)
