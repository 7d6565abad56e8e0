//===- Extract.cpp - Finding the PTX in an image --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A host's file has a fatbin for each source file. Those in `.nv_fatbin` are
// modules by themselves. Those in `__nv_relfatbin` were compiled with -rdc, and
// make one module. The device linker adds a fatbin of its own to `.nv_fatbin`,
// even without -rdc, which is used only if the relocatable ones have no PTX.
//
//===----------------------------------------------------------------------===//

#include "Archive.h"
#include "Bytes.h"
#include "ELF.h"
#include "Fatbin.h"
#include "ptx2spv/Support/Limits.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::image;

char ImageError::ID;

static constexpr StringLiteral HowToKeepPTX =
    "to keep the PTX, give nvcc '-arch=sm_80' or '-gencode "
    "arch=compute_80,code=compute_80', or Clang '--cuda-include-ptx=all'";

namespace {

struct File {
  /// The member of an archive that it is in, if any.
  StringRef Member;
  std::string Text;
};
using Files = std::vector<File>;

enum class Role { Whole, Relocatable, Linked };

class Extractor {
public:
  Extractor(MemoryBufferRef Image, Architecture Wanted)
      : Image(Image), Wanted(Wanted) {}

  Expected<Contents> run();

private:
  Error readImage();
  Error readMembers();
  Error readELF(StringRef Bytes);
  Error readHostFile(ELFFile &Host);
  Error readSequence(StringRef Bytes, function_ref<Role(uint64_t)> RoleAt);
  Error readFatbin(const Fatbin &Versions, Files &Into);
  Error readCubins(ArrayRef<const FatbinEntry *> Entries, Files &Into);
  Error readCubin(ELFFile &Cubin, Files &Into);
  Error addTexts(StringRef Text, Files &Into);
  Error addFile(std::string Text, Files &Into);
  Expected<std::string> unpack(const FatbinEntry &Entry);
  Error spend(uint64_t Bytes);
  void keep(Files Found, Role As);
  std::string nameOf(StringRef InMember) const;
  std::string explainNoPTX() const;

  MemoryBufferRef Image;
  Architecture Wanted;
  /// The one that is being read.
  StringRef Member;
  uint64_t UnpackedBytes = 0;
  unsigned FileCount = 0;

  std::vector<Files> Modules, LinkedModules;
  Files Relocatable;

  // For messages.
  unsigned WholeWithoutPTX = 0, RelocatableWithoutPTX = 0;
  bool HasBareCubin = false, HasMachineCode = false, HasLTO = false,
       HasOffloadSection = false;
};

} // namespace

Error Extractor::spend(uint64_t Bytes) {
  if (Bytes > limits::InputSize)
    return createStringError("it holds a file that is larger than the limit "
                             "of " +
                             Twine(limits::InputSize >> 20) +
                             " MiB; split that file's source");
  UnpackedBytes += Bytes;
  if (UnpackedBytes > MaxUnpackedBytes)
    return createStringError("it unpacks to more than the limit of " +
                             Twine(MaxUnpackedBytes >> 30) +
                             " GiB; pass its objects one at a time");
  return Error::success();
}

Expected<std::string> Extractor::unpack(const FatbinEntry &Entry) {
  if (Error E = spend(Entry.UnpackedSize))
    return E;
  return Entry.unpack();
}

Error Extractor::addFile(std::string Text, Files &Into) {
  if (++FileCount > MaxFiles)
    return createStringError("it holds more than the limit of " +
                             Twine(MaxFiles) +
                             " files; pass its objects one at a time");
  Into.push_back({Member, std::move(Text)});
  return Error::success();
}

/// \p Text may be several files that a linker put end to end.
Error Extractor::addTexts(StringRef Text, Files &Into) {
  constexpr StringLiteral Start = "\n.version";
  while (!Text.empty()) {
    size_t Next = Text.find(Start, Text.find(Start.drop_front()));
    StringRef One = Next == StringRef::npos ? Text : Text.take_front(Next + 1);
    if (Error E = addFile(One.str(), Into))
      return E;
    Text = Text.drop_front(One.size());
  }
  return Error::success();
}

Error Extractor::readCubin(ELFFile &Cubin, Files &Into) {
  for (const ELFFile::Section &S : Cubin.sections()) {
    // With -rdc, each file's section has a suffix of its own.
    if (!Cubin.nameOf(S).starts_with(".nv_debug_ptx_txt"))
      continue;
    Expected<StringRef> Lines = Cubin.read(S);
    if (!Lines)
      return Lines.takeError();
    if (Error E = spend(Lines->size()))
      return E;
    std::string Text = Lines->str();
    std::ranges::replace(Text, '\0', '\n');
    if (Error E = addTexts(Text, Into))
      return E;
  }
  return Error::success();
}

