//===- IntegerIntrinsics.cpp - Expand integer intrinsics ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The Khronos translator takes minima, maxima, `abs` and bit counts at SPIR-V's
// own widths. The rest become plain operations, at whatever width they have:
//
//   uadd.sat(a, b)   ->   s = a + b;  s < a ? -1 : s
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Support/Limits.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Aggregates.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/Types.h"

using namespace llvm;
using namespace ptx2spv;

static unsigned widthOf(Value *V) { return V->getType()->getIntegerBitWidth(); }

/// The wrapped result, and whether it differs from the exact one.
static std::pair<Value *, Value *> withOverflow(IRBuilderBase &B,
                                                BinaryOpIntrinsic &Call) {
  Value *L = Call.getLHS(), *R = Call.getRHS();
  bool IsSigned = Call.isSigned();
  Value *Result = B.CreateBinOp(Call.getBinaryOp(), L, R);
  if (Call.getBinaryOp() == Instruction::Mul) {
    auto Widen = [&](Value *V) {
      return B.CreateIntCast(V, B.getIntNTy(2 * widthOf(V)), IsSigned);
    };
    Value *WideL = Widen(L), *WideR = Widen(R);
    Value *Exact = B.CreateMul(WideL, WideR);
    return {Result, B.CreateICmpNE(Exact, Widen(Result))};
  }
  bool IsAdd = Call.getBinaryOp() == Instruction::Add;
  if (!IsSigned)
    return {Result, B.CreateICmpULT(IsAdd ? Result : L, R)};
  Value *Fell = IsAdd ? B.CreateICmpSLT(Result, L) : B.CreateICmpSGT(Result, L);
  return {Result, B.CreateXor(Fell, B.CreateIsNeg(R))};
}

/// The limit that a result runs into when it overflows away from zero on the
/// side of \p Operand.
static Value *signedLimit(IRBuilderBase &B, Value *Operand) {
  unsigned Width = widthOf(Operand);
  return B.CreateXor(B.CreateAShr(Operand, Width - 1),
                     APInt::getSignedMaxValue(Width));
}

static Value *saturate(IRBuilderBase &B, SaturatingInst &Call) {
  auto [Result, Overflowed] = withOverflow(B, Call);
  Value *Limit = Call.isSigned() ? signedLimit(B, Call.getLHS())
                 : Call.getBinaryOp() == Instruction::Add
                     ? Constant::getAllOnesValue(Call.getType())
                     : Constant::getNullValue(Call.getType());
  return B.CreateSelect(Overflowed, Limit, Result);
}

static Value *saturateShift(IRBuilderBase &B, Value *V, Value *Count,
                            bool IsSigned) {
  Value *Result = B.CreateShl(V, Count);
  Value *Back =
      IsSigned ? B.CreateAShr(Result, Count) : B.CreateLShr(Result, Count);
  Value *Limit =
      IsSigned ? signedLimit(B, V) : Constant::getAllOnesValue(V->getType());
  return B.CreateSelect(B.CreateICmpEQ(Back, V), Result, Limit);
}

/// Reverses the order of \p V's groups of \p Group bits, by swapping ever
/// smaller halves.
static Value *reverseGroups(IRBuilderBase &B, Value *V, unsigned Group) {
  unsigned Width = bit_ceil(widthOf(V));
  Value *Bits = B.CreateZExt(V, B.getIntNTy(Width));
  for (unsigned Half = Width / 2; Half >= Group; Half /= 2) {
    APInt Mask = APInt::getSplat(Width, APInt::getLowBitsSet(2 * Half, Half));
    bool IsWhole = 2 * Half == Width;
    Value *Up = B.CreateShl(IsWhole ? Bits : B.CreateAnd(Bits, Mask), Half);
    Value *Down = B.CreateLShr(Bits, Half);
    Bits = B.CreateOr(Up, IsWhole ? Down : B.CreateAnd(Down, Mask));
  }
  if (Width == widthOf(V))
    return Bits;
  return B.CreateTrunc(B.CreateLShr(Bits, Width - widthOf(V)), V->getType());
}

