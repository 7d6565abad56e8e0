//===- CUDATarget.cpp - Running on NVIDIA's driver ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A mismatch here is between the oracle and the hardware: either the oracle
// misreads the manual, or a choice in docs/semantics.md is not the hardware's.
// The driver is loaded at run time, so the build needs nothing of NVIDIA's.
//
//===----------------------------------------------------------------------===//

#include "Target.h"
#include "llvm/Support/DynamicLibrary.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::conformance;

namespace {
class CUDATarget : public Target {
public:
  Error open();
  std::string name() const override {
    return "CUDA on " + Platform.Target.str();
  }
  std::optional<ptx::Platform> platform() const override { return Platform; }
  Expected<std::vector<uint64_t>> run(const Batch &Kernel) override;

private:
  /// Calls the driver with arguments of exactly its types, unless an earlier
  /// call has failed.
  template <typename... Types> void call(const char *Name, Types... Arguments) {
    if (!Failure.empty())
      return;
    auto *Function =
        reinterpret_cast<int (*)(Types...)>(Driver.getAddressOfSymbol(Name));
    if (!Function)
      Failure = "the driver has no " + std::string(Name);
    else if (int Status = Function(Arguments...))
      Failure = Name + (" failed with error " + std::to_string(Status));
  }
  Error takeFailure() {
    return Failure.empty() ? Error::success()
                           : createStringError(std::exchange(Failure, ""));
  }

  sys::DynamicLibrary Driver;
  std::string Failure;
  ptx::Platform Platform;
};
} // namespace

/// CUDA 11.x takes PTX 7.x and so on, except that 12.6 brought no new version.
static unsigned newestPTX(int DriverVersion) {
  unsigned Major = DriverVersion / 1000, Minor = DriverVersion % 1000 / 10;
  return (Major - 4) * 10 + Minor - (Major == 12 && Minor >= 6);
}

Error CUDATarget::open() {
  Driver = sys::DynamicLibrary::getPermanentLibrary("libcuda.so.1", &Failure);
  constexpr int MajorAttribute = 75, MinorAttribute = 76;
  int Version = 0, Device = 0, Major = 0, Minor = 0;
  void *Context = nullptr;
  call("cuInit", 0U);
  call("cuDriverGetVersion", &Version);
  call("cuDeviceGet", &Device, 0);
  call("cuDeviceGetAttribute", &Major, MajorAttribute, Device);
  call("cuDeviceGetAttribute", &Minor, MinorAttribute, Device);
  call("cuDevicePrimaryCtxRetain", &Context, Device);
  call("cuCtxSetCurrent", Context);
  Platform = {newestPTX(Version),
              {unsigned(Major * 10 + Minor), Major >= 9 ? 'a' : '\0'}};
  return takeFailure();
}

Expected<std::vector<uint64_t>> CUDATarget::run(const Batch &Kernel) {
  std::vector<uint64_t> Results(Kernel.outputWords());
  size_t InputBytes = Kernel.inputs().size() * 8,
         OutputBytes = Results.size() * 8;
  uint64_t Memory = 0;
  void *Module = nullptr, *Function = nullptr;
  call("cuModuleLoadData", &Module, Kernel.ptx().c_str());
  call("cuModuleGetFunction", &Function, Module, "test");
  call("cuMemAlloc_v2", &Memory,
       InputBytes + OutputBytes + Kernel.samples() * Batch::SlotBytes);

  uint64_t Outputs = Memory + InputBytes, Scratch = Outputs + OutputBytes;
  void *Parameters[] = {&Memory, &Outputs, &Scratch};
  call("cuMemcpyHtoD_v2", Memory, Kernel.inputs().data(), InputBytes);
  call("cuMemsetD8_v2", Outputs, uint8_t(0), OutputBytes);
  call("cuLaunchKernel", Function, Kernel.samples() / Batch::BlockSize, 1U, 1U,
       Batch::BlockSize, 1U, 1U,
       /*SharedBytes*/ 0U, /*Stream*/ nullptr, Parameters, /*Extra*/ nullptr);
  call("cuMemcpyDtoH_v2", Results.data(), Outputs, OutputBytes);
  call("cuMemFree_v2", Memory);
  call("cuModuleUnload", Module);
  if (Error E = takeFailure())
    return E;
  return Results;
}

Expected<Targets> conformance::openCUDA() {
  auto GPU = std::make_unique<CUDATarget>();
  if (Error E = GPU->open())
    return E;
  Targets Opened;
  Opened.push_back(std::move(GPU));
  return Opened;
}
