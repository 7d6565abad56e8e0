//===- Signatures.cpp - Changing what a function takes --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Utils/Signatures.h"
#include "ptx2spv/IR/LLVMVersion.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/DeadInstructions.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace ptx2spv;

bool ptx2spv::hasOnlyKnownCallers(const Function &F, bool Linkable) {
  return !F.isDeclaration() && !isKernel(F) && !F.isVarArg() &&
         !F.hasAddressTaken() && !isExported(F, Linkable);
}

FunctionType *ptx2spv::typeTaking(Type *Result, ArrayRef<Value *> Arguments) {
  return FunctionType::get(
      Result, map_to_vector(Arguments, [](Value *V) { return V->getType(); }),
      /*isVarArg=*/false);
}

Function &ptx2spv::moveBody(Function &F, FunctionType *Ty) {
  Function *New = Function::Create(Ty, F.getLinkage(), F.getAddressSpace());
  insertFunction(*F.getParent(), F.getIterator(), *New);
  New->copyAttributesFrom(&F);
  New->copyMetadata(&F, 0);
  F.clearMetadata();
  New->takeName(&F);
  New->splice(New->end(), &F);
  F.replaceAllUsesWith(New);
  return *New;
}

/// Drops the attributes that the types of \p F may no longer allow.
template <typename FunctionOrCall>
static void fitAttributes(FunctionOrCall &F) {
  FunctionType *Signature = F.getFunctionType();
  F.removeRetAttrs(incompatibleAttributes(Signature->getReturnType()));
  for (auto [Index, Ty] : enumerate(Signature->params()))
    F.removeParamAttrs(
        Index, incompatibleAttributes(Ty).addAttribute(Attribute::Returned));
}

Function &ptx2spv::changeSignature(Function &F, FunctionType *Ty,
                                   ParameterAdapter Adapt) {
  Function &New = moveBody(F, Ty);
  fitAttributes(New);
  IRBuilder<> B(F.getContext());
  if (!New.isDeclaration())
    B.SetInsertPoint(&startOf(New));
  for (auto [Old, Parameter] : zip(F.args(), New.args())) {
    Parameter.takeName(&Old);
    if (Old.getType() == Parameter.getType())
      Old.replaceAllUsesWith(&Parameter);
    else if (!Old.use_empty())
      Old.replaceAllUsesWith(Adapt(B, Parameter, Old.getType()));
  }
  F.eraseFromParent();
  return New;
}

CallInst *ptx2spv::recreateCall(CallInst &Old, Function &Callee,
                                ArrayRef<Value *> Arguments) {
  CallInst *New = CallInst::Create(&Callee, Arguments, "", Old.getIterator());
  New->setAttributes(Old.getAttributes());
  fitAttributes(*New);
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

void ptx2spv::appendArguments(CallInst &Call, ArrayRef<Value *> More) {
  SmallVector<Value *> Arguments(Call.args());
  append_range(Arguments, More);
  replaceInstruction(
      Call,
      recreateCall(Call, *cast<Function>(Call.getCalledOperand()), Arguments));
}

void ptx2spv::passLastArgument(Function &Callee,
                               function_ref<Value *(Function &)> ValueIn) {
  for (CallInst *Call : callsOf(Callee))
    appendArguments(*Call, ValueIn(*Call->getFunction()));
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
