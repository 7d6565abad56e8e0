//===- Pools.cpp - Memory in the order of a stream ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Capture.h"
#include "Memory.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::cuda;

static Pool &createPool() {
  return *Pool::find(std::make_shared<Pool>()->open());
}

static Pool &defaultPool() {
  static Pool &Only = createPool();
  return Only;
}

/// It counts the memory of graphs.
static Pool &graphPool() {
  static Pool &Only = createPool();
  return Only;
}

static CUmemoryPool ChosenPool = nullptr;

static Pool &currentPool() {
  std::shared_ptr<Pool> Chosen = Pool::find(ChosenPool);
  return Chosen ? *Chosen : defaultPool();
}

CUresult Allocate::make(size_t Bytes) {
  if (!Bytes)
    return CUDA_ERROR_INVALID_VALUE;
  if (CUresult R = Allocation::create(Allocation::OnDevice, Bytes, Memory))
    return R;
  Memory->Storage.freeLate();
  Memory->From = graphPool().shared_from_this();
  Memory->IsOfGraph = true;
  return CUDA_SUCCESS;
}

CUresult Allocate::run(Stream &) const {
  Memory->giveToProgram();
  return CUDA_SUCCESS;
}

CUresult Free::make(CUdeviceptr Given) {
  Memory = Allocation::find(Given);
  return require(Memory && Memory->Start == Given && !Memory->isOnHost());
}

CUresult Free::run(Stream &S) const {
  if (!Memory->isProgramsToFree())
    return CUDA_ERROR_INVALID_VALUE;
  Memory->free();
  // A graph will use its memory again. Managed memory is not reused in a
  // stream, so freeing it waits.
  if (Memory->IsOfGraph || Memory->Is != Allocation::OnDevice)
    return CUDA_SUCCESS;
  return S.keep(std::move(Memory->Storage));
}

static CUresult allocateFrom(CUdeviceptr &Result, size_t Bytes, Pool &From,
                             Stream &S) {
  if (!Bytes)
    return give(Result, 0);
  if (S.Captured.In) {
    Allocate Node;
    if (CUresult R = Node.make(Bytes))
      return R;
    Result = Node.Memory->Start;
    return S.submit(std::move(Node));
  }
  if (From.Limit && SaturatingAdd(From.Used, Bytes) > From.Limit)
    return CUDA_ERROR_OUT_OF_MEMORY;
  if (CUresult R = S.submitNothing())
    return R;

  std::shared_ptr<Allocation> New;
  if (std::optional<runtime::Buffer> Freed = S.reuseFreed(Bytes))
    New = std::make_shared<Allocation>(Allocation::OnDevice, Freed->address(),
                                       Bytes, std::move(*Freed));
  else if (CUresult R = Allocation::create(Allocation::OnDevice, Bytes, New))
    return R;
  New->Storage.freeLate();
  New->From = From.shared_from_this();
  return give(Result, New->giveToProgram());
}
EXPORT(cuMemAllocFromPoolAsync, allocateFrom)

static CUresult allocate(CUdeviceptr &Result, size_t Bytes, Stream &S) {
  return allocateFrom(Result, Bytes, *currentPool().shared_from_this(), S);
}
EXPORT(cuMemAllocAsync, allocate)

static CUresult freeInOrder(CUdeviceptr Start, Stream &S) {
  if (!Start)
    return CUDA_SUCCESS;
  Free Node;
  if (CUresult R = Node.make(Start))
    return R;
  if (S.Captured.In && !Node.Memory->IsOfGraph)
    return CUDA_ERROR_INVALID_VALUE;
  return S.submit(std::move(Node));
}
EXPORT(cuMemFreeAsync, freeInOrder)

static CUresult checkPlace(const CUmemLocation &Where,
                           CUmemAllocationType Type) {
  if (Where.type != CU_MEM_LOCATION_TYPE_DEVICE ||
      Type != CU_MEM_ALLOCATION_TYPE_PINNED)
    return unsupported("a pool of the host's or of managed memory");
  return require(Where.id == 0);
}

static CUresult create(CUmemoryPool &Result, const CUmemPoolProps &Properties) {
  if (CUresult R = checkPlace(Properties.location, Properties.allocType))
    return R;
  if (Properties.handleTypes)
    return unsupported("a pool for other processes");
  Pool &New = createPool();
  New.Limit = Properties.maxSize;
  return give(Result, New.handle());
}
EXPORT(cuMemPoolCreate, create)

static CUresult destroy(Pool &P) {
  if (&P == &defaultPool())
    return CUDA_ERROR_INVALID_VALUE;
  P.close();
  return CUDA_SUCCESS;
}
EXPORT(cuMemPoolDestroy, destroy)

static CUresult getDefault(CUmemoryPool &Result, Device &) {
  return give(Result, defaultPool().handle());
}
EXPORT(cuDeviceGetDefaultMemPool, getDefault)

static CUresult getCurrent(CUmemoryPool &Result, Device &) {
  return give(Result, currentPool().handle());
}
EXPORT(cuDeviceGetMemPool, getCurrent)

