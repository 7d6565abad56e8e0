//===- Admit.cpp - IR that we did not make --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Passes speak to each other through attributes, metadata and names, and the
// Khronos translator reads others. Input may spell any of them. So only those
// that NVPTX gives a meaning come in, and a new marker needs no entry here:
//
//   define ptx_kernel void @k() "target-cpu"="sm_80" "ptx2spv-dynamic-shared"
//     ->   define ptx_kernel void @k() "target-cpu"="sm_80"
//
// A PTX call loses its marker too, and is then checked as users' inline PTX is.
// Only line tables remain of the debug information. Short pointers leave memory
// here, since the module's layout is computed before any pass runs.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Admit.h"
#include "Sizes.h"
#include "TextureVariables.h"
#include "ptx2spv/IR/LLVMVersion.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/IR/Refusal.h"
#include "ptx2spv/IR/Scopes.h"
#include "ptx2spv/Transforms/ShortPointers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

static constexpr StringLiteral StringAttributes[] = {
    "target-cpu",
    "denormal-fp-math",
    "denormal-fp-math-f32",
    marks::MaxThreads.Name,
    marks::RequiredThreads.Name,
    marks::MinBlocks.Name,
    marks::ClusterSize.Name,
    marks::BlocksAreClusters.Name};
static constexpr StringLiteral NamedMetadata[] = {
    "llvm.dbg.cu", "llvm.module.flags", nvvm::Annotations};
static constexpr StringLiteral ModuleFlags[] = {"Debug Info Version",
                                                "nvvm-reflect-ftz"};

static void admitNamedMetadata(Module &M) {
  SmallVector<Module::ModuleFlagEntry> Flags;
  M.getModuleFlagsMetadata(Flags);
  if (NamedMDNode *Node = M.getModuleFlagsMetadata())
    Node->clearOperands();
  for (auto [Behavior, Key, Value] : Flags)
    if (is_contained(ModuleFlags, Key->getString()) &&
        mdconst::dyn_extract_or_null<ConstantInt>(Value))
      M.addModuleFlag(Behavior, Key->getString(), Value);

  for (NamedMDNode &Node : make_early_inc_range(M.named_metadata()))
    if (!is_contained(NamedMetadata, Node.getName()))
      Node.eraseFromParent();
}

static AttributeList admitted(LLVMContext &Context, AttributeList All) {
  AttributeList Kept = All;
  for (unsigned Index : All.indexes()) {
    AttributeMask Dropped;
    for (Attribute A : All.getAttributes(Index))
      if (A.isStringAttribute() &&
          (Index != AttributeList::FunctionIndex ||
           !is_contained(StringAttributes, A.getKindAsString())))
        Dropped.addAttribute(A);
    Kept = Kept.removeAttributesAtIndex(Context, Index, Dropped);
  }
  return Kept;
}

static void admitBody(Function &F) {
  LLVMContext &Context = F.getContext();
  // `--emit=nvvm` says so of the copy of a kernel's parameter, for `isspacep`.
  unsigned HoldsParameter = Context.getMDKindID(marks::HoldsParameter.Name);
  for (Instruction &I : instructions(F)) {
    if (isa<AllocaInst>(I))
      I.dropUnknownNonDebugMetadata(HoldsParameter);
    else if (auto *Call = dyn_cast<CallBase>(&I);
             Call && Call->isIndirectCall())
      I.dropUnknownNonDebugMetadata(LLVMContext::MD_callees);
    else if (I.hasMetadataOtherThanDebugLoc())
      I.dropUnknownNonDebugMetadata(LLVMContext::MD_nontemporal);
    if (auto *Call = dyn_cast<CallBase>(&I))
      Call->setAttributes(admitted(Context, Call->getAttributes()));
  }
}

static bool areExtents(StringRef List) {
  SmallVector<StringRef> Sizes(split(List, ','));
  return !Sizes.empty() && Sizes.size() <= 3 &&
         all_of(Sizes, [](StringRef Text) {
           unsigned Size;
           return to_integer(Text.trim(), Size, 10);
         });
}

static void noteUnfit(Function &F, const Twine &Reason,
                      StringMap<std::string> &Unfit) {
  if (!F.hasName())
    F.setName("unfit$");
  Unfit.try_emplace(F.getName(), Reason.str());
}

static void reject(Function &F, const Twine &Reason,
                   StringMap<std::string> *Unfit) {
  if (Unfit)
    noteUnfit(F, "in '" + F.getName() + "', " + Reason, *Unfit);
  else
    refuse(F, Reason);
}

