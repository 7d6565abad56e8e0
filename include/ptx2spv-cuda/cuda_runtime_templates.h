//===- cuda_runtime_templates.h - C++ overloads -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The runtime API's C++ overloads, which spare the caller a cast. They are
// static, since each file chooses its own default stream.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_CUDA_CUDA_RUNTIME_TEMPLATES_H
#define PTX2SPV_CUDA_CUDA_RUNTIME_TEMPLATES_H

#include "cuda_runtime_api.h"

#ifdef __cplusplus

//===----------------------------------------------------------------------===//
// Pointers of any type
//===----------------------------------------------------------------------===//

template <class T>
static inline cudaError_t cudaMalloc(T **Pointer, size_t Size) {
  return cudaMalloc((void **)Pointer, Size);
}

template <class T>
static inline cudaError_t cudaMallocPitch(T **Pointer, size_t *Pitch,
                                          size_t Width, size_t Height) {
  return cudaMallocPitch((void **)Pointer, Pitch, Width, Height);
}

template <class T>
static inline cudaError_t
cudaMallocManaged(T **Pointer, size_t Size,
                  unsigned Flags = cudaMemAttachGlobal) {
  return cudaMallocManaged((void **)Pointer, Size, Flags);
}

template <class T>
static inline cudaError_t cudaMallocHost(T **Pointer, size_t Size,
                                         unsigned Flags = 0) {
  return cudaHostAlloc((void **)Pointer, Size, Flags);
}

template <class T>
static inline cudaError_t cudaHostAlloc(T **Pointer, size_t Size,
                                        unsigned Flags) {
  return cudaHostAlloc((void **)Pointer, Size, Flags);
}

template <class T>
static inline cudaError_t cudaHostGetDevicePointer(T **OnDevice, void *OnHost,
                                                   unsigned Flags) {
  return cudaHostGetDevicePointer((void **)OnDevice, OnHost, Flags);
}

template <class T>
static inline cudaError_t cudaMallocAsync(T **Pointer, size_t Size,
                                          cudaStream_t Stream) {
  return cudaMallocAsync((void **)Pointer, Size, Stream);
}

template <class T>
static inline cudaError_t cudaMallocAsync(T **Pointer, size_t Size,
                                          cudaMemPool_t Pool,
                                          cudaStream_t Stream) {
  return cudaMallocFromPoolAsync((void **)Pointer, Size, Pool, Stream);
}

template <class T>
static inline cudaError_t cudaMallocFromPoolAsync(T **Pointer, size_t Size,
                                                  cudaMemPool_t Pool,
                                                  cudaStream_t Stream) {
  return cudaMallocFromPoolAsync((void **)Pointer, Size, Pool, Stream);
}

template <class T>
static inline cudaError_t
cudaStreamAttachMemAsync(cudaStream_t Stream, T *Pointer, size_t Size = 0,
                         unsigned Flags = cudaMemAttachSingle) {
  return cudaStreamAttachMemAsync(Stream, (void *)Pointer, Size, Flags);
}

template <class T>
static inline cudaError_t cudaLibraryGetGlobal(T **Pointer, size_t *Size,
                                               cudaLibrary_t Library,
                                               const char *Name) {
  return cudaLibraryGetGlobal((void **)Pointer, Size, Library, Name);
}

template <class T>
static inline cudaError_t cudaLibraryGetManaged(T **Pointer, size_t *Size,
                                                cudaLibrary_t Library,
                                                const char *Name) {
  return cudaLibraryGetManaged((void **)Pointer, Size, Library, Name);
}

//===----------------------------------------------------------------------===//
#if CUDART_VERSION < 13000
template <class T, class U>
static inline cudaError_t
cudaMemcpyBatchAsync(T **To, U **From, size_t *Sizes, size_t Count,
                     cudaMemcpyAttributes *Hints, size_t *Starts,
                     size_t HintCount, size_t *Failed, cudaStream_t Stream) {
  return cudaMemcpyBatchAsync((void **)To, (void **)From, Sizes, Count, Hints,
                              Starts, HintCount, Failed, Stream);
}

template <class T, class U>
static inline cudaError_t
cudaMemcpyBatchAsync(T **To, U **From, size_t *Sizes, size_t Count,
                     cudaMemcpyAttributes Hint, size_t *Failed,
                     cudaStream_t Stream) {
  size_t Start = 0;
  return cudaMemcpyBatchAsync(To, From, Sizes, Count, &Hint, &Start, 1, Failed,
                              Stream);
}
#else
template <class T, class U>
static inline cudaError_t
cudaMemcpyBatchAsync(T *const *To, U *const *From, const size_t *Sizes,
                     size_t Count, cudaMemcpyAttributes *Hints, size_t *Starts,
                     size_t HintCount, cudaStream_t Stream) {
  return cudaMemcpyBatchAsync((void *const *)To, (const void *const *)From,
                              Sizes, Count, Hints, Starts, HintCount, Stream);
}

