//===- ModuleImporter.cpp - Symbols, imported as they are reached ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ModuleImporter.h"
#include "FunctionImporter.h"
#include "ptx2spv/Import/Import.h"
#include "ptx2spv/Support/NVVM.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace ptx2spv;

void ModuleImporter::refuse(SMLoc Loc, const Twine &Message) {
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
  if (const auto *V = dyn_cast<ptx::Variable>(&S); V && V->InFunction)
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

/// Of two symbols with one name, the one with the higher claim keeps it. Hosts
/// ask for some by name, and shards know every variable in memory by it.
static int claimOf(const GlobalValue &G) {
  if (!G.hasLocalLinkage())
    return 3;
  const auto *Variable = dyn_cast<GlobalVariable>(&G);
  if (!Variable || Variable->getAddressSpace() == nvvm::Shared)
    return 0;
  return Variable->isExternallyInitialized() ? 2 : 1;
}

void ModuleImporter::name(GlobalValue &G, const ptx::Symbol &S,
                          bool IsDefined) {
  if (S.Name.starts_with("__ptx2spv_"))
    Diags.error(S.Loc, "names that start with '__ptx2spv_' are reserved");
  const auto *F = dyn_cast<ptx::Function>(&S);
  if (IsDefined && !(F && F->IsKernel))
    G.setLinkage(linkageOf(S));

  GlobalValue *Other = M.getNamedValue(S.Name);
  if (Other && (Renamed.contains(Other) || claimOf(*Other) < claimOf(G))) {
    G.takeName(Other);
    Other->setName(S.Name);
    Renamed.insert(Other);
    return;
  }
  if (Other)
    Renamed.insert(&G);
  if (Other && F && F->IsKernel)
    Diags.error(S.Loc,
                "another input also has a symbol named '" + S.Name + "'");
  G.setName(S.Name);
}

static void annotate(Function &F, const Twine &Key, unsigned Number) {
  LLVMContext &Context = F.getContext();
  Metadata *Fields[] = {ValueAsMetadata::get(&F),
                        MDString::get(Context, Key.str()),
                        ValueAsMetadata::get(ConstantInt::get(
                            Type::getInt32Ty(Context), Number))};
  F.getParent()
      ->getOrInsertNamedMetadata("nvvm.annotations")
      ->addOperand(MDNode::get(Context, Fields));
}

/// Our passes read the attribute, and llc the annotations.
static void addBounds(Function &F, StringRef Attribute,
                      const std::array<uint32_t, 3> &Extents) {
  if (!Extents[0])
    return;
  SmallVector<std::string> Numbers;
  for (auto [Axis, Given] : zip("xyz", Extents)) {
    unsigned Extent = std::max(Given, 1U);
    annotate(F, Attribute.split('.').second + Twine(Axis), Extent);
    Numbers.push_back(utostr(Extent));
  }
  F.addFnAttr(Attribute, join(Numbers, ","));
}

Function *ModuleImporter::declare(const ptx::Function &Source) {
  LLVMContext &Context = M.getContext();
  Function *F = Function::Create(signatureOf(Context, Source),
                                 GlobalValue::ExternalLinkage, "", M);
  name(*F, Source, Source.HasBody);
  F->setAttributes(attributesOf(Context, Source));
  std::string Target = "sm_" + utostr(Source.Parent->Target);
  if (Source.Parent->TargetSuffix)
    Target += Source.Parent->TargetSuffix;
  F->addFnAttr("target-cpu", Target);
  if (!Source.IsKernel || !Source.HasBody)
    return F;

  F->setCallingConv(CallingConv::PTX_Kernel);
  annotate(*F, "kernel", 1);
  addBounds(*F, nvvm::MaxThreadsAttr, Source.MaxThreads);
  addBounds(*F, nvvm::RequiredThreadsAttr, Source.RequiredThreads);
  if (Source.MinBlocks) {
    annotate(*F, "minctasm", Source.MinBlocks);
    F->addFnAttr(nvvm::MinBlocksAttr, utostr(Source.MinBlocks));
  }
  for (auto [Argument, Parameter] : zip(F->args(), Source.Parameters))
    Argument.setName(Parameter->Name);
  return F;
}

void ModuleImporter::define(const ptx::Function &Source, Function &F) {
  if (!Source.HasBody)
    return;
  if (any_of(Source.ClusterSize, [](uint32_t Extent) { return Extent > 1; }))
    refuse(Source.Loc, "'.reqnctapercluster' is valid PTX, but clusters of "
                       "more than one block are not supported");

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
    const ptx::Symbol *S = Undefined.front();
    if (const auto *F = dyn_cast<ptx::Function>(S))
      define(*F, *cast<Function>(Imported[S]));
    else
      define(cast<ptx::Variable>(*S), *cast<GlobalVariable>(Imported[S]));
  }
}

void ModuleImporter::importFrom(const ptx::Symbol &Root) {
  const auto *F = dyn_cast<ptx::Function>(&Root);
  Kernel = F && F->IsKernel ? F : nullptr;
  get(Root);
  defineReached();
}

void ModuleImporter::finish() {
  if (!Debug)
    return;
  Debug->finalize();
  M.addModuleFlag(Module::Warning, "Debug Info Version",
                  DEBUG_METADATA_VERSION);
}

std::unique_ptr<Module> ptx2spv::importPTX(ArrayRef<const ptx::Symbol *> Roots,
                                           LLVMContext &Context,
                                           DiagnosticEngine &Diags,
                                           Locations Wanted) {
  auto M = std::make_unique<Module>("", Context);
  M->setTargetTriple(nvvm::Triple);
  M->setDataLayout(nvvm::DataLayout);

  unsigned EarlierErrors = Diags.errorCount();
  ModuleImporter Importer(*M, Diags, Wanted);
  for (const ptx::Symbol *Root : Roots)
    Importer.importFrom(*Root);
  Importer.finish();
  return Diags.errorCount() == EarlierErrors ? std::move(M) : nullptr;
}
