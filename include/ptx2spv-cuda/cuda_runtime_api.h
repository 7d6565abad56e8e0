//===- cuda_runtime_api.h - The CUDA runtime API ------------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The C interface of libcudart. docs/cuda-runtime-api.md says which calls are
// supported, and NVIDIA's reference what they do.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_CUDA_CUDA_RUNTIME_API_H
#define PTX2SPV_CUDA_CUDA_RUNTIME_API_H

// Programs test this to see whether the calls are declared.
#define __CUDA_RUNTIME_API_H__

#include "driver_types.h"
#include "texture_types.h"

#ifdef __cplusplus
#define PTX2SPV_DEFAULT(Value) = Value
#else
#define PTX2SPV_DEFAULT(Value)
#endif

// A call that can use the default stream has a twin, for which that is the
// calling thread's own stream. The suffix is _ptsz if the stream is a
// parameter, and otherwise _ptds.
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define PTX2SPV_TWIN(Name, Suffix) __asm__(#Name Suffix)
#else
#define PTX2SPV_TWIN(Name, Suffix)
#endif
#define PTX2SPV_PTSZ(Name) PTX2SPV_TWIN(Name, "_ptsz")
#define PTX2SPV_PTDS(Name) PTX2SPV_TWIN(Name, "_ptds")

#ifdef __cplusplus
extern "C" {
#endif

//===----------------------------------------------------------------------===//
// Errors and versions
//===----------------------------------------------------------------------===//

cudaError_t cudaGetLastError(void);
cudaError_t cudaPeekAtLastError(void);
const char *cudaGetErrorName(cudaError_t Error);
const char *cudaGetErrorString(cudaError_t Error);
cudaError_t cudaDriverGetVersion(int *Version);
cudaError_t cudaRuntimeGetVersion(int *Version);
cudaError_t cudaGetDriverEntryPoint(
    const char *Name, void **Function, unsigned long long Flags,
    enum cudaDriverEntryPointQueryResult *Result PTX2SPV_DEFAULT(0))
    PTX2SPV_PTSZ(cudaGetDriverEntryPoint);
cudaError_t cudaGetDriverEntryPointByVersion(
    const char *Name, void **Function, unsigned Version,
    unsigned long long Flags,
    enum cudaDriverEntryPointQueryResult *Result PTX2SPV_DEFAULT(0))
    PTX2SPV_PTSZ(cudaGetDriverEntryPointByVersion);

//===----------------------------------------------------------------------===//
// Devices
//===----------------------------------------------------------------------===//

cudaError_t cudaGetDeviceCount(int *Count);
cudaError_t cudaGetDevice(int *Device);
cudaError_t cudaSetDevice(int Device);
cudaError_t cudaInitDevice(int Device, unsigned DeviceFlags, unsigned Flags);
cudaError_t cudaChooseDevice(int *Device, const struct cudaDeviceProp *Wanted);
cudaError_t cudaSetValidDevices(int *Devices, int Count);
cudaError_t cudaGetDeviceFlags(unsigned *Flags);
cudaError_t cudaSetDeviceFlags(unsigned Flags);
cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *Properties,
                                    int Device);
cudaError_t cudaDeviceGetAttribute(int *Value, enum cudaDeviceAttr Attribute,
                                   int Device);
cudaError_t cudaDeviceGetPCIBusId(char *Text, int Size, int Device);
cudaError_t cudaDeviceGetByPCIBusId(int *Device, const char *Text);
cudaError_t cudaDeviceGetLimit(size_t *Value, enum cudaLimit Limit);
cudaError_t cudaDeviceSetLimit(enum cudaLimit Limit, size_t Value);
cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache *Config);
cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache Config);
cudaError_t cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig *Config);
cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig Config);
cudaError_t cudaDeviceGetStreamPriorityRange(int *Least, int *Greatest);
cudaError_t cudaDeviceCanAccessPeer(int *Can, int Device, int Peer);
cudaError_t cudaDeviceEnablePeerAccess(int Peer, unsigned Flags);
cudaError_t cudaDeviceDisablePeerAccess(int Peer);
cudaError_t cudaDeviceSynchronize(void);
cudaError_t cudaDeviceReset(void);
cudaError_t cudaCtxResetPersistingL2Cache(void);
cudaError_t cudaProfilerStart(void);
cudaError_t cudaProfilerStop(void);

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

cudaError_t cudaMalloc(void **Pointer, size_t Size);
cudaError_t cudaMallocPitch(void **Pointer, size_t *Pitch, size_t Width,
                            size_t Height);
cudaError_t cudaMalloc3D(struct cudaPitchedPtr *Pointer,
                         struct cudaExtent Extent);
cudaError_t
cudaMallocManaged(void **Pointer, size_t Size,
                  unsigned Flags PTX2SPV_DEFAULT(cudaMemAttachGlobal));
cudaError_t cudaFree(void *Pointer);
cudaError_t cudaMallocHost(void **Pointer, size_t Size);
cudaError_t cudaHostAlloc(void **Pointer, size_t Size, unsigned Flags);
cudaError_t cudaFreeHost(void *Pointer);
cudaError_t cudaHostRegister(void *Pointer, size_t Size, unsigned Flags);
cudaError_t cudaHostUnregister(void *Pointer);
cudaError_t cudaHostGetDevicePointer(void **OnDevice, void *OnHost,
                                     unsigned Flags);
cudaError_t cudaHostGetFlags(unsigned *Flags, void *Pointer);
cudaError_t cudaMemGetInfo(size_t *Free, size_t *Total);
cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *Attributes,
                                     const void *Pointer);
cudaError_t cudaMemRangeGetAttribute(void *Value, size_t ValueSize,
                                     enum cudaMemRangeAttribute Attribute,
                                     const void *Pointer, size_t Size);
cudaError_t cudaMemRangeGetAttributes(void **Values, size_t *ValueSizes,
                                      enum cudaMemRangeAttribute *Attributes,
                                      size_t Count, const void *Pointer,
                                      size_t Size);
cudaError_t cudaGetSymbolAddress(void **Pointer, const void *Symbol);
cudaError_t cudaGetSymbolSize(size_t *Size, const void *Symbol);

