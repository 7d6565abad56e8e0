//===- References.cpp - Which symbols name which --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/References.h"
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