template <class T, class U>
static inline cudaError_t
cudaMemcpyBatchAsync(T *const *To, U *const *From, const size_t *Sizes,
                     size_t Count, cudaMemcpyAttributes Hint,
                     cudaStream_t Stream) {
  size_t Start = 0;
  return cudaMemcpyBatchAsync(To, From, Sizes, Count, &Hint, &Start, 1, Stream);
}
#endif

// Variables by reference
//===----------------------------------------------------------------------===//

template <class T>
static inline cudaError_t cudaGetSymbolAddress(void **Pointer,
                                               const T &Symbol) {
  return cudaGetSymbolAddress(Pointer, (const void *)&Symbol);
}

template <class T>
static inline cudaError_t cudaGetSymbolSize(size_t *Size, const T &Symbol) {
  return cudaGetSymbolSize(Size, (const void *)&Symbol);
}

template <class T>
static inline cudaError_t
cudaMemcpyToSymbol(const T &Symbol, const void *From, size_t Size,
                   size_t Offset = 0,
                   cudaMemcpyKind Kind = cudaMemcpyHostToDevice) {
  return cudaMemcpyToSymbol((const void *)&Symbol, From, Size, Offset, Kind);
}

template <class T>
static inline cudaError_t cudaMemcpyToSymbolAsync(
    const T &Symbol, const void *From, size_t Size, size_t Offset = 0,
    cudaMemcpyKind Kind = cudaMemcpyHostToDevice, cudaStream_t Stream = 0) {
  return cudaMemcpyToSymbolAsync((const void *)&Symbol, From, Size, Offset,
                                 Kind, Stream);
}

template <class T>
static inline cudaError_t
cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t *Node, cudaGraph_t Graph,
                               const cudaGraphNode_t *After, size_t Count,
                               const T &Symbol, const void *From, size_t Size,
                               size_t Offset, cudaMemcpyKind Kind) {
  return cudaGraphAddMemcpyNodeToSymbol(Node, Graph, After, Count,
                                        (const void *)&Symbol, From, Size,
                                        Offset, Kind);
}

template <class T>
static inline cudaError_t
cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t Node, const T &Symbol,
                                     const void *From, size_t Size,
                                     size_t Offset, cudaMemcpyKind Kind) {
  return cudaGraphMemcpyNodeSetParamsToSymbol(Node, (const void *)&Symbol, From,
                                              Size, Offset, Kind);
}

template <class T>
static inline cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(
    cudaGraphExec_t Exec, cudaGraphNode_t Node, const T &Symbol,
    const void *From, size_t Size, size_t Offset, cudaMemcpyKind Kind) {
  return cudaGraphExecMemcpyNodeSetParamsToSymbol(
      Exec, Node, (const void *)&Symbol, From, Size, Offset, Kind);
}

template <class T>
static inline cudaError_t
cudaMemcpyFromSymbol(void *To, const T &Symbol, size_t Size, size_t Offset = 0,
                     cudaMemcpyKind Kind = cudaMemcpyDeviceToHost) {
  return cudaMemcpyFromSymbol(To, (const void *)&Symbol, Size, Offset, Kind);
}

template <class T>
static inline cudaError_t cudaMemcpyFromSymbolAsync(
    void *To, const T &Symbol, size_t Size, size_t Offset = 0,
    cudaMemcpyKind Kind = cudaMemcpyDeviceToHost, cudaStream_t Stream = 0) {
  return cudaMemcpyFromSymbolAsync(To, (const void *)&Symbol, Size, Offset,
                                   Kind, Stream);
}

template <class T>
static inline cudaError_t
cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t *Node, cudaGraph_t Graph,
                                 const cudaGraphNode_t *After, size_t Count,
                                 void *To, const T &Symbol, size_t Size,
                                 size_t Offset, cudaMemcpyKind Kind) {
  return cudaGraphAddMemcpyNodeFromSymbol(
      Node, Graph, After, Count, To, (const void *)&Symbol, Size, Offset, Kind);
}

template <class T>
static inline cudaError_t
cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t Node, void *To,
                                       const T &Symbol, size_t Size,
                                       size_t Offset, cudaMemcpyKind Kind) {
  return cudaGraphMemcpyNodeSetParamsFromSymbol(Node, To, (const void *)&Symbol,
                                                Size, Offset, Kind);
}

