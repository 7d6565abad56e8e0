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
/// Levels of blocks, of an expression or a type, or of an array and its
/// initialiser.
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
/// Operands of the phis that the registers of one function become.
inline constexpr uint64_t PhiOperands = 1 << 21;
/// Errors after which the parser stops.
inline constexpr unsigned Errors = 20;

// For LLVM IR alone.

/// Terms in a type or a constant that is written out, with one element for each
/// array.
inline constexpr uint64_t Terms = 1 << 18;
/// Lanes or 64-bit words that one value is split into.
inline constexpr uint64_t ValueParts = 1024;
/// Words in a product, which costs their square.
inline constexpr uint64_t ProductWords = 64;
/// Instructions that one module's long vectors and wide integers become.
inline constexpr uint64_t SplitInstructions = 1 << 19;
/// Members of the large structs and arrays that one module handles whole.
inline constexpr uint64_t WholeMembers = 1 << 19;
/// Memory and CPU time for a translation: so much, and more for a larger file.
inline constexpr uint64_t IRMemory = 768 << 20, IRMemoryPerByte = 256;
inline constexpr uint64_t IRSeconds = 30, IRSecondsPerMiB = 30;
/// Threads for that translation, whose stacks and heaps count as its memory.
inline constexpr unsigned IRThreads = 4;

} // namespace ptx2spv::limits

#endif // PTX2SPV_SUPPORT_LIMITS_H
