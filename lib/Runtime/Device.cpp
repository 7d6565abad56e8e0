//===- Device.cpp - OpenCL devices and their memory -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenCL.h"
#include "llvm/Support/Alignment.h"
#include <pthread.h>

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::runtime;

/// What cudaMalloc promises, and kernels rely on.
static constexpr size_t BufferAlignment = 256;

static StringRef errorName(cl_int Result) {
  switch (Result) {
#define CASE(NAME)                                                             \
  case NAME:                                                                   \
    return #NAME;
    CASE(CL_DEVICE_NOT_AVAILABLE)
    CASE(CL_COMPILER_NOT_AVAILABLE)
    CASE(CL_MEM_OBJECT_ALLOCATION_FAILURE)
    CASE(CL_OUT_OF_RESOURCES)
    CASE(CL_OUT_OF_HOST_MEMORY)
    CASE(CL_BUILD_PROGRAM_FAILURE)
    CASE(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
    CASE(CL_INVALID_VALUE)
    CASE(CL_INVALID_BINARY)
    CASE(CL_INVALID_PROGRAM_EXECUTABLE)
    CASE(CL_INVALID_KERNEL_NAME)
    CASE(CL_INVALID_ARG_INDEX)
    CASE(CL_INVALID_ARG_VALUE)
    CASE(CL_INVALID_ARG_SIZE)
    CASE(CL_INVALID_KERNEL_ARGS)
    CASE(CL_INVALID_WORK_GROUP_SIZE)
    CASE(CL_INVALID_WORK_ITEM_SIZE)
    CASE(CL_INVALID_GLOBAL_WORK_SIZE)
    CASE(CL_INVALID_OPERATION)
#undef CASE
  default:
    return "OpenCL error";
  }
}

Error runtime::check(cl_int Result, const Twine &What) {
  if (Result == CL_SUCCESS)
    return Error::success();
  return createStringError(What + " failed: " + errorName(Result) + " (" +
                           Twine(Result) + ")");
}

/// PoCL starts its workers with the default stack, as soon as it is asked for
/// its devices.
static void raiseDefaultThreadStack() {
  constexpr size_t RuntimeOwnBytes = 64 << 20;
  pthread_attr_t Attributes;
  pthread_attr_init(&Attributes);
  pthread_attr_setstacksize(&Attributes, WorkerPrivateBytes + RuntimeOwnBytes);
  pthread_setattr_default_np(&Attributes);
  pthread_attr_destroy(&Attributes);
}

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

/// The devices that take SPIR-V. Other platforms than \p Text are not asked for
/// theirs, which would start them up.
static std::vector<std::pair<cl_device_id, DeviceInfo>>
findDevices(StringRef Text) {
  raiseDefaultThreadStack();
  std::vector<std::pair<cl_device_id, DeviceInfo>> Found;
  for (cl_platform_id Platform : listIds<cl_platform_id>(clGetPlatformIDs)) {
    if (!mentions(Text,
                  queryText(clGetPlatformInfo, Platform, CL_PLATFORM_NAME),
                  queryText(clGetPlatformInfo, Platform, CL_PLATFORM_VENDOR)))
      continue;
    for (cl_device_id Id :
         listIds<cl_device_id>(clGetDeviceIDs, Platform, CL_DEVICE_TYPE_ALL))
      if (StringRef(queryText(clGetDeviceInfo, Id, CL_DEVICE_IL_VERSION))
              .contains("SPIR-V"))
        Found.emplace_back(Id, describe(Platform, Id));
  }
  return Found;
}

std::vector<DeviceInfo> Device::list() {
  std::vector<DeviceInfo> Result;
  for (auto &[Id, Info] : findDevices(""))
    Result.push_back(std::move(Info));
  return Result;
}

static Error noSuchDevice() {
  std::string Known;
  for (const DeviceInfo &Info : Device::list())
    Known += "\n  " + Info.Platform + ": " + Info.Name;
  if (Known.empty())
    return createStringError("no OpenCL device takes SPIR-V; install a runtime "
                             "that does, such as PoCL");
  return createStringError("no device matches; these take SPIR-V:" + Known);
}

Expected<Device> Device::open(StringRef Platform, StringRef Name) {
  auto Found = findDevices(Platform);
  auto Chosen = find_if(Found, [&](const auto &Entry) {
    return mentions(Name, Entry.second.Name, Entry.second.Vendor);
  });
  if (Chosen == Found.end())
    return noSuchDevice();

  Device Result;
  Result.Ctx = std::make_shared<Context>();
  Context &Ctx = *Result.Ctx;
  std::tie(Ctx.Id, Ctx.Info) = std::move(*Chosen);
  if (!query<cl_device_svm_capabilities>(Ctx.Id, CL_DEVICE_SVM_CAPABILITIES))
    return createStringError("'" + Ctx.Info.Name +
                             "' has no shared virtual memory");

  cl_int Code = CL_SUCCESS;
  Ctx.CL.reset(clCreateContext(nullptr, 1, &Ctx.Id, nullptr, nullptr, &Code));
  if (Error E = check(Code, "clCreateContext"))
    return E;
  const cl_queue_properties Properties[] = {CL_QUEUE_PROPERTIES,
                                            CL_QUEUE_PROFILING_ENABLE, 0};
  Ctx.Queue.reset(clCreateCommandQueueWithProperties(Ctx.CL.get(), Ctx.Id,
                                                     Properties, &Code));
  if (Error E = check(Code, "clCreateCommandQueueWithProperties"))
    return E;
  return Result;
}

const DeviceInfo &Device::info() const { return Ctx->Info; }

Expected<Buffer> Device::allocate(size_t Bytes) const {
  // OpenCL need not honour an alignment above that of its largest type.
  size_t Padded = SaturatingAdd(Bytes, BufferAlignment);
  void *Base = clSVMAlloc(Ctx->CL.get(), CL_MEM_READ_WRITE, Padded, 0);
  if (!Base)
    return createStringError("the device cannot allocate " + Twine(Bytes) +
                             " bytes");
  Ctx->Allocations.insert(Base);

  Buffer Result;
  Result.Ctx = Ctx;
  Result.Allocation.reset(Base, [Ctx = Ctx](void *Base) {
    Ctx->Allocations.remove(Base);
    clSVMFree(Ctx->CL.get(), Base);
  });
  Result.Address = static_cast<char *>(Base) +
                   offsetToAlignedAddr(Base, Align(BufferAlignment));
  Result.Size = Bytes;

  const char Zero = 0;
  if (Error E = check(clEnqueueSVMMemFill(Ctx->Queue.get(), Base, &Zero, 1,
                                          Padded, 0, nullptr, nullptr),
                      "clEnqueueSVMMemFill"))
    return E;
  if (Error E = check(clFinish(Ctx->Queue.get()), "clFinish"))
    return E;
  return Result;
}

static Error copy(Context &Ctx, void *To, const void *From, size_t Bytes) {
  if (Bytes == 0)
    return Error::success();
  return check(clEnqueueSVMMemcpy(Ctx.Queue.get(), CL_BLOCKING, To, From, Bytes,
                                  0, nullptr, nullptr),
               "clEnqueueSVMMemcpy");
}

Error Buffer::write(StringRef Bytes) {
  if (Bytes.size() > Size)
    return createStringError(Twine(Bytes.size()) +
                             " bytes do not fit in a buffer of " + Twine(Size));
  return copy(*Ctx, Address, Bytes.data(), Bytes.size());
}

Error Buffer::copyTo(void *Host, size_t Bytes) const {
  return copy(*Ctx, Host, Address, Bytes);
}
