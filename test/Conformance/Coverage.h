//===- Coverage.h - Forms that no executed test covers ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TEST_CONFORMANCE_COVERAGE_H
#define PTX2SPV_TEST_CONFORMANCE_COVERAGE_H

#include "Case.h"
#include "llvm/Support/Error.h"

namespace ptx2spv::conformance {

/// An instruction of each translated form that is neither among \p Cases nor
/// written in a test under \p TestFolder that runs on a device, nor in a
/// kernel under \p GeneratedFolder, which such a test generates.
llvm::Expected<std::vector<std::string>>
findUncoveredForms(llvm::ArrayRef<Case> Cases, llvm::StringRef TestFolder,
                   llvm::StringRef GeneratedFolder);

} // namespace ptx2spv::conformance

#endif // PTX2SPV_TEST_CONFORMANCE_COVERAGE_H
