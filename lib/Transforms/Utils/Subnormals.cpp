//===- Subnormals.cpp - Where subnormals matter ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Utils/Subnormals.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace ptx2spv;

static constexpr int GrainOfAny = -149, GrainOfNormal = -126, GrainOfHalf = -24,
                     GrainOfZero = 128;
static constexpr unsigned MaxDepth = 16;

bool ptx2spv::isFlushProof(const Function &F) {
  return marks::InDeviceLib.isOn(F) &&
         F.getDenormalMode(APFloat::IEEEsingle()) == DenormalMode::getDynamic();
}

CallInst *ptx2spv::markFlushed(CallInst *Call) {
  Call->addRetAttr(
      Attribute::getWithNoFPClass(Call->getContext(), fcSubnormal));
  return Call;
}

bool ptx2spv::isFlushed(const Value &V) {
  const auto *Call = dyn_cast<CallInst>(&V);
  return Call && (Call->getRetNoFPClass() & fcSubnormal) == fcSubnormal;
}

StringRef ptx2spv::mathFunctionOf(const Instruction &I) {
  if (I.getOpcode() == Instruction::FRem)
    return "fmod";
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I)) {
    Intrinsic::ID ID = Call->getIntrinsicID();
    return ID == Intrinsic::minnum ? "fmin"
           : ID == Intrinsic::maxnum
               ? "fmax"
               : Intrinsic::getBaseName(ID).split('.').second;
  }
  StringRef Name = spirv::calledBuiltin(I);
  return Name.consume_front("ocl_") ? Name : "";
}

static bool roundsToInteger(StringRef Function) {
  static constexpr StringLiteral Names[] = {
      "ceil", "floor", "nearbyint", "rint", "round", "roundeven", "trunc"};
  return is_contained(Names, Function);
}

bool ptx2spv::ignoresSizeOfTiny(StringRef Function) {
  static constexpr StringLiteral Names[] = {"acos", "acosh", "cos", "cosh",
                                            "cospi"};
  return roundsToInteger(Function) || is_contained(Names, Function);
}

/// Whether it takes a subnormal operand to get a subnormal result.
static bool neverUnderflows(StringRef Function) {
  static constexpr StringLiteral Names[] = {
      "copysign", "fabs", "fmax",  "fmin", "log",
      "log10",    "log2", "rsqrt", "sin",  "sqrt"};
  return ignoresSizeOfTiny(Function) || is_contained(Names, Function);
}

Value *ptx2spv::copySignBit(IRBuilderBase &B, Value *Magnitude, Value *Sign) {
  Value *Low =
      B.CreateAnd(B.CreateBitCast(Magnitude, B.getInt32Ty()), INT32_MAX);
  Value *Top = B.CreateAnd(B.CreateBitCast(Sign, B.getInt32Ty()), 1U << 31);
  return B.CreateBitCast(B.CreateOr(Low, Top), B.getFloatTy());
}

static bool holdsFloats(const Value *V) {
  return V->getType()->getScalarType()->isFloatTy();
}

SubnormalAnalysis::Facts SubnormalAnalysis::Facts::ofGrain(int Grain) {
  return {std::clamp(Grain, GrainOfAny, GrainOfZero), Grain < GrainOfNormal};
}

SubnormalAnalysis::Facts SubnormalAnalysis::Facts::either(Facts Other) const {
  return {std::min(Grain, Other.Grain), MayBeSubnormal || Other.MayBeSubnormal};
}

SubnormalAnalysis::Facts SubnormalAnalysis::factsOf(const Value *V) {
  if (Depth == MaxDepth)
    return {};
  // A cycle comes back to this entry, which claims nothing yet.
  if (auto [Entry, IsNew] = Known.try_emplace(V); !IsNew)
    return Entry->second;
  SaveAndRestore Deeper(Depth, Depth + 1);
  Facts Result = derive(*V);
  return Known[V] = Result;
}

static int grainOf(const APFloat &Number) {
  if (!Number.isFiniteNonZero())
    return GrainOfZero;
  uint32_t Digits = Number.bitcastToAPInt().getZExtValue() | 1 << 23;
  return std::max(ilogb(Number), GrainOfNormal) - 23 + countr_zero(Digits);
}

