//===- AtomicBuilder.cpp - Any atomic, from SPIR-V's few ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An operation that SPIR-V lacks is a compare-exchange loop:
//
//   old = atomic_load(p);
//   while ((seen = compare_exchange(p, old, f(old))) != old)
//     old = seen;
//
// For 8 and 16 bits the loop runs on the word around the value. For 128 bits
// there is one lock. That suffices because PTX makes two accesses atomic with
// respect to each other only if they cover the very same bytes.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Utils/AtomicBuilder.h"
#include "ptx2spv/IR/Incomplete.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/IR/Scopes.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Transforms/Utils/Variables.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;
using namespace ptx2spv;

/// Tells the search for polling loops that this one waits for nobody.
template <typename InstT> static InstT *markRetry(InstT *I) {
  marks::Retry.set(*I);
  return I;
}

static Align naturalAlignment(const Type *Ty) {
  return Align(Ty->getPrimitiveSizeInBits() / 8);
}

bool AtomicBuilder::isNative(const Type *Ty) {
  return Ty->isIntegerTy(32) || Ty->isIntegerTy(64);
}

bool AtomicBuilder::isNative(BinOp Operation) {
  return is_contained({BinOp::Xchg, BinOp::Add, BinOp::Sub, BinOp::And,
                       BinOp::Or, BinOp::Xor, BinOp::Min, BinOp::Max,
                       BinOp::UMin, BinOp::UMax},
                      Operation);
}

BasicBlock *AtomicBuilder::splitBlock() {
  BasicBlock *Head = B.GetInsertBlock();
  BasicBlock *Tail = Head->splitBasicBlock(B.GetInsertPoint());
  Head->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Head);
  return Tail;
}

BasicBlock *AtomicBuilder::addBlock(BasicBlock *Before) {
  return BasicBlock::Create(B.getContext(), "", Before->getParent(), Before);
}

LoadInst *AtomicBuilder::emitLoad(Value *Word, Type *Ty,
                                  AtomicOrdering LoadOrder) {
  LoadInst *Load = B.CreateAlignedLoad(Ty, Word, naturalAlignment(Ty));
  Load->setAtomic(LoadOrder, Among);
  return Load;
}

Value *AtomicBuilder::emitUpdate(BinOp Operation, Value *Operand) {
  return B.CreateAtomicRMW(Operation, Address, Operand,
                           naturalAlignment(Operand->getType()), Order, Among);
}

std::pair<Value *, Value *> AtomicBuilder::containingWord() {
  Value *Byte = B.CreateAnd(B.CreatePtrToInt(Address, B.getInt32Ty()), 3);
  Value *Word = B.CreatePtrAdd(Address, B.CreateNeg(Byte));
  return {Word, B.CreateShl(Byte, 3)};
}

Value *AtomicBuilder::retry(Value *Word, Type *Ty, Update Compute) {
  Value *Initial = markRetry(emitLoad(Word, Ty, AtomicOrdering::Monotonic));
  BasicBlock *Head = B.GetInsertBlock(), *Tail = splitBlock();
  BasicBlock *Loop = addBlock(Tail);
  B.CreateBr(Loop);

  B.SetInsertPoint(Loop);
  PHINode *Old = B.CreatePHI(Ty, 2);
  Value *Seen =
      B.CreateExtractValue(markRetry(B.CreateAtomicCmpXchg(
                               Word, Old, Compute(Old), naturalAlignment(Ty),
                               Order, AtomicOrdering::Monotonic, Among)),
                           0);
  B.CreateCondBr(B.CreateICmpEQ(Seen, Old), Tail, Loop);
  Old->addIncoming(Initial, Head);
  Old->addIncoming(Seen, Loop);
  B.SetInsertPoint(Tail, Tail->begin());
  return Seen;
}

