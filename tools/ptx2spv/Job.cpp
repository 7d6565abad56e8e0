//===- Job.cpp - One translation, from files to files ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Job.h"
#include "Flags.h"
#include "ptx2spv/Support/OutputFiles.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace ptx2spv;

static Translation actOnEach(ArrayRef<InputModule> Modules, Action *Act,
                             const TranslateOptions &Options) {
  Translation All = {.Succeeded = true};
  for (const InputModule &Module : Modules) {
    Translation One = Act(Module.refs(), Options);
    All.Succeeded &= One.Succeeded;
    All.Output += (All.Output.empty() ? "" : "\n") + Module.name().str() +
                  ":\n" + One.Output;
    append_range(All.Diagnostics, One.Diagnostics);
    append_range(All.Times, One.Times);
  }
  return All;
}

static Expected<Translation> actOnInputs(JobReport &Report, const Job &J,
                                         Action *Act,
                                         const TranslateOptions &Options) {
  InputModule Linked;
  for (const std::string &Path : J.Inputs) {
    Expected<InputModules> Input = J.Part ? *J.Part : readModules(Path);
    if (!Input)
      return Input.takeError();
    if (!Input->Warning.empty())
      Report.Warnings.push_back(Input->Warning);
    if (J.IsListing && J.Inputs.size() == 1 && Input->Modules.size() > 1 &&
        Options.Kernels.empty())
      return actOnEach(Input->Modules, Act, Options);
    Expected<InputModule> Chosen = Input->choose(Options.Kernels);
    if (!Chosen)
      return Chosen.takeError();
    append_range(Linked.Files, Chosen->Files);
  }
  return Act(Linked.refs(), Options);
}

static Error runInto(JobReport &Report, const Job &J, Action *Act,
                     const TranslateOptions &Options) {
  Translation Result;
  if (Error E = actOnInputs(Report, J, Act, Options).moveInto(Result))
    return E;
  Report.Diagnostics = std::move(Result.Diagnostics);
  Report.Times = std::move(Result.Times);
  if (!Result.Succeeded)
    return Error::success();

  SmallVector<OutputFile, 2> Files = {{J.Output, Result.Output}};
  if (!J.Reflection.empty())
    Files.push_back({J.Reflection, Result.Reflection});
  if (Error E = writeFiles(Files))
    return E;
  Report.Succeeded = true;
  return Error::success();
}

JobReport ptx2spv::run(const Job &J, Action *Act,
                       const TranslateOptions &Options) {
  JobReport Report;
  if (Error E = runInto(Report, J, Act, Options))
    Report.FileError = toString(std::move(E));
  return Report;
}

Error ptx2spv::checkFiles(ArrayRef<Job> Jobs) {
  std::vector<std::string> Inputs = responseFiles(), Outputs;
  for (const Job &J : Jobs) {
    append_range(Inputs, J.Inputs);
    Outputs.push_back(J.Output);
    if (!J.Reflection.empty())
      Outputs.push_back(J.Reflection);
  }
  return checkOutputs(Inputs, Outputs);
}

static StringRef extensionFor(Stage Emit) {
  switch (Emit) {
  case Stage::PTX:
    return ".ptx";
  case Stage::NVVM:
  case Stage::LLVM:
    return ".ll";
  case Stage::SPIRV:
    return ".spv";
  case Stage::SPIRVText:
    return ".spvasm";
  }
  llvm_unreachable("unknown stage");
}

namespace {
struct InputPart {
  /// What its outputs add to the input's name.
  std::string Suffix;
  std::optional<InputModules> Modules;
};
} // namespace

/// Only an image is read here. If that fails, its job will say why in its turn.
static std::vector<InputPart> partsOf(StringRef Path) {
  std::optional<InputModules> Input;
  if (isImageFile(Path))
    Input = expectedToOptional(readModules(Path));
  if (!Input || Input->Modules.size() == 1)
    return {{"", std::move(Input)}};
  std::vector<InputPart> Parts;
  for (const InputModule &Module : Input->Modules)
    Parts.push_back({"." + utostr(Module.Number),
                     InputModules{Input->Path,
                                  {Module},
                                  std::exchange(Input->Warning, "")}});
  return Parts;
}

Expected<std::vector<Job>> ptx2spv::separateJobs(ArrayRef<std::string> Inputs,
                                                 StringRef Folder, Stage Emit) {
  if (Folder.empty())
    return createStringError("--out-dir needs the name of a folder");
  std::vector<Job> Jobs;
  StringMap<StringRef> InputOf;
  for (const std::string &Input : Inputs) {
    if (Input == "-")
      return createStringError(
          "--out-dir names each output after its input, so it needs files");
    for (auto &[Suffix, Part] : partsOf(Input)) {
      SmallString<128> Stem(Folder);
      sys::path::append(Stem, sys::path::stem(Input) + Suffix);
      Job J = {{Input}, (Stem + extensionFor(Emit)).str(), "", std::move(Part)};
      if (Emit >= Stage::LLVM)
        J.Reflection = (Stem + ".json").str();
      if (auto [Other, IsNew] = InputOf.try_emplace(Stem, Input); !IsNew)
        return createStringError("'" + Other->second + "' and '" + Input +
                                 "' would both become '" + J.Output + "'");
      Jobs.push_back(std::move(J));
    }
  }
  if (std::error_code Failure = sys::fs::create_directories(Folder))
    return createFileError(Folder, Failure);
  return Jobs;
}
