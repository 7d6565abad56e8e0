//===- Graphs.cpp - The nodes of graphs -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The driver describes kernels and copies differently, and wants to be told the
// context. The other calls on graphs are only forwarded.
//
//===----------------------------------------------------------------------===//

#include "CallDriver.h"
#include "Calls.h"
#include "Copies.h"
#include "Registry.h"

using namespace ptx2spv::cudart;

static CUcontext currentContext() {
  CUcontext Context = nullptr;
  cuCtxGetCurrent(&Context);
  return Context;
}

Status
impl::cudaGraphInstantiateWithParams(cudaGraphExec_t *Exec, cudaGraph_t Graph,
                                     cudaGraphInstantiateParams *Params) {
  if (!Params)
    return cudaErrorInvalidValue;
  cudaStream_t Given = Params->uploadStream;
  Params->uploadStream = orDefault(Given);
  Status Result = callDriver(cuGraphInstantiateWithParams, Exec, Graph, Params);
  Params->uploadStream = Given;
  return Result;
}

//===----------------------------------------------------------------------===//
// Kernels
//===----------------------------------------------------------------------===//

/// Each API has two versions of this struct, with the same members.
template <class Drivers, class Ours>
static Status describeKernel(Drivers &Result, const Ours *Params) {
  if (!Params)
    return cudaErrorInvalidValue;
  dim3 Grid = Params->gridDim, Block = Params->blockDim;
  Result = {nullptr,
            Grid.x,
            Grid.y,
            Grid.z,
            Block.x,
            Block.y,
            Block.z,
            Params->sharedMemBytes,
            Params->kernelParams,
            Params->extra};
  return findFunction(Result.func, Params->func);
}

/// For a driver's call that ends with a kernel.
template <class DriverFn, class... Ts>
static Status withKernel(const cudaKernelNodeParams *Params, DriverFn Call,
                         Ts... Arguments) {
  CUDA_KERNEL_NODE_PARAMS Kernel;
  if (Status S = describeKernel(Kernel, Params))
    return S;
  return Call(Arguments..., &Kernel);
}

Status impl::cudaGraphAddKernelNode(cudaGraphNode_t *Node, cudaGraph_t Graph,
                                    const cudaGraphNode_t *After, size_t Count,
                                    const cudaKernelNodeParams *Params) {
  return withKernel(Params, cuGraphAddKernelNode, Node, Graph, After, Count);
}

Status impl::cudaGraphKernelNodeSetParams(cudaGraphNode_t Node,
                                          const cudaKernelNodeParams *Params) {
  return withKernel(Params, cuGraphKernelNodeSetParams, Node);
}

Status
impl::cudaGraphExecKernelNodeSetParams(cudaGraphExec_t Exec,
                                       cudaGraphNode_t Node,
                                       const cudaKernelNodeParams *Params) {
  return withKernel(Params, cuGraphExecKernelNodeSetParams, Exec, Node);
}

Status impl::cudaGraphKernelNodeGetParams(cudaGraphNode_t Node,
                                          cudaKernelNodeParams *Params) {
  if (!Params)
    return cudaErrorInvalidValue;
  CUDA_KERNEL_NODE_PARAMS K = {};
  if (Status S = cuGraphKernelNodeGetParams(Node, &K))
    return S;
  const void *Kernel = addressOf(K.func);
  if (!Kernel && !(Kernel = K.kern))
    return cudaErrorInvalidDeviceFunction;
  *Params = {const_cast<void *>(Kernel),
             {K.gridDimX, K.gridDimY, K.gridDimZ},
             {K.blockDimX, K.blockDimY, K.blockDimZ},
             K.sharedMemBytes,
             K.kernelParams,
             K.extra};
  return cudaSuccess;
}

//===----------------------------------------------------------------------===//
// Copies
//===----------------------------------------------------------------------===//

namespace {
/// Each spelling of a node's copy, in the driver's terms.
class Copy {
public:
  explicit Copy(const cudaMemcpy3DParms *Params) {
    Result = describeCopy(Description, Params);
  }

  static Copy linear(void *To, const void *From, size_t Size,
                     cudaMemcpyKind Kind) {
    cudaMemcpy3DParms Params = {
        .srcPtr = {const_cast<void *>(From), Size, Size, 1},
        .dstPtr = {To, Size, Size, 1},
        .extent = {Size, 1, 1},
        .kind = Kind};
    return Copy(&Params);
  }

