//===- AddressTrace.cpp - Which integers are addresses --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The rule of docs/abi.md, "Which parameters are pointers". Hosts depend on its
// answers, so it shares nothing with the analyses that may improve.
//
// A trace that enters a function by its result must leave by the same call, or
// one caller's pointer would make another caller's number one too. So what a
// function returns is traced apart from what it uses as an address.
//
//===----------------------------------------------------------------------===//

#include "AddressTrace.h"
#include "ptx2spv/IR/NVVM.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace ptx2spv;

namespace {
/// How much a term of a sum looks like the address in it.
enum class Rank : uint8_t { Number, Unknown, Address };

/// Where the steps of a trace can lead from a value.
struct Source {
  static constexpr unsigned NoParameter = ~0U;

  Rank Best = Rank::Number;
  unsigned FirstParameter = NoParameter;

  bool operator==(const Source &) const = default;
};

/// Where a trace began: at an address, or at the function's result.
enum Goal : bool { Address, Result };

class AddressTrace {
public:
  DenseSet<const Value *> run(const Module &M);

private:
  void raise(const Value &V, Source S);
  const Value *addressTerm(const Instruction &Sum) const;
  void trace(const Value &V, Goal G);
  void leaveFunction(const Argument &Parameter, Goal G);
  void enterFunction(const CallInst &Call, Goal G);
  void stepBack(const Value &V, Goal G);

  DenseMap<const Value *, Source> Sources;
  SmallVector<const Value *> Raised;
  std::array<DenseSet<const Value *>, 2> Traced;
  SmallVector<std::pair<const Value *, Goal>> Worklist;
};
} // namespace

/// Whether an address in \p U is one in its user too.
static bool passesAddress(const Use &U) {
  const auto *I = cast<Instruction>(U.getUser());
  switch (I->getOpcode()) {
  case Instruction::Add:
  case Instruction::PHI:
  case Instruction::Freeze:
    return true;
  case Instruction::Select:
    return U.getOperandNo() != 0;
  case Instruction::Sub:
    return U.getOperandNo() == 0;
  case Instruction::And:
  case Instruction::Or:
    return isa<ConstantInt>(I->getOperand(1 - U.getOperandNo()));
  default:
    return false;
  }
}

static bool isDataAddress(const IntToPtrInst &Cast) {
  auto IsCalled = [](const Use &U) {
    const auto *Call = dyn_cast<CallInst>(U.getUser());
    return Call && Call->isCallee(&U);
  };
  return is_contained({nvvm::Generic, nvvm::Global, nvvm::Const},
                      Cast.getAddressSpace()) &&
         none_of(Cast.uses(), IsCalled);
}

static bool namesVariable(const Value &V) {
  const auto *Expression = dyn_cast<ConstantExpr>(&V);
  return Expression &&
         (Expression->getOpcode() == Instruction::PtrToInt ||
          any_of(Expression->operand_values(),
                 [](const Value *Operand) { return namesVariable(*Operand); }));
}

void AddressTrace::raise(const Value &V, Source S) {
  if (!V.getType()->isIntegerTy(64))
    return;
  Source &Known = Sources[&V];
  Source Both = {std::max(Known.Best, S.Best),
                 std::min(Known.FirstParameter, S.FirstParameter)};
  if (std::exchange(Known, Both) != Both)
    Raised.push_back(&V);
}

/// Null if there is no telling. A `value` can hold an address, but a `pointer`
/// cannot hold a number.
const Value *AddressTrace::addressTerm(const Instruction &Sum) const {
  const Value *First = Sum.getOperand(0), *Second = Sum.getOperand(1);
  Source A = Sources.lookup(First), B = Sources.lookup(Second);
  if (A.Best != B.Best)
    return A.Best > B.Best ? First : Second;
  // A base tends to come before its offset, in a sum and in a signature alike.
  bool OrdersDisagree = A.Best == Rank::Unknown &&
                        A.FirstParameter != Source::NoParameter &&
                        B.FirstParameter < A.FirstParameter;
  return OrdersDisagree ? nullptr : First;
}

void AddressTrace::trace(const Value &V, Goal G) {
  if (V.getType()->isIntegerTy(64) && !isa<Constant>(V) &&
      Traced[G].insert(&V).second)
    Worklist.emplace_back(&V, G);
}

void AddressTrace::leaveFunction(const Argument &Parameter, Goal G) {
  const Function *F = Parameter.getParent();
  for (const User *U : F->users()) {
    const auto *Call = dyn_cast<CallInst>(U);
    if (!Call || Call->getCalledFunction() != F)
      continue;
    const Value &Passed = *Call->getArgOperand(Parameter.getArgNo());
    if (G == Address)
      trace(Passed, Address);
    else
      for (Goal OfCall : {Address, Result})
        if (Traced[OfCall].contains(Call))
          trace(Passed, OfCall);
  }
}

void AddressTrace::enterFunction(const CallInst &Call, Goal G) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || Callee->isDeclaration())
    return;
  if (Traced[Result].insert(Callee).second)
    for (const BasicBlock &Block : *Callee)
      if (const auto *Return = dyn_cast<ReturnInst>(Block.getTerminator()))
        trace(*Return->getReturnValue(), Result);
  for (const Argument &Parameter : Callee->args())
    if (Traced[Result].contains(&Parameter))
      trace(*Call.getArgOperand(Parameter.getArgNo()), G);
}

void AddressTrace::stepBack(const Value &V, Goal G) {
  if (const auto *Parameter = dyn_cast<Argument>(&V))
    return leaveFunction(*Parameter, G);
  if (const auto *Call = dyn_cast<CallInst>(&V))
    return enterFunction(*Call, G);
  const auto &I = cast<Instruction>(V);
  if (I.getOpcode() != Instruction::Add) {
    for (const Use &U : I.operands())
      if (passesAddress(U))
        trace(*U, G);
  } else if (const Value *Term = addressTerm(I)) {
    trace(*Term, G);
  }
}

DenseSet<const Value *> AddressTrace::run(const Module &M) {
  SmallVector<const Value *> Addresses;
  for (const Function &F : M) {
    for (const Argument &Parameter : reverse(F.args()))
      raise(Parameter, {Rank::Unknown, Parameter.getArgNo()});
    for (const Instruction &I : instructions(F)) {
      if (const auto *Cast = dyn_cast<IntToPtrInst>(&I)) {
        if (isDataAddress(*Cast))
          Addresses.push_back(Cast->getOperand(0));
      } else if (isa<PtrToIntInst>(I)) {
        raise(I, {Rank::Address});
      } else if (isa<LoadInst, CallInst, ExtractValueInst, ExtractElementInst>(
                     I)) {
        raise(I, {Rank::Unknown});
      } else {
        for (const Value *Operand : I.operand_values())
          if (namesVariable(*Operand))
            raise(*Operand, {Rank::Address});
      }
    }
  }

  while (!Raised.empty()) {
    const Value *V = Raised.pop_back_val();
    for (const Use &U : V->uses())
      if (isa<Instruction>(U.getUser()) && passesAddress(U))
        raise(*U.getUser(), Sources.lookup(V));
  }

  for (const Value *V : Addresses)
    trace(*V, Address);
  while (!Worklist.empty()) {
    auto [V, G] = Worklist.pop_back_val();
    stepBack(*V, G);
  }
  return std::move(Traced[Address]);
}

DenseSet<const Value *> ptx2spv::traceAddresses(const Module &M) {
  return AddressTrace().run(M);
}
