//===- Hints.cpp - Advice about managed memory ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Managed memory never moves, so hints about it are only kept to be read back.
//
//===----------------------------------------------------------------------===//

#include "Memory.h"
#include "Stream.h"
#include <sched.h>

using namespace llvm;
using namespace ptx2spv::cuda;

/// A GPU's allocations start at a page, so ours count from their start.
static constexpr size_t PageBytes = 4096;

using Pages = SmallVector<PageHints *>;

/// Gives the hints of the pages that a range touches, and of no others.
static CUresult findPages(Address At, size_t Bytes, Pages &To) {
  std::shared_ptr<Allocation> A = Allocation::find(At);
  if (!A || A->Is != Allocation::Managed || !A->holds(At, Bytes))
    return CUDA_ERROR_INVALID_VALUE;
  A->Hints.try_emplace(0);
  auto CutAt = [&](size_t Offset) {
    const PageHints &Around = std::prev(A->Hints.upper_bound(Offset))->second;
    return A->Hints.try_emplace(Offset, Around).first;
  };
  size_t Offset = At - A->Start;
  if (Bytes)
    for (auto &Stretch : make_range(CutAt(alignDown(Offset, PageBytes)),
                                    CutAt(alignTo(Offset + Bytes, PageBytes))))
      To.push_back(&Stretch.second);
  return CUDA_SUCCESS;
}

/// Leaves one way to write each location.
static CUresult normalize(CUmemLocation &Where) {
  switch (Where.type) {
  case CU_MEM_LOCATION_TYPE_DEVICE:
    return Where.id ? CUDA_ERROR_INVALID_DEVICE : CUDA_SUCCESS;
  case CU_MEM_LOCATION_TYPE_HOST:
    return give(Where.id, 0);
  case CU_MEM_LOCATION_TYPE_HOST_NUMA:
    return require(Where.id >= 0);
  case CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT: {
    unsigned Node = 0;
    getcpu(nullptr, &Node);
    return give(Where, {CU_MEM_LOCATION_TYPE_HOST_NUMA, int(Node)});
  }
  default:
    return CUDA_ERROR_INVALID_VALUE;
  }
}

static CUmemLocation locationOf(CUdevice Ordinal) {
  if (Ordinal == CU_DEVICE_CPU)
    return {CU_MEM_LOCATION_TYPE_HOST, 0};
  return {CU_MEM_LOCATION_TYPE_DEVICE, Ordinal};
}

static CUdevice ordinalOf(CUmemLocation Where) {
  if (Where.type == CU_MEM_LOCATION_TYPE_DEVICE)
    return Where.id;
  return Where.type ? CU_DEVICE_CPU : CU_DEVICE_INVALID;
}

template <typename T>
static CUresult setAll(Address At, size_t Bytes, T PageHints::*Hint, T Value) {
  Pages Range;
  CUresult R = findPages(At, Bytes, Range);
  for (PageHints *Each : Range)
    Each->*Hint = Value;
  return R;
}

static CUresult advise(CUdeviceptr At, size_t Bytes, CUmem_advise Advice,
                       CUmemLocation Where) {
  switch (Advice) {
  case CU_MEM_ADVISE_SET_READ_MOSTLY:
  case CU_MEM_ADVISE_UNSET_READ_MOSTLY:
    return setAll(At, Bytes, &PageHints::IsReadMostly,
                  Advice == CU_MEM_ADVISE_SET_READ_MOSTLY);
  case CU_MEM_ADVISE_SET_PREFERRED_LOCATION:
    if (CUresult R = normalize(Where))
      return R;
    return setAll(At, Bytes, &PageHints::Preferred, Where);
  case CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION:
    return setAll(At, Bytes, &PageHints::Preferred, {});
  case CU_MEM_ADVISE_SET_ACCESSED_BY:
  case CU_MEM_ADVISE_UNSET_ACCESSED_BY:
    if (CUresult R = normalize(Where))
      return R;
    if (Where.type == CU_MEM_LOCATION_TYPE_HOST_NUMA)
      return CUDA_ERROR_INVALID_VALUE;
    return setAll(At, Bytes,
                  Where.type == CU_MEM_LOCATION_TYPE_HOST
                      ? &PageHints::IsAccessedByHost
                      : &PageHints::IsAccessedByDevice,
                  Advice == CU_MEM_ADVISE_SET_ACCESSED_BY);
  }
  return CUDA_ERROR_INVALID_VALUE;
}
EXPORT(cuMemAdvise_v2, advise)

