//===- SpaceInference.cpp - The space that an address is in ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpaceInference.h"
#include "ptx2spv/IR/NVVM.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace ptx2spv;

bool ptx2spv::isChoice(const Use &U) {
  return isa<PHINode, FreezeInst>(U.getUser()) ||
         (isa<SelectInst>(U.getUser()) && U.getOperandNo() != 0);
}

bool ptx2spv::haveSameAddresses(unsigned Space, unsigned Other) {
  auto IsFlat = [](unsigned S) {
    return S == nvvm::Generic || S == nvvm::Global;
  };
  return Space == Other || (IsFlat(Space) && IsFlat(Other));
}

static unsigned merge(unsigned Space, unsigned Other) {
  if (Space == Other)
    return Space;
  return haveSameAddresses(Space, Other) ? nvvm::Generic : NoSpace;
}

SpaceMap ptx2spv::inferSpaces(SpaceMap Spaces,
                              function_ref<bool(const Use &)> IsInput,
                              function_ref<bool(unsigned)> FitsNull) {
  SmallVector<Value *> Worklist(make_first_range(Spaces));
  auto Propagate = [&] {
    while (!Worklist.empty()) {
      Value *V = Worklist.pop_back_val();
      unsigned Space = Spaces.lookup(V);
      for (Use &U : V->uses()) {
        if (!IsInput(U))
          continue;
        auto [It, IsNew] = Spaces.insert({U.getUser(), Space});
        unsigned Merged = merge(It->second, Space);
        if (IsNew || Merged != It->second)
          Worklist.push_back(U.getUser());
        It->second = Merged;
      }
    }
  };

  // First assume that the inputs which no origin reaches would agree.
  Propagate();
  for (auto &[V, Space] : Spaces) {
    if (!isa<User>(V))
      continue;
    for (Use &U : cast<User>(V)->operands()) {
      if (!IsInput(U) || Spaces.contains(U) || isa<UndefValue>(U))
        continue;
      auto *C = dyn_cast<Constant>(U);
      if (Space != NoSpace && !(C && C->isNullValue() && FitsNull(Space))) {
        Space = NoSpace;
        Worklist.push_back(V);
      }
    }
  }
  Propagate();
  Spaces.remove_if([](const auto &Entry) { return Entry.second == NoSpace; });
  return Spaces;
}
