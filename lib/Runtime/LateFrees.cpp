//===- LateFrees.cpp - Free memory without waiting for queues -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LateFrees.h"

using namespace llvm;
using namespace ptx2spv::runtime;

void LateFrees::add(ArrayRef<CommandQueue> Queues, std::function<void()> Free) {
  Pending New = {.Free = std::move(Free)};
  for (const CommandQueue &Q : Queues) {
    cl_event Marker = nullptr;
    if (clEnqueueMarkerWithWaitList(Q.get(), 0, nullptr, &Marker)) {
      clFinish(Q.get());
      continue;
    }
    New.Markers.emplace_back(Marker);
    clFlush(Q.get());
  }
  std::scoped_lock Lock(Mutex);
  Waiting.push_back(std::move(New));
}

/// Work that has failed is over too.
static bool isOver(const EventObject &Marker) {
  cl_int Stage = CL_COMPLETE;
  clGetEventInfo(Marker.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(Stage),
                 &Stage, nullptr);
  return Stage <= CL_COMPLETE;
}

void LateFrees::freeWhatIsDue() {
  std::unique_lock Lock(Mutex);
  while (!Waiting.empty() && all_of(Waiting.front().Markers, isOver)) {
    std::function<void()> Free = std::move(Waiting.front().Free);
    Waiting.pop_front();
    // It may add another.
    Lock.unlock();
    Free();
    Lock.lock();
  }
}

bool LateFrees::empty() const {
  std::scoped_lock Lock(Mutex);
  return Waiting.empty();
}
