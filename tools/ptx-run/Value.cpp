//===- Value.cpp - Values on the command line -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Value.h"
#include "NumPy.h"
#include "Textures.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/MemoryBuffer.h"
#include <charconv>

using namespace llvm;
using namespace ptx2spv;

ArrayRef<ElementType> ElementType::all() {
  // NumPy has no bfloat16, and saves that of other packages as raw bytes.
  static constexpr ElementType Types[] = {
      {"u8", "u1", Unsigned, 1},  {"u16", "u2", Unsigned, 2},
      {"u32", "u4", Unsigned, 4}, {"u64", "u8", Unsigned, 8},
      {"s8", "i1", Signed, 1},    {"s16", "i2", Signed, 2},
      {"s32", "i4", Signed, 4},   {"s64", "i8", Signed, 8},
      {"f16", "f2", Float, 2},    {"bf16", "V2", BFloat, 2},
      {"f32", "f4", Float, 4},    {"f64", "f8", Float, 8},
      {"", "b1", Unsigned, 1},    {"", "c8", Complex, 8},
      {"", "c16", Complex, 16}};
  return Types;
}

static bool isFloat(ElementType Type) {
  return Type.Kind == ElementType::Float || Type.Kind == ElementType::BFloat;
}

static const fltSemantics &semantics(ElementType Type) {
  if (Type.Kind == ElementType::BFloat)
    return APFloat::BFloat();
  if (Type.Bytes == 2)
    return APFloat::IEEEhalf();
  return Type.Bytes == 4 ? APFloat::IEEEsingle() : APFloat::IEEEdouble();
}

/// The bits of one element; none if \p Text is not a value of \p Type.
static std::optional<uint64_t> parseElement(ElementType Type, StringRef Text) {
  unsigned Width = Type.Bytes * 8;
  uint64_t Bits = 0;
  if (Text.starts_with("0x") && to_integer(Text.drop_front(2), Bits, 16))
    return isUIntN(Width, Bits) ? std::optional(Bits) : std::nullopt;

  if (isFloat(Type)) {
    APFloat Number(semantics(Type));
    std::optional<APFloat::opStatus> Status = expectedToStdOptional(
        Number.convertFromString(Text, APFloat::rmNearestTiesToEven));
    if (!Status || *Status & APFloat::opOverflow)
      return std::nullopt;
    return Number.bitcastToAPInt().getZExtValue();
  }

  bool IsSigned = Type.Kind == ElementType::Signed;
  bool Negative = IsSigned && Text.consume_front("-");
  unsigned Radix = Text.consume_front("0x") ? 16 : 10;
  if (!to_integer(Text, Bits, Radix) ||
      Bits > maxUIntN(Width - IsSigned) + Negative)
    return std::nullopt;
  return Negative ? -Bits : Bits;
}

static Error appendElement(HostValue &Value, StringRef Text) {
  std::optional<uint64_t> Bits = parseElement(Value.Type, Text);
  if (!Bits)
    return createStringError("'" + Text + "' is not a value of type " +
                             Value.Type.Name);
  for (unsigned I = 0; I != Value.Type.Bytes; ++I)
    Value.Bytes += char(*Bits >> 8 * I);
  return Error::success();
}

static Error parseBuffer(HostValue &Value, StringRef Count, StringRef List) {
  Value.IsBuffer = true;
  bool IsClosed = Count.consume_back("]");
  for (StringRef Extent : split(Count, ',')) {
    if (!IsClosed || !to_integer(Extent, Value.Shape.emplace_back(), 10))
      return createStringError("expected a number of elements between [ and ]");
    Value.Size = SaturatingMultiply(Value.Size, Value.Shape.back());
  }
  if (Value.Shape.empty())
    return createStringError("expected a number of elements between [ and ]");
  if (List.empty())
    return Error::success();
  for (StringRef Element : split(List, ','))
    if (Error E = appendElement(Value, Element))
      return E;
  if (Value.Bytes.size() > Value.Size)
    return createStringError("more values than the buffer's " +
                             Twine(Value.Size / Value.Type.Bytes));
  return Error::success();
}

Expected<HostValue> HostValue::parse(StringRef Text) {
  if (Text.consume_front("@")) {
    auto File = MemoryBuffer::getFile(Text);
    if (!File)
      return errorCodeToError(File.getError());
    Expected<HostValue> Value = readNumPy((*File)->getBuffer());
    if (Value)
      Value->File = Text;
    return Value;
  }

  auto [Head, Tail] = Text.split(':');
  if (is_contained({"texture", "surface"}, Head.split(',').first)) {
    Expected<HostValue> Texels = parse(Tail);
    if (Texels)
      if (Error E = describeTexture(Head, *Texels).moveInto(Texels->Texture))
        return E;
    return Texels;
  }

  HostValue Value;
  auto [TypeName, Count] = Head.split('[');
  if (Head == "bytes") {
    if (Tail.size() % 2 || !tryGetFromHex(Tail, Value.Bytes))
      return createStringError("expected two hex digits for each byte");
    Value.Size = Value.Bytes.size();
    return Value;
  }

  SmallVector<StringRef> TypeNames;
  const ElementType *Type = nullptr;
  for (const ElementType &Known : ElementType::all())
    if (!Known.Name.empty()) {
      TypeNames.push_back(Known.Name);
      Type = Known.Name == TypeName ? &Known : Type;
    }
  if (!Type || Text == TypeName)
    return createStringError(
        "expected TYPE:NUMBER, TYPE[COUNT], TYPE[COUNT]:NUMBER,..., bytes:HEX "
        "or @FILE.npy, where TYPE is one of " +
        join(TypeNames, " "));
  Value.Type = *Type;
  Value.Size = Type->Bytes;
  if (Error E = Head == TypeName ? appendElement(Value, Tail)
                                 : parseBuffer(Value, Count, Tail))
    return E;
  return Value;
}

static void printFloat(raw_ostream &OS, const APFloat &Number, bool IsDouble) {
  // The sign of a NaN differs between devices, and --hex shows it.
  if (Number.isNaN()) {
    OS << "nan";
    return;
  }
  char Text[32];
  std::to_chars_result End =
      IsDouble ? std::to_chars(Text, std::end(Text), Number.convertToDouble())
               : std::to_chars(Text, std::end(Text), Number.convertToFloat());
  OS.write(Text, End.ptr - Text);
}

static std::string spell(ElementType Type, StringRef Bytes, bool Hex) {
  if (Type.Kind == ElementType::Complex) {
    ElementType Part = {.Kind = ElementType::Float, .Bytes = Type.Bytes / 2};
    std::string Imaginary = spell(Part, Bytes.drop_front(Part.Bytes), Hex);
    return spell(Part, Bytes, Hex) + (Imaginary[0] == '-' ? "" : "+") +
           Imaginary + 'j';
  }
  APInt Bits(Type.Bytes * 8, 0);
  LoadIntFromMemory(Bits, Bytes.bytes_begin(), Type.Bytes);
  std::string Text;
  raw_string_ostream OS(Text);
  if (Hex)
    OS << format_hex(Bits.getZExtValue(), 2 + 2 * Type.Bytes);
  else if (isFloat(Type))
    printFloat(OS, APFloat(semantics(Type), Bits), Type.Bytes == 8);
  else
    Bits.print(OS, Type.Kind == ElementType::Signed);
  return Text;
}

void ptx2spv::printElements(raw_ostream &OS, ElementType Type, StringRef Bytes,
                            bool Hex) {
  for (; !Bytes.empty(); Bytes = Bytes.drop_front(Type.Bytes))
    OS << ' ' << spell(Type, Bytes, Hex);
}