template <class T>
static inline cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(
    cudaGraphExec_t Exec, cudaGraphNode_t Node, void *To, const T &Symbol,
    size_t Size, size_t Offset, cudaMemcpyKind Kind) {
  return cudaGraphExecMemcpyNodeSetParamsFromSymbol(
      Exec, Node, To, (const void *)&Symbol, Size, Offset, Kind);
}

//===----------------------------------------------------------------------===//
// Kernels of any type
//===----------------------------------------------------------------------===//

template <class T>
static inline cudaError_t
cudaLaunchKernel(T *Kernel, dim3 Grid, dim3 Block, void **Arguments,
                 size_t SharedSize = 0, cudaStream_t Stream = 0) {
  return cudaLaunchKernel((const void *)Kernel, Grid, Block, Arguments,
                          SharedSize, Stream);
}

template <class T>
static inline cudaError_t
cudaLaunchCooperativeKernel(T *Kernel, dim3 Grid, dim3 Block, void **Arguments,
                            size_t SharedSize = 0, cudaStream_t Stream = 0) {
  return cudaLaunchCooperativeKernel((const void *)Kernel, Grid, Block,
                                     Arguments, SharedSize, Stream);
}

template <class... Ts>
static inline cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *Config,
                                             cudaKernel_t Kernel,
                                             Ts &&...Arguments) {
  void *Addresses[] = {(void *)__builtin_addressof(Arguments)..., nullptr};
  return cudaLaunchKernelExC(Config, Kernel, Addresses);
}

/// Converts the arguments to the types of the kernel's parameters.
template <class... Params, class... Ts>
static inline cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *Config,
                                             void (*Kernel)(Params...),
                                             Ts &&...Arguments) {
  auto Launch = [=](Params... Converted) {
    return cudaLaunchKernelEx(Config, (cudaKernel_t)Kernel, Converted...);
  };
  return Launch(static_cast<Ts &&>(Arguments)...);
}

template <class T>
static inline cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *Attributes,
                                                T *Kernel) {
  return cudaFuncGetAttributes(Attributes, (const void *)Kernel);
}

template <class T>
static inline cudaError_t
cudaFuncSetAttribute(T *Kernel, cudaFuncAttribute Attribute, int Value) {
  return cudaFuncSetAttribute((const void *)Kernel, Attribute, Value);
}

template <class T>
static inline cudaError_t cudaFuncSetCacheConfig(T *Kernel,
                                                 cudaFuncCache Config) {
  return cudaFuncSetCacheConfig((const void *)Kernel, Config);
}

template <class T>
static inline cudaError_t
cudaFuncSetSharedMemConfig(T *Kernel, cudaSharedMemConfig Config) {
  return cudaFuncSetSharedMemConfig((const void *)Kernel, Config);
}

template <class T>
static inline cudaError_t cudaFuncGetName(const char **Name, T *Kernel) {
  return cudaFuncGetName(Name, (const void *)Kernel);
}

template <class T>
static inline cudaError_t cudaGetKernel(cudaKernel_t *Handle, T *Kernel) {
  return cudaGetKernel(Handle, (const void *)Kernel);
}

//===----------------------------------------------------------------------===//
// Occupancy
//===----------------------------------------------------------------------===//

template <class T>
static inline cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(
    int *Blocks, T Kernel, int BlockSize, size_t SharedSize) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(
      Blocks, (const void *)Kernel, BlockSize, SharedSize);
}

template <class T>
static inline cudaError_t
cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *Blocks, T Kernel,
                                                       int BlockSize,
                                                       size_t SharedSize,
                                                       unsigned Flags) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
      Blocks, (const void *)Kernel, BlockSize, SharedSize, Flags);
}

template <class T>
static inline cudaError_t
cudaOccupancyAvailableDynamicSMemPerBlock(size_t *SharedSize, T *Kernel,
                                          int Blocks, int BlockSize) {
  return cudaOccupancyAvailableDynamicSMemPerBlock(
      SharedSize, (const void *)Kernel, Blocks, BlockSize);
}

template <class T>
static inline cudaError_t
cudaOccupancyMaxActiveClusters(int *Clusters, T *Kernel,
                               const cudaLaunchConfig_t *Config) {
  return cudaOccupancyMaxActiveClusters(Clusters, (const void *)Kernel, Config);
}

