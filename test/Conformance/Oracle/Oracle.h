//===- Oracle.h - What each instruction must compute ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The oracle is written from the PTX manual and docs/semantics.md, with MPFR
// and 128-bit integers. It includes nothing of the translator's, nor of LLVM's:
// it is given an instruction as text, and reads that itself.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TEST_CONFORMANCE_ORACLE_ORACLE_H
#define PTX2SPV_TEST_CONFORMANCE_ORACLE_ORACLE_H

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace oracle {

using Wide = __int128;

struct Format;

/// An opcode or a modifier. Its first eight characters tell it from the others.
class Word {
public:
  consteval Word(const char *Text) : Word(std::string_view(Text)) {}
  explicit constexpr Word(std::string_view Text) {
    for (char C : Text.substr(0, 8))
      Packed = Packed << 8 | C;
  }
  bool operator==(const Word &) const = default;

private:
  uint64_t Packed = 0;
};

struct Type {
  /// Of one lane.
  unsigned Width = 0;
  unsigned Lanes = 1;
  bool Signed = false;
  /// Null unless the type is floating-point.
  const Format *Float = nullptr;

  static std::optional<Type> parse(std::string_view Text);

  uint64_t lane(uint64_t Bits, unsigned Index) const;
  /// The number in one lane of an integer type.
  Wide integer(uint64_t Bits, unsigned Index = 0) const;
  /// The nearest number that one lane of an integer type can hold.
  Wide clamp(Wide Number) const;
};

struct Instruction {
  /// \p Decorations has what surrounds each operand's register, destination
  /// first, such as `-` and `.b0` in `-.b0`.
  explicit Instruction(std::string_view Mnemonic,
                       std::vector<std::string> Decorations = {});

  bool is(Word Code) const { return Opcode == Code; }
  bool has(Word Modifier) const;

  /// Without the number of lanes, for a SIMD video instruction.
  Word Opcode = "";
  unsigned SIMDLanes = 0;
  /// Without `::` suffixes, but `.scaled::n1::ue8m0` is `n1`.
  std::vector<Word> Modifiers;
  std::vector<Type> Types;
  std::vector<std::string> Decorations;
};

/// The operands in the manual's order, with vectors flattened and a `.b128` as
/// two words. An instruction that uses the carry flag has it as its last input
/// and output. One that accesses memory has the contents as its first inputs,
/// and what it leaves there as its last outputs.
using Inputs = std::span<const uint64_t>;
/// Bits above the width of an output mean nothing.
using Outputs = std::span<uint64_t>;

/// False if the oracle does not know the instruction.
bool evaluate(const Instruction &I, Inputs In, Outputs Out);

/// Whether the manual allows \p Actual, which differs from \p Expected: another
/// f64 NaN, or an approximation within its bound.
bool tolerates(const Instruction &I, Inputs In, uint64_t Expected,
               uint64_t Actual);

constexpr uint64_t lowBits(unsigned Count) {
  return Count >= 64 ? ~0ULL : (1ULL << Count) - 1;
}

} // namespace oracle

#endif // PTX2SPV_TEST_CONFORMANCE_ORACLE_ORACLE_H
