//===- ptx2spv.cpp - Translate PTX to SPIR-V ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Flags.h"
#include "Job.h"
#include "ptx2spv/Driver/ListKernels.h"
#include "ptx2spv/Driver/Server.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/ThreadPool.h"
#include "llvm/Support/WithColor.h"
#include <unistd.h>

using namespace llvm;
using namespace ptx2spv;

static cl::OptionCategory Category("Translation options");

static cl::list<std::string> InputPaths(cl::Positional, cl::OneOrMore,
                                        cl::desc("<input>..."),
                                        cl::cat(Category));

static cl::opt<std::string>
    OutputPath("o", cl::init("-"), cl::value_desc("file"), cl::cat(Category),
               cl::desc("Where to write; standard output by default"));

static cl::opt<std::string> OutputFolder(
    "out-dir", cl::value_desc("folder"), cl::cat(Category),
    cl::desc("Translate each input by itself, to NAME.spv and NAME.json here"));

static cl::opt<std::string>
    ReflectionPath("reflect", cl::value_desc("file"), cl::cat(Category),
                   cl::desc("Describe the kernels and variables, as JSON"));

static cl::opt<bool> ListKernels(
    "list-kernels", cl::cat(Category),
    cl::desc("Show each kernel, its parameters, and whether it translates"));

static cl::opt<bool> TimeReport("time-report", cl::cat(Category),
                                cl::desc("Show each phase's CPU time"));

static CheckFlag Check(Category);

static constexpr StringLiteral Overview =
    R"(translates NVIDIA PTX, or NVPTX LLVM IR, to OpenCL SPIR-V

  ptx2spv kernel.ptx -o kernel.spv --reflect=kernel.json

An input may also be a fatbin, a cubin, or a CUDA program, library or object.
Several PTX files are linked into one module, unless --out-dir is given.
'-' is a standard stream.
The exit status is 0 when done, and 1 when anything is refused.
)";

static void clearProgress() { errs() << "\r\033[K"; }

/// Keeps one line of the terminal up to date, once a run has taken a second.
static void showProgress(size_t Done, size_t Total) {
  using namespace std::chrono;
  static const steady_clock::time_point Start = steady_clock::now();
  if (steady_clock::now() - Start < seconds(1))
    return;
  clearProgress();
  if (Done < Total)
    errs() << "translating: " << 100 * Done / Total << '%';
}

static bool tell(const JobReport &Report) {
  for (const std::string &Warning : Report.Warnings)
    WithColor::warning(errs(), "ptx2spv") << Warning << '\n';
  for (const Diagnostic &D : Report.Diagnostics)
    D.print(errs());
  if (TimeReport)
    for (const PhaseTime &Time : Report.Times)
      errs() << formatv("{0,-9}{1,10:f3} ms\n", Time.Phase, 1e3 * Time.Seconds);
  if (!Report.FileError.empty())
    WithColor::error(errs(), "ptx2spv") << Report.FileError << '\n';
  return Report.Succeeded;
}

/// Gives a line for each kernel as the output.
static Translation describeKernels(ArrayRef<MemoryBufferRef> Sources,
                                   const TranslateOptions &Options) {
  KernelListing Listing = listKernels(Sources, Options);
  for (const KernelSummary &K : Listing.Kernels)
    Listing.Output +=
        K.Name + "(" + join(K.Parameters, ", ") +
        "): " + (K.Refusal.empty() ? "translates" : "refused: " + K.Refusal) +
        "\n";
  return Listing;
}

static Expected<bool> runTogether(const TranslateOptions &Options) {
  if (!ReflectionPath.empty() && (Options.Emit < Stage::LLVM || ListKernels))
    return createStringError(
        "--reflect needs --emit=llvm, spirv or spirv-text");
  if (Options.Emit == Stage::SPIRV && !ListKernels && OutputPath == "-" &&
      outs().is_displayed())
    return createStringError("SPIR-V is binary; name a file with -o, or ask "
                             "for --emit=spirv-text");
  Job Whole = {InputPaths, OutputPath, ReflectionPath};
  Whole.IsListing = ListKernels;
  if (Error E = checkFiles(Whole))
    return E;
  return tell(run(Whole, ListKernels ? describeKernels : translate, Options));
}

/// Threads share out the inputs; the messages still come in the inputs' order.
static Expected<bool> runSeparately(TranslateOptions Options) {
  if (OutputPath.getNumOccurrences() || !ReflectionPath.empty() || ListKernels)
    return createStringError(
        "--out-dir cannot be combined with -o, --reflect or --list-kernels");
  Expected<std::vector<Job>> Jobs =
      separateJobs(InputPaths, OutputFolder, Options.Emit);
  if (!Jobs)
    return Jobs.takeError();
  if (Error E = checkFiles(*Jobs))
    return E;

  DefaultThreadPool Pool(hardware_concurrency(Options.Threads));
  Options.Threads = divideCeil(Pool.getMaxConcurrency(), Jobs->size());
  auto OnProgress = std::exchange(Options.OnProgress, nullptr);
  std::vector<std::shared_future<JobReport>> Reports;
  for (const Job &J : *Jobs)
    Reports.push_back(Pool.async([&] { return run(J, translate, Options); }));

  bool Succeeded = true;
  for (auto [Index, Report] : enumerate(Reports)) {
    Report.wait();
    if (OnProgress)
      clearProgress();
    Succeeded &= tell(Report.get());
    if (OnProgress)
      OnProgress(Index + 1, Reports.size());
  }
  return Succeeded;
}

/// False if an input was refused, and the user has been told why.
static Expected<bool> runAll() {
  TranslateOptions Options;
  Options.Threads = 0;
  if (Error E = applyFlags(Options))
    return E;
  if (Error E = Check.level().moveInto(Options.Check.Level))
    return E;
  if (Options.Check && Options.Emit != Stage::LLVM)
    return createStringError("only ptx-run and ptx-exec can run checked "
                             "kernels; here --check needs --emit=llvm");
  if (errs().is_displayed())
    Options.OnProgress = showProgress;
  return OutputFolder.getNumOccurrences() ? runSeparately(Options)
                                          : runTogether(Options);
}

int main(int Argc, char **Argv) {
  InitLLVM Init(Argc, Argv);
  setBugReportMsg("ptx2spv crashed; please report this with the input.\n");
  // This is for our runtime alone, and so is no option that users are shown.
  if (Argc == 2 && StringRef(Argv[1]) == "--serve") {
    // A user's program must have no child of ours to wait for.
    if (fork() == 0)
      serve(STDIN_FILENO);
    return 0;
  }
  addInputFlags(Category);
  Check.setHiddenFlag(cl::Hidden);
  if (!parseCommandLine(Argc, Argv, Category, OptionScope::Translation,
                        Overview))
    return 1;
  Expected<bool> Done = runAll();
  if (!Done) {
    WithColor::error(errs(), "ptx2spv") << toString(Done.takeError()) << '\n';
    return 1;
  }
  return *Done ? 0 : 1;
}
