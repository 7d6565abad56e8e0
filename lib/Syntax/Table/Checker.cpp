//===- Checker.cpp - Checking instructions --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Syntax/Checker.h"
#include "Operands.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ptx2spv::ptx {
namespace {

/// One way to read a mnemonic and its operands.
struct Candidate {
  Operation Op;
  Signature Operands;
  bool IsAvailable;
};

/// The modifier that \p M may leave out on \p P, which is from before PTX
/// insisted on it.
std::optional<Mod> impliedModifier(const Mnemonic &M, Platform P) {
  bool IsDouble = is_contained(M.Written, Type::F64);
  if (!P.Version)
    return std::nullopt;
  if (M.Code == Opcode::Mad && !IsDouble &&
      (P.Version < 32 || P.Target.Level < 20))
    return Mod::Rn;
  if (P.Version >= 14 ||
      !is_contained({Opcode::Mad, Opcode::Div, Opcode::Rcp, Opcode::Sqrt,
                     Opcode::Rsqrt, Opcode::Sin, Opcode::Cos, Opcode::Lg2,
                     Opcode::Ex2},
                    M.Code))
    return std::nullopt;
  return IsDouble && M.Code != Opcode::Rsqrt ? Mod::Rn : Mod::Approx;
}

Platform platformOf(const Module &M) {
  return {M.Version, {M.Target, M.TargetSuffix}};
}

/// The two ends of a text, which are all of it if it has 4 to 16 bytes.
struct ShortText {
  ShortText() = default;
  explicit ShortText(StringRef Text) : Size(Text.size()) {
    using namespace support::endian;
    if (Size >= 8) {
      Head = read64le(Text.begin());
      Tail = read64le(Text.end() - 8);
    } else if (Size >= 4) {
      Head = read32le(Text.begin());
      Tail = read32le(Text.end() - 4);
    }
  }

  bool isWhole() const { return Size >= 4 && Size <= 16; }
  unsigned hash() const { return (Head + 3 * Tail) * 0x9e3779b97f4a7c15 >> 56; }
  bool operator==(const ShortText &) const = default;

  uint64_t Head = 0, Tail = 0;
  size_t Size = 0;
};

/// How well operands fit a signature that rejects them; more is better.
using Fit = std::pair<unsigned, unsigned>;

} // namespace

class InstructionChecker::Implementation {
public:
  Implementation(const Module &M, DiagnosticEngine &Diags)
      : M(M), Diags(Diags) {}

  bool check(StringRef Text, Instruction &I, const Function &F) {
    ArrayRef<Candidate> Candidates = candidates(Text);
    if (Candidates.empty())
      return report(explainMismatch(Text));
    I.Op = Candidates.front().Op;
    OperandChecker Checker(M, F, Text, I.Op.opcode());
    if (I.Guard && !Checker.checkGuard(*I.Guard))
      return report(Checker.Problem);
    if (I.Op.opcode() == Opcode::Call)
      return Checker.checkCall(I) || report(Checker.Problem);

    for (const Candidate &C : Candidates) {
      if (C.Operands.size() != I.Operands.size() ||
          (Candidates.size() > 1 &&
           countResembling(Checker, I, C) != C.Operands.size()) ||
          Checker.countValid(I.Operands, C.Operands) != C.Operands.size())
        continue;
      I.Op = C.Op;
      return C.IsAvailable || report(explainUnavailable(Text, C.Op, Current));
    }
    return report(explainOperands(Text, I, Candidates, Checker));
  }

private:
  bool report(const Mistake &Problem) {
    Diags.error(Problem.Loc, Problem.Message);
    return false;
  }

  ArrayRef<Candidate> candidates(StringRef Text) {
    // A module may have several `.target` directives.
    if (Platform P = platformOf(M); P != Current) {
      Current = P;
      Cache.clear();
      Recent = {};
    }
    ShortText Key(Text);
    auto &[Known, Candidates] = Recent[Key.hash() % Recent.size()];
    if (Key != Known || !Key.isWhole()) {
      Known = Key;
      Candidates = lookUp(Text);
    }
    return Candidates;
  }

  ArrayRef<Candidate> lookUp(StringRef Text) {
    auto [Entry, IsNew] = Cache.try_emplace(Text);
    if (IsNew)
      if (std::optional<Mnemonic> Parsed = Mnemonic::parse(Text))
        Entry->second = findCandidates(*Parsed);
    return Entry->second;
  }

  std::vector<Candidate> findCandidates(Mnemonic Parsed) const {
    if (auto Implied = impliedModifier(Parsed, Current);
        Implied && !Parsed.match())
      Parsed.Written.push_back(*Implied);
    std::vector<Candidate> Found;
    for (const Operation &Op : Parsed.variants())
      Found.push_back({Op, Op.operands(),
                       !M.Version || !M.Target || isAvailable(Op, Current)});
    return Found;
  }

  static unsigned countResembling(const OperandChecker &Checker,
                                  const Instruction &I, const Candidate &C) {
    unsigned Count = 0;
    for (size_t N = 0; N != C.Operands.size(); ++N)
      Count += Checker.resembles(I.Operands[N], C.Operands[N]);
    return Count;
  }

  static Mistake explainOperands(StringRef Text, Instruction &I,
                                 ArrayRef<Candidate> Candidates,
                                 OperandChecker &Checker) {
    std::optional<Fit> Best;
    Mistake Problem;
    SmallVector<size_t> Counts;
    for (const Candidate &C : Candidates) {
      if (!is_contained(Counts, C.Operands.size()))
        Counts.push_back(C.Operands.size());
      if (C.Operands.size() != I.Operands.size())
        continue;
      Fit This = {countResembling(Checker, I, C),
                  Checker.countValid(I.Operands, C.Operands)};
      if (This.second != C.Operands.size() && (!Best || This > *Best)) {
        Best = This;
        Problem = Checker.Problem;
      }
    }
    if (Best)
      return Problem;

    sort(Counts);
    std::vector<std::string> Texts;
    for (size_t Count : Counts)
      Texts.push_back(std::to_string(Count));
    return {I.Operands.size() > Counts.back()
                ? I.Operands[Counts.back()].Loc
                : SMLoc::getFromPointer(Text.data()),
            formatv("'{0}' takes {1} operand{2}, but has {3} here", Text,
                    listChoices(Texts), Counts.back() == 1 ? "" : "s",
                    I.Operands.size())};
  }

  const Module &M;
  DiagnosticEngine &Diags;
  Platform Current;
  StringMap<std::vector<Candidate>> Cache;
  /// Spares most instructions the hashing of their mnemonic.
  std::array<std::pair<ShortText, ArrayRef<Candidate>>, 128> Recent;
};

InstructionChecker::InstructionChecker(const Module &M, DiagnosticEngine &Diags)
    : Impl(std::make_unique<Implementation>(M, Diags)) {}

InstructionChecker::~InstructionChecker() = default;

bool InstructionChecker::check(StringRef Mnemonic, Instruction &I,
                               const Function &F) {
  return Impl->check(Mnemonic, I, F);
}

std::string spellingIn(const Module &M, const Operation &Op) {
  std::string Text = Op.str();
  std::optional<Mod> Implied = impliedModifier(Mnemonic::of(Op), platformOf(M));
  if (M.Target < 20 && Implied && Op.has(*Implied))
    Text.erase(Text.find('.'), spelling(*Implied).size() + 1);
  return Text;
}

} // namespace ptx2spv::ptx