static CUresult setCurrent(Device &, Pool &P) {
  return give(ChosenPool, P.handle());
}
EXPORT(cuDeviceSetMemPool, setCurrent)

template <Pool &(*Which)()>
static CUresult getAt(CUmemoryPool &Result, CUmemLocation &Where,
                      CUmemAllocationType Type) {
  if (CUresult R = checkPlace(Where, Type))
    return R;
  return give(Result, Which().handle());
}
EXPORT(cuMemGetDefaultMemPool, getAt<defaultPool>)
EXPORT(cuMemGetMemPool, getAt<currentPool>)

static CUresult setAt(CUmemLocation &Where, CUmemAllocationType Type, Pool &P) {
  if (CUresult R = checkPlace(Where, Type))
    return R;
  return give(ChosenPool, P.handle());
}
EXPORT(cuMemSetMemPool, setAt)

static bool isReusePolicy(CUmemPool_attribute Attribute) {
  return Attribute >= CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES &&
         Attribute <= CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES;
}

static CUresult getAttribute(Pool &P, CUmemPool_attribute Attribute, void *To) {
  switch (Attribute) {
  case CU_MEMPOOL_ATTR_RELEASE_THRESHOLD:
    return giveAs(To, P.ReleaseThreshold);
  case CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT:
  case CU_MEMPOOL_ATTR_USED_MEM_CURRENT:
    return giveAs(To, P.Used);
  case CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH:
  case CU_MEMPOOL_ATTR_USED_MEM_HIGH:
    return giveAs(To, P.Most);
  default:
    return isReusePolicy(Attribute) ? giveAs<int>(To, !P.Forbids[Attribute])
                                    : CUDA_ERROR_INVALID_VALUE;
  }
}
EXPORT(cuMemPoolGetAttribute, getAttribute)

static CUresult setAttribute(Pool &P, CUmemPool_attribute Attribute,
                             void *Value) {
  if (!Value)
    return CUDA_ERROR_INVALID_VALUE;
  if (isReusePolicy(Attribute))
    return give(P.Forbids[Attribute], !*static_cast<int *>(Value));
  uint64_t Bytes = *static_cast<uint64_t *>(Value);
  if (Attribute == CU_MEMPOOL_ATTR_RELEASE_THRESHOLD)
    return give(P.ReleaseThreshold, Bytes);
  if (!Bytes && (Attribute == CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH ||
                 Attribute == CU_MEMPOOL_ATTR_USED_MEM_HIGH))
    return give(P.Most, P.Used);
  return CUDA_ERROR_INVALID_VALUE;
}
EXPORT(cuMemPoolSetAttribute, setAttribute)

/// A pool holds nothing that is not in use.
static CUresult trim(Pool &, size_t) { return CUDA_SUCCESS; }
EXPORT(cuMemPoolTrimTo, trim)

static CUmemAccess_flags accessFrom(const CUmemLocation &Where) {
  return Where.type == CU_MEM_LOCATION_TYPE_DEVICE && Where.id == 0
             ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE
             : CU_MEM_ACCESS_FLAGS_PROT_NONE;
}

static CUresult getAccess(CUmemAccess_flags &Flags, Pool &,
                          CUmemLocation &Where) {
  return give(Flags, accessFrom(Where));
}
EXPORT(cuMemPoolGetAccess, getAccess)

static CUresult setAccess(Pool &, const CUmemAccessDesc *Wanted, size_t Count) {
  return require((Wanted || !Count) &&
                 all_of(ArrayRef(Wanted, Count), [](const CUmemAccessDesc &D) {
                   return D.flags == accessFrom(D.location);
                 }));
}
EXPORT(cuMemPoolSetAccess, setAccess)

static bool isHighMark(CUgraphMem_attribute Attribute) {
  return Attribute == CU_GRAPH_MEM_ATTR_USED_MEM_HIGH ||
         Attribute == CU_GRAPH_MEM_ATTR_RESERVED_MEM_HIGH;
}

static CUresult getGraphAttribute(Device &, CUgraphMem_attribute Attribute,
                                  void *To) {
  if (Attribute > CU_GRAPH_MEM_ATTR_RESERVED_MEM_HIGH)
    return CUDA_ERROR_INVALID_VALUE;
  return giveAs(To,
                isHighMark(Attribute) ? graphPool().Most : graphPool().Used);
}
EXPORT(cuDeviceGetGraphMemAttribute, getGraphAttribute)

static CUresult setGraphAttribute(Device &, CUgraphMem_attribute Attribute,
                                  void *Value) {
  return isHighMark(Attribute)
             ? setAttribute(graphPool(), CU_MEMPOOL_ATTR_USED_MEM_HIGH, Value)
             : CUDA_ERROR_INVALID_VALUE;
}
EXPORT(cuDeviceSetGraphMemAttribute, setGraphAttribute)

/// The memory of a graph goes with the graph, and none is kept beyond that.
static CUresult trimGraphs(Device &) { return CUDA_SUCCESS; }
EXPORT(cuDeviceGraphMemTrim, trimGraphs)
