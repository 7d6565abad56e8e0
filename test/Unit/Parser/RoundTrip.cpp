//===- RoundTrip.cpp - Printing and parsing random modules ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The generator resolves each name itself, in the plainest way, and knows where
// each use must lead. The parser has to agree, before and after printing.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Syntax/Parser.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"
#include "gtest/gtest.h"
#include <map>
#include <random>

using namespace ptx2spv;
using llvm::ArrayRef;
using llvm::utostr;

namespace {

/// What a module means, as far as the generator varies it.
struct Meaning {
  std::vector<std::vector<uint8_t>> Initializers;
  /// Each `add`'s registers, numbered in order of first mention.
  std::vector<uint32_t> Registers;
  /// The instruction that each `bra` goes to.
  std::vector<uint32_t> Destinations;
};

class Generator {
public:
  explicit Generator(unsigned Seed) : Random(Seed) {
    emit({".version", "8.5", ".target", "sm_80", ".address_size", "64"});
    for (unsigned I = 0, E = 1 + pick(4); I != E; ++I)
      variable("v" + utostr(I));
    emit({".entry", "k", "(", ")"});
    block();
    for (unsigned Label : BranchLabels)
      Expected.Destinations.push_back(LabelPositions[Label]);
  }

  unsigned pick(unsigned Bound) { return Random() % Bound; }

  std::vector<std::string> Tokens;
  Meaning Expected;

private:
  /// From names to identities.
  using Scope = std::map<std::string, unsigned>;

  void emit(ArrayRef<std::string> More) { llvm::append_range(Tokens, More); }
  uint64_t expression(unsigned Depth);
  void variable(const std::string &Name);
  void block();
  void declareRegisters();
  void useRegister();
  static unsigned resolve(ArrayRef<Scope> Scopes, const std::string &Name);

  std::mt19937_64 Random;
  std::vector<Scope> RegisterScopes, LabelScopes;
  unsigned Declared = 0;
  std::map<unsigned, uint32_t> Mentioned;
  std::vector<uint32_t> LabelPositions;
  std::vector<unsigned> BranchLabels;
  uint32_t Instructions = 0;
};

uint64_t Generator::expression(unsigned Depth) {
  if (!Depth || pick(2)) {
    uint64_t Value = Random();
    Value >>= pick(64);
    emit({pick(2) ? utostr(Value) : "0x" + llvm::utohexstr(Value)});
    return Value;
  }
  emit({"("});
  uint64_t A = expression(Depth - 1);
  unsigned Operator = pick(5);
  emit({std::string(1, "+-*^&"[Operator])});
  uint64_t B = expression(Depth - 1);
  emit({")"});
  return std::array{A + B, A - B, A * B, A ^ B, A & B}[Operator];
}

void Generator::variable(const std::string &Name) {
  unsigned Size = 1 << pick(4), Rows = 1 + pick(3), Columns = 1 + pick(3);
  emit({pick(2) ? ".global" : ".const",
        std::string(".") + "bsu"[pick(3)] + utostr(Size * 8), Name, "[",
        utostr(Rows + pick(2)), "]", "[", utostr(Columns), "]", "=", "{"});
  std::vector<uint8_t> &Bytes = Expected.Initializers.emplace_back();
  for (unsigned Row = 0; Row != Rows; ++Row) {
    emit({"{"});
    bool IsLast = Row + 1 == Rows;
    for (unsigned Left = IsLast ? 1 + pick(Columns) : Columns; Left--;) {
      uint64_t Value = expression(3);
      for (unsigned I = 0; I != Size; ++I)
        Bytes.push_back(Value >> 8 * I);
      emit({Left ? "," : "}"});
    }
    emit({IsLast ? "}" : ","});
  }
  emit({";"});
}

unsigned Generator::resolve(ArrayRef<Scope> Scopes, const std::string &Name) {
  while (!Scopes.back().count(Name))
    Scopes = Scopes.drop_back();
  return Scopes.back().at(Name);
}

/// Some of %r0 to %r7, as a range or alone; all of them in the outermost block.
void Generator::declareRegisters() {
  bool IsOutermost = RegisterScopes.size() == 1;
  bool IsRange = IsOutermost || pick(2);
  unsigned Last = IsOutermost ? 7 : pick(8);
  Scope New;
  for (unsigned I = IsRange ? 0 : Last; I <= Last; ++I) {
    if (RegisterScopes.back().count("%r" + utostr(I)))
      return;
    New["%r" + utostr(I)] = Declared++;
  }
  RegisterScopes.back().merge(New);
  if (IsRange)
    emit({".reg", ".b32", "%r", "<", utostr(Last + 1), ">", ";"});
  else
    emit({".reg", ".b32", "%r" + utostr(Last), ";"});
}

void Generator::useRegister() {
  std::string Name = "%r" + utostr(pick(8));
  emit({Name});
  Expected.Registers.push_back(
      Mentioned.emplace(resolve(RegisterScopes, Name), Mentioned.size())
          .first->second);
}

void Generator::block() {
  emit({"{"});
  bool IsOutermost = RegisterScopes.empty();
  RegisterScopes.emplace_back();
  declareRegisters();
  Scope Undefined;
  for (const char *Name : {"L0", "L1", "$L"})
    if (IsOutermost || pick(2)) {
      Undefined[Name] = LabelPositions.size();
      LabelPositions.push_back(0);
    }
  LabelScopes.push_back(Undefined);

  while (!Undefined.empty() || pick(4)) {
    unsigned Choice = pick(6);
    if (Choice == 0 && !Undefined.empty()) {
      auto Label = Undefined.extract(Undefined.begin());
      emit({Label.key(), ":"});
      LabelPositions[Label.mapped()] = Instructions;
    } else if (Choice == 1 && RegisterScopes.size() < 4) {
      block();
    } else if (Choice == 2) {
      declareRegisters();
    } else if (Choice == 3) {
      std::string Name = std::array{"L0", "L1", "$L"}[pick(3)];
      emit({pick(2) ? "bra" : "bra.uni", Name, ";"});
      BranchLabels.push_back(resolve(LabelScopes, Name));
      ++Instructions;
    } else {
      emit({std::array{"add.u32", "add.s32.sat", "add .f32 .rn"}[pick(3)]});
      for (const char *After : {",", ",", ";"}) {
        useRegister();
        emit({After});
      }
      ++Instructions;
    }
  }
  RegisterScopes.pop_back();
  LabelScopes.pop_back();
  emit({"}"});
}

std::string joinTokens(Generator &G) {
  static const char *const Gaps[] = {" ",  " ",       "\t",       "\n",
                                     "\r", "/* ; */", " // }\r\n"};
  std::string Text;
  for (const std::string &Token : G.Tokens)
    Text += Token + Gaps[G.pick(std::size(Gaps))];
  return Text;
}

void expectMeaning(const ptx::Module &M, const Meaning &Expected) {
  Meaning Found;
  for (const ptx::Symbol *S : ArrayRef(M.Symbols).drop_back())
    Found.Initializers.push_back(llvm::cast<ptx::Variable>(S)->Bytes);
  const auto &F = *llvm::cast<ptx::Function>(M.Symbols.back());
  for (const ptx::Instruction &I : F.Instructions)
    for (const ptx::Operand &O : I.Operands)
      if (O.OperandKind == ptx::Operand::Kind::Label)
        Found.Destinations.push_back(F.Labels[O.Index].Position);
      else
        Found.Registers.push_back(O.Index);
  EXPECT_EQ(Found.Initializers, Expected.Initializers);
  EXPECT_EQ(Found.Registers, Expected.Registers);
  EXPECT_EQ(Found.Destinations, Expected.Destinations);
}

std::string print(const ptx::Module &M) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  ptx::print(M, OS);
  return Text;
}

