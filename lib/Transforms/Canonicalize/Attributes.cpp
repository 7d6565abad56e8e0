//===- Attributes.cpp - Forget what the optimiser inferred ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Later stages give functions new effects and new exits, and turn one thread's
// memory into another's, so `memory(none)`, `noreturn`, `noalias` and their
// kind would become false.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Legalize.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

static bool isKept(Attribute A) {
  return A.isStringAttribute() ||
         is_contained({Attribute::AlwaysInline, Attribute::NoInline,
                       Attribute::Convergent, Attribute::NoUnwind,
                       Attribute::ByVal, Attribute::Alignment,
                       Attribute::StackAlignment},
                      A.getKindAsEnum());
}

static AttributeList filter(LLVMContext &Context, AttributeList All) {
  AttributeList Kept = All;
  for (unsigned Index : All.indexes()) {
    AttributeMask Dropped;
    // A parameter that is never written stays so.
    bool IsByValue = All.hasAttributeAtIndex(Index, Attribute::ByVal);
    for (Attribute A : All.getAttributes(Index))
      if (!isKept(A) && !(IsByValue && A.hasAttribute(Attribute::ReadOnly)))
        Dropped.addAttribute(A);
    Kept = Kept.removeAttributesAtIndex(Context, Index, Dropped);
  }
  return Kept;
}

static void simplifyFunction(Function &F) {
  // Without optimisation, Clang marks every function so.
  if (F.hasOptNone())
    F.removeFnAttr(Attribute::NoInline);
  F.setAttributes(filter(F.getContext(), F.getAttributes()));
  if (!isKernel(F))
    F.setCallingConv(CallingConv::C);
  F.setPersonalityFn(nullptr);
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I); Call && !Call->isInlineAsm()) {
      Call->setAttributes(filter(F.getContext(), Call->getAttributes()));
      Call->setCallingConv(CallingConv::C);
      Call->setTailCall(false);
    }
}

bool AttributesPass::lower(Module &M, ModuleAnalysisManager &) {
  dropHints(M);
  for (Function &F : M)
    if (!F.isIntrinsic())
      simplifyFunction(F);
  return true;
}