//===----------------------------------------------------------------------===//
// Memory pools
//===----------------------------------------------------------------------===//

cudaError_t cudaMallocAsync(void **Pointer, size_t Size, cudaStream_t Stream)
    PTX2SPV_PTSZ(cudaMallocAsync);
cudaError_t cudaMallocFromPoolAsync(void **Pointer, size_t Size,
                                    cudaMemPool_t Pool, cudaStream_t Stream)
    PTX2SPV_PTSZ(cudaMallocFromPoolAsync);
cudaError_t cudaFreeAsync(void *Pointer, cudaStream_t Stream)
    PTX2SPV_PTSZ(cudaFreeAsync);
cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *Pool, int Device);
cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *Pool, int Device);
cudaError_t cudaDeviceSetMemPool(int Device, cudaMemPool_t Pool);
cudaError_t cudaMemPoolCreate(cudaMemPool_t *Pool,
                              const struct cudaMemPoolProps *Properties);
cudaError_t cudaMemPoolDestroy(cudaMemPool_t Pool);
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t Pool, size_t Size);
cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t Pool,
                                    enum cudaMemPoolAttr Attribute,
                                    void *Value);
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t Pool,
                                    enum cudaMemPoolAttr Attribute,
                                    void *Value);
cudaError_t cudaMemPoolGetAccess(enum cudaMemAccessFlags *Flags,
                                 cudaMemPool_t Pool,
                                 struct cudaMemLocation *Location);
cudaError_t cudaMemPoolSetAccess(cudaMemPool_t Pool,
                                 const struct cudaMemAccessDesc *Accesses,
                                 size_t Count);
#if CUDART_VERSION >= 13000
cudaError_t cudaMemGetDefaultMemPool(cudaMemPool_t *Pool,
                                     struct cudaMemLocation *Location,
                                     enum cudaMemAllocationType Type);
cudaError_t cudaMemGetMemPool(cudaMemPool_t *Pool,
                              struct cudaMemLocation *Location,
                              enum cudaMemAllocationType Type);
cudaError_t cudaMemSetMemPool(struct cudaMemLocation *Location,
                              enum cudaMemAllocationType Type,
                              cudaMemPool_t Pool);
#endif

//===----------------------------------------------------------------------===//
// Copies and fills
//===----------------------------------------------------------------------===//

cudaError_t cudaMemcpy(void *To, const void *From, size_t Size,
                       enum cudaMemcpyKind Kind) PTX2SPV_PTDS(cudaMemcpy);
cudaError_t cudaMemcpyAsync(void *To, const void *From, size_t Size,
                            enum cudaMemcpyKind Kind,
                            cudaStream_t Stream PTX2SPV_DEFAULT(0))
    PTX2SPV_PTSZ(cudaMemcpyAsync);
cudaError_t cudaMemcpy2D(void *To, size_t ToPitch, const void *From,
                         size_t FromPitch, size_t Width, size_t Height,
                         enum cudaMemcpyKind Kind) PTX2SPV_PTDS(cudaMemcpy2D);
cudaError_t cudaMemcpy2DAsync(void *To, size_t ToPitch, const void *From,
                              size_t FromPitch, size_t Width, size_t Height,
                              enum cudaMemcpyKind Kind,
                              cudaStream_t Stream PTX2SPV_DEFAULT(0))
    PTX2SPV_PTSZ(cudaMemcpy2DAsync);
cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *Copy)
    PTX2SPV_PTDS(cudaMemcpy3D);
cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *Copy,
                              cudaStream_t Stream PTX2SPV_DEFAULT(0))
    PTX2SPV_PTSZ(cudaMemcpy3DAsync);
cudaError_t cudaMemcpyToSymbol(const void *Symbol, const void *From,
                               size_t Size, size_t Offset PTX2SPV_DEFAULT(0),
                               enum cudaMemcpyKind Kind
                                   PTX2SPV_DEFAULT(cudaMemcpyHostToDevice))
    PTX2SPV_PTDS(cudaMemcpyToSymbol);
cudaError_t cudaMemcpyToSymbolAsync(const void *Symbol, const void *From,
                                    size_t Size, size_t Offset,
                                    enum cudaMemcpyKind Kind,
                                    cudaStream_t Stream PTX2SPV_DEFAULT(0))
    PTX2SPV_PTSZ(cudaMemcpyToSymbolAsync);
cudaError_t cudaMemcpyFromSymbol(
    void *To, const void *Symbol, size_t Size, size_t Offset PTX2SPV_DEFAULT(0),
    enum cudaMemcpyKind Kind PTX2SPV_DEFAULT(cudaMemcpyDeviceToHost))
    PTX2SPV_PTDS(cudaMemcpyFromSymbol);
cudaError_t cudaMemcpyFromSymbolAsync(void *To, const void *Symbol, size_t Size,
                                      size_t Offset, enum cudaMemcpyKind Kind,
                                      cudaStream_t Stream PTX2SPV_DEFAULT(0))
    PTX2SPV_PTSZ(cudaMemcpyFromSymbolAsync);
cudaError_t cudaMemcpyPeer(void *To, int ToDevice, const void *From,
                           int FromDevice, size_t Size);
cudaError_t cudaMemcpyPeerAsync(void *To, int ToDevice, const void *From,
                                int FromDevice, size_t Size,
                                cudaStream_t Stream PTX2SPV_DEFAULT(0));
cudaError_t cudaMemcpy3DPeer(const struct cudaMemcpy3DPeerParms *Copy)
    PTX2SPV_PTDS(cudaMemcpy3DPeer);
cudaError_t cudaMemcpy3DPeerAsync(const struct cudaMemcpy3DPeerParms *Copy,
                                  cudaStream_t Stream PTX2SPV_DEFAULT(0))
    PTX2SPV_PTSZ(cudaMemcpy3DPeerAsync);

#if CUDART_VERSION < 13000
cudaError_t
cudaMemcpyBatchAsync(void **To, void **From, size_t *Sizes, size_t Count,
                     struct cudaMemcpyAttributes *Hints, size_t *Starts,
                     size_t HintCount, size_t *Failed, cudaStream_t Stream)
    PTX2SPV_PTSZ(cudaMemcpyBatchAsync);