TEST(RoundTrip, KeepsTheMeaning) {
  for (unsigned Seed = 0; Seed != 200; ++Seed) {
    Generator G(Seed);
    std::string Text = joinTokens(G);
    SCOPED_TRACE("seed " + utostr(Seed) + ":\n" + Text);
    DiagnosticEngine Diags;
    auto First = ptx::parse({Text, "first"}, Diags);
    ASSERT_TRUE(First) << Diags.take().front().Message;
    expectMeaning(*First, G.Expected);

    std::string Printed = print(*First);
    auto Second = ptx::parse({Printed, "second"}, Diags);
    ASSERT_TRUE(Second) << Diags.take().front().Message;
    expectMeaning(*Second, G.Expected);
    ASSERT_EQ(print(*Second), Printed);
  }
}

TEST(RoundTrip, DamagedModulesAreLocatedErrorsOrPrintAsThemselves) {
  unsigned Accepted = 0;
  for (unsigned Seed = 0; Seed != 400; ++Seed) {
    Generator G(Seed);
    std::string Other = G.pick(2) ? "" : G.Tokens[G.pick(G.Tokens.size())];
    G.Tokens[G.pick(G.Tokens.size())] = Other;
    std::string Text = joinTokens(G);
    SCOPED_TRACE("seed " + utostr(Seed) + ":\n" + Text);
    DiagnosticEngine Diags;
    auto First = ptx::parse({Text, "first"}, Diags);
    if (!First) {
      ASSERT_NE(Diags.errorCount(), 0U);
      for (const Diagnostic &D : Diags.take())
        ASSERT_NE(D.Line, 0U) << D.Message;
      continue;
    }
    ++Accepted;
    std::string Printed = print(*First);
    auto Second = ptx::parse({Printed, "second"}, Diags);
    ASSERT_TRUE(Second) << Diags.take().front().Message;
    ASSERT_EQ(print(*Second), Printed);
  }
  EXPECT_NE(Accepted, 0U);
}

} // namespace
