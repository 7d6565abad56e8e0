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
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace ptx2spv;

static bool isExit(Instruction &I) { return PTXCall::is(I, ptx::Opcode::Exit); }

/// Removes what no longer holds once a function returns the flag.
static AttributeList withFlag(LLVMContext &Context, AttributeList List,
                              unsigned Parameters) {
  for (unsigned I = 0; I != Parameters; ++I)
    List = List.removeParamAttribute(Context, I, Attribute::Returned);
  return List.removeAttributesAtIndex(Context, AttributeList::ReturnIndex)
      .removeFnAttribute(Context, Attribute::NoReturn);
}

/// Gives the body of \p F to a function whose type has the flag.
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
  return G;
}

/// The result of type \p Ty where \p Returns and \p Exit join. Intel's CPU
/// runtime crashes on a choice between aggregates, so each member has a phi.
static Value *joinResults(IRBuilderBase &B, Type *Ty, ArrayRef<Value *> Results,
                          ArrayRef<ReturnInst *> Returns, BasicBlock *Exit) {
  if (!Ty->isAggregateType()) {
    PHINode *Phi = PHINode::Create(Ty, 0, "", B.GetInsertBlock()->begin());
    Phi->addIncoming(Constant::getNullValue(Ty), Exit);
    for (auto [Result, Return] : zip(Results, Returns))
      Phi->addIncoming(Result, Return->getParent());
    return Phi;
  }
  Value *Whole = Constant::getNullValue(Ty);
  for (unsigned I = 0; Type *Member = ExtractValueInst::getIndexedType(Ty, I);
       ++I) {
    SmallVector<Value *> Members;
    for (auto [Result, Return] : zip(Results, Returns))
      Members.push_back(IRBuilder<>(Return).CreateExtractValue(Result, I));
    Whole = B.CreateInsertValue(
        Whole, joinResults(B, Member, Members, Returns, Exit), I);
  }
  return Whole;
}

/// Makes \p F return its flag, and gives the block that returns it set.
static BasicBlock *createExitBlock(Function &F) {
  BasicBlock *Exit = BasicBlock::Create(F.getContext(), "exit", &F);
  IRBuilder<> B(Exit);
  if (isKernel(F)) {
    B.CreateRetVoid();
    return Exit;
  }
  SmallVector<ReturnInst *> Returns;
  SmallVector<Value *> Results;
  for (Instruction &I : instructions(F))
    if (auto *Return = dyn_cast<ReturnInst>(&I)) {
      Returns.push_back(Return);
      Results.push_back(Return->getReturnValue());
    }

  BasicBlock *Join = BasicBlock::Create(F.getContext(), "return", &F);
  B.CreateBr(Join);
  B.SetInsertPoint(Join);
  PHINode *Exited = B.CreatePHI(B.getInt1Ty(), 0, "exited");
  Exited->addIncoming(B.getTrue(), Exit);
  Value *Returned = Exited;
  if (auto *Pair = dyn_cast<StructType>(F.getReturnType())) {
    Value *Result =
        joinResults(B, Pair->getElementType(0), Results, Returns, Exit);
    Result = B.CreateInsertValue(Constant::getNullValue(Pair), Result, 0);
    Returned = B.CreateInsertValue(Result, Exited, 1);
  }
  B.CreateRet(Returned);
  for (ReturnInst *Return : Returns) {
    Exited->addIncoming(B.getFalse(), Return->getParent());
    ReplaceInstWithInst(Return, BranchInst::Create(Join));
  }
  return Exit;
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
  for (Function *F : functionsRunning(Census::of(M, AM).select(isExit))) {
    if (Options.Linkable && !isKernel(*F) && !F->hasLocalLinkage())
      refuse(*F, "a function that may exit or trap cannot be exported; "
                 "translate it together with its callers");
    Exiting.insert(isKernel(*F) ? F : addFlag(*F));
  }
  for (Function *F : Exiting)
    lowerExits(*F, Exiting);
  return !Exiting.empty();
}
