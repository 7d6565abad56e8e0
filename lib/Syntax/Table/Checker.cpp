//===- Checker.cpp - Checking instructions --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Syntax/Checker.h"
#include "Operands.h"
#include "llvm/ADT/StringMap.h"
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

/// The operation that \p M meant before its modifiers became mandatory.
std::optional<Mnemonic> withOldDefaults(Mnemonic M, Platform P) {
  bool WasOptional =
      M.Code == Opcode::Mad
          ? P.Version < 32 || P.Target.Level < 20
          : P.Version < 14 &&
                is_contained({Opcode::Div, Opcode::Rcp, Opcode::Sqrt,
                              Opcode::Rsqrt, Opcode::Sin, Opcode::Cos,
                              Opcode::Lg2, Opcode::Ex2},
                             M.Code);
  if (!WasOptional || !P.Version)
    return std::nullopt;
  bool Rounds = M.Code == Opcode::Mad ||
                (is_contained(M.Written, Type::F64) && M.Code != Opcode::Rsqrt);
  M.Written.push_back(Rounds ? Mod::Rn : Mod::Approx);
  return M;
}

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
          countValid(Checker, I, C) != C.Operands.size())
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
    if (Platform P = {M.Version, {M.Target, M.TargetSuffix}}; P != Current) {
      Current = P;
      Cache.clear();
    }
    auto [Entry, IsNew] = Cache.try_emplace(Text);
    if (IsNew)
      if (std::optional<Mnemonic> Parsed = Mnemonic::parse(Text))
        Entry->second = findCandidates(*Parsed);
    return Entry->second;
  }

  std::vector<Candidate> findCandidates(Mnemonic Parsed) const {
    if (auto Old = withOldDefaults(Parsed, Current); Old && Old->match())
      Parsed = *Old;
    std::vector<Candidate> Found;
    for (const Form &F : formsOf(Parsed.Code)) {
      std::optional<Operation> Op = F.match(Parsed.Written);
      if (!Op)
        continue;
      bool IsAvailable = !M.Version || !M.Target || isAvailable(*Op, Current);
      if (Parsed.Code == Opcode::Call)
        return {{*Op, {}, IsAvailable}};
      for (Signature &Operands : signatures(*Op))
        Found.push_back({*Op, std::move(Operands), IsAvailable});
    }
    return Found;
  }

  static unsigned countResembling(const OperandChecker &Checker,
                                  const Instruction &I, const Candidate &C) {
    unsigned Count = 0;
    for (size_t N = 0; N != C.Operands.size(); ++N)
      Count += Checker.resembles(I.Operands[N], C.Operands[N]);
    return Count;
  }

  /// Checks operands up to the first that is wrong.
  static unsigned countValid(OperandChecker &Checker, Instruction &I,
                             const Candidate &C) {
    unsigned N = 0;
    while (N != C.Operands.size() &&
           Checker.check(I.Operands[N], C.Operands[N]))
      ++N;
    return N;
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
      Fit This = {countResembling(Checker, I, C), countValid(Checker, I, C)};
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
};

InstructionChecker::InstructionChecker(const Module &M, DiagnosticEngine &Diags)
    : Impl(std::make_unique<Implementation>(M, Diags)) {}

InstructionChecker::~InstructionChecker() = default;

bool InstructionChecker::check(StringRef Mnemonic, Instruction &I,
                               const Function &F) {
  return Impl->check(Mnemonic, I, F);
}

} // namespace ptx2spv::ptx
