//===- TensorMap.cpp - Encoding tensor maps -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Support/TensorMap.h"
#include "Memory.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::cuda;
using Type = TensorMap::Type;

/// For each CUtensorMapDataType.
static constexpr Type Types[] = {
    Type::U8,          Type::U16,     Type::U32,        Type::S32,
    Type::U64,         Type::S64,     Type::F16,        Type::F32,
    Type::F64,         Type::BF16,    Type::F32Flushed, Type::TF32,
    Type::TF32Flushed, Type::Packed4, Type::Padded4,    Type::Padded6};

static bool isAligned(const TensorMap &Map, uint64_t Bytes) {
  return Bytes % (Map.isPadded() ? 32 : 16) == 0;
}

static bool isAligned(const CUtensorMap *Given) {
  return Given && addressOf(Given) % 64 == 0;
}

static CUresult setTensor(TensorMap &Map, CUtensorMapDataType Element,
                          unsigned Rank, void *Start, const cuuint64_t *Sizes,
                          const cuuint64_t *Strides, const cuuint32_t *Steps) {
  if (unsigned(Element) >= std::size(Types) || !Rank ||
      Rank > TensorMap::MaxRank || !Sizes || !Steps || (Rank > 1 && !Strides))
    return CUDA_ERROR_INVALID_VALUE;
  Map.Element = Types[Element];
  Map.LastDimension = Rank - 1;
  Map.Address = addressOf(Start);
  for (unsigned D : seq(Rank)) {
    if (!isUInt<32>(Sizes[D] - 1) || (D && (!Steps[D] || Steps[D] > 8)) ||
        (D && (!isAligned(Map, Strides[D - 1]) || !isUInt<40>(Strides[D - 1]))))
      return CUDA_ERROR_INVALID_VALUE;
    // Coordinates are signed, so none reaches the last of 2^32 elements.
    Map.Sizes[D] = std::min<uint64_t>(Sizes[D], UINT32_MAX);
    Map.Steps[D] = D ? Steps[D] : 1;
    if (D)
      Map.Strides[D - 1] = Strides[D - 1];
  }
  unsigned Multiple = Map.isPadded()                 ? 128
                      : Map.Element == Type::Packed4 ? 2
                                                     : 1;
  return require(isAligned(Map, Map.Address) && Sizes[0] % Multiple == 0);
}

static bool hasSwizzle(const TensorMap &Map, CUtensorMapSwizzle Swizzle) {
  if (Swizzle == CU_TENSOR_MAP_SWIZZLE_128B_ATOM_64B)
    return Map.Element != Type::Padded4;
  if (Map.isPadded())
    return is_contained({CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
                         CU_TENSOR_MAP_SWIZZLE_128B_ATOM_32B},
                        Swizzle);
  return unsigned(Swizzle) < CU_TENSOR_MAP_SWIZZLE_128B_ATOM_64B;
}

/// Completes \p Map, whose box is set, and writes it to \p Result.
static CUresult finish(CUtensorMap *Result, TensorMap Map,
                       CUtensorMapInterleave Interleave,
                       CUtensorMapSwizzle Swizzle,
                       CUtensorMapL2promotion Promotion,
                       CUtensorMapFloatOOBfill Fill) {
  bool IsFloat = Map.Element >= Type::F16 && Map.Element <= Type::TF32Flushed;
  if (!isAligned(Result) ||
      unsigned(Interleave) > CU_TENSOR_MAP_INTERLEAVE_32B ||
      (Interleave && Map.LastDimension < 2) || !hasSwizzle(Map, Swizzle) ||
      unsigned(Promotion) > CU_TENSOR_MAP_L2_PROMOTION_L2_256B ||
      unsigned(Fill) > unsigned(IsFloat))
    return CUDA_ERROR_INVALID_VALUE;
  if (Interleave)
    return unsupported("an interleaved tensor");
  auto Span = std::min(Swizzle, CU_TENSOR_MAP_SWIZZLE_128B);
  Map.Swizzling = TensorMap::Swizzle(Span);
  Map.Atomicity = TensorMap::Atom(unsigned(Swizzle) - Span);
  Map.FillsWithNaN = Fill;
  if (Map.Box[0] * Map.elementBits() % 128 ||
      (Map.isPadded() && Map.Box[0] != 128) ||
      (Swizzle && Map.rowBytes() > Map.swizzleSpan()))
    return CUDA_ERROR_INVALID_VALUE;
  if (Swizzle && Map.rowBytes() < Map.swizzleSpan())
    return unsupported("a box whose rows are shorter than its swizzle");
  memset(Result, 0, sizeof(*Result));
  memcpy(Result, &Map, sizeof(Map));
  return CUDA_SUCCESS;
}

