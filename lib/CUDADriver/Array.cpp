//===- Array.cpp - Arrays and mipmapped arrays ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Array.h"
#include "Capture.h"
#include "ptx2spv/Runtime/Texture.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::cuda;

static CUresult refuseFormat(CUarray_format Format) {
  if (Format >= CU_AD_FORMAT_BC1_UNORM && Format <= CU_AD_FORMAT_BC7_UNORM_SRGB)
    return unsupported("a block-compressed format");
  if (Format >= CU_AD_FORMAT_P010 &&
      Format <= CU_AD_FORMAT_YUV444_16bit_SemiPlanar)
    return unsupported("a video format");
  if (Format == CU_AD_FORMAT_UNORM_INT_101010_2)
    return unsupported("a format with channels of 10 bits");
  return CUDA_ERROR_INVALID_VALUE;
}

CUresult cuda::setFormat(TextureMode &Mode, CUarray_format Format,
                         unsigned Channels) {
  using enum Encoding;
  auto Set = [&](uint32_t Bytes, Encoding E) {
    if (!is_contained({1U, 2U, 4U}, Channels))
      return CUDA_ERROR_INVALID_VALUE;
    Mode.setFormat(Channels, Bytes, E);
    return CUDA_SUCCESS;
  };
  switch (Format) {
    // clang-format off
  case CU_AD_FORMAT_UNSIGNED_INT8:  return Set(1, Unsigned);
  case CU_AD_FORMAT_UNSIGNED_INT16: return Set(2, Unsigned);
  case CU_AD_FORMAT_UNSIGNED_INT32: return Set(4, Unsigned);
  case CU_AD_FORMAT_SIGNED_INT8:    return Set(1, Signed);
  case CU_AD_FORMAT_SIGNED_INT16:   return Set(2, Signed);
  case CU_AD_FORMAT_SIGNED_INT32:   return Set(4, Signed);
  case CU_AD_FORMAT_HALF:           return Set(2, Float);
  case CU_AD_FORMAT_FLOAT:          return Set(4, Float);
  default:                          break;
    // clang-format on
  }
  if (Format < CU_AD_FORMAT_UNORM_INT8X1 || Format > CU_AD_FORMAT_SNORM_INT16X4)
    return refuseFormat(Format);
  // These come in threes, for 1, 2 and 4 channels.
  auto [Kind, LogChannels] = std::div(Format - CU_AD_FORMAT_UNORM_INT8X1, 3);
  if (Channels != 1U << LogChannels)
    return CUDA_ERROR_INVALID_VALUE;
  return Set(1 + Kind % 2, Kind < 2 ? UnitUnsigned : UnitSigned);
}

void cuda::keepLevels(TextureDescriptor &D, unsigned First, unsigned Count) {
  for (uint32_t *Size : {&D.Width, &D.Height, &D.Depth})
    if (*Size)
      *Size = sizeAtLevel(*Size, First);
  std::shift_left(std::begin(D.Images), std::end(D.Images), First);
  D.Levels = Count;
}

static CUresult checkFlags(unsigned Flags) {
  static constexpr std::pair<unsigned, StringLiteral> Refused[] = {
      {CUDA_ARRAY3D_DEPTH_TEXTURE, "a depth texture"},
      {CUDA_ARRAY3D_SPARSE, "a sparse array"},
      {CUDA_ARRAY3D_DEFERRED_MAPPING, "an array with deferred mapping"},
      {CUDA_ARRAY3D_VIDEO_ENCODE_DECODE, "an array for video"}};
  for (auto [Flag, What] : Refused)
    if (Flags & Flag)
      return unsupported(What);
  return require(Flags < 2 * CUDA_ARRAY3D_VIDEO_ENCODE_DECODE);
}

static bool isValid(const CUDA_ARRAY3D_DESCRIPTOR &A, bool IsMipmapped) {
  using namespace texture_limits;
  auto Fits = [&](size_t MostWidth, size_t MostHeight, size_t MostDepth) {
    return A.Width && A.Width <= MostWidth && A.Height <= MostHeight &&
           A.Depth <= MostDepth;
  };
  bool IsLayered = A.Flags & CUDA_ARRAY3D_LAYERED;
  bool IsSurface = A.Flags & CUDA_ARRAY3D_SURFACE_LDST;
  bool IsCube = A.Flags & CUDA_ARRAY3D_CUBEMAP;
  if (A.Flags & CUDA_ARRAY3D_TEXTURE_GATHER)
    return A.Height && !IsLayered && !IsCube && Fits(Side, Side, 0);
  if (IsCube)
    return A.Width == A.Height && A.Depth && A.Depth % 6 == 0 &&
           Fits(Side, Side, IsLayered ? Faces : 6);
  if (IsLayered)
    return A.Depth && Fits(Side, Side, Layers);
  if (A.Depth)
    return A.Height && (Fits(VolumeSide, VolumeSide, VolumeSide) ||
                        (!IsSurface && Fits(LongVolumeSide, LongVolumeSide,
                                            LongVolumeDepth)));
  return IsMipmapped || (IsSurface && !A.Height) ? Fits(Side, Side, 0)
                                                 : Fits(Width, Height, 0);
}

