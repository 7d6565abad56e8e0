//===- Halves.cpp - 16-bit floats become their bits -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Many devices lack `half`, and all lack `bfloat`. Import keeps both in
// integers, and so does this pass:
//
//   %s = fadd half %a, %b   ->   %s = call i16 asm "add.rn.f16 ..."(%a, %b)
//
// What PTX has no instruction for is computed in `float`, which is wide enough
// that rounding twice gives the same as rounding once.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/Scopes.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Legalize.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/TypeSplitter.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

using ptx::Mod;
using ptx::Opcode;

static constexpr uint64_t SignBit = 0x8000, MagnitudeBits = 0x7FFF;

static bool isHalf(Type *Ty) { return Ty->getScalarType()->is16bitFPTy(); }

/// The type of one 16-bit float, or of a pair.
static ptx::Type ptxType(Type *Ty) {
  using enum ptx::Type;
  bool IsPair = Ty->getPrimitiveSizeInBits() == 32;
  if (Ty->getScalarType()->isHalfTy())
    return IsPair ? F16x2 : F16;
  return IsPair ? Bf16x2 : Bf16;
}

namespace {
class HalfSplitter : public TypeSplitter {
public:
  using TypeSplitter::TypeSplitter;

private:
  std::optional<Layout> layoutOf(Type *Ty) const override {
    if (!isHalf(Ty))
      return std::nullopt;
    return Layout{bitsType(Ty), 1};
  }
  Constant *partOf(Constant &C, unsigned) const override {
    return ConstantFoldCastOperand(Instruction::BitCast, &C,
                                   bitsType(C.getType()), M.getDataLayout());
  }
  std::optional<Parts> rewrite(Instruction &I) override;

  static Type *bitsType(Type *Ty) {
    return isHalf(Ty) ? Ty->getWithNewType(Type::getInt16Ty(Ty->getContext()))
                      : Ty;
  }
  Parts bitsOf(User::op_range Operands);
  Value *extend(Value *V);
  Value *round(Value *V, Type *To, bool IsSigned = false);
  Value *computeInFloat(Instruction &I);
  Value *rewriteAtomic(AtomicRMWInst &Update);
  Value *rewriteArithmetic(Instruction &I);
};
} // namespace

TypeSplitter::Parts HalfSplitter::bitsOf(User::op_range Operands) {
  Parts Bits;
  for (Value *Operand : Operands)
    Bits.append(partsOf(Operand));
  return Bits;
}

Value *HalfSplitter::extend(Value *V) {
  if (!isHalf(V->getType()))
    return V;
  return emitPTX(B, {Opcode::Cvt, {ptx::Type::F32, ptxType(V->getType())}},
                 partsOf(V));
}

/// Null if PTX cannot convert from \p V's type.
Value *HalfSplitter::round(Value *V, Type *To, bool IsSigned) {
  Type *From = V->getType();
  unsigned Width = From->getScalarSizeInBits();
  if (Width > 64)
    return nullptr;
  ptx::Type Source = Width > 32 ? ptx::Type::F64 : ptx::Type::F32;
  if (From->isIntegerTy()) {
    Source = ptx::integerType(Width > 32 ? 64 : 32, IsSigned);
    V = B.CreateIntCast(V, B.getIntNTy(ptx::bitsOf(Source)), IsSigned);
  }
  return emitPTX(B, {Opcode::Cvt, {Mod::Rn, ptxType(To), Source}}, V);
}

Value *HalfSplitter::computeInFloat(Instruction &I) {
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (Call ? !isLaneWise(*Call) || I.getType()->isStructTy()
           : !isa<BinaryOperator, FCmpInst, CastInst>(I))
    return nullptr;
  Parts Operands;
  for (Value *Operand : Call ? Call->args() : I.operands())
    Operands.push_back(extend(Operand));
  Type *Ty = isHalf(I.getType()) ? B.getFloatTy() : I.getType();
  Value *Result = Call ? B.CreateIntrinsic(Ty, Call->getIntrinsicID(), Operands)
                       : cloneWith(I, Ty, Operands);
  return isHalf(I.getType()) ? round(Result, I.getType()) : Result;
}

static Mod scopeWord(const AtomicRMWInst &Update) {
  switch (scopeOf(Update)) {
  case Scope::Thread:
  case Scope::Block:
    return Mod::Cta;
  case Scope::Cluster:
    return Mod::Cluster;
  case Scope::Device:
    return Mod::Gpu;
  case Scope::System:
    return Mod::Sys;
  }
  llvm_unreachable("unknown scope");
}

