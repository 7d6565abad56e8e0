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
// global because hosts write it.
//
// Devices lay out structs by their own rules, and may lack a member's type. So
// objects and address arithmetic that involve such types turn into bytes.
//
//===----------------------------------------------------------------------===//

#include "Renumbering.h"
#include "ptx2spv/IR/LLVMVersion.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/Types.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace ptx2spv;

/// SPIR's, but with NVPTX's i128, so that no offset changes.
static constexpr StringLiteral SPIRLayout =
    "e-i64:64-i128:128-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-"
    "v512:512-v1024:1024-G1";

static unsigned mapSpace(unsigned Space, bool Linkable) {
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
  renumberSpaces(
      M, [&](unsigned Space) { return mapSpace(Space, Options.Linkable); });
  setTriple(M, "spirv64-unknown-unknown");
  M.setDataLayout(SPIRLayout);
  return true;
}
