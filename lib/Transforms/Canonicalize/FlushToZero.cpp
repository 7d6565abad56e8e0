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
// The attribute leaves NVVM's intrinsics and inline PTX as they are. `--ftz`
// does not, so it is applied once those have become instructions.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Legalize.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

using ptx::Mod;
using ptx::Opcode;
using MaybeMnemonic = std::optional<ptx::Mnemonic>;
static constexpr ptx::Type F32 = ptx::Type::F32, F64 = ptx::Type::F64;

static MaybeMnemonic instructionFor(IntrinsicInst &Call) {
  switch (Call.getIntrinsicID()) {
  case Intrinsic::fma:
  case Intrinsic::fmuladd:
    return {{Opcode::Fma, {Mod::Rn, F32}}};
  case Intrinsic::sqrt:
    return {{Opcode::Sqrt, {Mod::Rn, F32}}};
  case Intrinsic::fabs:
    return {{Opcode::Abs, {F32}}};
  case Intrinsic::minnum:
    return {{Opcode::Min, {F32}}};
  case Intrinsic::maxnum:
    return {{Opcode::Max, {F32}}};
  case Intrinsic::minimum:
    return {{Opcode::Min, {Mod::NaN, F32}}};
  case Intrinsic::maximum:
    return {{Opcode::Max, {Mod::NaN, F32}}};
  case Intrinsic::floor:
    return {{Opcode::Cvt, {Mod::Rmi, F32, F32}}};
  case Intrinsic::ceil:
    return {{Opcode::Cvt, {Mod::Rpi, F32, F32}}};
  case Intrinsic::trunc:
    return {{Opcode::Cvt, {Mod::Rzi, F32, F32}}};
  case Intrinsic::rint:
  case Intrinsic::nearbyint:
  case Intrinsic::roundeven:
    return {{Opcode::Cvt, {Mod::Rni, F32, F32}}};
  default:
    return std::nullopt;
  }
}

/// The instruction that needs `.ftz`; none if denormals make no difference.
static MaybeMnemonic instructionFor(Instruction &I) {
  if (!I.getNumOperands())
    return std::nullopt;
  Type *From = I.getOperand(0)->getType();
  if (isa<FPTruncInst>(I) && From->isDoubleTy() && I.getType()->isFloatTy())
    return {{Opcode::Cvt, {Mod::Rn, F32, F64}}};
  if (!From->isFloatTy())
    return std::nullopt;
  if (auto *Call = dyn_cast<IntrinsicInst>(&I))
    return instructionFor(*Call);
  if (isa<FPExtInst>(I) && I.getType()->isDoubleTy())
    return {{Opcode::Cvt, {F64, F32}}};
  if (auto *Compare = dyn_cast<FCmpInst>(&I))
    if (std::optional<Mod> Test = comparisonFor(Compare->getPredicate()))
      return {{Opcode::Setp, {*Test, F32}}};
  switch (I.getOpcode()) {
  case Instruction::FAdd:
    return {{Opcode::Add, {Mod::Rn, F32}}};
  case Instruction::FSub:
    return {{Opcode::Sub, {Mod::Rn, F32}}};
  case Instruction::FMul:
    return {{Opcode::Mul, {Mod::Rn, F32}}};
  case Instruction::FDiv:
    return {{Opcode::Div, {Mod::Rn, F32}}};
  case Instruction::FNeg:
    return {{Opcode::Neg, {F32}}};
  default:
    return std::nullopt;
  }
}

static void flushDenormals(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F)))
    fuseWithProduct(I);
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    MaybeMnemonic Name = instructionFor(I);
    if (!Name)
      continue;
    Name->Written.push_back(Mod::Ftz);
    auto *Call = dyn_cast<CallInst>(&I);
    SmallVector<Value *> Operands(Call ? Call->args() : I.operands());
    IRBuilder<> B(&I);
    replaceInstruction(I, emitPTX(B, *Name, Operands));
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

/// The same instruction with `.ftz`, if it lacks that and works on an f32.
static MaybeMnemonic flushingForm(const ptx::Operation &Op) {
  if (Op.has(Mod::Ftz) ||
      !(is_contained(Op.types(), F32) || Op.type() == ptx::Type::F32x2))
    return std::nullopt;
  ptx::Mnemonic Name = ptx::Mnemonic::of(Op);
  Name.Written.push_back(Mod::Ftz);
  return Name.match() ? MaybeMnemonic(Name) : std::nullopt;
}

static void addFlush(const PTXCall &Call) {
  MaybeMnemonic Name = flushingForm(Call.Op);
  if (!Name)
    return;
  Type *Ty = Call.Call->getType();
  IRBuilder<> B(Call.Call);
  Call.replaceWith(emitPTX(B, *Name, Values(Call.Call->args()),
                           Ty->isStructTy() ? Ty->getStructNumElements() : 1));
}

bool FlushEverywherePass::lower(Module &M, ModuleAnalysisManager &) {
  if (!Options.FlushToZero || Options.FastMath)
    return false;
  for (Function &F : M) {
    for (const PTXCall &Call : findPTXCalls(F))
      addFlush(Call);
    flushDenormals(F);
  }
  return true;
}
