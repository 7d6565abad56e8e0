//===- ELF.cpp - The sections of a cubin or a host's file -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ELF.h"
#include "Bytes.h"

using namespace llvm;
using namespace ptx2spv::image;

static constexpr size_t MaxNameSize = 32;

static bool isSupported(const ELFFile::Header &Head) {
  return Head.getFileClass() == ELF::ELFCLASS64 &&
         Head.getDataEncoding() == ELF::ELFDATA2LSB;
}

/// The first section holds the count if the header has no room for it.
static uint64_t countSections(const ELFFile::Header &Head,
                              const ELFFile::Section &First) {
  return Head.e_shnum ? uint64_t(Head.e_shnum) : uint64_t(First.sh_size);
}

Expected<ELFFile> ELFFile::open(StringRef Bytes) {
  auto Head = readRecord<Header>(Bytes, 0, "the ELF header");
  if (!Head)
    return Head.takeError();
  if (!isSupported(*Head))
    return createStringError("it is a 32-bit or big-endian ELF file; compile "
                             "for a 64-bit little-endian machine");
  if (!Head->e_shoff)
    return createStringError(
        "it has no table of sections; use a copy that still has one");
  if (Head->e_shentsize != sizeof(Section))
    return damaged("its section headers have the wrong size");

  constexpr StringLiteral Table = "the table of sections";
  auto First = readRecord<Section>(Bytes, Head->e_shoff, Table);
  if (!First)
    return First.takeError();
  ELFFile File;
  File.Bytes = Bytes;
  File.Head = &*Head;
  if (Error E = readArray<Section>(Bytes, Head->e_shoff,
                                   countSections(*Head, *First), Table)
                    .moveInto(File.Sections))
    return E;

  uint32_t NamesIndex = Head->e_shstrndx == ELF::SHN_XINDEX
                            ? uint32_t(First->sh_link)
                            : uint32_t(Head->e_shstrndx);
  if (NamesIndex >= File.Sections.size())
    return damaged("its sections have no names");
  if (Error E = File.read(File.Sections[NamesIndex]).moveInto(File.Names))
    return E;
  return File;
}

uint64_t ELFFile::sizeAt(const char *Start) {
  // Headers that reach further are wrong, and following them would crash.
  constexpr uint64_t MaxSize = UINT32_MAX;
  const auto &Head = *reinterpret_cast<const Header *>(Start);
  uint64_t Size = sizeof(Header);
  auto Cover = [&](uint64_t Offset, uint64_t Count, uint64_t Each) {
    uint64_t End = SaturatingMultiplyAdd(Count, Each, Offset);
    if (End <= MaxSize)
      Size = std::max(Size, End);
    return End <= MaxSize;
  };
  if (!isSupported(Head) || !Head.e_shoff ||
      Head.e_shentsize != sizeof(Section) ||
      !Cover(Head.e_shoff, 1, sizeof(Section)))
    return Size;
  Cover(Head.e_phoff, Head.e_phnum, Head.e_phentsize);
  const auto *First = reinterpret_cast<const Section *>(Start + Head.e_shoff);
  uint64_t Count = countSections(Head, *First);
  // Some of NVIDIA's own types of section have a size but no bytes.
  if (Cover(Head.e_shoff, Count, sizeof(Section)))
    for (const Section &S : ArrayRef(First, Count))
      if (S.sh_type != ELF::SHT_NULL && S.sh_type != ELF::SHT_NOBITS &&
          S.sh_type < ELF::SHT_LOPROC)
        Cover(S.sh_offset, S.sh_size, 1);
  return Size;
}

StringRef ELFFile::nameOf(const Section &S) const {
  return Names.substr(S.sh_name, MaxNameSize).split('\0').first;
}

const ELFFile::Section *ELFFile::findSection(StringRef Name) const {
  const Section *Found =
      find_if(Sections, [&](const Section &S) { return nameOf(S) == Name; });
  return Found == Sections.end() ? nullptr : Found;
}

Expected<StringRef> ELFFile::read(const Section &S) {
  if (S.sh_type == ELF::SHT_NOBITS)
    return StringRef();
  Expected<StringRef> Data = readBytes(
      Bytes, S.sh_offset, S.sh_size, "section " + Twine(&S - Sections.data()));
  if (!Data)
    return Data;
  BytesRead += Data->size();
  if (BytesRead > Bytes.size())
    return damaged("its sections overlap");
  return Data;
}

Expected<std::vector<uint64_t>> ELFFile::readRelocated(const Section &S) {
  Expected<StringRef> Data = read(S);
  if (!Data)
    return Data.takeError();
  ArrayRef Stored = asRecords<support::ulittle64_t>(*Data);
  std::vector<uint64_t> Words(Stored.begin(), Stored.end());
  for (const Section &Table : Sections) {
    if (Table.sh_type != ELF::SHT_RELA ||
        (isObject() && Table.sh_info != &S - Sections.data()))
      continue;
    Expected<StringRef> Entries = read(Table);
    if (!Entries)
      return Entries.takeError();
    for (const auto &Entry : asRecords<object::ELF64LE::Rela>(*Entries))
      if (uint64_t Index = (Entry.r_offset - S.sh_addr) / sizeof(uint64_t);
          Index < Words.size())
        Words[Index] = Entry.r_addend;
  }
  return Words;
}
