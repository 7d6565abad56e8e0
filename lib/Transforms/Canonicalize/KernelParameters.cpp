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

#include "../SPIRV/Legalize.h"
#include "Passes.h"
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

static Value *receive(IRBuilderBase &B, Argument &New, Type *Ty) {
  if (New.getType() == Ty)
    return &New;
  if (!New.getType()->isPointerTy())
    return B.CreateTruncOrBitCast(&New, Ty);
  const DataLayout &DL = New.getParent()->getDataLayout();
  AttrBuilder ByValue(B.getContext());
  ByValue.addByValAttr(ArrayType::get(B.getInt8Ty(), DL.getTypeAllocSize(Ty)));
  New.addAttrs(ByValue.addAlignmentAttr(DL.getABITypeAlign(Ty)));
  return B.CreateAlignedLoad(Ty, &New, DL.getABITypeAlign(Ty));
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
    Function *New = moveBody(F, Ty);
    IRBuilder<> B(&New->getEntryBlock(),
                  New->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    for (auto [From, To] : zip_equal(F.args(), New->args())) {
      To.takeName(&From);
      From.replaceAllUsesWith(receive(B, To, From.getType()));
    }
    F.eraseFromParent();
    Changed = true;
  }
  return Changed;
}
