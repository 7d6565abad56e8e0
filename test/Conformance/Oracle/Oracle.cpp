//===- Oracle.cpp - What each instruction must compute --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Families.h"
#include "Real.h"
#include <algorithm>
#include <charconv>

using namespace oracle;

std::optional<Type> Type::parse(std::string_view Text) {
  Type T;
  if (Text.ends_with("x2") || Text.ends_with("x4")) {
    T.Lanes = Text.back() - '0';
    Text.remove_suffix(2);
  }
  if ((T.Float = Format::find(Text))) {
    T.Width = T.Float->Storage;
    return T;
  }
  if (Text == "pred")
    return Type{1};
  if (Text.find_first_of("bus") != 0 ||
      std::from_chars(Text.data() + 1, Text.data() + Text.size(), T.Width)
              .ptr != Text.data() + Text.size())
    return std::nullopt;
  T.Signed = Text[0] == 's';
  return T;
}

uint64_t Type::lane(uint64_t Bits, unsigned Index) const {
  return Bits >> Index * Width & lowBits(Width);
}

Wide Type::integer(uint64_t Bits, unsigned Index) const {
  Bits = lane(Bits, Index);
  return Wide(Bits) - (Signed && bit(Bits, Width - 1) ? Wide(1) << Width : 0);
}

Wide Type::clamp(Wide Number) const {
  Wide Limit = Wide(1) << (Width - Signed);
  return std::clamp<Wide>(Number, Signed ? -Limit : 0, Limit - 1);
}

Instruction::Instruction(std::string_view Mnemonic,
                         std::vector<std::string> Decorations)
    : Decorations(std::move(Decorations)) {
  for (size_t Start = 0, End = 0; End != Mnemonic.npos; Start = End + 1) {
    End = Mnemonic.find('.', Start);
    std::string_view Text = Mnemonic.substr(Start, End - Start);
    if (Start == 0 && Text[0] == 'v' && std::isdigit(Text.back())) {
      SIMDLanes = Text.back() - '0';
      Text.remove_suffix(1);
    }
    if (Start == 0)
      Opcode = Word(Text);
    else if (std::optional<Type> T = Type::parse(Text))
      Types.push_back(*T);
    else
      Modifiers.emplace_back(Text.starts_with("scaled::")
                                 ? Text.substr(8, 2)
                                 : Text.substr(0, Text.find(':')));
  }
}

bool Instruction::has(Word Modifier) const {
  return std::ranges::find(Modifiers, Modifier) != Modifiers.end();
}

bool oracle::evaluate(const Instruction &I, Inputs In, Outputs Out) {
  for (Family *Evaluate : {evaluateConversion, evaluateComparison,
                           evaluateMemory, evaluateApproximation, evaluateFloat,
                           evaluateInteger, evaluateBits, evaluateVideo})
    if (!I.Types.empty() && Evaluate(I, In, Out))
      return true;
  return false;
}

bool oracle::tolerates(const Instruction &I, Inputs In, uint64_t Expected,
                       uint64_t Actual) {
  const Type &T = I.Types[0];
  if (I.has("approx") || I.has("full"))
    return isWithinBound(I, In, Actual);
  // Which NaN f64 arithmetic passes on depends on the order of its operands,
  // and that is the compiler's choice.
  bool Computes = std::ranges::count(
      std::initializer_list<Word>{"add", "sub", "mul", "fma", "mad", "div",
                                  "rcp", "sqrt", "min", "max", "atom", "red"},
      I.Opcode);
  return Computes && T.Float && T.Width == 64 && T.Float->isNaN(Expected) &&
         T.Float->isNaN(Actual);
}
