//===- Job.cpp - One translation, from files to files ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Job.h"
#include "Flags.h"
#include "ptx2spv/Support/OutputFiles.h"
#include "ptx2spv/Support/ReadInput.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace ptx2spv;

static Error runInto(JobReport &Report, const Job &J, Action *Act,
                     const TranslateOptions &Options) {
  SmallVector<std::unique_ptr<MemoryBuffer>> Buffers;
  SmallVector<MemoryBufferRef> Sources;
  for (const std::string &Path : J.Inputs) {
    Expected<std::unique_ptr<MemoryBuffer>> Buffer = readInput(Path);
    if (!Buffer)
      return createFileError(Path, Buffer.takeError());
    Sources.push_back(*Buffers.emplace_back(std::move(*Buffer)));
  }

  Translation Result = Act(Sources, Options);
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
    SmallString<128> Stem(Folder);
    sys::path::append(Stem, sys::path::stem(Input));
    Job J = {{Input}, (Stem + extensionFor(Emit)).str()};
    if (Emit >= Stage::LLVM)
      J.Reflection = (Stem + ".json").str();
    if (auto [Other, IsNew] = InputOf.try_emplace(Stem, Input); !IsNew)
      return createStringError("'" + Other->second + "' and '" + Input +
                               "' would both become '" + J.Output + "'");
    Jobs.push_back(std::move(J));
  }
  if (std::error_code Failure = sys::fs::create_directories(Folder))
    return createFileError(Folder, Failure);
  return Jobs;
}
