//===- NumPy.cpp - Buffers as .npy files ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A file is the magic string, two version bytes, the length of the header, the
// header, which is a Python dictionary, and the elements:
//
//   {'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), }
//
//===----------------------------------------------------------------------===//

#include "NumPy.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Alignment.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace ptx2spv;

static constexpr StringLiteral Magic = "\x93NUMPY";

/// The first group of \p Pattern where it follows \p Key in the dictionary.
static std::optional<StringRef> field(StringRef Header, StringRef Key,
                                      StringRef Pattern) {
  SmallVector<StringRef> Groups;
  if (!Regex(("'" + Key + "': *" + Pattern).str()).match(Header, &Groups))
    return std::nullopt;
  return Groups[1];
}

static std::optional<ElementType> parseDescr(StringRef Descr) {
  if (Descr.consume_front("<") || Descr.consume_front("|"))
    for (const ElementType &Type : ElementType::all())
      if (Type.Code == Descr)
        return Type;
  return std::nullopt;
}

Expected<HostValue> ptx2spv::readNumPy(StringRef File) {
  if (!File.consume_front(Magic))
    return createStringError("not a NumPy file");
  DataExtractor Data(File, /*IsLittleEndian=*/true, /*AddressSize=*/0);
  DataExtractor::Cursor At(0);
  bool IsVersion1 = Data.getU16(At) == 1;
  StringRef Header =
      Data.getBytes(At, Data.getUnsigned(At, IsVersion1 ? 2 : 4));
  std::optional<StringRef> Descr = field(Header, "descr", "'([^']*)'");
  std::optional<StringRef> Order =
      field(Header, "fortran_order", "([A-Za-z]+)");
  std::optional<StringRef> Shape = field(Header, "shape", "\\(([0-9, ]*)\\)");
  if (errorToBool(At.takeError()) || !Descr || !Order || !Shape)
    return createStringError("the header is not that of an array of numbers");
  std::optional<ElementType> Type = parseDescr(*Descr);
  if (!Type)
    return createStringError(
        "the type '" + *Descr +
        "' is not a boolean, a little-endian integer or float "
        "of up to 64 bits, or a complex64 or complex128");
  if (*Order != "False")
    return createStringError("the array is not in C order");

  HostValue Value{.Type = *Type, .IsBuffer = true, .Size = Type->Bytes};
  SmallVector<StringRef> Extents;
  SplitString(*Shape, Extents, ", ");
  for (StringRef Extent : Extents) {
    if (!to_integer(Extent, Value.Shape.emplace_back(), 10))
      return createStringError("the dimension " + Extent + " is too large");
    Value.Size = SaturatingMultiply(Value.Size, Value.Shape.back());
  }
  Value.Bytes = File.drop_front(At.tell());
  if (Value.Bytes.size() != Value.Size)
    return createStringError("the shape needs " + Twine(Value.Size) +
                             " bytes, but the file has " +
                             Twine(Value.Bytes.size()));
  return Value;
}

void ptx2spv::writeNumPy(raw_ostream &OS, const HostValue &Like,
                         StringRef Bytes) {
  std::string Header = "{'descr': '<";
  Header += Like.Type.Code.str() + "', 'fortran_order': False, 'shape': (";
  for (uint64_t Extent : Like.Shape)
    Header += utostr(Extent) + ", ";
  Header += ")}";
  // With the version, the length and the newline, the elements start aligned.
  Header.append(offsetToAlignment(Magic.size() + 5 + Header.size(), Align(64)),
                ' ');
  Header += '\n';

  OS << Magic << '\1' << '\0';
  support::endian::write<uint16_t>(OS, Header.size(), endianness::little);
  OS << Header << Bytes;
}
