//===- LowHalves.cpp - 64-bit arithmetic redone in 32 bits ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LowHalves.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace ptx2spv;

/// Bounds the recursion; deeper values are simply truncated.
static constexpr unsigned MaxDepth = 12;

/// Whether the low 32 bits of \p I depend only on those of its operands.
static bool keepsLowHalf(const BinaryOperator &I) {
  const APInt *Count;
  return I.getType()->isIntegerTy(64) &&
         (I.isBitwiseLogicOp() ||
          is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul},
                       I.getOpcode()) ||
          (match(&I, m_Shl(m_Value(), m_APInt(Count))) && Count->ult(32)));
}

Value *LowHalves::of(Value *V, unsigned Depth) {
  if (auto *Cast = dyn_cast<CastInst>(V);
      Cast && Cast->isIntegerCast() && Depth < MaxDepth &&
      Cast->getSrcTy()->getIntegerBitWidth() >= 32 &&
      Cast->getDestTy()->getIntegerBitWidth() >= 32)
    return of(Cast->getOperand(0), Depth + 1);
  if (V->getType()->isIntegerTy(32))
    return V;
  if (Value *Low = Known.lookup(V))
    return Low;

  IRBuilder<> B(F.getContext());
  moveAfterDefinition(B, isa<Instruction>(V) ? *V : Start, F);
  auto *Operation = dyn_cast<BinaryOperator>(V);
  if (!Operation || Depth >= MaxDepth || !keepsLowHalf(*Operation))
    return Known[V] = B.CreateZExtOrTrunc(V, B.getInt32Ty());
  Value *First = of(Operation->getOperand(0), Depth + 1);
  Value *Second = of(Operation->getOperand(1), Depth + 1);
  return Known[V] = B.CreateBinOp(Operation->getOpcode(), First, Second);
}
