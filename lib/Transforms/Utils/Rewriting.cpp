//===- Rewriting.cpp - Small edits to the IR ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/IR/Incomplete.h"
#include "ptx2spv/IR/LLVMVersion.h"
#include "ptx2spv/IR/Refusal.h"
#include "ptx2spv/Import/PTXCall.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace ptx2spv;

void ptx2spv::moveAfterDefinition(IRBuilderBase &B, Value &V, Function &F) {
  auto *I = dyn_cast<Instruction>(&V);
  if (!I)
    return B.SetInsertPoint(&startOf(F));
  BasicBlock::iterator After = *I->getInsertionPointAfterDef();
  while (isa<AllocaInst>(*After) && cast<AllocaInst>(*After).isStaticAlloca())
    ++After;
  B.SetInsertPoint(&*After);
  if (I->getDebugLoc())
    B.SetCurrentDebugLocation(I->getDebugLoc());
}

void ptx2spv::redeclareIntrinsic(CallInst &Call) {
  SmallVector<Type *> Parameters, Overloads;
  for (Value *Argument : Call.args())
    Parameters.push_back(Argument->getType());
  Intrinsic::ID ID = Call.getIntrinsicID();
  auto *Ty = FunctionType::get(Call.getType(), Parameters, false);
  if (Intrinsic::getIntrinsicSignature(ID, Ty, Overloads))
    Call.setCalledFunction(declareIntrinsic(*Call.getModule(), ID, Overloads));
}

Instruction &ptx2spv::runCopyIf(Value *Condition, Instruction &I) {
  Instruction *Then = nullptr, *Else = nullptr;
  SplitBlockAndInsertIfThenElse(Condition, &I, &Then, &Else);
  Instruction *Copy = I.clone();
  Copy->insertBefore(Then);
  if (!I.use_empty()) {
    PHINode *Result = IRBuilder<>(&I).CreatePHI(I.getType(), 2);
    I.replaceAllUsesWith(Result);
    Result->addIncoming(Copy, Then->getParent());
    Result->addIncoming(&I, Else->getParent());
  }
  I.moveBefore(Else);
  return *Copy;
}

BasicBlock *ptx2spv::openStart(Function &F) {
  BasicBlock *Body = F.getEntryBlock().splitBasicBlock(&startOf(F));
  F.getEntryBlock().getTerminator()->eraseFromParent();
  return Body;
}

void ptx2spv::emitWaitLoop(Instruction &Next,
                           function_ref<Value *(IRBuilderBase &)> IsOver) {
  IRBuilder<> B(&Next);
  BasicBlock *Loop = SplitBlock(Next.getParent(), &Next);
  BasicBlock *Rest = SplitBlock(Loop, &Next);
  Loop->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Loop);
  B.CreateCondBr(IsOver(B), Rest, Loop);
}

void ptx2spv::copyToVariable(Argument &Parameter) {
  Function &F = *Parameter.getParent();
  Type *Ty = Parameter.getParamByValType();
  IRBuilder<> B(&F.front().front());
  AllocaInst *Copy = B.CreateAlloca(Ty);
  Copy->setAlignment(Parameter.getParamAlign().valueOrOne());
  B.SetInsertPoint(&startOf(F));
  Parameter.replaceAllUsesWith(
      B.CreateAddrSpaceCast(Copy, Parameter.getType()));
  B.CreateMemCpy(Copy, Copy->getAlign(), &Parameter, Copy->getAlign(),
                 F.getDataLayout().getTypeAllocSize(Ty));
}

void ptx2spv::locateAtStart(IRBuilderBase &B) {
  if (DISubprogram *Scope = B.GetInsertBlock()->getParent()->getSubprogram())
    B.SetCurrentDebugLocation(
        DILocation::get(B.getContext(), Scope->getLine(), 0, Scope));
}

void ptx2spv::refuseUntranslated(Instruction &I) {
  if (std::optional<PTXCall> PTX = PTXCall::match(I)) {
    bool HasFeature = PTX->Op.support() == ptx::Support::Refused;
    return refuse(I, "'" + PTX->Op.str() + "' is valid PTX, but " +
                         (HasFeature ? PTX->Op.missingFeature() + " are"
                                     : Twine("it is")) +
                         " not supported");
  }
  if (auto *Call = dyn_cast<CallInst>(&I)) {
    if (Call->isInlineAsm())
      return refuse(I, "this inline assembly is not supported");
    if (Function *Callee = Call->getCalledFunction())
      return refuse(I, "'" + Callee->getName() + "' is not supported");
  }
  refuse(I, Twine("this '") + I.getOpcodeName() +
                "' instruction is not supported");
}

void ptx2spv::refuseAndErase(Instruction &I, const Twine &Message) {
  refuseAndGoOn(I, Message);
  if (!I.use_empty())
    I.replaceAllUsesWith(Constant::getNullValue(I.getType()));
  I.eraseFromParent();
}

void ptx2spv::replaceInstruction(Instruction &I, Value *Replacement) {
  if (!I.getType()->isVoidTy())
    I.replaceAllUsesWith(Replacement);
  I.eraseFromParent();
}

bool ptx2spv::expandIntrinsics(
    Module &M, function_ref<Value *(IRBuilderBase &, IntrinsicInst &)> Expand) {
  bool Changed = false;
  for (bool Again = true; std::exchange(Again, false);)
    for (Function &F : M) {
      if (!F.isIntrinsic())
        continue;
      for (User *U : SmallVector<User *>(F.users())) {
        auto *Call = dyn_cast<IntrinsicInst>(U);
        if (!Call)
          continue;
        IRBuilder<> B(Call);
        if (Value *Replacement = Expand(B, *Call)) {
          replaceInstruction(*Call, Replacement);
          Changed = Again = true;
        }
      }
    }
  return Changed;
}

bool ptx2spv::replacePTXCalls(
    ArrayRef<PTXCall> Calls,
    function_ref<std::optional<Values>(IRBuilderBase &, const PTXCall &)>
        Lower) {
  bool Changed = false;
  for (const PTXCall &Call : Calls) {
    if (Call.Op.support() == ptx::Support::Refused)
      continue;
    IRBuilder<> B(Call.Call);
    if (std::optional<Values> Results = Lower(B, Call)) {
      Call.replaceWith(*Results);
      Changed = true;
    }
  }
  return Changed;
}
