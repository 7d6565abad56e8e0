//===- Capabilities.cpp - What a device can do ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Devices.h"
#include "ptx2spv/Support/Reflection.h"
#include "ptx2spv/Support/TargetNames.h"
#include <pthread.h>

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::runtime;

namespace {

class Prober {
public:
  Prober(const DeviceInfo &Info, cl_device_id Id)
      : Info(Info), Id(Id),
        Extensions(queryText(clGetDeviceInfo, Id, CL_DEVICE_EXTENSIONS)),
        IsVersion2(StringRef(queryText(clGetDeviceInfo, Id, CL_DEVICE_VERSION))
                       .starts_with("OpenCL 2.")) {}

  Features features() const;
  DeviceDriver driver() const;
  StringSet<> capabilities() const;
  SmallVector<MemoryKind, 4> memories() const;
  bool sharesBuffers(MemoryKind Kind) const {
    if (Kind == MemoryKind::USM)
      return hasBits(CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL,
                     CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL);
    return Kind == MemoryKind::SVM &&
           hasBits(CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_FINE_GRAIN_BUFFER);
  }

private:
  bool has(StringRef Extension) const {
    return is_contained(split(Extensions, ' '), Extension);
  }
  bool hasBits(cl_device_info Key, cl_bitfield Bits) const {
    return (query<cl_bitfield>(Id, Key) & Bits) == Bits;
  }
  /// OpenCL 2 has every order and scope, and no query for them.
  bool hasForAtomics(cl_bitfield Bits) const {
    return IsVersion2 || hasBits(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, Bits);
  }
  bool hasForFences(cl_bitfield Bits) const {
    return IsVersion2 || hasBits(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, Bits);
  }
  bool isIntelRuntime() const {
    return StringRef(Info.PlatformVendor).starts_with("Intel");
  }
  bool roundsDivision() const {
    return hasBits(CL_DEVICE_SINGLE_FP_CONFIG,
                   CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
  }
  bool hasWarpWideSubGroups() const;

  const DeviceInfo &Info;
  cl_device_id Id;
  std::string Extensions;
  bool IsVersion2;
};

} // namespace

bool Prober::hasWarpWideSubGroups() const {
  if (!has("cl_khr_subgroup_ballot") || !has("cl_khr_subgroup_shuffle") ||
      !has("cl_intel_required_subgroup_size") ||
      !StringRef(queryText(clGetDeviceInfo, Id, CL_DEVICE_IL_VERSION))
           .contains("SPIR-V_1.3"))
    return false;
  std::vector<size_t> Sizes =
      queryList<size_t>(clGetDeviceInfo, Id, CL_DEVICE_SUB_GROUP_SIZES_INTEL);
  // PoCL's CPU device lists no sizes, and takes any.
  return is_contained(Sizes, 32u) || (Sizes.empty() && Info.IsCPU);
}

Features Prober::features() const {
  constexpr cl_bitfield AtomicAdd =
      CL_DEVICE_GLOBAL_FP_ATOMIC_ADD_EXT | CL_DEVICE_LOCAL_FP_ATOMIC_ADD_EXT;
  Features Result;
  Result.SubGroups = hasWarpWideSubGroups();
  // No query tells. PoCL claims independent forward progress, yet is wrong when
  // sub-groups diverge; Intel's CPU runtime denies it, and is right.
  Result.IndependentSubGroups = Result.SubGroups && isIntelRuntime();
  // That runtime also keeps half denormals without saying so.
  Result.F16 = has("cl_khr_fp16") &&
               hasBits(CL_DEVICE_HALF_FP_CONFIG,
                       CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN) &&
               (hasBits(CL_DEVICE_HALF_FP_CONFIG, CL_FP_DENORM) ||
                (isIntelRuntime() && Info.IsCPU));
  Result.FloatAtomics =
      hasBits(CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT, AtomicAdd) &&
      hasBits(CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT, AtomicAdd);
  Result.RoundedDivideSqrt = Info.IsCPU && roundsDivision();
  Result.CheapBarriers = Info.IsCPU;
  Result.CoherentCaches = Info.IsCPU;
  return Result;
}

/// Another version of a driver may have other faults, and so gets every
/// workaround.
DeviceDriver Prober::driver() const {
  std::string Version = queryText(clGetDeviceInfo, Id, CL_DRIVER_VERSION) + ".";
#define PTX2SPV_DRIVER(ID, NAME, VENDOR, VERSION)                              \
  if (Info.IsCPU && Info.PlatformVendor.starts_with(VENDOR) &&                 \
      Version.starts_with(VERSION "."))                                        \
    return DeviceDriver::ID;
#include "ptx2spv/Support/Quirks.def"
  return DeviceDriver::Any;
}

StringSet<> Prober::capabilities() const {
  auto HasEverywhere = [&](cl_bitfield Bits) {
    return hasForAtomics(Bits) && hasForFences(Bits);
  };
  const std::pair<StringLiteral, bool> Table[] = {
      {capability::GenericPointers,
       IsVersion2 ||
           query<cl_bool>(Id, CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT)},
      {capability::ModuleVariables,
       query<size_t>(Id, CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE) != 0},
      {capability::F64, has("cl_khr_fp64")},
      {capability::F16, has("cl_khr_fp16")},
      {capability::F32Denormals,
       hasBits(CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_DENORM)},
      {capability::RoundedDivideSqrt, roundsDivision()},
      {capability::Int64Atomics, has("cl_khr_int64_base_atomics") &&
                                     has("cl_khr_int64_extended_atomics")},
      {capability::FloatAtomics, Info.Best.FloatAtomics},
      {capability::AcquireRelease,
       hasForAtomics(CL_DEVICE_ATOMIC_ORDER_ACQ_REL)},
      {capability::SequentialConsistency,
       HasEverywhere(CL_DEVICE_ATOMIC_ORDER_SEQ_CST)},
      {capability::DeviceScope, HasEverywhere(CL_DEVICE_ATOMIC_SCOPE_DEVICE)},
      // A CPU's fences order all memory, though PoCL lists no such scope.
      {capability::SystemScope,
       hasForAtomics(CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES) &&
           (Info.IsCPU || hasForFences(CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES))},
      {capability::PrintfStrings, Info.IsCPU && !Info.isMesa()},
      {capability::SubGroups, Info.Best.SubGroups},
      {capability::IndependentSubGroups, Info.Best.IndependentSubGroups},
  };
  StringSet<> Result = {capabilityOf(Info.Best.RunsOn)};
  for (auto [Name, IsMet] : Table)
    if (IsMet)
      Result.insert(Name);
  return Result;
}

SmallVector<MemoryKind, 4> Prober::memories() const {
  SmallVector<MemoryKind, 4> Kinds;
  // With USM, a launch need not list what it may reach.
  if (has("cl_intel_unified_shared_memory"))
    Kinds.push_back(MemoryKind::USM);
  if (query<cl_device_svm_capabilities>(Id, CL_DEVICE_SVM_CAPABILITIES))
    Kinds.push_back(MemoryKind::SVM);
  if (has("cl_ext_buffer_device_address"))
    Kinds.push_back(MemoryKind::Addresses);
  Kinds.push_back(MemoryKind::Buffers);
  return Kinds;
}

static uint32_t spareSharedBytes(const DeviceInfo &Info) {
  constexpr uint64_t MostStatic = 48 << 10, MostUseful = 64 << 10;
  uint64_t Default = TargetEnv().SpareSharedBytes;
  // On a GPU, what one block takes keeps another from running.
  if (!Info.IsCPU || Info.LocalBytes < MostStatic)
    return Default;
  // Matrices and polling may each take it, beside the scratch that they need.
  return std::clamp((Info.LocalBytes - MostStatic) / 3, Default, MostUseful);
}

/// A CPU runtime keeps the private memory of a whole block on the stack of one
/// thread, which has the process's default size. Its compiler spills there too.
static uint64_t privateBytesOnCPU() {
  pthread_attr_t Default;
  size_t Stack = 0;
  if (pthread_getattr_default_np(&Default) == 0) {
    pthread_attr_getstacksize(&Default, &Stack);
    pthread_attr_destroy(&Default);
  }
  return Stack / 4 * 3;
}

DeviceInfo runtime::describe(cl_platform_id Platform, cl_device_id Device) {
  DeviceInfo Info;
  Info.Platform = queryText(clGetPlatformInfo, Platform, CL_PLATFORM_NAME);
  Info.PlatformVendor =
      queryText(clGetPlatformInfo, Platform, CL_PLATFORM_VENDOR);
  Info.Name = queryText(clGetDeviceInfo, Device, CL_DEVICE_NAME);
  Info.Vendor = queryText(clGetDeviceInfo, Device, CL_DEVICE_VENDOR);
  Info.IsCPU =
      query<cl_device_type>(Device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU;
  // PoCL compiles for each size of block at its first launch. To give a binary,
  // it would compile once more. Mesa's binary is the SPIR-V that it was given.
  Info.CachesBuilds = Info.isPoCL() || Info.isMesa();
  Prober Probe(Info, Device);
  Info.Best = Probe.features();
  Info.Best.RunsOn = Probe.driver();
  Info.Best.WorkGroupLimit =
      std::min<size_t>(query<size_t>(Device, CL_DEVICE_MAX_WORK_GROUP_SIZE),
                       TargetEnv::MaxBlockThreads);
  Info.LocalBytes = query<cl_ulong>(Device, CL_DEVICE_LOCAL_MEM_SIZE);
  if (Info.IsCPU)
    Info.PrivateBytes = privateBytesOnCPU();
  Info.Best.SpareSharedBytes = spareSharedBytes(Info);
  Info.Capabilities = Probe.capabilities();
  Info.Best.SoftDenormals =
      !Info.Capabilities.contains(capability::F32Denormals);
  Info.Memories = Probe.memories();
  Info.IsHost = Info.IsCPU && is_contained({MemoryKind::USM, MemoryKind::SVM},
                                           Info.Memories.front());
  Info.SharesBuffers =
      Info.IsHost || Probe.sharesBuffers(Info.Memories.front());
  Info.ComputeUnits = query<cl_uint>(Device, CL_DEVICE_MAX_COMPUTE_UNITS);
  Info.Megahertz = query<cl_uint>(Device, CL_DEVICE_MAX_CLOCK_FREQUENCY);
  Info.GlobalBytes = query<cl_ulong>(Device, CL_DEVICE_GLOBAL_MEM_SIZE);
  Info.CacheBytes = query<cl_ulong>(Device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
  return Info;
}
