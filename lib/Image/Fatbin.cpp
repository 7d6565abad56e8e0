//===- Fatbin.cpp - Versions of one file's device code --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A fatbin is a header and a run of entries. An entry is a header, which may
// end in a name and options, and a payload that is padded to 8 bytes.
//
//===----------------------------------------------------------------------===//

#include "Fatbin.h"
#include "Bytes.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"
#include <lz4.h>
#include <zstd.h>

using namespace llvm;
using namespace llvm::support;
using namespace ptx2spv::image;

namespace {
struct FileHeader {
  static constexpr uint16_t KnownVersion = 1;

  char Magic[4];
  ulittle16_t Version;
  ulittle16_t HeaderSize;
  ulittle64_t EntriesSize;
};

struct EntryHeader {
  enum Flag : uint64_t {
    Is64Bit = 0x1,
    HasLZ4 = 0x2000,
    HasZstd = 0x8000,
    IsSpecific = 0x100000,
    IsFamily = 0x200000,
  };

  ulittle16_t Kind;
  ulittle16_t Version;
  ulittle32_t HeaderSize;
  ulittle64_t PayloadSize;
  ulittle32_t CompressedSize;
  char OptionsAndCodeVersion[8];
  ulittle32_t SM;
  ulittle32_t NameOffset;
  ulittle32_t NameSize;
  ulittle64_t Flags;
  char Unused[8];
  ulittle64_t UncompressedSize;
};
static_assert(sizeof(FileHeader) == 16 && sizeof(EntryHeader) == 64);
} // namespace

static Architecture targetOf(const EntryHeader &Header) {
  if (Header.Flags & EntryHeader::IsSpecific)
    return {Header.SM, Architecture::Specific};
  if (Header.Flags & EntryHeader::IsFamily)
    return {Header.SM, Architecture::Family};
  return {Header.SM};
}

static FatbinEntry::Compression packingOf(const EntryHeader &Header) {
  if (Header.Flags & EntryHeader::HasZstd)
    return FatbinEntry::Zstd;
  if (Header.Flags & EntryHeader::HasLZ4)
    return FatbinEntry::LZ4;
  return Header.CompressedSize ? FatbinEntry::Unknown : FatbinEntry::None;
}

/// Takes an entry off the front of \p Bytes.
static Expected<FatbinEntry> consumeEntry(StringRef &Bytes) {
  constexpr StringLiteral What = "an entry of a fatbin";
  auto Header = readRecord<EntryHeader>(Bytes, 0, What);
  if (!Header)
    return Header.takeError();
  if (Header->HeaderSize < sizeof(EntryHeader) ||
      Header->CompressedSize > Header->PayloadSize)
    return damaged(What + " has impossible sizes");
  Expected<StringRef> Payload =
      readBytes(Bytes, Header->HeaderSize, Header->PayloadSize, What);
  if (!Payload)
    return Payload.takeError();

  FatbinEntry Entry = {.Holds = FatbinEntry::Kind(uint16_t(Header->Kind)),
                       .Target = targetOf(*Header),
                       .Name =
                           Bytes.take_front(Header->HeaderSize)
                               .substr(Header->NameOffset, Header->NameSize),
                       .Packing = packingOf(*Header),
                       .Payload = *Payload,
                       .UnpackedSize = Payload->size()};
  if (Entry.Packing != FatbinEntry::None) {
    Entry.Payload = Payload->take_front(Header->CompressedSize);
    Entry.UnpackedSize = Header->UncompressedSize;
  }
  Bytes = Bytes.drop_front(Header->HeaderSize + Payload->size());
  return Entry;
}

Expected<Fatbin> Fatbin::read(StringRef Bytes) {
  auto Header = readRecord<FileHeader>(Bytes, 0, "a fatbin");
  if (!Header)
    return Header.takeError();
  if (Header->Version != FileHeader::KnownVersion)
    return createStringError("it has a fatbin of version " +
                             Twine(Header->Version) +
                             ", and only version 1 is supported; compile the "
                             "source with 'nvcc -ptx'");
  if (Header->HeaderSize < sizeof(FileHeader))
    return damaged("a fatbin has impossible sizes");
  Expected<StringRef> Rest =
      readBytes(Bytes, Header->HeaderSize, Header->EntriesSize, "a fatbin");
  if (!Rest)
    return Rest.takeError();

  Fatbin Result = {Header->HeaderSize + Rest->size()};
  while (!Rest->empty())
    if (Error E = consumeEntry(*Rest).moveInto(Result.Entries.emplace_back()))
      return E;
  return Result;
}

