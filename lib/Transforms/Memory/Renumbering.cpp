//===- Renumbering.cpp - Other numbers for address spaces -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Types change in place, which is much faster than cloning each function.
//
//===----------------------------------------------------------------------===//

#include "Renumbering.h"
#include "ptx2spv/IR/LLVMVersion.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/IR/Refusal.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/Signatures.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace ptx2spv;

namespace {
class Renumbering {
public:
  explicit Renumbering(SpaceMap MapSpace) : MapSpace(MapSpace) {}
  void run(Module &M);

private:
  Type *map(Type *Ty) {
    return Ty->isPointerTy() || Ty->getNumContainedTypes() ? mapCompound(Ty)
                                                           : Ty;
  }
  Type *mapCompound(Type *Ty);
  Constant *map(Constant *C);
  void mapSignature(Function &F);
  void mapCall(CallInst &Call);
  void mapBody(Function &F);

  SpaceMap MapSpace;
  DenseMap<Type *, Type *> Types;
};
} // namespace

Type *Renumbering::mapCompound(Type *Ty) {
  if (Type *Known = Types.lookup(Ty))
    return Known;

  SmallVector<Type *> Parts;
  for (Type *Part : Ty->subtypes())
    Parts.push_back(map(Part));
  Type *New = Ty;
  if (Ty->isPointerTy())
    New = PointerType::get(Ty->getContext(),
                           MapSpace(Ty->getPointerAddressSpace()));
  else if (ArrayRef(Parts) == Ty->subtypes())
    New = Ty;
  else if (auto *Signature = dyn_cast<FunctionType>(Ty))
    New = FunctionType::get(Parts[0], ArrayRef(Parts).drop_front(),
                            Signature->isVarArg());
  else if (auto *Struct = dyn_cast<StructType>(Ty))
    New = StructType::get(Ty->getContext(), Parts, Struct->isPacked());
  else if (Ty->isArrayTy())
    New = ArrayType::get(Parts[0], Ty->getArrayNumElements());
  else if (auto *Vector = dyn_cast<VectorType>(Ty))
    New = VectorType::get(Parts[0], Vector);
  return Types[Ty] = New;
}

Constant *Renumbering::map(Constant *C) {
  Type *Ty = map(C->getType());
  if (Ty == C->getType())
    return C;
  if (!isa<ConstantAggregate>(C))
    return isa<UndefValue>(C) ? UndefValue::get(Ty)
                              : Constant::getNullValue(Ty);
  SmallVector<Constant *> Elements;
  for (Value *Element : C->operand_values())
    Elements.push_back(map(cast<Constant>(Element)));
  if (auto *Struct = dyn_cast<StructType>(Ty))
    return ConstantStruct::get(Struct, Elements);
  if (auto *Array = dyn_cast<ArrayType>(Ty))
    return ConstantArray::get(Array, Elements);
  return ConstantVector::get(Elements);
}

/// A struct of exactly \p Size bytes that every OpenCL device lays out alike,
/// and aligns to \p Alignment where the size allows.
static StructType *opaqueStruct(LLVMContext &Context, uint64_t Size,
                                Align Alignment) {
  // OpenCL's widest type is 16 longs.
  uint64_t Unit = std::min<uint64_t>(MinAlign(Alignment.value(), Size), 128);
  Type *Element = Type::getIntNTy(Context, 8 * std::min<uint64_t>(Unit, 8));
  if (Unit > 8)
    Element = FixedVectorType::get(Element, Unit / 8);
  return StructType::get(ArrayType::get(Element, Size / Unit));
}

/// Makes by-value parameters opaque, and drops the other attributes that name a
/// type. Those are all promises, and pointers mean the same without them.
static AttributeList withoutTypes(AttributeList Attributes, unsigned Count,
                                  const Module &M) {
  LLVMContext &Context = M.getContext();
  const DataLayout &DL = M.getDataLayout();
  for (unsigned Index : seq(Count)) {
    if (Attributes.hasParamAttr(Index, Attribute::StructRet))
      Attributes =
          Attributes.removeParamAttribute(Context, Index, Attribute::StructRet);
    Type *Ty = Attributes.getParamByValType(Index);
    if (!Ty)
      continue;
    Align Alignment =
        DL.getValueOrABITypeAlignment(Attributes.getParamAlignment(Index), Ty);
    uint64_t Size = std::max<uint64_t>(DL.getTypeAllocSize(Ty), 1);
    AttrBuilder Opaque(Context);
    Opaque.addByValAttr(opaqueStruct(Context, Size, Alignment));
    Opaque.addAlignmentAttr(Alignment);
    Attributes = Attributes.addParamAttributes(Context, Index, Opaque);
  }
  return Attributes;
}

