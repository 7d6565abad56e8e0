//===- LateFrees.h - Free memory without waiting for queues -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A queue may be waiting for the host, and so for the thread that frees
// something. So each queue gets a marker, and a later call does the freeing.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_RUNTIME_LATEFREES_H
#define PTX2SPV_LIB_RUNTIME_LATEFREES_H

#include "OpenCL.h"
#include <deque>
#include <functional>
#include <mutex>

namespace ptx2spv::runtime {

/// Many threads may use it at once.
class LateFrees {
public:
  /// \p Free is due once \p Queues have done the work that they have now.
  void add(llvm::ArrayRef<CommandQueue> Queues, std::function<void()> Free);
  void freeWhatIsDue();
  bool empty() const;

private:
  struct Pending {
    std::vector<EventObject> Markers;
    std::function<void()> Free;
  };

  mutable std::mutex Mutex;
  std::deque<Pending> Waiting;
};

} // namespace ptx2spv::runtime

#endif // PTX2SPV_LIB_RUNTIME_LATEFREES_H
