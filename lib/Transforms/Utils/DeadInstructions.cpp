//===- DeadInstructions.cpp - Remove unused results -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM's utilities for this keep each candidate in a value handle, which costs
// more than erasing it. Here an instruction is listed when its last use goes,
// and so only once.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Utils/DeadInstructions.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Function.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

static bool isDead(Instruction &I) {
  return I.use_empty() && !isa<StoreInst, BranchInst>(I) &&
         wouldInstructionBeTriviallyDead(&I);
}

static bool eraseWithInputs(SmallVector<Instruction *> Dead) {
  bool Changed = !Dead.empty();
  while (!Dead.empty()) {
    Instruction *I = Dead.pop_back_val();
    for (Use &Operand : I->operands()) {
      auto *Source = dyn_cast<Instruction>(Operand);
      Operand = nullptr;
      if (Source && isDead(*Source))
        Dead.push_back(Source);
    }
    I->eraseFromParent();
  }
  return Changed;
}

bool ptx2spv::removeDeadInstructions(Function &F) {
  SmallVector<Instruction *> Dead;
  for (BasicBlock &Block : F)
    for (Instruction &I : Block)
      if (isDead(I))
        Dead.push_back(&I);
  return eraseWithInputs(std::move(Dead));
}

bool ptx2spv::removeDeadInstructions(ArrayRef<Value *> Suspects) {
  SmallVector<Instruction *> Dead;
  for (Value *V : Suspects)
    if (auto *I = dyn_cast_or_null<Instruction>(V); I && isDead(*I))
      Dead.push_back(I);
  // The order in which they go leaves no trace.
  sort(Dead);
  Dead.erase(unique(Dead), Dead.end());
  return eraseWithInputs(std::move(Dead));
}

bool ptx2spv::hasEffect(Instruction &Read) {
  SmallSetVector<User *, 8> Users;
  Users.insert(Read.user_begin(), Read.user_end());
  for (size_t I = 0; I != Users.size(); ++I) {
    auto *User = cast<Instruction>(Users[I]);
    if (User->mayReadOrWriteMemory() || User->isTerminator() ||
        isa<CallInst>(User))
      return true;
    Users.insert(User->user_begin(), User->user_end());
  }
  return false;
}
