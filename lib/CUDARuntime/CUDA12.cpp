//===- CUDA12.cpp - The forms that CUDA 13 dropped ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CallDriver.h"
#include "Calls.h"

using namespace ptx2spv::cudart;

static cudaMemLocation locationOf(int Device) {
  if (Device == cudaCpuDeviceId)
    return {cudaMemLocationTypeHost, 0};
  return {cudaMemLocationTypeDevice, Device};
}

Status impl::cudaMemAdvise(const void *Pointer, size_t Size,
                           cudaMemoryAdvise Advice, int Device) {
  return callDriver(cuMemAdvise, Pointer, Size, Advice, locationOf(Device));
}

Status impl::cudaMemPrefetchAsync(const void *Pointer, size_t Size, int Device,
                                  cudaStream_t Stream) {
  return callDriver(cuMemPrefetchAsync, Pointer, Size, locationOf(Device), 0,
                    Stream);
}

// The driver's versions that say which copy of a batch failed. In cuda.h these
// names stand for CUDA 13's.
CUresult cuMemcpyBatchAsync12(CUdeviceptr *, CUdeviceptr *, size_t *, size_t,
                              CUmemcpyAttributes *, size_t *, size_t, size_t *,
                              CUstream) __asm__("cuMemcpyBatchAsync");
CUresult cuMemcpy3DBatchAsync12(size_t, CUDA_MEMCPY3D_BATCH_OP *, size_t *,
                                unsigned long long,
                                CUstream) __asm__("cuMemcpy3DBatchAsync");

Status impl::cudaMemcpyBatchAsync(void **To, void **From, size_t *Sizes,
                                  size_t Count, cudaMemcpyAttributes *Hints,
                                  size_t *Starts, size_t HintCount,
                                  size_t *Failed, cudaStream_t Stream) {
  return callDriver(cuMemcpyBatchAsync12, To, From, Sizes, Count, Hints, Starts,
                    HintCount, Failed, Stream);
}

Status impl::cudaMemcpy3DBatchAsync(size_t Count, cudaMemcpy3DBatchOp *Copies,
                                    size_t *Failed, unsigned long long Flags,
                                    cudaStream_t Stream) {
  return callDriver(cuMemcpy3DBatchAsync12, Count, Copies, Failed, Flags,
                    Stream);
}

Status impl::cudaStreamGetCaptureInfo(cudaStream_t Stream,
                                      cudaStreamCaptureStatus *Capture,
                                      unsigned long long *Id) {
  return impl::cudaStreamGetCaptureInfo_v2(Stream, Capture, Id, nullptr,
                                           nullptr, nullptr);
}

// The rest only lack the data of edges.

Status impl::cudaStreamGetCaptureInfo_v2(cudaStream_t Stream,
                                         cudaStreamCaptureStatus *Capture,
                                         unsigned long long *Id,
                                         cudaGraph_t *Graph,
                                         const cudaGraphNode_t **After,
                                         size_t *Count) {
  return callDriver(cuStreamGetCaptureInfo, Stream, Capture, Id, Graph, After,
                    nullptr, Count);
}

Status impl::cudaStreamUpdateCaptureDependencies(cudaStream_t Stream,
                                                 cudaGraphNode_t *After,
                                                 size_t Count, unsigned Flags) {
  return cuStreamUpdateCaptureDependencies(Stream, After, nullptr, Count,
                                           Flags);
}

Status impl::cudaGraphAddNode(cudaGraphNode_t *Node, cudaGraph_t Graph,
                              const cudaGraphNode_t *After, size_t Count,
                              cudaGraphNodeParams *Params) {
  return impl::cudaGraphAddNode_v2(Node, Graph, After, nullptr, Count, Params);
}

Status impl::cudaGraphAddDependencies(cudaGraph_t Graph,
                                      const cudaGraphNode_t *From,
                                      const cudaGraphNode_t *To, size_t Count) {
  return cuGraphAddDependencies(Graph, From, To, nullptr, Count);
}

Status impl::cudaGraphRemoveDependencies(cudaGraph_t Graph,
                                         const cudaGraphNode_t *From,
                                         const cudaGraphNode_t *To,
                                         size_t Count) {
  return cuGraphRemoveDependencies(Graph, From, To, nullptr, Count);
}

Status impl::cudaGraphGetEdges(cudaGraph_t Graph, cudaGraphNode_t *From,
                               cudaGraphNode_t *To, size_t *Count) {
  return cuGraphGetEdges(Graph, From, To, nullptr, Count);
}

Status impl::cudaGraphNodeGetDependencies(cudaGraphNode_t Node,
                                          cudaGraphNode_t *Nodes,
                                          size_t *Count) {
  return cuGraphNodeGetDependencies(Node, Nodes, nullptr, Count);
}

Status impl::cudaGraphNodeGetDependentNodes(cudaGraphNode_t Node,
                                            cudaGraphNode_t *Nodes,
                                            size_t *Count) {
  return cuGraphNodeGetDependentNodes(Node, Nodes, nullptr, Count);
}
