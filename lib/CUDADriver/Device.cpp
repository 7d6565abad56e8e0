//===- Device.cpp - What the device says of itself ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device.h"
#include "Array.h"
#include "llvm/Support/MD5.h"
#include <climits>

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::cuda;

const Architecture *Architecture::of(unsigned SM) {
  constexpr int K = 1 << 10;
  static constexpr Architecture Newest[] = {
      {120, 1536, 24, 100 * K, 99 * K}, {90, 2048, 32, 228 * K, 227 * K},
      {89, 1536, 24, 100 * K, 99 * K},  {87, 1536, 16, 164 * K, 163 * K},
      {86, 1536, 16, 100 * K, 99 * K},  {80, 2048, 32, 164 * K, 163 * K},
      {75, 1024, 16, 64 * K, 64 * K},   {70, 2048, 32, 96 * K, 96 * K},
      {50, 2048, 32, 64 * K, 48 * K}};
  const auto *Found =
      find_if(Newest, [&](const Architecture &A) { return A.Since <= SM; });
  return Found == std::end(Newest) ? nullptr : Found;
}

CUresult Device::resolve(CUdevice Ordinal, bool, std::shared_ptr<Device> &To) {
  To = {std::shared_ptr<void>(), &device()};
  return Ordinal == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

/// A feature or a limit that is not listed is 0, as the device lacks it.
static int valueOf(CUdevice_attribute Attribute, const Device &D) {
  namespace texels = texture_limits;
  const runtime::DeviceInfo &Info = D.info();
  switch (Attribute) {
#define CASE(NAME) case CU_DEVICE_ATTRIBUTE_##NAME:
    // clang-format off
  CASE(MAX_THREADS_PER_BLOCK)
  CASE(MAX_BLOCK_DIM_X)
  CASE(MAX_BLOCK_DIM_Y)                  return Architecture::BlockThreads;
  CASE(MAX_BLOCK_DIM_Z)                  return Architecture::BlockDepth;
  CASE(MAX_GRID_DIM_X)
  CASE(MAX_PITCH)                        return INT_MAX;
  CASE(MAX_GRID_DIM_Y)
  CASE(MAX_GRID_DIM_Z)                   return UINT16_MAX;
  CASE(WARP_SIZE)                        return Architecture::WarpSize;
  CASE(TOTAL_CONSTANT_MEMORY)
  CASE(MAX_REGISTERS_PER_BLOCK)
  CASE(MAX_REGISTERS_PER_MULTIPROCESSOR) return 1 << 16;
  CASE(MAX_SHARED_MEMORY_PER_BLOCK)      return Architecture::DefaultSharedBytes;
  CASE(MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)    return D.limits().BlockSharedBytes;
  CASE(MAX_SHARED_MEMORY_PER_MULTIPROCESSOR) return D.limits().SharedBytes;
  CASE(RESERVED_SHARED_MEMORY_PER_BLOCK) return D.limits().reservedSharedBytes();
  CASE(MAX_THREADS_PER_MULTIPROCESSOR)   return D.limits().Threads;
  CASE(MAX_BLOCKS_PER_MULTIPROCESSOR)    return D.limits().Blocks;
  CASE(COMPUTE_CAPABILITY_MAJOR)         return D.SM / 10;
  CASE(COMPUTE_CAPABILITY_MINOR)         return D.SM % 10;
  CASE(MULTIPROCESSOR_COUNT)             return Info.ComputeUnits;
  CASE(L2_CACHE_SIZE)  return std::min<uint64_t>(Info.CacheBytes, INT_MAX);
  // Programs divide by these. OpenCL tells nothing of the memory's bus.
  CASE(CLOCK_RATE)
  CASE(MEMORY_CLOCK_RATE)  return 1000 * (Info.Megahertz ? Info.Megahertz : 1000);
  CASE(GLOBAL_MEMORY_BUS_WIDTH)          return 64;
  CASE(TEXTURE_ALIGNMENT)
  CASE(SURFACE_ALIGNMENT)                return texels::AlignmentBytes;
  CASE(TEXTURE_PITCH_ALIGNMENT)          return texels::PitchAlignmentBytes;
#define TEXTURE(NAME) CASE(MAXIMUM_TEXTURE##NAME)
#define BOTH(NAME) TEXTURE(NAME) CASE(MAXIMUM_SURFACE##NAME)
  TEXTURE(1D_WIDTH)
  TEXTURE(2D_LINEAR_WIDTH)
  BOTH(2D_WIDTH)                         return texels::Width;
  BOTH(2D_HEIGHT)                        return texels::Height;
  BOTH(3D_WIDTH)
  BOTH(3D_HEIGHT)
  BOTH(3D_DEPTH)                         return texels::VolumeSide;
  TEXTURE(3D_WIDTH_ALTERNATE)
  TEXTURE(3D_HEIGHT_ALTERNATE)           return texels::LongVolumeSide;
  TEXTURE(3D_DEPTH_ALTERNATE)            return texels::LongVolumeDepth;
  CASE(MAXIMUM_SURFACE1D_WIDTH)
  TEXTURE(1D_MIPMAPPED_WIDTH)
  TEXTURE(2D_MIPMAPPED_WIDTH)
  TEXTURE(2D_MIPMAPPED_HEIGHT)
  TEXTURE(2D_GATHER_WIDTH)
  TEXTURE(2D_GATHER_HEIGHT)
  BOTH(1D_LAYERED_WIDTH)
  BOTH(2D_LAYERED_WIDTH)
  BOTH(2D_LAYERED_HEIGHT)
  BOTH(CUBEMAP_WIDTH)
  BOTH(CUBEMAP_LAYERED_WIDTH)            return texels::Side;
  BOTH(1D_LAYERED_LAYERS)
  BOTH(2D_LAYERED_LAYERS)                return texels::Layers;
  BOTH(CUBEMAP_LAYERED_LAYERS)           return texels::Faces;
  TEXTURE(1D_LINEAR_WIDTH)               return texels::LinearWidth;
  TEXTURE(2D_LINEAR_HEIGHT)              return texels::PitchedHeight;
  TEXTURE(2D_LINEAR_PITCH)               return texels::PitchBytes;
#undef BOTH
#undef TEXTURE
  CASE(SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO) return 2;
  CASE(CAN_MAP_HOST_MEMORY)
  CASE(MANAGED_MEMORY)                   return Info.SharesBuffers;
  CASE(CONCURRENT_MANAGED_ACCESS)
  CASE(DIRECT_MANAGED_MEM_ACCESS_FROM_HOST)
  CASE(HOST_NATIVE_ATOMIC_SUPPORTED)
  CASE(CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM) return Info.IsHost;
  CASE(CLUSTER_LAUNCH)
  CASE(TENSOR_MAP_ACCESS_SUPPORTED)      return D.SM >= 90;
  CASE(COOPERATIVE_LAUNCH)
  CASE(GPU_OVERLAP)
  CASE(ASYNC_ENGINE_COUNT)
  CASE(CONCURRENT_KERNELS)
  CASE(UNIFIED_ADDRESSING)
  CASE(GLOBAL_L1_CACHE_SUPPORTED)
  CASE(LOCAL_L1_CACHE_SUPPORTED)
  CASE(HOST_REGISTER_SUPPORTED)
  CASE(READ_ONLY_HOST_REGISTER_SUPPORTED)
  CASE(MEMORY_POOLS_SUPPORTED)
  CASE(MEM_SYNC_DOMAIN_COUNT)            return 1;
  CASE(NUMA_ID)
  CASE(HOST_NUMA_ID)                     return -1;
  default:                               return 0;
    // clang-format on
#undef CASE
  }
}

static CUresult getAttribute(int &Value, CUdevice_attribute Attribute,
                             Device &D) {
  if (Attribute < 1 || Attribute >= CU_DEVICE_ATTRIBUTE_MAX)
    return CUDA_ERROR_INVALID_VALUE;
  return give(Value, valueOf(Attribute, D));
}
EXPORT(cuDeviceGetAttribute, getAttribute)

static CUresult getProperties(CUdevprop &Properties, Device &D) {
#define GET(NAME) valueOf(CU_DEVICE_ATTRIBUTE_##NAME, D)
  return give(
      Properties,
      {GET(MAX_THREADS_PER_BLOCK),
       {GET(MAX_BLOCK_DIM_X), GET(MAX_BLOCK_DIM_Y), GET(MAX_BLOCK_DIM_Z)},
       {GET(MAX_GRID_DIM_X), GET(MAX_GRID_DIM_Y), GET(MAX_GRID_DIM_Z)},
       GET(MAX_SHARED_MEMORY_PER_BLOCK),
       GET(TOTAL_CONSTANT_MEMORY),
       GET(WARP_SIZE),
       GET(MAX_PITCH),
       GET(MAX_REGISTERS_PER_BLOCK),
       GET(CLOCK_RATE),
       GET(TEXTURE_ALIGNMENT)});
#undef GET
}
EXPORT(cuDeviceGetProperties, getProperties)

static CUresult getCapability(int &Major, int &Minor, Device &D) {
  Major = D.SM / 10;
  return give(Minor, D.SM % 10);
}
EXPORT(cuDeviceComputeCapability, getCapability)

static CUresult getDevice(CUdevice &Result, Device &) {
  return give(Result, 0);
}
EXPORT(cuDeviceGet, getDevice)

static CUresult getCount(int &Count) { return give(Count, 1); }
EXPORT(cuDeviceGetCount, getCount)

static CUresult giveText(char *To, int Room, const std::string &Text) {
  if (!To || Room <= 0)
    return CUDA_ERROR_INVALID_VALUE;
  snprintf(To, Room, "%s", Text.c_str());
  return CUDA_SUCCESS;
}

static CUresult getName(char *To, int Room, Device &D) {
  return giveText(To, Room,
                  (StringRef(D.info().Name).trim() + " (ptx2spv)").str());
}
EXPORT(cuDeviceGetName, getName)

static CUresult getUuid(CUuuid &Id, Device &D) {
  std::string Names = D.info().Platform + D.info().Name;
  MD5 Hash;
  Hash.update(Names);
  copy(Hash.final(), Id.bytes);
  return CUDA_SUCCESS;
}
EXPORT(cuDeviceGetUuid, getUuid)
EXPORT(cuDeviceGetUuid_v2, getUuid)

static CUresult getTotalMemory(size_t &Bytes, Device &D) {
  return give(Bytes, D.info().GlobalBytes);
}
EXPORT(cuDeviceTotalMem_v2, getTotalMemory)

static CUresult getBusId(char *To, int Room, Device &) {
  return giveText(To, Room, "0000:00:00.0");
}
EXPORT(cuDeviceGetPCIBusId, getBusId)

static CUresult getByBusId(CUdevice &Result, StringRef Id) {
  if (Id.empty() || Id.find_first_not_of("0:.") != StringRef::npos)
    return CUDA_ERROR_INVALID_DEVICE;
  return give(Result, 0);
}
EXPORT(cuDeviceGetByPCIBusId, getByBusId)

/// A device is not its own peer.
static CUresult canAccessPeer(int &Can, Device &, Device &) {
  return give(Can, 0);
}
EXPORT(cuDeviceCanAccessPeer, canAccessPeer)
