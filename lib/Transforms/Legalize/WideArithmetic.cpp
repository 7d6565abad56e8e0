//===- WideArithmetic.cpp - Divide and convert past 64 bits ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Division of wide integers becomes a loop of shifts and subtractions, and a
// conversion from or to floating point becomes one on 64 bits and a shift.
// The results are still wide, but use only what the Integers pass can split.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/IntegerDivision.h"

using namespace llvm;
using namespace ptx2spv;

static bool isWide(Type *Ty) {
  return Ty->isIntegerTy() && Ty->getIntegerBitWidth() > 64;
}

static bool needsExpansion(Instruction &I) {
  if (I.isIntDivRem())
    return isWide(I.getType());
  if (isa<FPToSIInst, FPToUIInst>(I))
    return isWide(I.getType()) && I.getOperand(0)->getType()->isIEEELikeFPTy();
  return isa<SIToFPInst, UIToFPInst>(I) && isWide(I.getOperand(0)->getType());
}

/// Keeps the top 64 significant bits, and lets the last of them stand for all
/// that follow, so that the one rounding is right.
static Value *unsignedToFloat(IRBuilderBase &B, Value *V, Type *Ty) {
  Type *Wide = V->getType();
  Value *Zeros = B.CreateBinaryIntrinsic(Intrinsic::ctlz, V, B.getFalse());
  Value *Excess = B.CreateBinaryIntrinsic(
      Intrinsic::usub_sat, B.getInt32(Wide->getIntegerBitWidth() - 64),
      B.CreateTrunc(Zeros, B.getInt32Ty()));
  Value *Count = B.CreateZExt(Excess, Wide);
  Value *Top = B.CreateLShr(V, Count);
  Value *Sticky =
      B.CreateZExt(B.CreateICmpNE(B.CreateShl(Top, Count), V), B.getInt64Ty());
  Value *Word = B.CreateOr(B.CreateTrunc(Top, B.getInt64Ty()), Sticky);
  return spirv::callOpenCL(B, "ldexp", {B.CreateUIToFP(Word, Ty), Excess});
}

/// The integral part of \p V's magnitude.
static Value *floatToUnsigned(IRBuilderBase &B, Value *V, Type *Ty) {
  const fltSemantics &Format = V->getType()->getFltSemantics();
  Value *Magnitude = B.CreateUnaryIntrinsic(Intrinsic::fabs, V);
  Value *Bits = B.CreateBitCast(
      Magnitude, B.getIntNTy(APFloat::semanticsSizeInBits(Format)));
  Value *Biased = B.CreateZExtOrTrunc(
      B.CreateLShr(Bits, APFloat::semanticsPrecision(Format) - 1),
      B.getInt32Ty());
  Value *Excess = B.CreateBinaryIntrinsic(
      Intrinsic::usub_sat, Biased,
      B.getInt32(APFloat::semanticsMaxExponent(Format) + 63));
  Value *Word = B.CreateFPToUI(
      spirv::callOpenCL(B, "ldexp", {Magnitude, B.CreateNeg(Excess)}),
      B.getInt64Ty());
  Value *Top = B.CreateZExt(Word, Ty);
  return B.CreateShl(Top, B.CreateZExt(Excess, Ty));
}

static Value *convert(IRBuilderBase &B, Instruction &Cast) {
  Value *V = Cast.getOperand(0);
  Type *Ty = Cast.getType();
  if (isa<UIToFPInst>(Cast))
    return unsignedToFloat(B, V, Ty);
  if (isa<FPToUIInst>(Cast))
    return floatToUnsigned(B, V, Ty);
  if (isa<SIToFPInst>(Cast)) {
    Value *Magnitude = unsignedToFloat(
        B, B.CreateBinaryIntrinsic(Intrinsic::abs, V, B.getFalse()), Ty);
    Value *Negated = B.CreateFNeg(Magnitude);
    return B.CreateSelect(B.CreateIsNeg(V), Negated, Magnitude);
  }
  Value *Magnitude = floatToUnsigned(B, V, Ty);
  Value *Negated = B.CreateNeg(Magnitude);
  return B.CreateSelect(B.CreateFCmpOLT(V, ConstantFP::getZero(V->getType())),
                        Negated, Magnitude);
}

bool WideArithmeticPass::lower(Module &M, ModuleAnalysisManager &AM) {
  SmallVector<Instruction *> Work =
      RareInstructions::of(M, AM).select(needsExpansion);
  for (Instruction *I : Work) {
    IRBuilder<> B(I);
    if (isa<CastInst>(I))
      replaceInstruction(*I, convert(B, *I));
    else if (I->getOpcode() == Instruction::UDiv ||
             I->getOpcode() == Instruction::SDiv)
      expandDivision(cast<BinaryOperator>(I));
    else
      expandRemainder(cast<BinaryOperator>(I));
  }
  return !Work.empty();
}
