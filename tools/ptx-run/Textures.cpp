//===- Textures.cpp - Arrays as textures and surfaces ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Textures.h"
#include "ptx2spv/Runtime/Texture.h"
#include "ptx2spv/Support/NameTable.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace ptx2spv;

namespace {
enum class Word {
  Channels,
  Layered,
  Cube,
  Seamless,
  Linear,
  Normalized,
  Fractions,
  SRGB,
  Address,
  Border
};

struct Request {
  Error add(StringRef Text);
  bool has(Word W) const { return is_contained(Words, W); }

  SmallVector<Word> Words;
  unsigned Channels = 1;
  SmallVector<AddressMode, 3> Addressing = {AddressMode::Clamp};
  SmallVector<StringRef, 4> Border;
};
} // namespace

static constexpr Named<Word> WordNames[] = {
    {"channels", Word::Channels},   {"layered", Word::Layered},
    {"cube", Word::Cube},           {"seamless", Word::Seamless},
    {"linear", Word::Linear},       {"normalized", Word::Normalized},
    {"fractions", Word::Fractions}, {"srgb", Word::SRGB},
    {"address", Word::Address},     {"border", Word::Border}};

static constexpr Named<AddressMode> AddressNames[] = {
    {"wrap", AddressMode::Wrap},
    {"mirror", AddressMode::Mirror},
    {"clamp", AddressMode::Clamp},
    {"border", AddressMode::Border}};

/// CUDA's widest 2D texture, and its largest over linear memory.
static constexpr uint64_t LongestSide = 1 << 17, LongestLine = 1 << 28;

Error Request::add(StringRef Text) {
  auto [Name, Value] = Text.split('=');
  if (Error E = lookUp(WordNames, "property name", Name)
                    .moveInto(Words.emplace_back()))
    return E;
  switch (Words.back()) {
  case Word::Channels:
    if (!to_integer(Value, Channels, 10) ||
        !is_contained({1U, 2U, 4U}, Channels))
      return createStringError("a texel has 1, 2 or 4 channels");
    break;
  case Word::Address:
    Addressing.clear();
    for (StringRef Mode : split(Value, '/'))
      if (Error E = lookUp(AddressNames, "address mode", Mode)
                        .moveInto(Addressing.emplace_back()))
        return E;
    if (Addressing.size() > 3)
      return createStringError("there are more address modes than axes");
    break;
  case Word::Border:
    Value.split(Border, '/');
    break;
  default:
    if (Name != Text)
      return createStringError("'" + Name + "' takes no value");
  }
  return Error::success();
}

static Expected<Encoding> encodingOf(ElementType Type, const Request &R) {
  bool IsFloat = Type.Kind == ElementType::Float;
  bool IsSigned = Type.Kind == ElementType::Signed;
  if (Type.Bytes > 4 || Type.Kind == ElementType::BFloat)
    return createStringError(
        "a texel holds f16, f32, or integers of up to 32 bits");
  if (R.has(Word::SRGB) && (IsSigned || Type.Bytes != 1))
    return createStringError("'srgb' needs texels of u8");
  if (R.has(Word::Fractions) && (IsFloat || Type.Bytes == 4))
    return createStringError("'fractions' needs integers of 8 or 16 bits");
  if (R.has(Word::SRGB))
    return Encoding::SRGB;
  if (R.has(Word::Fractions))
    return IsSigned ? Encoding::UnitSigned : Encoding::UnitUnsigned;
  if (IsFloat)
    return Encoding::Float;
  if (R.has(Word::Linear))
    return createStringError("integers are filtered only as 'fractions'");
  return IsSigned ? Encoding::Signed : Encoding::Unsigned;
}

