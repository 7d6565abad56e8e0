//===- Words.cpp - Types, opcodes and modifiers ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Syntax/Operation.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace ptx2spv::ptx {
namespace {

struct TypeInfo {
  StringLiteral Spelling;
  TypeKind Kind;
  uint8_t Bits;
  uint8_t Lanes;
};

constexpr TypeInfo Types[] = {
    {"", TypeKind::Opaque, 0, 1},
#define PTX_TYPE(Name, Spelling, Kind, Bits, Lanes)                            \
  {Spelling, TypeKind::Kind, Bits, Lanes},
#include "ptx2spv/Syntax/Types.def"
};

constexpr StringLiteral Opcodes[] = {
#define PTX_OPCODE(Name, Spelling) Spelling,
#include "ptx2spv/Syntax/Opcodes.def"
};

constexpr StringLiteral Modifiers[] = {
#define PTX_MODIFIER(Name, Spelling) Spelling,
#include "ptx2spv/Syntax/Modifiers.def"
};

constexpr StringLiteral Spaces[] = {"generic", "reg",   "const",  "global",
                                    "local",   "param", "shared", "tex"};

} // namespace

TypeKind kindOf(Type T) { return Types[unsigned(T)].Kind; }
unsigned bitsOf(Type T) { return Types[unsigned(T)].Bits; }
unsigned lanesOf(Type T) { return Types[unsigned(T)].Lanes; }

StringRef spelling(Type T) { return Types[unsigned(T)].Spelling; }
StringRef spelling(Space S) { return Spaces[unsigned(S)]; }
StringRef spelling(Opcode O) { return Opcodes[unsigned(O)]; }
StringRef spelling(Mod M) { return Modifiers[unsigned(M)]; }

std::optional<Type> parseType(StringRef Spelling) {
  return StringSwitch<std::optional<Type>>(Spelling)
#define PTX_TYPE(Name, Spelling, Kind, Bits, Lanes) .Case(Spelling, Type::Name)
#include "ptx2spv/Syntax/Types.def"
      .Default(std::nullopt);
}

} // namespace ptx2spv::ptx
