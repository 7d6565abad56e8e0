//===- SeparateKernels.cpp - Own callees for each kernel ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Utils/SeparateKernels.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace ptx2spv;

static void redirectCalls(Function &Caller,
                          const DenseMap<Value *, Function *> &Copies) {
  for (Instruction &I : instructions(Caller))
    if (auto *Call = dyn_cast<CallInst>(&I))
      if (Function *Copy = Copies.lookup(Call->getCalledOperand()))
        Call->setCalledOperand(Copy);
}

SmallVector<KernelFunctions>
ptx2spv::separateKernels(ArrayRef<Function *> Functions,
                         function_ref<bool(Function &)> Wanted) {
  DenseMap<Function *, SmallVector<Function *>> Callees;
  for (Function *F : Functions)
    for (CallInst *Call : callsOf(*F))
      Callees[Call->getFunction()].push_back(F);

  SmallVector<KernelFunctions> Kernels;
  DenseMap<Function *, unsigned> KernelCounts;
  for (Function *Kernel : Functions) {
    if (!isKernel(*Kernel))
      continue;
    SetVector<Function *, KernelFunctions> Reached;
    Reached.insert(Kernel);
    for (size_t Next = 0; Next != Reached.size(); ++Next) {
      ++KernelCounts[Reached[Next]];
      for (Function *Callee : Callees[Reached[Next]])
        Reached.insert(Callee);
    }
    if (!Wanted || Wanted(*Kernel))
      Kernels.push_back(Reached.takeVector());
  }

  // The last kernel to reach a function keeps it, and only then changes it.
  for (KernelFunctions &Own : Kernels) {
    DenseMap<Value *, Function *> Copies;
    for (Function *&F : drop_begin(Own)) {
      if (--KernelCounts[F] == 0)
        continue;
      ValueToValueMapTy Unused;
      Function *Copy = CloneFunction(F, Unused);
      Copy->setLinkage(GlobalValue::InternalLinkage);
      Copies[std::exchange(F, Copy)] = Copy;
    }
    if (!Copies.empty())
      for (Function *F : Own)
        redirectCalls(*F, Copies);
  }
  return Kernels;
}
