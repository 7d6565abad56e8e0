//===- Archive.cpp - The members of a static library ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Archive.h"
#include "Bytes.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace ptx2spv;

static constexpr StringLiteral Magic = "!<arch>\n", ThinMagic = "!<thin>\n";
static constexpr size_t MaxNameSize = 255;

namespace {
/// Each field is text, padded with spaces.
struct MemberHeader {
  char Name[16];
  char DateOwnerAndMode[32];
  char Size[10];
  char End[2];
};
} // namespace

template <size_t Size> static StringRef textOf(const char (&Field)[Size]) {
  return StringRef(Field, Size).rtrim(' ');
}

bool image::isArchive(StringRef Bytes) {
  return Bytes.starts_with(Magic) || Bytes.starts_with(ThinMagic);
}

Expected<std::vector<MemoryBufferRef>> image::readArchive(StringRef Bytes) {
  if (Bytes.starts_with(ThinMagic))
    return createStringError(
        "it is a thin archive, which holds only names; pass its objects");
  std::vector<MemoryBufferRef> Members;
  StringRef LongNames;
  for (uint64_t Offset = Magic.size(); Offset < Bytes.size();) {
    auto Header = readRecord<MemberHeader>(Bytes, Offset, "a member's header");
    if (!Header)
      return Header.takeError();
    uint64_t Size = 0;
    if (textOf(Header->End) != "`\n" ||
        textOf(Header->Size).getAsInteger(10, Size))
      return damaged("no member starts at byte " + Twine(Offset));
    Offset += sizeof(MemberHeader);
    Expected<StringRef> Data = readBytes(Bytes, Offset, Size, "a member");
    if (!Data)
      return Data.takeError();
    Offset += alignTo(Size, 2);

    StringRef Name = textOf(Header->Name);
    size_t Number = 0;
    if (Name == "//") {
      LongNames = *Data;
      continue;
    }
    if (Name.consume_front("#1/") && !Name.getAsInteger(10, Number)) {
      Name = Data->take_front(Number);
      *Data = Data->substr(Number);
    } else if (Name.consume_front("/")) {
      // Without a number, it is the index of symbols.
      if (Name.getAsInteger(10, Number))
        continue;
      Name = LongNames.substr(Number);
    }
    // Names go into messages, so they end at any control character.
    Name = Name.take_front(MaxNameSize).take_while([](unsigned char C) {
      return C >= ' ';
    });
    Members.emplace_back(*Data, Name.rtrim('/'));
  }
  return Members;
}
