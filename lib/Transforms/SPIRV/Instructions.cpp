//===- Instructions.cpp - Rewrite the instructions that SPIR-V lacks ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each of these would come out of the Khronos translator invalid, or with
// another meaning:
//
// - Booleans are no numbers: `add i1` is invalid, and `sitofp i1 true` gives 1.
// - `freeze` is dropped, so the device's compiler would find undefined
//   behaviour where there was none. We make `undef` and `poison` zero.
// - Flags such as `nsw`, and most metadata, bring in extensions.
// - A pointer in an aggregate points to bytes, but the translator types what is
//   put there or taken out by its other uses.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace ptx2spv;

static bool isBoolean(Value *V) { return V->getType()->isIntegerTy(1); }

static bool treatsBooleanAsSigned(Instruction &I) {
  if (auto *Compare = dyn_cast<ICmpInst>(&I))
    return Compare->isSigned();
  return isa<SIToFPInst, GetElementPtrInst>(I);
}

/// Whether \p I takes or makes a boolean as a number.
static bool countsWithBooleans(Instruction &I) {
  if (isa<BinaryOperator>(I))
    return isBoolean(&I) && !I.isBitwiseLogicOp();
  if (auto *Compare = dyn_cast<ICmpInst>(&I))
    return isBoolean(I.getOperand(0)) && Compare->isRelational();
  return isa<SIToFPInst, FPToSIInst, FPToUIInst, IntToPtrInst, PtrToIntInst,
             GetElementPtrInst, ExtractElementInst, InsertElementInst>(I) &&
         (isBoolean(&I) || any_of(I.operand_values(), isBoolean));
}

static Value *widenBooleans(Instruction &I) {
  IRBuilder<> B(&I);
  Instruction *Wide = I.clone();
  for (Use &Operand : Wide->operands())
    if (isBoolean(Operand))
      Operand =
          B.CreateIntCast(Operand, B.getInt32Ty(), treatsBooleanAsSigned(I));
  if (isBoolean(&I) && !isa<ICmpInst>(I))
    Wide->mutateType(B.getInt32Ty());
  B.Insert(Wide);
  return isBoolean(&I) ? B.CreateTrunc(Wide, I.getType()) : Wide;
}

static bool isPastLastLane(Value *Vector, Value *Index) {
  auto *Ty = dyn_cast<FixedVectorType>(Vector->getType());
  auto *Lane = dyn_cast<ConstantInt>(Index);
  return Ty && Lane && Lane->uge(Ty->getNumElements());
}

/// Null if \p I stays.
static Value *rewrite(Instruction &I) {
  Type *Ty = I.getType();
  if (countsWithBooleans(I))
    return widenBooleans(I);
  switch (I.getOpcode()) {
  case Instruction::Freeze:
    return I.getOperand(0);
  case Instruction::FRem: {
    // OpFRem can become a call into a C library, which devices do not have.
    IRBuilder<> B(&I);
    return spirv::callOpenCL(B, "fmod", {I.getOperand(0), I.getOperand(1)});
  }
  case Instruction::FCmp:
    if (auto Test = cast<FCmpInst>(I).getPredicate();
        Test == FCmpInst::FCMP_TRUE || Test == FCmpInst::FCMP_FALSE)
      return ConstantInt::getBool(Ty, Test == FCmpInst::FCMP_TRUE);
    return nullptr;
  case Instruction::GetElementPtr:
    return I.getNumOperands() == 1 ? I.getOperand(0) : nullptr;
  case Instruction::BitCast:
    return I.getOperand(0)->getType() == Ty ? I.getOperand(0) : nullptr;
  case Instruction::ExtractElement:
  case Instruction::InsertElement:
    return isPastLastLane(I.getOperand(0), I.getOperand(I.getNumOperands() - 1))
               ? Constant::getNullValue(Ty)
               : nullptr;
  case Instruction::ExtractValue:
    return simplifyExtractValueInst(I.getOperand(0),
                                    cast<ExtractValueInst>(I).getIndices(),
                                    SimplifyQuery(I.getDataLayout()));
  default:
    return nullptr;
  }
}

static void defineOperands(Instruction &I) {
  for (Use &Operand : I.operands()) {
    if (!isa<UndefValue, ConstantVector>(Operand) ||
        Operand->getType()->isTargetExtTy())
      continue;
    auto *C = cast<Constant>(Operand);
    // Lanes that mix `undef` and `poison` make no UndefValue.
    if (PatternMatch::match(C, PatternMatch::m_Undef()))
      Operand = Constant::getNullValue(C->getType());
    else
      Operand = Constant::replaceUndefsWith(
          C, Constant::getNullValue(C->getType()->getScalarType()));
  }
}

static void dropAnnotations(Instruction &I) {
  if (I.hasMetadataOtherThanDebugLoc())
    I.dropUnknownNonDebugMetadata(LLVMContext::MD_nontemporal);
  if (!I.getRawSubclassOptionalData())
    return;
  if (isa<FPMathOperator>(I))
    I.copyFastMathFlags(FastMathFlags());
  else if (!isa<GetElementPtrInst>(I))
    I.dropPoisonGeneratingFlags();
}

/// Adds a step of no bytes between an aggregate and a pointer's other uses.
static void pinMemberPointer(Instruction &I) {
  auto StepFrom = [](Value *Pointer, Instruction *Before) {
    IRBuilder<> B(Before);
    return B.Insert(
        GetElementPtrInst::Create(B.getInt8Ty(), Pointer, B.getInt64(0)));
  };
  if (isa<InsertValueInst>(I) && I.getOperand(1)->getType()->isPointerTy()) {
    I.setOperand(1, StepFrom(I.getOperand(1), &I));
  } else if (isa<ExtractValueInst>(I) && I.getType()->isPointerTy()) {
    Instruction *Step = StepFrom(&I, I.getNextNode());
    I.replaceUsesWithIf(Step, [&](Use &U) { return U.getUser() != Step; });
  }
}

bool InstructionsPass::lower(Module &M, ModuleAnalysisManager &) {
  for (Function &F : M) {
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      defineOperands(I);
      dropAnnotations(I);
      // Only unreachable code can be its own operand.
      if (Value *Replacement = rewrite(I); Replacement && Replacement != &I)
        replaceInstruction(I, Replacement);
      else
        pinMemberPointer(I);
    }
  }
  return true;
}
