//===- Copies.h - Copies in the driver's terms ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_CUDARUNTIME_COPIES_H
#define PTX2SPV_LIB_CUDARUNTIME_COPIES_H

#include "Status.h"

namespace ptx2spv::cudart {

Status describeCopy(CUDA_MEMCPY3D &Result, const cudaMemcpy3DParms *Copy);

/// The inverse of describeCopy.
Status recoverCopy(cudaMemcpy3DParms &Copy, const CUDA_MEMCPY3D &Description);

/// Finds \p Size bytes of a variable for a copy of that kind. Besides copies
/// within the device, the kind may be \p Usual.
Status findInSymbol(void *&Address, const void *Symbol, size_t Size,
                    size_t Offset, cudaMemcpyKind Kind, cudaMemcpyKind Usual);

} // namespace ptx2spv::cudart

#endif // PTX2SPV_LIB_CUDARUNTIME_COPIES_H
