//===- PhaseClock.cpp - CPU time by phase ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "PhaseClock.h"
#include "llvm/ADT/STLExtras.h"
#include <ctime>
#include <utility>

using namespace llvm;
using namespace ptx2spv;

/// LLVM's timers count the whole process, and so the caller's other threads.
double PhaseClock::now() {
  timespec Time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &Time);
  return double(Time.tv_sec) + 1e-9 * double(Time.tv_nsec);
}

void PhaseClock::charge(StringRef Phase, double Seconds) {
  auto Known = find_if(Times, [&](PhaseTime &T) { return T.Phase == Phase; });
  if (Known == Times.end())
    Times.push_back({Phase.str(), Seconds});
  else
    Known->Seconds += Seconds;
}

void PhaseClock::endPhase(StringRef Phase) {
  double Now = now();
  charge(Phase, Now - std::exchange(PhaseStart, Now));
}

void PhaseClock::add(const PhaseClock &Other) {
  for (const PhaseTime &Time : Other.Times)
    charge(Time.Phase, Time.Seconds);
  PhaseStart = now();
}
