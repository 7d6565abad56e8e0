//===- NVVMIntrinsics.cpp - NVVM intrinsics become instructions -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Later stages lower PTX instructions, however they were written:
//
//   call float @llvm.nvvm.add.rz.f(float %a, float %b)
//     ->   call float asm "add.rz.f32 $0, $1, $2;" (float %a, float %b)
//
// Reads of special registers stay, and so does whatever we do not translate,
// which the last pass refuses.
//
//===----------------------------------------------------------------------===//

#include "IntrinsicTable.h"
#include "ptx2spv/IR/Incomplete.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Import/RegisterRead.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

static Value *emitInstruction(IRBuilderBase &B, IntrinsicInst &Call,
                              const Equivalent &Instruction) {
  if (Instruction.Op.support() == ptx::Support::Hint && Call.use_empty())
    return &Call;
  SmallVector<Value *> Operands;
  for (auto [Number, IsLiteral, As, Element] : Instruction.Operands) {
    Value *V = IsLiteral ? B.getInt32(Number) : Call.getArgOperand(Number);
    if (Element)
      V = B.CreateExtractElement(V, *Element);
    Operands.push_back(carry(B, V, carriedType(V->getType(), As)));
  }
  Values Given = emitPTX(B, ptx::Mnemonic::of(Instruction.Op), Operands,
                         Instruction.Results.size());
  if (Instruction.GivesElements && Call.getType()->isVectorTy()) {
    Value *Vector = PoisonValue::get(Call.getType());
    for (auto [Index, V] : enumerate(Given))
      Vector = B.CreateInsertElement(
          Vector, carry(B, V, Call.getType()->getScalarType()), Index);
    return Vector;
  }
  Values Results;
  for (Type *Ty : resultTypes(Call.getType()))
    Results.push_back(Constant::getNullValue(Ty));
  for (auto [V, Member] : zip_equal(Given, Instruction.Results))
    Results[Member] = carry(B, V, Results[Member]->getType());
  replaceResults(Call, Results);
  return Results.empty()
             ? &Call
             : static_cast<Value *>(PoisonValue::get(Call.getType()));
}

/// Ends the block as Import does.
static Value *emitExit(IRBuilderBase &B, IntrinsicInst &Call) {
  BasicBlock *Block = Call.getParent();
  Block->splitBasicBlock(&Call);
  Block->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Block);
  if (isKernel(*Block->getParent()) &&
      B.getCurrentFunctionReturnType()->isVoidTy())
    return B.CreateRetVoid();
  emitPTX(B, {ptx::Opcode::Exit});
  return B.CreateUnreachable();
}

static Value *rotate(IRBuilderBase &B, Intrinsic::ID Shift, Value *V,
                     Value *Count) {
  return B.CreateIntrinsic(Shift, V->getType(),
                           {V, V, B.CreateZExt(Count, V->getType())});
}

/// Gives what replaces the call, so that it is reported once.
static Value *refuseArguments(IntrinsicInst &Call) {
  refuseAndGoOn(Call, "PTX has no instruction for '" +
                          Call.getCalledFunction()->getName() +
                          "' with these types and constants");
  return Call.use_empty()
             ? &Call
             : static_cast<Value *>(PoisonValue::get(Call.getType()));
}

static Value *reportMessage(IntrinsicInst &Call) {
  StringRef Message;
  if (!getConstantStringInfo(Call.getArgOperand(0), Message))
    return nullptr;
  if (Call.getIntrinsicID() == Intrinsic::nvvm_compiler_warn)
    warn(Call, Message);
  else
    refuse(Call, Message);
  return &Call;
}

/// A register that this release of LLVM has no intrinsic for, so that nothing
/// has checked the call's type.
static Value *readLaterRegister(IRBuilderBase &B, IntrinsicInst &Call) {
  std::optional<RegisterRead> Read = matchSpecialRegister(Call);
  if (!Read)
    return nullptr;
  Value *V = readSpecialRegister(B, *Read);
  return V->getType() == Call.getType() ? V : refuseArguments(Call);
}

