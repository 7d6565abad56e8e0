//===- ReadInput.h - Reading a file within the limit ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_SUPPORT_READINPUT_H
#define PTX2SPV_SUPPORT_READINPUT_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace ptx2spv {

/// Reads the file at \p Path, or standard input for `-`. It gives up as soon as
/// the input is known to exceed limits::InputSize.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readInput(llvm::StringRef Path);

/// What to say about an input that exceeds it.
std::string inputSizeMessage();

} // namespace ptx2spv

#endif // PTX2SPV_SUPPORT_READINPUT_H