SubnormalAnalysis::Facts SubnormalAnalysis::deriveCall(const CallInst &Call) {
  StringRef Function = mathFunctionOf(Call);
  auto Operand = [&](unsigned Index) {
    return factsOf(Call.getOperand(Index));
  };
  if (Function == "fma")
    return Facts::ofGrain(
        std::min(Operand(0).Grain + Operand(1).Grain, Operand(2).Grain));
  if (Function == "fabs" || Function == "copysign")
    return Operand(0);
  if (roundsToInteger(Function) || isDeviceLibCall(Call, "integer_to_f32"))
    return Facts::ofGrain(0);
  if (Function == "sqrt")
    return {GrainOfAny, /*MayBeSubnormal=*/false};
  if (Function == "vloada_halfn" || isDeviceLibCall(Call, "decode_f16"))
    return Facts::ofGrain(GrainOfHalf);
  return {GrainOfAny, !isFlushed(Call)};
}

SubnormalAnalysis::Facts SubnormalAnalysis::derive(const Value &V) {
  if (isa<UndefValue>(V))
    return Facts::ofGrain(GrainOfZero);
  if (const APFloat *Number = nullptr; match(&V, m_APFloat(Number)))
    return {grainOf(*Number), Number->isDenormal()};
  const auto *I = dyn_cast<Instruction>(&V);
  if (!I)
    return {};
  auto GrainOf = [&](unsigned Index) {
    return factsOf(I->getOperand(Index)).Grain;
  };
  switch (I->getOpcode()) {
  case Instruction::SIToFP:
  case Instruction::UIToFP:
    return Facts::ofGrain(0);
  case Instruction::FPExt:
    return Facts::ofGrain(GrainOfHalf);
  case Instruction::FAdd:
  case Instruction::FSub:
    return Facts::ofGrain(std::min(GrainOf(0), GrainOf(1)));
  case Instruction::FMul:
    return Facts::ofGrain(GrainOf(0) + GrainOf(1));
  case Instruction::Call:
    return deriveCall(cast<CallInst>(*I));
  case Instruction::FNeg:
  case Instruction::Freeze:
  case Instruction::PHI:
  case Instruction::Select:
  case Instruction::ExtractElement:
  case Instruction::InsertElement:
  case Instruction::ShuffleVector: {
    Facts Result = Facts::ofGrain(GrainOfZero);
    for (const Value *Source :
         make_filter_range(I->operand_values(), holdsFloats))
      Result = Result.either(factsOf(Source));
    return Result;
  }
  default:
    return {};
  }
}

static bool hasConstantFrom(const Instruction &I, float Least) {
  return any_of(I.operand_values(), [&](const Value *Operand) {
    const APFloat *Number = nullptr;
    return match(Operand, m_APFloat(Number)) && abs(*Number) >= APFloat(Least);
  });
}

/// A device's compiler may make such a pair a minimum or maximum, which
/// flushes.
static bool choosesOperand(const Instruction &Compare) {
  return any_of(Compare.users(), [&](const User *U) {
    return isa<SelectInst>(U) &&
           any_of(Compare.operand_values(), [&](const Value *Operand) {
             return !isa<Constant>(Operand) &&
                    is_contained(U->operand_values(), Operand);
           });
  });
}

bool SubnormalAnalysis::dependsOnSubnormals(const Instruction &I) {
  auto TakesOne = [&] {
    return any_of(I.operand_values(), [&](const Value *Operand) {
      return holdsFloats(Operand) && factsOf(Operand).MayBeSubnormal;
    });
  };
  if (isa<FPTruncInst>(I) && holdsFloats(&I))
    return true;
  if (!I.getNumOperands() || !holdsFloats(I.getOperand(0)))
    return false;

  switch (I.getOpcode()) {
  case Instruction::FAdd:
  case Instruction::FSub:
    // Such a term absorbs a subnormal number, and no sum with it is one.
    return !hasConstantFrom(I, 0x1p-100f) && factsOf(&I).MayBeSubnormal;
  case Instruction::FMul:
    return TakesOne() || factsOf(&I).MayBeSubnormal;
  case Instruction::FDiv:
    return true;
  case Instruction::FCmp:
    if (is_contained({CmpInst::FCMP_ORD, CmpInst::FCMP_UNO},
                     cast<FCmpInst>(I).getPredicate()) ||
        (hasConstantFrom(I, 0x1p-126f) && !choosesOperand(I)))
      return false;
    return TakesOne();
  case Instruction::FNeg:
  case Instruction::FPExt:
  case Instruction::FPTrunc:
    return TakesOne();
  default:
    StringRef Function = mathFunctionOf(I);
    if (Function == "fma")
      return TakesOne() || factsOf(&I).MayBeSubnormal;
    return neverUnderflows(Function) ? TakesOne() : !Function.empty();
  }
}
