//===- HostCalls.h - The host's work in a queue -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// OpenCL's callbacks run on the driver's threads and must not block. So a
// thread of ours waits for a marker, does the work, and then opens a gate at
// which the queue is waiting.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_RUNTIME_HOSTCALLS_H
#define PTX2SPV_LIB_RUNTIME_HOSTCALLS_H

#include "OpenCL.h"
#include "llvm/ADT/FunctionExtras.h"
#include <condition_variable>
#include <deque>
#include <thread>

namespace ptx2spv::runtime {

class HostCalls {
public:
  /// Waits for the work that is left.
  ~HostCalls();

  llvm::Error add(cl_context CL, cl_command_queue Queue,
                  llvm::unique_function<void()> Work);

private:
  struct Call {
    EventObject Turn, Gate;
    llvm::unique_function<void()> Work;
  };

  void serve();

  std::mutex Mutex;
  std::condition_variable Changed;
  std::deque<Call> Waiting;
  bool IsClosed = false;
  /// It starts with the first call.
  std::thread Worker;
};

} // namespace ptx2spv::runtime

#endif // PTX2SPV_LIB_RUNTIME_HOSTCALLS_H
