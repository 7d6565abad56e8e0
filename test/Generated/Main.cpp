//===- Main.cpp - Runs generated kernels in every way ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Translates the kernels of a range of seeds with no features, with the
// device's best, in the resumable form, and folded, and compares each different
// lowering with the reference. It ends with a count for each strategy.
//
//===----------------------------------------------------------------------===//

#include "Kernel.h"
#include "ptx2spv/Runtime/Queue.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/JSON.h"
#include <map>
#include <set>

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::generated;

namespace {
cl::opt<std::string> Platform("platform", cl::desc("The OpenCL platform"));
cl::opt<uint32_t> First("first", cl::desc("The first seed"));
cl::opt<uint32_t> Count("count", cl::desc("The number of seeds"), cl::init(1));
cl::opt<bool> PrintOnly("print", cl::desc("Print the PTX, and run nothing"));
ExitOnError Exit("error: ");

/// Kernels share a module, because a runtime is slow to start a build.
constexpr uint32_t SeedsPerModule = 25;
/// Folds the kernels that declare their shape, with warps across turns.
constexpr uint32_t SmallWorkGroup = 24;

class Tester {
public:
  explicit Tester(runtime::Context Device) : Device(std::move(Device)) {}
  void test(ArrayRef<Kernel> Kernels);
  /// Prints the counts, and says whether all was well.
  bool report() const;

private:
  void run(runtime::Program &Program, const Kernel &K, StringRef Strategy,
           ArrayRef<uint32_t> Expected);

  runtime::Context Device;
  std::map<std::string, unsigned> Runs;
  unsigned Mismatches = 0;
};
} // namespace

static std::string textOf(ArrayRef<Kernel> Kernels) {
  std::string Text;
  raw_string_ostream OS(Text);
  printHeader(OS, isLockstep(Kernels.front().Seed));
  for (const Kernel &K : Kernels)
    print(OS, K);
  return Text;
}

static Translation translateOrExit(const runtime::Context &Device,
                                   StringRef Text,
                                   const TranslateOptions &Options) {
  Translation T =
      Device.translate(MemoryBufferRef(Text, "generated.ptx"), Options);
  if (T.Succeeded)
    return T;
  for (const Diagnostic &D : T.Diagnostics)
    D.print(errs());
  exit(1);
}

/// The strategy of each kernel, by its name.
static std::map<std::string, std::string> strategiesOf(const Translation &T) {
  std::map<std::string, std::string> Strategies;
  json::Value Root = Exit(json::parse(T.Reflection));
  for (const json::Value &Entry : *Root.getAsObject()->getArray("kernels")) {
    const json::Object &Fields = *Entry.getAsObject();
    Strategies[Fields.getString("name").value_or("").str()] =
        (Fields.get("work_group") ? "folded " : "") +
        Fields.getString("threads").value_or("").str();
  }
  return Strategies;
}

void Tester::run(runtime::Program &Program, const Kernel &K, StringRef Strategy,
                 ArrayRef<uint32_t> Expected) {
  runtime::Buffer Results =
      Exit(Device.zeros(size_t(4) * Blocks * K.threads()));
  runtime::Queue Queue = Exit(runtime::Queue::create(Device));
  Exit(Queue.launch(
      Exit(Program.kernel(K.name())),
      {.Grid = {Blocks}, .Block = {K.Shape[0], K.Shape[1], K.Shape[2]}},
      {Results, K.Seed}));
  std::string Failure = toString(Queue.synchronize());
  ++Runs[Strategy.str()];
  if (Failure.empty() && ArrayRef(Exit(Results.read<uint32_t>())) == Expected)
    return;
  ++Mismatches;
  outs() << "mismatch: seed " << K.Seed << ", " << Strategy << ", block "
         << K.Shape[0] << ',' << K.Shape[1] << ',' << K.Shape[2] << ' '
         << Failure << '\n';
  outs().flush();
}

void Tester::test(ArrayRef<Kernel> Kernels) {
  std::string Text = textOf(Kernels);
  std::vector<std::vector<uint32_t>> Expected;
  for (const Kernel &K : Kernels)
    Expected.push_back(interpret(K));

  std::array<TranslateOptions, 6> Variants;
  Variants[1].Device = Device.device().Best;
  Variants[1].Device.CheapBarriers = false;
  Variants[2].ForceResumable = true;
  Variants[3].Device = Device.device().Best;
  Variants[4].Device.WorkGroupLimit = SmallWorkGroup;
  Variants[5] = Variants[4];
  Variants[5].ForceResumable = true;
  std::set<std::pair<std::string, std::string>> Tested;
  for (TranslateOptions &Options : Variants) {
    Options.ABI = KernelABI::Context;
    Options.Emit = Stage::LLVM;
    std::map<std::string, std::string> Strategies =
        strategiesOf(translateOrExit(Device, Text, Options));
    for (const Kernel &K : Kernels)
      if (Tested.emplace(K.name(), Strategies[K.name()]).second ||
          // The features change how these two work.
          (Options.Device.SubGroups &&
           (Strategies[K.name()] == "partly-resumable" ||
            (Strategies[K.name()] == "masked" &&
             !Options.Device.CheapBarriers))))
        Options.Kernels.push_back(K.name());
    if (Options.Kernels.empty())
      continue;

    Options.Emit = Stage::SPIRV;
    Options.Validate = true;
    Translation T = translateOrExit(Device, Text, Options);
    runtime::Program Program =
        Exit(runtime::Program::loadSPIRV(Device, T.Output, T.Reflection));
    for (auto [K, Answers] : zip(Kernels, Expected))
      if (is_contained(Options.Kernels, K.name()))
        run(Program, K, Strategies[K.name()], Answers);
  }
}

bool Tester::report() const {
  for (const auto &[Strategy, Number] : Runs)
    outs() << Strategy << ": " << Number << '\n';
  outs() << Mismatches << " mismatches\n";
  return Mismatches == 0;
}

int main(int Argc, char **Argv) {
  InitLLVM Init(Argc, Argv);
  cl::ParseCommandLineOptions(
      Argc, Argv, "Tests warps and barriers on generated kernels\n");
  std::optional<Tester> Test;
  if (!PrintOnly)
    Test.emplace(Exit(
        runtime::Context::open({.Platform = Platform, .CacheFolder = ""})));

  for (uint32_t Done = 0; Done < Count; Done += SeedsPerModule) {
    std::array<std::vector<Kernel>, 2> ByTarget;
    for (uint32_t I = Done;
         I != std::min<uint32_t>(Done + SeedsPerModule, Count); ++I)
      ByTarget[isLockstep(First + I)].push_back(generate(First + I));
    for (const std::vector<Kernel> &Kernels : ByTarget) {
      if (Kernels.empty())
        continue;
      if (Test)
        Test->test(Kernels);
      else
        outs() << textOf(Kernels);
    }
  }
  return !Test || Test->report() ? 0 : 1;
}
