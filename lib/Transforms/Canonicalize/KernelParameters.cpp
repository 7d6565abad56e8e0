//===- KernelParameters.cpp - Parameters that PTX can declare -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A PTX kernel takes numbers, and arrays of bytes. A parameter of another type
// keeps its size and its place:
//
//   define @k(i1 %b, <4 x float> %v)
//     ->   define @k(i8 %b, ptr byval([16 x i8]) align 16 %v)
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Signatures.h"
#include "ptx2spv/Transforms/Utils/Types.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

static Type *declaredType(Type *Ty) {
  LLVMContext &Context = Ty->getContext();
  if (Ty->isIntegerTy(1))
    return Type::getInt8Ty(Context);
  if (Ty->is16bitFPTy())
    return Type::getInt16Ty(Context);
  if (Ty->isSized() && !Ty->isScalableTy() &&
      (isOddInteger(Ty) || Ty->isVectorTy() || Ty->isAggregateType()))
    return PointerType::getUnqual(Context);
  return Ty;
}

static void passByValue(Argument &Parameter) {
  const DataLayout &DL = Parameter.getParent()->getDataLayout();
  Type *Ty = Parameter.getType();
  AttrBuilder ByValue(Ty->getContext());
  ByValue.addByValAttr(ArrayType::get(Type::getInt8Ty(Ty->getContext()),
                                      DL.getTypeAllocSize(Ty)));
  Parameter.addAttrs(ByValue.addAlignmentAttr(DL.getABITypeAlign(Ty)));
}

static Value *receive(IRBuilderBase &B, Argument &New, Type *Ty) {
  return New.getType()->isPointerTy() ? B.CreateLoad(Ty, &New)
                                      : B.CreateTruncOrBitCast(&New, Ty);
}

bool KernelParametersPass::lower(Module &M, ModuleAnalysisManager &) {
  bool Changed = false;
  for (Function &F : make_early_inc_range(M)) {
    if (!isKernel(F) || F.isDeclaration())
      continue;
    FunctionType *Old = F.getFunctionType();
    auto *Ty = FunctionType::get(Old->getReturnType(),
                                 map_to_vector(Old->params(), declaredType),
                                 Old->isVarArg());
    if (Ty == Old)
      continue;
    for (auto [Parameter, Declared] : zip_equal(F.args(), Ty->params()))
      if (Declared != Parameter.getType() && Declared->isPointerTy())
        passByValue(Parameter);
    changeSignature(F, Ty, receive);
    Changed = true;
  }
  return Changed;
}
