//===- Main.cpp - The conformance suite -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Walks the instruction table, runs each scalar instruction on every device
// over edge values and random ones, and compares the bits with the oracle's.
//
//===----------------------------------------------------------------------===//

#include "Coverage.h"
#include "Target.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Regex.h"
#include <map>

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::conformance;

static cl::OptionCategory Category("Conformance options");
static cl::opt<bool>
    Long("long", cl::cat(Category),
         cl::desc("Run every instruction on many inputs, not a sample"));
static cl::opt<std::string> Only("only", cl::cat(Category),
                                 cl::value_desc("regex"), cl::init("."),
                                 cl::desc("Run only the mnemonics that match"));
static cl::opt<uint64_t> Seed("seed", cl::cat(Category), cl::init(1),
                              cl::desc("Seed for the random choices"));
static cl::list<std::string>
    Platforms("platform", cl::cat(Category), cl::value_desc("text"),
              cl::desc("Run on this OpenCL platform, not on all"));
static cl::opt<bool>
    UseCUDA("cuda", cl::cat(Category),
            cl::desc("Run the PTX on NVIDIA's driver instead"));
static cl::opt<bool>
    FastMath("fast-math", cl::cat(Category),
             cl::desc("Translate with --fast-math, to see what changes"));
static cl::opt<std::string>
    WriteTo("write", cl::cat(Category), cl::value_desc("folder"),
            cl::desc("Write the kernels there, and run nothing"));
static cl::opt<std::string> TestFolder(
    "coverage", cl::cat(Category), cl::value_desc("folder"),
    cl::desc(
        "Only check that the suite or a test there runs each translated form"));

static cl::opt<std::string> GeneratedFolder(
    "generated", cl::cat(Category), cl::value_desc("folder"),
    cl::desc("For --coverage, the kernels that tests generate"));

static ExitOnError Exit("ptx2spv-conformance: error: ");

/// One of a few platforms if possible, so that kernels are few.
static ptx::Platform platformFor(const ptx::Operation &Op) {
  static constexpr ptx::Platform Common[] = {
      {88, {100, 'a'}}, {94, {107, 'a'}}, {94, {100, 'a'}}, {94, {120, 'a'}}};
  for (ptx::Platform Platform : Common)
    if (isAvailable(Op, Platform))
      return Platform;
  return oldestPlatform(Op);
}

static void forEachBatch(ArrayRef<Case> Cases,
                         std::optional<ptx::Platform> Fixed, Random &Dice,
                         function_ref<void(const Batch &)> Visit) {
  InputPool Pool(Dice);
  std::map<std::tuple<unsigned, std::string, unsigned>, Batch> Open;
  for (const Case &C : Cases) {
    ptx::Platform Platform = Fixed ? *Fixed : platformFor(C.Op);
    unsigned Samples = Long ? longSampleCount(C) : 1024;
    auto Place =
        Open.try_emplace({Platform.Version, Platform.Target.str(), Samples},
                         Platform, Samples)
            .first;
    Place->second.add(C, Pool);
    if (Place->second.isFull()) {
      Visit(Place->second);
      Open.erase(Place);
    }
  }
  for (const auto &[Key, Kernel] : Open)
    Visit(Kernel);
}

static bool checkCoverage(ArrayRef<Case> Cases) {
  std::vector<std::string> Uncovered =
      Exit(findUncoveredForms(Cases, TestFolder, GeneratedFolder));
  for (const std::string &Example : Uncovered)
    outs() << "no executed test has the form of " << Example << '\n';
  return Uncovered.empty();
}

static void writeKernels(ArrayRef<Case> Cases, Random &Dice) {
  unsigned Count = 0;
  forEachBatch(Cases, std::nullopt, Dice, [&](const Batch &Kernel) {
    Exit(writeToOutput(formatv("{0}/{1}.ptx", WriteTo, Count++).str(),
                       [&](raw_ostream &OS) {
                         OS << Kernel.ptx();
                         return Error::success();
                       }));
  });
}

static bool runCases(ArrayRef<Case> Cases, Targets &Devices, Random &Dice) {
  struct Tally {
    uint64_t Kernels = 0, Failed = 0, Results = 0, Wrong = 0;
  };
  std::vector<Tally> Tallies(Devices.size());
  forEachBatch(Cases, Devices[0]->platform(), Dice, [&](const Batch &Kernel) {
    std::vector<uint64_t> Wanted = Kernel.expectedOutputs();
    for (auto [Device, Count] : zip(Devices, Tallies)) {
      Expected<std::vector<uint64_t>> Actual = Device->run(Kernel);
      if (!Actual) {
        outs() << Device->name() << ": " << toString(Actual.takeError())
               << '\n';
        ++Count.Failed;
      } else if (!Actual->empty()) {
        ++Count.Kernels;
        Count.Results += Wanted.size();
        Count.Wrong += Kernel.compare(Wanted, *Actual, Device->name(), outs());
      }
      outs().flush();
    }
  });

  DenseSet<const ptx::Form *> Forms;
  StringSet<> Mnemonics;
  for (const Case &C : Cases) {
    Forms.insert(&C.Op.form());
    Mnemonics.insert(C.Op.str());
  }
  outs() << formatv("{0} forms, {1} mnemonics, {2} cases\n", Forms.size(),
                    Mnemonics.size(), Cases.size());
  for (auto [Device, Count] : zip(Devices, Tallies))
    if (Count.Kernels + Count.Failed != 0)
      outs() << formatv(
          "{0}: {1} kernels ran and {2} did not; {3} results, {4} wrong\n",
          Device->name(), Count.Kernels, Count.Failed, Count.Results,
          Count.Wrong);
  return all_of(Tallies, [](const Tally &Count) {
    return Count.Failed + Count.Wrong == 0;
  });
}

int main(int Argc, char **Argv) {
  InitLLVM Init(Argc, Argv);
  cl::HideUnrelatedOptions(Category);
  cl::ParseCommandLineOptions(Argc, Argv,
                              "Checks PTX instructions against an oracle\n");
  Regex Filter(Only);
  if (std::string Problem; !Filter.isValid(Problem))
    Exit(createStringError("--only: " + Problem));

  Targets Devices;
  if (TestFolder.empty() && WriteTo.empty())
    Devices = Exit(UseCUDA ? openCUDA() : openOpenCL(Platforms, FastMath));
  std::optional<ptx::Platform> Fixed =
      Devices.empty() ? std::nullopt : Devices[0]->platform();
  Random Dice(Seed);
  std::vector<Case> Cases = chooseCases(
      Long,
      [&](const ptx::Operation &Op) {
        return (!Fixed || isAvailable(Op, *Fixed)) &&
               (!Only.getNumOccurrences() || Filter.match(Op.str()));
      },
      Dice);
  if (Cases.empty())
    Exit(createStringError("no instruction matches --only"));

  if (!TestFolder.empty())
    return checkCoverage(Cases) ? 0 : 1;
  if (WriteTo.empty())
    return runCases(Cases, Devices, Dice) ? 0 : 1;
  writeKernels(Cases, Dice);
  return 0;
}
