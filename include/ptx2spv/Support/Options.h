//===- Options.h - What users choose about the lowering ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_SUPPORT_OPTIONS_H
#define PTX2SPV_SUPPORT_OPTIONS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <cstdint>
#include <string>
#include <vector>

namespace ptx2spv {

/// What the device is known to have. Features only buy speed: the output for
/// none of them is right everywhere.
struct Features {
  /// 32-wide sub-groups with shuffle and ballot.
  bool SubGroups = false;
  /// Sub-groups of one work-group may take different paths.
  bool IndependentSubGroups = false;
  /// Arithmetic on `half`.
  bool F16 = false;
  /// Atomic addition on `float` and `double`.
  bool FloatAtomics = false;
  /// Correctly rounded division and square root of `float`.
  bool RoundedDivideSqrt = false;
  /// Barriers and local memory cost less than shuffles, as on a CPU.
  bool CheapBarriers = false;
  /// A volatile access sees what other work-groups write, as on a CPU.
  bool CoherentCaches = false;

  /// Sets one feature by its name, as in `sub-groups`; false if there is none.
  bool enable(llvm::StringRef Name);
  /// Parses a comma-separated list of names.
  static llvm::Expected<Features> parse(llvm::StringRef List);
  /// The list that parse() reads back.
  std::string str() const;
};

/// Overrides the rule that makes a 64-bit kernel parameter a pointer.
struct ParameterOverride {
  /// Empty for every kernel.
  std::string Kernel;
  unsigned Index = 0;
  bool IsPointer = false;

  /// Parses `[KERNEL:]INDEX=pointer` or `[KERNEL:]INDEX=integer`.
  static llvm::Expected<ParameterOverride> parse(llvm::StringRef Text);
};

/// How much time is spent on faster kernels. The ABI is the same at each level.
enum class OptLevel { O0, O1, O2 };

struct LoweringOptions {
  OptLevel Optimize = OptLevel::O1;
  Features Device;
  std::vector<ParameterOverride> Parameters;
  /// Ignore `.ftz`, and use the device's own division and square root.
  bool FastMath = false;
  /// Use the resumable form for every kernel whose threads cooperate.
  bool ForceResumable = false;
  /// Leave undefined symbols as imports, and export the visible ones.
  bool Linkable = false;
  /// Keep line information in the SPIR-V.
  bool LineInfo = false;
  /// Bytes that each thread has for recursion and `alloca`.
  uint32_t StackSize = 4096;
  /// Bytes that `malloc` hands out.
  uint64_t HeapSize = 8 << 20;
};

/// Applies one parameter, such as `f16`, `fast-math` or `stack-size=64`.
llvm::Error applyParameter(LoweringOptions &Options, llvm::StringRef Text);

} // namespace ptx2spv

#endif // PTX2SPV_SUPPORT_OPTIONS_H