static CUresult
encodeTiled(CUtensorMap *Result, CUtensorMapDataType Element, cuuint32_t Rank,
            void *Start, const cuuint64_t *Sizes, const cuuint64_t *Strides,
            const cuuint32_t &Box, const cuuint32_t *Steps,
            CUtensorMapInterleave Interleave, CUtensorMapSwizzle Swizzle,
            CUtensorMapL2promotion Promotion, CUtensorMapFloatOOBfill Fill) {
  TensorMap Map = {};
  if (CUresult R = setTensor(Map, Element, Rank, Start, Sizes, Strides, Steps))
    return R;
  ArrayRef Sides(&Box, Rank);
  if (any_of(Sides, [](cuuint32_t Side) { return !Side || Side > 256; }))
    return CUDA_ERROR_INVALID_VALUE;
  copy(Sides, Map.Box);
  return finish(Result, Map, Interleave, Swizzle, Promotion, Fill);
}
EXPORT(cuTensorMapEncodeTiled, encodeTiled)

/// The corners start with W, as the sizes do.
static CUresult
encodeIm2col(CUtensorMap *Result, CUtensorMapDataType Element, cuuint32_t Rank,
             void *Start, const cuuint64_t *Sizes, const cuuint64_t *Strides,
             const int *Lower, const int *Upper, cuuint32_t Channels,
             cuuint32_t Pixels, const cuuint32_t *Steps,
             CUtensorMapInterleave Interleave, CUtensorMapSwizzle Swizzle,
             CUtensorMapL2promotion Promotion, CUtensorMapFloatOOBfill Fill) {
  TensorMap Map = {};
  if (CUresult R = setTensor(Map, Element, Rank, Start, Sizes, Strides, Steps))
    return R;
  if (Rank < 3 || !Lower || !Upper || !Channels || Channels > 256 || !Pixels ||
      Pixels > 1024)
    return CUDA_ERROR_INVALID_VALUE;
  unsigned Bits = 16 / (Rank - 2);
  for (unsigned D : seq(Rank - 2)) {
    if (!isIntN(Bits, Lower[D]) || !isIntN(Bits, Upper[D]) ||
        int64_t(Sizes[D + 1]) + Upper[D] <= Lower[D])
      return CUDA_ERROR_INVALID_VALUE;
    Map.Lower[D] = Lower[D];
    Map.Upper[D] = Upper[D];
  }
  Map.Box[0] = Channels;
  Map.Box[1] = Pixels;
  return finish(Result, Map, Interleave, Swizzle, Promotion, Fill);
}
EXPORT(cuTensorMapEncodeIm2col, encodeIm2col)

static CUresult replaceAddress(CUtensorMap *Given, void *Start) {
  if (!isAligned(Given))
    return CUDA_ERROR_INVALID_VALUE;
  TensorMap Map;
  memcpy(&Map, Given, sizeof(Map));
  Map.Address = addressOf(Start);
  if (!isAligned(Map, Map.Address))
    return CUDA_ERROR_INVALID_VALUE;
  memcpy(Given, &Map, sizeof(Map));
  return CUDA_SUCCESS;
}
EXPORT(cuTensorMapReplaceAddress, replaceAddress)