/// Threads that run in lockstep must not wait for the lock while its holder is
/// masked off, so it is taken and released within one iteration. Whether to go
/// round again is read from the lock, or a compiler would pull that apart.
Value *AtomicBuilder::locked(Type *Ty, Update Compute) {
  Function &F = *B.GetInsertBlock()->getParent();
  if (Among == syncScope(B.getContext(), Scope::System))
    refuseAndGoOn(*B.GetInsertPoint(),
                  "128-bit atomics at system scope are not supported");
  noteEmulation(F, "128-bit-atomics");
  Constant *Lock =
      getOrCreateGlobal(*F.getParent(), LockVariable, B.getInt32Ty(), Align(4));
  SyncScope::ID Device = syncScope(B.getContext(), Scope::Device);
  BasicBlock *Tail = splitBlock();
  BasicBlock *Try = addBlock(Tail), *Held = addBlock(Tail),
             *Latch = addBlock(Tail);
  B.CreateBr(Try);

  B.SetInsertPoint(Try);
  Value *WasTaken = B.CreateExtractValue(
      B.CreateAtomicCmpXchg(Lock, B.getInt32(0), B.getInt32(1), Align(4),
                            AtomicOrdering::Acquire, AtomicOrdering::Monotonic,
                            Device),
      0);
  Value *Zero = B.CreateXor(WasTaken, 1);
  B.CreateCondBr(B.CreateIsNull(WasTaken), Held, Latch);

  B.SetInsertPoint(Held);
  Value *Old = B.CreateAlignedLoad(Ty, Address, naturalAlignment(Ty));
  if (Value *New = Compute(Old); New != Old)
    B.CreateAlignedStore(New, Address, naturalAlignment(Ty));
  Value *One = B.CreateAtomicRMW(BinOp::Xchg, Lock, B.getInt32(0), Align(4),
                                 AtomicOrdering::Release, Device);
  B.CreateBr(Latch);

  B.SetInsertPoint(Latch);
  PHINode *Result = B.CreatePHI(Ty, 2);
  Result->addIncoming(Constant::getNullValue(Ty), Try);
  Result->addIncoming(Old, Held);
  PHINode *Done = B.CreatePHI(B.getInt32Ty(), 2);
  Done->addIncoming(Zero, Try);
  Done->addIncoming(One, Held);
  B.CreateCondBr(B.CreateIsNull(Done), Try, Tail);
  B.SetInsertPoint(Tail, Tail->begin());
  return Result;
}

Value *AtomicBuilder::update(Type *Ty, Update Compute) {
  unsigned Bits = Ty->getPrimitiveSizeInBits();
  if (Bits > 64)
    return locked(Ty, Compute);
  noteEmulation(*B.GetInsertBlock()->getParent(), "atomics");
  if (Bits >= 32) {
    Type *Word = B.getIntNTy(Bits);
    Value *Old = retry(Address, Word, [&](Value *Old) {
      return B.CreateBitCast(Compute(B.CreateBitCast(Old, Ty)), Word);
    });
    return B.CreateBitCast(Old, Ty);
  }

  Value *Word, *Shift;
  std::tie(Word, Shift) = containingWord();
  Value *Old = retry(Word, B.getInt32Ty(), [&](Value *Whole) {
    Value *Part = B.CreateTrunc(B.CreateLShr(Whole, Shift), Ty);
    Value *Change = B.CreateXor(Compute(Part), Part);
    return B.CreateXor(
        Whole, B.CreateShl(B.CreateZExt(Change, B.getInt32Ty()), Shift));
  });
  return B.CreateTrunc(B.CreateLShr(Old, Shift), Ty);
}

Value *AtomicBuilder::load(Type *Ty) {
  if (isNative(Ty))
    return emitLoad(Address, Ty, Order);
  if (Ty->getIntegerBitWidth() > 64)
    return locked(Ty, [](Value *Old) { return Old; });
  auto [Word, Shift] = containingWord();
  return B.CreateTrunc(
      B.CreateLShr(emitLoad(Word, B.getInt32Ty(), Order), Shift), Ty);
}

void AtomicBuilder::store(Value *New) {
  Type *Ty = New->getType();
  if (isNative(Ty))
    B.CreateAlignedStore(New, Address, naturalAlignment(Ty))
        ->setAtomic(Order, Among);
  else
    updateInteger(BinOp::Xchg, New);
}

Value *AtomicBuilder::compareExchange(Value *Expected, Value *New) {
  Type *Ty = New->getType();
  if (!isNative(Ty))
    return update(Ty, [&](Value *Old) {
      return B.CreateSelect(B.CreateICmpEQ(Old, Expected), New, Old);
    });
  return B.CreateExtractValue(
      B.CreateAtomicCmpXchg(
          Address, Expected, New, naturalAlignment(Ty), Order,
          AtomicCmpXchgInst::getStrongestFailureOrdering(Order), Among),
      0);
}

