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

TypeKind kindOf(Type T);
/// The width of the whole value: 32 for `.f16x2`, 1 for `.pred`.
unsigned bitsOf(Type T);
/// 2 for `.f16x2`, 1 for a type that is not packed.
unsigned lanesOf(Type T);
/// Spellings have no leading dot.
llvm::StringRef spelling(Type T);
std::optional<Type> parseType(llvm::StringRef Spelling);

inline bool isSigned(Type T) { return kindOf(T) == TypeKind::Signed; }
inline bool isFloat(Type T) { return kindOf(T) == TypeKind::Float; }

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