cudaError_t cudaMemcpy3DBatchAsync(size_t Count,
                                   struct cudaMemcpy3DBatchOp *Copies,
                                   size_t *Failed, unsigned long long Flags,
                                   cudaStream_t Stream)
    PTX2SPV_PTSZ(cudaMemcpy3DBatchAsync);
#else
cudaError_t cudaMemcpyBatchAsync(void *const *To, const void *const *From,
                                 const size_t *Sizes, size_t Count,
                                 struct cudaMemcpyAttributes *Hints,
                                 size_t *Starts, size_t HintCount,
                                 cudaStream_t Stream)
    PTX2SPV_PTSZ(cudaMemcpyBatchAsync);
cudaError_t
cudaMemcpy3DBatchAsync(size_t Count, struct cudaMemcpy3DBatchOp *Copies,
                       unsigned long long Flags, cudaStream_t Stream)
    PTX2SPV_PTSZ(cudaMemcpy3DBatchAsync);
#endif

cudaError_t cudaMemset(void *To, int Byte, size_t Size)
    PTX2SPV_PTDS(cudaMemset);
cudaError_t cudaMemsetAsync(void *To, int Byte, size_t Size,
                            cudaStream_t Stream PTX2SPV_DEFAULT(0))
    PTX2SPV_PTSZ(cudaMemsetAsync);
cudaError_t cudaMemset2D(void *To, size_t Pitch, int Byte, size_t Width,
                         size_t Height) PTX2SPV_PTDS(cudaMemset2D);
cudaError_t cudaMemset2DAsync(void *To, size_t Pitch, int Byte, size_t Width,
                              size_t Height,
                              cudaStream_t Stream PTX2SPV_DEFAULT(0))
    PTX2SPV_PTSZ(cudaMemset2DAsync);
cudaError_t cudaMemset3D(struct cudaPitchedPtr To, int Byte,
                         struct cudaExtent Extent) PTX2SPV_PTDS(cudaMemset3D);
cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr To, int Byte,
                              struct cudaExtent Extent,
                              cudaStream_t Stream PTX2SPV_DEFAULT(0))
    PTX2SPV_PTSZ(cudaMemset3DAsync);

//===----------------------------------------------------------------------===//
// Arrays
//===----------------------------------------------------------------------===//

struct cudaChannelFormatDesc
cudaCreateChannelDesc(int X, int Y, int Z, int W,
                      enum cudaChannelFormatKind Kind);
cudaError_t cudaMallocArray(cudaArray_t *Array,
                            const struct cudaChannelFormatDesc *Format,
                            size_t Width, size_t Height PTX2SPV_DEFAULT(0),
                            unsigned Flags PTX2SPV_DEFAULT(0));
cudaError_t cudaMalloc3DArray(cudaArray_t *Array,
                              const struct cudaChannelFormatDesc *Format,
                              struct cudaExtent Extent,
                              unsigned Flags PTX2SPV_DEFAULT(0));
cudaError_t cudaFreeArray(cudaArray_t Array);
cudaError_t cudaArrayGetInfo(struct cudaChannelFormatDesc *Format,
                             struct cudaExtent *Extent, unsigned *Flags,
                             cudaArray_t Array);
cudaError_t cudaGetChannelDesc(struct cudaChannelFormatDesc *Format,
                               cudaArray_const_t Array);
cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t *Array,
                                     const struct cudaChannelFormatDesc *Format,
                                     struct cudaExtent Extent, unsigned Levels,
                                     unsigned Flags PTX2SPV_DEFAULT(0));
cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t *Level,
                                       cudaMipmappedArray_const_t Array,
                                       unsigned Index);
cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t Array);

// In these, X and Width count bytes.
cudaError_t cudaMemcpy2DToArray(cudaArray_t To, size_t X, size_t Y,
                                const void *From, size_t Pitch, size_t Width,
                                size_t Height, enum cudaMemcpyKind Kind)
    PTX2SPV_PTDS(cudaMemcpy2DToArray);
cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t To, size_t X, size_t Y,
                                     const void *From, size_t Pitch,
                                     size_t Width, size_t Height,
                                     enum cudaMemcpyKind Kind,
                                     cudaStream_t Stream PTX2SPV_DEFAULT(0))
    PTX2SPV_PTSZ(cudaMemcpy2DToArrayAsync);
cudaError_t cudaMemcpy2DFromArray(void *To, size_t Pitch,
                                  cudaArray_const_t From, size_t X, size_t Y,
                                  size_t Width, size_t Height,
                                  enum cudaMemcpyKind Kind)
    PTX2SPV_PTDS(cudaMemcpy2DFromArray);
cudaError_t cudaMemcpy2DFromArrayAsync(void *To, size_t Pitch,
                                       cudaArray_const_t From, size_t X,
                                       size_t Y, size_t Width, size_t Height,
                                       enum cudaMemcpyKind Kind,
                                       cudaStream_t Stream PTX2SPV_DEFAULT(0))
    PTX2SPV_PTSZ(cudaMemcpy2DFromArrayAsync);
cudaError_t cudaMemcpy2DArrayToArray(
    cudaArray_t To, size_t ToX, size_t ToY, cudaArray_const_t From,
    size_t FromX, size_t FromY, size_t Width, size_t Height,
    enum cudaMemcpyKind Kind PTX2SPV_DEFAULT(cudaMemcpyDeviceToDevice))
    PTX2SPV_PTDS(cudaMemcpy2DArrayToArray);
cudaError_t cudaMemcpyToArray(cudaArray_t To, size_t X, size_t Y,
                              const void *From, size_t Size,
                              enum cudaMemcpyKind Kind)
    PTX2SPV_PTDS(cudaMemcpyToArray);
cudaError_t cudaMemcpyToArrayAsync(cudaArray_t To, size_t X, size_t Y,
                                   const void *From, size_t Size,
                                   enum cudaMemcpyKind Kind,
                                   cudaStream_t Stream PTX2SPV_DEFAULT(0))
    PTX2SPV_PTSZ(cudaMemcpyToArrayAsync);
