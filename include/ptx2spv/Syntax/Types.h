//===- Types.h - PTX types and state spaces ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_SYNTAX_TYPES_H
#define PTX2SPV_SYNTAX_TYPES_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <optional>

namespace ptx2spv::ptx {

/// Fundamental, packed and alternate types. An enumerator is its spelling with
/// a capital: `.bf16x2` is Bf16x2.
enum class Type : uint8_t {
  None,
#define PTX_TYPE(Name, Spelling, Kind, Bits, Lanes) Name,
#include "ptx2spv/Syntax/Types.def"
};

enum class TypeKind : uint8_t { Pred, Bits, Unsigned, Signed, Float, Opaque };

struct TypeInfo {
  llvm::StringLiteral Spelling;
  TypeKind Kind;
  uint8_t Bits;
  uint8_t Lanes;
};

inline constexpr TypeInfo TypeTable[] = {
    {"", TypeKind::Opaque, 0, 1},
#define PTX_TYPE(Name, Spelling, Kind, Bits, Lanes)                            \
  {Spelling, TypeKind::Kind, Bits, Lanes},
#include "ptx2spv/Syntax/Types.def"
};

constexpr TypeKind kindOf(Type T) { return TypeTable[unsigned(T)].Kind; }
/// The width of the whole value: 32 for `.f16x2`, 1 for `.pred`.
constexpr unsigned bitsOf(Type T) { return TypeTable[unsigned(T)].Bits; }
/// 2 for `.f16x2`, 1 for a type that is not packed.
constexpr unsigned lanesOf(Type T) { return TypeTable[unsigned(T)].Lanes; }
/// Spellings have no leading dot.
llvm::StringRef spelling(Type T);
std::optional<Type> parseType(llvm::StringRef Spelling);

inline bool isSigned(Type T) { return kindOf(T) == TypeKind::Signed; }
inline bool isFloat(Type T) { return kindOf(T) == TypeKind::Float; }

/// \p Bits is 16, 32 or 64.
constexpr Type integerType(unsigned Bits, bool IsSigned) {
  if (Bits == 16)
    return IsSigned ? Type::S16 : Type::U16;
  if (Bits == 32)
    return IsSigned ? Type::S32 : Type::U32;
  return IsSigned ? Type::S64 : Type::U64;
}

enum class Space : uint8_t {
  Generic,
  Reg,
  Const,
  Global,
  Local,
  Param,
  Shared,
  Tex
};

llvm::StringRef spelling(Space S);

} // namespace ptx2spv::ptx

#endif // PTX2SPV_SYNTAX_TYPES_H
