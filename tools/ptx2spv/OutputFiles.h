//===- OutputFiles.h - Writing results safely -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TOOLS_PTX2SPV_OUTPUTFILES_H
#define PTX2SPV_TOOLS_PTX2SPV_OUTPUTFILES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace ptx2spv {

struct OutputFile {
  llvm::StringRef Path;
  llvm::StringRef Contents;
};

/// Replaces the old files only once all of the new ones are written, so that a
/// failure leaves a module and its reflection whole, and in step.
llvm::Error writeFiles(llvm::ArrayRef<OutputFile> Files);

} // namespace ptx2spv

#endif // PTX2SPV_TOOLS_PTX2SPV_OUTPUTFILES_H
