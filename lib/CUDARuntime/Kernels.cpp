//===- Kernels.cpp - The attributes and occupancy of kernels --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CallDriver.h"
#include "Calls.h"
#include "Registry.h"

using namespace ptx2spv::cudart;

namespace {
/// Marks the argument of callOnKernel that the driver wants as a CUfunction.
struct FunctionHere {};
} // namespace

template <class T> static T substitute(T Argument, CUfunction) {
  return Argument;
}
static CUfunction substitute(FunctionHere, CUfunction Function) {
  return Function;
}

template <class DriverFn, class... Ts>
static Status callOnKernel(const void *Kernel, DriverFn Call, Ts... Arguments) {
  CUfunction Function;
  if (Status S = findFunction(Function, Kernel))
    return S;
  return callDriver(Call, substitute(Arguments, Function)...);
}

Status impl::cudaGetKernel(cudaKernel_t *Handle, const void *Kernel) {
  return Handle ? findKernel(*Handle, Kernel) : cudaErrorInvalidValue;
}

Status impl::cudaGetFuncBySymbol(cudaFunction_t *Function, const void *Kernel) {
  return Function ? findFunction(*Function, Kernel) : cudaErrorInvalidValue;
}

Status impl::cudaFuncGetAttributes(cudaFuncAttributes *Attributes,
                                   const void *Kernel) {
  if (!Attributes)
    return cudaErrorInvalidValue;
  CUfunction Function;
  Status Result = findFunction(Function, Kernel);
  auto Read = [&](auto &Field, CUfunction_attribute Attribute) {
    int Value = 0;
    if (!Result)
      Result = cuFuncGetAttribute(&Value, Attribute, Function);
    Field = Value;
  };
  cudaFuncAttributes &A = *Attributes = {};
  Read(A.sharedSizeBytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
  Read(A.constSizeBytes, CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES);
  Read(A.localSizeBytes, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
  Read(A.maxThreadsPerBlock, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  Read(A.numRegs, CU_FUNC_ATTRIBUTE_NUM_REGS);
  Read(A.ptxVersion, CU_FUNC_ATTRIBUTE_PTX_VERSION);
  Read(A.binaryVersion, CU_FUNC_ATTRIBUTE_BINARY_VERSION);
  Read(A.cacheModeCA, CU_FUNC_ATTRIBUTE_CACHE_MODE_CA);
  Read(A.maxDynamicSharedSizeBytes,
       CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
  Read(A.preferredShmemCarveout,
       CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT);
  Read(A.requiredClusterWidth, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH);
  Read(A.requiredClusterHeight, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT);
  Read(A.requiredClusterDepth, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH);
  Read(A.clusterSchedulingPolicyPreference,
       CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE);
  Read(A.nonPortableClusterSizeAllowed,
       CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED);
  return Result;
}

Status impl::cudaFuncSetAttribute(const void *Kernel,
                                  cudaFuncAttribute Attribute, int Value) {
  return callOnKernel(Kernel, cuFuncSetAttribute, FunctionHere(), Attribute,
                      Value);
}

Status impl::cudaKernelSetAttributeForDevice(cudaKernel_t Kernel,
                                             cudaFuncAttribute Attribute,
                                             int Value, int Device) {
  return callDriver(cuKernelSetAttribute, Attribute, Value, Kernel, Device);
}

Status impl::cudaFuncSetCacheConfig(const void *Kernel, cudaFuncCache Config) {
  return callOnKernel(Kernel, cuFuncSetCacheConfig, FunctionHere(), Config);
}

Status impl::cudaFuncSetSharedMemConfig(const void *Kernel,
                                        cudaSharedMemConfig Config) {
  return callOnKernel(Kernel, cuFuncSetSharedMemConfig, FunctionHere(), Config);
}

Status impl::cudaFuncGetName(const char **Name, const void *Kernel) {
  return callOnKernel(Kernel, cuFuncGetName, Name, FunctionHere());
}

Status impl::cudaFuncGetParamInfo(const void *Kernel, size_t Index,
                                  size_t *Offset, size_t *Size) {
  return callOnKernel(Kernel, cuFuncGetParamInfo, FunctionHere(), Index, Offset,
                      Size);
}

Status impl::cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *Blocks,
                                                           const void *Kernel,
                                                           int BlockSize,
                                                           size_t SharedSize) {
  return impl::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
      Blocks, Kernel, BlockSize, SharedSize, cudaOccupancyDefault);
}

Status impl::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int *Blocks, const void *Kernel, int BlockSize, size_t SharedSize,
    unsigned Flags) {
  return callOnKernel(Kernel,
                      cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
                      Blocks, FunctionHere(), BlockSize, SharedSize, Flags);
}

Status impl::cudaOccupancyAvailableDynamicSMemPerBlock(size_t *SharedSize,
                                                       const void *Kernel,
                                                       int Blocks,
                                                       int BlockSize) {
  return callOnKernel(Kernel, cuOccupancyAvailableDynamicSMemPerBlock,
                      SharedSize, FunctionHere(), Blocks, BlockSize);
}
