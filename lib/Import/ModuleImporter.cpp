//===- ModuleImporter.cpp - Symbols, imported as they are reached ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ModuleImporter.h"
#include "FunctionImporter.h"
#include "ptx2spv/IR/Incomplete.h"
#include "ptx2spv/IR/LLVMVersion.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Import/Import.h"
#include "ptx2spv/Layout/ModulePart.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace ptx2spv;

void ModuleImporter::refuse(SMLoc Loc, const Twine &Message) {
  CanGoOn = false;
  report(Loc, Message);
}

void ModuleImporter::omit(SMLoc Loc, const Twine &Message) {
  markIncomplete(M);
  report(Loc, Message);
}

void ModuleImporter::report(SMLoc Loc, const Twine &Message) {
  if (Kernel)
    Diags.error(Loc, Message + " (in kernel '" + Kernel->Name + "')");
  else
    Diags.error(Loc, Message);
}

Constant *ModuleImporter::get(const ptx::Symbol &Used) {
  const ptx::Symbol &S = Used.resolved();
  if (GlobalObject *Known = Imported.lookup(&S))
    return Known;
  Undefined.push_back(&S);
  if (const auto *F = dyn_cast<ptx::Function>(&S))
    return Imported[&S] = declare(*F);
  return Imported[&S] = declare(cast<ptx::Variable>(S));
}

static GlobalValue::LinkageTypes linkageOf(const ptx::Symbol &S) {
  if (const auto *V = dyn_cast<ptx::Variable>(&S);
      V && (V->InFunction || V->looksLikeLiteral()))
    return GlobalValue::PrivateLinkage;
  switch (S.Link) {
  case ptx::Linkage::Internal:
    return GlobalValue::InternalLinkage;
  case ptx::Linkage::Weak:
  case ptx::Linkage::Common:
    return GlobalValue::WeakAnyLinkage;
  case ptx::Linkage::Visible:
  case ptx::Linkage::Extern:
    return GlobalValue::ExternalLinkage;
  }
  llvm_unreachable("unknown linkage");
}

void ModuleImporter::name(GlobalValue &G, const ptx::Symbol &S,
                          bool IsDefined) {
  if (S.Name.starts_with(ReservedPrefix))
    refuse(S.Loc, "names that start with '__ptx2spv_' are reserved");
  const auto *F = dyn_cast<ptx::Function>(&S);
  if (IsDefined && !(F && F->IsKernel))
    G.setLinkage(linkageOf(S));
  if (!Part)
    return G.setName(S.Name);

  const ModuleLayout &Layout = Part->layout();
  const LayoutSymbol *Known = Layout.find(S);
  if (auto *Variable = dyn_cast<GlobalVariable>(&G))
    Variables.emplace_back(Known ? Known : Layout.find(*Defining), Variable);
  if (Known)
    return G.setName(Known->Name);
  // A function's own shared variable must leave the layout its names.
  std::string Name = S.Name.str();
  while (Layout.find(Name) || M.getNamedValue(Name))
    Name = (S.Name + Twine(++NameSuffix)).str();
  G.setName(Name);
}

/// A table may hold the address of a function that nothing here can call.
bool ModuleImporter::isDefinedHere(const ptx::Function &F) const {
  return F.HasBody && (!Part || Part->contains(Part->layout().find(F)));
}

static void annotate(GlobalObject &G, const Twine &Key, unsigned Number) {
  LLVMContext &Context = G.getContext();
  Metadata *Fields[] = {ValueAsMetadata::get(&G),
                        MDString::get(Context, Key.str()),
                        ValueAsMetadata::get(ConstantInt::get(
                            Type::getInt32Ty(Context), Number))};
  G.getParent()
      ->getOrInsertNamedMetadata(nvvm::Annotations)
      ->addOperand(MDNode::get(Context, Fields));
}

/// Our passes read the attribute, and llc the annotations.
static void addBounds(Function &F, Mark<Function, Dim3> Bound, StringRef Key,
                      std::array<uint32_t, 3> Sizes) {
  if (!Sizes[0])
    return;
  for (auto [Axis, Size] : zip("xyz", Sizes)) {
    Size = std::max(Size, 1U);
    annotate(F, Key + Twine(Axis), Size);
  }
  Bound.set(F, {Sizes[0], Sizes[1], Sizes[2]});
}

