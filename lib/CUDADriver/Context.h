//===- Context.h - CUDA's contexts ------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_CUDADRIVER_CONTEXT_H
#define PTX2SPV_LIB_CUDADRIVER_CONTEXT_H

#include "Device.h"
#include <list>

namespace ptx2spv::cuda {

class Stream;

class Context : public Handled<Context, CUcontext, CUDA_ERROR_INVALID_CONTEXT> {
public:
  /// Null is the current context. One whose kernel has failed gives that error.
  static CUresult resolve(CUcontext H, bool, std::shared_ptr<Context> &To);
  static CUresult current(std::shared_ptr<Context> &To) {
    return resolve(nullptr, false, To);
  }

  CUresult createStream(unsigned Flags, std::shared_ptr<Stream> &To);
  CUresult defaultStream(bool PerThread, std::shared_ptr<Stream> &To);

  /// Passes on what kernels have printed, and gives the failure of any.
  CUresult poll();
  /// Waits for all streams, and polls.
  CUresult finish();
  /// The same, but it gives up on work that takes long.
  void drain();
  /// Destroys all that the context owns.
  void reset();

  struct Settings {
    unsigned Flags = 0;
    CUfunc_cache Cache = CU_FUNC_CACHE_PREFER_NONE;
    CUsharedconfig Banks = CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE;
    static constexpr size_t UsualStackBytes = 1 << 10;
    size_t StackBytes = UsualStackBytes;
    size_t OutputBytes = runtime::ContextOptions().OutputBytes;
    size_t HeapBytes = device().Options.HeapSize;
    size_t FetchBytes = 64;
  } Set;
  /// How often it has been retained or attached.
  unsigned Users = 0;
  CUresult Failure = CUDA_SUCCESS;
  /// A stream that was destroyed stays here until its work is done.
  std::vector<std::shared_ptr<Stream>> Streams;
  std::shared_ptr<Stream> Legacy;
  /// The streams that calls are adding work to, or waiting to, oldest first.
  std::list<const Stream *> Turns;

private:
  std::mutex Polling;
  unsigned Pollers = 0;
};

struct ThreadState {
  std::vector<CUcontext> Contexts;
  /// The per-thread default stream in each context.
  std::map<CUcontext, CUstream> Streams;
  CUstreamCaptureMode CaptureMode = CU_STREAM_CAPTURE_MODE_GLOBAL;
};
ThreadState &thisThread();

/// An OpenCL driver may crash if it is destroyed with work in flight.
void drainAtExit();

} // namespace ptx2spv::cuda

#endif // PTX2SPV_LIB_CUDADRIVER_CONTEXT_H
