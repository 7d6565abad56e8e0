//===- CallFrame.cpp - One activation of a recursive function -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CallFrame.h"
#include "ptx2spv/Support/NVVM.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

Value *CallFrame::Slot::address(IRBuilderBase &B, Value *Base) const {
  return Offset ? B.CreatePtrAdd(Base, B.getInt64(Offset)) : Base;
}

Value *CallFrame::Slot::load(IRBuilderBase &B, Type *Ty, Value *Base) const {
  return B.CreateAlignedLoad(Ty, address(B, Base), Alignment);
}

void CallFrame::Slot::store(IRBuilderBase &B, Value *V, Value *Base) const {
  B.CreateAlignedStore(V, address(B, Base), Alignment);
}

CallFrame::CallFrame(const Function &F)
    : Layout(F.getParent()->getDataLayout()) {
  uint64_t HeaderSize = Size;
  if (!F.getReturnType()->isVoidTy())
    Result = add(F.getReturnType());
  uint64_t ResultEnd = std::exchange(Size, HeaderSize);
  for (const Argument &A : F.args())
    Arguments.push_back(add(A.getType()));
  Size = std::max(Size, ResultEnd);
}

PointerType *CallFrame::pointerType(LLVMContext &Context) {
  return PointerType::get(Context, nvvm::Local);
}

CallFrame::Slot CallFrame::add(Type *Ty) {
  return add(Layout.getTypeAllocSize(Ty), Layout.getABITypeAlign(Ty));
}

CallFrame::Slot CallFrame::add(uint64_t Bytes, Align Needed) {
  Slot New{alignTo(Size, Needed), Needed};
  Size = New.Offset + Bytes;
  Alignment = std::max(Alignment, Needed);
  return New;
}

Value *CallFrame::loadArgument(IRBuilderBase &B, const Argument &A,
                               Value *Base) {
  Slot Home = Arguments[A.getArgNo()];
  Value *Loaded = Home.load(B, A.getType(), Base);
  Homes[Loaded] = Home;
  return Loaded;
}

/// Replaces \p Uses with what \p Make emits at the start of each one's block.
static void remake(ArrayRef<Use *> Uses,
                   function_ref<Value *(IRBuilderBase &)> Make) {
  SmallDenseMap<BasicBlock *, Value *> Made;
  for (Use *U : Uses) {
    BasicBlock *Block = cast<Instruction>(U->getUser())->getParent();
    if (auto *Phi = dyn_cast<PHINode>(U->getUser()))
      Block = Phi->getIncomingBlock(*U);
    Value *&New = Made[Block];
    if (!New) {
      IRBuilder<> B(Block, Block->getFirstInsertionPt());
      New = Make(B);
    }
    U->set(New);
  }
}

void CallFrame::adopt(AllocaInst &Variable, Value *Base) {
  for (User *U : make_early_inc_range(Variable.users()))
    if (isa<LifetimeIntrinsic>(U))
      cast<Instruction>(U)->eraseFromParent();
  Slot Home = add(*Variable.getAllocationSize(Layout), Variable.getAlign());
  remake(to_vector(make_pointer_range(Variable.uses())), [&](IRBuilderBase &B) {
    return B.CreateAddrSpaceCast(Home.address(B, Base), Variable.getType());
  });
  Variable.eraseFromParent();
}

void CallFrame::keepLiveValues(ArrayRef<BasicBlock *> Blocks,
                               const DominatorTree &Dominators, Value *Base) {
  SmallVector<std::pair<Instruction *, SmallVector<Use *, 2>>> Live;
  for (BasicBlock *Block : Blocks) {
    for (Instruction &I : *Block) {
      SmallVector<Use *, 2> Uses;
      for (Use &U : I.uses())
        if (!Dominators.dominates(&I, U))
          Uses.push_back(&U);
      if (!Uses.empty())
        Live.emplace_back(&I, std::move(Uses));
    }
  }
  for (auto &[I, Uses] : Live) {
    auto [Entry, IsNew] = Homes.try_emplace(I);
    Slot &Home = Entry->second;
    if (IsNew) {
      Home = add(I->getType());
      IRBuilder<> B(&**I->getInsertionPointAfterDef());
      Home.store(B, I, Base);
    }
    remake(Uses,
           [&](IRBuilderBase &B) { return Home.load(B, I->getType(), Base); });
  }
}

Value *CallFrame::push(IRBuilderBase &B, ArrayRef<Value *> Values,
                       Value *ReturnTo) {
  Pushed.push_back(B.CreateAlloca(B.getInt8Ty()));
  Value *Base =
      B.CreateAddrSpaceCast(Pushed.back(), pointerType(B.getContext()));
  ReturnState.store(B, ReturnTo, Base);
  for (auto [Where, V] : zip_equal(Arguments, Values))
    Where.store(B, V, Base);
  return Base;
}

void CallFrame::finish() {
  for (AllocaInst *Alloca : Pushed) {
    Alloca->setAllocatedType(ArrayType::get(Alloca->getAllocatedType(), Size));
    Alloca->setAlignment(Alignment);
  }
}
