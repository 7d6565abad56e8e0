//===- Pointers.cpp - Questions about an address --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Memory.h"

using namespace llvm;
using namespace ptx2spv::cuda;

static bool kernelsReach(const Allocation &A) {
  return A.isBuffer() || device().info().IsHost;
}

static CUresult getRange(CUdeviceptr *Start, size_t *Size, CUdeviceptr At,
                         Context &) {
  std::shared_ptr<Allocation> A = Allocation::find(At);
  if (!A)
    return CUDA_ERROR_NOT_FOUND;
  giveIfAsked(Start, A->Start);
  return giveIfAsked(Size, A->Size);
}
EXPORT(cuMemGetAddressRange_v2, getRange)

static CUresult getDevicePointer(CUdeviceptr &Result, void *Pointer,
                                 unsigned Flags, Context &) {
  std::shared_ptr<Allocation> A = Allocation::find(addressOf(Pointer));
  if (!A || A->Is == Allocation::OnDevice || Flags)
    return CUDA_ERROR_INVALID_VALUE;
  if (!kernelsReach(*A))
    return unsupported("mapping this memory of the host's to '" +
                       device().info().Name + "'");
  return give(Result, addressOf(Pointer));
}
EXPORT(cuMemHostGetDevicePointer_v2, getDevicePointer)

static CUresult getHostFlags(unsigned &Flags, void *Pointer, Context &) {
  std::shared_ptr<Allocation> A = Allocation::find(addressOf(Pointer));
  if (!A || !A->isOnHost())
    return CUDA_ERROR_INVALID_VALUE;
  return give(Flags,
              A->Flags | (kernelsReach(*A) ? CU_MEMHOSTALLOC_DEVICEMAP : 0));
}
EXPORT(cuMemHostGetFlags, getHostFlags)

/// Without an allocation, it gives a null of the attribute's type.
static CUresult describe(void *To, CUpointer_attribute Attribute, Address At,
                         const Allocation *A) {
  switch (Attribute) {
  case CU_POINTER_ATTRIBUTE_CONTEXT:
    return giveAs<CUcontext>(To, A ? A->Owner : nullptr);
  case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
    return giveAs<unsigned>(To, !A              ? 0
                                : A->isOnHost() ? CU_MEMORYTYPE_HOST
                                                : CU_MEMORYTYPE_DEVICE);
  case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
    return giveAs<Address>(To, A && kernelsReach(*A) ? At : 0);
  case CU_POINTER_ATTRIBUTE_HOST_POINTER:
    return giveAs<Address>(To, A && A->Is != Allocation::OnDevice ? At : 0);
  case CU_POINTER_ATTRIBUTE_SYNC_MEMOPS:
    return giveAs<bool>(To, A && A->SynchronizesCopies);
  case CU_POINTER_ATTRIBUTE_BUFFER_ID:
  case CU_POINTER_ATTRIBUTE_MEMORY_BLOCK_ID:
    return giveAs<uint64_t>(To, A ? A->Id : 0);
  case CU_POINTER_ATTRIBUTE_IS_MANAGED:
    return giveAs<unsigned>(To, A && A->Is == Allocation::Managed);
  case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
    return giveAs<int>(To, A ? 0 : CU_DEVICE_INVALID);
  case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
  case CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR:
    return giveAs<Address>(To, A ? A->Start : 0);
  case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
  case CU_POINTER_ATTRIBUTE_MAPPING_SIZE:
    return giveAs<size_t>(To, A ? A->Size : 0);
  case CU_POINTER_ATTRIBUTE_MAPPED:
    return giveAs<bool>(To, A);
  case CU_POINTER_ATTRIBUTE_ACCESS_FLAGS:
    return giveAs<unsigned>(
        To, A && kernelsReach(*A) ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE : 0);
  case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE:
    return giveAs<CUmemoryPool>(To, A && A->From ? A->From->handle() : nullptr);
  case CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES:
    return giveAs<unsigned>(To, CU_MEM_HANDLE_TYPE_NONE);
  case CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE:
  case CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE:
  case CU_POINTER_ATTRIBUTE_IS_HW_DECOMPRESS_CAPABLE:
    return giveAs(To, false);
  default:
    return CUDA_ERROR_INVALID_VALUE;
  }
}

static CUresult getAttribute(void *To, CUpointer_attribute Attribute,
                             CUdeviceptr At) {
  std::shared_ptr<Allocation> A = Allocation::find(At);
  if (!A || (Attribute == CU_POINTER_ATTRIBUTE_HOST_POINTER &&
             A->Is == Allocation::OnDevice))
    return CUDA_ERROR_INVALID_VALUE;
  return describe(To, Attribute, At, A.get());
}
EXPORT(cuPointerGetAttribute, getAttribute)

static CUresult getAttributes(unsigned Count, CUpointer_attribute *Attributes,
                              void **To, CUdeviceptr At) {
  if (!Attributes || !To)
    return CUDA_ERROR_INVALID_VALUE;
  std::shared_ptr<Allocation> A = Allocation::find(At);
  for (unsigned Index = 0; Index < Count; ++Index)
    if (CUresult R = describe(To[Index], Attributes[Index], At, A.get()))
      return R;
  return CUDA_SUCCESS;
}
EXPORT(cuPointerGetAttributes, getAttributes)

/// Copies that are not asynchronous always wait here, as this asks of them.
static CUresult setAttribute(const void *Value, CUpointer_attribute Attribute,
                             CUdeviceptr At) {
  std::shared_ptr<Allocation> A = Allocation::find(At);
  if (!A || !Value || Attribute != CU_POINTER_ATTRIBUTE_SYNC_MEMOPS)
    return CUDA_ERROR_INVALID_VALUE;
  return give(A->SynchronizesCopies, *static_cast<const char *>(Value));
}
EXPORT(cuPointerSetAttribute, setAttribute)