Error Extractor::readCubins(ArrayRef<const FatbinEntry *> Entries,
                            Files &Into) {
  for (const FatbinEntry *Entry : Entries) {
    HasMachineCode = true;
    Expected<std::string> Bytes = unpack(*Entry);
    if (!Bytes)
      return Bytes.takeError();
    Expected<ELFFile> Cubin = ELFFile::open(*Bytes);
    if (!Cubin)
      return Cubin.takeError();
    if (Error E = readCubin(*Cubin, Into))
      return E;
  }
  return Error::success();
}

Error Extractor::readFatbin(const Fatbin &Versions, Files &Into) {
  auto Texts = Versions.choose(FatbinEntry::PTX, Wanted);
  auto Cubins = Versions.choose(FatbinEntry::Cubin, Wanted);
  auto Runs = [&](ArrayRef<const FatbinEntry *> Chosen) {
    return !Chosen.empty() && Chosen.front()->Target.runsOn(Wanted.SM);
  };
  // Many builds have machine code for each GPU, and PTX only for the newest.
  if (Texts.empty() || (!Runs(Texts) && Runs(Cubins)))
    if (Error E = readCubins(Cubins, Into); E || !Into.empty())
      return E;

  HasLTO |= Texts.empty() && !Versions.choose(FatbinEntry::LTO, Wanted).empty();
  for (const FatbinEntry *Entry : Texts) {
    Expected<std::string> Text = unpack(*Entry);
    if (!Text)
      return Text.takeError();
    Text->resize(StringRef(*Text).rtrim('\0').size());
    if (Error E = addFile(std::move(*Text), Into))
      return E;
  }
  return Error::success();
}

void Extractor::keep(Files Found, Role As) {
  if (Found.empty()) {
    WholeWithoutPTX += As == Role::Whole;
    RelocatableWithoutPTX += As == Role::Relocatable;
  } else if (As == Role::Relocatable) {
    move(Found, std::back_inserter(Relocatable));
  } else {
    (As == Role::Whole ? Modules : LinkedModules).push_back(std::move(Found));
  }
}

/// \p Bytes are fatbins with zeros between them. Clang embeds whatever file it
/// is given, so they may also be text.
Error Extractor::readSequence(StringRef Bytes,
                              function_ref<Role(uint64_t)> RoleAt) {
  size_t NextFatbin = Bytes.find(FatbinMagic);
  for (size_t Offset = Bytes.find_first_not_of('\0'); Offset < Bytes.size();
       Offset = Bytes.find_first_not_of('\0', Offset)) {
    Role As = RoleAt(Offset);
    Files Found;
    if (Offset == NextFatbin) {
      Expected<Fatbin> Versions = Fatbin::read(Bytes.drop_front(Offset));
      if (!Versions)
        return Versions.takeError();
      if (Error E = readFatbin(*Versions, Found))
        return E;
      keep(std::move(Found), As);
      Offset += Versions->Size;
      NextFatbin = Bytes.find(FatbinMagic, Offset);
      continue;
    }
    StringRef Text = Bytes.slice(Offset, NextFatbin).split('\0').first;
    if (!Text.contains(".version"))
      return damaged("it has neither a fatbin nor PTX where one should start");
    if (Error E = spend(Text.size()))
      return E;
    if (Error E = addTexts(Text, Found))
      return E;
    for (File &One : Found)
      keep({std::move(One)}, As);
    Offset += Text.size();
  }
  return Error::success();
}

/// The addresses of the fatbins that the device linker made.
static Expected<std::set<uint64_t>> findLinked(ELFFile &Host) {
  std::set<uint64_t> Addresses;
  const ELFFile::Section *Wrappers = Host.findSection(".nvFatBinSegment");
  if (!Wrappers)
    return Addresses;
  Expected<std::vector<uint64_t>> Words = Host.readRelocated(*Wrappers);
  if (!Words)
    return Words.takeError();
  for (size_t I = 1; I < Words->size(); ++I)
    if ((*Words)[I - 1] ==
        Make_64(FatbinWrapper::Linked, FatbinWrapper::Signature))
      Addresses.insert((*Words)[I]);
  return Addresses;
}

Error Extractor::readHostFile(ELFFile &Host) {
  Expected<std::set<uint64_t>> Linked = findLinked(Host);
  if (!Linked)
    return Linked.takeError();
  for (const ELFFile::Section &S : Host.sections()) {
    StringRef Name = Host.nameOf(S);
    HasOffloadSection |= Name == ".llvm.offloading";
    bool IsRelocatable = Name == "__nv_relfatbin";
    if (!IsRelocatable && Name != ".nv_fatbin")
      continue;
    Expected<StringRef> Bytes = Host.read(S);
    if (!Bytes)
      return Bytes.takeError();
    auto RoleAt = [&](uint64_t Offset) {
      if (IsRelocatable)
        return Role::Relocatable;
      return Linked->contains(S.sh_addr + Offset) ? Role::Linked : Role::Whole;
    };
    if (Error E = readSequence(*Bytes, RoleAt))
      return E;
  }
  return Error::success();
}

