//===- ResidentGrid.h - Grids whose blocks wait -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A device runs only so many work-groups at once, so one that waits for another
// may wait for ever. A resident kernel keeps its blocks in buffers instead, and
// a block that only waits is *parked*: its work-group ends. The host launches
// the grid again and again, in *passes*, until no block is parked.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_RUNTIME_RESIDENTGRID_H
#define PTX2SPV_LIB_RUNTIME_RESIDENTGRID_H

#include "Variant.h"

namespace ptx2spv::runtime {

/// Lives while a thread of the host waits for the device. Until one does, the
/// host may be about to release a grid that cannot move.
class HostWait {
public:
  HostWait() { ++Count; }
  HostWait(const HostWait &) = delete;
  ~HostWait() { --Count; }

  static bool isAnyWaiting() { return Count; }

private:
  static inline std::atomic<unsigned> Count = 0;
};

/// Runs the passes for one queue, which meanwhile waits for the host.
class GridRunner {
public:
  static llvm::Expected<std::unique_ptr<GridRunner>>
  create(const Context &Owner);
  GridRunner(CommandQueue CL, Buffer Progress)
      : CL(std::move(CL)), Progress(std::move(Progress)) {}
  GridRunner(const GridRunner &) = delete;
  ~GridRunner() { llvm::consumeError(std::move(Failure)); }

  /// Returns when the blocks of \p Extras are done. After a failure it does
  /// nothing, until that has been taken.
  void run(Variant &V, const Launch &Shape, llvm::ArrayRef<KernelArg> Arguments,
           const LaunchExtras &Extras);
  llvm::Error takeError();

private:
  llvm::Error runPasses(Variant &V, const Launch &Shape,
                        llvm::ArrayRef<KernelArg> Arguments,
                        LaunchExtras Extras);

  const CommandQueue CL;
  const Buffer Progress;
  std::mutex Mutex;
  llvm::Error Failure = llvm::Error::success();
};

} // namespace ptx2spv::runtime

#endif // PTX2SPV_LIB_RUNTIME_RESIDENTGRID_H
