//===- Workloads.h - What the benchmarks translate --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_BENCHMARKS_TRANSLATION_WORKLOADS_H
#define PTX2SPV_BENCHMARKS_TRANSLATION_WORKLOADS_H

#include "llvm/ADT/StringRef.h"
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace ptx2spv::bench {

/// Below this, a program's start-up hides its work.
inline constexpr size_t LargeBytes = 100'000;

struct Workload {
  std::string Name;
  size_t Bytes;
  /// Made on demand, since the largest are 100 MB.
  std::function<std::string()> Text;
  /// What the tool is given besides.
  std::optional<llvm::StringRef> Flag;
};

/// The ways in which a module can be large.
enum class Shape { Kernels, Statements, Blocks, Barriers, Initialiser };

/// A module of about \p Bytes. Its kernels are named `k0`, `k1`, ...
std::string generate(Shape Kind, size_t Bytes);
std::string generateKernels(size_t Count);

/// An empty kernel, on which a program does little but start.
Workload startUpWorkload();
inline constexpr char StartUp[] = "start-up";

/// Many kernels from 1 KB up to \p MaxBytes, and each shape at two sizes.
std::vector<Workload> generatedWorkloads(size_t MaxBytes);

/// The `.ptx` files of at least \p MinBytes under \p Folder.
std::vector<Workload> workloadsIn(llvm::StringRef Folder, size_t MinBytes);

} // namespace ptx2spv::bench

#endif // PTX2SPV_BENCHMARKS_TRANSLATION_WORKLOADS_H
