//===- Stream.h - Streams and events ----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_CUDADRIVER_STREAM_H
#define PTX2SPV_LIB_CUDADRIVER_STREAM_H

#include "Context.h"
#include "Work.h"
#include <deque>

namespace ptx2spv::cuda {

class Capture;

/// A point in a capture: the nodes that the next one would depend on.
struct CapturePoint {
  std::shared_ptr<Capture> In;
  std::vector<CUgraphNode> After;
};

class Stream : public Handled<Stream, CUstream, CUDA_ERROR_INVALID_HANDLE> {
public:
  /// Null is the default stream of the current context.
  static CUresult resolve(CUstream H, bool PerThread,
                          std::shared_ptr<Stream> &To);

  Stream(std::shared_ptr<Context> Owner, runtime::Queue Queue, unsigned Flags)
      : Owner(std::move(Owner)), Flags(Flags), Queue(std::move(Queue)) {}
  ~Stream();

  /// Captures \p W, or queues it by the default stream's rules.
  CUresult submit(Work W);
  /// Lets \p Add queue work by those rules, as one piece. Other threads add
  /// none meanwhile to this stream, or to those that the rules tie it to.
  CUresult inTurn(llvm::function_ref<CUresult()> Add);
  /// For an operation that has nothing to do but obey those rules.
  CUresult submitNothing() {
    return Captured.In ? CUDA_SUCCESS : submit(Nothing());
  }
  /// Queues commands, with no regard to those rules or to a capture.
  CUresult enqueue(llvm::function_ref<llvm::Error(const runtime::Queue &)> Add);
  /// Queues a function of the program's, which is told if a kernel has failed.
  CUresult callProgram(llvm::unique_function<void(CUresult)> Function);

  /// The point after all that is queued.
  CUresult end(runtime::Event &Point);
  /// The same, but one that has the time of its own.
  CUresult mark(runtime::Event &Point);
  CUresult waitFor(const runtime::Event &Point);

  /// Keeps \p Object until the work that is queued now is done.
  CUresult keep(std::any Object);
  /// Takes back a buffer that is kept, since later work in this stream may use
  /// it at once.
  std::optional<runtime::Buffer> reuseFreed(size_t Bytes);

  bool isIdle();
  CUresult waitForOwnWork();
  /// This stream, and those that the default stream's rules make it wait for.
  std::vector<std::shared_ptr<Stream>> awaited();
  /// Waits for those, and polls the context.
  CUresult finish();

  void destroy();
  /// Whether it is destroyed, and has nothing left to do or to report.
  bool isOver() { return !isOpen() && isIdle() && !Queue.needsPolling(); }

  bool isLegacy() const { return Owner->Legacy.get() == this; }
  bool isBlocking() const { return !(Flags & CU_STREAM_NON_BLOCKING); }
  const runtime::Queue &queue() const { return Queue; }

  const std::shared_ptr<Context> Owner;
  const unsigned Flags;
  CapturePoint Captured;
  /// The program is lent these with the nodes.
  std::vector<CUgraphEdgeData> OrdinaryEdges;
  /// Hints to a GPU, which are only kept to be read back.
  std::map<CUlaunchAttributeID, CUlaunchAttributeValue> Attributes;

private:
  /// Whether new work in each waits for the other's.
  bool isTiedTo(const Stream &Other) const;
  CUresult order();
  CUresult follow(Stream &Other, uint64_t &Seen);
  void releaseKept();

  runtime::Queue Queue;
  /// This counts what is queued. The others are values that it has had.
  uint64_t Queued = 0;
  uint64_t Done = 0, Marked = 0, SeenByLegacy = 0;
  /// How much of the legacy stream's work this one waits for.
  uint64_t SeenOfLegacy = 0;
  std::optional<runtime::Event> Mark;
  std::deque<std::pair<runtime::Event, std::any>> Kept;
};

class Event : public Handled<Event, CUevent, CUDA_ERROR_INVALID_HANDLE> {
public:
  static CUresult resolve(CUevent H, bool, std::shared_ptr<Event> &To) {
    return (To = find(H)) ? To->Owner->Failure : NotFound;
  }

  Event(std::shared_ptr<Context> Owner, unsigned Flags)
      : Owner(std::move(Owner)), Flags(Flags) {}

  /// In a capture, this is no node unless it \p IsExternal.
  CUresult record(Stream &S, bool IsExternal = false);

  const std::shared_ptr<Context> Owner;
  const unsigned Flags;
  /// At most one of these says where it was last recorded.
  std::optional<runtime::Event> Point;
  CapturePoint Captured;
};

} // namespace ptx2spv::cuda

#endif // PTX2SPV_LIB_CUDADRIVER_STREAM_H
