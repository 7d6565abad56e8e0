//===- Target.cpp - A target for llc --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// llc expects a code generator with machine instructions. This one has empty
// descriptions of them, and one pass that lowers the module and writes it:
//
//   llc -load=PTX2SPV.so -march=ptx2spv -mattr=+f16 -filetype=obj in.ll
//
//===----------------------------------------------------------------------===//

#include "Plugin.h"
#include "ptx2spv/Emit/Emit.h"
#include "ptx2spv/IR/LLVMVersion.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/IR/Refusal.h"
#include "ptx2spv/Support/OptionTable.h"
#include "ptx2spv/Transforms/Pipeline.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/TargetLoweringObjectFileImpl.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include PTX2SPV_TARGET_MACHINE_HEADER

using namespace llvm;
using namespace ptx2spv;

// llc folds the case of -mattr, which would spoil the name of a kernel.
static cl::list<std::string>
    Parameters("ptx2spv-option", cl::value_desc("parameter"),
               cl::desc("For llc: a parameter of ptx2spv-lower, such as "
                        "stack-size=8192"));

static Expected<LoweringOptions> parseOptions(StringRef Attributes) {
  LoweringOptions Options;
  for (StringRef Attribute : split(Attributes, ',')) {
    // Whatever is switched off is off already, and NVPTX's versions say nothing
    // of the device.
    if (!Attribute.consume_front("+") || Attribute.starts_with("ptx") ||
        Attribute.starts_with("sm_"))
      continue;
    if (Error E = applyLoweringOption(Options, Attribute))
      return E;
  }
  for (const std::string &Parameter : Parameters)
    if (Error E = applyLoweringOption(Options, Parameter))
      return E;
  return Options;
}

/// Runs the passes so that -print-after-all and -time-passes see each of them.
static bool lowerObserved(Module &M, const LoweringOptions &Options) {
  PassInstrumentationCallbacks Callbacks;
  StandardInstrumentations Observers(M.getContext(), /*DebugLogging=*/false);
  Observers.registerCallbacks(Callbacks);
  registerPassNames(Callbacks);
  return lowerModule(M, Options, &Callbacks);
}

namespace {
class WriteSPIRV : public ModulePass {
public:
  static inline char ID = 0;

  WriteSPIRV(raw_ostream &OS, CodeGenFileType Format, StringRef Attributes)
      : ModulePass(ID), OS(OS), Format(Format), Attributes(Attributes) {}

  StringRef getPassName() const override { return "Translate NVPTX to SPIR-V"; }

  bool runOnModule(Module &M) override {
    if (Error E = write(M))
      refuse(M, toString(std::move(E)));
    return true;
  }

private:
  Error write(Module &M) {
    LoweringOptions Options;
    if (Error E = parseOptions(Attributes).moveInto(Options))
      return E;
    if (!admitWithOwnLayout(M) || !lowerObserved(M, Options) ||
        !writeReflection(M) || Format == CodeGenFileType::Null)
      return Error::success();
    Expected<std::string> Output = emitSPIRV(M);
    if (Output && Format == CodeGenFileType::AssemblyFile)
      Output = disassembleSPIRV(*Output);
    if (Output)
      OS << *Output;
    return Output.takeError();
  }

  raw_ostream &OS;
  CodeGenFileType Format;
  StringRef Attributes;
};

class Machine : public TargetMachineBase {
public:
  Machine(const Target &T, const Triple &, StringRef CPU, StringRef Attributes,
          const TargetOptions &Options, std::optional<Reloc::Model>,
          std::optional<CodeModel::Model>, CodeGenOptLevel Level, bool)
      : TargetMachineBase(T, nvvm::DataLayout, Triple(nvvm::Triple), CPU,
                          Attributes, Options, Reloc::PIC_, CodeModel::Small,
                          Level) {
    AsmInfo = std::make_unique<MCAsmInfo>();
    MRI = std::make_unique<MCRegisterInfo>();
    MII = std::make_unique<MCInstrInfo>();
    STI = makeEmptySubtarget<MCSubtargetInfo>(TargetTriple);
  }

  TargetLoweringObjectFile *getObjFileLowering() const override {
    return Sections.get();
  }

  bool addPassesToEmitFile(PassManagerBase &PM, raw_pwrite_stream &OS,
                           raw_pwrite_stream *, CodeGenFileType Format, bool,
                           MachineModuleInfoWrapperPass *Info) override {
    // The pass manager is to own this.
    if (Info)
      PM.add(Info);
    PM.add(new WriteSPIRV(OS, Format, getTargetFeatureString()));
    return false;
  }

private:
  std::unique_ptr<TargetLoweringObjectFile> Sections =
      std::make_unique<TargetLoweringObjectFileELF>();
};
} // namespace

static Target TheTarget;
// No triple names this target, so only -march chooses it.
static const RegisterTargetMachine<Machine> Registration([]() -> Target & {
  TargetRegistry::RegisterTarget(TheTarget, "ptx2spv",
                                 "NVPTX IR to OpenCL SPIR-V", "PTX2SPV",
                                 [](Triple::ArchType) { return false; });
  return TheTarget;
}());
