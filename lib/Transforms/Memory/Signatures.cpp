//===- Signatures.cpp - Changing what a function takes --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Signatures.h"
#include "Rewriting.h"
#include "ptx2spv/Transforms/LoweringPass.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace ptx2spv;

bool ptx2spv::hasOnlyKnownCallers(const Function &F, bool Linkable) {
  return !F.isDeclaration() && !isKernel(F) && !F.isVarArg() &&
         !F.hasAddressTaken() && (F.hasLocalLinkage() || !Linkable);
}

SmallVector<CallInst *> ptx2spv::callsOf(Function &F) {
  SmallVector<CallInst *> Calls;
  for (Use &U : F.uses())
    if (auto *Call = dyn_cast<CallInst>(U.getUser());
        Call && Call->isCallee(&U))
      Calls.push_back(Call);
  return Calls;
}

/// Drops the attributes that the types of \p Signature no longer allow.
template <typename FunctionOrCall>
static void fitAttributes(FunctionOrCall &F, FunctionType *Signature) {
  F.removeRetAttrs(
      AttributeFuncs::typeIncompatible(Signature->getReturnType()));
  for (auto [Index, Ty] : enumerate(Signature->params()))
    F.removeParamAttrs(Index, AttributeFuncs::typeIncompatible(Ty).addAttribute(
                                  Attribute::Returned));
}

CallInst *ptx2spv::recreateCall(CallInst &Old, Function &Callee,
                                ArrayRef<Value *> Arguments) {
  CallInst *New = CallInst::Create(&Callee, Arguments, "", Old.getIterator());
  New->setAttributes(Old.getAttributes());
  New->setCallingConv(Old.getCallingConv());
  New->copyMetadata(Old);
  return New;
}

Function &ptx2spv::convertSignature(Function &Old, FunctionType *Ty,
                                    Converter Convert) {
  FunctionType *OldTy = Old.getFunctionType();
  if (Ty == OldTy)
    return Old;
  Function &F =
      changeSignature(Old, Ty, [&](IRBuilderBase &B, Argument &New, Type *To) {
        return Convert(B, &New, To);
      });
  fitAttributes(F, Ty);

  InstructionBuilder B(F.getContext());
  auto Fit = [&](Value *V, Type *To) {
    return V->getType() == To ? V : Convert(B, V, To);
  };
  for (BasicBlock &Block : F) {
    auto *Return = dyn_cast<ReturnInst>(Block.getTerminator());
    if (Return && Return->getReturnValue()) {
      B.SetInsertPoint(Return);
      Return->setOperand(0, Fit(Return->getReturnValue(), Ty->getReturnType()));
    }
  }
  for (CallInst *Call : callsOf(F)) {
    if (Call->getFunctionType() != OldTy)
      continue;
    B.SetInsertPoint(Call);
    SmallVector<Value *> Arguments(Call->args());
    for (auto [Argument, Wanted] : zip(Arguments, Ty->params()))
      Argument = Fit(Argument, Wanted);
    CallInst *New = recreateCall(*Call, F, Arguments);
    fitAttributes(*New, Ty);
    Call->replaceAllUsesWith(Fit(New, Call->getType()));
    SmallVector<Value *> Replaced(Call->args());
    Call->eraseFromParent();
    removeDeadInstructions(Replaced);
  }
  return F;
}

Function &ptx2spv::changeParameterSpaces(Function &F, ArrayRef<Type *> Types) {
  return convertSignature(
      F, FunctionType::get(F.getReturnType(), Types, F.isVarArg()),
      [](IRBuilderBase &B, Value *V, Type *To) {
        auto *Cast = dyn_cast<AddrSpaceCastInst>(V);
        return Cast && Cast->getSrcTy() == To ? Cast->getPointerOperand()
                                              : B.CreateAddrSpaceCast(V, To);
      });
}

Function &ptx2spv::appendParameter(Function &F, Type *Ty, const Twine &Name) {
  SmallVector<Type *> Types(F.getFunctionType()->params());
  Types.push_back(Ty);
  Function &New = changeSignature(
      F, FunctionType::get(F.getReturnType(), Types, F.isVarArg()));
  lastParameter(New).setName(Name);
  return New;
}

void ptx2spv::passLastArgument(Function &Callee,
                               function_ref<Value *(Function &)> ValueIn) {
  for (CallInst *Call : callsOf(Callee)) {
    SmallVector<Value *> Arguments(Call->args());
    Arguments.push_back(ValueIn(*Call->getFunction()));
    Call->replaceAllUsesWith(recreateCall(*Call, Callee, Arguments));
    Call->eraseFromParent();
  }
}

SmallVector<Function *>
ptx2spv::copyForCallers(Function &F,
                        function_ref<bool(CallInst &, CallInst &)> AreAlike,
                        size_t Limit) {
  SmallVector<Function *> Copies = {&F};
  SmallVector<CallInst *> Firsts;
  for (CallInst *Call : callsOf(F)) {
    size_t Group =
        find_if(Firsts,
                [&](CallInst *First) { return AreAlike(*First, *Call); }) -
        Firsts.begin();
    Group = std::min(Group, Limit - 1);
    if (Group == Firsts.size())
      Firsts.push_back(Call);
    if (Group == Copies.size()) {
      ValueToValueMapTy Unused;
      Copies.push_back(CloneFunction(&F, Unused));
      Copies.back()->setLinkage(GlobalValue::InternalLinkage);
    }
    Call->setCalledOperand(Copies[Group]);
  }
  return Copies;
}
