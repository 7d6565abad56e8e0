//===- Translate.cpp - The pipeline ---------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Driver/Translate.h"
#include "Input.h"
#include "Isolation.h"
#include "LLVMDiagnostics.h"
#include "Shards.h"
#include "ptx2spv/Emit/Emit.h"
#include "ptx2spv/Support/ChildProcess.h"
#include "ptx2spv/Transforms/Intrinsics.h"
#include "ptx2spv/Transforms/Pipeline.h"
#include "llvm/IR/DebugInfo.h"

using namespace llvm;
using namespace ptx2spv;

namespace {
class Translator {
public:
  Translator(ArrayRef<MemoryBufferRef> Sources, const TranslateOptions &Options)
      : Sources(Sources), Options(Options) {}

  KernelListing run(bool (Translator::*Job)()) &&;
  bool translate();
  bool list();

private:
  bool read(bool ListsKernels);
  bool runPipeline(Selection Roots, Stage Last);
  bool runWhole(Selection Roots, Stage Last);
  bool finishSPIRV();
  bool translateWhatCanBe();
  std::optional<Diagnostic> whyRefused(ArrayRef<std::string> Roots);
  void keepOtherRoots(ArrayRef<std::string> Roots,
                      std::vector<std::string> &Kept,
                      std::vector<Diagnostic> &Warnings);
  std::vector<KernelSummary> chosenKernels() const;

  bool fail(const Twine &Message);
  bool fail(Error E) { return fail(toString(std::move(E))); }

  ArrayRef<MemoryBufferRef> Sources;
  const TranslateOptions &Options;
  DiagnosticEngine Diags;
  std::unique_ptr<Input> In;
  std::vector<SkippedKernel> Skipped;
  /// With these, one bad kernel in a large module does not have each of the
  /// others tried alone.
  StringSet<> KnownToTranslate;
  /// Of the last module that was lowered.
  Reflection Info;
  KernelListing Result;
  PhaseClock Clock;
};
} // namespace

bool Translator::runPipeline(Selection Roots, Stage Last) {
  // To find what is refused, this runs once for each kernel.
  renewChildTime();
  ShardPlan Plan;
  if (Last >= Stage::LLVM && !Options.LineInfo && !Options.Linkable)
    Plan = In->split(Roots);
  bool Done =
      Plan.Kernels.empty()
          ? runWhole(Roots, Last)
          : translateShards(Plan, Options, std::min(Last, Stage::SPIRV), Diags,
                            Clock, Result.Output, Info, KnownToTranslate);
  return Done && (Last < Stage::SPIRV || finishSPIRV());
}