  static Copy toSymbol(const void *Symbol, const void *From, size_t Size,
                       size_t Offset, cudaMemcpyKind Kind) {
    void *To;
    Status S =
        findInSymbol(To, Symbol, Size, Offset, Kind, cudaMemcpyHostToDevice);
    return S ? Copy(S) : linear(To, From, Size, Kind);
  }

  static Copy fromSymbol(void *To, const void *Symbol, size_t Size,
                         size_t Offset, cudaMemcpyKind Kind) {
    void *From;
    Status S =
        findInSymbol(From, Symbol, Size, Offset, Kind, cudaMemcpyDeviceToHost);
    return S ? Copy(S) : linear(To, From, Size, Kind);
  }

  Status add(CUgraphNode *Node, CUgraph Graph, const CUgraphNode *After,
             size_t Count) const {
    return Result ? Result
                  : cuGraphAddMemcpyNode(Node, Graph, After, Count,
                                         &Description, currentContext());
  }

  Status set(CUgraphNode Node) const {
    return Result ? Result : cuGraphMemcpyNodeSetParams(Node, &Description);
  }

  Status set(CUgraphExec Exec, CUgraphNode Node) const {
    return Result ? Result
                  : cuGraphExecMemcpyNodeSetParams(Exec, Node, &Description,
                                                   currentContext());
  }

private:
  explicit Copy(Status Failure) : Result(Failure) {}

  CUDA_MEMCPY3D Description = {};
  Status Result = cudaSuccess;
};
} // namespace

Status impl::cudaGraphAddMemcpyNode(cudaGraphNode_t *Node, cudaGraph_t Graph,
                                    const cudaGraphNode_t *After, size_t Count,
                                    const cudaMemcpy3DParms *Params) {
  return Copy(Params).add(Node, Graph, After, Count);
}

Status impl::cudaGraphMemcpyNodeSetParams(cudaGraphNode_t Node,
                                          const cudaMemcpy3DParms *Params) {
  return Copy(Params).set(Node);
}

Status impl::cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t Exec,
                                              cudaGraphNode_t Node,
                                              const cudaMemcpy3DParms *Params) {
  return Copy(Params).set(Exec, Node);
}

Status impl::cudaGraphAddMemcpyNode1D(cudaGraphNode_t *Node, cudaGraph_t Graph,
                                      const cudaGraphNode_t *After,
                                      size_t Count, void *To, const void *From,
                                      size_t Size, cudaMemcpyKind Kind) {
  return Copy::linear(To, From, Size, Kind).add(Node, Graph, After, Count);
}

Status impl::cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t Node, void *To,
                                            const void *From, size_t Size,
                                            cudaMemcpyKind Kind) {
  return Copy::linear(To, From, Size, Kind).set(Node);
}

Status impl::cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t Exec,
                                                cudaGraphNode_t Node, void *To,
                                                const void *From, size_t Size,
                                                cudaMemcpyKind Kind) {
  return Copy::linear(To, From, Size, Kind).set(Exec, Node);
}

Status impl::cudaGraphAddMemcpyNodeToSymbol(
    cudaGraphNode_t *Node, cudaGraph_t Graph, const cudaGraphNode_t *After,
    size_t Count, const void *Symbol, const void *From, size_t Size,
    size_t Offset, cudaMemcpyKind Kind) {
  return Copy::toSymbol(Symbol, From, Size, Offset, Kind)
      .add(Node, Graph, After, Count);
}

Status impl::cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t Node,
                                                  const void *Symbol,
                                                  const void *From, size_t Size,
                                                  size_t Offset,
                                                  cudaMemcpyKind Kind) {
  return Copy::toSymbol(Symbol, From, Size, Offset, Kind).set(Node);
}

Status impl::cudaGraphExecMemcpyNodeSetParamsToSymbol(
    cudaGraphExec_t Exec, cudaGraphNode_t Node, const void *Symbol,
    const void *From, size_t Size, size_t Offset, cudaMemcpyKind Kind) {
  return Copy::toSymbol(Symbol, From, Size, Offset, Kind).set(Exec, Node);
}

Status impl::cudaGraphAddMemcpyNodeFromSymbol(
    cudaGraphNode_t *Node, cudaGraph_t Graph, const cudaGraphNode_t *After,
    size_t Count, void *To, const void *Symbol, size_t Size, size_t Offset,
    cudaMemcpyKind Kind) {
  return Copy::fromSymbol(To, Symbol, Size, Offset, Kind)
      .add(Node, Graph, After, Count);
}

