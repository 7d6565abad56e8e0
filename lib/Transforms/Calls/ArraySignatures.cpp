//===- ArraySignatures.cpp - Arrays as parameters and results -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Intel's GPU compiler aborts on a function that takes or returns an array,
// which is how imported functions pass vectors and return structs. It accepts
// the same array as the only member of a struct:
//
//   [2 x i32] @f([2 x i32] %a)   =>   { [2 x i32] } @f({ [2 x i32] } %a)
//
//===----------------------------------------------------------------------===//

#include "../Memory/Rewriting.h"
#include "Passes.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

static Type *wrapped(Type *Ty) {
  return Ty->isArrayTy() ? StructType::get(Ty->getContext(), Ty, false) : Ty;
}

static Value *wrap(IRBuilderBase &B, Value *V) {
  Type *Ty = wrapped(V->getType());
  return Ty == V->getType() ? V
                            : B.CreateInsertValue(PoisonValue::get(Ty), V, 0);
}

static Value *unwrap(IRBuilderBase &B, Value *V, Type *Original) {
  return V->getType() == Original ? V : B.CreateExtractValue(V, 0);
}

static void rewriteCall(CallInst &Call, Function &Callee) {
  IRBuilder<> B(&Call);
  SmallVector<Value *> Arguments;
  for (Value *Argument : Call.args())
    Arguments.push_back(wrap(B, Argument));
  CallInst *New = B.CreateCall(&Callee, Arguments);
  New->setCallingConv(Call.getCallingConv());
  New->setAttributes(Call.getAttributes());
  Call.replaceAllUsesWith(unwrap(B, New, Call.getType()));
  Call.eraseFromParent();
}

static void rewrite(Function &Old, FunctionType *Ty) {
  Function &F = changeSignature(
      Old, Ty, [](IRBuilderBase &B, Argument &New, Type *Original) {
        return unwrap(B, &New, Original);
      });
  for (BasicBlock &Block : F) {
    auto *Return = dyn_cast<ReturnInst>(Block.getTerminator());
    if (Return && Return->getReturnValue()) {
      IRBuilder<> B(Return);
      Return->setOperand(0, wrap(B, Return->getReturnValue()));
    }
  }
  for (User *U : to_vector(F.users()))
    if (auto *Call = dyn_cast<CallInst>(U))
      rewriteCall(*Call, F);
}

bool ArraySignaturesPass::lower(Module &M, ModuleAnalysisManager &) {
  bool Changed = false;
  for (Function &F : make_early_inc_range(M)) {
    auto *Ty = FunctionType::get(
        wrapped(F.getReturnType()),
        map_to_vector(F.getFunctionType()->params(), wrapped), F.isVarArg());
    if (Ty == F.getFunctionType() || isKernel(F) || F.isIntrinsic())
      continue;
    rewrite(F, Ty);
    Changed = true;
  }
  return Changed;
}
