//===- Spine.cpp - The values of a linearised region ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Spine.h"
#include "ptx2spv/IR/Promote.h"
#include "ptx2spv/Import/RegisterRead.h"
#include "ptx2spv/Transforms/Utils/Frames.h"
#include "ptx2spv/Transforms/Utils/Variables.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace ptx2spv;

bool Spine::canHold(Instruction &I) {
  return matchSpecialRegister(I) ||
         (!isa<PHINode>(I) && !I.isTerminator() && !I.mayReadOrWriteMemory() &&
          isSafeToSpeculativelyExecute(&I));
}

AllocaInst *Spine::createVariable(Type *Ty, const Twine &Name) {
  auto *Variable = new AllocaInst(Ty, 0, Name, Kernel.getEntryBlock().begin());
  Variables[Variable] = nullptr;
  return Variable;
}

void Spine::demotePhis(BasicBlock &BB) {
  while (auto *Phi = dyn_cast<PHINode>(&BB.front()))
    if (AllocaInst *Variable = DemotePHIToStack(Phi))
      Variables[Variable] = &BB;
}

/// Moves to the spine what other stretches need and all threads can compute.
void Spine::hoist(const DominatorTree &Dominators) {
  SetVector<Instruction *> Movable;
  for (BasicBlock *BB : make_first_range(Guards))
    for (Instruction &I : *BB)
      if (canHold(I) && all_of(I.operand_values(), [&](Value *V) {
            auto *Operand = dyn_cast<Instruction>(V);
            return !Operand || !Guards.contains(Operand->getParent()) ||
                   Movable.contains(Operand);
          }))
        Movable.insert(&I);

  SetVector<Instruction *> Moved;
  for (Instruction *I : reverse(Movable))
    if (any_of(I->uses(), [&](Use &U) {
          return Moved.contains(cast<Instruction>(U.getUser())) ||
                 !Dominators.dominates(I->getParent(), blockOf(U));
        }))
      Moved.insert(I);
  for (Instruction *I : reverse(Moved))
    I->moveBefore(Guards[I->getParent()]->getTerminator());
}

void Spine::repair() {
  DominatorTree Dominators(Kernel);
  hoist(Dominators);
  spillLostValues(
      SmallVector<BasicBlock *>(make_pointer_range(Kernel)), Dominators,
      [&](IRBuilderBase &B, Instruction &I, ArrayRef<Use *>) -> Restorer {
        AllocaInst *Variable = createVariable(I.getType());
        Variables[Variable] = I.getParent();
        B.CreateStore(&I, Variable);
        return [Variable](IRBuilderBase &At) {
          return At.CreateLoad(Variable->getAllocatedType(), Variable);
        };
      });
  // Otherwise a value would seem to be needed in the next turn of each loop.
  for (auto [Variable, Holder] : Variables)
    if (BasicBlock *Start = Scopes.lookup(Holder))
      new StoreInst(UndefValue::get(Variable->getAllocatedType()), Variable,
                    Start->getFirstInsertionPt());
  promoteVariables(to_vector(make_first_range(Variables)), Dominators);
}
