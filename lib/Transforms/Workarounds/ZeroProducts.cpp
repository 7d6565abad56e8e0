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

#include "Llvmpipe.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Subnormals.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

static Value *addZeroProductApart(IRBuilder<> &B, ArrayRef<Value *> Operands) {
  Value *X = Operands[0], *Y = Operands[1];
  Value *Fused = B.CreateIntrinsic(Intrinsic::fma, X->getType(), Operands);
  Value *Zero = Constant::getNullValue(X->getType());
  Value *XIsZero = B.CreateFCmpOEQ(X, Zero);
  Value *HasZero = B.CreateOr(XIsZero, B.CreateFCmpOEQ(Y, Zero));
  Value *Apart = B.CreateFAdd(B.CreateFMul(X, Y), Operands[2]);
  return B.CreateSelect(HasZero, Apart, Fused);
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
    replaceEachLane(*I, 3, addZeroProductApart);
  return !Fused.empty();
}
