//===- Archive.h - The members of a static library --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_IMAGE_ARCHIVE_H
#define PTX2SPV_LIB_IMAGE_ARCHIVE_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"
#include <vector>

namespace ptx2spv::image {

bool isArchive(llvm::StringRef Bytes);

/// The members of an archive in GNU's or BSD's format, by their own names.
llvm::Expected<std::vector<llvm::MemoryBufferRef>>
readArchive(llvm::StringRef Bytes);

} // namespace ptx2spv::image

#endif // PTX2SPV_LIB_IMAGE_ARCHIVE_H
