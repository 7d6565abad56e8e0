//===- LostZeros.cpp - Narrow stores that may be of zero ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// With AVX-512, LLVM turns a vector of cut numbers that is stored as 32 bits
// into one instruction, and overlooks that its upper half was replaced by
// zeros. PoCL makes such a vector of four turns of a loop, or of four threads:
//
//   for (i = 0; i != 4; ++i)  bytes[i] = i < 2 ? (char)wide(i) : 0;
//
// So where a narrow value may be masked, what is stored is its exclusive or
// with a zero that no compiler can see is one.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

static bool mayBeMasked(Value *V) {
  while (isa<TruncInst, ZExtInst, SExtInst>(V))
    V = cast<Instruction>(V)->getOperand(0);
  auto *I = dyn_cast<Instruction>(V);
  return I &&
         (isa<SelectInst, PHINode>(I) ||
          (is_contained({Instruction::And, Instruction::Mul}, I->getOpcode()) &&
           !isa<Constant>(I->getOperand(1))));
}

/// By the time that it selects instructions, PoCL has seen through
/// createOpaqueZero().
static Value *isPastGrid(IRBuilderBase &B) {
  Value *Block = spirv::readBuiltin(B, "WorkgroupId", 0U);
  return B.CreateICmpUGE(Block, spirv::readBuiltin(B, "NumWorkgroups", 0U));
}

bool LostZerosPass::lower(Module &M, ModuleAnalysisManager &) {
  if (!Options.Device.has(Quirk::LostZeros))
    return false;
  preserveCFG();
  bool Changed = false;
  for (Function &F : M)
    for (Instruction &I : instructions(F)) {
      Value *Stored = isa<StoreInst>(I) ? I.getOperand(0) : nullptr;
      Type *Ty = Stored ? Stored->getType() : nullptr;
      if (!Ty || !(Ty->isIntegerTy(8) || Ty->isIntegerTy(16)) ||
          !mayBeMasked(Stored))
        continue;
      IRBuilder<> B(&I);
      I.setOperand(0, B.CreateXor(Stored, B.CreateZExt(isPastGrid(B), Ty)));
      Changed = true;
    }
  return Changed;
}
