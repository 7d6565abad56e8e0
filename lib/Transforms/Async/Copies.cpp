//===- Copies.cpp - Asynchronous copies, stores and reductions ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A program may not touch the memory of an asynchronous operation until it has
// waited for it, so it cannot tell if the operation happens at once:
//
//   cp.async [to], [from], 16       =>   memcpy(to, from, 16)
//   cp.async.wait_group 0           =>   nothing
//   cp.async.bulk [to], ..., [bar]  =>   memcpy(...); complete_tx [bar]
//
//===----------------------------------------------------------------------===//

#include "Async.h"
#include "Tensors.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "ptx2spv/IR/LLVMVersion.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace ptx2spv;
using ptx::Mod;
using ptx::Opcode;

static void copy(IRBuilderBase &B, const PTXCall &Call) {
  Value *To = Call.operand(Role::Address), *From = Call.operand(Role::Source);
  Value *Whole = Call.operand(Role::Size);
  uint64_t Size = cast<ConstantInt>(Whole)->getZExtValue();
  Value *Taken = Call.has(Role::Read) ? Call.operand(Role::Read) : Whole;
  if (Value *Ignore = Call.operand(Role::Ignore))
    Taken = B.CreateSelect(Ignore, B.getInt32(0), Whole);
  if (Taken == Whole)
    B.CreateMemCpy(To, Align(Size), From, Align(Size), Size);
  else
    callDeviceLib(B, "copy_and_fill", B.getVoidTy(), {To, From, Whole, Taken});
}

static void copyBulk(IRBuilderBase &B, const PTXCall &Call,
                     AddressMap InTarget) {
  Value *To = InTarget(Call.operand(Role::Address));
  Value *From = Call.operand(Role::Source), *Size = Call.operand(Role::Size);
  if (Value *Mask = Call.operand(Role::Bytes)) {
    callDeviceLib(B, "copy_masked", B.getVoidTy(),
                  {To, From, Size, B.CreateZExt(Mask, B.getInt32Ty())});
  } else if (Value *Left = Call.operand(Role::Left)) {
    // The bytes at both ends may not exist.
    Value *Ignored = B.CreateAdd(Left, Call.operand(Role::Right));
    To = B.CreatePtrAdd(To, Left);
    From = B.CreatePtrAdd(From, Left);
    B.CreateMemCpy(To, Align(1), From, Align(1),
                   B.CreateBinaryIntrinsic(Intrinsic::usub_sat, Size, Ignored));
  } else {
    B.CreateMemCpy(To, Align(16), From, Align(16), Size);
  }
  completeTransaction(B, Call, Size, InTarget);
}

/// The answer is always that there is no cluster to take over, which is zeros.
static Values controlLaunch(IRBuilderBase &B, const PTXCall &Call) {
  if (Call.Op.has(Mod::TryCancel)) {
    constexpr unsigned Bytes = 16;
    forEachTarget(B, Call, [&](AddressMap InTarget) {
      B.CreateMemSet(InTarget(Call.operand(Role::Address)), B.getInt8(0), Bytes,
                     Align(Bytes));
      completeTransaction(B, Call, B.getInt32(Bytes), InTarget);
    });
    return {};
  }
  if (Call.Op.has(Mod::IsCanceled))
    return {B.getFalse()};
  return Values(Call.Op.vectorWidth(), B.getInt32(0));
}

/// Adds to \p Name the first of \p Choices that \p Op has, if any.
static void copyWord(ptx::Mnemonic &Name, const ptx::Operation &Op,
                     ArrayRef<Mod> Choices) {
  const Mod *Found = find_if(Choices, [&](Mod M) { return Op.has(M); });
  if (Found != Choices.end())
    Name.Written.push_back(*Found);
}

/// The synchronous instruction \p Code, with the ordering of \p Op.
static ptx::Mnemonic ordered(const ptx::Operation &Op, Opcode Code) {
  Mod Among = Op.hasAny(Mod::MbarrierCompleteTxBytes, Mod::Cta) ? Mod::Cta
              : Op.has(Mod::Cluster)                            ? Mod::Cluster
              : Op.has(Mod::Gpu)                                ? Mod::Gpu
                                                                : Mod::Sys;
  ptx::Mnemonic Name = {
      Code, {Op.has(Mod::Release) ? Mod::Release : Mod::Relaxed, Among}};
  copyWord(Name, Op, {Mod::Global, Mod::SharedCluster});
  copyWord(Name, Op,
           {Mod::And, Mod::Or, Mod::Xor, Mod::Add, Mod::Inc, Mod::Dec, Mod::Min,
            Mod::Max});
  return Name;
}

