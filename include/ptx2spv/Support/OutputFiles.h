//===- OutputFiles.h - Writing results safely -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_SUPPORT_OUTPUTFILES_H
#define PTX2SPV_SUPPORT_OUTPUTFILES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace ptx2spv {

/// Fails if writing one of \p Outputs would change one of \p Inputs or undo
/// another output, however they are spelt. `-` is a standard stream.
llvm::Error checkOutputs(llvm::ArrayRef<std::string> Inputs,
                         llvm::ArrayRef<std::string> Outputs);

struct OutputFile {
  llvm::StringRef Path;
  llvm::StringRef Contents;
};

/// Replaces the old files only once all of the new ones are written, so that a
/// failure leaves a module and its reflection whole, and in step. `-` and names
/// such as /dev/stdout add to the stream that is open.
llvm::Error writeFiles(llvm::ArrayRef<OutputFile> Files);

} // namespace ptx2spv

#endif // PTX2SPV_SUPPORT_OUTPUTFILES_H
