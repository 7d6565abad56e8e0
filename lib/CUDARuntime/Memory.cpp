//===- Memory.cpp - Allocations -------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Unlike the driver, the runtime allocates nothing as a null pointer, and frees
// that.
//
//===----------------------------------------------------------------------===//

#include "CallDriver.h"
#include "Calls.h"
#include <iterator>

using namespace ptx2spv::cudart;

/// For a driver's call that starts with a pointer and a size.
template <class Function, class... Ts>
static Status allocate(Function Allocate, void **Pointer, size_t Size,
                       Ts... Rest) {
  if (!Pointer)
    return cudaErrorInvalidValue;
  *Pointer = nullptr;
  return Size ? callDriver(Allocate, Pointer, Size, Rest...) : cudaSuccess;
}

Status impl::cudaMalloc(void **Pointer, size_t Size) {
  return allocate(cuMemAlloc, Pointer, Size);
}

Status impl::cudaMallocManaged(void **Pointer, size_t Size, unsigned Flags) {
  return allocate(cuMemAllocManaged, Pointer, Size, Flags);
}

Status impl::cudaMallocHost(void **Pointer, size_t Size) {
  return impl::cudaHostAlloc(Pointer, Size, cudaHostAllocDefault);
}

Status impl::cudaHostAlloc(void **Pointer, size_t Size, unsigned Flags) {
  return allocate(cuMemHostAlloc, Pointer, Size, Flags);
}

Status impl::cudaMallocAsync(void **Pointer, size_t Size, cudaStream_t Stream) {
  return allocate(cuMemAllocAsync, Pointer, Size, Stream);
}

Status impl::cudaMallocFromPoolAsync(void **Pointer, size_t Size,
                                     cudaMemPool_t Pool, cudaStream_t Stream) {
  return allocate(cuMemAllocFromPoolAsync, Pointer, Size, Pool, Stream);
}

Status impl::cudaMallocPitch(void **Pointer, size_t *Pitch, size_t Width,
                             size_t Height) {
  if (!Pointer || !Pitch)
    return cudaErrorInvalidValue;
  *Pointer = nullptr;
  *Pitch = 0;
  if (!Width || !Height)
    return cudaSuccess;
  constexpr unsigned WidestAccess = 16;
  return callDriver(cuMemAllocPitch, Pointer, Pitch, Width, Height,
                    WidestAccess);
}

Status impl::cudaMalloc3D(cudaPitchedPtr *Pointer, cudaExtent Extent) {
  if (!Pointer)
    return cudaErrorInvalidValue;
  size_t Rows;
  if (__builtin_mul_overflow(Extent.height, Extent.depth, &Rows))
    return cudaErrorMemoryAllocation;
  Pointer->xsize = Extent.width;
  Pointer->ysize = Extent.height;
  return impl::cudaMallocPitch(&Pointer->ptr, &Pointer->pitch, Extent.width,
                               Rows);
}

Status impl::cudaFree(void *Pointer) {
  return Pointer ? callDriver(cuMemFree, Pointer) : cudaSuccess;
}

Status impl::cudaFreeHost(void *Pointer) {
  return Pointer ? cuMemFreeHost(Pointer) : CUDA_SUCCESS;
}

Status impl::cudaFreeAsync(void *Pointer, cudaStream_t Stream) {
  return Pointer ? callDriver(cuMemFreeAsync, Pointer, Stream) : cudaSuccess;
}

Status impl::cudaPointerGetAttributes(cudaPointerAttributes *Attributes,
                                      const void *Pointer) {
  if (!Attributes)
    return cudaErrorInvalidValue;
  *Attributes = {};
  unsigned Type = 0, IsManaged = 0;
  CUpointer_attribute Wanted[] = {
      CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
      CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
      CU_POINTER_ATTRIBUTE_HOST_POINTER};
  void *Values[] = {&Type, &IsManaged, &Attributes->device,
                    &Attributes->devicePointer, &Attributes->hostPointer};
  if (Status S = callDriver(cuPointerGetAttributes, std::size(Wanted), Wanted,
                            Values, Pointer))
    return S;

  if (IsManaged)
    Attributes->type = cudaMemoryTypeManaged;
  else if (Type == CU_MEMORYTYPE_HOST)
    Attributes->type = cudaMemoryTypeHost;
  else if (Type == CU_MEMORYTYPE_DEVICE)
    Attributes->type = cudaMemoryTypeDevice;
  else
    *Attributes = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr,
                   const_cast<void *>(Pointer)};
  return cudaSuccess;
}
