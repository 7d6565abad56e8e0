//===- Signatures.cpp - Parameters and results, as LLVM types -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A device function takes integers whatever the declared types, because PTX
// lets a call through a prototype differ in all but the sizes.
//
//===----------------------------------------------------------------------===//

#include "Expand.h"
#include "ModuleImporter.h"

using namespace llvm;
using namespace ptx2spv;

bool ptx2spv::isAggregate(const ptx::Variable &V) {
  return !V.Dimensions.empty() || V.VectorWidth > 1 ||
         (V.StateSpace == ptx::Space::Param && (!V.Size || V.Size > 8));
}

Type *ptx2spv::parameterType(LLVMContext &Context, const ptx::Variable &V) {
  Type *Element = Type::getIntNTy(
      Context, exactType(Context, V.ElementType)->getPrimitiveSizeInBits());
  if (!isAggregate(V))
    return Element;
  if (V.StateSpace == ptx::Space::Reg)
    return ArrayType::get(Element, V.VectorWidth);
  uint64_t Unit = MinAlign(MinAlign(V.Size, V.Alignment), 8);
  return ArrayType::get(Type::getIntNTy(Context, 8 * Unit), V.Size / Unit);
}

static bool isPassedInMemory(const ptx::Variable &V) {
  return V.StateSpace == ptx::Space::Param && isAggregate(V);
}

static Type *argumentType(LLVMContext &Context, const ptx::Function &F,
                          const ptx::Variable &V) {
  if (isPassedInMemory(V))
    return PointerType::getUnqual(Context);
  if (!F.IsKernel)
    return parameterType(Context, V);
  if (V.PointsTo && V.Size == 8)
    return PointerType::get(Context, addressSpaceOf(*V.PointsTo));
  return exactType(Context, V.ElementType);
}

FunctionType *ptx2spv::signatureOf(LLVMContext &Context,
                                   const ptx::Function &F) {
  SmallVector<Type *> Results, Parameters;
  for (const ptx::Variable *V : F.Results)
    Results.push_back(parameterType(Context, *V));
  for (const ptx::Variable *V : F.Parameters)
    Parameters.push_back(argumentType(Context, F, *V));

  Type *Result = Type::getVoidTy(Context);
  if (!Results.empty())
    Result =
        Results.size() == 1 ? Results[0] : StructType::get(Context, Results);
  return FunctionType::get(Result, Parameters, /*isVarArg=*/false);
}

AttributeList ptx2spv::attributesOf(LLVMContext &Context,
                                    const ptx::Function &F) {
  SmallVector<AttributeSet> Parameters;
  for (const ptx::Variable *V : F.Parameters) {
    AttrBuilder Attributes(Context);
    // The unsized array of a variadic function stays in the caller's memory.
    if (isPassedInMemory(*V) && V->Size)
      Attributes.addByValAttr(ArrayType::get(Type::getInt8Ty(Context), V->Size))
          .addAlignmentAttr(V->Alignment);
    if (isPassedInMemory(*V) && F.IsKernel)
      Attributes.addAttribute(Attribute::ReadOnly);
    // This is how NVPTX says where a parameter is placed.
    if (F.IsKernel && !isPassedInMemory(*V) && V->Alignment > V->Size)
      Attributes.addAttribute(
          Attribute::get(Context, Attribute::StackAlignment, V->Alignment));
    Parameters.push_back(AttributeSet::get(Context, Attributes));
  }
  AttrBuilder Attributes(Context);
  Attributes.addAttribute(Attribute::Convergent)
      .addAttribute(Attribute::NoUnwind);
  return AttributeList::get(Context, AttributeSet::get(Context, Attributes), {},
                            Parameters);
}