/// The intrinsics that are no one instruction.
static Value *expandComposite(IRBuilderBase &B, IntrinsicInst &Call) {
  // No launch is ever cancelled.
  if (Call.getType()->isIntegerTy() &&
      Call.getCalledFunction()->getName().starts_with(
          "llvm.nvvm.clusterlaunchcontrol.query_cancel."))
    return Constant::getNullValue(Call.getType());
  if (Call.getIntrinsicID() == Intrinsic::not_intrinsic)
    return readLaterRegister(B, Call);
  Type *Ty = Call.getType();
  Value *V = Call.arg_empty() ? nullptr : Call.getArgOperand(0);
  StringRef Name = Intrinsic::getBaseName(Call.getIntrinsicID());
  Name.consume_front("llvm.nvvm.");
  if (Name.starts_with("bitcast.") || Name.starts_with("move.") ||
      Name.starts_with("ptr.") || Name == "internal.addrspace.wrap")
    return Ty->isPointerTy() ? B.CreateAddrSpaceCast(V, Ty)
                             : B.CreateBitCast(V, Ty);
  if (Name.starts_with("texsurf.handle"))
    return B.CreatePtrToInt(Call.getArgOperand(Call.arg_size() - 1), Ty);
  if (Name.starts_with("rotate."))
    return rotate(B, Name.contains("right") ? Intrinsic::fshr : Intrinsic::fshl,
                  V, Call.getArgOperand(1));
  if (Name == "swap.lo.hi.b64")
    return rotate(B, Intrinsic::fshl, V, B.getInt32(32));
  if (Name.starts_with("read.ptx.sreg.") && Name.ends_with(".w"))
    return B.getInt32(0);
  if (Name.starts_with("ldg.global.") || Name.starts_with("ldu.global.")) {
    auto *Bytes = dyn_cast<ConstantInt>(Call.getArgOperand(1));
    bool IsKnown = Bytes && Bytes->getValue().isPowerOf2();
    return B.CreateAlignedLoad(Ty, V,
                               Align(IsKnown ? Bytes->getZExtValue() : 1));
  }

  switch (Call.getIntrinsicID()) {
  case Intrinsic::nvvm_d2i_lo:
    return B.CreateTrunc(B.CreateBitCast(V, B.getInt64Ty()), Ty);
  case Intrinsic::nvvm_d2i_hi:
    return B.CreateTrunc(B.CreateLShr(B.CreateBitCast(V, B.getInt64Ty()), 32),
                         Ty);
  case Intrinsic::nvvm_lohi_i2d: {
    Value *High =
        B.CreateShl(B.CreateZExt(Call.getArgOperand(1), B.getInt64Ty()), 32);
    return B.CreateBitCast(B.CreateOr(High, B.CreateZExt(V, B.getInt64Ty())),
                           Ty);
  }
  case Intrinsic::nvvm_read_ptx_sreg_warpsize:
    return B.getInt32(32);
  case Intrinsic::nvvm_read_ptx_sreg_gridid:
    return B.CreateTrunc(readSpecialRegister(B, {SpecialRegister::Gridid}), Ty);
  case Intrinsic::nvvm_is_explicit_cluster:
    return readSpecialRegister(B, {SpecialRegister::IsExplicitCluster});
  case Intrinsic::readcyclecounter:
    return readSpecialRegister(B, {SpecialRegister::Clock64});
  case Intrinsic::readsteadycounter:
    return readSpecialRegister(B, {SpecialRegister::Globaltimer});
  case Intrinsic::debugtrap:
    emitPTX(B, {ptx::Opcode::Brkpt});
    return &Call;
  case Intrinsic::nvvm_exit:
    return emitExit(B, Call);
  case Intrinsic::nvvm_compiler_error:
  case Intrinsic::nvvm_compiler_warn:
    return reportMessage(Call);
  default:
    return nullptr;
  }
}

bool NVVMIntrinsicsPass::lower(Module &M, ModuleAnalysisManager &) {
  DenseMap<Function *, std::optional<SmallVector<Equivalent, 1>>> Known;
  return expandIntrinsics(
      M, [&](IRBuilderBase &B, IntrinsicInst &Call) -> Value * {
        if (Value *Composite = expandComposite(B, Call))
          return Composite;
        Function *Callee = Call.getCalledFunction();
        auto [Entry, IsNew] = Known.try_emplace(Callee);
        if (IsNew)
          Entry->second =
              equivalentsOf(Callee->getName(), Callee->getFunctionType());
        if (!Entry->second)
          return nullptr;
        for (const Equivalent &Instruction : *Entry->second)
          if (Instruction.accepts(Call))
            return emitInstruction(B, Call, Instruction);
        return refuseArguments(Call);
      });
}
