//===- Rewriting.cpp - Small edits to the IR ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Rewriting.h"
#include "ptx2spv/Transforms/Builtins.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

static void moveToFirstNonAlloca(IRBuilderBase &B, BasicBlock::iterator It) {
  while (isa<AllocaInst>(*It) && cast<AllocaInst>(*It).isStaticAlloca())
    ++It;
  B.SetInsertPoint(&*It);
}

void ptx2spv::moveToEntry(IRBuilderBase &B, Function &F) {
  moveToFirstNonAlloca(B, F.getEntryBlock().begin());
}

void ptx2spv::moveAfterDefinition(IRBuilderBase &B, Value &V, Function &F) {
  auto *I = dyn_cast<Instruction>(&V);
  if (!I)
    return moveToEntry(B, F);
  moveToFirstNonAlloca(B, *I->getInsertionPointAfterDef());
  if (I->getDebugLoc())
    B.SetCurrentDebugLocation(I->getDebugLoc());
}

Function &ptx2spv::changeSignature(Function &F, FunctionType *Ty,
                                   ParameterAdapter Adapt) {
  Function *New = Function::Create(Ty, F.getLinkage(), F.getAddressSpace());
  New->setIsNewDbgInfoFormat(F.IsNewDbgInfoFormat);
  F.getParent()->getFunctionList().insert(F.getIterator(), New);
  New->copyAttributesFrom(&F);
  New->copyMetadata(&F, 0);
  New->takeName(&F);
  New->splice(New->begin(), &F);

  IRBuilder<> B(F.getContext());
  if (!New->isDeclaration())
    moveToEntry(B, *New);
  for (auto [Old, Parameter] : zip(F.args(), New->args())) {
    Parameter.takeName(&Old);
    if (Old.getType() == Parameter.getType())
      Old.replaceAllUsesWith(&Parameter);
    else if (!Old.use_empty())
      Old.replaceAllUsesWith(Adapt(B, Parameter, Old.getType()));
  }
  F.replaceAllUsesWith(New);
  F.eraseFromParent();
  return *New;
}

void ptx2spv::redeclareIntrinsic(CallInst &Call) {
  SmallVector<Type *> Parameters, Overloads;
  for (Value *Argument : Call.args())
    Parameters.push_back(Argument->getType());
  Intrinsic::ID ID = Call.getIntrinsicID();
  auto *Ty = FunctionType::get(Call.getType(), Parameters, false);
  if (Intrinsic::getIntrinsicSignature(ID, Ty, Overloads))
    Call.setCalledFunction(
        Intrinsic::getDeclaration(Call.getModule(), ID, Overloads));
}

bool ptx2spv::isAccessedAddress(const Use &U) {
  const User *I = U.getUser();
  if (isa<StoreInst>(I))
    return U.getOperandNo() == StoreInst::getPointerOperandIndex();
  if (isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(I))
    return U.getOperandNo() == 0;
  const auto *Call = dyn_cast<CallInst>(I);
  if (!Call || !Call->isArgOperand(&U) || !U->getType()->isPointerTy())
    return false;
  const Function *Callee = Call->getCalledFunction();
  return isa<MemIntrinsic>(Call) ||
         (Callee && Callee->isVarArg() && U.getOperandNo() != 0 &&
          spirv::builtinName(*Callee) == "ocl_printf");
}

SetVector<Function *> ptx2spv::functionsReaching(ArrayRef<Value *> Values) {
  SetVector<Function *> Functions;
  SmallVector<Value *> Worklist(Values);
  while (!Worklist.empty()) {
    for (User *U : Worklist.pop_back_val()->users()) {
      if (auto *I = dyn_cast<Instruction>(U)) {
        if (Functions.insert(I->getFunction()))
          Worklist.push_back(I->getFunction());
      } else if (!isa<GlobalValue>(U)) {
        Worklist.push_back(U);
      }
    }
  }
  return Functions;
}

StructType *ptx2spv::opaqueStruct(LLVMContext &Context, uint64_t Size,
                                  Align Alignment) {
  // OpenCL's widest type is 16 longs.
  uint64_t Unit = std::min<uint64_t>(MinAlign(Alignment.value(), Size), 128);
  Type *Element = Type::getIntNTy(Context, 8 * std::min<uint64_t>(Unit, 8));
  if (Unit > 8)
    Element = FixedVectorType::get(Element, Unit / 8);
  return StructType::get(ArrayType::get(Element, Size / Unit));
}

bool ptx2spv::isPlainData(Type *Ty) {
  for (; Ty->isArrayTy(); Ty = Ty->getArrayElementType())
    if (Ty->getArrayNumElements() == 0 ||
        Ty->getArrayNumElements() > MaxPlainElements)
      return false;
  return Ty->isFloatTy() || Ty->isIntegerTy(8) || Ty->isIntegerTy(16) ||
         Ty->isIntegerTy(32) || Ty->isIntegerTy(64);
}
