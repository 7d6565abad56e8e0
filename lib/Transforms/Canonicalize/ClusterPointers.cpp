//===- ClusterPointers.cpp - Pointers into a cluster's shared memory ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Since LLVM 21, `.shared::cluster` has an address space of its own. Import
// makes no such difference, so neither do later stages:
//
//   load i32, ptr addrspace(7) %p   ->   load i32, ptr addrspace(3) %p
//
// Pointers into tensor memory are only numbers for `tcgen05`, which no longer
// takes them by now. They become generic.
//
//===----------------------------------------------------------------------===//

#include "IntrinsicTable.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/Signatures.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

using namespace llvm;
using namespace ptx2spv;

static bool holdsLaterPointer(Type *Ty) {
  if (Ty->isPointerTy())
    return Ty->getPointerAddressSpace() == nvvm::SharedCluster ||
           Ty->getPointerAddressSpace() == TensorMemorySpace;
  return any_of(Ty->subtypes(), holdsLaterPointer);
}

static bool usesLaterPointers(Function &F) {
  return holdsLaterPointer(F.getFunctionType()) ||
         any_of(instructions(F), [](Instruction &I) {
           return holdsLaterPointer(I.getType()) ||
                  any_of(I.operand_values(), [](Value *V) {
                    return holdsLaterPointer(V->getType());
                  });
         });
}

namespace {
struct ToOurSpaces final : ValueMapTypeRemapper, ValueMaterializer {
  Type *remapType(Type *Ty) override;
  /// A constant cast between the two spaces, which would become invalid.
  Value *materialize(Value *V) override {
    auto *Cast = dyn_cast<AddrSpaceCastOperator>(V);
    if (!Cast || !isa<Constant>(V) ||
        remapType(V->getType()) != remapType(Cast->getOperand(0)->getType()))
      return nullptr;
    ValueToValueMapTy Values;
    return MapValue(Cast->getOperand(0), Values, RF_None, this, this);
  }
};
} // namespace

Type *ToOurSpaces::remapType(Type *Ty) {
  if (!holdsLaterPointer(Ty))
    return Ty;
  if (Ty->isPointerTy())
    return PointerType::get(Ty->getContext(),
                            Ty->getPointerAddressSpace() == TensorMemorySpace
                                ? nvvm::Generic
                                : nvvm::Shared);
  SmallVector<Type *> Parts(
      map_range(Ty->subtypes(), [&](Type *Part) { return remapType(Part); }));
  if (auto *Signature = dyn_cast<FunctionType>(Ty))
    return FunctionType::get(Parts[0], ArrayRef(Parts).drop_front(),
                             Signature->isVarArg());
  if (auto *Struct = dyn_cast<StructType>(Ty))
    return StructType::get(Ty->getContext(), Parts, Struct->isPacked());
  if (Ty->isArrayTy())
    return ArrayType::get(Parts[0], Ty->getArrayNumElements());
  return Ty->isVectorTy() ? Ty->getWithNewType(Parts[0]) : Ty;
}

static void remap(Function &F) {
  ToOurSpaces Mapping;
  ValueToValueMapTy Values;
  RemapFunction(F, Values, RF_IgnoreMissingLocals | RF_NoModuleLevelChanges,
                &Mapping, &Mapping);
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (isa<AddrSpaceCastInst>(I) && I.getType() == I.getOperand(0)->getType())
      replaceInstruction(I, I.getOperand(0));
    else if (auto *Call = dyn_cast<CallInst>(&I))
      if (auto *Callee = dyn_cast<Function>(Call->getCalledOperand());
          Callee && Callee->getIntrinsicID())
        redeclareIntrinsic(*Call);
  auto *Signature = cast<FunctionType>(Mapping.remapType(F.getFunctionType()));
  if (Signature != F.getFunctionType())
    changeSignature(F, Signature);
}

bool ClusterPointersPass::lower(Module &M, ModuleAnalysisManager &) {
  SmallVector<Function *> Users;
  for (Function &F : M)
    if (!F.isIntrinsic() && usesLaterPointers(F))
      Users.push_back(&F);
  for (Function *F : Users)
    remap(*F);
  return !Users.empty();
}
