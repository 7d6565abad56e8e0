//===- GenericArithmetic.cpp - LLVM's arithmetic as a GPU does it ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Some LLVM operations mean more on NVPTX than they do in SPIR-V:
//
//   - fdiv and llvm.sqrt on f32 are correctly rounded;
//   - integer division gives some value for any divisor, where a CPU traps;
//   - fptosi and fptoui clamp, where a device's compiler sees poison.
//
// Each becomes what the PTX instruction for it would have become.
//
//===----------------------------------------------------------------------===//

#include "ScalarBuilder.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace ptx2spv;
using namespace ptx2spv::scalar;

static bool isSignedOperation(const Instruction &I) {
  return isa<FPToSIInst>(I) || I.getOpcode() == Instruction::SDiv ||
         I.getOpcode() == Instruction::SRem;
}

/// Whether the divisor is a harmless constant, or guarded as Import does it.
static bool cannotTrap(Instruction &I) {
  const APInt *Number = nullptr;
  if (match(I.getOperand(1), m_APInt(Number)))
    return !Number->isZero() && !(isSignedOperation(I) && Number->isAllOnes());

  Value *Guard = nullptr, *Divisor = nullptr;
  if (!match(I.getOperand(1),
             m_Select(m_Value(Guard), m_One(), m_Value(Divisor))))
    return false;
  auto Is = [](Value *V, auto Constant) {
    return m_SpecificICmp(ICmpInst::ICMP_EQ, m_Specific(V), Constant);
  };
  if (!isSignedOperation(I))
    return match(Guard, Is(Divisor, m_Zero()));
  return match(Guard, m_Or(Is(Divisor, m_Zero()),
                           m_And(Is(I.getOperand(0), m_SignMask()),
                                 Is(Divisor, m_AllOnes()))));
}

static bool needsLowering(Instruction &I, const LoweringOptions &Options) {
  Type *Ty = I.getType();
  if (Ty->isVectorTy())
    return false;
  if (I.isIntDivRem())
    return Ty->getIntegerBitWidth() <= 64 && !cannotTrap(I);
  if (isa<FPToSIInst, FPToUIInst>(I)) {
    Type *From = I.getOperand(0)->getType();
    return Ty->getIntegerBitWidth() <= 64 &&
           (From->isFloatTy() || From->isDoubleTy());
  }
  return Ty->isFloatTy() && !Options.FastMath &&
         (I.getOpcode() == Instruction::FDiv || match(&I, m_Sqrt(m_Value()))) &&
         !I.hasApproxFunc();
}

static Value *lowerOperation(Instruction &I, const Features &Device) {
  IRBuilder<> B(&I);
  Values X(I.operand_values());
  Type *Ty = I.getType();
  if (Ty->isFloatTy())
    return isa<CallInst>(I) ? createSquareRoot(B, Device, X[0])
                            : createDivide(B, Device, X[0], X[1]);

  bool Signed = isSignedOperation(I);
  unsigned Width =
      std::max<unsigned>(PowerOf2Ceil(Ty->getIntegerBitWidth()), 16);
  if (isa<CastInst>(I))
    return B.CreateTrunc(createFloatToInteger(B, X[0], Width, Signed), Ty);

  bool Divides =
      is_contained({Instruction::SDiv, Instruction::UDiv}, I.getOpcode());
  Type *Wide = B.getIntNTy(Width);
  Value *Result = emitPTX(
      B,
      {Divides ? Opcode::Div : Opcode::Rem, {ptx::integerType(Width, Signed)}},
      {B.CreateIntCast(X[0], Wide, Signed),
       B.CreateIntCast(X[1], Wide, Signed)});
  return B.CreateTrunc(Result, Ty);
}

bool GenericArithmeticPass::lower(Module &M, ModuleAnalysisManager &AM) {
  SmallVector<Instruction *> Work = RareInstructions::of(M, AM).select(
      [&](Instruction &I) { return needsLowering(I, Options); });
  for (Instruction *I : Work) {
    I->replaceAllUsesWith(lowerOperation(*I, Options.Device));
    I->eraseFromParent();
  }
  return !Work.empty();
}
