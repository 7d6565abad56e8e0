//===- SoftDenormals.cpp - Subnormal f32 numbers in software --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// For a device that may flush, replaces each f32 operation whose result could
// change with one of the library's flush-proof routines:
//
//   fmul float %a, %b   ->   call float @__ptx2spv_soft_mul_f32(%a, %b)
//
// It runs when all arithmetic has been made and fused, so it covers that of the
// library and of matrices too. Instructions with `.ftz` are flush-proof
// already.
//
//===----------------------------------------------------------------------===//

#include "LateRoutines.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/Lanes.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/Subnormals.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace ptx2spv;

static Value *negate(IRBuilderBase &B, Value *V) {
  Value *Bits = B.CreateBitCast(V, B.getInt32Ty());
  return B.CreateBitCast(B.CreateXor(Bits, 1U << 31), B.getFloatTy());
}

/// \p V, changed so that the device compares it rightly with \p Other.
static Value *makeComparable(IRBuilderBase &B, Value *V, Value *Other) {
  auto IsPlainConstant = [](Value *X) {
    return isa<ConstantFP>(X) && !cast<ConstantFP>(X)->getValue().isDenormal();
  };
  if (IsPlainConstant(Other))
    return callDeviceLib(
        B, cast<ConstantFP>(Other)->isZero() ? "lift_f32" : "flush_f32",
        V->getType(), V);
  return IsPlainConstant(V)
             ? V
             : callDeviceLib(B, "comparable_f32", V->getType(), {V, Other});
}

/// Computes one lane of \p I, whose operands are \p X.
static Value *computeSoftly(IRBuilderBase &B, Instruction &I,
                            ArrayRef<Value *> X) {
  Type *Ty = I.getType()->getScalarType();
  auto Call = [&](const Twine &Name, ArrayRef<Value *> Operands) -> Value * {
    return callDeviceLib(B, Name + "_f32", B.getFloatTy(), Operands);
  };
  switch (I.getOpcode()) {
  case Instruction::FAdd:
    return Call("soft_add", X);
  case Instruction::FSub:
    return Call("soft_add", {X[0], negate(B, X[1])});
  case Instruction::FMul:
    return Call("soft_mul", X);
  case Instruction::FDiv:
    return Call("soft_div", X);
  case Instruction::FNeg:
    return negate(B, X[0]);
  case Instruction::FCmp: {
    Value *Left = makeComparable(B, X[0], X[1]);
    return B.CreateFCmp(cast<FCmpInst>(I).getPredicate(), Left,
                        makeComparable(B, X[1], X[0]));
  }
  case Instruction::FPExt:
    return callDeviceLib(B, "widen_f32", Ty, X);
  case Instruction::FPTrunc:
    return Ty->isFloatTy() ? callDeviceLib(B, "narrow_rn_f64", Ty, X)
                           : B.CreateFPTrunc(Call("lift", X), Ty);
  }

  StringRef Function = mathFunctionOf(I);
  if (Function == "fabs")
    return copySignBit(B, X[0], ConstantFP::getZero(Ty));
  if (Function == "copysign")
    return copySignBit(B, X[0], X[1]);
  if (!ignoresSizeOfTiny(Function))
    return callDeviceLib(B, "soft_" + Function + "_f32", Ty, X);
  if (auto *Intrinsic = dyn_cast<IntrinsicInst>(&I))
    return B.CreateUnaryIntrinsic(Intrinsic->getIntrinsicID(), Call("lift", X));
  return spirv::callOpenCL(B, Function, Call("lift", X));
}

/// The library has vector forms of what matrix products are made of.
static StringRef vectorRoutineFor(Instruction &I, unsigned Lanes) {
  if (Lanes != 4 && Lanes != 8)
    return "";
  return I.getOpcode() == Instruction::FAdd   ? "soft_add"
         : I.getOpcode() == Instruction::FMul ? "soft_mul"
         : mathFunctionOf(I) == "fma"         ? "soft_fma"
                                              : "";
}

static Value *computeEachLane(Instruction &I) {
  IRBuilder<> B(&I);
  if (auto *Ty = dyn_cast<FixedVectorType>(I.getType())) {
    unsigned Lanes = Ty->getNumElements();
    auto *Call = dyn_cast<CallInst>(&I);
    if (StringRef Name = vectorRoutineFor(I, Lanes); !Name.empty())
      return callDeviceLib(B, Name + "_f32x" + Twine(Lanes), Ty,
                           Values(Call ? Call->args() : I.operands()));
  }
  return mapLanes(B, I,
                  [&](ArrayRef<Value *> X) { return computeSoftly(B, I, X); });
}

static void soften(Function &F) {
  SubnormalAnalysis Analysis;
  SmallVector<Instruction *> Work;
  for (Instruction &I : instructions(F))
    if (Analysis.dependsOnSubnormals(I))
      Work.push_back(&I);
  if (!Work.empty())
    noteEmulation(F, "subnormal numbers");
  for (Instruction *I : Work)
    replaceInstruction(*I, computeEachLane(*I));
}

static void refuseMissingRoutines(Module &M) {
  for (Function &F : M)
    if (StringRef Name = F.getName();
        F.isDeclaration() && Name.consume_front(ReservedPrefix) &&
        Name.consume_front("soft_") && Name.consume_back("_f32"))
      for (CallInst *Call : callsOf(F))
        refuse(*Call, "'" + Name + "' is not supported with --soft-denormals");
}

bool SoftDenormalsPass::lower(Module &M, ModuleAnalysisManager &) {
  if (!Options.Device.SoftDenormals || Options.FastMath)
    return false;
  for (Function &F : M)
    if (!isFlushProof(F))
      soften(F);
  linkLate(M);
  refuseMissingRoutines(M);
  marks::SoftDenormals.set(M);
  return true;
}
