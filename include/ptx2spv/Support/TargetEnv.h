//===- TargetEnv.h - What the output is made for ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_SUPPORT_TARGETENV_H
#define PTX2SPV_SUPPORT_TARGETENV_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <cstdint>
#include <string>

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

  /// Parses a comma-separated list of names, as in `sub-groups,f16`.
  static llvm::Expected<Features> parse(llvm::StringRef List);
  /// The list that parse() reads back.
  std::string str() const;
};

enum class DeviceDriver : uint8_t {
  /// It may have every quirk.
  Any,
#define PTX2SPV_DRIVER(ID, NAME, VENDOR, VERSION) ID,
#include "ptx2spv/Support/Quirks.def"
};

enum class Quirk : uint8_t {
#define PTX2SPV_QUIRK(ID, NAME, DRIVER) ID,
#include "ptx2spv/Support/Quirks.def"
};

/// A device's features, its limits and its driver's quirks. The default is
/// right on every device.
struct TargetEnv : Features {
  /// The most threads that CUDA allows in a block.
  static constexpr uint32_t MaxBlockThreads = 1024;

  TargetEnv(const Features &Known = {}) : Features(Known) {}

  /// Whether to work around \p Q.
  bool has(Quirk Q) const;
  /// Leaves \p Q alone, to find out whether a driver still has it.
  void ignore(Quirk Q) { Ignored |= uint64_t(1) << unsigned(Q); }

  DeviceDriver RunsOn = DeviceDriver::Any;
  /// The most threads in a block. Fewer need less shared memory to cooperate.
  uint32_t BlockLimit = MaxBlockThreads;
  /// The most work-items in a work-group. Each runs several threads of a kernel
  /// that requires a larger block.
  uint32_t WorkGroupLimit = MaxBlockThreads;
  /// The device may take f32 subnormal numbers for zero, so they are computed
  /// in software.
  bool SoftDenormals = false;
  /// The shared memory that a block may spend on having fewer barriers.
  uint32_t SpareSharedBytes = 8 << 10;
  /// A bit for each Quirk that is left alone.
  uint64_t Ignored = 0;
};

} // namespace ptx2spv

#endif // PTX2SPV_SUPPORT_TARGETENV_H
