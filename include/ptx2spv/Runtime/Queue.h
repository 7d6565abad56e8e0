//===- Queue.h - Work that a device does in order ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_RUNTIME_QUEUE_H
#define PTX2SPV_RUNTIME_QUEUE_H

#include "ptx2spv/Runtime/Program.h"
#include "llvm/ADT/FunctionExtras.h"

/// OpenCL's event.
struct _cl_event; // NOLINT(bugprone-reserved-identifier)

namespace ptx2spv::runtime {

class QueueState;

/// The value of one kernel parameter: an address, a number or a struct.
class KernelArg {
public:
  KernelArg(const Buffer &B) : KernelArg(B.address()) {}
  template <typename T>
    requires std::is_arithmetic_v<T>
  KernelArg(T Number)
      : Bytes(reinterpret_cast<const char *>(&Number), sizeof(T)) {}
  explicit KernelArg(llvm::StringRef Bytes) : Bytes(Bytes) {}

  llvm::StringRef bytes() const { return Bytes; }

private:
  std::string Bytes;
};

/// A launch, in CUDA's terms.
struct Launch {
  Dim3 Grid;
  Dim3 Block;
  /// Dynamic shared memory.
  uint32_t SharedBytes = 0;
  /// Each thread's stack, if that should be more than the program's options
  /// say.
  uint32_t StackBytes = 0;
  /// For a kernel that does not fix it. The grid still counts blocks.
  std::optional<Dim3> Cluster;
  /// All blocks run together, and cooperative groups can synchronise them.
  bool Cooperative = false;
};

/// A point in a queue.
class Event {
public:
  llvm::Expected<bool> isReached() const;
  llvm::Error wait() const;
  /// The device's time from \p Start to this. Both must have been reached.
  llvm::Expected<double> secondsSince(const Event &Start) const;

private:
  friend class Queue;
  std::shared_ptr<_cl_event> CL;
};

/// What CUDA calls a stream. Only wait(), synchronize() and run() wait for the
/// device, so the host's side of a copy must stay until the copy is done.
class Queue {
public:
  static llvm::Expected<Queue> create(const Context &Owner);

  /// Translates and builds the kernel first, unless that has been done for a
  /// launch like this one.
  llvm::Error launch(const Kernel &K, const Launch &Shape,
                     llvm::ArrayRef<KernelArg> Arguments) const;

  llvm::Error write(Address To, const void *From, size_t Bytes) const;
  llvm::Error read(void *To, Address From, size_t Bytes) const;
  llvm::Error copy(Address To, Address From, size_t Bytes) const;
  /// Repeats a \p Pattern whose size is a power of two, up to 128. \p To and
  /// \p Bytes are multiples of that.
  llvm::Error fill(Address To, llvm::StringRef Pattern, size_t Bytes) const;

  /// Queues \p Work, which a thread of the queue's own then does. It must not
  /// hold the last handle of this queue.
  llvm::Error call(llvm::unique_function<void()> Work) const;

  /// The point after all that has been queued.
  llvm::Expected<Event> record() const;
  /// Makes later work wait for \p Point, which may be in another queue.
  llvm::Error waitFor(const Event &Point) const;

  /// Waits for all work, and passes on what kernels have printed. If a kernel
  /// has failed, that is the error, and it is given once. So is the failure of
  /// a kernel of the same program that ran meanwhile in another queue.
  llvm::Error synchronize() const;
  /// Only the waiting.
  llvm::Error wait() const;
  /// Only the rest. While a kernel that may print or fail is not
  /// done, output is held back and a failure is given each time.
  llvm::Error poll() const;
  /// Whether poll() might have anything to pass on.
  bool needsPolling() const;

  /// Launches and synchronises. Gives the seconds that the device took.
  llvm::Expected<double> run(const Kernel &K, const Launch &Shape,
                             llvm::ArrayRef<KernelArg> Arguments) const;

private:
  std::shared_ptr<QueueState> State;
};

} // namespace ptx2spv::runtime

#endif // PTX2SPV_RUNTIME_QUEUE_H