static void reduceBulk(IRBuilderBase &B, const PTXCall &Call) {
  ptx::Type Element = Call.Op.type();
  // `red` has a minimum and a maximum of 16-bit floats only for vectors.
  unsigned Count = bitsOf(Element) == 16 ? 2 : 1;
  ptx::Mnemonic Name = ordered(Call.Op, Opcode::Red);
  if (isFloat(Element) && Element != ptx::Type::F64)
    Name.Written.push_back(Mod::Noftz);
  if (Count == 2)
    Name.Written.push_back(Mod::V2);
  Name.Written.push_back(Element);

  Value *Size = Call.operand(Role::Size);
  Instruction *Then =
      SplitBlockAndInsertIfThen(B.CreateIsNotNull(Size), Call.Call,
                                /*Unreachable=*/false);
  B.SetInsertPoint(Then);
  auto [Body, Index] = insertCountedLoop(
      B.CreateLShr(Size, Log2_32(Count * bitsOf(Element) / 8)), *Then);
  B.SetInsertPoint(Body);
  B.SetCurrentDebugLocation(Call.Call->getDebugLoc());
  Type *Ty = valueType(B.getContext(), Element);
  Type *Group = ArrayType::get(Ty, Count);
  Values Arguments{B.CreateGEP(Group, Call.operand(Role::Address), Index)};
  for (unsigned I : seq(Count))
    Arguments.push_back(
        B.CreateLoad(Ty, B.CreateGEP(Group, Call.operand(Role::Source),
                                     {Index, B.getInt32(I)})));
  emitPTX(B, Name, Arguments);

  B.SetInsertPoint(Call.Call);
  completeTransaction(B, Call, Size);
}

/// `st.async` and `red.async`.
static void write(IRBuilderBase &B, const PTXCall &Call) {
  const ptx::Operation &Op = Call.Op;
  ptx::Mnemonic Name = ordered(Op, Op.opcode());
  if (Call.has(Role::Barrier) && Op.opcode() == Opcode::St) {
    Name = {Opcode::St};
    copyWord(Name, Op, Mod::SharedCluster);
    copyWord(Name, Op, {Mod::V2, Mod::V4});
  }
  // `red.add` has no `.s64`.
  Name.Written.push_back(Op.type() == ptx::Type::S64 ? ptx::Type::U64
                                                     : Op.type());
  Values Arguments{Call.operand(Role::Address)};
  Arguments.append(Call.operands(Role::B));
  emitPTX(B, Name, Arguments);
  completeTransaction(B, Call,
                      B.getInt32(Op.vectorWidth() * bitsOf(Op.type()) / 8));
}

static std::optional<Values> lowerCall(IRBuilderBase &B, const PTXCall &Call) {
  const ptx::Operation &Op = Call.Op;
  if (std::optional<Values> Results = lowerTensorMapCall(B, Call))
    return Results;
  // A policy is only ever used as a hint.
  if (Op.opcode() == Opcode::Createpolicy)
    return Values{B.getInt64(0)};

  if (Op.opcode() == Opcode::Clusterlaunchcontrol)
    return controlLaunch(B, Call);
  bool IsCopy = Op.opcode() == Opcode::Cp && !Op.has(Mod::Arrive);
  bool IsStore = Op.opcode() == Opcode::St;
  if (IsCopy && (Op.support() == ptx::Support::Hint ||
                 Op.hasAny(Mod::CommitGroup, Mod::WaitGroup, Mod::WaitAll)))
    return Values();
  if (IsCopy && Op.has(Mod::Reduce))
    reduceBulk(B, Call);
  else if (IsCopy && Op.has(Mod::Bulk))
    forEachTarget(B, Call,
                  [&](AddressMap InTarget) { copyBulk(B, Call, InTarget); });
  else if (IsCopy)
    copy(B, Call);
  else if (IsStore && Op.has(Mod::Bulk))
    B.CreateMemSet(Call.operand(Role::Address), B.getInt8(0),
                   Call.operand(Role::Size), Align(8));
  else if ((IsStore || Op.opcode() == Opcode::Red) && Op.has(Mod::Async))
    write(B, Call);
  else
    return std::nullopt;
  return Values();
}

bool AsyncCopiesPass::lower(Module &M, ModuleAnalysisManager &AM) {
  bool Changed = lowerTensorMemory(M, AM, Options);
  return replacePTXCalls(RareInstructions::of(M, AM).ptxCalls(), lowerCall) ||
         Changed;
}
