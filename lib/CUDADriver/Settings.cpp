//===- Settings.cpp - A context's limits and preferences ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Preferences are hints to a GPU, and are only kept to be read back.
//
//===----------------------------------------------------------------------===//

#include "Module.h"

using namespace llvm;
using namespace ptx2spv::cuda;

static size_t *limitOf(Context &C, CUlimit Limit) {
  switch (Limit) {
  case CU_LIMIT_STACK_SIZE:
    return &C.Set.StackBytes;
  case CU_LIMIT_PRINTF_FIFO_SIZE:
    return &C.Set.OutputBytes;
  case CU_LIMIT_MALLOC_HEAP_SIZE:
    return &C.Set.HeapBytes;
  case CU_LIMIT_MAX_L2_FETCH_GRANULARITY:
    return &C.Set.FetchBytes;
  default:
    return nullptr;
  }
}

static CUresult getLimit(size_t &Value, CUlimit Limit, Context &C) {
  if (Limit == CU_LIMIT_PERSISTING_L2_CACHE_SIZE)
    return give(Value, 0);
  size_t *Kept = limitOf(C, Limit);
  return Kept ? give(Value, *Kept) : CUDA_ERROR_UNSUPPORTED_LIMIT;
}
EXPORT(cuCtxGetLimit, getLimit)

static CUresult setLimit(CUlimit Limit, size_t Value, Context &C) {
  // CUDA brings this hint into the device's range, and ours has only 0.
  if (Limit == CU_LIMIT_PERSISTING_L2_CACHE_SIZE)
    return CUDA_SUCCESS;
  size_t *Kept = limitOf(C, Limit);
  if (!Kept)
    return CUDA_ERROR_UNSUPPORTED_LIMIT;
  if (Limit == CU_LIMIT_STACK_SIZE && Value > 512 << 10)
    return CUDA_ERROR_INVALID_VALUE;
  if (size_t Most = Context::Settings().OutputBytes;
      Limit == CU_LIMIT_PRINTF_FIFO_SIZE && Value > Most)
    return unsupported("a printf buffer of more than " + Twine(Most >> 20) +
                       " MiB");
  if (Limit == CU_LIMIT_MALLOC_HEAP_SIZE) {
    if (Value > device().info().GlobalBytes)
      return CUDA_ERROR_OUT_OF_MEMORY;
    for (const std::shared_ptr<Module> &M : Module::all())
      if (M->Owner.get() == &C)
        if (CUresult R = M->growHeap(Value))
          return R;
  }
  return give(*Kept, Value);
}
EXPORT(cuCtxSetLimit, setLimit)

/// No line of the cache ever persists.
static CUresult resetPersistingLines(Context &) { return CUDA_SUCCESS; }
EXPORT(cuCtxResetPersistingL2Cache, resetPersistingLines)

static CUresult getFlags(unsigned &Flags, Context &C) {
  return give(Flags, C.Set.Flags);
}
EXPORT(cuCtxGetFlags, getFlags)

static CUresult getCache(CUfunc_cache &Cache, Context &C) {
  return give(Cache, C.Set.Cache);
}
EXPORT(cuCtxGetCacheConfig, getCache)

static CUresult setCache(CUfunc_cache Cache, Context &C) {
  return Cache > CU_FUNC_CACHE_PREFER_EQUAL ? CUDA_ERROR_INVALID_VALUE
                                            : give(C.Set.Cache, Cache);
}
EXPORT(cuCtxSetCacheConfig, setCache)

static CUresult getBanks(CUsharedconfig &Banks, Context &C) {
  return give(Banks, C.Set.Banks);
}
EXPORT(cuCtxGetSharedMemConfig, getBanks)

static CUresult setBanks(CUsharedconfig Banks, Context &C) {
  return Banks > CU_SHARED_MEM_CONFIG_EIGHT_BYTE_BANK_SIZE
             ? CUDA_ERROR_INVALID_VALUE
             : give(C.Set.Banks, Banks);
}
EXPORT(cuCtxSetSharedMemConfig, setBanks)

static CUresult getApiVersion(Context &, unsigned &Version) {
  return give(Version, 3020);
}
EXPORT(cuCtxGetApiVersion, getApiVersion)

static CUresult getPriorities(int *Least, int *Greatest, Context &) {
  giveIfAsked(Least, 0);
  return giveIfAsked(Greatest, 0);
}
EXPORT(cuCtxGetStreamPriorityRange, getPriorities)
