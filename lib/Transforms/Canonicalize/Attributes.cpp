//===- Attributes.cpp - Forget what the optimiser inferred ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Later stages give functions new effects and new exits, and turn one thread's
// memory into another's, so `memory(none)`, `noreturn`, `noalias` and their
// kind would become false. Metadata that we did not write could mean something
// to the Khronos translator. Only line tables remain of the debug information.
//
//===----------------------------------------------------------------------===//

#include "../SPIRV/Legalize.h"
#include "Passes.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

static bool isKept(Attribute A) {
  if (!A.isStringAttribute())
    return is_contained({Attribute::AlwaysInline, Attribute::NoInline,
                         Attribute::Convergent, Attribute::NoUnwind,
                         Attribute::ByVal, Attribute::Alignment},
                        A.getKindAsEnum());
  StringRef Name = A.getKindAsString();
  return Name == "target-cpu" || Name.starts_with("nvvm.") ||
         Name.starts_with("ptx2spv") || Name.starts_with("denormal-fp-math");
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
  F.eraseMetadataIf(
      [](unsigned Kind, MDNode *) { return Kind != LLVMContext::MD_dbg; });

  const unsigned KeptMetadata[] = {LLVMContext::MD_nontemporal,
                                   F.getContext().getMDKindID("ptx2spv.param")};
  for (Instruction &I : instructions(F)) {
    if (I.hasMetadataOtherThanDebugLoc())
      I.dropUnknownNonDebugMetadata(KeptMetadata);
    if (auto *Call = dyn_cast<CallInst>(&I); Call && !Call->isInlineAsm()) {
      Call->setAttributes(filter(F.getContext(), Call->getAttributes()));
      Call->setCallingConv(CallingConv::C);
      Call->setTailCall(false);
    }
  }
}

bool AttributesPass::lower(Module &M, ModuleAnalysisManager &) {
  dropHints(M);
  if (any_of(M.debug_compile_units(), [](DICompileUnit *Unit) {
        return Unit->getEmissionKind() == DICompileUnit::FullDebug;
      }))
    stripNonLineTableDebugInfo(M);
  for (Function &F : M)
    if (!F.isIntrinsic())
      simplifyFunction(F);
  for (GlobalVariable &Variable : M.globals())
    Variable.clearMetadata();
  for (NamedMDNode &Node : make_early_inc_range(M.named_metadata()))
    if (StringRef Name = Node.getName(); Name != "llvm.dbg.cu" &&
                                         Name != "llvm.module.flags" &&
                                         !Name.starts_with("ptx2spv"))
      Node.eraseFromParent();
  return true;
}