Error Extractor::readELF(StringRef Bytes) {
  Expected<ELFFile> Object = ELFFile::open(Bytes);
  if (!Object)
    return Object.takeError();
  if (!Object->isCubin())
    return readHostFile(*Object);
  HasBareCubin = true;
  Files Found;
  if (Error E = readCubin(*Object, Found))
    return E;
  keep(std::move(Found), Object->isObject() ? Role::Relocatable : Role::Whole);
  return Error::success();
}

Error Extractor::readMembers() {
  auto Members = readArchive(Image.getBuffer());
  if (!Members)
    return Members.takeError();
  for (MemoryBufferRef Object : *Members) {
    Member = Object.getBufferIdentifier();
    if (Object.getBuffer().starts_with(ELFMagic))
      if (Error E = readELF(Object.getBuffer()))
        return E;
  }
  return Error::success();
}

Error Extractor::readImage() {
  StringRef Bytes = Image.getBuffer();
  if (Bytes.starts_with(FatbinMagic))
    return readSequence(Bytes, [](uint64_t) { return Role::Whole; });
  if (Bytes.starts_with(ELFMagic))
    return readELF(Bytes);
  if (isArchive(Bytes))
    return readMembers();
  if (Error E = spend(Bytes.size()))
    return E;
  return addFile(Bytes.str(), Modules.emplace_back());
}

std::string Extractor::nameOf(StringRef InMember) const {
  std::string Name = Image.getBufferIdentifier().str();
  return InMember.empty() ? Name : Name + "(" + InMember.str() + ")";
}

std::string Extractor::explainNoPTX() const {
  if (HasBareCubin)
    return "has only machine code, and no PTX; a cubin keeps its PTX if it is "
           "built with '-lineinfo', or else compile with '-ptx'";
  if (HasLTO || HasMachineCode)
    return ("has only " + Twine(HasLTO ? "LTO-IR" : "") +
            (HasLTO && HasMachineCode ? " and " : "") +
            (HasMachineCode ? "machine code" : "") + ", and no PTX; " +
            HowToKeepPTX)
        .str();
  if (HasOffloadSection)
    return "has device code that Clang has yet to link; pass the linked "
           "program, or compile with '--cuda-device-only -S'";
  return "has no CUDA device code; if its kernels are in a library that it "
         "loads, pass that library";
}

Expected<Contents> Extractor::run() {
  if (Error E = readImage())
    return make_error<ImageError>(ImageError::Damaged,
                                  "cannot read '" + nameOf(Member) +
                                      "': " + toString(std::move(E)));
  unsigned LeftOut = WholeWithoutPTX;
  if (Relocatable.empty() && !LinkedModules.empty()) {
    move(LinkedModules, std::back_inserter(Modules));
  } else {
    LeftOut += RelocatableWithoutPTX;
    if (!Relocatable.empty())
      Modules.push_back(std::move(Relocatable));
  }
  std::string Subject = "'" + nameOf("") + "' ";
  if (Modules.empty())
    return make_error<ImageError>(ImageError::NoPTX, Subject + explainNoPTX());

  Contents Result;
  if (LeftOut)
    Result.Warning = (Subject + "has no PTX for " + Twine(LeftOut) +
                      " of its files; " + HowToKeepPTX)
                         .str();
  bool IsNumbered = Modules.size() > 1 || Modules.front().size() > 1;
  unsigned Number = 0;
  for (Files &Module : Modules) {
    Sources &Copies = Result.Modules.emplace_back();
    for (File &One : Module)
      Copies.push_back(MemoryBuffer::getMemBufferCopy(
          std::exchange(One.Text, {}),
          nameOf(One.Member) + (IsNumbered ? "#" + utostr(++Number) : "")));
  }
  return Result;
}

bool image::isBinary(StringRef Bytes) {
  return Bytes.starts_with(FatbinMagic) || Bytes.starts_with(ELFMagic) ||
         isArchive(Bytes);
}

Expected<Contents> image::extractModules(MemoryBufferRef Image,
                                         Architecture Wanted) {
  return Extractor(Image, Wanted).run();
}

Expected<Sources> image::extractPTX(MemoryBufferRef Image, unsigned SM) {
  Expected<Contents> Found = extractModules(Image, {SM});
  if (!Found)
    return Found.takeError();
  Sources All;
  for (Sources &Module : Found->Modules)
    move(Module, std::back_inserter(All));
  return All;
}
