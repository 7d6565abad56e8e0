//===- Devices.cpp - Finding and starting devices -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Devices.h"
#include "ptx2spv/Runtime/Errors.h"
#include <mutex>
#include <pthread.h>

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::runtime;

/// The most that CUDA allows: 1,024 times 512 KiB.
static constexpr uint64_t MostPrivateBytes = uint64_t(1024) * 512 * 1024;

/// The list that clGetPlatformIDs or clGetDeviceIDs gives.
template <typename T, typename Getter, typename... Keys>
static std::vector<T> listIds(Getter Get, Keys... Key) {
  cl_uint Count = 0;
  if (Get(Key..., 0, nullptr, &Count) != CL_SUCCESS)
    return {};
  std::vector<T> Ids(Count);
  if (Get(Key..., Count, Ids.data(), nullptr) != CL_SUCCESS)
    return {};
  return Ids;
}

/// Each worker of PoCL keeps the private memory of a whole block on its stack.
/// It starts them when it is first asked for its devices, with the default
/// stack, and has no setting. So the default is larger during that one call.
static void startPoCL(cl_platform_id Platform) {
  pthread_attr_t Before, During;
  if (pthread_getattr_default_np(&Before))
    return;
  pthread_attr_init(&During);
  pthread_attr_setstacksize(&During, MostPrivateBytes / 7 * 8);
  pthread_setattr_default_np(&During);
  listIds<cl_device_id>(clGetDeviceIDs, Platform, CL_DEVICE_TYPE_ALL);
  pthread_setattr_default_np(&Before);
  pthread_attr_destroy(&During);
  pthread_attr_destroy(&Before);
}

/// The program may have started PoCL before we did, so a worker is asked.
uint64_t runtime::privateBytesOfBlock(const DeviceInfo &Info,
                                      cl_command_queue Idle) {
  auto Measure = [](void *Argument) {
    pthread_attr_t Own;
    if (pthread_getattr_np(pthread_self(), &Own))
      return;
    pthread_attr_getstacksize(&Own, *static_cast<size_t **>(Argument));
    pthread_attr_destroy(&Own);
  };
  size_t Stack = 0, *Result = &Stack;
  if (!Info.isPoCL() ||
      clEnqueueNativeKernel(Idle, Measure, static_cast<void *>(&Result),
                            sizeof(size_t *), 0, nullptr, nullptr, 0, nullptr,
                            nullptr) ||
      clFinish(Idle))
    return MostPrivateBytes;
  // The rest is for what the device's compiler spills.
  return std::min(alignTo(Stack / 8 * 7, 4096), MostPrivateBytes);
}

static bool mentions(StringRef Text, StringRef Name, StringRef Vendor) {
  return Name.contains_insensitive(Text) || Vendor.contains_insensitive(Text);
}

/// The devices that take SPIR-V. Other platforms than \p Text are not asked for
/// theirs, which would start them up.
static std::vector<FoundDevice> findDevices(StringRef Text) {
  std::vector<FoundDevice> Found;
  for (cl_platform_id Platform : listIds<cl_platform_id>(clGetPlatformIDs)) {
    std::string Vendor =
        queryText(clGetPlatformInfo, Platform, CL_PLATFORM_VENDOR);
    if (!mentions(Text,
                  queryText(clGetPlatformInfo, Platform, CL_PLATFORM_NAME),
                  Vendor))
      continue;
    static std::once_flag Started;
    if (DeviceInfo{.PlatformVendor = Vendor}.isPoCL())
      std::call_once(Started, startPoCL, Platform);
    for (cl_device_id Id :
         listIds<cl_device_id>(clGetDeviceIDs, Platform, CL_DEVICE_TYPE_ALL))
      if (StringRef(queryText(clGetDeviceInfo, Id, CL_DEVICE_IL_VERSION))
              .contains("SPIR-V"))
        Found.push_back({Id, describe(Platform, Id)});
  }
  return Found;
}

std::vector<DeviceInfo> runtime::listDevices() {
  std::vector<DeviceInfo> Result;
  for (FoundDevice &Device : findDevices(""))
    Result.push_back(std::move(Device.Info));
  return Result;
}

Expected<FoundDevice> runtime::findDevice(StringRef Platform, StringRef Name) {
  for (FoundDevice &Device : findDevices(Platform))
    if (mentions(Name, Device.Info.Name, Device.Info.Vendor))
      return std::move(Device);
  std::string Known;
  for (const DeviceInfo &Info : listDevices())
    Known += "\n  " + Info.Platform + ": " + Info.Name;
  return fail(ErrorCode::NoDevice,
              Known.empty() ? "no OpenCL device takes SPIR-V; install a "
                              "runtime that does, such as PoCL"
                            : "no device matches; these take SPIR-V:" + Known);
}