cudaError_t cudaMemcpyFromArray(void *To, cudaArray_const_t From, size_t X,
                                size_t Y, size_t Size, enum cudaMemcpyKind Kind)
    PTX2SPV_PTDS(cudaMemcpyFromArray);
cudaError_t cudaMemcpyFromArrayAsync(void *To, cudaArray_const_t From, size_t X,
                                     size_t Y, size_t Size,
                                     enum cudaMemcpyKind Kind,
                                     cudaStream_t Stream PTX2SPV_DEFAULT(0))
    PTX2SPV_PTSZ(cudaMemcpyFromArrayAsync);
cudaError_t cudaMemcpyArrayToArray(
    cudaArray_t To, size_t ToX, size_t ToY, cudaArray_const_t From,
    size_t FromX, size_t FromY, size_t Size,
    enum cudaMemcpyKind Kind PTX2SPV_DEFAULT(cudaMemcpyDeviceToDevice))
    PTX2SPV_PTDS(cudaMemcpyArrayToArray);

//===----------------------------------------------------------------------===//
// Textures and surfaces
//===----------------------------------------------------------------------===//

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *Texture,
                                    const struct cudaResourceDesc *Resource,
                                    const struct cudaTextureDesc *Sampling,
                                    const struct cudaResourceViewDesc *View);
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t Texture);
cudaError_t cudaGetTextureObjectResourceDesc(struct cudaResourceDesc *Resource,
                                             cudaTextureObject_t Texture);
cudaError_t cudaGetTextureObjectTextureDesc(struct cudaTextureDesc *Sampling,
                                            cudaTextureObject_t Texture);
cudaError_t
cudaGetTextureObjectResourceViewDesc(struct cudaResourceViewDesc *View,
                                     cudaTextureObject_t Texture);
cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(
    size_t *Width, const struct cudaChannelFormatDesc *Format, int Device);
cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *Surface,
                                    const struct cudaResourceDesc *Resource);
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t Surface);
cudaError_t cudaGetSurfaceObjectResourceDesc(struct cudaResourceDesc *Resource,
                                             cudaSurfaceObject_t Surface);

//===----------------------------------------------------------------------===//
// Streams and events
//===----------------------------------------------------------------------===//

cudaError_t cudaStreamCreate(cudaStream_t *Stream);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t *Stream, unsigned Flags);
cudaError_t cudaStreamCreateWithPriority(cudaStream_t *Stream, unsigned Flags,
                                         int Priority);
cudaError_t cudaStreamDestroy(cudaStream_t Stream);
cudaError_t cudaStreamGetDevice(cudaStream_t Stream, int *Device)
    PTX2SPV_PTSZ(cudaStreamGetDevice);
cudaError_t cudaStreamGetFlags(cudaStream_t Stream, unsigned *Flags)
    PTX2SPV_PTSZ(cudaStreamGetFlags);
cudaError_t cudaStreamGetId(cudaStream_t Stream, unsigned long long *Id)
    PTX2SPV_PTSZ(cudaStreamGetId);
cudaError_t cudaStreamGetPriority(cudaStream_t Stream, int *Priority)
    PTX2SPV_PTSZ(cudaStreamGetPriority);
cudaError_t cudaStreamGetAttribute(cudaStream_t Stream,
                                   cudaStreamAttrID Attribute,
                                   cudaStreamAttrValue *Value)
    PTX2SPV_PTSZ(cudaStreamGetAttribute);
cudaError_t cudaStreamSetAttribute(cudaStream_t Stream,
                                   cudaStreamAttrID Attribute,
                                   const cudaStreamAttrValue *Value)
    PTX2SPV_PTSZ(cudaStreamSetAttribute);
cudaError_t cudaStreamCopyAttributes(cudaStream_t To, cudaStream_t From)
    PTX2SPV_PTSZ(cudaStreamCopyAttributes);
cudaError_t cudaStreamQuery(cudaStream_t Stream) PTX2SPV_PTSZ(cudaStreamQuery);
cudaError_t cudaStreamSynchronize(cudaStream_t Stream)
    PTX2SPV_PTSZ(cudaStreamSynchronize);
cudaError_t cudaStreamWaitEvent(cudaStream_t Stream, cudaEvent_t Event,
                                unsigned Flags PTX2SPV_DEFAULT(0))
    PTX2SPV_PTSZ(cudaStreamWaitEvent);
cudaError_t cudaStreamAddCallback(cudaStream_t Stream,
                                  cudaStreamCallback_t Callback, void *UserData,
                                  unsigned Flags)
    PTX2SPV_PTSZ(cudaStreamAddCallback);
cudaError_t cudaLaunchHostFunc(cudaStream_t Stream, cudaHostFn_t Function,
                               void *UserData) PTX2SPV_PTSZ(cudaLaunchHostFunc);
cudaError_t
cudaStreamAttachMemAsync(cudaStream_t Stream, void *Pointer,
                         size_t Size PTX2SPV_DEFAULT(0),
                         unsigned Flags PTX2SPV_DEFAULT(cudaMemAttachSingle))
    PTX2SPV_PTSZ(cudaStreamAttachMemAsync);

cudaError_t cudaStreamBeginCapture(cudaStream_t Stream,
                                   enum cudaStreamCaptureMode Mode)
    PTX2SPV_PTSZ(cudaStreamBeginCapture);
cudaError_t
cudaStreamBeginCaptureToGraph(cudaStream_t Stream, cudaGraph_t Graph,
                              const cudaGraphNode_t *After,
                              const cudaGraphEdgeData *Edges, size_t Count,
                              enum cudaStreamCaptureMode Mode)
    PTX2SPV_PTSZ(cudaStreamBeginCaptureToGraph);
cudaError_t cudaStreamEndCapture(cudaStream_t Stream, cudaGraph_t *Graph)
    PTX2SPV_PTSZ(cudaStreamEndCapture);
cudaError_t cudaStreamIsCapturing(cudaStream_t Stream,
                                  enum cudaStreamCaptureStatus *Status)
    PTX2SPV_PTSZ(cudaStreamIsCapturing);