Status impl::cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t Node,
                                                    void *To,
                                                    const void *Symbol,
                                                    size_t Size, size_t Offset,
                                                    cudaMemcpyKind Kind) {
  return Copy::fromSymbol(To, Symbol, Size, Offset, Kind).set(Node);
}

Status impl::cudaGraphExecMemcpyNodeSetParamsFromSymbol(
    cudaGraphExec_t Exec, cudaGraphNode_t Node, void *To, const void *Symbol,
    size_t Size, size_t Offset, cudaMemcpyKind Kind) {
  return Copy::fromSymbol(To, Symbol, Size, Offset, Kind).set(Exec, Node);
}

Status impl::cudaGraphMemcpyNodeGetParams(cudaGraphNode_t Node,
                                          cudaMemcpy3DParms *Params) {
  if (!Params)
    return cudaErrorInvalidValue;
  CUDA_MEMCPY3D Description;
  if (Status S = cuGraphMemcpyNodeGetParams(Node, &Description))
    return S;
  return recoverCopy(*Params, Description);
}

//===----------------------------------------------------------------------===//
// Fills and frees
//===----------------------------------------------------------------------===//

Status impl::cudaGraphAddMemsetNode(cudaGraphNode_t *Node, cudaGraph_t Graph,
                                    const cudaGraphNode_t *After, size_t Count,
                                    const cudaMemsetParams *Params) {
  return callDriver(cuGraphAddMemsetNode, Node, Graph, After, Count, Params,
                    currentContext());
}

Status impl::cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t Exec,
                                              cudaGraphNode_t Node,
                                              const cudaMemsetParams *Params) {
  return callDriver(cuGraphExecMemsetNodeSetParams, Exec, Node, Params,
                    currentContext());
}

Status impl::cudaGraphMemFreeNodeGetParams(cudaGraphNode_t Node,
                                           void *Pointer) {
  return cuGraphMemFreeNodeGetParams(Node, static_cast<CUdeviceptr *>(Pointer));
}

//===----------------------------------------------------------------------===//
// Nodes of any type
//===----------------------------------------------------------------------===//

static Status describeNode(CUgraphNodeParams &Result,
                           const cudaGraphNodeParams *Params) {
  if (!Params)
    return cudaErrorInvalidValue;
  // The other types are laid out alike.
  Result = std::bit_cast<CUgraphNodeParams>(*Params);
  switch (Params->type) {
  case cudaGraphNodeTypeKernel:
    return describeKernel(Result.kernel, &Params->kernel);
  case cudaGraphNodeTypeMemcpy:
    Result.memcpy = {.flags = Params->memcpy.flags,
                     .copyCtx = currentContext()};
    return describeCopy(Result.memcpy.copyParams, &Params->memcpy.copyParams);
  case cudaGraphNodeTypeMemset:
    Result.memset.ctx = currentContext();
    return cudaSuccess;
  default:
    return cudaSuccess;
  }
}

#if CUDART_VERSION < 13000
#define cudaGraphAddNode cudaGraphAddNode_v2
#endif
Status impl::cudaGraphAddNode(cudaGraphNode_t *Node, cudaGraph_t Graph,
                              const cudaGraphNode_t *After,
                              const cudaGraphEdgeData *Edges, size_t Count,
                              cudaGraphNodeParams *Params) {
  CUgraphNodeParams Description;
  if (Status S = describeNode(Description, Params))
    return S;
  if (Status S = callDriver(cuGraphAddNode, Node, Graph, After, Edges, Count,
                            &Description))
    return S;
  if (Params->type == cudaGraphNodeTypeMemAlloc)
    Params->alloc.dptr = std::bit_cast<void *>(Description.alloc.dptr);
  return cudaSuccess;
}

Status impl::cudaGraphNodeSetParams(cudaGraphNode_t Node,
                                    cudaGraphNodeParams *Params) {
  CUgraphNodeParams Description;
  if (Status S = describeNode(Description, Params))
    return S;
  return cuGraphNodeSetParams(Node, &Description);
}

Status impl::cudaGraphExecNodeSetParams(cudaGraphExec_t Exec,
                                        cudaGraphNode_t Node,
                                        cudaGraphNodeParams *Params) {
  CUgraphNodeParams Description;
  if (Status S = describeNode(Description, Params))
    return S;
  return cuGraphExecNodeSetParams(Exec, Node, &Description);
}