Value *HalfSplitter::rewriteAtomic(AtomicRMWInst &Update) {
  Type *Ty = Update.getType();
  Parts Operands = bitsOf(Update.operands());
  if (Update.getOperation() == AtomicRMWInst::Xchg)
    return cloneWith(Update, bitsType(Ty), Operands);
  unsigned Width = Ty->getPrimitiveSizeInBits();
  if (Update.getOperation() != AtomicRMWInst::FAdd || Width > 32)
    return nullptr;
  Value *Address = B.CreateAddrSpaceCast(Operands[0], B.getPtrTy());
  Value *Addend = B.CreateBitCast(Operands[1], B.getIntNTy(Width));
  Mod Order = isStrongerThanMonotonic(Update.getOrdering()) ? Mod::AcqRel
                                                            : Mod::Relaxed;
  Value *Old =
      emitPTX(B,
              {Opcode::Atom,
               {Order, scopeWord(Update), Mod::Add, Mod::Noftz, ptxType(Ty)}},
              {Address, Addend});
  return B.CreateBitCast(Old, bitsType(Ty));
}

Value *HalfSplitter::rewriteArithmetic(Instruction &I) {
  Type *Ty = I.getType();
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  Parts Bits = bitsOf(Call ? Call->args() : I.operands());
  auto Rounded = [&](Opcode Code) {
    return emitPTX(B, {Code, {Mod::Rn, ptxType(Ty)}}, Bits);
  };
  switch (I.getOpcode()) {
  case Instruction::FAdd:
    return Rounded(Opcode::Add);
  case Instruction::FSub:
    return Rounded(Opcode::Sub);
  case Instruction::FMul:
    return Rounded(Opcode::Mul);
  case Instruction::FNeg:
    return emitPTX(B, {Opcode::Neg, {ptxType(Ty)}}, Bits);
  case Instruction::FPExt:
    return B.CreateFPExt(extend(I.getOperand(0)), Ty);
  case Instruction::FPTrunc:
  case Instruction::SIToFP:
  case Instruction::UIToFP:
    return round(I.getOperand(0), Ty, isa<SIToFPInst>(I));
  }
  switch (Call ? Call->getIntrinsicID() : Intrinsic::not_intrinsic) {
  case Intrinsic::fma:
  case Intrinsic::fmuladd:
    return Rounded(Opcode::Fma);
  case Intrinsic::fabs:
    return emitPTX(B, {Opcode::Abs, {ptxType(Ty)}}, Bits);
  case Intrinsic::copysign: {
    Value *Magnitude = B.CreateAnd(Bits[0], MagnitudeBits);
    return B.CreateOr(Magnitude, B.CreateAnd(Bits[1], SignBit));
  }
  default:
    return computeInFloat(I);
  }
}

std::optional<TypeSplitter::Parts> HalfSplitter::rewrite(Instruction &I) {
  if (auto *Store = dyn_cast<StoreInst>(&I)) {
    storePiece(*Store, partsOf(Store->getValueOperand())[0], 0);
    return Parts();
  }
  Value *Result = nullptr;
  if (isa<LoadInst, BitCastInst, ExtractElementInst, InsertElementInst,
          ShuffleVectorInst>(I))
    Result = cloneWith(I, bitsType(I.getType()), bitsOf(I.operands()));
  else if (auto *Update = dyn_cast<AtomicRMWInst>(&I))
    Result = rewriteAtomic(*Update);
  else if (!I.getType()->isVectorTy() && I.getNumOperands() &&
           !I.getOperand(0)->getType()->isVectorTy())
    Result = rewriteArithmetic(I);
  if (!Result)
    return std::nullopt;
  return Parts{Result};
}

/// The intrinsics that are about the bits of a 16-bit float.
static Value *expandBitIntrinsic(IRBuilderBase &B, IntrinsicInst &Call) {
  switch (Call.getIntrinsicID()) {
  case Intrinsic::convert_to_fp16:
    return B.CreateBitCast(B.CreateFPCast(Call.getArgOperand(0), B.getHalfTy()),
                           Call.getType());
  case Intrinsic::convert_from_fp16:
    return B.CreateFPCast(B.CreateBitCast(Call.getArgOperand(0), B.getHalfTy()),
                          Call.getType());
  case Intrinsic::is_fpclass:
    return Call.getArgOperand(0)->getType()->is16bitFPTy()
               ? expandClassTest(B, Call)
               : nullptr;
  default:
    return nullptr;
  }
}

static bool isHalfSum(Instruction &I) {
  return isHalf(I.getType()) && (I.getOpcode() == Instruction::FAdd ||
                                 I.getOpcode() == Instruction::FSub);
}

bool HalvesPass::lower(Module &M, ModuleAnalysisManager &AM) {
  bool Changed = expandIntrinsics(M, expandBitIntrinsic);
  if (Changed)
    AM.invalidate(M, PreservedAnalyses::none());
  for (Instruction *Sum : RareInstructions::of(M, AM).select(isHalfSum))
    Changed |= fuseWithProduct(*Sum);
  if (Changed)
    AM.invalidate(M, PreservedAnalyses::none());
  return HalfSplitter(M).run(RareInstructions::of(M, AM)) || Changed;
}
