//===- PrivateMemory.cpp - Variables that stay each thread's own ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Where a kernel has a barrier in a loop, PoCL may run the code between two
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
// Intel's CPU runtime interleaves the threads' copies of an array, and then
// gets addresses wrong that come from a choice, or out of a loop. It leaves
// alone an array that has a volatile access, so there every function starts so.
// When it vectorises a loop over a part of an array, it may take that part to
// be as aligned as the whole. Adding the same zero to the array's address hides
// how aligned that is.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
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
    return Loops.getCycle(&BB) && any_of(BB, spirv::isBarrier);
  });
}

static void touchVariables(Function &F) {
  BasicBlock &Entry = F.getEntryBlock();
  SmallVector<AllocaInst *> Variables;
  for (Instruction &I : Entry)
    if (staysInMemory(I))
      Variables.push_back(cast<AllocaInst>(&I));
  for (AllocaInst *Variable : Variables)
    if (Variable != &Entry.front())
      Variable->moveBefore(&Entry.front());
  IRBuilder<> B(&startOf(F));
  // A callee's variables are not kept across a barrier; any store will do.
  if (Variables.empty())
    Variables.push_back(B.CreateAlloca(B.getInt32Ty()));
  Value *Zero = spirv::createOpaqueZero(B, B.getInt64Ty());
  for (AllocaInst *Variable : Variables)
    if (!Variable->getAllocatedType()->isEmptyTy())
      B.CreateStore(B.getInt8(0), B.CreatePtrAdd(Variable, Zero),
                    /*isVolatile=*/true);
}

static void hideAlignment(AllocaInst &Variable, const TargetEnv &Device) {
  IRBuilder<> B(&startOf(*Variable.getFunction()));
  Value *Hidden =
      B.CreatePtrAdd(&Variable, spirv::createOpaqueZero(B, B.getInt64Ty()));
  Variable.replaceUsesWithIf(Hidden, [&](Use &U) {
    return U.getUser() != Hidden &&
           !cast<Instruction>(U.getUser())->isLifetimeStartOrEnd();
  });
  // Only the first stretch names the variable now, so PoCL needs a second.
  if (Device.has(Quirk::SharedLocals) &&
      !Variable.getAllocatedType()->isEmptyTy())
    for (BasicBlock &BB : *Variable.getFunction())
      if (isa<ReturnInst>(BB.getTerminator()))
        IRBuilder<>(BB.getTerminator())
            .CreateStore(B.getInt8(0), &Variable, /*isVolatile=*/true);
}

bool PrivateMemoryPass::lower(Module &M, ModuleAnalysisManager &AM) {
  SmallVector<Instruction *> InMemory =
      RareInstructions::of(M, AM).select(staysInMemory);
  FunctionSet AtRisk;
  if (Options.Device.has(Quirk::InterleavedLocals))
    for (Instruction *Variable : InMemory)
      AtRisk.insert(Variable->getFunction());
  if (Options.Device.has(Quirk::SharedLocals))
    for (Function *F : functionsReaching(InMemory))
      if (isKernel(*F) && hasBarrierLoop(*F))
        AtRisk.insert(F);
  for (Function *F : AtRisk)
    touchVariables(*F);
  bool Changed = !AtRisk.empty();
  if (Options.Device.has(Quirk::AlignedLocals))
    for (Instruction *I : InMemory)
      if (AllocaInst &Variable = *cast<AllocaInst>(I);
          Variable.getAlign() >= 16) {
        hideAlignment(Variable, Options.Device);
        Changed = true;
      }
  return Changed;
}
