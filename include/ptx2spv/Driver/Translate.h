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
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace ptx2spv {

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

} // namespace ptx2spv

#endif // PTX2SPV_DRIVER_TRANSLATE_H
