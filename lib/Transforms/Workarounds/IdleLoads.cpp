//===- IdleLoads.cpp - Loads in code that no thread runs ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// llvmpipe runs a short branch, and the rest of a loop that all threads have
// left, with every lane masked off. A load from one address for all threads
// ignores that mask, so
//
//   if (p) x = *p;
//
// crashes on a null parameter. Such an address gets an offset that is zero, but
// seems to differ between threads. The size of the work-group is left out,
// since from that Mesa could tell that an id is always zero.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/Llvmpipe.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace ptx2spv;

/// The instructions of \p F that are computed from a thread's index.
static SetVector<Value *> findVarying(Function &F) {
  SetVector<Value *> Varying;
  for (Instruction &I : instructions(F))
    if (spirv::calledBuiltin(I) == "BuiltInLocalInvocationId")
      Varying.insert(&I);
  for (size_t Next = 0; Next != Varying.size(); ++Next)
    for (User *U : Varying[Next]->users())
      // A callee may ignore its argument.
      if (!isa<CallInst>(U))
        Varying.insert(U);
  return Varying;
}

static bool loadsGlobal(const Instruction &I) {
  return (isa<LoadInst>(I) || spirv::calledBuiltin(I) == "AtomicLoad") &&
         I.getOperand(0)->getType()->getPointerAddressSpace() == spirv::Global;
}

static bool mayBeIdle(const BasicBlock &Block) {
  return !Block.isEntryBlock() || !isKernel(*Block.getParent());
}

static Value *createVaryingZero(Function &F) {
  IRBuilder<> B(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value *Index = spirv::readBuiltin(B, "LocalInvocationId", 0U);
  return B.CreateMul(Index, spirv::createOpaqueZero(B, Index->getType()));
}

static bool disguiseLoads(Function &F) {
  SetVector<Value *> Varying = findVarying(F);
  Value *Zero = nullptr;
  for (Instruction &I : instructions(F)) {
    if (!loadsGlobal(I) || !mayBeIdle(*I.getParent()) ||
        Varying.contains(I.getOperand(0)))
      continue;
    if (!Zero)
      Zero = createVaryingZero(F);
    I.setOperand(0, IRBuilder<>(&I).CreatePtrAdd(I.getOperand(0), Zero));
  }
  return Zero != nullptr;
}

bool IdleLoadsPass::lower(Module &M, ModuleAnalysisManager &) {
  if (!isLlvmpipeWith(Quirk::IdleLoads, Options.Device))
    return false;
  preserveCFG();
  unsigned RequiredSize = M.getContext().getMDKindID("reqd_work_group_size");
  bool Changed = false;
  for (Function &F : M) {
    Changed |= disguiseLoads(F);
    Changed |= F.eraseMetadata(RequiredSize);
  }
  return Changed;
}
