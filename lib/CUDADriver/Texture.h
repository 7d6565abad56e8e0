//===- Texture.h - From CUDA's terms to a texture's descriptor --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_CUDADRIVER_TEXTURE_H
#define PTX2SPV_LIB_CUDADRIVER_TEXTURE_H

#include "Array.h"

namespace ptx2spv::cuda {

inline constexpr unsigned AllSamplingFlags =
    CU_TRSF_READ_AS_INTEGER | CU_TRSF_NORMALIZED_COORDINATES | CU_TRSF_SRGB |
    CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION | CU_TRSF_SEAMLESS_CUBEMAP;

inline bool isValid(CUaddress_mode Mode) {
  return unsigned(Mode) <= CU_TR_ADDRESS_MODE_BORDER;
}
inline bool isValid(CUfilter_mode Mode) {
  return unsigned(Mode) <= CU_TR_FILTER_MODE_LINEAR;
}

/// For each CUaddress_mode.
inline constexpr AddressMode AddressModes[] = {
    AddressMode::Wrap, AddressMode::Clamp, AddressMode::Mirror,
    AddressMode::Border};

/// Checks \p Resource, and gives the place, size and format of its texels. As
/// on a GPU, that does not keep them from being freed. The first \p Skipped
/// bytes of a line are only there to align it, and may be another allocation's.
CUresult describeTexels(TextureDescriptor &D,
                        const CUDA_RESOURCE_DESC &Resource, size_t Skipped = 0);

/// Completes the descriptor of a resource of that \p Type.
void setSampling(TextureDescriptor &D, CUresourcetype Type,
                 const CUDA_TEXTURE_DESC &How);

void destroyTextureObjectsOf(const Context &C);

} // namespace ptx2spv::cuda

#endif // PTX2SPV_LIB_CUDADRIVER_TEXTURE_H
