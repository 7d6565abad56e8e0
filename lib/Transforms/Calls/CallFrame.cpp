//===- CallFrame.cpp - One activation of a recursive function -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CallFrame.h"
#include "ptx2spv/Support/NVVM.h"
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
