//===- Array.h - Arrays and mipmapped arrays --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An array is ordinary device memory, laid out as a texture's descriptor says.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_CUDADRIVER_ARRAY_H
#define PTX2SPV_LIB_CUDADRIVER_ARRAY_H

#include "Memory.h"
#include "ptx2spv/Support/TextureDescriptor.h"

namespace ptx2spv::cuda {

/// What an sm_86 GPU reports, in texels unless the name says otherwise.
namespace texture_limits {
inline constexpr int Width = 1 << 17, Height = 1 << 16;
inline constexpr int VolumeSide = 1 << 14;
inline constexpr int LongVolumeSide = 1 << 13, LongVolumeDepth = 1 << 15;
/// For layers, faces, mipmaps, gathering, and a surface of one dimension.
inline constexpr int Side = 1 << 15;
inline constexpr int Layers = 2048, Faces = Layers / 6 * 6;
inline constexpr int LinearWidth = 1 << 28, PitchedHeight = 65000;
inline constexpr int AlignmentBytes = 256, PitchAlignmentBytes = 32;
inline constexpr int PitchBytes = (1 << 21) - PitchAlignmentBytes;
} // namespace texture_limits

CUresult setFormat(TextureMode &Mode, CUarray_format Format, unsigned Channels);

/// Leaves \p D only \p Count levels from \p First on. With a count of 0 it is
/// that level alone, and not mipmapped.
void keepLevels(TextureDescriptor &D, unsigned First, unsigned Count);

/// What both kinds of array have.
struct Texels {
  size_t texelBytes() const { return Layout.Mode.texelBytes(); }

  CUDA_ARRAY3D_DESCRIPTOR Shape = {};
  /// It says nothing of sampling.
  TextureDescriptor Layout;
  std::shared_ptr<Allocation> Memory;
};

class Array : public Handled<Array, CUarray, CUDA_ERROR_INVALID_HANDLE>,
              public Texels {};

class MipmappedArray : public Handled<MipmappedArray, CUmipmappedArray,
                                      CUDA_ERROR_INVALID_HANDLE>,
                       public Texels {
public:
  std::vector<std::shared_ptr<Array>> Levels;
};

void destroyArraysOf(const Context &C);

} // namespace ptx2spv::cuda

#endif // PTX2SPV_LIB_CUDADRIVER_ARRAY_H
