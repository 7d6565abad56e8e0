//===- Output.h - Printing for kernels --------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_RUNTIME_OUTPUT_H
#define PTX2SPV_LIB_RUNTIME_OUTPUT_H

#include "ptx2spv/Support/Dim3.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace ptx2spv::runtime {

/// A thread's failed check. DeviceLib/Checks.h says what the numbers mean.
struct Finding {
  uint64_t Launch = 0, What = 0, Where = 0;
  Dim3 Block, Thread;
};

/// The text of the records that follow a device::OutputHeader. A stray kernel
/// may have written anything there.
/// Failed assertions go to \p Assertions instead, if it is given.
std::string formatRecords(llvm::StringRef Records, std::string *Assertions,
                          std::vector<Finding> &Findings);

} // namespace ptx2spv::runtime

#endif // PTX2SPV_LIB_RUNTIME_OUTPUT_H
