//===- Main.cpp - How fast translation is ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Growth.h"
#include "Phases.h"
#include "Processes.h"
#include "Summary.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace ptx2spv::bench;

static cl::OptionCategory Category("Workloads");

static cl::list<std::string>
    Folders("inputs", cl::value_desc("folder"), cl::cat(Category),
            cl::desc("Translate the PTX files here, not generated modules"));

static cl::opt<uint64_t> MinBytes("min-bytes", cl::init(LargeBytes),
                                  cl::cat(Category),
                                  cl::desc("The smallest file to take"));

static cl::opt<uint64_t> MaxBytes("max-bytes", cl::init(1000000),
                                  cl::cat(Category),
                                  cl::desc("The largest module to generate"));

static cl::opt<unsigned>
    Rounds("rounds", cl::init(5), cl::cat(Category),
           cl::desc("How often to run every benchmark; the best run counts"));

static void registerRound(ArrayRef<Workload> Workloads, const Programs &Paths) {
  std::vector<Workload> BySize = Workloads;
  BySize.push_back(startUpWorkload());
  std::ranges::stable_sort(BySize, {}, &Workload::Bytes);
  for (const Workload &W : BySize)
    registerTool(W, Paths);
  registerTranslatorVersion(Paths);
  registerPeers(startUpWorkload(), Paths);
  for (const Workload &W : Workloads) {
    registerPhases(W);
    if (W.Bytes >= LargeBytes)
      registerPeers(W, Paths);
  }
  if (!Folders.empty())
    return;
  registerThousandKernels();
  for (const Workload &W : growthWorkloads())
    registerTool(W, Paths);
}

static std::string findProgram(StringRef Name, ArrayRef<StringRef> Paths = {}) {
  ErrorOr<std::string> Found = sys::findProgramByName(Name, Paths);
  return Found ? *Found : "";
}

int main(int Argc, char **Argv) {
  benchmark::Initialize(&Argc, Argv);
  cl::HideUnrelatedOptions(Category);
  cl::ParseCommandLineOptions(Argc, Argv);

  std::vector<Workload> Workloads;
  if (Folders.empty()) {
    Workloads = generatedWorkloads(MaxBytes);
    append_range(Workloads, workloadsIn(COMPILED_KERNELS, /*MinBytes=*/0));
  }
  for (const std::string &Folder : Folders)
    append_range(Workloads, workloadsIn(Folder, MinBytes));

  std::string Self = sys::fs::getMainExecutable(Argv[0], &Category);
  Programs Paths = {findProgram("ptx2spv", sys::path::parent_path(Self)),
                    findProgram("llvm-spirv-19"), findProgram("ptxas")};
  // A shared machine changes speed for seconds at a time, so the tries of one
  // benchmark are spread over the run.
  for (unsigned Round = 0; Round != Rounds; ++Round)
    registerRound(Workloads, Paths);

  SummaryReporter Reporter;
  benchmark::RunSpecifiedBenchmarks(&Reporter);
  benchmark::Shutdown();
}
