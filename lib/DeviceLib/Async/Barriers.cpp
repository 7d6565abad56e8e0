//===- Barriers.cpp - Arriving at barriers in shared memory ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each change is one compare-exchange, so a phase ends in the same step as its
// last arrival.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/DeviceLib/Barriers.h"
#include "Device.h"

using namespace ptx2spv::device;

template <typename T, typename ChangeT>
static T update(SHARED T *Word, ChangeT Change) {
  T Old = __scoped_atomic_load_n(Word, __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP);
  while (!__scoped_atomic_compare_exchange_n(Word, &Old, Change(Old), false,
                                             __ATOMIC_RELEASE, __ATOMIC_RELAXED,
                                             __MEMORY_SCOPE_WRKGRP))
    ;
  return Old;
}

/// Counts \p Arrivals, of which \p Drops are not expected again, and adds \p
/// Bytes to the transactions. Returns the state before.
DEVICE_FUNCTION(uint64_t, mbarrier_update)
(SHARED uint64_t *Barrier, uint32_t Arrivals, uint32_t Drops, uint32_t Bytes) {
  using namespace mbarrier;
  return update(Barrier, [&](uint64_t State) {
    State -= uint64_t(Arrivals) << Pending | uint64_t(Drops) << Expected;
    State += uint64_t(Bytes) << Transactions;
    if (State >> Transactions || (State >> Pending & CountMask))
      return State;
    return (State | (State >> Expected & CountMask) << Pending) ^ uint64_t(1)
                                                                      << Phase;
  });
}

/// An exit counts as an arrival, unless the thread has arrived in this phase.
DEVICE_FUNCTION(void, cluster_arrive)
(SHARED uint32_t *Counts, SHARED uint8_t *OwnPhase, uint32_t Threads,
 bool Exits) {
  using CB = ClusterBarrier;
  uint8_t Awaited = *OwnPhase;
  uint32_t Old = update(Counts, [&](uint32_t State) {
    bool HasArrived = Awaited != State >> CB::Phase;
    State += uint32_t(!HasArrived) << CB::Arrived | uint32_t(Exits)
                                                        << CB::Exited;
    if ((State >> CB::Arrived & CB::CountMask) != Threads)
      return State;
    uint32_t Left = Threads - (State >> CB::Exited & CB::CountMask);
    return State - (Left << CB::Arrived) + (1U << CB::Phase);
  });
  *OwnPhase = (Old + (1U << CB::Phase)) >> CB::Phase;
}