Value *AtomicBuilder::updateInteger(BinOp Operation, Value *Operand) {
  if (isNative(Operand->getType()) && isNative(Operation))
    return emitUpdate(Operation, Operand);
  return updateInLoop(Operation, Operand);
}

Value *AtomicBuilder::updateInLoop(BinOp Operation, Value *Operand) {
  Type *Ty = Operand->getType();
  Type *Bits = B.getIntNTy(Ty->getPrimitiveSizeInBits());
  Value *Old = update(Bits, [&](Value *Seen) {
    return B.CreateBitCast(
        buildAtomicRMWValue(Operation, B, B.CreateBitCast(Seen, Ty), Operand),
        Bits);
  });
  return B.CreateBitCast(Old, Ty);
}

Value *AtomicBuilder::updateWith(const ptx::Mnemonic &Name, Value *Operand) {
  return update(Operand->getType(),
                [&](Value *Old) { return emitPTX(B, Name, {Old, Operand}); });
}

Value *AtomicBuilder::addFloatInLoop(Value *Operand, bool FlushesGlobal) {
  Type *Ty = Operand->getType();
  unsigned Space = Address->getType()->getPointerAddressSpace();
  using ptx::Mod, ptx::Opcode;
  ptx::Mnemonic Exact = {
      Opcode::Add,
      {Mod::Rn, Ty->isFloatTy() ? ptx::Type::F32 : ptx::Type::F64}};
  ptx::Mnemonic Flushing = {Opcode::Add, {Mod::Rn, Mod::Ftz, ptx::Type::F32}};
  if (!FlushesGlobal || Space == nvvm::Shared)
    return updateWith(Exact, Operand);
  if (Space != nvvm::Generic)
    return updateWith(Flushing, Operand);
  Value *IsShared = emitPTX(B, {Opcode::Isspacep, {Mod::Shared}},
                            B.CreatePtrToInt(Address, B.getInt64Ty()));
  return update(Ty, [&](Value *Old) {
    Value *Sum = emitPTX(B, Exact, {Old, Operand});
    return B.CreateSelect(IsShared, Sum, emitPTX(B, Flushing, {Old, Operand}));
  });
}

Value *AtomicBuilder::addFloat(Value *Operand, bool KeepsSubnormals,
                               const LoweringOptions &Options) {
  bool IsExact = Operand->getType()->isFloatTy() && !Options.FastMath;
  bool FlushesGlobal = IsExact && !KeepsSubnormals;
  if (!Options.Device.FloatAtomics)
    return addFloatInLoop(Operand, FlushesGlobal);
  if (!IsExact)
    return emitUpdate(BinOp::FAdd, Operand);

  // A device's own addition may flush or not. From 2^-100 up that makes no
  // difference: such an operand absorbs a subnormal, and no sum with it is one.
  // It may also leave any NaN, so it is kept from operands that can give one.
  constexpr uint32_t Threshold = (127 - 100) << 23, Infinity = 255 << 23;
  Value *Magnitude =
      B.CreateAnd(B.CreateBitCast(Operand, B.getInt32Ty()), INT32_MAX);
  Value *IsLarge =
      B.CreateICmpULT(B.CreateSub(Magnitude, B.getInt32(Threshold)),
                      B.getInt32(Infinity - Threshold));
  Value *Current = B.CreateBitCast(
      markRetry(emitLoad(Address, B.getInt32Ty(), AtomicOrdering::Monotonic)),
      B.getFloatTy());
  Value *IsSafe = B.CreateAnd(IsLarge, B.CreateFCmpORD(Current, Current));
  BasicBlock *Tail = splitBlock();
  BasicBlock *Large = addBlock(Tail), *Small = addBlock(Tail);
  B.CreateCondBr(IsSafe, Large, Small);

  B.SetInsertPoint(Large);
  Value *Native = emitUpdate(BinOp::FAdd, Operand);
  B.CreateBr(Tail);
  B.SetInsertPoint(Small);
  B.SetInsertPoint(B.CreateBr(Tail));
  Value *Emulated = addFloatInLoop(Operand, FlushesGlobal);
  BasicBlock *SmallEnd = B.GetInsertBlock();

  B.SetInsertPoint(Tail, Tail->begin());
  PHINode *Old = B.CreatePHI(Operand->getType(), 2);
  Old->addIncoming(Native, Large);
  Old->addIncoming(Emulated, SmallEnd);
  return Old;
}