/// The dimensions are layers, faces, depth, height, width and channels, less
/// those that the texture lacks.
static Error setShape(TextureDescriptor &D, ArrayRef<uint64_t> Shape,
                      const Request &R) {
  if (R.has(Word::Channels)) {
    if (Shape.empty() || Shape.back() != R.Channels)
      return createStringError("the last dimension must be the " +
                               Twine(R.Channels) + " channels");
    Shape = Shape.drop_back();
  }
  bool IsLine = Shape.size() == 1 && !R.has(Word::Linear) &&
                R.Addressing.front() == AddressMode::Clamp;
  D.Mode.set(TextureMode::LinearMemory, IsLine && Shape[0] > LongestSide);
  uint64_t Longest = IsLine ? LongestLine : LongestSide;
  if (any_of(Shape, [&](uint64_t Size) { return !Size || Size > Longest; }))
    return createStringError("each dimension must be from 1 to " +
                             Twine(Longest));
  if (R.has(Word::Layered) && !Shape.empty()) {
    D.Layers = Shape.front();
    Shape = Shape.drop_front();
  }
  if (R.has(Word::Cube)) {
    if (Shape.size() != 3 || Shape[0] != 6 || Shape[1] != Shape[2])
      return createStringError("a cube has the shape (6, SIDE, SIDE)");
    Shape = Shape.drop_front();
  }
  if (Shape.empty() || Shape.size() > (D.Layers ? 2 : 3))
    return createStringError("a texture has 1 to 3 dimensions, or 1 or 2 in "
                             "each layer, besides its 'channels'");
  for (auto [Size, Given] :
       zip(std::array{&D.Width, &D.Height, &D.Depth}, reverse(Shape)))
    *Size = Given;
  return Error::success();
}

static Error setBorder(TextureDescriptor &D, ArrayRef<StringRef> Texts) {
  if (Texts.size() > D.Mode.channels())
    return createStringError("the border has more numbers than a texel");
  Encoding E = D.Mode.encoding();
  StringRef Type = E == Encoding::Unsigned ? "u32:"
                   : E == Encoding::Signed ? "s32:"
                                           : "f32:";
  SmallVector<float, 4> Colour;
  for (StringRef Text : Texts) {
    Expected<HostValue> Number = HostValue::parse((Type + Text).str());
    if (!Number)
      return Number.takeError();
    memcpy(&Colour.emplace_back(), Number->Bytes.data(), sizeof(float));
  }
  runtime::setBorder(D, Colour);
  return Error::success();
}

Expected<TextureDescriptor> ptx2spv::describeTexture(StringRef Words,
                                                     const HostValue &Texels) {
  if (!Texels.IsBuffer || Texels.Texture)
    return createStringError("the texels must be a buffer or a NumPy file");
  Request R;
  for (StringRef Text : drop_begin(split(Words, ',')))
    if (Error E = R.add(Text))
      return E;
  Expected<Encoding> Meaning = encodingOf(Texels.Type, R);
  if (!Meaning)
    return Meaning.takeError();

  TextureDescriptor D;
  if (Words.starts_with("surface"))
    D.Kind = HandleKind::Surface;
  if (D.Kind == HandleKind::Surface && R.has(Word::SRGB))
    return createStringError("a surface cannot be 'srgb'");
  D.Mode.setFormat(R.Channels, Texels.Type.Bytes, *Meaning);
  R.Addressing.resize(3, R.Addressing.back());
  for (auto [Axis, Mode] : enumerate(R.Addressing))
    D.Mode.setAddressMode(Axis, Mode);
  D.Mode.set(TextureMode::NormalizedCoordinates, R.has(Word::Normalized));
  D.Mode.set(TextureMode::LinearFilter, R.has(Word::Linear));
  D.Mode.set(TextureMode::Cube, R.has(Word::Cube));
  D.Mode.set(TextureMode::SeamlessCube, R.has(Word::Seamless));
  if (Error E = setShape(D, Texels.Shape, R))
    return E;
  if (Error E = setBorder(D, R.Border))
    return E;
  runtime::packImages(D, 0);
  return D;
}

/// Copies each row of \p From, and cuts it or fills it with zeros.
static std::string changePitch(StringRef From, size_t Old, size_t New) {
  std::string To;
  for (; !From.empty(); From = From.substr(Old)) {
    size_t Start = To.size();
    To += From.take_front(Old);
    To.resize(Start + New);
  }
  return To;
}

static size_t rowBytes(const TextureDescriptor &D) {
  return D.Width * D.Mode.texelBytes();
}

std::string ptx2spv::padRows(const HostValue &Texels) {
  const TextureDescriptor &D = *Texels.Texture;
  return changePitch(Texels.Bytes, rowBytes(D), D.Images[0].Pitch);
}

std::string ptx2spv::trimRows(const HostValue &Texels, StringRef Padded) {
  const TextureDescriptor &D = *Texels.Texture;
  return changePitch(Padded, D.Images[0].Pitch, rowBytes(D));
}
