//===- CallDriver.h - Passing the runtime's types on ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Most of the runtime's types are the driver's under another name. Those pairs
// are listed here, so that any other cast fails to compile.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_CUDARUNTIME_CALLDRIVER_H
#define PTX2SPV_LIB_CUDARUNTIME_CALLDRIVER_H

#include "Status.h"
#include <bit>
#include <type_traits>

namespace ptx2spv::cudart {

template <class Ours, class Drivers> constexpr bool Alike = false;

#define ALIKE(Ours, Drivers)                                                   \
  static_assert(sizeof(Ours) == sizeof(Drivers));                              \
  template <> inline constexpr bool Alike<Ours, Drivers> = true;
ALIKE(void *, CUdeviceptr)
ALIKE(const void *, CUdeviceptr)
ALIKE(unsigned long long, unsigned long)
ALIKE(cudaArray_const_t, CUarray)
ALIKE(cudaArray_t, CUarray)
ALIKE(cudaDeviceAttr, CUdevice_attribute)
ALIKE(cudaDriverEntryPointQueryResult, CUdriverProcAddressQueryResult)
ALIKE(cudaFuncAttribute, CUfunction_attribute)
ALIKE(cudaFuncCache, CUfunc_cache)
ALIKE(cudaGraphEdgeData, CUgraphEdgeData)
ALIKE(cudaGraphExecUpdateResultInfo, CUgraphExecUpdateResultInfo)
ALIKE(cudaGraphInstantiateParams, CUDA_GRAPH_INSTANTIATE_PARAMS)
ALIKE(cudaGraphMemAttributeType, CUgraphMem_attribute)
ALIKE(cudaGraphNodeType, CUgraphNodeType)
ALIKE(cudaHostNodeParams, CUDA_HOST_NODE_PARAMS)
ALIKE(cudaJitOption, CUjit_option)
ALIKE(cudaLaunchAttribute, CUlaunchAttribute)
ALIKE(cudaLaunchAttributeID, CUlaunchAttributeID)
ALIKE(cudaLaunchAttributeValue, CUlaunchAttributeValue)
ALIKE(cudaLibraryOption, CUlibraryOption)
ALIKE(cudaLimit, CUlimit)
ALIKE(cudaMemAccessDesc, CUmemAccessDesc)
ALIKE(cudaMemAccessFlags, CUmemAccess_flags)
ALIKE(cudaMemAllocNodeParams, CUDA_MEM_ALLOC_NODE_PARAMS)
ALIKE(cudaMemAllocationType, CUmemAllocationType)
ALIKE(cudaMemLocation, CUmemLocation)
ALIKE(cudaMemPoolAttr, CUmemPool_attribute)
ALIKE(cudaMemPoolProps, CUmemPoolProps)
ALIKE(cudaMemRangeAttribute, CUmem_range_attribute)
ALIKE(cudaMemcpy3DBatchOp, CUDA_MEMCPY3D_BATCH_OP)
ALIKE(cudaMemcpyAttributes, CUmemcpyAttributes)
ALIKE(cudaMemoryAdvise, CUmem_advise)
ALIKE(cudaMemsetParams, CUDA_MEMSET_NODE_PARAMS)
ALIKE(cudaMipmappedArray_const_t, CUmipmappedArray)
ALIKE(cudaMipmappedArray_t, CUmipmappedArray)
ALIKE(cudaResourceType, CUresourcetype)
ALIKE(cudaSharedMemConfig, CUsharedconfig)
ALIKE(cudaStreamCallback_t, CUstreamCallback)
ALIKE(cudaStreamCaptureMode, CUstreamCaptureMode)
ALIKE(cudaStreamCaptureStatus, CUstreamCaptureStatus)
#undef ALIKE

template <class Ours, class Drivers>
constexpr bool Alike<Ours *, Drivers *> =
    Alike<std::remove_const_t<Ours>, std::remove_const_t<Drivers>>;

template <class Drivers, class Ours> Drivers toDriver(Ours Value) {
  if constexpr (Alike<Ours, Drivers>)
    return std::bit_cast<Drivers>(Value);
  else
    return Value;
}

template <class... Params, class... Ts>
Status callDriver(CUresult (*Function)(Params...), Ts... Arguments) {
  return Function(toDriver<Params>(Arguments)...);
}

} // namespace ptx2spv::cudart

#endif // PTX2SPV_LIB_CUDARUNTIME_CALLDRIVER_H
