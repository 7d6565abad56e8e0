//===- PrivateMemory.cpp - Variables that stay each thread's own ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Where a kernel has a barrier in a loop, PoCL 7 may run the code between two
// barriers as one loop over the threads. It gives each thread a copy of a
// variable only if two such stretches use it, and yet tells its vectoriser that
// the threads are independent, unless the kernel has a volatile access. So the
// kernel starts with one, for each variable that has to stay in memory:
//
//   %a = alloca [8 x i32]
//   store volatile i8 0, ptr (%a + (%nctaid.x == 0))
//
// The index keeps the variable from being split into parts that lack the store.
//
//===----------------------------------------------------------------------===//

#include "../Threads/Block.h"
#include "Legalize.h"
#include "Passes.h"
#include "ptx2spv/Transforms/Builtins.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

/// Whether \p I is a variable that is more than read and written at constant
/// places.
static bool staysInMemory(Instruction &I) {
  if (!isa<AllocaInst>(I))
    return false;
  SmallVector<Value *> Addresses = {&I};
  while (!Addresses.empty())
    for (Use &U : Addresses.pop_back_val()->uses()) {
      auto *User = cast<Instruction>(U.getUser());
      auto *GEP = dyn_cast<GetElementPtrInst>(User);
      if (GEP && GEP->hasAllConstantIndices())
        Addresses.push_back(GEP);
      else if (getLoadStorePointerOperand(User) != U || User->isVolatile())
        return true;
    }
  return false;
}

static bool hasBarrierLoop(Function &Kernel) {
  CycleInfo Loops;
  Loops.compute(Kernel);
  return any_of(Kernel, [&](BasicBlock &BB) {
    return Loops.getCycle(&BB) && any_of(BB, isBarrier);
  });
}

static void touchVariables(Function &Kernel, ArrayRef<Instruction *> InMemory) {
  BasicBlock &Entry = Kernel.getEntryBlock();
  SmallVector<AllocaInst *> Variables;
  for (Instruction *I : InMemory)
    if (I->getParent() == &Entry) {
      if (I != &Entry.front())
        I->moveBefore(&Entry.front());
      Variables.push_back(cast<AllocaInst>(I));
    }
  IRBuilder<> B(&*Entry.getFirstNonPHIOrDbgOrAlloca());
  // A callee's variables are not kept across a barrier; any store will do.
  if (Variables.empty())
    Variables.push_back(B.CreateAlloca(B.getInt32Ty()));
  Value *Zero =
      B.CreateZExt(B.CreateIsNull(spirv::readBuiltin(B, "NumWorkgroups", 0U)),
                   B.getInt64Ty());
  for (AllocaInst *Variable : Variables)
    if (!Variable->getAllocatedType()->isEmptyTy())
      B.CreateStore(B.getInt8(0), B.CreatePtrAdd(Variable, Zero),
                    /*isVolatile=*/true);
}

bool PrivateMemoryPass::lower(Module &M, ModuleAnalysisManager &AM) {
  SmallVector<Instruction *> InMemory = Census::of(M, AM).select(staysInMemory);
  bool Changed = false;
  for (Function *F : functionsRunning(InMemory))
    if (isKernel(*F) && hasBarrierLoop(*F)) {
      touchVariables(*F, InMemory);
      Changed = true;
    }
  return Changed;
}
