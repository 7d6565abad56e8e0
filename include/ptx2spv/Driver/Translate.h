//===- Translate.h - PTX or NVPTX IR to SPIR-V ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The C++ API. It never prints or exits, keeps no state between calls, and may
// be called from many threads at once.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_DRIVER_TRANSLATE_H
#define PTX2SPV_DRIVER_TRANSLATE_H

#include "ptx2spv/Support/Diagnostics.h"
#include "ptx2spv/Support/Options.h"
#include "llvm/Support/MemoryBufferRef.h"
#include <functional>

namespace ptx2spv {

/// The stage whose output is wanted.
enum class Stage { PTX, NVVM, LLVM, SPIRV, SPIRVText };

struct TranslateOptions : LoweringOptions {
  Stage Emit = Stage::SPIRV;
  /// Translate only these kernels and what they reach; all of them if empty.
  std::vector<std::string> Kernels;
  /// Leave out the kernels that cannot be translated, with a warning for each.
  bool KeepGoing = false;
  /// Check the SPIR-V with SPIRV-Tools.
  bool Validate = false;
  /// Translate LLVM IR without a child process, and so without protection
  /// against input that crashes LLVM or exhausts memory.
  bool InProcess = false;
  /// Threads for a large module; 0 for all cores. The output is the same.
  unsigned Threads = 1;
  /// Called as parts of a large module are done, by one thread at a time.
  std::function<void(size_t Done, size_t Total)> OnProgress;
};

/// The CPU time that one phase took, on all threads together.
struct PhaseTime {
  std::string Phase;
  double Seconds = 0;
};

struct Translation {
  bool Succeeded = false;
  /// The bytes of the stage that was asked for.
  std::string Output;
  /// JSON; empty before Stage::LLVM.
  std::string Reflection;
  std::vector<Diagnostic> Diagnostics;
  std::vector<PhaseTime> Times;
};

/// Translates PTX files, linked into one module, or one module of NVPTX IR or
/// bitcode. A buffer's identifier is its file name in messages.
Translation translate(llvm::ArrayRef<llvm::MemoryBufferRef> Sources,
                      const TranslateOptions &Options = {});

/// Gives, as the output, a line for each kernel: its name, its parameters, and
/// whether it translates.
Translation listKernels(llvm::ArrayRef<llvm::MemoryBufferRef> Sources,
                        const TranslateOptions &Options = {});

} // namespace ptx2spv

#endif // PTX2SPV_DRIVER_TRANSLATE_H