bool Translator::runWhole(Selection Roots, Stage Last) {
  LLVMContext Context;
  forwardDiagnostics(Context, Diags, Sources.front().getBufferIdentifier());

  std::unique_ptr<Module> M = In->load(Roots, Context);
  Clock.endPhase("import");
  if (!M)
    return false;

  if (Last == Stage::NVVM) {
    raiseToIntrinsics(*M);
  } else {
    if (!lowerModule(*M, Options) || Diags.errorCount())
      return false;
    Info = reflect(*M);
  }
  if (Options.LineInfo)
    In->pointAtOriginalSource(*M);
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

bool Translator::read(bool ListsKernels) {
  if (Sources.empty())
    return fail("there is no input");
  if (none_of(Sources, isLLVMIR))
    In = readPTX(Sources, Options, Diags);
  else if (Sources.size() == 1)
    In = readIR(Sources.front(), ListsKernels, Options, Diags);
  else
    return fail("LLVM IR must be the only input; llvm-link joins modules");
  Clock.endPhase("parse");
  if (!In || Options.Kernels.empty())
    return In != nullptr;

  std::vector<KernelSummary> Kernels = chosenKernels();
  for (const std::string &Name : Options.Kernels)
    if (none_of(Kernels, [&](auto &K) { return K.Name == Name; }))
      fail("there is no kernel named '" + Name +
           "'; 'ptx2spv --list-kernels' shows them");
  return !Diags.errorCount();
}

std::vector<KernelSummary> Translator::chosenKernels() const {
  std::vector<KernelSummary> Kernels = In->kernels();
  if (!Options.Kernels.empty())
    erase_if(Kernels, [&](const KernelSummary &K) {
      return !is_contained(Options.Kernels, K.Name);
    });
  return Kernels;
}

/// The first error that \p Roots give by themselves.
std::optional<Diagnostic> Translator::whyRefused(ArrayRef<std::string> Roots) {
  if (all_of(Roots,
             [&](StringRef Root) { return KnownToTranslate.contains(Root); }))
    return std::nullopt;
  runPipeline(Roots, std::min(Options.Emit, Stage::SPIRV));
  for (Diagnostic &D : Diags.take())
    if (D.Level == Severity::Error)
      return std::move(D);
  return std::nullopt;
}

static Diagnostic asWarning(Diagnostic Why, const Twine &Skipped) {
  Why.Level = Severity::Warning;
  Why.Message = ("skipping " + Skipped + ": " + Why.Message).str();
  return Why;
}

/// Variables and exports are many and seldom refused, so they are tried by
/// halves.
void Translator::keepOtherRoots(ArrayRef<std::string> Roots,
                                std::vector<std::string> &Kept,
                                std::vector<Diagnostic> &Warnings) {
  std::optional<Diagnostic> Why = whyRefused(Roots);
  if (!Why)
    return append_range(Kept, Roots);
  if (Roots.size() == 1)
    return Warnings.push_back(asWarning(*Why, "'" + Roots.front() + "'"));
  keepOtherRoots(Roots.take_front(Roots.size() / 2), Kept, Warnings);
  keepOtherRoots(Roots.drop_front(Roots.size() / 2), Kept, Warnings);
}

bool Translator::translateWhatCanBe() {
  std::vector<Diagnostic> FirstAttempt = Diags.take();
  std::vector<std::string> Kept;
  std::vector<Diagnostic> Warnings;
  for (KernelSummary &Kernel : chosenKernels()) {
    std::optional<Diagnostic> Why = whyRefused(Kernel.Name);
    if (!Why) {
      Kept.push_back(std::move(Kernel.Name));
      continue;
    }
    Skipped.push_back({Kernel.Name, Why->Message});
    Warnings.push_back(asWarning(*Why, "kernel '" + Kernel.Name + "'"));
  }
  if (!Kept.empty() && Options.Kernels.empty())
    keepOtherRoots(In->otherRoots(), Kept, Warnings);
  // With no kernel left, there is nothing to keep going for.
  append_range(Result.Diagnostics, Kept.empty() ? FirstAttempt : Warnings);
  return !Kept.empty() && runPipeline(Kept, Options.Emit);
}

bool Translator::translate() {
  if (Options.Emit == Stage::PTX) {
    raw_string_ostream OS(Result.Output);
    return In->printPTX(OS);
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

bool Translator::list() {
  Result.Kernels = chosenKernels();
  for (KernelSummary &Kernel : Result.Kernels)
    if (std::optional<Diagnostic> Why = whyRefused(Kernel.Name))
      Kernel.Refusal = std::move(Why->Message);
  Result.Output.clear();
  return true;
}

bool Translator::fail(const Twine &Message) {
  StringRef File = Sources.size() == 1 ? Sources[0].getBufferIdentifier() : "";
  Diags.report({.File = File.str(), .Message = Message.str()});
  return false;
}

KernelListing Translator::run(bool (Translator::*Job)()) && {
  if (read(Job == &Translator::list || Options.KeepGoing ||
           !Options.Kernels.empty())) {
    Result.Diagnostics = Diags.take();
    Result.Succeeded = (this->*Job)();
  }
  In.reset();
  Clock.endPhase("other");
  Result.Times = Clock.times();
  append_range(Result.Diagnostics, Diags.take());
  if (!Result.Succeeded)
    Result.Output.clear();
  return std::move(Result);
}

Translation ptx2spv::translate(ArrayRef<MemoryBufferRef> Sources,
                               const TranslateOptions &Options) {
  return isolate(Sources, Options, [&] {
    return Translator(Sources, Options).run(&Translator::translate);
  });
}

KernelListing ptx2spv::listKernels(ArrayRef<MemoryBufferRef> Sources,
                                   const TranslateOptions &Options) {
  TranslateOptions ToSPIRV = Options;
  ToSPIRV.Emit = Stage::SPIRV;
  return isolate(Sources, Options, [&] {
    return Translator(Sources, ToSPIRV).run(&Translator::list);
  });
}
