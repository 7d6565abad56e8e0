//===- Case.h - One instruction under test ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TEST_CONFORMANCE_CASE_H
#define PTX2SPV_TEST_CONFORMANCE_CASE_H

#include "Oracle/Oracle.h"
#include "ptx2spv/Syntax/Table.h"
#include <random>

namespace ptx2spv::conformance {

/// The standard fixes its sequence, so a seed means the same everywhere.
using Random = std::mt19937_64;

template <typename Range> auto pick(Random &Dice, const Range &Choices) {
  return std::data(Choices)[Dice() % std::size(Choices)];
}

struct Operand {
  oracle::Type Type;
  /// 1 for a predicate. A register may be wider than its type.
  unsigned RegisterBits = 0;
  /// The value of an input that the code does not read from its register.
  std::optional<uint64_t> Literal;
  /// A predicate that is written `!p`.
  bool Negated = false;

  unsigned bits() const { return Type.Width * Type.Lanes; }
};

struct Case {
  ptx::Operation Op;
  oracle::Instruction Meaning;
  /// The instruction as written.
  std::string Statement;
  /// The statement with what must surround it. It reads the registers x0, x1,
  /// ... and writes y0, y1, ...
  std::string Code;
  std::vector<Operand> Inputs, Outputs;
};

/// The instruction with registers only, if \p Variant is 0. Other variants have
/// literals, wider registers, negations and selectors, chosen at random.
Case writeCase(const ptx::Operation &Op, const ptx::Signature &Operands,
               unsigned Variant, Random &Dice);

/// Cases for every form of a scalar instruction. The long list has every choice
/// of modifiers and types, except that for memory it has each pair of them.
std::vector<Case>
chooseCases(bool Long, llvm::function_ref<bool(const ptx::Operation &)> Wanted,
            Random &Dice);

/// How many inputs the long run gives \p C.
unsigned longSampleCount(const Case &C);

/// A value that is often an extreme, a tie or a small count.
uint64_t drawValue(const oracle::Type &T, Random &Dice);

/// A column of \p Samples values for each of \p Inputs, with random bits above
/// their types. They are all combinations if there are few enough.
std::vector<uint64_t> drawColumns(llvm::ArrayRef<Operand> Inputs,
                                  unsigned Samples, Random &Dice);

} // namespace ptx2spv::conformance

#endif // PTX2SPV_TEST_CONFORMANCE_CASE_H
