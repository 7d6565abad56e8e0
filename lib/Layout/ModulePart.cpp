//===- ModulePart.cpp - What one LLVM module holds ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Layout/ModulePart.h"
#include "ptx2spv/IR/Marks.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

static void markVariable(GlobalVariable &V, const LayoutSymbol &S) {
  if (S.Offset)
    marks::ContextOffset.set(V, *S.Offset);
  if (!S.Index)
    return;
  marks::VariableIndex.set(V, *S.Index);
  if (S.IsManaged)
    marks::Managed.set(V);
  // A host may write it between launches.
  V.setConstant(false);
}

void ModulePart::mark(Module &M) const {
  for (Function &F : M)
    if (const LayoutSymbol *S = Layout.find(F.getName()); S && S->Address)
      marks::FunctionAddress.set(F, S->Address);
  for (GlobalVariable &V : M.globals())
    if (const LayoutSymbol *S = Layout.find(V.getName()); S && contains(S))
      markVariable(V, *S);
  for (const LayoutSymbol *Group : Members)
    if (Group->isGroup())
      for (const LayoutSymbol *S : Group->Needs)
        if (GlobalVariable *V = M.getNamedGlobal(S->Name))
          marks::Pinned.set(*V);
  marks::StatusIndex.set(M, Layout.statusIndex());
  marks::ContextEnd.set(M, Layout.contextEnd());
  marks::ContextAlignment.set(M, Layout.contextAlignment());
  marks::ConstantBytes.set(M, Layout.constantBytes());
  if (Layout.usesHeap())
    marks::HasHeap.set(M);
  if (Copies != VariableKernel::Yes)
    marks::OmitsVariableKernel.set(M);
}

ModulePart::ModulePart(const ModuleLayout &Layout,
                       ArrayRef<const LayoutSymbol *> Roots,
                       VariableKernel Copies)
    : Layout(Layout), Roots(Roots.begin(), Roots.end()), Copies(Copies) {
  size_t Next = 0;
  for (const LayoutSymbol *Root : Roots)
    for (Members.insert(Root); Next != Members.size(); ++Next)
      for (const LayoutSymbol *Needed : Members[Next]->Needs)
        Members.insert(Needed);
}

void ModulePart::eraseRest(Module &M) const {
  SmallVector<GlobalObject *> Rest;
  for (GlobalObject &G : M.global_objects())
    if (const LayoutSymbol *S = Layout.find(G.getName()); S && !contains(S))
      Rest.push_back(&G);
  for (GlobalObject *G : Rest) {
    if (auto *F = dyn_cast<Function>(G))
      F->deleteBody();
    else
      cast<GlobalVariable>(G)->setInitializer(nullptr);
    G->setLinkage(GlobalValue::ExternalLinkage);
    G->setComdat(nullptr);
  }
  // A table may still hold a function's address.
  for (GlobalObject *G : Rest) {
    G->removeDeadConstantUsers();
    if (G->use_empty())
      G->eraseFromParent();
  }
}