/// \p Levels is 0 unless the array is mipmapped.
static CUresult allocate(Texels &New, const CUDA_ARRAY3D_DESCRIPTOR &Shape,
                         unsigned Levels, Context &C) {
  TextureDescriptor &D = New.Layout;
  if (CUresult R = checkFlags(Shape.Flags))
    return R;
  if (CUresult R = setFormat(D.Mode, Shape.Format, Shape.NumChannels))
    return R;
  if (!isValid(Shape, Levels))
    return CUDA_ERROR_INVALID_VALUE;
  if (CUresult R = Capture::refuseUnsafeCall())
    return R;

  New.Shape = Shape;
  bool IsCube = Shape.Flags & CUDA_ARRAY3D_CUBEMAP;
  D.Mode.set(TextureMode::Cube, IsCube);
  D.Width = Shape.Width;
  D.Height = Shape.Height;
  if (Shape.Flags & CUDA_ARRAY3D_LAYERED)
    D.Layers = Shape.Depth / (IsCube ? 6 : 1);
  else if (!IsCube)
    D.Depth = Shape.Depth;
  D.Levels = std::min<unsigned>(
      Levels, bit_width(Shape.Width | Shape.Height | Shape.Depth));
  if (CUresult R = Allocation::create(Allocation::OnDevice,
                                      runtime::packImages(D, 0), New.Memory))
    return R;
  runtime::packImages(D, New.Memory->Start);
  return give(New.Memory->Owner, C.handle());
}

/// The levels of a mipmapped array are not open, and end with it.
template <typename Kind> static CUresult destroy(Kind &Old, Context &C) {
  if (!Old.isOpen())
    return CUDA_ERROR_INVALID_VALUE;
  if (CUresult R = Capture::refuseUnsafeCall())
    return R;
  Old.close();
  return C.finish();
}
EXPORT(cuArrayDestroy, destroy<Array>)
EXPORT(cuMipmappedArrayDestroy, destroy<MipmappedArray>)

template <typename Kind> static void destroyAllOf(const Context &C) {
  for (const std::shared_ptr<Kind> &Each : Kind::all())
    if (Each->isOpen() && Each->Memory->Owner == C.handle())
      Each->close();
}

void cuda::destroyArraysOf(const Context &C) {
  destroyAllOf<Array>(C);
  destroyAllOf<MipmappedArray>(C);
}

static CUresult create(CUarray &Result, const CUDA_ARRAY3D_DESCRIPTOR &Shape,
                       Context &C) {
  auto New = std::make_shared<Array>();
  if (CUresult R = allocate(*New, Shape, 0, C))
    return R;
  return give(Result, New->open());
}
EXPORT(cuArray3DCreate_v2, create)

static CUresult createFlat(CUarray &Result, const CUDA_ARRAY_DESCRIPTOR &A,
                           Context &C) {
  return create(Result, {A.Width, A.Height, 0, A.Format, A.NumChannels}, C);
}
EXPORT(cuArrayCreate_v2, createFlat)

static CUresult getShape(CUDA_ARRAY3D_DESCRIPTOR &Result, Array &A) {
  return give(Result, A.Shape);
}
EXPORT(cuArray3DGetDescriptor_v2, getShape)

static CUresult getFlatShape(CUDA_ARRAY_DESCRIPTOR &Result, Array &A) {
  const auto &[Width, Height, Depth, Format, Channels, Flags] = A.Shape;
  return Depth ? CUDA_ERROR_INVALID_VALUE
               : give(Result, {Width, Height, Format, Channels});
}
EXPORT(cuArrayGetDescriptor_v2, getFlatShape)

static std::shared_ptr<Array> levelOf(const Texels &Whole, unsigned Index) {
  auto Level = std::make_shared<Array>();
  static_cast<Texels &>(*Level) = Whole;
  keepLevels(Level->Layout, Index, 0);
  Level->Shape.Width = Level->Layout.Width;
  Level->Shape.Height = Level->Layout.Height;
  // Layers and faces do not halve.
  if (Level->Layout.Depth)
    Level->Shape.Depth = Level->Layout.Depth;
  return Level;
}

static CUresult createMipmapped(CUmipmappedArray &Result,
                                const CUDA_ARRAY3D_DESCRIPTOR &Shape,
                                unsigned Levels, Context &C) {
  auto New = std::make_shared<MipmappedArray>();
  if (CUresult R = allocate(*New, Shape, std::max(Levels, 1U), C))
    return R;
  for (unsigned Index : seq(New->Layout.Levels))
    New->Levels.push_back(levelOf(*New, Index));
  return give(Result, New->open());
}
EXPORT(cuMipmappedArrayCreate, createMipmapped)

static CUresult getLevel(CUarray &Result, MipmappedArray &A, unsigned Index) {
  return Index < A.Levels.size() ? give(Result, A.Levels[Index]->handle())
                                 : CUDA_ERROR_INVALID_VALUE;
}
EXPORT(cuMipmappedArrayGetLevel, getLevel)

static CUresult getLinearLimit(size_t &Width, CUarray_format Format,
                               unsigned Channels, Device &) {
  if (TextureMode Mode; CUresult R = setFormat(Mode, Format, Channels))
    return R;
  return give(Width, texture_limits::LinearWidth);
}
EXPORT(cuDeviceGetTexture1DLinearMaxWidth, getLinearLimit)
