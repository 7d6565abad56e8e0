//===- PhaseClock.h - CPU time by phase -------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_DRIVER_PHASECLOCK_H
#define PTX2SPV_LIB_DRIVER_PHASECLOCK_H

#include "ptx2spv/Driver/Translate.h"

namespace ptx2spv {

/// Times the thread that made it.
class PhaseClock {
public:
  /// Charges the time since the last phase ended to \p Phase.
  void endPhase(llvm::StringRef Phase);
  /// Adds the time of work that this thread waited for, or did meanwhile.
  void add(const PhaseClock &Other);
  const std::vector<PhaseTime> &times() const { return Times; }

private:
  static double now();
  void charge(llvm::StringRef Phase, double Seconds);

  std::vector<PhaseTime> Times;
  double PhaseStart = now();
};

} // namespace ptx2spv

#endif // PTX2SPV_LIB_DRIVER_PHASECLOCK_H
