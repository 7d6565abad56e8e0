//===- FunnelShift.cpp - Funnel shifts that are right for every count -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// SPIR-V has no funnel shift, and leaves a shift by the full width undefined.
// The Khronos translator's own expansion makes one when the count is 0. Here
// the incoming half moves in two steps, each shorter than the width:
//
//   fshl(hi, lo, n)   ->   c = n % 32;  hi << c | (lo >> 1) >> (31 - c)
//   fshr(hi, lo, n)   ->   c = n % 32;  lo >> c | (hi << 1) << (31 - c)
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace ptx2spv;

static Value *expandFunnelShift(IRBuilderBase &B, IntrinsicInst &Call) {
  bool IsLeft = Call.getIntrinsicID() == Intrinsic::fshl;
  if (!IsLeft && Call.getIntrinsicID() != Intrinsic::fshr)
    return nullptr;
  Value *Staying = Call.getArgOperand(IsLeft ? 0 : 1);
  Value *Entering = Call.getArgOperand(IsLeft ? 1 : 0);
  auto Along = IsLeft ? Instruction::Shl : Instruction::LShr;
  auto Against = IsLeft ? Instruction::LShr : Instruction::Shl;
  unsigned Width = Call.getType()->getScalarSizeInBits();
  if (Width == 1)
    return Staying;
  auto Number = [&](unsigned N) { return ConstantInt::get(Call.getType(), N); };

  Value *Count = Call.getArgOperand(2);
  Count = isPowerOf2_32(Width) ? B.CreateAnd(Count, Number(Width - 1))
                               : B.CreateURem(Count, Number(Width));
  if (const APInt *Known = nullptr; match(Count, m_APInt(Known))) {
    if (Known->isZero())
      return Staying;
    Entering =
        B.CreateBinOp(Against, Entering, Number(Width - Known->getZExtValue()));
  } else {
    Entering = B.CreateBinOp(Against, Entering, Number(1));
    Entering =
        B.CreateBinOp(Against, Entering, B.CreateSub(Number(Width - 1), Count));
  }
  return B.CreateOr(B.CreateBinOp(Along, Staying, Count), Entering);
}

bool FunnelShiftPass::lower(Module &M, ModuleAnalysisManager &) {
  return expandIntrinsics(M, expandFunnelShift);
}
