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

#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Aggregates.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/Signatures.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace ptx2spv;

static bool isExit(Instruction &I) { return PTXCall::is(I, ptx::Opcode::Exit); }

static Function *addFlag(Function &F) {
  Type *Result = Type::getInt1Ty(F.getContext());
  if (!F.getReturnType()->isVoidTy())
    Result = StructType::get(F.getReturnType(), Result);
  F.setAttributes(F.getAttributes().removeAttributesAtIndex(
      F.getContext(), AttributeList::ReturnIndex));
  return &changeSignature(
      F,
      FunctionType::get(Result, F.getFunctionType()->params(), F.isVarArg()));
}

/// Makes \p F return its flag, and gives the block that returns it set.
static BasicBlock *createExitBlock(Function &F) {
  BasicBlock *Exit = BasicBlock::Create(F.getContext(), "exit", &F);
  IRBuilder<> B(Exit);
  if (isKernel(F)) {
    B.CreateRetVoid();
    return Exit;
  }
  auto *Pair = dyn_cast<StructType>(F.getReturnType());
  auto Return = [&](Value *Result, Value *Exited) {
    return B.CreateRet(Pair ? createStruct(B, Pair, {Result, Exited}) : Exited);
  };
  Return(Pair ? Constant::getNullValue(Pair->getElementType(0)) : nullptr,
         B.getTrue());
  for (BasicBlock &Block : drop_end(F))
    if (auto *Old = dyn_cast<ReturnInst>(Block.getTerminator())) {
      B.SetInsertPoint(Old);
      replaceInstruction(*Old, Return(Old->getReturnValue(), B.getFalse()));
    }
  return Exit;
}

static void branchOnFlag(CallInst &Call, Function &Callee, BasicBlock *Exit) {
  IRBuilder<> B(&Call);
  CallInst *New = recreateCall(Call, Callee, SmallVector<Value *>(Call.args()));
  New->setAttributes(Call.getAttributes().removeAttributesAtIndex(
      B.getContext(), AttributeList::ReturnIndex));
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
  BasicBlock *Exit = createExitBlock(F);
  SmallVector<CallInst *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I))
      if (isExit(I) ||
          Exiting.contains(dyn_cast<Function>(Call->getCalledOperand())))
        Calls.push_back(Call);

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

bool ExitsPass::lower(Module &M, ModuleAnalysisManager &AM) {
  FunctionSet Exiting;
  for (Function *F :
       functionsReaching(RareInstructions::of(M, AM).select(isExit))) {
    if (isExported(*F, Options.Linkable))
      refuse(*F, "a function that may exit or trap cannot be exported; "
                 "translate it together with its callers");
    Exiting.insert(isKernel(*F) ? F : addFlag(*F));
  }
  for (Function *F : Exiting)
    lowerExits(*F, Exiting);
  return !Exiting.empty();
}
