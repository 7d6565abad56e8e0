//===- OpenCLTarget.cpp - Translating and running on OpenCL ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target.h"
#include "ptx2spv/Runtime/Queue.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::conformance;

namespace {
class OpenCLTarget : public Target {
public:
  OpenCLTarget(runtime::Context Device, Features Enabled, bool FastMath)
      : Device(std::move(Device)) {
    Options.Device = Enabled;
    Options.Device.SoftDenormals = this->Device.device().Best.SoftDenormals;
    Options.ABI = KernelABI::Context;
    Options.FastMath = FastMath;
    Options.Validate = true;
  }

  std::string name() const override {
    std::string Enabled = Options.Device.str();
    return Device.device().Platform +
           (Enabled.empty() ? "" : " with " + Enabled);
  }
  Expected<std::vector<uint64_t>> run(const Batch &Kernel) override;

private:
  runtime::Context Device;
  TranslateOptions Options;
};
} // namespace

Expected<std::vector<uint64_t>> OpenCLTarget::run(const Batch &Kernel) {
  std::string Source = Kernel.ptx();
  MemoryBufferRef Buffer(Source, "test.ptx");
  Translation Result = Device.translate(Buffer, Options);
  if (!Result.Succeeded)
    return make_error<runtime::RuntimeError>(std::move(Result.Diagnostics));
  if (!Options.Device.str().empty()) {
    TranslateOptions Plain = Options;
    static_cast<Features &>(Plain.Device) = {};
    if (Device.translate(Buffer, Plain).Output == Result.Output)
      return std::vector<uint64_t>();
  }

  auto Program =
      runtime::Program::loadSPIRV(Device, Result.Output, Result.Reflection);
  if (!Program)
    return Program.takeError();
  runtime::Buffer Inputs, Outputs, Scratch;
  if (Error E = Device.upload(Kernel.inputs()).moveInto(Inputs))
    return E;
  if (Error E = Device.zeros(Kernel.outputWords() * 8).moveInto(Outputs))
    return E;
  if (Error E =
          Device.zeros(Kernel.samples() * Batch::SlotBytes).moveInto(Scratch))
    return E;
  runtime::Launch Shape{{Kernel.samples() / Batch::BlockSize},
                        {Batch::BlockSize}};
  Expected<runtime::Queue> Queue = runtime::Queue::create(Device);
  if (!Queue)
    return Queue.takeError();
  if (Error E = Queue
                    ->run(cantFail(Program->kernel("test")), Shape,
                          {Inputs, Outputs, Scratch})
                    .takeError())
    return E;
  return Outputs.read<uint64_t>();
}

Expected<Targets> conformance::openOpenCL(ArrayRef<std::string> Platforms,
                                          bool FastMath) {
  std::vector<std::string> Names = Platforms;
  if (Platforms.empty())
    for (const runtime::DeviceInfo &Info : runtime::listDevices())
      if (!is_contained(Names, Info.Platform))
        Names.push_back(Info.Platform);
  if (Names.empty())
    return createStringError("no OpenCL device takes SPIR-V");

  Targets Opened;
  for (const std::string &Name : Names) {
    Expected<runtime::Context> Device =
        runtime::Context::open({.Platform = Name, .CacheFolder = ""});
    if (!Device)
      return Device.takeError();
    Opened.push_back(
        std::make_unique<OpenCLTarget>(*Device, Features(), FastMath));
    Features Best = Device->device().Best;
    if (Best.F16 || Best.FloatAtomics || Best.RoundedDivideSqrt)
      Opened.push_back(std::make_unique<OpenCLTarget>(
          *Device,
          Features{.F16 = Best.F16,
                   .FloatAtomics = Best.FloatAtomics,
                   .RoundedDivideSqrt = Best.RoundedDivideSqrt},
          FastMath));
  }
  return Opened;
}
