//===- Translate.cpp - The pipeline ---------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Driver/Translate.h"
#include "Isolation.h"
#include "LLVMDiagnostics.h"
#include "Shards.h"
#include "Translator.h"
#include "ptx2spv/Emit/Emit.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Support/ChildProcess.h"
#include "ptx2spv/Transforms/Intrinsics.h"
#include "ptx2spv/Transforms/Pipeline.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfo.h"

using namespace llvm;
using namespace ptx2spv;

bool Translator::runPipeline(Selection Roots, Stage Last) {
  // To find what is refused, this runs once for each kernel.
  renewChildTime();
  const ModuleLayout &Layout = In->layout();
  ModulePart Part = Roots ? ModulePart(Layout, Layout.rootsNamed(*Roots))
                          : ModulePart(Layout, Layout.roots());
  ShardPlan Plan;
  if (Last >= Stage::LLVM && !Options.Linkable && !Options.Check &&
      In->canLoad())
    Plan = planShards(Part);
  bool Done = Plan.Kernels.empty()
                  ? runWhole(Part, Last)
                  : translateShards(*In, Plan, Options,
                                    std::min(Last, Stage::SPIRV), Diags, Clock,
                                    Result.Output, Info, KnownToTranslate);
  return Done && (Last < Stage::SPIRV || finishSPIRV());
}

bool Translator::runWhole(const ModulePart &Part, Stage Last) {
  LLVMContext Context;
  forwardDiagnostics(Context, Diags, In->name());

  std::unique_ptr<Module> M = In->load(Part, Context, Diags);
  Clock.endPhase("import");
  if (!M)
    return false;

  if (Last == Stage::NVVM) {
    if (Diags.errorCount())
      return false;
    raiseToIntrinsics(*M);
  } else {
    Part.mark(*M);
    if (!lowerModule(*M, Options) || Diags.errorCount())
      return false;
    Info = reflect(*M);
    for (KernelInfo &Kernel : Info.Kernels)
      if (Kernel.Checks)
        In->pointAtOriginalSource(*Kernel.Checks, Part, Diags.sources());
  }
  if (Options.LineInfo)
    In->pointAtOriginalSource(*M, Part, Diags.sources());
  Clock.endPhase("lower");

  if (Last >= Stage::SPIRV) {
    Error E = emitSPIRV(*M).moveInto(Result.Output);
    Clock.endPhase("emit");
    return !E || fail(std::move(E));
  }
  if (!Options.LineInfo)
    StripDebugInfo(*M);
  Result.Output.clear();
  raw_string_ostream(Result.Output) << *M;
  return true;
}

bool Translator::finishSPIRV() {
  Clock.endPhase("other");
  if (Options.Validate) {
    Error E = validateSPIRV(Result.Output);
    Clock.endPhase("validate");
    if (E)
      return fail(std::move(E));
  }
  if (Options.Emit == Stage::SPIRVText)
    if (Error E = disassembleSPIRV(Result.Output).moveInto(Result.Output))
      return fail(std::move(E));
  return true;
}

bool Translator::read() {
  if (Sources.empty())
    return fail("there is no input");
  if (none_of(Sources, isLLVMIR))
    In = readPTX(Sources, Options, Diags);
  else if (Sources.size() == 1)
    In = readIR(Sources.front(), Options, Diags);
  else
    return fail("LLVM IR must be the only input; llvm-link joins modules");
  Clock.endPhase("parse");
  return In != nullptr;
}

bool Translator::checkKernelNames() {
  auto Check = [&](const std::string &Name) {
    if (const LayoutSymbol *S = In->layout().find(Name);
        !S || !S->IsRoot || !S->isKernel())
      fail("there is no kernel named '" + Name +
           "'; 'ptx2spv --list-kernels' shows them");
  };
  for_each(Options.Kernels, Check);
  // A pass cannot tell, since it may see only a part of the module.
  for (const ParameterOverride &Override : Options.Parameters)
    if (!Override.Kernel.empty())
      Check(Override.Kernel);
  if (!Diags.errorCount() && !Options.Textures.empty() &&
      chosenKernels().size() > 1)
    fail("a texture's mode is promised for one kernel; choose it with "
         "'--kernel'");
  return !Diags.errorCount();
}

std::vector<const LayoutSymbol *> Translator::chosenKernels() const {
  if (!Options.Kernels.empty())
    return In->layout().rootsNamed(Options.Kernels);
  std::vector<const LayoutSymbol *> Kernels = In->layout().roots();
  erase_if(Kernels, [](auto *S) { return !S->isKernel() || S->Name.empty(); });
  return Kernels;
}

/// Variables, and exported functions.
std::vector<std::string> Translator::otherRoots() const {
  std::vector<std::string> Names;
  for (const LayoutSymbol *S : In->layout().roots())
    if (!S->isKernel())
      Names.push_back(S->Name.str());
  return Names;
}

/// The distinct errors that \p Roots give by themselves.
std::vector<Diagnostic> Translator::whyRefused(ArrayRef<std::string> Roots) {
  if (all_of(Roots,
             [&](StringRef Root) { return KnownToTranslate.contains(Root); }))
    return {};
  runPipeline(Roots, std::min(Options.Emit, Stage::SPIRV));
  std::vector<Diagnostic> Reasons = Diags.take();
  StringSet<> Seen;
  erase_if(Reasons, [&](const Diagnostic &D) {
    return D.Level != Severity::Error || !Seen.insert(D.Message).second;
  });
  return Reasons;
}

