//===- Progress.cpp - Show that a compilation goes on ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Progress.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Process.h"
#include <condition_variable>
#include <thread>

using namespace llvm;

static void countSeconds(std::stop_token Stop, const std::string &Kernel) {
  std::mutex Mutex;
  std::unique_lock Lock(Mutex);
  std::condition_variable_any Never;
  unsigned Seconds = 0;
  while (!Never.wait_for(Lock, Stop, std::chrono::seconds(1),
                         [&] { return Stop.stop_requested(); }))
    fprintf(stderr, "\rptx2spv: compiling %.48s, %u s",
            demangle(Kernel).c_str(), ++Seconds);
  if (Seconds)
    fputs("\r\033[K", stderr);
}

std::function<void(StringRef, bool)> ptx2spv::cuda::progressReporter() {
  if (!sys::Process::StandardErrIsDisplayed())
    return nullptr;
  return [](StringRef Kernel, bool Begins) {
    static thread_local std::jthread *Counter = nullptr;
    delete std::exchange(Counter,
                         Begins ? new std::jthread(countSeconds, Kernel.str())
                                : nullptr);
  };
}
