//===- Target.h - Where the kernels run -------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TEST_CONFORMANCE_TARGET_H
#define PTX2SPV_TEST_CONFORMANCE_TARGET_H

#include "Batch.h"
#include "ptx2spv/Support/Options.h"
#include "llvm/Support/Error.h"

namespace ptx2spv::conformance {

class Target {
public:
  virtual ~Target() = default;
  virtual std::string name() const = 0;
  /// The outputs of the kernel; none if running it here would show nothing new.
  virtual llvm::Expected<std::vector<uint64_t>> run(const Batch &Kernel) = 0;
  /// The only platform whose PTX the target takes, if it has one.
  virtual std::optional<ptx::Platform> platform() const { return std::nullopt; }
};

using Targets = std::vector<std::unique_ptr<Target>>;

/// The first device of each of \p Platforms, or of every platform: without
/// features, and again with those of its own that change a kernel's
/// translation.
llvm::Expected<Targets> openOpenCL(llvm::ArrayRef<std::string> Platforms,
                                   bool FastMath);

/// The first GPU of NVIDIA's driver, which takes the PTX untranslated.
llvm::Expected<Targets> openCUDA();

} // namespace ptx2spv::conformance

#endif // PTX2SPV_TEST_CONFORMANCE_TARGET_H
