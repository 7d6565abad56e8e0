//===- Function.cpp - What a kernel says of itself ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Module.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::cuda;

/// No registers are allocated here. This many never limit a GPU's occupancy.
static constexpr int Registers = 32;

CUresult Function::resolveIn(CUcontext In, CUfunction H,
                             std::shared_ptr<Function> &To) {
  if ((To = find(H)))
    return CUDA_SUCCESS;
  std::shared_ptr<Kernel> K = Kernel::find(H);
  if (!K)
    return NotFound;
  std::shared_ptr<Context> C;
  if (CUresult R = Context::resolve(In, false, C))
    return R;
  return functionOf(*K, *C, To);
}

CUresult Function::load() {
  if (Info)
    return CUDA_SUCCESS;
  std::shared_ptr<Module> M = Owner.lock();
  if (!M)
    return NotFound;
  runtime::Kernel Code = cantFail(M->Parsed.kernel(Name));
  Locked::retire(Code);
  Expected<const Reflection &> Facts =
      Locked::without([&] { return Code.reflection(); });
  if (!Facts) {
    // Its PTX has been parsed, so the kernel is valid for all we know.
    CUresult R = codeOf(Facts.takeError());
    return R == CUDA_ERROR_INVALID_PTX ? CUDA_ERROR_NOT_SUPPORTED : R;
  }
  if (!Info)
    Info = *Facts->kernel(Name);
  ConstantBytes = Facts->ConstantBytes.value_or(0);
  StringRef(Facts->Target).split('_').second.consumeInteger(10, Target);
  return CUDA_SUCCESS;
}

int Function::maxThreads() const {
  uint64_t Most = Architecture::BlockThreads;
  for (const std::optional<Dim3> &Bound : {Info->MaxBlock, Info->RequiredBlock})
    if (Bound)
      Most = std::min(Most, Bound->volume());
  return Most;
}

static std::optional<int> lookUp(const Attributes &Set,
                                 CUfunction_attribute Attribute) {
  auto Found = Set.find(Attribute);
  return Found == Set.end() ? std::nullopt : std::optional(Found->second);
}

std::optional<int> Function::chosen(CUfunction_attribute Attribute) const {
  std::optional<int> Own = lookUp(Set, Attribute);
  return Own || !Origin ? Own : lookUp(Origin->Set, Attribute);
}

int Function::maxDynamicSharedBytes() const {
  return chosen(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)
      .value_or(
          std::max(Architecture::DefaultSharedBytes - staticSharedBytes(), 0));
}

std::optional<Dim3> Function::requiredCluster() const {
  auto Side = [&](CUfunction_attribute Attribute) -> uint32_t {
    return chosen(Attribute).value_or(0);
  };
  Dim3 Chosen = {Side(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH),
                 Side(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT),
                 Side(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH)};
  return Info->Cluster || Chosen == Dim3{0, 0, 0} ? Info->Cluster : Chosen;
}

unsigned Function::maxClusterBlocks() const {
  constexpr unsigned Portable = 8;
  return chosen(CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED).value_or(0)
             ? MaxClusterBlocks
             : Portable;
}

CUresult Function::settleCluster(runtime::Launch &Shape) const {
  std::optional<Dim3> Required = requiredCluster();
  if (!Shape.Cluster)
    Shape.Cluster = Required;
  Dim3 Cluster = Shape.Cluster.value_or(Dim3());
  return Required.value_or(Cluster) == Cluster && Cluster.volume() &&
                 Cluster.volume() <= maxClusterBlocks()
             ? CUDA_SUCCESS
             : CUDA_ERROR_INVALID_CLUSTER_SIZE;
}

static CUresult getAttribute(int &Value, CUfunction_attribute Attribute,
                             Function &F) {
  if (Attribute >= CU_FUNC_ATTRIBUTE_MAX)
    return CUDA_ERROR_INVALID_VALUE;
  if (CUresult R = F.load())
    return R;
  switch (Attribute) {
  case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
    return give(Value, F.maxThreads());
  case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES:
    return give(Value, F.staticSharedBytes());
  case CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES:
    return give(Value, F.ConstantBytes);
  case CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES:
    return give(Value, F.Info->PrivateBytes);
  case CU_FUNC_ATTRIBUTE_NUM_REGS:
    return give(Value, Registers);
  case CU_FUNC_ATTRIBUTE_PTX_VERSION:
    return give(Value, F.Target);
  case CU_FUNC_ATTRIBUTE_BINARY_VERSION:
    return give(Value, std::max(F.Target, device().SM));
  case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
    return give(Value, F.maxDynamicSharedBytes());
  case CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT:
    return give(Value,
                F.chosen(Attribute).value_or(CU_SHAREDMEM_CARVEOUT_DEFAULT));
  case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH:
  case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT:
  case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH:
    return give(
        Value,
        F.requiredCluster().value_or(Dim3{
            0, 0, 0})[Attribute - CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH]);
  default:
    return give(Value, F.chosen(Attribute).value_or(0));
  }
}
EXPORT(cuFuncGetAttribute, getAttribute)

