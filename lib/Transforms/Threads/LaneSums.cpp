//===- LaneSums.cpp - How a value grows from lane to lane -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Scalar evolution would do this if addresses were pointers, and if it knew
// that each read of a special register gives the same value.
//
//===----------------------------------------------------------------------===//

#include "LaneSums.h"
#include "ptx2spv/DeviceLib/Protocol.h"
#include "ptx2spv/IR/LLVMVersion.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/Import/RegisterRead.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/PatternMatch.h"
#include <numeric>

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace ptx2spv;

static constexpr unsigned MaxDepth = 6;

struct LaneSums::Partial : LaneSum {
  /// Divides the factor of each multiple of `%ntid.x` that was left out.
  uint64_t RowFactor = 0;
  unsigned StepsLeft = 64;
  /// The phi whose step this is, which stays a term.
  const PHINode *Recurrence = nullptr;
};

LaneSums::LaneSums(const Function &Kernel, const BlockDivergence &Divergence,
                   const CycleInfo &Loops)
    : Divergence(Divergence), Loops(Loops), Layout(Kernel.getDataLayout()) {
  std::optional<Dim3> Shape = marks::RequiredThreads.get(Kernel);
  WarpsLieInRows =
      Shape && (Shape->X % WarpSize == 0 || Shape->Y * Shape->Z == 1);
}

bool LaneSums::isUniform(Value *V, unsigned Depth) const {
  if (!Divergence.contains(V))
    return true;
  if (std::optional<RegisterRead> Read = matchSpecialRegister(*V))
    return describe(Read->Register).IsUniform;
  return Depth < MaxDepth &&
         isa<BinaryOperator, CastInst, GetElementPtrInst>(V) &&
         all_of(
             cast<User>(V)->operands(),
             [&](Value *Operand) { return isUniform(Operand, Depth + 1); });
}

bool LaneSums::isLane(Value *V) const {
  RegisterRead Column = sreg::TidX;
  return match(V, sreg::LaneId) ||
         (WarpsLieInRows &&
          match(V, m_CombineOr(Column,
                               m_And(Column, m_SpecificInt(WarpSize - 1)))));
}

static bool isWholeRows(Value *V, unsigned Depth = 0) {
  if (match(V, sreg::NtidX))
    return true;
  return Depth < MaxDepth &&
         (isa<ZExtInst, SExtInst>(V) ||
          Operator::getOpcode(V) == Instruction::Mul) &&
         any_of(
             cast<User>(V)->operands(),
             [&](Value *Operand) { return isWholeRows(Operand, Depth + 1); });
}

/// A value that a loop moves on by whole rows counts as its first value.
bool LaneSums::addRecurrence(Partial &Sum, PHINode &Phi, uint64_t Scale) const {
  const Cycle *Loop = Loops.getCycle(Phi.getParent());
  if (!Loop || Phi.getNumIncomingValues() != 2 || Sum.Recurrence)
    return false;
  unsigned Next = Loop->contains(Phi.getIncomingBlock(1));
  if (Loop->contains(Phi.getIncomingBlock(1 - Next)))
    return false;
  Partial Step;
  Step.Recurrence = &Phi;
  add(Step, Phi.getIncomingValue(Next), Scale);
  if (Step.Stride || Step.Offset || Step.Terms.size() != 1 ||
      Step.Terms[0] != std::pair<Value *, uint64_t>(&Phi, Scale))
    return false;
  Sum.RowFactor = std::gcd(Sum.RowFactor, Step.RowFactor);
  add(Sum, Phi.getIncomingValue(1 - Next), Scale);
  return true;
}

bool LaneSums::addOperands(Partial &Sum, Value *V, uint64_t Scale) const {
  Value *X = nullptr;
  Value *Y = nullptr;
  const APInt *C = nullptr;
  if (auto *Phi = dyn_cast<PHINode>(V))
    return addRecurrence(Sum, *Phi, Scale);
  if (auto *GEP = dyn_cast<GEPOperator>(V)) {
    APInt Offset(Layout.getIndexTypeSizeInBits(GEP->getType()), 0);
    VariableOffsets Indices;
    if (!GEP->collectOffset(Layout, Offset.getBitWidth(), Indices, Offset))
      return false;
    add(Sum, GEP->getPointerOperand(), Scale);
    for (const auto &[Index, Size] : Indices)
      add(Sum, Index, Scale * Size.getSExtValue());
    Sum.Offset += Scale * Offset.getSExtValue();
  } else if (match(V, m_Add(m_Value(X), m_Value(Y)))) {
    add(Sum, X, Scale);
    add(Sum, Y, Scale);
  } else if (match(V, m_c_Mul(m_Value(X), m_APInt(C)))) {
    add(Sum, X, Scale * C->getSExtValue());
  } else if (match(V, m_Shl(m_Value(X), m_APInt(C))) && C->ult(64)) {
    add(Sum, X, Scale << C->getZExtValue());
  } else if (isa<ZExtInst, SExtInst, IntToPtrInst, PtrToIntOperator,
                 AddrSpaceCastOperator>(V)) {
    add(Sum, cast<User>(V)->getOperand(0), Scale);
  } else {
    return false;
  }
  return true;
}

void LaneSums::add(Partial &Sum, Value *V, uint64_t Scale) const {
  if (Sum.StepsLeft && V->getType()->getScalarSizeInBits() <= 64) {
    --Sum.StepsLeft;
    if (auto *C = dyn_cast<ConstantInt>(V)) {
      Sum.Offset += Scale * C->getSExtValue();
      return;
    }
    if (isLane(V)) {
      Sum.Stride += Scale;
      return;
    }
    if (addOperands(Sum, V, Scale))
      return;
    if (WarpsLieInRows && isWholeRows(V)) {
      Sum.RowFactor = std::gcd(Sum.RowFactor, Scale);
      return;
    }
  }
  Sum.Terms.emplace_back(V, Scale);
}

std::optional<LaneSum> LaneSums::of(Value *V) const {
  Partial Sum;
  add(Sum, V, 1);
  if (int64_t(Sum.Stride) < 0 ||
      std::gcd(Sum.RowFactor, Sum.Stride) != Sum.Stride)
    return std::nullopt;
  for (Value *Term : make_first_range(Sum.Terms)) {
    if (!isUniform(Term))
      return std::nullopt;
    if (auto *I = dyn_cast<Instruction>(Term))
      Sum.Turns |= Loops.getCycle(I->getParent()) != nullptr;
  }
  return Sum;
}
