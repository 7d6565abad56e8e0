//===- PTXAtomics.cpp - atom, red, ordered ld and st, and fences ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Turns the PTX instructions that have a memory order or a scope into LLVM's
// atomics, whose address spaces the later passes can follow:
//
//   call i32 asm "ld.acquire.cta.u32 $0, [$1];"(ptr %p)
//
// becomes
//
//   load atomic i32, ptr %p syncscope("block") acquire
//
// A vector is atomic only element by element, so each gets its own operation.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/Scopes.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/AtomicBuilder.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;
using ptx::Mod;
using ptx::Opcode;

static AtomicOrdering orderOf(const ptx::Operation &Op,
                              AtomicOrdering Default) {
  return Op.has(Mod::Acquire)   ? AtomicOrdering::Acquire
         : Op.has(Mod::Release) ? AtomicOrdering::Release
         : Op.has(Mod::AcqRel)  ? AtomicOrdering::AcquireRelease
         : Op.has(Mod::Sc)      ? AtomicOrdering::SequentiallyConsistent
                                : Default;
}

static Scope scopeOf(const ptx::Operation &Op) {
  if (Op.has(Mod::Sys))
    return Scope::System;
  // ClusterAddresses.cpp widens the scopes of a cluster of several blocks. A
  // fence between proxies orders one thread's own accesses, and OpenCL has no
  // scope as narrow as that.
  if (Op.hasAny(Mod::Cta, Mod::Cluster) ||
      (Op.has(Mod::Proxy) && !Op.has(Mod::Gpu)))
    return Scope::Block;
  return Scope::Device;
}

static void lowerFence(const PTXCall &Fence) {
  IRBuilder<> B(Fence.Call);
  bool IsSequential =
      Fence.Op.opcode() == Opcode::Membar && !Fence.Op.has(Mod::Proxy);
  B.CreateFence(orderOf(Fence.Op, IsSequential
                                      ? AtomicOrdering::SequentiallyConsistent
                                      : AtomicOrdering::AcquireRelease),
                syncScope(B.getContext(), scopeOf(Fence.Op)));
  Fence.replaceWith({});
}

static AtomicRMWInst::BinOp integerOperation(const ptx::Operation &Op) {
  bool Signed = isSigned(Op.type());
  return Op.has(Mod::Add)   ? AtomicRMWInst::Add
         : Op.has(Mod::And) ? AtomicRMWInst::And
         : Op.has(Mod::Or)  ? AtomicRMWInst::Or
         : Op.has(Mod::Xor) ? AtomicRMWInst::Xor
         : Op.has(Mod::Inc) ? AtomicRMWInst::UIncWrap
         : Op.has(Mod::Dec) ? AtomicRMWInst::UDecWrap
         : Op.has(Mod::Min)
             ? (Signed ? AtomicRMWInst::Min : AtomicRMWInst::UMin)
         : Op.has(Mod::Max)
             ? (Signed ? AtomicRMWInst::Max : AtomicRMWInst::UMax)
             : AtomicRMWInst::Xchg;
}

static Value *update(AtomicBuilder &Atomic, const PTXCall &I, Value *Operand,
                     const LoweringOptions &Options) {
  const ptx::Operation &Op = I.Op;
  if (Op.has(Mod::Cas))
    return Atomic.compareExchange(Operand, I.operand(Role::C));
  if (!isFloat(Op.type()))
    return Atomic.updateInteger(integerOperation(Op), Operand);
  if (Operand->getType()->isFloatingPointTy())
    return Atomic.addFloat(Operand, Op.has(Mod::Noftz), Options);
  if (Op.has(Mod::Add))
    return Atomic.updateWith({Opcode::Add, {Mod::Rn, Op.type()}}, Operand);
  return Atomic.updateWith(
      {Op.has(Mod::Min) ? Opcode::Min : Opcode::Max, {Op.type()}}, Operand);
}

static void lowerAccess(const PTXCall &I, const LoweringOptions &Options) {
  const ptx::Operation &Op = I.Op;
  IRBuilder<> B(I.Call);
  IntegerType *Bits = B.getIntNTy(bitsOf(Op.type()));
  Type *Carrier = valueType(B.getContext(), Op.type());
  Values Operands = I.operands(Role::B), Results;
  for (unsigned Index : seq(Op.vectorWidth())) {
    B.SetInsertPoint(I.Call);
    Value *Address = I.operand(Role::Address);
    if (Index)
      Address =
          B.CreatePtrAdd(Address, B.getInt64(Index * Bits->getBitWidth() / 8));
    AtomicBuilder Atomic(B, Address, orderOf(Op, AtomicOrdering::Monotonic),
                         scopeOf(Op));
    if (Op.opcode() == Opcode::Ld)
      Results.push_back(B.CreateZExtOrBitCast(Atomic.load(Bits), Carrier));
    else if (Op.opcode() == Opcode::St)
      Atomic.store(B.CreateTruncOrBitCast(Operands[Index], Bits));
    else
      Results.push_back(update(Atomic, I, Operands[Index], Options));
  }
  I.replaceWith(Results);
}

static bool isAtomicAccess(const ptx::Operation &Op) {
  if (Op.hasAny(Mod::Async, Mod::Bulk))
    return false;
  if (Op.opcode() == Opcode::Ld || Op.opcode() == Opcode::St)
    return Op.hasAny(Mod::Relaxed, Mod::Acquire, Mod::Release);
  return Op.opcode() == Opcode::Atom || Op.opcode() == Opcode::Red;
}

bool PTXAtomicsPass::lower(Module &M, ModuleAnalysisManager &AM) {
  bool Changed = false;
  // Splitting a block moves what follows, so this order moves the least.
  for (const PTXCall &I : reverse(RareInstructions::of(M, AM).ptxCalls())) {
    if (I.Op.opcode() == Opcode::Fence || I.Op.opcode() == Opcode::Membar)
      lowerFence(I);
    else if (isAtomicAccess(I.Op))
      lowerAccess(I, Options);
    else
      continue;
    Changed = true;
  }
  return Changed;
}
