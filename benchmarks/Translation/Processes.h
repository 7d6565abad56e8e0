//===- Processes.h - Time the tool and its peers ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_BENCHMARKS_TRANSLATION_PROCESSES_H
#define PTX2SPV_BENCHMARKS_TRANSLATION_PROCESSES_H

#include "Workloads.h"

namespace ptx2spv::bench {

/// The paths of the programs; empty for a peer that is not installed.
struct Programs {
  std::string Tool;
  std::string Translator;
  std::string Ptxas;
};

/// Registers `ptx2spv/WORKLOAD`: the whole run of the tool, with its peak
/// memory. Linux counts a parent's peak so far towards its child's, so these
/// must run first, and the smallest workloads first among them.
void registerTool(const Workload &W, const Programs &Paths);

/// Registers `llvm-spirv/version`.
void registerTranslatorVersion(const Programs &Paths);

/// Registers `PROGRAM/WORKLOAD` for llvm-spirv, ptxas-O0 and ptxas-O3.
/// llvm-spirv is given our lowered IR as bitcode.
void registerPeers(const Workload &W, const Programs &Paths);

} // namespace ptx2spv::bench

#endif // PTX2SPV_BENCHMARKS_TRANSLATION_PROCESSES_H
