//===- Inputs.cpp - The modules in an input file --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Inputs.h"
#include "ptx2spv/Support/LinkageName.h"
#include "ptx2spv/Support/ReadInput.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace ptx2spv;

/// How many modules, and how many kernels of each, a message lists.
static constexpr size_t MaxModulesListed = 20, MaxKernelsListed = 3;

static std::string WantedSM = "89";
static std::optional<unsigned> WantedFile;

void ptx2spv::addInputFlags(cl::OptionCategory &Category) {
  static cl::opt<std::string> SM(
      "sm", cl::value_desc("N"), cl::cat(Category),
      cl::desc("Take a fatbin's PTX for this GPU, such as 90a (default 89)"),
      cl::callback([](const std::string &Value) { WantedSM = Value; }));
  static cl::opt<unsigned> Module(
      "module", cl::value_desc("N"), cl::cat(Category),
      cl::desc("Take only module #N of a program or library"),
      cl::callback([](const unsigned &Value) { WantedFile = Value; }));
}

std::vector<MemoryBufferRef> InputModule::refs() const {
  std::vector<MemoryBufferRef> Refs;
  for (const auto &File : Files)
    Refs.push_back(*File);
  return Refs;
}

/// Takes a word or a character off \p Text, after any comments and strings.
static StringRef consumeToken(StringRef &Text) {
  while (true) {
    Text = Text.ltrim();
    if (Text.consume_front("//"))
      Text = Text.split('\n').second;
    else if (Text.consume_front("/*"))
      Text = Text.split("*/").second;
    else if (Text.consume_front("\""))
      Text = Text.split('"').second;
    else
      break;
  }
  if (Text.empty())
    return Text;
  StringRef Token = Text.take_front(Text.find_if_not(
      [](char C) { return isAlnum(C) || C == '_' || C == '$'; }, 1));
  Text = Text.drop_front(Token.size());
  return Token;
}

/// Parsing would be slower, and a mistake in one module would hide the others.
static void findKernels(StringRef PTX, std::vector<std::string> &Names) {
  while (!PTX.empty()) {
    StringRef Token = consumeToken(PTX);
    if (Token != ".entry" && Token != ".extern")
      continue;
    // This skips the `.entry` of a kernel that is only declared.
    StringRef Next = consumeToken(PTX);
    if (Token == ".entry" && all_of(Next, isPrint))
      Names.push_back(Next.str());
  }
}

std::vector<std::string> InputModules::kernelNames() const {
  SetVector<StringRef> Names;
  for (const InputModule &Module : Modules)
    Names.insert(Module.Kernels.begin(), Module.Kernels.end());
  return {Names.begin(), Names.end()};
}

static Error listing(const Twine &Message, ArrayRef<InputModule> Modules) {
  std::string List;
  for (const InputModule &Module : Modules.take_front(MaxModulesListed)) {
    ArrayRef Kernels = ArrayRef(Module.Kernels).take_front(MaxKernelsListed);
    List += "\n  " + Module.name().str() + ": " +
            (Kernels.empty() ? "no kernels" : join(Kernels, ", ")) +
            (Kernels.size() < Module.Kernels.size() ? ", ..." : "");
  }
  if (Modules.size() > MaxModulesListed)
    List += "\n  and " + utostr(Modules.size() - MaxModulesListed) +
            " more; 'ptx2spv --list-kernels' shows them";
  return createStringError(Message + List);
}

static bool hasKernel(const InputModule &Module, StringRef Name) {
  return any_of(Module.Kernels, [Wanted = linkageName(Name)](StringRef Own) {
    return linkageName(Own) == Wanted;
  });
}

Expected<InputModule>
InputModules::choose(ArrayRef<std::string> Kernels) const {
  if (Modules.size() == 1)
    return Modules.front();
  if (Kernels.empty())
    return listing("'" + Path + "' has " + Twine(Modules.size()) +
                       " modules; choose one with --module=N or --kernel, or "
                       "translate each with --out-dir:",
                   Modules);
  std::vector<InputModule> Found;
  copy_if(Modules, std::back_inserter(Found), [&](const InputModule &Module) {
    return all_of(Kernels,
                  [&](StringRef Name) { return hasKernel(Module, Name); });
  });
  if (Found.size() == 1)
    return Found.front();
  std::string Names = "'" + join(Kernels, "' and '") + "'";
  if (Found.empty())
    return listing("no module of '" + Path + "' has " + Names + "; it has:",
                   Modules);
  // Static kernels of one name can differ, and each has its module's variables.
  return listing("several modules of '" + Path + "' have " + Names +
                     "; choose one with --module=N:",
                 Found);
}

/// A library can be far larger than the PTX in it, so it has no limit of its
/// own. Null if \p Path is anything but an image in a regular file.
static std::unique_ptr<MemoryBuffer> mapImage(StringRef Path) {
  if (Path == "-" || !sys::fs::is_regular_file(Path))
    return nullptr;
  auto Mapped = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false);
  if (!Mapped || !image::isBinary((*Mapped)->getBuffer()))
    return nullptr;
  return std::move(*Mapped);
}

bool ptx2spv::isImageFile(StringRef Path) { return mapImage(Path) != nullptr; }

static Expected<image::Contents> readContents(StringRef Path) {
  std::optional Wanted = image::Architecture::parse(WantedSM);
  if (!Wanted)
    return createStringError("--sm=" + WantedSM +
                             ": expected a GPU such as 80, 90a or sm_100f");
  std::unique_ptr<MemoryBuffer> File = mapImage(Path);
  if (!File)
    if (Error E = readInput(Path).moveInto(File))
      return createFileError(Path, std::move(E));
  if (image::isBinary(File->getBuffer()))
    return image::extractModules(*File, *Wanted);
  image::Contents Itself;
  Itself.Modules.emplace_back().push_back(std::move(File));
  return Itself;
}

Expected<InputModules> ptx2spv::readModules(StringRef Path) {
  Expected<image::Contents> Contents = readContents(Path);
  if (!Contents)
    return Contents.takeError();
  InputModules Result = {Path.str(), {}, std::move(Contents->Warning)};
  unsigned Count = 0;
  for (image::Sources &Files : Contents->Modules) {
    InputModule Module = {.Number = Count + 1};
    Count += Files.size();
    if (WantedFile && (*WantedFile < Module.Number || *WantedFile > Count))
      continue;
    for (std::unique_ptr<MemoryBuffer> &File : Files) {
      if (Contents->Modules.size() > 1)
        findKernels(File->getBuffer(), Module.Kernels);
      Module.Files.push_back(std::move(File));
    }
    Result.Modules.push_back(std::move(Module));
  }
  if (Result.Modules.empty())
    return createStringError("--module must be from 1 to " + Twine(Count) +
                             " for '" + Path + "'");
  auto IsIdle = [](const InputModule &M) { return M.Kernels.empty(); };
  if (!all_of(Result.Modules, IsIdle))
    erase_if(Result.Modules, IsIdle);
  return Result;
}
