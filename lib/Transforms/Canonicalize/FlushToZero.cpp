//===- FlushToZero.cpp - Functions that flush denormals -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Clang's -fgpu-flush-denormals-to-zero is an attribute of functions, and PTX's
// `.ftz` one of instructions:
//
//   fadd float %a, %b   ->   call float asm "add.rn.ftz.f32 ..."(%a, %b)
//
//===----------------------------------------------------------------------===//

#include "../SPIRV/Legalize.h"
#include "Passes.h"
#include "ptx2spv/Import/PTXCall.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

static StringRef flushingMnemonic(IntrinsicInst &Call) {
  switch (Call.getIntrinsicID()) {
  case Intrinsic::fma:
  case Intrinsic::fmuladd:
    return "fma.rn.ftz.f32";
  case Intrinsic::sqrt:
    return "sqrt.rn.ftz.f32";
  case Intrinsic::fabs:
    return "abs.ftz.f32";
  case Intrinsic::minnum:
    return "min.ftz.f32";
  case Intrinsic::maxnum:
    return "max.ftz.f32";
  case Intrinsic::minimum:
    return "min.ftz.NaN.f32";
  case Intrinsic::maximum:
    return "max.ftz.NaN.f32";
  case Intrinsic::floor:
    return "cvt.rmi.ftz.f32.f32";
  case Intrinsic::ceil:
    return "cvt.rpi.ftz.f32.f32";
  default:
    return {};
  }
}

static std::string comparisonMnemonic(FCmpInst &Compare) {
  StringRef Test = CmpInst::getPredicateName(Compare.getPredicate());
  if (Test == "true" || Test == "false")
    return {};
  std::string Name =
      Test == "ord"   ? "num"
      : Test == "uno" ? "nan"
                      : (Test.drop_front() + (Test[0] == 'u' ? "u" : "")).str();
  return "setp." + Name + ".ftz.f32";
}

/// Empty if denormals make no difference to \p I.
static std::string flushingMnemonic(Instruction &I) {
  if (!I.getNumOperands())
    return {};
  Type *From = I.getOperand(0)->getType();
  if (isa<FPTruncInst>(I) && From->isDoubleTy() && I.getType()->isFloatTy())
    return "cvt.rn.ftz.f32.f64";
  if (!From->isFloatTy())
    return {};
  if (auto *Call = dyn_cast<IntrinsicInst>(&I))
    return flushingMnemonic(*Call).str();
  switch (I.getOpcode()) {
  case Instruction::FAdd:
  case Instruction::FSub:
  case Instruction::FMul:
  case Instruction::FDiv:
    return (StringRef(I.getOpcodeName()).drop_front() + ".rn.ftz.f32").str();
  case Instruction::FNeg:
    return "neg.ftz.f32";
  case Instruction::FPExt:
    return I.getType()->isDoubleTy() ? "cvt.ftz.f64.f32" : "";
  case Instruction::FCmp:
    return comparisonMnemonic(cast<FCmpInst>(I));
  default:
    return {};
  }
}

static void flushDenormals(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F)))
    fuseWithProduct(I);
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    std::string Mnemonic = flushingMnemonic(I);
    if (Mnemonic.empty())
      continue;
    auto *Call = dyn_cast<CallInst>(&I);
    SmallVector<Value *> Operands(Call ? Call->args() : I.operands());
    IRBuilder<> B(&I);
    replaceInstruction(I, emitPTX(B, Mnemonic, I.getType(), Operands));
  }
}

bool FlushToZeroPass::lower(Module &M, ModuleAnalysisManager &) {
  bool Changed = false;
  for (Function &F : M) {
    if (F.getDenormalMode(APFloat::IEEEsingle()).Output ==
        DenormalMode::PreserveSign)
      flushDenormals(F);
    for (StringRef Mode : {"denormal-fp-math", "denormal-fp-math-f32"}) {
      Changed |= F.hasFnAttribute(Mode);
      F.removeFnAttr(Mode);
    }
  }
  return Changed;
}
