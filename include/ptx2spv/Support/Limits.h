//===- Limits.h - What no input may exceed ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each is far above real use, and is stated in docs/input.md.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_SUPPORT_LIMITS_H
#define PTX2SPV_SUPPORT_LIMITS_H

#include <cstdint>

namespace ptx2spv::limits {

/// Bytes in one input file.
inline constexpr uint64_t InputSize = 256 << 20;
/// Levels of blocks, of an expression, or of an array and its initialiser.
inline constexpr unsigned Nesting = 256;
/// Registers in one `%r<N>`.
inline constexpr uint64_t RegisterRange = UINT32_MAX;
/// Variables and branch targets that one file spells as `name<N>`.
inline constexpr uint64_t ExpandedNames = 1 << 18;
/// Bytes in one variable.
inline constexpr uint64_t VariableSize = UINT32_MAX;
/// Bytes of one file's variables, each up to its last initial value.
inline constexpr uint64_t InitializedBytes = 256 << 20;
/// The largest `.align`.
inline constexpr uint64_t Alignment = 1 << 24;
/// Errors after which the parser stops.
inline constexpr unsigned Errors = 20;

} // namespace ptx2spv::limits

#endif // PTX2SPV_SUPPORT_LIMITS_H
