//===- References.cpp - Which symbols name which --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Utils/References.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

References::References(Module &M) {
  // Use lists give this without a look at every instruction.
  SetVector<Constant *> Named;
  for (GlobalValue &G : M.global_values())
    Named.insert(&G);
  for (size_t Next = 0; Next != Named.size(); ++Next) {
    Constant *C = Named[Next], *Previous = nullptr;
    for (User *U : C->users()) {
      auto *I = dyn_cast<Instruction>(U);
      Constant *Holder = I ? I->getFunction() : cast<Constant>(U);
      if (std::exchange(Previous, Holder) == Holder)
        continue;
      NamedBy[Holder].push_back(C);
      Named.insert(Holder);
    }
  }
}

void References::addReached(SetVector<Constant *> &Found) const {
  for (size_t Next = 0; Next != Found.size(); ++Next)
    if (auto Named = NamedBy.find(Found[Next]); Named != NamedBy.end())
      Found.insert(Named->second.begin(), Named->second.end());
}

static bool isRoot(GlobalValue &G, bool KeepExports, Unreached What) {
  auto *F = dyn_cast<Function>(&G);
  auto *Variable = dyn_cast<GlobalVariable>(&G);
  if ((F && marks::FunctionAddress.get(*F)) ||
      (Variable && marks::Pinned.isOn(*Variable)))
    return true;
  if (G.isDeclaration())
    return false;
  if (F)
    return isKernel(*F) || isExported(*F, KeepExports);
  return !Variable || What == Unreached::Functions ||
         Variable->isExternallyInitialized() || !G.isDiscardableIfUnused();
}

bool ptx2spv::eraseUnreached(Module &M, bool KeepExports, Unreached What) {
  SetVector<Constant *> Live;
  for (GlobalValue &G : M.global_values())
    if (isRoot(G, KeepExports, What))
      Live.insert(&G);
  References(M).addReached(Live);

  SmallVector<GlobalObject *> Dead;
  for (GlobalObject &G : concat<GlobalObject>(M.functions(), M.globals())) {
    if (Live.contains(&G))
      continue;
    if (auto *F = dyn_cast<Function>(&G))
      F->dropAllReferences();
    else
      cast<GlobalVariable>(G).setInitializer(nullptr);
    Dead.push_back(&G);
  }
  for (GlobalObject *G : Dead) {
    G->removeDeadConstantUsers();
    G->eraseFromParent();
  }
  return !Dead.empty();
}
