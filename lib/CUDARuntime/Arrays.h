//===- Arrays.h - Arrays and their formats ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_CUDARUNTIME_ARRAYS_H
#define PTX2SPV_LIB_CUDARUNTIME_ARRAYS_H

#include "Status.h"

namespace ptx2spv::cudart {

/// A cudaChannelFormatDesc in the driver's terms.
Status describeFormat(CUarray_format &Format, unsigned &Channels,
                      const cudaChannelFormatDesc *Given);

/// The inverse of describeFormat.
cudaChannelFormatDesc formatOf(CUarray_format Format, unsigned Channels);

struct ArraySize {
  size_t ElementBytes = 1, RowBytes = 0, Rows = 0;
};

Status measure(ArraySize &Size, cudaArray_const_t Array);

} // namespace ptx2spv::cudart

#endif // PTX2SPV_LIB_CUDARUNTIME_ARRAYS_H