static CUresult checkAttribute(Function &F, CUfunction_attribute Attribute,
                               int Value) {
  switch (Attribute) {
  case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
    if (CUresult R = F.load())
      return R;
    return require(Value >= 0 && Value <= device().limits().BlockSharedBytes -
                                              F.staticSharedBytes());
  case CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT:
    return require(Value >= CU_SHAREDMEM_CARVEOUT_DEFAULT &&
                   Value <= CU_SHAREDMEM_CARVEOUT_MAX_SHARED);
  case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH:
  case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT:
  case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH:
    if (CUresult R = F.load())
      return R;
    return F.Info->Cluster ? CUDA_ERROR_NOT_PERMITTED : require(Value >= 0);
  case CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED:
  case CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE:
    return CUDA_SUCCESS;
  default:
    return CUDA_ERROR_INVALID_VALUE;
  }
}

static CUresult setAttribute(Function &F, CUfunction_attribute Attribute,
                             int Value) {
  if (CUresult R = checkAttribute(F, Attribute, Value))
    return R;
  return give(F.Set[Attribute], Value);
}
EXPORT(cuFuncSetAttribute, setAttribute)

static CUresult getKernelAttribute(int &Value, CUfunction_attribute Attribute,
                                   Kernel &K, Device &, Context &C) {
  if (std::optional<int> Chosen = lookUp(K.Set, Attribute))
    return give(Value, *Chosen);
  std::shared_ptr<Function> F;
  if (CUresult R = functionOf(K, C, F))
    return R;
  return getAttribute(Value, Attribute, *F);
}
EXPORT(cuKernelGetAttribute, getKernelAttribute)

static CUresult setKernelAttribute(CUfunction_attribute Attribute, int Value,
                                   Kernel &K, Device &, Context &C) {
  std::shared_ptr<Function> F;
  if (CUresult R = functionOf(K, C, F))
    return R;
  if (CUresult R = checkAttribute(*F, Attribute, Value))
    return R;
  return give(K.Set[Attribute], Value);
}
EXPORT(cuKernelSetAttribute, setKernelAttribute)

// These three are hints to a GPU.

static CUresult setCache(Function &, CUfunc_cache Cache) {
  return require(Cache <= CU_FUNC_CACHE_PREFER_EQUAL);
}
EXPORT(cuFuncSetCacheConfig, setCache)

static CUresult setKernelCache(Kernel &, CUfunc_cache Cache, Device &) {
  return require(Cache <= CU_FUNC_CACHE_PREFER_EQUAL);
}
EXPORT(cuKernelSetCacheConfig, setKernelCache)

static CUresult setBanks(Function &, CUsharedconfig Banks) {
  return require(Banks <= CU_SHARED_MEM_CONFIG_EIGHT_BYTE_BANK_SIZE);
}
EXPORT(cuFuncSetSharedMemConfig, setBanks)

static CUresult getParameter(Function &F, size_t Index, size_t &Offset,
                             size_t *Size) {
  if (CUresult R = F.load())
    return R;
  if (Index >= F.Info->Parameters.size())
    return CUDA_ERROR_INVALID_VALUE;
  Offset = *F.Info->Parameters[Index].Offset;
  return giveIfAsked(Size, F.Info->Parameters[Index].Size);
}
EXPORT(cuFuncGetParamInfo, getParameter)

static CUresult getKernelParameter(Kernel &K, size_t Index, size_t &Offset,
                                   size_t *Size, Context &C) {
  std::shared_ptr<Function> F;
  if (CUresult R = functionOf(K, C, F))
    return R;
  return getParameter(*F, Index, Offset, Size);
}
EXPORT(cuKernelGetParamInfo, getKernelParameter)

static CUresult getModule(CUmodule &Result, Function &F) {
  return give(Result, F.Owner.lock()->handle());
}
EXPORT(cuFuncGetModule, getModule)

static CUresult getName(const char *&Result, Function &F) {
  return give(Result, F.Name.c_str());
}
EXPORT(cuFuncGetName, getName)

static CUresult load(Function &F) { return F.load(); }
EXPORT(cuFuncLoad, load)

static CUresult isLoaded(CUfunctionLoadingState &State, Function &F) {
  return give(State, F.Info ? CU_FUNCTION_LOADING_STATE_LOADED
                            : CU_FUNCTION_LOADING_STATE_UNLOADED);
}
EXPORT(cuFuncIsLoaded, isLoaded)
