//===- Flags.cpp - The command line of the tools --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Flags.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <deque>

using namespace llvm;
using namespace ptx2spv;

static cl::OptionCategory LoweringCategory("Lowering options");

/// With their values, in the order of the command line.
static std::vector<std::pair<const OptionInfo *, std::string>> GivenFlags;

static void addSwitch(const OptionInfo &Option, cl::OptionCategory &Category) {
  static std::deque<cl::opt<bool>> Switches;
  Switches.emplace_back(Option.Flag, cl::desc(Option.Help), cl::cat(Category))
      .setCallback([&Option](bool IsOn) {
        if (IsOn)
          GivenFlags.emplace_back(&Option, "");
        else
          erase_if(GivenFlags, [&](auto &F) { return F.first == &Option; });
      });
}

static void addValueFlag(const OptionInfo &Option,
                         cl::OptionCategory &Category) {
  static std::deque<cl::opt<std::string>> Flags;
  Flags
      .emplace_back(Option.Flag, cl::desc(Option.Help), cl::cat(Category),
                    cl::value_desc(Option.ValueName),
                    Option.Flag.size() == 1 ? cl::Prefix : cl::NormalFormatting)
      .setCallback([&Option](const std::string &Value) {
        GivenFlags.emplace_back(&Option, Value);
      });
}

Error ptx2spv::applyFlags(TranslateOptions &Options) {
  for (const auto &[Option, Value] : GivenFlags)
    if (Error E = Option->Apply(Options, Value))
      return E;
  return Error::success();
}

std::vector<std::string> ptx2spv::flagsAsWords() {
  std::vector<std::string> Words;
  for (const auto &[Option, Value] : GivenFlags)
    Words.push_back(Option->Name.str() +
                    (Option->ValueName.empty() ? "" : "=" + Value));
  return Words;
}

CheckFlag::CheckFlag(cl::OptionCategory &Category)
    : opt("check", cl::ValueOptional, cl::value_desc("memory,races"),
          cl::cat(Category),
          cl::desc("Find stray accesses, and with 'races' those to shared "
                   "memory that nothing orders")) {}

Expected<CheckLevel> CheckFlag::level() const {
  return getNumOccurrences() ? parseCheckLevel(getValue()) : CheckLevel::Off;
}

static std::vector<std::string> ResponseFiles;

ArrayRef<std::string> ptx2spv::responseFiles() { return ResponseFiles; }

namespace {
struct RecordingFileSystem : vfs::ProxyFileSystem {
  RecordingFileSystem() : ProxyFileSystem(vfs::getRealFileSystem()) {}

  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    ResponseFiles.push_back(Path.str());
    return ProxyFileSystem::openFileForRead(Path);
  }
};
} // namespace

bool ptx2spv::parseCommandLine(int Argc, char **Argv,
                               cl::OptionCategory &Category, OptionScope Widest,
                               StringRef Overview) {
  for (const OptionInfo &Option : optionTable())
    if (Option.Scope <= Widest)
      (Option.ValueName.empty() ? addSwitch : addValueFlag)(
          Option,
          Option.Scope == OptionScope::Kernels ? LoweringCategory : Category);
  cl::HideUnrelatedOptions({&Category, &LoweringCategory});
  cl::SetVersionPrinter([](raw_ostream &OS) {
    OS << "ptx2spv " PTX2SPV_VERSION " (LLVM " LLVM_VERSION_STRING ")\n";
  });
  BumpPtrAllocator Arena;
  RecordingFileSystem Files;
  SmallVector<const char *> Words(Argv, Argv + Argc);
  if (Error E = cl::ExpansionContext(Arena, cl::TokenizeGNUCommandLine)
                    .setVFS(&Files)
                    .expandResponseFiles(Words)) {
    logAllUnhandledErrors(std::move(E), errs(), "error: ");
    return false;
  }
  return cl::ParseCommandLineOptions(Words.size(), Words.data(), Overview,
                                     &errs());
}
