//===- Properties.cpp - A device's attributes as one struct ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CallDriver.h"
#include "Calls.h"
#include <cstring>

using namespace ptx2spv::cudart;

namespace {
/// Reads attributes into fields, and keeps the first failure.
struct Reader {
  template <class T> void operator()(T &Field, cudaDeviceAttr Attribute) {
    int Value = 0;
    if (!Result)
      Result = callDriver(cuDeviceGetAttribute, &Value, Attribute, Device);
    Field = Value;
  }

  template <size_t N>
  void operator()(int (&Fields)[N], const cudaDeviceAttr (&Attributes)[N]) {
    for (size_t I = 0; I < N; ++I)
      (*this)(Fields[I], Attributes[I]);
  }

  CUdevice Device;
  Status Result = cudaSuccess;
};
} // namespace

static void readImageLimits(Reader &Read, cudaDeviceProp &P) {
  Read(P.textureAlignment, cudaDevAttrTextureAlignment);
  Read(P.texturePitchAlignment, cudaDevAttrTexturePitchAlignment);
  Read(P.maxTexture1D, cudaDevAttrMaxTexture1DWidth);
  Read(P.maxTexture1DMipmap, cudaDevAttrMaxTexture1DMipmappedWidth);
  Read(P.maxTexture2D,
       {cudaDevAttrMaxTexture2DWidth, cudaDevAttrMaxTexture2DHeight});
  Read(P.maxTexture2DMipmap, {cudaDevAttrMaxTexture2DMipmappedWidth,
                              cudaDevAttrMaxTexture2DMipmappedHeight});
  Read(P.maxTexture2DLinear,
       {cudaDevAttrMaxTexture2DLinearWidth, cudaDevAttrMaxTexture2DLinearHeight,
        cudaDevAttrMaxTexture2DLinearPitch});
  Read(P.maxTexture2DGather, {cudaDevAttrMaxTexture2DGatherWidth,
                              cudaDevAttrMaxTexture2DGatherHeight});
  Read(P.maxTexture3D,
       {cudaDevAttrMaxTexture3DWidth, cudaDevAttrMaxTexture3DHeight,
        cudaDevAttrMaxTexture3DDepth});
  Read(P.maxTexture3DAlt,
       {cudaDevAttrMaxTexture3DWidthAlt, cudaDevAttrMaxTexture3DHeightAlt,
        cudaDevAttrMaxTexture3DDepthAlt});
  Read(P.maxTextureCubemap, cudaDevAttrMaxTextureCubemapWidth);
  Read(P.maxTexture1DLayered, {cudaDevAttrMaxTexture1DLayeredWidth,
                               cudaDevAttrMaxTexture1DLayeredLayers});
  Read(P.maxTexture2DLayered, {cudaDevAttrMaxTexture2DLayeredWidth,
                               cudaDevAttrMaxTexture2DLayeredHeight,
                               cudaDevAttrMaxTexture2DLayeredLayers});
  Read(P.maxTextureCubemapLayered, {cudaDevAttrMaxTextureCubemapLayeredWidth,
                                    cudaDevAttrMaxTextureCubemapLayeredLayers});
  Read(P.maxSurface1D, cudaDevAttrMaxSurface1DWidth);
  Read(P.maxSurface2D,
       {cudaDevAttrMaxSurface2DWidth, cudaDevAttrMaxSurface2DHeight});
  Read(P.maxSurface3D,
       {cudaDevAttrMaxSurface3DWidth, cudaDevAttrMaxSurface3DHeight,
        cudaDevAttrMaxSurface3DDepth});
  Read(P.maxSurface1DLayered, {cudaDevAttrMaxSurface1DLayeredWidth,
                               cudaDevAttrMaxSurface1DLayeredLayers});
  Read(P.maxSurface2DLayered, {cudaDevAttrMaxSurface2DLayeredWidth,
                               cudaDevAttrMaxSurface2DLayeredHeight,
                               cudaDevAttrMaxSurface2DLayeredLayers});
  Read(P.maxSurfaceCubemap, cudaDevAttrMaxSurfaceCubemapWidth);
  Read(P.maxSurfaceCubemapLayered, {cudaDevAttrMaxSurfaceCubemapLayeredWidth,
                                    cudaDevAttrMaxSurfaceCubemapLayeredLayers});
  Read(P.surfaceAlignment, cudaDevAttrSurfaceAlignment);
}