uint64_t Fatbin::sizeAt(const char *Start) {
  const auto &Header = *reinterpret_cast<const FileHeader *>(Start);
  // A wrong header stands alone, for read() to refuse.
  if (Header.Version != FileHeader::KnownVersion ||
      Header.HeaderSize < sizeof(FileHeader) || !isUInt<32>(Header.EntriesSize))
    return sizeof(FileHeader);
  return Header.HeaderSize + Header.EntriesSize;
}

/// Of two versions for one GPU, the more portable is the more likely to
/// translate.
static auto misfit(Architecture Target, Architecture Wanted) {
  bool Runs = Target.runsOn(Wanted.SM);
  return std::tuple(Target != Wanted, !Runs,
                    Runs ? Wanted.SM - Target.SM : Target.SM, Target.RunsOn);
}

std::vector<const FatbinEntry *> Fatbin::choose(FatbinEntry::Kind Kind,
                                                Architecture Wanted) const {
  auto OfKind = make_filter_range(
      Entries, [&](const FatbinEntry &Entry) { return Entry.Holds == Kind; });
  std::optional<Architecture> Best;
  for (const FatbinEntry &Entry : OfKind)
    if (!Best || misfit(Entry.Target, Wanted) < misfit(*Best, Wanted))
      Best = Entry.Target;

  std::vector<const FatbinEntry *> Chosen;
  DenseSet<StringRef> Names;
  for (const FatbinEntry &Entry : OfKind)
    if (Entry.Target == Best && Names.insert(Entry.Name).second)
      Chosen.push_back(&Entry);
  return Chosen;
}

static std::optional<std::string> unpackLZ4(StringRef Packed, uint64_t Size) {
  constexpr uint64_t BestRatio = 255;
  if (!isUInt<31>(Packed.size()) || !isUInt<31>(Size) ||
      Size > BestRatio * Packed.size())
    return std::nullopt;
  std::string Bytes(Size, '\0');
  if (LZ4_decompress_safe(Packed.data(), Bytes.data(), int(Packed.size()),
                          int(Size)) != int(Size))
    return std::nullopt;
  return Bytes;
}

static std::optional<std::string> unpackZstd(StringRef Packed, uint64_t Size) {
  uint64_t Stated = ZSTD_getFrameContentSize(Packed.data(), Packed.size());
  if (Stated != Size && Stated != ZSTD_CONTENTSIZE_UNKNOWN)
    return std::nullopt;
  std::string Bytes(Size, '\0');
  if (ZSTD_decompress(Bytes.data(), Size, Packed.data(), Packed.size()) != Size)
    return std::nullopt;
  return Bytes;
}

Expected<std::string> FatbinEntry::unpack() const {
  if (Packing == None)
    return Payload.str();
  if (Packing == Unknown)
    return createStringError("it is compressed with neither zstd nor LZ4; "
                             "build it with 'nvcc --no-compress'");
  if (auto Bytes =
          (Packing == LZ4 ? unpackLZ4 : unpackZstd)(Payload, UnpackedSize))
    return std::move(*Bytes);
  return damaged("its code for " + Target.str() + " does not decompress");
}

template <typename T> static StringRef bytesOf(const T &Header) {
  return {reinterpret_cast<const char *>(&Header), sizeof(T)};
}

/// With at least one NUL.
static std::string padded(StringRef Text) {
  std::string Result = Text.str();
  Result.resize(alignTo(Text.size() + 1, 8));
  return Result;
}

std::string ptx2spv::image::writeFatbin(ArrayRef<StringRef> PTX) {
  // Entries with one target and different names are different files.
  std::string Entries;
  for (auto [Index, Text] : enumerate(PTX)) {
    std::string Name = padded(utostr(Index + 1)), Payload = padded(Text);
    EntryHeader Header = {};
    Header.Kind = FatbinEntry::PTX;
    Header.HeaderSize = sizeof(Header) + Name.size();
    Header.PayloadSize = Payload.size();
    Header.NameOffset = sizeof(Header);
    Header.NameSize = Name.find('\0');
    Header.Flags = EntryHeader::Is64Bit;
    Entries.append(bytesOf(Header)).append(Name).append(Payload);
  }
  FileHeader Header = {};
  copy(FatbinMagic, Header.Magic);
  Header.Version = FileHeader::KnownVersion;
  Header.HeaderSize = sizeof(Header);
  Header.EntriesSize = Entries.size();
  return bytesOf(Header).str() + Entries;
}
