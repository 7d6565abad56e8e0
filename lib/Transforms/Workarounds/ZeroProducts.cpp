//===- ZeroProducts.cpp - An fma whose product is zero --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// llvmpipe takes its f32 fma from libclc, which leaves out an addend of zero.
// So fma(-0, 1, 0) is -0, and should be 0. A product with a zero is exact, so
// there a multiplication and an addition can stand in.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Lanes.h"
#include "ptx2spv/Transforms/Utils/Llvmpipe.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/Subnormals.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

static void addZeroProductApart(Instruction &Fused) {
  IRBuilder<> B(&Fused);
  // Vectors of conditions have been legalised away.
  auto Lane = [&](ArrayRef<Value *> X) {
    Value *Zero = ConstantFP::getZero(B.getFloatTy());
    Value *FirstIsZero = B.CreateFCmpOEQ(X[0], Zero);
    Value *HasZero = B.CreateOr(FirstIsZero, B.CreateFCmpOEQ(X[1], Zero));
    Value *Apart = B.CreateFAdd(B.CreateFMul(X[0], X[1]), X[2]);
    return B.CreateSelect(HasZero, Apart,
                          B.CreateIntrinsic(B.getFloatTy(), Intrinsic::fma, X));
  };
  replaceInstruction(Fused, mapLanes(B, Fused, Lane));
}

bool ZeroProductsPass::lower(Module &M, ModuleAnalysisManager &) {
  if (!isLlvmpipeWith(Quirk::ZeroProducts, Options.Device))
    return false;
  preserveCFG();
  SmallVector<Instruction *> Fused;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (I.getType()->getScalarType()->isFloatTy() &&
          mathFunctionOf(I) == "fma")
        Fused.push_back(&I);
  for (Instruction *I : Fused)
    addZeroProductApart(*I);
  return !Fused.empty();
}