cudaError_t
cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *Mode);

cudaError_t cudaEventCreate(cudaEvent_t *Event);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t *Event, unsigned Flags);
cudaError_t cudaEventDestroy(cudaEvent_t Event);
cudaError_t cudaEventRecord(cudaEvent_t Event,
                            cudaStream_t Stream PTX2SPV_DEFAULT(0))
    PTX2SPV_PTSZ(cudaEventRecord);
cudaError_t cudaEventRecordWithFlags(cudaEvent_t Event,
                                     cudaStream_t Stream PTX2SPV_DEFAULT(0),
                                     unsigned Flags PTX2SPV_DEFAULT(0))
    PTX2SPV_PTSZ(cudaEventRecordWithFlags);
cudaError_t cudaEventQuery(cudaEvent_t Event);
cudaError_t cudaEventSynchronize(cudaEvent_t Event);
cudaError_t cudaEventElapsedTime(float *Milliseconds, cudaEvent_t Start,
                                 cudaEvent_t End);

//===----------------------------------------------------------------------===//
// Kernels and libraries
//===----------------------------------------------------------------------===//

// A `const void *Kernel` is a __global__ function, or a cudaKernel_t.

cudaError_t cudaLaunchKernel(const void *Kernel, dim3 Grid, dim3 Block,
                             void **Arguments, size_t SharedSize,
                             cudaStream_t Stream)
    PTX2SPV_PTSZ(cudaLaunchKernel);
cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *Config,
                                const void *Kernel, void **Arguments)
    PTX2SPV_PTSZ(cudaLaunchKernelExC);
cudaError_t cudaLaunchCooperativeKernel(const void *Kernel, dim3 Grid,
                                        dim3 Block, void **Arguments,
                                        size_t SharedSize, cudaStream_t Stream)
    PTX2SPV_PTSZ(cudaLaunchCooperativeKernel);

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *Attributes,
                                  const void *Kernel);
cudaError_t cudaFuncSetAttribute(const void *Kernel,
                                 enum cudaFuncAttribute Attribute, int Value);
cudaError_t cudaFuncSetCacheConfig(const void *Kernel,
                                   enum cudaFuncCache Config);
cudaError_t cudaFuncSetSharedMemConfig(const void *Kernel,
                                       enum cudaSharedMemConfig Config);
cudaError_t cudaFuncGetName(const char **Name, const void *Kernel);
cudaError_t cudaFuncGetParamInfo(const void *Kernel, size_t Index,
                                 size_t *Offset, size_t *Size);
cudaError_t cudaGetFuncBySymbol(cudaFunction_t *Function, const void *Kernel);
cudaError_t cudaGetKernel(cudaKernel_t *Handle, const void *Kernel);
cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t Kernel,
                                            enum cudaFuncAttribute Attribute,
                                            int Value, int Device);

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *Blocks,
                                                          const void *Kernel,
                                                          int BlockSize,
                                                          size_t SharedSize);
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int *Blocks, const void *Kernel, int BlockSize, size_t SharedSize,
    unsigned Flags);
cudaError_t cudaOccupancyMaxActiveClusters(int *Clusters, const void *Kernel,
                                           const cudaLaunchConfig_t *Config);
cudaError_t
cudaOccupancyMaxPotentialClusterSize(int *Blocks, const void *Kernel,
                                     const cudaLaunchConfig_t *Config);
cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *SharedSize,
                                                      const void *Kernel,
                                                      int Blocks,
                                                      int BlockSize);

cudaError_t cudaLibraryLoadData(cudaLibrary_t *Library, const void *Image,
                                enum cudaJitOption *JitOptions,
                                void **JitValues, unsigned JitCount,
                                enum cudaLibraryOption *Options, void **Values,
                                unsigned Count);
cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t *Library, const char *Path,
                                    enum cudaJitOption *JitOptions,
                                    void **JitValues, unsigned JitCount,
                                    enum cudaLibraryOption *Options,
                                    void **Values, unsigned Count);
cudaError_t cudaLibraryUnload(cudaLibrary_t Library);
cudaError_t cudaLibraryGetKernel(cudaKernel_t *Kernel, cudaLibrary_t Library,
                                 const char *Name);
cudaError_t cudaLibraryGetKernelCount(unsigned *Count, cudaLibrary_t Library);
cudaError_t cudaLibraryEnumerateKernels(cudaKernel_t *Kernels, unsigned Count,
                                        cudaLibrary_t Library);
cudaError_t cudaLibraryGetGlobal(void **Pointer, size_t *Size,
                                 cudaLibrary_t Library, const char *Name);
cudaError_t cudaLibraryGetManaged(void **Pointer, size_t *Size,
                                  cudaLibrary_t Library, const char *Name);

//===----------------------------------------------------------------------===//
// Graphs
//===----------------------------------------------------------------------===//

cudaError_t cudaGraphCreate(cudaGraph_t *Graph, unsigned Flags);
cudaError_t cudaGraphClone(cudaGraph_t *Clone, cudaGraph_t Graph);
cudaError_t cudaGraphDestroy(cudaGraph_t Graph);
cudaError_t cudaGraphDebugDotPrint(cudaGraph_t Graph, const char *Path,
                                   unsigned Flags);
cudaError_t cudaGraphGetNodes(cudaGraph_t Graph, cudaGraphNode_t *Nodes,
                              size_t *Count);
cudaError_t cudaGraphGetRootNodes(cudaGraph_t Graph, cudaGraphNode_t *Nodes,
                                  size_t *Count);
cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *Found,
                                     cudaGraphNode_t Node, cudaGraph_t Clone);
cudaError_t cudaGraphNodeGetType(cudaGraphNode_t Node,
                                 enum cudaGraphNodeType *Type);
cudaError_t cudaGraphDestroyNode(cudaGraphNode_t Node);

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *Node, cudaGraph_t Graph,
                                  const cudaGraphNode_t *After, size_t Count);
cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *Node, cudaGraph_t Graph,
                                   const cudaGraphNode_t *After, size_t Count,
                                   const struct cudaKernelNodeParams *Params);
cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t *Node, cudaGraph_t Graph,
                                   const cudaGraphNode_t *After, size_t Count,
                                   const struct cudaMemcpy3DParms *Params);
cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t *Node, cudaGraph_t Graph,
                                     const cudaGraphNode_t *After, size_t Count,
                                     void *To, const void *From, size_t Size,
                                     enum cudaMemcpyKind Kind);
cudaError_t cudaGraphAddMemcpyNodeToSymbol(
    cudaGraphNode_t *Node, cudaGraph_t Graph, const cudaGraphNode_t *After,
    size_t Count, const void *Symbol, const void *From, size_t Size,
    size_t Offset, enum cudaMemcpyKind Kind);
cudaError_t
cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t *Node, cudaGraph_t Graph,
                                 const cudaGraphNode_t *After, size_t Count,
                                 void *To, const void *Symbol, size_t Size,
                                 size_t Offset, enum cudaMemcpyKind Kind);
cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t *Node, cudaGraph_t Graph,
                                   const cudaGraphNode_t *After, size_t Count,
                                   const struct cudaMemsetParams *Params);
cudaError_t cudaGraphAddHostNode(cudaGraphNode_t *Node, cudaGraph_t Graph,
                                 const cudaGraphNode_t *After, size_t Count,
                                 const struct cudaHostNodeParams *Params);
cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t *Node, cudaGraph_t Graph,
                                       const cudaGraphNode_t *After,
                                       size_t Count, cudaGraph_t Child);
cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t *Node,
                                        cudaGraph_t Graph,
                                        const cudaGraphNode_t *After,
                                        size_t Count, cudaEvent_t Event);
cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t *Node, cudaGraph_t Graph,
                                      const cudaGraphNode_t *After,
                                      size_t Count, cudaEvent_t Event);
cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t *Node, cudaGraph_t Graph,
                                     const cudaGraphNode_t *After, size_t Count,
                                     struct cudaMemAllocNodeParams *Params);
cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t *Node, cudaGraph_t Graph,
                                    const cudaGraphNode_t *After, size_t Count,
                                    void *Pointer);

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t Node,
                                         struct cudaKernelNodeParams *Params);
cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t To,
                                              cudaGraphNode_t From);
cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t Node,
                                            cudaKernelNodeAttrID Attribute,
                                            cudaKernelNodeAttrValue *Value);
cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t Node,
                                         struct cudaMemcpy3DParms *Params);
cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t Node,
                                         struct cudaMemsetParams *Params);
cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t Node,
                                       struct cudaHostNodeParams *Params);
cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t Node,
                                            cudaGraph_t *Child);
cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t Node,
                                             cudaEvent_t *Event);
cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t Node,
                                           cudaEvent_t *Event);
cudaError_t
cudaGraphMemAllocNodeGetParams(cudaGraphNode_t Node,
                               struct cudaMemAllocNodeParams *Params);
/// \p Pointer is really a `void **`.
cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t Node, void *Pointer);

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t Node,
                                   struct cudaGraphNodeParams *Params);
cudaError_t
cudaGraphKernelNodeSetParams(cudaGraphNode_t Node,
                             const struct cudaKernelNodeParams *Params);
cudaError_t
cudaGraphKernelNodeSetAttribute(cudaGraphNode_t Node,
                                cudaKernelNodeAttrID Attribute,
                                const cudaKernelNodeAttrValue *Value);
cudaError_t
cudaGraphMemcpyNodeSetParams(cudaGraphNode_t Node,
                             const struct cudaMemcpy3DParms *Params);
cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t Node, void *To,
                                           const void *From, size_t Size,
                                           enum cudaMemcpyKind Kind);
cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t Node,
                                                 const void *Symbol,
                                                 const void *From, size_t Size,
                                                 size_t Offset,
                                                 enum cudaMemcpyKind Kind);
cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t Node,
                                                   void *To, const void *Symbol,
                                                   size_t Size, size_t Offset,
                                                   enum cudaMemcpyKind Kind);
cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t Node,
                                         const struct cudaMemsetParams *Params);
cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t Node,
                                       const struct cudaHostNodeParams *Params);
cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t Node,
                                             cudaEvent_t Event);
cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t Node,
                                           cudaEvent_t Event);

cudaError_t cudaDeviceGetGraphMemAttribute(
    int Device, enum cudaGraphMemAttributeType Attribute, void *Value);
cudaError_t cudaDeviceSetGraphMemAttribute(
    int Device, enum cudaGraphMemAttributeType Attribute, void *Value);
cudaError_t cudaDeviceGraphMemTrim(int Device);

cudaError_t cudaUserObjectCreate(cudaUserObject_t *Object, void *Pointer,
                                 cudaHostFn_t Destroy, unsigned Count,
                                 unsigned Flags);
cudaError_t cudaUserObjectRetain(cudaUserObject_t Object,
                                 unsigned Count PTX2SPV_DEFAULT(1));
cudaError_t cudaUserObjectRelease(cudaUserObject_t Object,
                                  unsigned Count PTX2SPV_DEFAULT(1));
cudaError_t cudaGraphRetainUserObject(cudaGraph_t Graph,
                                      cudaUserObject_t Object,
                                      unsigned Count PTX2SPV_DEFAULT(1),
                                      unsigned Flags PTX2SPV_DEFAULT(0));
cudaError_t cudaGraphReleaseUserObject(cudaGraph_t Graph,
                                       cudaUserObject_t Object,
                                       unsigned Count PTX2SPV_DEFAULT(1));

//===----------------------------------------------------------------------===//
// Executable graphs
//===----------------------------------------------------------------------===//

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *Exec, cudaGraph_t Graph,
                                 unsigned long long Flags PTX2SPV_DEFAULT(0));
cudaError_t
cudaGraphInstantiateWithFlags(cudaGraphExec_t *Exec, cudaGraph_t Graph,
                              unsigned long long Flags PTX2SPV_DEFAULT(0));
cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t *Exec,
                                           cudaGraph_t Graph,
                                           cudaGraphInstantiateParams *Params)
    PTX2SPV_PTSZ(cudaGraphInstantiateWithParams);
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t Exec);
cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t Exec,
                                  unsigned long long *Flags);
