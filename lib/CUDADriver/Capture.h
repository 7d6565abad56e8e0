//===- Capture.h - Streams that record a graph ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_CUDADRIVER_CAPTURE_H
#define PTX2SPV_LIB_CUDADRIVER_CAPTURE_H

#include "Stream.h"
#include <thread>

namespace ptx2spv::cuda {

/// It begins and ends in one stream. Others join it by waiting for its events.
class Capture {
public:
  // These invalidate the captures that forbid something, and give the error.

  /// For what waits for all streams of \p C.
  static CUresult refuseIn(Context &C);
  static CUresult refuseLegacyStream(Context &C);
  /// For what a graph would not repeat, such as an allocation.
  static CUresult refuseUnsafeCall();

  static CUresult join(Stream &S, const CapturePoint &Point);
  /// For a stream that is destroyed while it captures.
  static void abandon(Stream &S);

  /// Adds a node that depends on \p After, and makes that the node.
  CUresult add(Work W, std::vector<CUgraphNode> &After);
  /// Gives \p Why.
  CUresult invalidate(CUresult Why);
  CUresult status() const {
    return IsInvalid ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED : CUDA_SUCCESS;
  }
  /// Makes its streams ordinary again.
  void end();

  /// Null once it has ended, since an event may keep the capture for long.
  std::shared_ptr<Graph> Into;
  const CUstreamCaptureMode Mode;
  /// The first is where it began. There are none once it has ended.
  std::vector<std::shared_ptr<Stream>> Streams;
  const uint64_t Id = nextId();
  const std::thread::id Thread = std::this_thread::get_id();
  bool IsInvalid = false;
};

} // namespace ptx2spv::cuda

#endif // PTX2SPV_LIB_CUDADRIVER_CAPTURE_H
