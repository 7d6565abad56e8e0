//===- Devices.cpp - Finding devices --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Devices.h"
#include "ptx2spv/Runtime/Errors.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::runtime;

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

static bool mentions(StringRef Text, StringRef Name, StringRef Vendor) {
  return Name.contains_insensitive(Text) || Vendor.contains_insensitive(Text);
}

static std::vector<cl_platform_id> findPlatforms(StringRef Text) {
  std::vector<cl_platform_id> Found = listIds<cl_platform_id>(clGetPlatformIDs);
  erase_if(Found, [&](cl_platform_id Id) {
    return !mentions(Text, queryText(clGetPlatformInfo, Id, CL_PLATFORM_NAME),
                     queryText(clGetPlatformInfo, Id, CL_PLATFORM_VENDOR));
  });
  return Found;
}

/// The devices that take SPIR-V. Other platforms than \p Text are not asked for
/// theirs, which would start them up.
static std::vector<FoundDevice> findDevices(StringRef Text) {
  std::vector<FoundDevice> Found;
  for (cl_platform_id Platform : findPlatforms(Text))
    for (cl_device_id Id :
         listIds<cl_device_id>(clGetDeviceIDs, Platform, CL_DEVICE_TYPE_ALL))
      if (StringRef(queryText(clGetDeviceInfo, Id, CL_DEVICE_IL_VERSION))
              .contains("SPIR-V"))
        Found.push_back({Id, describe(Platform, Id)});
  return Found;
}

std::vector<DeviceInfo> runtime::listDevices() {
  std::vector<DeviceInfo> Result;
  for (FoundDevice &Device : findDevices(""))
    Result.push_back(std::move(Device.Info));
  return Result;
}

/// Names the first of the platforms \p Text that has no device at all.
static std::optional<std::string> explainEmptyPlatform(StringRef Text) {
  for (cl_platform_id Id : findPlatforms(Text)) {
    if (!listIds<cl_device_id>(clGetDeviceIDs, Id, CL_DEVICE_TYPE_ALL).empty())
      continue;
    DeviceInfo Info = {queryText(clGetPlatformInfo, Id, CL_PLATFORM_NAME)};
    return "the platform '" + Info.Platform + "' has no device" +
           (Info.isMesa() ? "; set RUSTICL_ENABLE to a driver, such as "
                            "radeonsi or llvmpipe"
                          : "");
  }
  return std::nullopt;
}

std::string runtime::explainNoDevices() {
  return "no OpenCL device takes SPIR-V; " +
         explainEmptyPlatform("").value_or(
             "install a runtime that does, such as PoCL");
}

Expected<FoundDevice> runtime::findDevice(StringRef Platform, StringRef Name) {
  std::vector<FoundDevice> Found = findDevices(Platform);
  for (FoundDevice &Device : Found)
    if (mentions(Name, Device.Info.Name, Device.Info.Vendor))
      return std::move(Device);
  if (Found.empty() && !Platform.empty())
    if (std::optional<std::string> Why = explainEmptyPlatform(Platform))
      return fail(ErrorCode::NoDevice, *Why);
  std::string Known;
  for (const DeviceInfo &Info : listDevices())
    Known += "\n  " + Info.Platform + ": " + Info.Name;
  return fail(ErrorCode::NoDevice,
              Known.empty() ? explainNoDevices()
                            : "no device matches; these take SPIR-V:" + Known);
}