static void checkExtents(Function &F, StringRef Name,
                         StringMap<std::string> *Unfit) {
  if (!F.hasFnAttribute(Name) ||
      areExtents(F.getFnAttribute(Name).getValueAsString()))
    return;
  reject(F, "'" + Name + "' must be up to three sizes, as in \"16,16\"", Unfit);
  F.removeFnAttr(Name);
}

/// Replaces \p F with an empty function, which has parameters only if
/// \p KeepsSignature.
static void discard(Function &F, bool KeepsSignature) {
  LLVMContext &Context = F.getContext();
  Function *Empty = Function::Create(
      KeepsSignature ? F.getFunctionType()
                     : FunctionType::get(Type::getVoidTy(Context), false),
      F.getLinkage(), F.getAddressSpace());
  insertFunction(*F.getParent(), F.getIterator(), *Empty);
  Empty->takeName(&F);
  Empty->setCallingConv(F.getCallingConv());
  // Which indirect calls can reach it depends on `byval`.
  if (KeepsSignature)
    Empty->setAttributes(F.getAttributes());
  for (auto [Old, New] : zip(F.args(), Empty->args()))
    New.takeName(&Old);
  new UnreachableInst(Context, BasicBlock::Create(Context, "", Empty));
  F.deleteBody();
  F.replaceAllUsesWith(Empty);
  F.eraseFromParent();
}

static void admitFunction(Function &F, StringMap<std::string> *Unfit) {
  for (auto Mark :
       {marks::MaxThreads, marks::RequiredThreads, marks::ClusterSize})
    checkExtents(F, Mark.Name, Unfit);
  F.setAttributes(admitted(F.getContext(), F.getAttributes()));
  F.eraseMetadataIf(
      [](unsigned Kind, MDNode *) { return Kind != LLVMContext::MD_dbg; });
  if (isKernel(F))
    F.setCallingConv(CallingConv::PTX_Kernel);
  admitBody(F);
}

/// Refuses code that a loader would have to run.
static void checkStartUp(Module &M) {
  if (!M.ifunc_empty())
    refuse(M, "indirect functions (ifunc) are not supported");
  for (StringRef Name : {"llvm.global_ctors", "llvm.global_dtors"})
    if (GlobalVariable *List = M.getNamedGlobal(Name);
        List && List->hasInitializer() &&
        !List->getInitializer()->isNullValue())
      refuse(*List,
             "constructors and destructors of variables are not supported");
}

bool ptx2spv::admitModule(Module &M, StringMap<std::string> *Unfit) {
  if (!marks::UpstreamScopes.isOn(M))
    for (Function &F : M)
      importScopes(F);
  admitNamedMetadata(M);
  marks::UpstreamScopes.set(M);
  auto Discard = [&](Function &F, const Twine &Reason, bool KeepsSignature) {
    // Without its parameters, nothing says which kernels could call it.
    if (!KeepsSignature &&
        F.hasAddressTaken(nullptr, /*IgnoreCallbackUses=*/false,
                          /*IgnoreAssumeLikeCalls=*/true,
                          /*IngoreLLVMUsed=*/true))
      refuse(M, Reason);
    noteUnfit(F, Reason, *Unfit);
    discard(F, KeepsSignature);
  };
  if (!(Unfit ? checkSizes(M, Discard) : checkSizes(M)))
    return false;
  checkStartUp(M);
  defineTextureVariables(M);
  if (any_of(M.debug_compile_units(), [](DICompileUnit *Unit) {
        return Unit->getEmissionKind() == DICompileUnit::FullDebug;
      }))
    stripNonLineTableDebugInfo(M);
  for (Function &F : M)
    admitFunction(F, Unfit);
  storeShortPointersAsIntegers(
      M, M.getDataLayout(),
      [&](Function &F, const Twine &Reason) { reject(F, Reason, Unfit); });
  for (GlobalVariable &Variable : M.globals()) {
    Variable.setAttributes({});
    Variable.clearMetadata();
  }
  for (GlobalObject &Symbol : M.global_objects())
    Symbol.setSection("");
  // The Khronos translator knows images and their kind by the name of a struct.
  for (StructType *Struct : M.getIdentifiedStructTypes())
    if (Struct->getName().contains("opencl") ||
        Struct->getName().contains("spirv"))
      Struct->setName("");
  for (GlobalValue &Symbol : M.global_values())
    if (Symbol.getName().starts_with("__ptx2spv"))
      refuse(M, "the name '" + Symbol.getName() + "' is reserved");
  return !isRefused(M);
}
