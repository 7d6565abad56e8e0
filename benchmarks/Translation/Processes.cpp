//===- Processes.cpp - Time the tool and its peers ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Processes.h"
#include "Measure.h"
#include "ptx2spv/Driver/Translate.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::bench;
using benchmark::State;

/// The peers hold a whole module in memory, at hundreds of times its size.
static constexpr size_t MaxPeerBytes = 20'000'000;

namespace {
struct ScratchFile {
  explicit ScratchFile(StringRef Text, StringRef Suffix = "ptx") {
    int FD = -1;
    if (!sys::fs::createTemporaryFile("bench", Suffix, FD, Path))
      raw_fd_ostream(FD, /*shouldClose=*/true) << Text;
    Remover.setFile(Path);
  }

  SmallString<64> Path;
  FileRemover Remover;
};
} // namespace

static void timeProcess(State &S, ArrayRef<StringRef> Command) {
  reportFastest(S, [&]() -> std::optional<double> {
    std::optional<sys::ProcessStatistics> Statistics;
    const std::optional<StringRef> Silent[] = {"", "", ""};
    if (sys::ExecuteAndWait(Command[0], Command, std::nullopt, Silent, 0, 0,
                            nullptr, nullptr, &Statistics) ||
        !Statistics)
      return std::nullopt;
    S.counters["peak_bytes"] = 1024.0 * double(Statistics->PeakMemory);
    return std::chrono::duration<double>(Statistics->TotalTime).count();
  });
}

/// Empty if \p Text is refused.
static std::string loweredBitcode(StringRef Text) {
  TranslateOptions Options;
  Options.Emit = Stage::LLVM;
  Translation Lowered = translate(MemoryBufferRef(Text, "bench.ptx"), Options);
  LLVMContext Context;
  SMDiagnostic Problem;
  std::string Bitcode;
  raw_string_ostream OS(Bitcode);
  if (Lowered.Succeeded)
    if (auto M = parseAssemblyString(Lowered.Output, Problem, Context))
      WriteBitcodeToFile(*M, OS);
  return Bitcode;
}

static void timeTranslator(State &S, StringRef Translator, StringRef Text) {
  ScratchFile Input(loweredBitcode(Text), "bc");
  timeProcess(S, {Translator, Input.Path, "-o", "/dev/null"});
}

static void timePtxas(State &S, StringRef Ptxas, StringRef Level,
                      StringRef Text) {
  std::optional<std::pair<unsigned, char>> Target = targetOf(Text);
  if (!Target)
    return S.SkipWithMessage("refused");
  // Recent releases of ptxas compile for nothing older.
  std::string Arch = "-arch=sm_" + utostr(std::max(Target->first, 75U));
  if (Target->second)
    Arch += Target->second;
  ScratchFile Input(Text);
  timeProcess(S, {Ptxas, Level, Arch, Input.Path, "-o", "/dev/null"});
}

void bench::registerTool(const Workload &W, const Programs &Paths) {
  add("ptx2spv/" + W.Name, [=](State &S) {
    ScratchFile Input(W.Text()), Output("", "spv");
    SmallVector<StringRef> Command = {Paths.Tool, "-j1", Input.Path, "-o",
                                      Output.Path};
    if (W.Flag)
      Command.push_back(*W.Flag);
    timeProcess(S, Command);
    if (uint64_t Bytes = 0; !sys::fs::file_size(Output.Path, Bytes))
      S.counters["output_bytes"] = double(Bytes);
  });
}

void bench::registerTranslatorVersion(const Programs &Paths) {
  if (!Paths.Translator.empty())
    add("llvm-spirv/version",
        [=](State &S) { timeProcess(S, {Paths.Translator, "--version"}); });
}

void bench::registerPeers(const Workload &W, const Programs &Paths) {
  if (W.Bytes > MaxPeerBytes)
    return;
  auto Add = [&](const Twine &Name, StringRef Path, auto Time) {
    if (Path.empty())
      return;
    add(Name + "/" + W.Name, [W, Time, Program = Path.str()](State &S) {
      std::string Text = W.Text();
      Time(S, Program, Text);
      countWork(S, Text);
    });
  };
  Add("llvm-spirv", Paths.Translator, timeTranslator);
  for (StringRef Level : {"-O0", "-O3"})
    Add("ptxas" + Level, Paths.Ptxas,
        [Level](State &S, StringRef Ptxas, StringRef Text) {
          timePtxas(S, Ptxas, Level, Text);
        });
}