cudaError_t cudaGraphUpload(cudaGraphExec_t Exec, cudaStream_t Stream)
    PTX2SPV_PTSZ(cudaGraphUpload);
cudaError_t cudaGraphLaunch(cudaGraphExec_t Exec, cudaStream_t Stream)
    PTX2SPV_PTSZ(cudaGraphLaunch);

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t Exec, cudaGraph_t Graph,
                                cudaGraphExecUpdateResultInfo *Result);
cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t Exec, cudaGraphNode_t Node,
                                    unsigned *Enabled);
cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t Exec, cudaGraphNode_t Node,
                                    unsigned Enabled);
cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t Exec,
                                       cudaGraphNode_t Node,
                                       struct cudaGraphNodeParams *Params);
cudaError_t
cudaGraphExecKernelNodeSetParams(cudaGraphExec_t Exec, cudaGraphNode_t Node,
                                 const struct cudaKernelNodeParams *Params);
cudaError_t
cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t Exec, cudaGraphNode_t Node,
                                 const struct cudaMemcpy3DParms *Params);
cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t Exec,
                                               cudaGraphNode_t Node, void *To,
                                               const void *From, size_t Size,
                                               enum cudaMemcpyKind Kind);
cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(
    cudaGraphExec_t Exec, cudaGraphNode_t Node, const void *Symbol,
    const void *From, size_t Size, size_t Offset, enum cudaMemcpyKind Kind);
cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(
    cudaGraphExec_t Exec, cudaGraphNode_t Node, void *To, const void *Symbol,
    size_t Size, size_t Offset, enum cudaMemcpyKind Kind);
cudaError_t
cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t Exec, cudaGraphNode_t Node,
                                 const struct cudaMemsetParams *Params);
cudaError_t
cudaGraphExecHostNodeSetParams(cudaGraphExec_t Exec, cudaGraphNode_t Node,
                               const struct cudaHostNodeParams *Params);
cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t Exec,
                                                 cudaGraphNode_t Node,
                                                 cudaGraph_t Child);
cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t Exec,
                                                 cudaGraphNode_t Node,
                                                 cudaEvent_t Event);
cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t Exec,
                                               cudaGraphNode_t Node,
                                               cudaEvent_t Event);

//===----------------------------------------------------------------------===//
// Calls that CUDA 13 changed
//===----------------------------------------------------------------------===//

// CUDA 12 has CUDA 13's form of each under a suffix.
#if CUDART_VERSION < 13000
#define PTX2SPV_LATEST(Name, Suffix) Name##Suffix
#else
#define PTX2SPV_LATEST(Name, Suffix) Name
#endif

cudaError_t PTX2SPV_LATEST(cudaMemAdvise, _v2)(const void *Pointer, size_t Size,
                                               enum cudaMemoryAdvise Advice,
                                               struct cudaMemLocation Location);
cudaError_t PTX2SPV_LATEST(cudaMemPrefetchAsync,
                           _v2)(const void *Pointer, size_t Size,
                                struct cudaMemLocation Location, unsigned Flags,
                                cudaStream_t Stream PTX2SPV_DEFAULT(0))
    PTX2SPV_PTSZ(PTX2SPV_LATEST(cudaMemPrefetchAsync, _v2));
cudaError_t PTX2SPV_LATEST(cudaStreamGetCaptureInfo, _v3)(
    cudaStream_t Stream, enum cudaStreamCaptureStatus *Status,
    unsigned long long *Id PTX2SPV_DEFAULT(0),
    cudaGraph_t *Graph PTX2SPV_DEFAULT(0),
    const cudaGraphNode_t **After PTX2SPV_DEFAULT(0),
    const cudaGraphEdgeData **Edges PTX2SPV_DEFAULT(0),
    size_t *Count PTX2SPV_DEFAULT(0))
    PTX2SPV_PTSZ(PTX2SPV_LATEST(cudaStreamGetCaptureInfo, _v3));
cudaError_t PTX2SPV_LATEST(cudaStreamUpdateCaptureDependencies,
                           _v2)(cudaStream_t Stream, cudaGraphNode_t *After,
                                const cudaGraphEdgeData *Edges, size_t Count,
                                unsigned Flags PTX2SPV_DEFAULT(0))
    PTX2SPV_PTSZ(PTX2SPV_LATEST(cudaStreamUpdateCaptureDependencies, _v2));
cudaError_t PTX2SPV_LATEST(cudaGraphAddNode,
                           _v2)(cudaGraphNode_t *Node, cudaGraph_t Graph,
                                const cudaGraphNode_t *After,
                                const cudaGraphEdgeData *Edges, size_t Count,
                                struct cudaGraphNodeParams *Params);
cudaError_t PTX2SPV_LATEST(cudaGraphAddDependencies,
                           _v2)(cudaGraph_t Graph, const cudaGraphNode_t *From,
                                const cudaGraphNode_t *To,
                                const cudaGraphEdgeData *Edges, size_t Count);
cudaError_t PTX2SPV_LATEST(cudaGraphRemoveDependencies,
                           _v2)(cudaGraph_t Graph, const cudaGraphNode_t *From,
                                const cudaGraphNode_t *To,
                                const cudaGraphEdgeData *Edges, size_t Count);
cudaError_t PTX2SPV_LATEST(cudaGraphGetEdges,
                           _v2)(cudaGraph_t Graph, cudaGraphNode_t *From,
                                cudaGraphNode_t *To, cudaGraphEdgeData *Edges,
                                size_t *Count);
cudaError_t PTX2SPV_LATEST(cudaGraphNodeGetDependencies,
                           _v2)(cudaGraphNode_t Node, cudaGraphNode_t *Nodes,
                                cudaGraphEdgeData *Edges, size_t *Count);
cudaError_t PTX2SPV_LATEST(cudaGraphNodeGetDependentNodes,
                           _v2)(cudaGraphNode_t Node, cudaGraphNode_t *Nodes,
                                cudaGraphEdgeData *Edges, size_t *Count);

