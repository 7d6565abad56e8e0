//===- Output.h - Printing for kernels --------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_RUNTIME_OUTPUT_H
#define PTX2SPV_LIB_RUNTIME_OUTPUT_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace ptx2spv::runtime {

/// The text of the records that follow a device::OutputHeader. A stray kernel
/// may have written anything there.
/// Failed assertions go to \p Assertions instead, if it is given.
std::string formatRecords(llvm::StringRef Records, std::string *Assertions);

} // namespace ptx2spv::runtime

#endif // PTX2SPV_LIB_RUNTIME_OUTPUT_H