/// ctpop, ctlz or cttz, from the same count on each 64 bits.
static Value *countBits(IRBuilderBase &B, Intrinsic::ID ID, Value *V) {
  unsigned Width = widthOf(V), Words = divideCeil(Width, 64);
  Value *Bits = B.CreateZExt(V, B.getIntNTy(64 * Words));
  Value *Count = B.getInt64(0);
  // The word that decides goes last.
  for (unsigned I : seq(Words)) {
    unsigned Index = ID == Intrinsic::cttz ? Words - 1 - I : I;
    Value *Word = B.CreateTrunc(B.CreateLShr(Bits, 64 * Index), B.getInt64Ty());
    if (ID == Intrinsic::ctpop) {
      Count = B.CreateAdd(B.CreateUnaryIntrinsic(ID, Word), Count);
      continue;
    }
    Value *Here = B.CreateBinaryIntrinsic(ID, Word, B.getFalse());
    Count = B.CreateAdd(
        Here, B.CreateSelect(B.CreateIsNull(Word), Count, B.getInt64(0)));
  }
  if (ID == Intrinsic::ctlz)
    Count = B.CreateSub(Count, B.getInt64(64 * Words - Width));
  if (ID == Intrinsic::cttz)
    Count = B.CreateBinaryIntrinsic(Intrinsic::umin, Count, B.getInt64(Width));
  return B.CreateZExtOrTrunc(Count, V->getType());
}

static Value *expandIntegerIntrinsic(IRBuilderBase &B, IntrinsicInst &Call) {
  if (Call.arg_empty() || !Call.getArgOperand(0)->getType()->isIntegerTy())
    return nullptr;
  Value *V = Call.getArgOperand(0);
  bool IsNative = !isOddInteger(V->getType()) && widthOf(V) != 1;
  if (auto *Checked = dyn_cast<WithOverflowInst>(&Call)) {
    auto [Result, Overflowed] = withOverflow(B, *Checked);
    return createStruct(B, Call.getType(), {Result, Overflowed});
  }
  if (auto *Saturating = dyn_cast<SaturatingInst>(&Call))
    return saturate(B, *Saturating);
  if (auto *Extreme = dyn_cast<MinMaxIntrinsic>(&Call); Extreme && !IsNative)
    return B.CreateSelect(
        B.CreateICmp(Extreme->getPredicate(), V, Extreme->getRHS()), V,
        Extreme->getRHS());
  if (auto *Order = dyn_cast<CmpIntrinsic>(&Call)) {
    auto Test = [&](ICmpInst::Predicate Predicate) {
      return B.CreateZExt(B.CreateICmp(Predicate, V, Order->getRHS()),
                          Call.getType());
    };
    Value *Greater = Test(Order->getGTPredicate());
    return B.CreateSub(Greater, Test(Order->getLTPredicate()));
  }
  switch (Intrinsic::ID ID = Call.getIntrinsicID()) {
  case Intrinsic::abs: {
    if (IsNative)
      return nullptr;
    Value *Negated = B.CreateNeg(V);
    return B.CreateSelect(B.CreateIsNeg(V), Negated, V);
  }
  case Intrinsic::ctpop:
  case Intrinsic::ctlz:
  case Intrinsic::cttz:
    // What is too wide is refused later, and must not be expanded first.
    return IsNative || widthOf(V) > 64 * limits::ValueParts
               ? nullptr
               : countBits(B, ID, V);
  case Intrinsic::bswap:
    return reverseGroups(B, V, 8);
  case Intrinsic::bitreverse:
    return reverseGroups(B, V, 1);
  case Intrinsic::sshl_sat:
  case Intrinsic::ushl_sat:
    return saturateShift(B, V, Call.getArgOperand(1),
                         ID == Intrinsic::sshl_sat);
  default:
    return nullptr;
  }
}

bool IntegerIntrinsicsPass::lower(Module &M, ModuleAnalysisManager &) {
  return expandIntrinsics(M, expandIntegerIntrinsic);
}
