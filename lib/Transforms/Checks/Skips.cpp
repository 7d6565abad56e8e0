//===- Skips.cpp - Leaving out an access, without an exit -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An exit before a barrier puts the rest of the kernel under masks, and one at
// each access makes it many times slower. So in a simple kernel whose threads
// meet, control stays as it was:
//
//   v = load p   =>   if (wrong && what == none) what = site
//                     v = wrong ? 0 : load p
//   ret               if (what != none) report(what)
//
// A thread that goes on with zeros must still come to its end. So no loop may
// depend on memory, and nothing may print or trap.
//
//===----------------------------------------------------------------------===//

#include "Skips.h"
#include "ptx2spv/IR/Promote.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::checks;
using ptx::Opcode;

static constexpr uint64_t NoMistake = UINT64_MAX;

/// Adds the branches that choose among the inputs of a phi in \p Join.
static void addChoosers(BasicBlock &Join, const DominatorTree &Dominators,
                        SetVector<Instruction *> &Found) {
  BasicBlock *Fork = Dominators[&Join]->getIDom()->getBlock();
  SmallSetVector<BasicBlock *, 8> Between(pred_begin(&Join), pred_end(&Join));
  for (size_t Next = 0; Next != Between.size(); ++Next) {
    BasicBlock *BB = Between[Next];
    Found.insert(BB->getTerminator());
    if (BB != Fork)
      Between.insert(pred_begin(BB), pred_end(BB));
  }
}

static bool endsWhateverItReads(Function &Kernel) {
  DominatorTree Dominators(Kernel);
  LoopInfo Loops(Dominators);
  SetVector<Instruction *> Deciding;
  for (Loop *L : Loops.getLoopsInPreorder()) {
    SmallVector<BasicBlock *> Exiting;
    L->getExitingBlocks(Exiting);
    if (!L->getLoopLatch() || none_of(Exiting, [&](BasicBlock *BB) {
          return Dominators.dominates(BB, L->getLoopLatch());
        }))
      return false;
    for (BasicBlock *BB : Exiting)
      Deciding.insert(BB->getTerminator());
  }
  SmallPtrSet<BasicBlock *, 8> Joins;
  for (size_t Next = 0; Next != Deciding.size(); ++Next) {
    Instruction *I = Deciding[Next];
    if (I->mayReadFromMemory())
      return false;
    if (isa<PHINode>(I) && !Loops.isLoopHeader(I->getParent()) &&
        Joins.insert(I->getParent()).second)
      addChoosers(*I->getParent(), Dominators, Deciding);
    for (Value *Operand : I->operand_values())
      if (auto *Input = dyn_cast<Instruction>(Operand))
        Deciding.insert(Input);
  }
  return true;
}

bool Skips::suit(const KernelFunctions &Own) {
  auto IsSimple = [](Instruction &I) {
    if (isMeeting(I))
      return !PTXCall::match(I)->Op.has(ptx::Mod::Cluster);
    return !isa<UnreachableInst>(I) &&
           (!isa<CallInst>(I) || !I.mayReadOrWriteMemory() ||
            I.isLifetimeStartOrEnd() || PTXCall::is(I, Opcode::Mma));
  };
  Function &Kernel = *Own.front();
  return Own.size() == 1 && any_of(instructions(Kernel), isMeeting) &&
         all_of(instructions(Kernel), IsSimple) && endsWhateverItReads(Kernel);
}

Skips::Skips(Function &Kernel) : Kernel(Kernel) {
  IRBuilder<> B(&startOf(Kernel));
  FirstWhat = B.CreateAlloca(B.getInt64Ty());
  FirstWhere = B.CreateAlloca(B.getInt64Ty());
}

static void runUnless(Value *Condition, Instruction &Access) {
  BasicBlock *Head = Access.getParent();
  Instruction *Else =
      SplitBlockAndInsertIfElse(Condition, &Access, /*Unreachable=*/false);
  BasicBlock *Tail = Access.getParent();
  Access.moveBefore(*Else->getParent(), Else->getIterator());
  if (Access.use_empty())
    return;
  PHINode *Result = PHINode::Create(Access.getType(), 2, "", Tail->begin());
  Access.replaceAllUsesWith(Result);
  Result->addIncoming(Constant::getNullValue(Access.getType()), Head);
  Result->addIncoming(&Access, Else->getParent());
}

void Skips::skipIf(IRBuilderBase &B, Value *Condition, Value *What,
                   Value *Where, ArrayRef<Instruction *> Accesses) {
  Value *Earlier = B.CreateLoad(B.getInt64Ty(), FirstWhat);
  Value *IsFirst =
      B.CreateAnd(Condition, B.CreateICmpEQ(Earlier, B.getInt64(NoMistake)));
  B.CreateStore(B.CreateSelect(IsFirst, What, Earlier), FirstWhat);
  Earlier = B.CreateLoad(B.getInt64Ty(), FirstWhere);
  B.CreateStore(B.CreateSelect(IsFirst, Where, Earlier), FirstWhere);
  for (Instruction *Access : reverse(Accesses))
    runUnless(Condition, *Access);
}

void Skips::finish(Sites &Table) {
  if (!FirstWhat->use_empty()) {
    IRBuilder<> B(&startOf(Kernel));
    B.CreateStore(B.getInt64(NoMistake), FirstWhat);
    B.CreateStore(B.getInt64(0), FirstWhere);
    SmallVector<Instruction *> Returns;
    for (BasicBlock &BB : Kernel)
      if (isa<ReturnInst>(BB.back()))
        Returns.push_back(&BB.back());
    for (Instruction *Return : Returns) {
      B.SetInsertPoint(Return);
      Value *What = B.CreateLoad(B.getInt64Ty(), FirstWhat);
      Value *Where = B.CreateLoad(B.getInt64Ty(), FirstWhere);
      Table.stopIf(B, B.CreateICmpNE(What, B.getInt64(NoMistake)), What, Where);
    }
  }
  DominatorTree Dominators(Kernel);
  promoteVariables({FirstWhat, FirstWhere}, Dominators);
}
