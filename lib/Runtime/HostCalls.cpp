//===- HostCalls.cpp - The host's work in a queue -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HostCalls.h"

using namespace llvm;
using namespace ptx2spv::runtime;

HostCalls::~HostCalls() {
  std::unique_lock Lock(Mutex);
  IsClosed = true;
  Changed.notify_one();
  Lock.unlock();
  if (Worker.joinable())
    Worker.join();
}

Error HostCalls::add(cl_context CL, cl_command_queue Queue,
                     unique_function<void()> Work) {
  constexpr StringLiteral What = "queuing the host's work";
  std::scoped_lock Lock(Mutex);
  cl_int Code = CL_SUCCESS;
  cl_event Turn = nullptr, Gate = clCreateUserEvent(CL, &Code);
  Call New = {nullptr, EventObject(Gate), std::move(Work)};
  if (Error E = check(Code, What))
    return E;
  if (Error E =
          check(clEnqueueMarkerWithWaitList(Queue, 0, nullptr, &Turn), What))
    return E;
  New.Turn.reset(Turn);
  if (Error E =
          check(clEnqueueBarrierWithWaitList(Queue, 1, &Gate, nullptr), What))
    return E;
  Waiting.push_back(std::move(New));
  if (!Worker.joinable())
    Worker = std::thread([this] { serve(); });
  Changed.notify_one();
  return check(clFlush(Queue), What);
}

void HostCalls::serve() {
  while (true) {
    std::unique_lock Lock(Mutex);
    Changed.wait(Lock, [&] { return IsClosed || !Waiting.empty(); });
    if (Waiting.empty())
      return;
    Call Next = std::move(Waiting.front());
    Waiting.pop_front();
    Lock.unlock();

    cl_event Turn = Next.Turn.get();
    cl_int Code = clWaitForEvents(1, &Turn);
    if (Code == CL_SUCCESS)
      Next.Work();
    Next.Work = nullptr;
    clSetUserEventStatus(Next.Gate.get(), Code ? Code : CL_COMPLETE);
  }
}
