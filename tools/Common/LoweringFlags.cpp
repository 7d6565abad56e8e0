//===- LoweringFlags.cpp - The flags that both tools take -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LoweringFlags.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;
using namespace ptx2spv;

cl::OptionCategory &ptx2spv::loweringCategory() {
  static cl::OptionCategory Category("Lowering options");
  return Category;
}

static cl::opt<std::string> FeatureList(
    "features", cl::value_desc("list"), cl::cat(loweringCategory()),
    cl::desc("What the device has, for speed only: any of sub-groups, "
             "independent-sub-groups, f16, float-atomics, "
             "rounded-divide-sqrt, cheap-barriers, coherent-caches"));

static cl::list<std::string> Overrides(
    "param", cl::value_desc("[kernel:]index=pointer|integer"),
    cl::cat(loweringCategory()),
    cl::desc("Decide whether a 64-bit kernel parameter is a pointer"));

static cl::opt<bool> FastMath(
    "fast-math", cl::cat(loweringCategory()),
    cl::desc("Ignore .ftz, and use the device's own division, square root and "
             "NaNs"));

static cl::opt<bool> ForceResumable(
    "force-resumable", cl::cat(loweringCategory()),
    cl::desc("Use the resumable form wherever threads cooperate"));

static cl::opt<unsigned>
    StackSize("stack-size", cl::value_desc("bytes"),
              cl::init(LoweringOptions().StackSize),
              cl::cat(loweringCategory()),
              cl::desc("Each thread's stack for recursion and alloca"));

static cl::opt<uint64_t> HeapSize("heap-size", cl::value_desc("bytes"),
                                  cl::init(LoweringOptions().HeapSize),
                                  cl::cat(loweringCategory()),
                                  cl::desc("The heap for malloc"));

static cl::opt<OptLevel> Optimize(
    cl::init(LoweringOptions().Optimize), cl::cat(loweringCategory()),
    cl::desc("Optimisation level:"),
    cl::values(
        clEnumValN(OptLevel::O0, "O0", "Translate fastest"),
        clEnumValN(OptLevel::O1, "O1",
                   "Make addresses easy for the device's compiler (default)"),
        clEnumValN(OptLevel::O2, "O2", "Also run LLVM's scalar clean-ups")));

static cl::opt<bool> LineInfo("g", cl::cat(loweringCategory()),
                              cl::desc("Keep line information"));

Error ptx2spv::applyLoweringFlags(LoweringOptions &Options) {
  if (FeatureList.getNumOccurrences())
    if (Error E = Features::parse(FeatureList).moveInto(Options.Device))
      return E;
  for (const std::string &Text : Overrides)
    if (Error E = ParameterOverride::parse(Text).moveInto(
            Options.Parameters.emplace_back()))
      return E;
  Options.Optimize = Optimize;
  Options.FastMath = FastMath;
  Options.ForceResumable = ForceResumable;
  Options.StackSize = StackSize;
  Options.HeapSize = HeapSize;
  Options.LineInfo = LineInfo;
  return Error::success();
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
                               cl::OptionCategory &Category,
                               StringRef Overview) {
  cl::HideUnrelatedOptions({&Category, &loweringCategory()});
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
