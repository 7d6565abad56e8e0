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
//   cp.async.bulk [to], ..., [bar]  =>   memcpy(...); mbarrier.complete_tx
//   [bar]
//
//===----------------------------------------------------------------------===//

#include "Async.h"
#include "Passes.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace ptx2spv;
using ptx::Mod;
using ptx::Opcode;

static void copy(IRBuilderBase &B, const PTXCall &Call) {
  Value *To = Call.argument(0), *From = Call.argument(1);
  uint64_t Size = cast<ConstantInt>(Call.argument(2))->getZExtValue();
  Value *Whole = B.getInt32(Size), *Taken = Whole;
  if (Call.argumentCount() > 3U + Call.Op.has(Mod::L2CacheHint))
    Taken = Call.argument(3);
  if (Taken->getType()->isIntegerTy(1))
    Taken = B.CreateSelect(Taken, B.getInt32(0), Whole);
  if (Taken == Whole)
    B.CreateMemCpy(To, Align(Size), From, Align(Size), Size);
  else
    callDeviceLib(B, "copy_and_fill", B.getVoidTy(), {To, From, Whole, Taken});
}

static void copyBulk(IRBuilderBase &B, const PTXCall &Call) {
  Value *To = Call.argument(0), *From = Call.argument(1);
  Value *Size = Call.argument(2);
  unsigned BarrierIndex = Call.Op.has(Mod::IgnoreOob) ? 5 : 3;
  if (Call.Op.hasAny(Mod::MulticastCluster, Mod::MulticastCluster16b,
                     Mod::MulticastCluster32b))
    Size = ifOwnBlock(B, Call.argument(BarrierIndex + 1), Size);

  if (Call.Op.has(Mod::CpMask)) {
    Value *Mask = Call.argument(Call.argumentCount() - 1);
    callDeviceLib(B, "copy_masked", B.getVoidTy(),
                  {To, From, Size, B.CreateZExt(Mask, B.getInt32Ty())});
  } else if (Call.Op.has(Mod::IgnoreOob)) {
    // The bytes at both ends may not exist.
    Value *Left = Call.argument(3);
    Value *Ignored = B.CreateAdd(Left, Call.argument(4));
    To = B.CreatePtrAdd(To, Left);
    From = B.CreatePtrAdd(From, Left);
    B.CreateMemCpy(To, Align(1), From, Align(1),
                   B.CreateBinaryIntrinsic(Intrinsic::usub_sat, Size, Ignored));
  } else {
    B.CreateMemCpy(To, Align(16), From, Align(16), Size);
  }
  if (Call.Op.has(Mod::MbarrierCompleteTxBytes))
    completeTransaction(B, Call.argument(BarrierIndex), Size);
}

/// The first of \p Choices that \p Op has, as a part of a mnemonic.
static std::string word(const ptx::Operation &Op, ArrayRef<Mod> Choices) {
  const Mod *Found = find_if(Choices, [&](Mod M) { return Op.has(M); });
  return Found == Choices.end() ? "" : ("." + spelling(*Found)).str();
}

/// The synchronous instruction \p Name, with the ordering of \p Op.
static std::string ordered(const ptx::Operation &Op, StringRef Name) {
  std::string Scope =
      Op.has(Mod::MbarrierCompleteTxBytes)
          ? ".cta"
          : word(Op, {Mod::Cta, Mod::Cluster, Mod::Gpu, Mod::Sys});
  std::string Text =
      Name.str() + (Op.has(Mod::Release) ? ".release" : ".relaxed");
  Text += Scope.empty() ? ".sys" : Scope;
  if (Op.space() != ptx::Space::Generic)
    Text += "." + spelling(Op.space()).str();
  return Text + word(Op, {Mod::And, Mod::Or, Mod::Xor, Mod::Add, Mod::Inc,
                          Mod::Dec, Mod::Min, Mod::Max});
}

