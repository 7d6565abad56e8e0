//===- Exits.cpp - Ending a thread from any function ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// In SPIR-V a thread ends only by returning from its kernel. So a function that
// may exit also returns whether it did, and its callers pass that on:
//
//   %r = call i32 @f()   =>   %p = call { i32, i1 } @f()
//                             %exited = extractvalue { i32, i1 } %p, 1
//                             br i1 %exited, label %exit, label %rest
//
// Unlike inlining, this keeps the module's size linear.
//
//===----------------------------------------------------------------------===//

#include "Block.h"
#include "Passes.h"
#include "ptx2spv/Import/PTXCall.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace ptx2spv;

static bool isExit(Instruction &I) {
  std::optional<PTXCall> Call = PTXCall::match(I);
  return Call && Call->Op.opcode() == ptx::Opcode::Exit;
}

/// Removes what no longer holds once a function returns the flag.
static AttributeList withFlag(LLVMContext &Context, AttributeList List,
                              unsigned Parameters) {
  for (unsigned I = 0; I != Parameters; ++I)
    List = List.removeParamAttribute(Context, I, Attribute::Returned);
  return List.removeAttributesAtIndex(Context, AttributeList::ReturnIndex)
      .removeFnAttribute(Context, Attribute::NoReturn);
}

/// Replaces \p F by a function that returns the flag, so far always clear.
static Function *addFlag(Function &F) {
  IRBuilder<> B(F.getContext());
  Type *Old = F.getReturnType();
  Type *New = B.getInt1Ty();
  if (!Old->isVoidTy())
    New = StructType::get(Old, New);

  Function *G = Function::Create(
      FunctionType::get(New, F.getFunctionType()->params(), F.isVarArg()),
      F.getLinkage(), F.getAddressSpace());
  F.getParent()->getFunctionList().insert(F.getIterator(), G);
  G->copyAttributesFrom(&F);
  G->setAttributes(withFlag(F.getContext(), F.getAttributes(), F.arg_size()));
  G->copyMetadata(&F, 0);
  G->takeName(&F);
  G->stealArgumentListFrom(F);
  G->splice(G->end(), &F);
  F.replaceAllUsesWith(G);
  F.eraseFromParent();

  for (BasicBlock &BB : *G)
    if (auto *Return = dyn_cast<ReturnInst>(BB.getTerminator())) {
      B.SetInsertPoint(Return);
      Value *Result = Constant::getNullValue(New);
      if (Value *V = Return->getReturnValue())
        Result = B.CreateInsertValue(Result, V, 0);
      B.CreateRet(Result);
      Return->eraseFromParent();
    }
  return G;
}

static BasicBlock *createExitBlock(Function &F) {
  IRBuilder<> B(BasicBlock::Create(F.getContext(), "exit", &F));
  Type *Ty = F.getReturnType();
  if (Ty->isVoidTy())
    B.CreateRetVoid();
  else if (Ty->isStructTy())
    B.CreateRet(
        B.CreateInsertValue(Constant::getNullValue(Ty), B.getTrue(), 1));
  else
    B.CreateRet(B.getTrue());
  return B.GetInsertBlock();
}

static void branchOnFlag(CallInst &Call, Function &Callee, BasicBlock *Exit) {
  IRBuilder<> B(&Call);
  CallInst *New = B.CreateCall(&Callee, SmallVector<Value *>(Call.args()));
  New->setCallingConv(Call.getCallingConv());
  New->setAttributes(
      withFlag(B.getContext(), Call.getAttributes(), Call.arg_size()));
  Value *Exited = New;
  if (!Call.getType()->isVoidTy()) {
    Exited = B.CreateExtractValue(New, 1);
    Call.replaceAllUsesWith(B.CreateExtractValue(New, 0));
  }
  BasicBlock *Head = Call.getParent();
  BasicBlock *Rest = Head->splitBasicBlock(&Call);
  Call.eraseFromParent();
  Head->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Head);
  B.CreateCondBr(Exited, Exit, Rest);
}

static void lowerExits(Function &F, const FunctionSet &Exiting) {
  SmallVector<CallInst *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I))
      if (isExit(I) ||
          Exiting.contains(dyn_cast<Function>(Call->getCalledOperand())))
        Calls.push_back(Call);

  BasicBlock *Exit = createExitBlock(F);
  // Backwards, so that each split moves few instructions.
  for (CallInst *Call : reverse(Calls)) {
    if (auto *Callee = dyn_cast<Function>(Call->getCalledOperand())) {
      if (!isKernel(*Callee))
        branchOnFlag(*Call, *Callee, Exit);
      continue;
    }
    BasicBlock *BB = Call->getParent();
    changeToUnreachable(Call);
    BB->getTerminator()->eraseFromParent();
    BranchInst::Create(Exit, BB);
  }
}

bool ExitsPass::lower(Module &M, ModuleAnalysisManager &) {
  FunctionSet Exiting;
  for (Function *F : functionsReaching(M, isExit)) {
    if (Options.Linkable && !isKernel(*F) && !F->hasLocalLinkage())
      refuse(*F, "a function that may exit or trap cannot be exported; "
                 "translate it together with its callers");
    Exiting.insert(isKernel(*F) ? F : addFlag(*F));
  }
  for (Function *F : Exiting)
    lowerExits(*F, Exiting);
  return !Exiting.empty();
}
