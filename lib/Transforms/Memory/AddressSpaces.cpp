//===- AddressSpaces.cpp - From NVPTX's numbers to SPIR's -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Renumbers the address spaces, and makes the module one for SPIR-V:
//
//   generic 0 -> 1    global 1 -> 1    shared 3 -> 3
//   const   4 -> 1    local  5 -> 0    param 101 -> 0
//
// What is still accessed through a generic pointer is global memory, except in
// a linkable module, whose generic pointers are SPIR-V's. Constant memory is
// global because hosts write it. Types change in place, which is much faster
// than cloning each function.
//
// Devices lay out structs by their own rules, and may lack a member's type. So
// objects and address arithmetic that involve such types turn into bytes.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/LLVMVersion.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/Signatures.h"
#include "ptx2spv/Transforms/Utils/Types.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace ptx2spv;

/// SPIR's, but with NVPTX's i128, so that no offset changes.
static constexpr StringLiteral SPIRLayout =
    "e-i64:64-i128:128-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-"
    "v512:512-v1024:1024-G1";

namespace {
class Renumbering {
public:
  explicit Renumbering(bool Linkable) : Linkable(Linkable) {}
  void run(Module &M);

private:
  unsigned mapSpace(unsigned Space) const;
  Type *map(Type *Ty) {
    return Ty->isPointerTy() || Ty->getNumContainedTypes() ? mapCompound(Ty)
                                                           : Ty;
  }
  Type *mapCompound(Type *Ty);
  Constant *map(Constant *C);
  void mapSignature(Function &F);
  void mapCall(CallInst &Call);
  void mapBody(Function &F);

  bool Linkable;
  DenseMap<Type *, Type *> Types;
};
} // namespace

unsigned Renumbering::mapSpace(unsigned Space) const {
  switch (Space) {
  case nvvm::Generic:
    return Linkable ? spirv::Generic : spirv::Global;
  case nvvm::Const:
    return spirv::Global;
  case nvvm::Local:
  case nvvm::Param:
    return spirv::Private;
  default:
    return Space;
  }
}

Type *Renumbering::mapCompound(Type *Ty) {
  if (Type *Known = Types.lookup(Ty))
    return Known;

  SmallVector<Type *> Parts;
  for (Type *Part : Ty->subtypes())
    Parts.push_back(map(Part));
  Type *New = Ty;
  if (Ty->isPointerTy())
    New = PointerType::get(Ty->getContext(),
                           mapSpace(Ty->getPointerAddressSpace()));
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
  auto *Ty = cast<FunctionType>(map(F.getFunctionType()));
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

static void useBytesForOtherTypes(Function &F) {
  const DataLayout &DL = F.getDataLayout();
  Type *Byte = Type::getInt8Ty(F.getContext());
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (auto *Object = dyn_cast<AllocaInst>(&I)) {
      std::optional<TypeSize> Size = Object->getAllocationSize(DL);
      if (!Size || (!Object->isArrayAllocation() &&
                    isPlainData(Object->getAllocatedType())))
        continue;
      Object->setAllocatedType(
          ArrayType::get(Byte, std::max<uint64_t>(*Size, 1)));
      Object->setOperand(0,
                         ConstantInt::get(Type::getInt32Ty(F.getContext()), 1));
    } else if (auto *GEP = dyn_cast<GetElementPtrInst>(&I);
               GEP && !isPlainData(GEP->getSourceElementType())) {
      IRBuilder<> Folding(GEP);
      Value *Offset = emitGEPOffset(&Folding, DL, GEP, /*NoAssumptions=*/true);
      GEP->replaceAllUsesWith(InstructionBuilder(GEP).CreatePtrAdd(
          GEP->getPointerOperand(), Offset, "", GEP->getNoWrapFlags()));
      GEP->eraseFromParent();
    }
  }
}

static void addRequiredSize(Function &Kernel) {
  std::optional<Dim3> Shape = marks::WorkGroup.get(Kernel);
  if (!Shape)
    Shape = marks::RequiredThreads.get(Kernel);
  if (!Shape)
    return;
  SmallVector<Metadata *, 3> Sizes;
  for (unsigned Size : {Shape->X, Shape->Y, Shape->Z})
    Sizes.push_back(ConstantAsMetadata::get(
        ConstantInt::get(Type::getInt32Ty(Kernel.getContext()), Size)));
  Kernel.setMetadata("reqd_work_group_size",
                     MDNode::get(Kernel.getContext(), Sizes));
}

bool AddressSpacesPass::lower(Module &M, ModuleAnalysisManager &) {
  for (Function &F : M) {
    useBytesForOtherTypes(F);
    if (isKernel(F))
      addRequiredSize(F);
  }
  Renumbering(Options.Linkable).run(M);
  setTriple(M, "spirv64-unknown-unknown");
  M.setDataLayout(SPIRLayout);
  return true;
}