static std::string inOneLine(ArrayRef<Diagnostic> Reasons) {
  return join(map_range(Reasons, std::mem_fn(&Diagnostic::Message)), "; ");
}

static void addWarnings(std::vector<Diagnostic> &Warnings,
                        ArrayRef<Diagnostic> Reasons, const Twine &Skipped) {
  for (Diagnostic Why : Reasons) {
    Why.Level = Severity::Warning;
    Why.Message = ("skipping " + Skipped + ": " + Why.Message).str();
    Warnings.push_back(std::move(Why));
  }
}

/// Variables and exports are many and seldom refused, so they are tried by
/// halves.
void Translator::keepOtherRoots(ArrayRef<std::string> Roots,
                                std::vector<std::string> &Kept,
                                std::vector<Diagnostic> &Warnings) {
  std::vector<Diagnostic> Why = whyRefused(Roots);
  if (Why.empty())
    return append_range(Kept, Roots);
  if (Roots.size() == 1)
    return addWarnings(Warnings, Why, "'" + Roots.front() + "'");
  keepOtherRoots(Roots.take_front(Roots.size() / 2), Kept, Warnings);
  keepOtherRoots(Roots.drop_front(Roots.size() / 2), Kept, Warnings);
}

bool Translator::translateWhatCanBe() {
  std::vector<Diagnostic> FirstAttempt = Diags.take();
  std::vector<std::string> Kept;
  std::vector<Diagnostic> Warnings;
  for (const LayoutSymbol *Kernel : chosenKernels()) {
    std::string Name = Kernel->Name.str();
    std::vector<Diagnostic> Why = whyRefused(Name);
    if (Why.empty()) {
      Kept.push_back(std::move(Name));
      continue;
    }
    Skipped.push_back({Name, inOneLine(Why)});
    addWarnings(Warnings, Why, "kernel '" + Name + "'");
  }
  if (!Kept.empty() && Options.Kernels.empty())
    keepOtherRoots(otherRoots(), Kept, Warnings);
  // With no kernel left, there is nothing to keep going for.
  append_range(Result.Diagnostics, Kept.empty() ? FirstAttempt : Warnings);
  return !Kept.empty() && runPipeline(Kept, Options.Emit);
}

bool Translator::translate() { return checkKernelNames() && translateRoots(); }

bool Translator::translateRoots() {
  if (Options.Emit == Stage::PTX) {
    raw_string_ostream OS(Result.Output);
    Error E = In->printPTX(OS);
    return !E || fail(std::move(E));
  }
  Selection Kernels;
  if (!Options.Kernels.empty())
    Kernels = Options.Kernels;
  if (!runPipeline(Kernels, Options.Emit) &&
      !(Options.KeepGoing && translateWhatCanBe()))
    return false;
  Info.Skipped = std::move(Skipped);
  if (Options.Emit >= Stage::LLVM)
    Result.Reflection = Info.str();
  return true;
}

bool Translator::outline() {
  if (!checkKernelNames())
    return false;
  for (const LayoutSymbol *S : In->layout().roots())
    if (S->isKernel() && !S->Name.empty())
      Result.Kernels.push_back({S->Name.str()});
    else if (S->Index)
      Result.Variables.push_back(S->Name.str());
  return true;
}

bool Translator::list() {
  if (!checkKernelNames())
    return false;
  for (const LayoutSymbol *S : chosenKernels()) {
    KernelSummary Kernel = {S->Name.str(), In->parametersOf(*S)};
    Kernel.Refusal = inOneLine(whyRefused(Kernel.Name));
    Result.Kernels.push_back(std::move(Kernel));
  }
  Result.Output.clear();
  return true;
}

bool Translator::fail(const Twine &Message) {
  StringRef File = Sources.size() == 1 ? Sources[0].getBufferIdentifier() : "";
  Diags.report({.File = File.str(), .Message = Message.str()});
  return false;
}

KernelListing Translator::run(Job Work) {
  KnownToTranslate.clear();
  if (In || read()) {
    Result.Diagnostics = Diags.take();
    Result.Succeeded = (this->*Work)();
  }
  Clock.endPhase("other");
  Result.Times = Clock.times();
  append_range(Result.Diagnostics, Diags.take());
  if (!Result.Succeeded)
    Result.Output.clear();
  return std::exchange(Result, {});
}

Translation ptx2spv::translate(ArrayRef<MemoryBufferRef> Sources,
                               const TranslateOptions &Options) {
  return isolate(Sources, Options, [&](const TranslateOptions &Given) {
    return Translator(Sources, Given).run(&Translator::translate);
  });
}

KernelListing ptx2spv::listKernels(ArrayRef<MemoryBufferRef> Sources,
                                   const TranslateOptions &Options) {
  TranslateOptions ToSPIRV = Options;
  ToSPIRV.Emit = Stage::SPIRV;
  return isolate(Sources, ToSPIRV, [&](const TranslateOptions &Given) {
    return Translator(Sources, Given).run(&Translator::list);
  });
}