Function *ModuleImporter::declare(const ptx::Function &Source) {
  LLVMContext &Context = M.getContext();
  Function *F = Function::Create(signatureOf(Context, Source),
                                 GlobalValue::ExternalLinkage, "", M);
  name(*F, Source, isDefinedHere(Source));
  F->setAttributes(attributesOf(Context, Source));
  std::string Target = "sm_" + utostr(Source.Parent->Target);
  if (Source.Parent->TargetSuffix)
    Target += Source.Parent->TargetSuffix;
  F->addFnAttr("target-cpu", Target);
  if (!Source.IsKernel || !Source.HasBody)
    return F;

  F->setCallingConv(CallingConv::PTX_Kernel);
  annotate(*F, "kernel", 1);
  addBounds(*F, marks::MaxThreads, "maxntid", Source.MaxThreads);
  addBounds(*F, marks::RequiredThreads, "reqntid", Source.RequiredThreads);
  addBounds(*F, marks::ClusterSize, "cluster_dim_", Source.ClusterSize);
  if (Source.Tuning.contains(".blocksareclusters"))
    marks::BlocksAreClusters.set(*F);
  if (Source.MinBlocks) {
    annotate(*F, "minctasm", Source.MinBlocks);
    marks::MinBlocks.set(*F, Source.MinBlocks);
  }
  for (auto [Argument, Parameter] : zip(F->args(), Source.Parameters))
    Argument.setName(Parameter->Name);
  return F;
}

void ModuleImporter::define(const ptx::Function &Source, Function &F) {
  if (!isDefinedHere(Source))
    return;

  SourceMgr &Sources = Diags.sources();
  unsigned Buffer = Sources.FindBufferContainingLoc(Source.Loc);
  unsigned Line = Source.Line.Number;
  bool IsFirst = !Debug;
  if (IsFirst)
    Debug.emplace(M);
  DIFile *File = Debug->createFile(
      Sources.getMemoryBuffer(Buffer)->getBufferIdentifier(), "");
  if (IsFirst)
    Debug->createCompileUnit(dwarf::DW_LANG_C, File, "ptx2spv",
                             /*isOptimized=*/true, "", 0, "",
                             DICompileUnit::LineTablesOnly);
  F.setSubprogram(Debug->createFunction(
      File, Source.Name, "", File, Line,
      Debug->createSubroutineType(Debug->getOrCreateTypeArray({})), Line,
      DINode::FlagZero, DISubprogram::SPFlagDefinition));

  if (const ptx::Function *Whole = Bodies.read(Source))
    FunctionImporter(*this, *Whole, F).importBody(Wanted);
  else
    refuse(Source.Loc, "internal error: this body could not be read again");
}

void ModuleImporter::defineReached() {
  for (; !Undefined.empty(); Undefined.pop_front()) {
    const ptx::Symbol *S = Defining = Undefined.front();
    if (const auto *F = dyn_cast<ptx::Function>(S))
      define(*F, *cast<Function>(Imported[S]));
    else
      define(cast<ptx::Variable>(*S), *cast<GlobalVariable>(Imported[S]));
  }
}

/// Puts them in the input's order, which no choice of kernels changes.
void ModuleImporter::describeVariables() {
  stable_sort(Variables, [](const auto &First, const auto &Second) {
    return First.first->Position < Second.first->Position;
  });
  for (auto [S, G] : Variables) {
    M.removeGlobalVariable(G);
    M.insertGlobalVariable(G);
    G->setConstant(S->IsReadOnly);
    if (G->hasPrivateLinkage())
      G->setExternallyInitialized(false);
    if (S->IsManaged)
      annotate(*G, "managed", 1);
  }
}

void ModuleImporter::importPart() {
  for (const LayoutSymbol *S : Part->members()) {
    if (Part->isRoot(S)) {
      Kernel = S->isKernel() ? cast<ptx::Function>(S->Source) : nullptr;
      get(*S->Source);
    } else if (S->isGroup()) {
      for (const LayoutSymbol *Member : S->Needs)
        get(*Member->Source);
    }
    defineReached();
  }
  describeVariables();
  if (!Debug)
    return;
  Debug->finalize();
  M.addModuleFlag(Module::Warning, "Debug Info Version",
                  DEBUG_METADATA_VERSION);
}

std::unique_ptr<Module> ptx2spv::importPTX(const ModulePart &Part,
                                           LLVMContext &Context,
                                           DiagnosticEngine &Diags,
                                           Locations Wanted) {
  auto M = std::make_unique<Module>("", Context);
  setTriple(*M, nvvm::Triple);
  M->setDataLayout(nvvm::DataLayout);

  ModuleImporter Importer(*M, Diags, Wanted, &Part);
  Importer.importPart();
  return Importer.canGoOn() ? std::move(M) : nullptr;
}
