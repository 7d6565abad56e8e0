//===- TurnVariables.cpp - The variables of a folded block ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Utils/TurnVariables.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

/// A request is a call, so that none can be lost unnoticed. Its name is one
/// that neither input nor the device library may have.
static constexpr StringLiteral RequestName = "__ptx2spv.turn_variables";

void ptx2spv::requestTurnVariables(PHINode &Turn, unsigned Turns) {
  IRBuilder<> B(&*Turn.getParent()->getFirstInsertionPt());
  B.CreateCall(Turn.getModule()->getOrInsertFunction(
                   RequestName, B.getVoidTy(), Turn.getType(), B.getInt32Ty()),
               {&Turn, B.getInt32(Turns)});
}

static void giveToTurn(IRBuilderBase &B, AllocaInst &Variable, Value *Turn,
                       uint64_t Turns) {
  uint64_t Bytes =
      alignTo(*Variable.getAllocationSize(Variable.getDataLayout()),
              Variable.getAlign());
  Type *Element = ArrayType::get(B.getInt8Ty(), Bytes);
  Variable.setAllocatedType(ArrayType::get(Element, Turns));
  Variable.setOperand(0, B.getInt32(1));
  Value *Own = B.CreateGEP(Element, &Variable, Turn);
  Variable.replaceUsesWithIf(Own, [&](Use &U) { return U.getUser() != Own; });
}

static void grant(CallInst &Request) {
  Value *Turn = Request.getArgOperand(0);
  uint64_t Turns = cast<ConstantInt>(Request.getArgOperand(1))->getZExtValue();
  BasicBlock &Entry = Request.getFunction()->getEntryBlock();
  IRBuilder<> B(&Request);
  for (Instruction &I : Entry)
    if (auto *Variable = dyn_cast<AllocaInst>(&I))
      giveToTurn(B, *Variable, Turn, Turns);

  // What the entry block made of the variables is now made in each turn.
  auto IsOfTurn = [&](Value *Operand) {
    auto *Source = dyn_cast<Instruction>(Operand);
    return Source && Source->getParent() == Request.getParent();
  };
  for (Instruction &I : make_early_inc_range(Entry))
    if (any_of(I.operand_values(), IsOfTurn))
      I.moveBefore(*Request.getParent(), Request.getIterator());
  Request.eraseFromParent();
}

void ptx2spv::createTurnVariables(Module &M) {
  Function *Requested = M.getFunction(RequestName);
  if (!Requested)
    return;
  for (CallInst *Request : callsOf(*Requested))
    grant(*Request);
  Requested->eraseFromParent();
}
