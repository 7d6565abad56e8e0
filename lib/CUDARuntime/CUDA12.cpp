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