void Renumbering::mapSignature(Function &F) {
  F.setAttributes(
      withoutTypes(F.getAttributes(), F.arg_size(), *F.getParent()));
  F.setCallingConv(isKernel(F) ? CallingConv::SPIR_KERNEL
                               : CallingConv::SPIR_FUNC);
  // What a host passes by value is private, wherever other variables are.
  SmallVector<Type *> Parameters;
  for (Argument &Parameter : F.args())
    Parameters.push_back(isKernel(F) && Parameter.hasByValAttr()
                             ? PointerType::get(F.getContext(), spirv::Private)
                             : map(Parameter.getType()));
  auto *Ty =
      FunctionType::get(map(F.getReturnType()), Parameters, F.isVarArg());
  if (Ty == F.getFunctionType())
    return;
  for (Argument &Parameter : F.args())
    Parameter.mutateType(Ty->getParamType(Parameter.getArgNo()));
  changeSignature(F, Ty);
}

void Renumbering::mapCall(CallInst &Call) {
  if (isa<IntrinsicInst>(Call)) {
    if (map(Call.getFunctionType()) != Call.getFunctionType())
      redeclareIntrinsic(Call);
    return;
  }
  auto *Ty = cast<FunctionType>(map(Call.getFunctionType()));
  Call.mutateFunctionType(Ty);
  if (auto *Asm = dyn_cast<InlineAsm>(Call.getCalledOperand())) {
    Call.setCalledOperand(InlineAsm::get(Ty, Asm->getAsmString(),
                                         Asm->getConstraintString(),
                                         Asm->hasSideEffects()));
    return;
  }
  Call.setCallingConv(CallingConv::SPIR_FUNC);
  Call.setAttributes(
      withoutTypes(Call.getAttributes(), Call.arg_size(), *Call.getModule()));
}

/// SPIR-V casts only to and from Generic.
static void legalizeCast(AddrSpaceCastInst &Cast) {
  Value *Source = Cast.getPointerOperand();
  if (Source->getType() == Cast.getType()) {
    Cast.replaceAllUsesWith(Source);
    Cast.eraseFromParent();
  } else if (Cast.getSrcAddressSpace() != spirv::Generic &&
             Cast.getDestAddressSpace() != spirv::Generic) {
    InstructionBuilder B(&Cast);
    Cast.setOperand(
        0, B.CreateAddrSpaceCast(Source, Source->getType()->getWithNewType(
                                             B.getPtrTy(spirv::Generic))));
  }
}

void Renumbering::mapBody(Function &F) {
  SmallVector<Instruction *> Later;
  for (Instruction &I : instructions(F)) {
    I.mutateType(map(I.getType()));
    auto *Call = dyn_cast<CallInst>(&I);
    for (Use &U : Call ? Call->args() : I.operands()) {
      if (!isa<Constant>(U) || isa<ConstantInt, ConstantFP>(U))
        continue;
      if (isa<ConstantData, ConstantAggregate>(U))
        U = map(cast<Constant>(U));
      else if (!isa<GlobalVariable>(U))
        refuse(I, "the address of '" + U->getName() + "' cannot be used here");
    }
    if (isa<CallInst, AddrSpaceCastInst>(I))
      Later.push_back(&I);
  }
  // These look at their operands, which may be defined further down.
  for (Instruction *I : Later)
    if (auto *Call = dyn_cast<CallInst>(I))
      mapCall(*Call);
    else
      legalizeCast(*cast<AddrSpaceCastInst>(I));
}

void Renumbering::run(Module &M) {
  for (GlobalVariable &Variable : M.globals()) {
    Variable.removeDeadConstantUsers();
    Variable.mutateType(map(Variable.getType()));
  }
  for (Function &F : make_early_inc_range(M))
    if (!F.isIntrinsic())
      mapSignature(F);
  for (Function &F : M)
    mapBody(F);
  for (Function &F : make_early_inc_range(M))
    if (F.isIntrinsic() && F.use_empty())
      F.eraseFromParent();
}

void ptx2spv::renumberSpaces(Module &M, SpaceMap Map) {
  Renumbering(Map).run(M);
}
