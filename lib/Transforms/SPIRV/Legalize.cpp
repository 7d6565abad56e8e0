//===- Legalize.cpp - What the legalising passes share --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Legalize.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Transforms/Builtins.h"
#include "ptx2spv/Transforms/LoweringPass.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

bool ptx2spv::isOddVector(Type *Ty) {
  auto *Vector = dyn_cast<FixedVectorType>(Ty);
  if (!Vector)
    return false;
  Type *Element = Vector->getElementType();
  return !is_contained({2U, 3U, 4U, 8U, 16U}, Vector->getNumElements()) ||
         Element->isIntegerTy(1) || Element->isPointerTy() ||
         isOddInteger(Element);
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

void ptx2spv::replaceInstruction(Instruction &I, Value *Replacement) {
  if (!I.getType()->isVoidTy())
    I.replaceAllUsesWith(Replacement);
  I.eraseFromParent();
}

Value *ptx2spv::createStruct(IRBuilderBase &B, Type *Ty,
                             ArrayRef<Value *> Members) {
  Value *Result = PoisonValue::get(Ty);
  for (auto [Index, Member] : enumerate(Members))
    Result = B.CreateInsertValue(Result, Member, Index);
  return Result;
}

Value *ptx2spv::createOpaqueZero(IRBuilderBase &B, Type *Ty) {
  Value *Blocks = spirv::readBuiltin(B, "NumWorkgroups", 0U);
  return B.CreateZExt(B.CreateIsNull(Blocks), Ty);
}

Function *ptx2spv::moveBody(Function &F, FunctionType *Ty) {
  Function *New = Function::Create(Ty, F.getLinkage(), F.getAddressSpace());
  F.getParent()->getFunctionList().insert(F.getIterator(), New);
  New->copyAttributesFrom(&F);
  New->copyMetadata(&F, 0);
  F.clearMetadata();
  New->takeName(&F);
  New->setIsNewDbgInfoFormat(F.IsNewDbgInfoFormat);
  New->splice(New->end(), &F);
  F.replaceAllUsesWith(New);
  return New;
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

bool ptx2spv::isBarrier(Instruction &I) {
  auto *Call = dyn_cast<CallInst>(&I);
  return Call && Call->getCalledFunction() &&
         spirv::builtinName(*Call->getCalledFunction()) == "ControlBarrier";
}