template <class T>
static inline cudaError_t
cudaOccupancyMaxPotentialClusterSize(int *Blocks, T *Kernel,
                                     const cudaLaunchConfig_t *Config) {
  return cudaOccupancyMaxPotentialClusterSize(Blocks, (const void *)Kernel,
                                              Config);
}

/// Finds the block size that keeps the most threads resident, preferring large
/// blocks, and how many such blocks fill the device.
template <class SharedSizeFn, class T>
static inline cudaError_t
cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(
    int *GridSize, int *BlockSize, T Kernel, SharedSizeFn SharedSizeOf,
    int Limit = 0, unsigned Flags = 0) {
  if (!GridSize || !BlockSize || Limit < 0)
    return cudaErrorInvalidValue;
  int Device, Processors;
  cudaFuncAttributes Attributes;
  if (cudaError_t Error = cudaGetDevice(&Device))
    return Error;
  if (cudaError_t Error = cudaDeviceGetAttribute(
          &Processors, cudaDevAttrMultiProcessorCount, Device))
    return Error;
  if (cudaError_t Error =
          cudaFuncGetAttributes(&Attributes, (const void *)Kernel))
    return Error;
  if (!Limit || Limit > Attributes.maxThreadsPerBlock)
    Limit = Attributes.maxThreadsPerBlock;

  // The candidates are the limit, and each whole number of warps below it.
  int BestSize = 0, BestBlocks = 0;
  for (int Size = Limit; Size > 0; Size = (Size - 1) / 32 * 32) {
    int Blocks;
    if (cudaError_t Error =
            cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
                &Blocks, Kernel, Size, SharedSizeOf(Size), Flags))
      return Error;
    if (Blocks * Size > BestBlocks * BestSize) {
      BestSize = Size;
      BestBlocks = Blocks;
    }
  }
  *GridSize = BestBlocks * Processors;
  *BlockSize = BestSize;
  return cudaSuccess;
}

template <class SharedSizeFn, class T>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(
    int *GridSize, int *BlockSize, T Kernel, SharedSizeFn SharedSizeOf,
    int Limit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(
      GridSize, BlockSize, Kernel, SharedSizeOf, Limit);
}

template <class T>
static inline cudaError_t
cudaOccupancyMaxPotentialBlockSizeWithFlags(int *GridSize, int *BlockSize,
                                            T Kernel, size_t SharedSize = 0,
                                            int Limit = 0, unsigned Flags = 0) {
  return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(
      GridSize, BlockSize, Kernel, [=](int) { return SharedSize; }, Limit,
      Flags);
}

template <class T>
static inline cudaError_t
cudaOccupancyMaxPotentialBlockSize(int *GridSize, int *BlockSize, T Kernel,
                                   size_t SharedSize = 0, int Limit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeWithFlags(GridSize, BlockSize,
                                                     Kernel, SharedSize, Limit);
}

//===----------------------------------------------------------------------===//
// Other spellings
//===----------------------------------------------------------------------===//

static inline cudaError_t cudaEventCreate(cudaEvent_t *Event, unsigned Flags) {
  return cudaEventCreateWithFlags(Event, Flags);
}

/// CUDA 11's form. The log is left empty.
static inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t *Exec,
                                               cudaGraph_t Graph,
                                               cudaGraphNode_t *ErrorNode,
                                               char *Log, size_t LogSize) {
  if (ErrorNode)
    *ErrorNode = nullptr;
  if (Log && LogSize)
    *Log = 0;
  return cudaGraphInstantiate(Exec, Graph);
}

/// CUDA 11's form.
static inline cudaError_t
cudaGraphExecUpdate(cudaGraphExec_t Exec, cudaGraph_t Graph,
                    cudaGraphNode_t *ErrorNode,
                    cudaGraphExecUpdateResult *Result) {
  cudaGraphExecUpdateResultInfo Info = {cudaGraphExecUpdateError, nullptr,
                                        nullptr};
  cudaError_t Error = cudaGraphExecUpdate(Exec, Graph, &Info);
  if (ErrorNode)
    *ErrorNode = Info.errorNode;
  if (Result)
    *Result = Info.result;
  return Error;
}

/// Makes a user object that deletes \p Owned.
template <class T>
static inline cudaError_t cudaUserObjectCreate(cudaUserObject_t *Object,
                                               T *Owned, unsigned Count,
                                               unsigned Flags) {
  cudaHostFn_t Destroy = [](void *Pointer) {
    delete static_cast<T *>(Pointer);
  };
  return cudaUserObjectCreate(Object, Owned, Destroy, Count, Flags);
}

#endif // __cplusplus

#endif // PTX2SPV_CUDA_CUDA_RUNTIME_TEMPLATES_H