static void readCommonFields(Reader &Read, cudaDeviceProp &P) {
  Read(P.sharedMemPerBlock, cudaDevAttrMaxSharedMemoryPerBlock);
  Read(P.regsPerBlock, cudaDevAttrMaxRegistersPerBlock);
  Read(P.warpSize, cudaDevAttrWarpSize);
  Read(P.memPitch, cudaDevAttrMaxPitch);
  Read(P.maxThreadsPerBlock, cudaDevAttrMaxThreadsPerBlock);
  Read(P.maxThreadsDim, {cudaDevAttrMaxBlockDimX, cudaDevAttrMaxBlockDimY,
                         cudaDevAttrMaxBlockDimZ});
  Read(P.maxGridSize, {cudaDevAttrMaxGridDimX, cudaDevAttrMaxGridDimY,
                       cudaDevAttrMaxGridDimZ});
  Read(P.totalConstMem, cudaDevAttrTotalConstantMemory);
  Read(P.major, cudaDevAttrComputeCapabilityMajor);
  Read(P.minor, cudaDevAttrComputeCapabilityMinor);
  Read(P.multiProcessorCount, cudaDevAttrMultiProcessorCount);
  Read(P.integrated, cudaDevAttrIntegrated);
  Read(P.canMapHostMemory, cudaDevAttrCanMapHostMemory);
  Read(P.concurrentKernels, cudaDevAttrConcurrentKernels);
  Read(P.ECCEnabled, cudaDevAttrEccEnabled);
  Read(P.pciBusID, cudaDevAttrPciBusId);
  Read(P.pciDeviceID, cudaDevAttrPciDeviceId);
  Read(P.pciDomainID, cudaDevAttrPciDomainId);
  Read(P.tccDriver, cudaDevAttrTccDriver);
  Read(P.asyncEngineCount, cudaDevAttrAsyncEngineCount);
  Read(P.unifiedAddressing, cudaDevAttrUnifiedAddressing);
  Read(P.memoryBusWidth, cudaDevAttrGlobalMemoryBusWidth);
  Read(P.l2CacheSize, cudaDevAttrL2CacheSize);
  Read(P.persistingL2CacheMaxSize, cudaDevAttrMaxPersistingL2CacheSize);
  Read(P.maxThreadsPerMultiProcessor, cudaDevAttrMaxThreadsPerMultiProcessor);
  Read(P.streamPrioritiesSupported, cudaDevAttrStreamPrioritiesSupported);
  Read(P.globalL1CacheSupported, cudaDevAttrGlobalL1CacheSupported);
  Read(P.localL1CacheSupported, cudaDevAttrLocalL1CacheSupported);
  Read(P.sharedMemPerMultiprocessor,
       cudaDevAttrMaxSharedMemoryPerMultiprocessor);
  Read(P.regsPerMultiprocessor, cudaDevAttrMaxRegistersPerMultiprocessor);
  Read(P.managedMemory, cudaDevAttrManagedMemory);
  Read(P.isMultiGpuBoard, cudaDevAttrIsMultiGpuBoard);
  Read(P.multiGpuBoardGroupID, cudaDevAttrMultiGpuBoardGroupID);
  Read(P.hostNativeAtomicSupported, cudaDevAttrHostNativeAtomicSupported);
  Read(P.pageableMemoryAccess, cudaDevAttrPageableMemoryAccess);
  Read(P.concurrentManagedAccess, cudaDevAttrConcurrentManagedAccess);
  Read(P.computePreemptionSupported, cudaDevAttrComputePreemptionSupported);
  Read(P.canUseHostPointerForRegisteredMem,
       cudaDevAttrCanUseHostPointerForRegisteredMem);
  Read(P.cooperativeLaunch, cudaDevAttrCooperativeLaunch);
  Read(P.sharedMemPerBlockOptin, cudaDevAttrMaxSharedMemoryPerBlockOptin);
  Read(P.pageableMemoryAccessUsesHostPageTables,
       cudaDevAttrPageableMemoryAccessUsesHostPageTables);
  Read(P.directManagedMemAccessFromHost,
       cudaDevAttrDirectManagedMemAccessFromHost);
  Read(P.maxBlocksPerMultiProcessor, cudaDevAttrMaxBlocksPerMultiprocessor);
  Read(P.accessPolicyMaxWindowSize, cudaDevAttrMaxAccessPolicyWindowSize);
  Read(P.reservedSharedMemPerBlock, cudaDevAttrReservedSharedMemoryPerBlock);
  Read(P.hostRegisterSupported, cudaDevAttrHostRegisterSupported);
  Read(P.sparseCudaArraySupported, cudaDevAttrSparseCudaArraySupported);
  Read(P.hostRegisterReadOnlySupported,
       cudaDevAttrHostRegisterReadOnlySupported);
  Read(P.timelineSemaphoreInteropSupported,
       cudaDevAttrTimelineSemaphoreInteropSupported);
  Read(P.memoryPoolsSupported, cudaDevAttrMemoryPoolsSupported);
  Read(P.gpuDirectRDMASupported, cudaDevAttrGPUDirectRDMASupported);
  Read(P.gpuDirectRDMAFlushWritesOptions,
       cudaDevAttrGPUDirectRDMAFlushWritesOptions);
  Read(P.gpuDirectRDMAWritesOrdering, cudaDevAttrGPUDirectRDMAWritesOrdering);
  Read(P.memoryPoolSupportedHandleTypes,
       cudaDevAttrMemoryPoolSupportedHandleTypes);
  Read(P.deferredMappingCudaArraySupported,
       cudaDevAttrDeferredMappingCudaArraySupported);
  Read(P.ipcEventSupported, cudaDevAttrIpcEventSupport);
  Read(P.clusterLaunch, cudaDevAttrClusterLaunch);
}