static CUresult adviseByOrdinal(CUdeviceptr At, size_t Bytes,
                                CUmem_advise Advice, CUdevice Where) {
  return advise(At, Bytes, Advice, locationOf(Where));
}
EXPORT(cuMemAdvise, adviseByOrdinal)

static CUresult prefetch(CUdeviceptr At, size_t Bytes, CUmemLocation Where,
                         unsigned Flags, Stream &S) {
  if (CUresult R = Flags ? CUDA_ERROR_INVALID_VALUE : normalize(Where))
    return R;
  if (CUresult R = setAll(At, Bytes, &PageHints::Prefetched, Where))
    return R;
  return S.submitNothing();
}
EXPORT(cuMemPrefetchAsync_v2, prefetch)

static CUresult prefetchByOrdinal(CUdeviceptr At, size_t Bytes, CUdevice Where,
                                  Stream &S) {
  return prefetch(At, Bytes, locationOf(Where), 0, S);
}
EXPORT(cuMemPrefetchAsync, prefetchByOrdinal)

static CUresult attach(Stream &S, CUdeviceptr At, size_t Bytes,
                       unsigned Flags) {
  if (!has_single_bit(Flags) || Flags > CU_MEM_ATTACH_SINGLE)
    return CUDA_ERROR_INVALID_VALUE;
  if (Pages Range; CUresult R = findPages(At, Bytes, Range))
    return R;
  return S.submitNothing();
}
EXPORT(cuStreamAttachMemAsync, attach)

/// Keeps only the hints that all pages of \p Range have.
static PageHints commonTo(const Pages &Range) {
  auto Meet = [](CUmemLocation &Common, const CUmemLocation &Other) {
    if (Common.type != Other.type || Common.id != Other.id)
      Common = {};
  };
  PageHints Common = *Range.front();
  for (const PageHints *Each : Range) {
    Common.IsReadMostly &= Each->IsReadMostly;
    Common.IsAccessedByHost &= Each->IsAccessedByHost;
    Common.IsAccessedByDevice &= Each->IsAccessedByDevice;
    Meet(Common.Preferred, Each->Preferred);
    Meet(Common.Prefetched, Each->Prefetched);
  }
  return Common;
}

static CUresult listUsers(const PageHints &Hints, void *To, size_t Room) {
  if (!To || !Room || Room % sizeof(CUdevice))
    return CUDA_ERROR_INVALID_VALUE;
  SmallVector<CUdevice> Users;
  if (Hints.IsAccessedByDevice)
    Users.push_back(0);
  if (Hints.IsAccessedByHost)
    Users.push_back(CU_DEVICE_CPU);
  Users.resize(Room / sizeof(CUdevice), CU_DEVICE_INVALID);
  copy(Users, static_cast<CUdevice *>(To));
  return CUDA_SUCCESS;
}

static CUresult getAttribute(void *To, size_t Room,
                             CUmem_range_attribute Attribute, CUdeviceptr At,
                             size_t Bytes) {
  Pages Range;
  if (findPages(At, Bytes, Range) || Range.empty())
    return CUDA_ERROR_INVALID_VALUE;
  PageHints Hints = commonTo(Range);
  auto Give = [&](int Value) {
    return Room == sizeof(Value) ? giveAs(To, Value) : CUDA_ERROR_INVALID_VALUE;
  };
  switch (Attribute) {
  case CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY:
    return Give(Hints.IsReadMostly);
  case CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY:
    return listUsers(Hints, To, Room);
  case CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION:
    return Give(ordinalOf(Hints.Preferred));
  case CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_TYPE:
    return Give(Hints.Preferred.type);
  case CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_ID:
    return Give(Hints.Preferred.id);
  case CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION:
    return Give(ordinalOf(Hints.Prefetched));
  case CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_TYPE:
    return Give(Hints.Prefetched.type);
  case CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_ID:
    return Give(Hints.Prefetched.id);
  }
  return CUDA_ERROR_INVALID_VALUE;
}
EXPORT(cuMemRangeGetAttribute, getAttribute)

static CUresult getAttributes(void **To, size_t *Rooms,
                              CUmem_range_attribute *Attributes, size_t Count,
                              CUdeviceptr At, size_t Bytes) {
  if (!To || !Rooms || !Attributes)
    return CUDA_ERROR_INVALID_VALUE;
  for (size_t I = 0; I < Count; ++I)
    if (CUresult R = getAttribute(To[I], Rooms[I], Attributes[I], At, Bytes))
      return R;
  return CUDA_SUCCESS;
}
EXPORT(cuMemRangeGetAttributes, getAttributes)
