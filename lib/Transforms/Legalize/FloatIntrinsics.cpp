//===- FloatIntrinsics.cpp - Expand floating-point intrinsics -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The Khronos translator lacks some intrinsics and changes the meaning of
// others: it makes `maximum` an `fmax`, which ignores NaN, and `fmuladd` a
// `mad`, which may have any accuracy.
//
//   maximum(a, b)   ->   isunordered(a, b) ? NaN : a == b ? a & b : fmax(a, b)
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Aggregates.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/Legalize.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"

using namespace llvm;
using namespace ptx2spv;

static Value *bitsOf(IRBuilderBase &B, Value *V) {
  return B.CreateBitCast(V, B.getIntNTy(V->getType()->getScalarSizeInBits()));
}

static Value *expandExtreme(IRBuilderBase &B, Value *L, Value *R, bool IsMax) {
  Type *Ty = L->getType();
  // Equal numbers differ at most in the sign of zero.
  Value *LBits = bitsOf(B, L), *RBits = bitsOf(B, R);
  Value *Tie = B.CreateBitCast(
      IsMax ? B.CreateAnd(LBits, RBits) : B.CreateOr(LBits, RBits), Ty);
  Value *Result = IsMax ? B.CreateMaxNum(L, R) : B.CreateMinNum(L, R);
  Result = B.CreateSelect(B.CreateFCmpOEQ(L, R), Tie, Result);
  return B.CreateSelect(B.CreateFCmpUNO(L, R), ConstantFP::getQNaN(Ty), Result);
}

static Value *convertSaturating(IRBuilderBase &B, Value *V, Type *Ty,
                                bool IsSigned) {
  unsigned Width = Ty->getIntegerBitWidth();
  APInt Min = IsSigned ? APInt::getSignedMinValue(Width) : APInt(Width, 0);
  // The bounds are powers of two, and so are exact or infinite.
  APFloat One(V->getType()->getFltSemantics(), 1);
  APFloat Limit = scalbn(One, Width - IsSigned, APFloat::rmNearestTiesToEven);
  Value *Result = IsSigned ? B.CreateFPToSI(V, Ty) : B.CreateFPToUI(V, Ty);
  Value *IsLow =
      B.CreateFCmpOLE(V, IsSigned ? ConstantFP::get(V->getType(), -Limit)
                                  : ConstantFP::getZero(V->getType()));
  Result = B.CreateSelect(IsLow, B.getInt(Min), Result);
  Value *IsHigh = B.CreateFCmpOGE(V, ConstantFP::get(V->getType(), Limit));
  Result = B.CreateSelect(IsHigh, B.getInt(~Min), Result);
  return B.CreateSelect(B.CreateFCmpUNO(V, V), B.getIntN(Width, 0), Result);
}

static Value *expandFrexp(IRBuilderBase &B, Value *V, StructType *Ty) {
  BasicBlock &Entry = B.GetInsertBlock()->getParent()->getEntryBlock();
  Value *Slot = IRBuilder<>(&Entry, Entry.begin()).CreateAlloca(B.getInt32Ty());
  Value *Fraction = spirv::callBuiltin(B, "ocl_frexp", V->getType(), {V, Slot},
                                       B.getInt32Ty());
  Value *Exponent = B.CreateLoad(B.getInt32Ty(), Slot);
  return createStruct(
      B, Ty, {Fraction, B.CreateSExtOrTrunc(Exponent, Ty->getElementType(1))});
}

/// OpenCL's exponents are 32 bits wide.
static Value *clampExponent(IRBuilderBase &B, Value *Exponent) {
  Type *Ty = Exponent->getType();
  if (Ty->getIntegerBitWidth() > 32) {
    Exponent = B.CreateBinaryIntrinsic(Intrinsic::smax, Exponent,
                                       ConstantInt::getSigned(Ty, INT32_MIN));
    Exponent = B.CreateBinaryIntrinsic(Intrinsic::smin, Exponent,
                                       ConstantInt::get(Ty, INT32_MAX));
  }
  return B.CreateSExtOrTrunc(Exponent, B.getInt32Ty());
}

static Value *expandFloatIntrinsic(IRBuilderBase &B, IntrinsicInst &Call) {
  if (Call.arg_empty())
    return nullptr;
  Value *V = Call.getArgOperand(0);
  Type *Ty = Call.getType();
  if (!V->getType()->isFloatTy() && !V->getType()->isDoubleTy() &&
      !V->getType()->isHalfTy())
    return nullptr;
  Intrinsic::ID ID = Call.getIntrinsicID();
  if (Intrinsic::getBaseName(ID) == "llvm.atan2")
    return spirv::callOpenCL(B, "atan2", {V, Call.getArgOperand(1)});
  switch (ID) {
  case Intrinsic::fmuladd:
    return B.CreateIntrinsic(Ty, Intrinsic::fma,
                             SmallVector<Value *>(Call.args()));
  case Intrinsic::maximum:
  case Intrinsic::minimum:
    return expandExtreme(B, V, Call.getArgOperand(1), ID == Intrinsic::maximum);
  case Intrinsic::is_fpclass:
    return expandClassTest(B, Call);
  case Intrinsic::fptosi_sat:
  case Intrinsic::fptoui_sat:
    return convertSaturating(B, V, Ty, ID == Intrinsic::fptosi_sat);
  case Intrinsic::lround:
  case Intrinsic::llround:
    return B.CreateFPToSI(B.CreateUnaryIntrinsic(Intrinsic::round, V), Ty);
  case Intrinsic::lrint:
  case Intrinsic::llrint:
    return B.CreateFPToSI(B.CreateUnaryIntrinsic(Intrinsic::rint, V), Ty);
  case Intrinsic::canonicalize:
    return B.CreateSelect(B.CreateFCmpUNO(V, V), ConstantFP::getQNaN(Ty), V);
  case Intrinsic::frexp:
    return expandFrexp(B, V, cast<StructType>(Ty));
  case Intrinsic::ldexp:
  case Intrinsic::powi:
    return spirv::callOpenCL(B, ID == Intrinsic::ldexp ? "ldexp" : "pown",
                             {V, clampExponent(B, Call.getArgOperand(1))});
  case Intrinsic::acos:
  case Intrinsic::asin:
  case Intrinsic::atan:
  case Intrinsic::cosh:
  case Intrinsic::sinh:
  case Intrinsic::tanh:
  case Intrinsic::tan:
  case Intrinsic::exp10:
    return spirv::callOpenCL(B, Intrinsic::getBaseName(ID).split('.').second,
                             V);
  default:
    return nullptr;
  }
}

bool FloatIntrinsicsPass::lower(Module &M, ModuleAnalysisManager &) {
  return expandIntrinsics(M, expandFloatIntrinsic);
}
