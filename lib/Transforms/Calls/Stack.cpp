//===- Stack.cpp - Dynamic allocas on an explicit stack -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A SPIR-V variable has a fixed size. So each kernel that can reach a dynamic
// alloca gets one private array, and hands it down with the offset of its top:
//
//   %p = alloca i8, i64 %n   =>   %top.new = (%top - %n) & -alignment
//                                 if (%top.new < 0) stop with StackOverflow
//                                 %p = %stack + %top.new
//
// The top is passed by value, so a function's allocations end with it.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/Failures.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "ptx2spv/Transforms/Utils/Signatures.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace ptx2spv;

static constexpr Align StackAlignment = Align::Constant<16>();

namespace {

/// The stack, as one function sees it.
class Stack {
public:
  /// Uses the last two parameters of \p F if it \p Inherits its caller's stack.
  Stack(Function &F, bool Inherits, uint32_t Size);

  void lower(Instruction &I);
  void passTo(CallInst &Call);
  void finish();

private:
  Value *top() { return B.CreateLoad(B.getInt64Ty(), Top); }
  Value *allocate(AllocaInst &Alloca);
  BasicBlock *overflowBlock();

  Function &F;
  uint64_t Size;
  IRBuilder<> B;
  Value *Base;
  AllocaInst *Top;
  BasicBlock *Overflow = nullptr;
};

} // namespace

Stack::Stack(Function &F, bool Inherits, uint32_t Size)
    : F(F), Size(Size), B(&F.getEntryBlock().front()) {
  // The checks split blocks, which must leave these in the first.
  for (Instruction &I : make_early_inc_range(drop_begin(F.getEntryBlock())))
    if (auto *Alloca = dyn_cast<AllocaInst>(&I))
      if (Alloca->isStaticAlloca())
        Alloca->moveBefore(&*B.GetInsertPoint());

  Top = B.CreateAlloca(B.getInt64Ty());
  if (Inherits) {
    Base = F.getArg(F.arg_size() - 2);
    B.CreateStore(F.getArg(F.arg_size() - 1), Top);
    return;
  }
  AllocaInst *Array = B.CreateAlloca(
      ArrayType::get(B.getInt8Ty(), std::max(Size, 1U)), nullptr, "stack");
  Array->setAlignment(StackAlignment);
  Base = B.CreateAddrSpaceCast(Array, B.getPtrTy(nvvm::Local));
  B.CreateStore(B.getInt64(Size), Top);
}

BasicBlock *Stack::overflowBlock() {
  if (!Overflow) {
    Overflow = BasicBlock::Create(F.getContext(), "overflow", &F);
    IRBuilder<> Stop(Overflow);
    Stop.SetCurrentDebugLocation(B.getCurrentDebugLocation());
    emitStop(Stop, Status::StackOverflow);
    Stop.CreateUnreachable();
  }
  return Overflow;
}

Value *Stack::allocate(AllocaInst &Alloca) {
  uint64_t Each = F.getParent()->getDataLayout().getTypeAllocSize(
      Alloca.getAllocatedType());
  Value *Count = B.CreateZExtOrTrunc(Alloca.getArraySize(), B.getInt64Ty());
  // Any size past the stack's will do for one that overflows.
  Value *Bytes = B.CreateSelect(
      B.CreateICmpUGT(Count, B.getInt64(Size / std::max<uint64_t>(Each, 1))),
      B.getInt64(Size + 1), B.CreateMul(Count, B.getInt64(Each)));
  Value *New = B.CreateSub(top(), Bytes);
  Value *Address =
      Alloca.getAlign() <= StackAlignment
          ? New
          : B.CreateAdd(B.CreatePtrToInt(Base, New->getType()), New);
  New = B.CreateSub(New, B.CreateAnd(Address, Alloca.getAlign().value() - 1));
  SplitBlockAndInsertIfThen(B.CreateIsNeg(New), &Alloca, /*Unreachable=*/true,
                            nullptr, nullptr, nullptr, overflowBlock());
  B.SetInsertPoint(&Alloca);
  B.CreateStore(New, Top);
  return B.CreateAddrSpaceCast(B.CreatePtrAdd(Base, New), Alloca.getType());
}

void Stack::lower(Instruction &I) {
  B.SetInsertPoint(&I);
  if (auto *Alloca = dyn_cast<AllocaInst>(&I)) {
    I.replaceAllUsesWith(allocate(*Alloca));
  } else if (cast<IntrinsicInst>(I).getIntrinsicID() == Intrinsic::stacksave) {
    I.replaceAllUsesWith(
        B.CreateAddrSpaceCast(B.CreatePtrAdd(Base, top()), I.getType()));
  } else {
    Value *Saved = B.CreateAddrSpaceCast(I.getOperand(0), Base->getType());
    Saved = B.CreatePtrToInt(Saved, B.getInt64Ty());
    B.CreateStore(B.CreateSub(Saved, B.CreatePtrToInt(Base, B.getInt64Ty())),
                  Top);
  }
  I.eraseFromParent();
}

void Stack::passTo(CallInst &Call) {
  B.SetInsertPoint(&Call);
  appendArguments(Call, {Base, top()});
}

void Stack::finish() {
  DominatorTree Dominators(F);
  PromoteMemToReg({Top}, Dominators);
}

static bool usesStack(Instruction &I) {
  if (auto *Alloca = dyn_cast<AllocaInst>(&I))
    return !Alloca->isStaticAlloca();
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call && (Call->getIntrinsicID() == Intrinsic::stacksave ||
                  Call->getIntrinsicID() == Intrinsic::stackrestore);
}

bool StackPass::lower(Module &M, ModuleAnalysisManager &AM) {
  auto Users = functionsReaching(RareInstructions::of(M, AM).select(usesStack))
                   .takeVector();

  // A function that is called from outside keeps its type, and has a stack of
  // its own.
  SmallPtrSet<Value *, 8> Inheriting;
  for (Function *&F : Users) {
    if (!isKernel(*F) && !isExported(*F, Options.Linkable)) {
      F = &appendParameter(*F, PointerType::get(M.getContext(), nvvm::Local),
                           "stack");
      F = &appendParameter(*F, Type::getInt64Ty(M.getContext()), "top");
      Inheriting.insert(F);
    }
  }

  for (Function *F : Users) {
    SmallVector<Instruction *> Allocations;
    SmallVector<CallInst *> Calls;
    for (Instruction &I : instructions(*F)) {
      auto *Call = dyn_cast<CallInst>(&I);
      if (usesStack(I))
        Allocations.push_back(&I);
      else if (Call && Inheriting.contains(Call->getCalledOperand()))
        Calls.push_back(Call);
    }
    Stack Thread(*F, Inheriting.contains(F), Options.StackSize);
    for (Instruction *I : reverse(Allocations))
      Thread.lower(*I);
    for (CallInst *Call : Calls)
      Thread.passTo(*Call);
    Thread.finish();
    noteEmulation(*F, "stack");
  }
  return !Users.empty();
}
