//===- Finalize.cpp - Names, linkage, attributes and the version ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The Khronos translator and the devices find built-ins by name, so a function
// named `_Z4sqrtf` would replace one: each function that is not a kernel or an
// export gets a reserved prefix. This comes after the last refusal, whose
// messages need the user's names.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/LLVMVersion.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ValueSymbolTable.h"

using namespace llvm;
using namespace ptx2spv;

/// The attributes of a parameter that SPIR-V has without an extension, and
/// that every consumer reads.
static AttributeSet keepParameterAttributes(LLVMContext &Context,
                                            AttributeSet All) {
  AttrBuilder Kept(Context);
  for (Attribute A : All)
    if (!A.isStringAttribute() &&
        is_contained({Attribute::ByVal, Attribute::Alignment,
                      Attribute::NoAlias, Attribute::StackAlignment},
                     A.getKindAsEnum()))
      Kept.addAttribute(A);
  return AttributeSet::get(Context, Kept);
}

static void finalizeAttributes(Function &F) {
  LLVMContext &Context = F.getContext();
  AttributeList Old = F.getAttributes();
  SmallVector<AttributeSet> Parameters;
  for (unsigned Index : seq<unsigned>(F.arg_size()))
    Parameters.push_back(
        keepParameterAttributes(Context, Old.getParamAttrs(Index)));
  F.setAttributes(
      AttributeList::get(Context, Old.getFnAttrs(), {}, Parameters));
  F.removeFnAttr(Attribute::OptimizeNone);
}

/// Weak and link-once definitions would need an extension.
static void finalizeLinkage(GlobalObject &G, bool IsVisible) {
  G.setComdat(nullptr);
  G.setVisibility(GlobalValue::DefaultVisibility);
  G.setLinkage(IsVisible ? GlobalValue::ExternalLinkage
                         : GlobalValue::InternalLinkage);
}

static void finalizeFunction(Function &F, bool Linkable) {
  bool IsVisible = isKernel(F) || isExported(F, Linkable);
  finalizeLinkage(F, IsVisible);
  finalizeAttributes(F);
  F.setCallingConv(isKernel(F) ? CallingConv::SPIR_KERNEL
                               : CallingConv::SPIR_FUNC);
  // Only a kernel's parameters are ever looked up by name.
  if (ValueSymbolTable *Names = F.getValueSymbolTable())
    for (ValueName &Name : make_early_inc_range(*Names))
      if (!isKernel(F) || !isa<Argument>(Name.second))
        Name.second->setName("");
  if (!IsVisible && !F.getName().starts_with(ReservedPrefix))
    F.setName(ReservedPrefix + F.getName().str());
}

static void finalizeCalls(Function &Callee) {
  for (CallInst *Call : callsOf(Callee)) {
    Call->setCallingConv(CallingConv::SPIR_FUNC);
    Call->setTailCall(false);
  }
}

static bool needsVersion13(Function &F) {
  StringRef Name = spirv::builtinName(F);
  return Name.starts_with("GroupNonUniform") ||
         (Name.starts_with("BuiltInSubgroup") && Name.contains("Mask"));
}

static bool fixesSubGroupSize(Function &F) {
  return F.hasMetadata(spirv::RequiredSubGroupSize);
}

/// Drivers need only take 1.0. The translator exits if it is given too little.
static StringRef lowestVersion(Module &M) {
  if (any_of(M, needsVersion13))
    return "1.3";
  return !M.debug_compile_units().empty() || any_of(M, fixesSubGroupSize)
             ? "1.1"
             : "1.0";
}

bool FinalizePass::lower(Module &M, ModuleAnalysisManager &) {
  for (Function &F : M) {
    if (F.isIntrinsic())
      continue;
    finalizeCalls(F);
    if (spirv::builtinName(F).empty())
      finalizeFunction(F, Options.Linkable);
  }
  for (GlobalVariable &Variable : M.globals())
    finalizeLinkage(Variable, !Variable.hasLocalLinkage());
  setTriple(M, "spirv64v" + lowestVersion(M) + "-unknown-unknown");
  return true;
}