#if CUDART_VERSION < 13000
cudaError_t cudaMemAdvise(const void *Pointer, size_t Size,
                          enum cudaMemoryAdvise Advice, int Device);
cudaError_t cudaMemPrefetchAsync(const void *Pointer, size_t Size, int Device,
                                 cudaStream_t Stream PTX2SPV_DEFAULT(0))
    PTX2SPV_PTSZ(cudaMemPrefetchAsync);
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t Stream,
                                     enum cudaStreamCaptureStatus *Status,
                                     unsigned long long *Id)
    PTX2SPV_PTSZ(cudaStreamGetCaptureInfo);
cudaError_t cudaStreamGetCaptureInfo_v2(
    cudaStream_t Stream, enum cudaStreamCaptureStatus *Status,
    unsigned long long *Id PTX2SPV_DEFAULT(0),
    cudaGraph_t *Graph PTX2SPV_DEFAULT(0),
    const cudaGraphNode_t **After PTX2SPV_DEFAULT(0),
    size_t *Count PTX2SPV_DEFAULT(0)) PTX2SPV_PTSZ(cudaStreamGetCaptureInfo_v2);
cudaError_t
cudaStreamUpdateCaptureDependencies(cudaStream_t Stream, cudaGraphNode_t *After,
                                    size_t Count,
                                    unsigned Flags PTX2SPV_DEFAULT(0))
    PTX2SPV_PTSZ(cudaStreamUpdateCaptureDependencies);
cudaError_t cudaGraphAddNode(cudaGraphNode_t *Node, cudaGraph_t Graph,
                             const cudaGraphNode_t *After, size_t Count,
                             struct cudaGraphNodeParams *Params);
cudaError_t cudaGraphAddDependencies(cudaGraph_t Graph,
                                     const cudaGraphNode_t *From,
                                     const cudaGraphNode_t *To, size_t Count);
cudaError_t cudaGraphRemoveDependencies(cudaGraph_t Graph,
                                        const cudaGraphNode_t *From,
                                        const cudaGraphNode_t *To,
                                        size_t Count);
cudaError_t cudaGraphGetEdges(cudaGraph_t Graph, cudaGraphNode_t *From,
                              cudaGraphNode_t *To, size_t *Count);
cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t Node,
                                         cudaGraphNode_t *Nodes, size_t *Count);
cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t Node,
                                           cudaGraphNode_t *Nodes,
                                           size_t *Count);
cudaError_t cudaGetDeviceProperties_v2(struct cudaDeviceProp *Properties,
                                       int Device);
cudaError_t cudaEventElapsedTime_v2(float *Milliseconds, cudaEvent_t Start,
                                    cudaEvent_t End);

cudaError_t cudaThreadExit(void);
cudaError_t cudaThreadSynchronize(void);
cudaError_t cudaThreadGetLimit(size_t *Value, enum cudaLimit Limit);
cudaError_t cudaThreadSetLimit(enum cudaLimit Limit, size_t Value);
cudaError_t cudaThreadGetCacheConfig(enum cudaFuncCache *Config);
cudaError_t cudaThreadSetCacheConfig(enum cudaFuncCache Config);

// Without the suffix, these symbols are CUDA 11's.
#define cudaGetDeviceProperties cudaGetDeviceProperties_v2
#define cudaStreamGetCaptureInfo cudaStreamGetCaptureInfo_v2
#endif

//===----------------------------------------------------------------------===//
// What Clang looks up for <<<...>>>
//===----------------------------------------------------------------------===//

cudaError_t cudaLaunchKernel_ptsz(const void *Kernel, dim3 Grid, dim3 Block,
                                  void **Arguments, size_t SharedSize,
                                  cudaStream_t Stream);

#if defined(__cplusplus) && defined(CUDA_API_PER_THREAD_DEFAULT_STREAM)
// Clang's stubs call cudaLaunchKernel whatever its label, so the default stream
// is chosen here.
unsigned __ptx2spvPushCallConfiguration(
    dim3 Grid, dim3 Block, size_t SharedSize,
    cudaStream_t Stream) __asm__("__cudaPushCallConfiguration");
static inline unsigned __cudaPushCallConfiguration(dim3 Grid, dim3 Block = 1,
                                                   size_t SharedSize = 0,
                                                   cudaStream_t Stream = 0) {
  return __ptx2spvPushCallConfiguration(Grid, Block, SharedSize,
                                        Stream ? Stream : cudaStreamPerThread);
}
#else
unsigned __cudaPushCallConfiguration(dim3 Grid, dim3 Block PTX2SPV_DEFAULT(1),
                                     size_t SharedSize PTX2SPV_DEFAULT(0),
                                     cudaStream_t Stream PTX2SPV_DEFAULT(0));
#endif

// Clang uses this instead if it knows of no toolkit's version.
cudaError_t cudaConfigureCall(dim3 Grid, dim3 Block,
                              size_t SharedSize PTX2SPV_DEFAULT(0),
                              cudaStream_t Stream PTX2SPV_DEFAULT(0));
cudaError_t cudaSetupArgument(const void *Argument, size_t Size, size_t Offset);
cudaError_t cudaLaunch(const void *Kernel);

#ifdef __cplusplus
} // extern "C"
#endif

static inline struct cudaPitchedPtr
make_cudaPitchedPtr(void *Pointer, size_t Pitch, size_t Width, size_t Height) {
  struct cudaPitchedPtr Result = {Pointer, Pitch, Width, Height};
  return Result;
}

static inline struct cudaPos make_cudaPos(size_t X, size_t Y, size_t Z) {
  struct cudaPos Result = {X, Y, Z};
  return Result;
}

static inline struct cudaExtent make_cudaExtent(size_t Width, size_t Height,
                                                size_t Depth) {
  struct cudaExtent Result = {Width, Height, Depth};
  return Result;
}

#undef PTX2SPV_DEFAULT
#undef PTX2SPV_LATEST
#undef PTX2SPV_PTDS
#undef PTX2SPV_PTSZ
#undef PTX2SPV_TWIN

#endif // PTX2SPV_CUDA_CUDA_RUNTIME_API_H
