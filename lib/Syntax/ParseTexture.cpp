//===- ParseTexture.cpp - Textures, samplers and surfaces -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Such a variable is its own descriptor, so that its address is a handle. Its
// properties are the initial value, and a host fills in the rest.
//
//===----------------------------------------------------------------------===//

#include "ParserImpl.h"
#include "ptx2spv/Support/TextureDescriptor.h"

using namespace llvm;

namespace ptx2spv::ptx {

// Each list is in the order of the numbers that `txq` gives.
static constexpr StringRef Filters[] = {"nearest", "linear"};
static constexpr StringRef AddressModes[] = {
    "wrap", "mirror", "clamp_ogl", "clamp_to_edge", "clamp_to_border"};
static constexpr StringRef Properties[] = {"width",
                                           "height",
                                           "depth",
                                           "array_size",
                                           "num_mipmap_levels",
                                           "num_samples",
                                           "channel_data_type",
                                           "channel_order",
                                           "memory_layout",
                                           "normalized_coords",
                                           "force_unnormalized_coords",
                                           "filter_mode",
                                           "addr_mode_0",
                                           "addr_mode_1",
                                           "addr_mode_2"};

static TextureDescriptor unbound(const Variable &V) {
  return TextureDescriptor::unbound(
      V.ElementType == Type::Surfref      ? HandleKind::Surface
      : V.ElementType == Type::Samplerref ? HandleKind::Sampler
                                          : HandleKind::Texture);
}

void Parser::describeTexture(Variable &V, const TextureDescriptor &D) {
  V.Bytes = keep(ArrayRef(reinterpret_cast<const uint8_t *>(&D),
                          offsetof(TextureDescriptor, Reserved)));
}

bool Parser::declareTexture(Variable &V) {
  if (!V.Dimensions.empty())
    return error(V.Loc, "a texture, sampler or surface cannot be an array");
  V.Size = sizeof(TextureDescriptor);
  V.Alignment = std::max(V.Alignment, TextureDescriptor::Alignment);
  describeTexture(V, unbound(V));
  return true;
}

/// The formats and sizes describe texels, which only a host can supply. Until
/// it has, the mode has no channels, and nothing is read.
static void setProperty(TextureDescriptor &D, StringRef Name, uint32_t Value) {
  const std::pair<StringRef, uint32_t &> Sizes[] = {
      {"width", D.Width},
      {"height", D.Height},
      {"depth", D.Depth},
      {"array_size", D.Layers},
      {"num_mipmap_levels", D.Levels}};
  const std::pair<StringRef, TextureMode::Flag> Flags[] = {
      {"normalized_coords", TextureMode::NormalizedCoordinates},
      {"force_unnormalized_coords", TextureMode::ForceUnnormalized},
      {"filter_mode", TextureMode::LinearFilter},
      {"memory_layout", TextureMode::LinearMemory}};
  for (auto [Known, Size] : Sizes)
    if (Name == Known)
      Size = Value;
  for (auto [Known, Flag] : Flags)
    if (Name == Known)
      D.Mode.set(Flag, Value);
  if (Name.consume_front("addr_mode_"))
    D.Mode.setAddressMode(Name.front() - '0', AddressMode(Value));
}

bool Parser::parsePropertyValue(StringRef Name, uint64_t &Value) {
  ArrayRef<StringRef> Words;
  if (Name == "filter_mode")
    Words = Filters;
  else if (Name.starts_with("addr_mode_"))
    Words = AddressModes;
  if (Words.empty())
    return parseIntegerExpression(Value);
  Value = find(Words, Tok.Text) - Words.begin();
  if (Value == Words.size())
    return expectedOneOf("a mode, such as '" + Words.back() + "'", Words);
  advance();
  return true;
}

bool Parser::parseProperties(Variable &V) {
  SMLoc Start = Tok.loc();
  if (!expect(Token::LBrace, "'{'"))
    return false;
  TextureDescriptor D = unbound(V);
  do {
    StringRef Name = Tok.Text;
    if (!is_contained(Properties, Name))
      return expectedOneOf("a property, such as 'filter_mode'", Properties);
    advance();
    uint64_t Value;
    if (!expect(Token::Equal, "'='") || !parsePropertyValue(Name, Value))
      return false;
    setProperty(D, Name, Value);
  } while (accept(Token::Comma));
  if (!expect(Token::RBrace, "',' or '}'"))
    return false;
  V.Properties = textFrom(Start);
  describeTexture(V, D);
  return true;
}

} // namespace ptx2spv::ptx
