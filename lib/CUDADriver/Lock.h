//===- Lock.h - The one lock of the library ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each call holds the lock, which guards all objects of the library. It is let
// go for whatever may take long or wait for the device. Queued work may be
// waiting for a host function, and that for any thread of the program.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_CUDADRIVER_LOCK_H
#define PTX2SPV_LIB_CUDADRIVER_LOCK_H

#include "Handles.h"
#include "llvm/ADT/ScopeExit.h"
#include <any>
#include <condition_variable>
#include <mutex>
#include <vector>

namespace ptx2spv::cuda {

class Locked {
public:
  Locked() {
    Mutex.lock();
    Current = this;
  }
  Locked(const Locked &) = delete;
  ~Locked() {
    Current = nullptr;
    Mutex.unlock();
  }

  /// Destroys \p Object after the lock is let go. It is for objects of the
  /// runtime, whose destructors wait for the device.
  static void retire(std::any Object) {
    Current->Retired.push_back(std::move(Object));
  }

  /// Gives what \p Work gives, and does not hold the lock meanwhile.
  static auto without(auto Work) {
    Mutex.unlock();
    auto Relock = llvm::make_scope_exit([] { Mutex.lock(); });
    return Work();
  }

  /// Does not hold the lock until \p Holds, which another thread must announce.
  static void waitUntil(auto Holds) {
    std::unique_lock Held(Mutex, std::adopt_lock);
    immortal<std::condition_variable>().wait(Held, Holds);
    Held.release();
  }
  static void announce() { immortal<std::condition_variable>().notify_all(); }
  static void destroyRetired() {
    std::vector<std::any> Objects = std::move(Current->Retired);
    without([&] { Objects.clear(); });
  }

private:
  static inline std::mutex Mutex;
  static inline thread_local Locked *Current = nullptr;
  std::vector<std::any> Retired;
};

} // namespace ptx2spv::cuda

#endif // PTX2SPV_LIB_CUDADRIVER_LOCK_H
