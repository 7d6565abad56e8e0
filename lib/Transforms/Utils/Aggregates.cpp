//===- Aggregates.cpp - Walking structs and arrays ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Utils/Aggregates.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

uint64_t ptx2spv::memberOffset(Type *Aggregate, unsigned Index,
                               const DataLayout &DL) {
  if (auto *Struct = dyn_cast<StructType>(Aggregate))
    return DL.getStructLayout(Struct)->getElementOffset(Index);
  return Index * DL.getTypeAllocSize(Aggregate->getContainedType(0));
}

static void forEachLeaf(Leaf Whole, const DataLayout &DL,
                        AggregateFilter IsTakenApart,
                        function_ref<void(const Leaf &)> Visit) {
  if (!Whole.Ty->isAggregateType() || (IsTakenApart && !IsTakenApart(Whole.Ty)))
    return Visit(Whole);
  if (Whole.Ty->isEmptyTy())
    return;
  SmallVector<unsigned> Path(Whole.Path);
  for (unsigned &Index = Path.emplace_back(0); Index != memberCount(Whole.Ty);
       ++Index)
    forEachLeaf({Path, memberType(Whole.Ty, Index),
                 Whole.Offset + memberOffset(Whole.Ty, Index, DL)},
                DL, IsTakenApart, Visit);
}

Value *ptx2spv::assemble(IRBuilderBase &B, Type *Ty,
                         function_ref<Value *(const Leaf &)> Make,
                         AggregateFilter IsTakenApart) {
  Value *Whole = Constant::getNullValue(Ty);
  forEachLeaf({{}, Ty, 0}, B.GetInsertBlock()->getDataLayout(), IsTakenApart,
              [&](const Leaf &L) {
                Whole = L.Path.empty()
                            ? Make(L)
                            : B.CreateInsertValue(Whole, Make(L), L.Path);
              });
  return Whole;
}

void ptx2spv::disassemble(IRBuilderBase &B, Value *V,
                          function_ref<void(Value *, const Leaf &)> Take,
                          AggregateFilter IsTakenApart) {
  forEachLeaf({{}, V->getType(), 0}, B.GetInsertBlock()->getDataLayout(),
              IsTakenApart, [&](const Leaf &L) {
                Take(L.Path.empty() ? V : B.CreateExtractValue(V, L.Path), L);
              });
}

SmallVector<Instruction *> ptx2spv::splitAccess(Instruction &Access,
                                                AggregateFilter IsTakenApart) {
  IRBuilder<> B(&Access);
  SmallVector<Instruction *> Parts;
  // Emits a store of Stored or, if that is null, a load. Its address is an
  // instruction, since the passes that follow do not look into constants.
  auto Emit = [&](Value *Stored, const Leaf &L) {
    Value *Address = getLoadStorePointerOperand(&Access);
    if (L.Offset)
      Address = B.Insert(GetElementPtrInst::Create(B.getInt8Ty(), Address,
                                                   B.getInt64(L.Offset)));
    Align Alignment = commonAlignment(getLoadStoreAlignment(&Access), L.Offset);
    if (Stored)
      return Parts.emplace_back(B.CreateAlignedStore(Stored, Address, Alignment,
                                                     Access.isVolatile()));
    return Parts.emplace_back(
        B.CreateAlignedLoad(L.Ty, Address, Alignment, Access.isVolatile()));
  };
  if (auto *Store = dyn_cast<StoreInst>(&Access))
    disassemble(B, Store->getValueOperand(), Emit, IsTakenApart);
  else
    Access.replaceAllUsesWith(assemble(
        B, Access.getType(), [&](const Leaf &L) { return Emit(nullptr, L); },
        IsTakenApart));
  Access.eraseFromParent();
  return Parts;
}

Value *ptx2spv::createStruct(IRBuilderBase &B, Type *Ty,
                             ArrayRef<Value *> Members) {
  Value *Result = PoisonValue::get(Ty);
  for (auto [Index, Member] : enumerate(Members))
    Result = B.CreateInsertValue(Result, Member, Index);
  return Result;
}
