//===- Contract.cpp - Fuse the operations that allow it -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// SPIR-V allows or forbids contraction for a whole kernel, and PTX for each
// instruction. So we forbid it, and fuse the pairs that allow it ourselves, as
// NVIDIA's compiler does:
//
//   %p = fmul contract float %a, %b
//   %s = fadd contract float %p, %c   ->   %s = fma(%a, %b, %c)
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Utils/Legalize.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

bool ptx2spv::fuseWithProduct(Instruction &Sum) {
  bool IsDifference = Sum.getOpcode() == Instruction::FSub;
  if ((!IsDifference && Sum.getOpcode() != Instruction::FAdd) ||
      !Sum.hasAllowContract())
    return false;
  for (unsigned Side : {0, 1}) {
    auto *Product = dyn_cast<Instruction>(Sum.getOperand(Side));
    if (!Product || Product->getOpcode() != Instruction::FMul ||
        !Product->hasAllowContract() || !Product->hasOneUse() ||
        Product == Sum.getNextNode())
      continue;
    IRBuilder<> B(&Sum);
    Value *Factor = Product->getOperand(0), *Addend = Sum.getOperand(1 - Side);
    if (IsDifference) {
      Value *&Subtracted = Side ? Factor : Addend;
      Subtracted = B.CreateFNeg(Subtracted);
    }
    replaceInstruction(
        Sum, B.CreateIntrinsic(Intrinsic::fma, Sum.getType(),
                               {Factor, Product->getOperand(1), Addend}));
    Product->eraseFromParent();
    return true;
  }
  return false;
}