static void readVersionsOwnFields(Reader &Read, cudaDeviceProp &P) {
#if CUDART_VERSION < 13000
  Read(P.clockRate, cudaDevAttrClockRate);
  Read(P.deviceOverlap, cudaDevAttrGpuOverlap);
  Read(P.kernelExecTimeoutEnabled, cudaDevAttrKernelExecTimeout);
  Read(P.computeMode, cudaDevAttrComputeMode);
  Read(P.maxTexture1DLinear, cudaDevAttrMaxTexture1DLinearWidth);
  Read(P.memoryClockRate, cudaDevAttrMemoryClockRate);
  Read(P.singleToDoublePrecisionPerfRatio,
       cudaDevAttrSingleToDoublePrecisionPerfRatio);
  Read(P.cooperativeMultiDeviceLaunch, cudaDevAttrCooperativeMultiDeviceLaunch);
#else
  Read(P.deviceNumaConfig, cudaDevAttrNumaConfig);
  Read(P.deviceNumaId, cudaDevAttrNumaId);
  Read(P.mpsEnabled, cudaDevAttrMpsEnabled);
  Read(P.hostNumaId, cudaDevAttrHostNumaId);
  Read(P.gpuPciDeviceID, cudaDevAttrGpuPciDeviceId);
  Read(P.gpuPciSubsystemID, cudaDevAttrGpuPciSubsystemId);
  Read(P.hostNumaMultinodeIpcSupported,
       cudaDevAttrHostNumaMultinodeIpcSupported);
#endif
}

static Status readProperties(cudaDeviceProp &P, CUdevice Device) {
  if (Status S = cuDeviceGetName(P.name, sizeof(P.name), Device))
    return S;
  if (Status S = cuDeviceGetUuid(&P.uuid, Device))
    return S;
  if (Status S = cuDeviceTotalMem(&P.totalGlobalMem, Device))
    return S;
  Reader Read{Device};
  readImageLimits(Read, P);
  readCommonFields(Read, P);
  readVersionsOwnFields(Read, P);
  return Read.Result;
}

/// Fills the first \p Size bytes of \p Properties.
static Status getProperties(cudaDeviceProp *Properties, size_t Size,
                            int Device) {
  if (!Properties)
    return cudaErrorInvalidValue;
  cudaDeviceProp All = {};
  if (Status S = readProperties(All, Device))
    return S;
  std::memcpy(Properties, &All, Size);
  return cudaSuccess;
}

#if CUDART_VERSION < 13000
/// The caller may have CUDA 11's struct, which is the start of CUDA 12's.
Status impl::cudaGetDeviceProperties(cudaDeviceProp *Properties, int Device) {
  return getProperties(Properties,
                       offsetof(cudaDeviceProp, hostRegisterSupported), Device);
}

Status impl::cudaGetDeviceProperties_v2(cudaDeviceProp *Properties,
                                        int Device) {
  return getProperties(Properties, sizeof(*Properties), Device);
}
#else
Status impl::cudaGetDeviceProperties(cudaDeviceProp *Properties, int Device) {
  return getProperties(Properties, sizeof(*Properties), Device);
}
#endif
