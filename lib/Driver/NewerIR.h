//===- NewerIR.h - IR from a later release of LLVM --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_DRIVER_NEWERIR_H
#define PTX2SPV_LIB_DRIVER_NEWERIR_H

#include "llvm/Support/MemoryBufferRef.h"
#include <string>

namespace ptx2spv {

/// What to add to the message that \p Source cannot be read, if a later LLVM
/// than ours wrote it. \p FaultyLine is the text at which the parser stopped.
std::string adviseOnNewerIR(llvm::MemoryBufferRef Source,
                            llvm::StringRef FaultyLine = {});

} // namespace ptx2spv

#endif // PTX2SPV_LIB_DRIVER_NEWERIR_H
