//===- OpenCLTarget.cpp - Translating and running on OpenCL ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target.h"
#include "ptx2spv/Driver/Translate.h"
#include "ptx2spv/Runtime/Program.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::conformance;

namespace {
class OpenCLTarget : public Target {
public:
  OpenCLTarget(runtime::Device Device, Features Enabled, bool FastMath)
      : Device(std::move(Device)) {
    Options.Device = Enabled;
    Options.FastMath = FastMath;
    Options.Validate = true;
  }

  std::string name() const override {
    std::string Enabled = Options.Device.str();
    return Device.info().Platform + (Enabled.empty() ? "" : " with " + Enabled);
  }
  Expected<std::vector<uint64_t>> run(const Batch &Kernel) override;

private:
  runtime::Device Device;
  TranslateOptions Options;
};
} // namespace

Expected<std::vector<uint64_t>> OpenCLTarget::run(const Batch &Kernel) {
  std::string Source = Kernel.ptx();
  MemoryBufferRef Buffer(Source, "test.ptx");
  Translation Result = translate(Buffer, Options);
  if (!Result.Succeeded) {
    std::string Messages;
    raw_string_ostream OS(Messages);
    for (const Diagnostic &D : Result.Diagnostics)
      D.print(OS);
    return createStringError(Messages);
  }
  if (!Options.Device.str().empty()) {
    TranslateOptions Plain = Options;
    Plain.Device = {};
    if (translate(Buffer, Plain).Output == Result.Output)
      return std::vector<uint64_t>();
  }

  auto Program =
      runtime::Program::build(Device, Result.Output, Result.Reflection);
  if (!Program)
    return Program.takeError();
  runtime::Buffer Inputs, Outputs, Scratch;
  if (Error E = Device.upload(Kernel.inputs()).moveInto(Inputs))
    return E;
  if (Error E = Device.allocate(Kernel.outputWords() * 8).moveInto(Outputs))
    return E;
  if (Error E = Device.allocate(Kernel.samples() * Batch::SlotBytes)
                    .moveInto(Scratch))
    return E;
  runtime::Launch Shape{{Kernel.samples() / Batch::BlockSize},
                        {Batch::BlockSize}};
  if (Error E = Program->launch("test", Shape, {Inputs, Outputs, Scratch})
                    .takeError())
    return E;
  Status Outcome = Status::Ok;
  if (Error E = Program->takeStatus().moveInto(Outcome))
    return E;
  if (Outcome != Status::Ok)
    return createStringError("the kernel stopped with status " +
                             Twine(uint32_t(Outcome)));
  return Outputs.read<uint64_t>();
}

Expected<Targets> conformance::openOpenCL(ArrayRef<std::string> Platforms,
                                          bool FastMath) {
  std::vector<std::string> Names = Platforms;
  if (Platforms.empty())
    for (const runtime::DeviceInfo &Info : runtime::Device::list())
      if (!is_contained(Names, Info.Platform))
        Names.push_back(Info.Platform);
  if (Names.empty())
    return createStringError("no OpenCL device takes SPIR-V");

  Targets Opened;
  for (const std::string &Name : Names) {
    Expected<runtime::Device> Device = runtime::Device::open(Name);
    if (!Device)
      return Device.takeError();
    Opened.push_back(
        std::make_unique<OpenCLTarget>(*Device, Features(), FastMath));
    Features Best = Device->info().Best;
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
