//===- Streams.cpp - Streams and events -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Calls.h"

using namespace ptx2spv::cudart;

Status impl::cudaStreamCreate(cudaStream_t *Stream) {
  return cuStreamCreate(Stream, cudaStreamDefault);
}

Status impl::cudaEventCreate(cudaEvent_t *Event) {
  return cuEventCreate(Event, cudaEventDefault);
}