static void reduceBulk(IRBuilderBase &B, const PTXCall &Call) {
  ptx::Type Element = Call.Op.type();
  // `red` has a minimum and a maximum of 16-bit floats only for vectors.
  unsigned Count = bitsOf(Element) == 16 ? 2 : 1;
  std::string Mnemonic = ordered(Call.Op, "red");
  Mnemonic += isFloat(Element) && Element != ptx::Type::F64 ? ".noftz" : "";
  Mnemonic += (Count == 2 ? ".v2." : ".") + spelling(Element).str();

  Value *Size = Call.argument(2);
  Instruction *Then =
      SplitBlockAndInsertIfThen(B.CreateIsNotNull(Size), Call.Call,
                                /*Unreachable=*/false);
  B.SetInsertPoint(Then);
  auto [Body, Index] = SplitBlockAndInsertSimpleForLoop(
      B.CreateLShr(Size, Log2_32(Count * bitsOf(Element) / 8)), Then);
  B.SetInsertPoint(Body);
  B.SetCurrentDebugLocation(Call.Call->getDebugLoc());
  Type *Ty = valueType(B.getContext(), Element);
  Type *Group = ArrayType::get(Ty, Count);
  Values Arguments{B.CreateGEP(Group, Call.argument(0), Index)};
  for (unsigned I : seq(Count))
    Arguments.push_back(B.CreateLoad(
        Ty, B.CreateGEP(Group, Call.argument(1), {Index, B.getInt32(I)})));
  emitPTX(B, Mnemonic, nullptr, Arguments);

  B.SetInsertPoint(Call.Call);
  if (Call.Op.has(Mod::MbarrierCompleteTxBytes))
    completeTransaction(B, Call.argument(3), Size);
}

/// `st.async` and `red.async`.
static void write(IRBuilderBase &B, const PTXCall &Call) {
  const ptx::Operation &Op = Call.Op;
  bool Signals = Op.has(Mod::MbarrierCompleteTxBytes);
  Values Arguments(drop_end(Call.Call->args(), Signals));
  std::string Mnemonic = ordered(Op, spelling(Op.opcode()));
  if (Signals && Op.opcode() == Opcode::St)
    Mnemonic =
        "st" + word(Op, Mod::SharedCluster) + word(Op, {Mod::V2, Mod::V4});
  // `red.add` has no `.s64`.
  ptx::Type Ty = Op.type() == ptx::Type::S64 ? ptx::Type::U64 : Op.type();
  emitPTX(B, Mnemonic + "." + spelling(Ty), nullptr, Arguments);
  if (Signals)
    completeTransaction(B, Call.argument(Arguments.size()),
                        B.getInt32(Op.vectorWidth() * bitsOf(Op.type()) / 8));
}

static std::optional<Values> lowerCall(IRBuilderBase &B, const PTXCall &Call) {
  const ptx::Operation &Op = Call.Op;
  // A policy is only ever used as a hint.
  if (Op.opcode() == Opcode::Createpolicy)
    return Values{B.getInt64(0)};

  bool IsCopy = Op.opcode() == Opcode::Cp && !Op.has(Mod::Arrive);
  bool IsStore = Op.opcode() == Opcode::St;
  if (IsCopy && (Op.support() == ptx::Support::Hint ||
                 Op.hasAny(Mod::CommitGroup, Mod::WaitGroup, Mod::WaitAll)))
    return Values();
  if (IsCopy && Op.has(Mod::Reduce))
    reduceBulk(B, Call);
  else if (IsCopy && Op.has(Mod::Bulk))
    copyBulk(B, Call);
  else if (IsCopy)
    copy(B, Call);
  else if (IsStore && Op.has(Mod::Bulk))
    B.CreateMemSet(Call.argument(0), B.getInt8(0), Call.argument(1), Align(8));
  else if ((IsStore || Op.opcode() == Opcode::Red) && Op.has(Mod::Async))
    write(B, Call);
  else
    return std::nullopt;
  return Values();
}

bool AsyncCopiesPass::lower(Module &M, ModuleAnalysisManager &AM) {
  return replacePTXCalls(Census::of(M, AM), lowerCall);
}
