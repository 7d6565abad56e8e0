//===- CallFrame.cpp - One activation of a recursive function -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CallFrame.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Utils/Frames.h"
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
  uint64_t HeaderSize = Used.Size;
  if (!F.getReturnType()->isVoidTy())
    Result = add(F.getReturnType());
  uint64_t ResultEnd = std::exchange(Used.Size, HeaderSize);
  for (const Argument &A : F.args())
    Arguments.push_back(add(A.getType()));
  Used.Size = std::max(Used.Size, ResultEnd);
}

PointerType *CallFrame::pointerType(LLVMContext &Context) {
  return PointerType::get(Context, nvvm::Local);
}

CallFrame::Slot CallFrame::add(Type *Ty) {
  return add(Layout.getTypeAllocSize(Ty), Layout.getABITypeAlign(Ty));
}

CallFrame::Slot CallFrame::add(uint64_t Bytes, Align Needed) {
  return {Used.add(Bytes, Needed), Needed};
}

Value *CallFrame::loadArgument(IRBuilderBase &B, const Argument &A,
                               Value *Base) {
  Slot Home = Arguments[A.getArgNo()];
  Value *Loaded = Home.load(B, A.getType(), Base);
  Homes[Loaded] = Home;
  return Loaded;
}

void CallFrame::adopt(AllocaInst &Variable, Value *Base) {
  Slot Home = add(*Variable.getAllocationSize(Layout), Variable.getAlign());
  restoreUses(
      to_vector(make_pointer_range(Variable.uses())), [&](IRBuilderBase &B) {
        return B.CreateAddrSpaceCast(Home.address(B, Base), Variable.getType());
      });
  Variable.eraseFromParent();
}

void CallFrame::keepLiveValues(ArrayRef<BasicBlock *> Blocks,
                               const DominatorTree &Dominators, Value *Base) {
  auto Keep = [&](IRBuilderBase &B, Instruction &I, ArrayRef<Use *>) {
    auto [Entry, IsNew] = Homes.try_emplace(&I);
    if (IsNew) {
      Entry->second = add(I.getType());
      Entry->second.store(B, &I, Base);
    }
    return [Home = Entry->second, Ty = I.getType(), Base](IRBuilderBase &B) {
      return Home.load(B, Ty, Base);
    };
  };
  spillLostValues(Blocks, Dominators, Keep);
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
    Alloca->setAllocatedType(
        ArrayType::get(Alloca->getAllocatedType(), Used.Size));
    Alloca->setAlignment(Used.Alignment);
  }
}
