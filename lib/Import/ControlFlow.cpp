//===- ControlFlow.cpp - Labels and branches ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FunctionImporter.h"

using namespace llvm;
using namespace ptx2spv;
using ptx::Opcode;

BasicBlock *FunctionImporter::addBlock() {
  BasicBlock *Current = B.GetInsertBlock();
  return BasicBlock::Create(F.getContext(), "", &F,
                            Current ? Current->getNextNode() : nullptr);
}

/// Debug information has many labels that nothing branches to.
void FunctionImporter::findBranchTargets() {
  BlockAt.resize(Source.Instructions.size() + 1);
  auto Mark = [&](const ptx::Operand &Label) {
    BasicBlock *&Block = BlockAt[Source.Labels[Label.Index].Position];
    if (!Block)
      Block = BasicBlock::Create(F.getContext());
  };
  for (const ptx::Instruction &I : Source.Instructions)
    if (I.Op.opcode() == Opcode::Bra &&
        I.Operands[0].OperandKind == ptx::Operand::Kind::Label)
      Mark(I.Operands[0]);
    else if (I.Op.opcode() == Opcode::Brx)
      for_each(Source.Labels[I.Operands[1].Index].Targets, Mark);
}

BasicBlock *FunctionImporter::blockOf(const ptx::Operand &Label) {
  unsigned Position = Source.Labels[Label.Index].Position;
  if (Position >= RangeBegin && Position <= RangeEnd)
    return BlockAt[Position];
  omit(Label.Loc, "this branch", "branches between asm statements");
  return B.GetInsertBlock();
}

void FunctionImporter::importBranch(const ptx::Instruction &I) {
  if (I.Operands[0].OperandKind != ptx::Operand::Kind::Label)
    return omit(I.Loc, "'bra' to a register", "computed branches");
  BasicBlock *Target = blockOf(I.Operands[0]);
  if (!I.Guard) {
    B.CreateBr(Target);
    return B.ClearInsertionPoint();
  }

  ptx::Operand Predicate = *I.Guard;
  Predicate.Negated = false;
  Value *Condition = read(Predicate, B.getInt1Ty());
  BasicBlock *Next = addBlock();
  if (I.Guard->Negated)
    B.CreateCondBr(Condition, Next, Target);
  else
    B.CreateCondBr(Condition, Target, Next);
  B.SetInsertPoint(Next);
}

/// An index past the end is undefined, and takes the last target.
void FunctionImporter::importIndexedBranch(const ptx::Instruction &I) {
  ArrayRef<ptx::Operand> Targets = Source.Labels[I.Operands[1].Index].Targets;
  SwitchInst *Switch = B.CreateSwitch(read(I.Operands[0], B.getInt32Ty()),
                                      blockOf(Targets.back()), Targets.size());
  for (auto [Index, Target] : enumerate(Targets.drop_back()))
    Switch->addCase(B.getInt32(Index), blockOf(Target));
  B.ClearInsertionPoint();
}

void FunctionImporter::importExit() {
  if (F.getCallingConv() == CallingConv::PTX_Kernel) {
    B.CreateRetVoid();
  } else {
    emitPTX(B, {ptx::Opcode::Exit});
    B.CreateUnreachable();
  }
  B.ClearInsertionPoint();
}
