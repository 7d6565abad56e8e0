//===- AddressTrace.cpp - Which integers are addresses --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The rule of docs/abi.md, "Which parameters are pointers". Hosts depend on its
// answers, so it shares nothing with the analyses that may improve: a change
// here is a new ABI version.
//
//===----------------------------------------------------------------------===//

#include "AddressTrace.h"
#include "ptx2spv/Support/NVVM.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace ptx2spv;

namespace {
/// How much a term of a sum looks like the address in it.
enum class Rank : uint8_t { Number, Unknown, Address };

class AddressTrace {
public:
  DenseSet<const Value *> run(const Module &M);

private:
  void raise(const Value &V, Rank R);
  void trace(const Value &V);
  void stepBack(const Value &V);

  DenseMap<const Value *, Rank> Ranks;
  DenseSet<const Value *> Traced;
  SmallVector<const Value *> Worklist;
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

void AddressTrace::raise(const Value &V, Rank R) {
  if (!V.getType()->isIntegerTy(64) || Ranks.lookup(&V) >= R)
    return;
  Ranks[&V] = R;
  Worklist.push_back(&V);
}

void AddressTrace::trace(const Value &V) {
  if (V.getType()->isIntegerTy(64) && Traced.insert(&V).second)
    Worklist.push_back(&V);
}

void AddressTrace::stepBack(const Value &V) {
  if (const auto *Parameter = dyn_cast<Argument>(&V)) {
    const Function *F = Parameter->getParent();
    for (const User *U : F->users())
      if (const auto *Call = dyn_cast<CallInst>(U);
          Call && Call->getCalledFunction() == F)
        trace(*Call->getArgOperand(Parameter->getArgNo()));
    return;
  }
  const auto *I = dyn_cast<Instruction>(&V);
  if (!I)
    return;
  if (const auto *Call = dyn_cast<CallInst>(I)) {
    const Function *Callee = Call->getCalledFunction();
    if (Callee && Traced.insert(Callee).second)
      for (const BasicBlock &Block : *Callee)
        if (const auto *Return = dyn_cast<ReturnInst>(Block.getTerminator()))
          trace(*Return->getReturnValue());
  } else if (I->getOpcode() == Instruction::Add) {
    const Value *First = I->getOperand(0), *Second = I->getOperand(1);
    trace(Ranks.lookup(Second) > Ranks.lookup(First) ? *Second : *First);
  } else {
    for (const Use &U : I->operands())
      if (passesAddress(U))
        trace(*U);
  }
}

DenseSet<const Value *> AddressTrace::run(const Module &M) {
  SmallVector<const Value *> Addresses;
  for (const Function &F : M) {
    for (const Argument &Parameter : F.args())
      raise(Parameter, Rank::Unknown);
    for (const Instruction &I : instructions(F)) {
      if (const auto *Cast = dyn_cast<IntToPtrInst>(&I)) {
        if (isDataAddress(*Cast))
          Addresses.push_back(Cast->getOperand(0));
      } else if (isa<PtrToIntInst>(I)) {
        raise(I, Rank::Address);
      } else if (isa<LoadInst, CallInst, ExtractValueInst, ExtractElementInst>(
                     I)) {
        raise(I, Rank::Unknown);
      } else {
        for (const Value *Operand : I.operand_values())
          if (namesVariable(*Operand))
            raise(*Operand, Rank::Address);
      }
    }
  }

  while (!Worklist.empty()) {
    const Value *V = Worklist.pop_back_val();
    for (const Use &U : V->uses())
      if (isa<Instruction>(U.getUser()) && passesAddress(U))
        raise(*U.getUser(), Ranks.lookup(V));
  }

  for (const Value *Address : Addresses)
    trace(*Address);
  while (!Worklist.empty())
    stepBack(*Worklist.pop_back_val());
  return std::move(Traced);
}

DenseSet<const Value *> ptx2spv::traceAddresses(const Module &M) {
  return AddressTrace().run(M);
}
