//===- NumPy.h - Buffers as .npy files --------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TOOLS_PTX_RUN_NUMPY_H
#define PTX2SPV_TOOLS_PTX_RUN_NUMPY_H

#include "Value.h"

namespace ptx2spv {

/// Reads a little-endian array in C order.
llvm::Expected<HostValue> readNumPy(llvm::StringRef File);

/// Writes \p Bytes as an array with the type and shape of \p Like.
void writeNumPy(llvm::raw_ostream &OS, const HostValue &Like,
                llvm::StringRef Bytes);

} // namespace ptx2spv

#endif // PTX2SPV_TOOLS_PTX_RUN_NUMPY_H
