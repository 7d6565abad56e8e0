//===- MemoryTypes.cpp - Keep troublesome types out of memory -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// SPIR-V's booleans have no size, its arrays cannot be empty, and it lacks many
// of LLVM's integers and vectors. Memory that holds any of them becomes bytes:
//
//   %p = alloca { i1, i128 }              %p = alloca [32 x i8], align 16
//   %q = gep { i1, i128 }, %p, 0, 1   ->  %q = gep i8, %p, 16
//   %b = load i1, %p                      %b = trunc (load i8, %p) to i1
//
//===----------------------------------------------------------------------===//

#include "Legalize.h"
#include "Passes.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

/// Larger aggregates are not taken apart, and so are refused later.
static constexpr uint64_t MaxAggregateBytes = 8192;

namespace {
class Flattener {
public:
  Flattener(Module &M, Flatten What)
      : DL(M.getDataLayout()), What(What), B(M.getContext()) {}

  bool visit(Instruction &I);
  template <typename FunctionOrCall> bool visitSignature(FunctionOrCall &F);

private:
  bool isTroublesome(Type *Ty);
  bool isTakenApart(Type *Ty) {
    return Ty->isIntegerTy(1) ||
           (Ty->isAggregateType() &&
            (What == Flatten::AllAggregates || isTroublesome(Ty)) &&
            DL.getTypeAllocSize(Ty) <= MaxAggregateBytes);
  }
  Type *bytes(uint64_t Count) {
    return ArrayType::get(B.getInt8Ty(), std::max<uint64_t>(Count, 1));
  }
  void forEachMember(Type *Ty,
                     function_ref<void(unsigned, Type *, uint64_t)> Visit);
  Value *load(LoadInst &Whole, Type *Ty, uint64_t Offset);
  void store(StoreInst &Whole, Value *V, uint64_t Offset);
  Value *address(Value *Base, uint64_t Offset) {
    return Offset ? B.CreatePtrAdd(Base, B.getInt64(Offset)) : Base;
  }

  const DataLayout &DL;
  Flatten What;
  IRBuilder<> B;
  DenseMap<Type *, bool> Known;
};
} // namespace

bool Flattener::isTroublesome(Type *Ty) {
  if (!Ty->isAggregateType())
    return Ty->isIntegerTy(1) || isOddInteger(Ty) || isOddVector(Ty) ||
           Ty->getScalarType()->is16bitFPTy();
  if (auto Found = Known.find(Ty); Found != Known.end())
    return Found->second;
  bool Result = Ty->isSized() && !Ty->isScalableTy() &&
                (DL.getTypeAllocSize(Ty).isZero() || isPointerArray(Ty) ||
                 any_of(Ty->subtypes(),
                        [&](Type *Member) { return isTroublesome(Member); }));
  return Known[Ty] = Result;
}

/// Gives \p Visit each member's index, type and offset.
void Flattener::forEachMember(
    Type *Ty, function_ref<void(unsigned, Type *, uint64_t)> Visit) {
  if (DL.getTypeAllocSize(Ty).isZero())
    return;
  if (auto *Struct = dyn_cast<StructType>(Ty)) {
    for (auto [Index, Member] : enumerate(Struct->elements()))
      Visit(Index, Member, DL.getStructLayout(Struct)->getElementOffset(Index));
    return;
  }
  Type *Element = Ty->getArrayElementType();
  for (uint64_t Index : seq(Ty->getArrayNumElements()))
    Visit(Index, Element, Index * DL.getTypeAllocSize(Element));
}

Value *Flattener::load(LoadInst &Whole, Type *Ty, uint64_t Offset) {
  if (Ty->isIntegerTy(1))
    return B.CreateTrunc(load(Whole, B.getInt8Ty(), Offset), Ty);
  if (!isTakenApart(Ty))
    return B.CreateAlignedLoad(Ty, address(Whole.getPointerOperand(), Offset),
                               commonAlignment(Whole.getAlign(), Offset),
                               Whole.isVolatile());
  Value *Result = Constant::getNullValue(Ty);
  forEachMember(Ty, [&](unsigned Index, Type *Member, uint64_t Start) {
    Result =
        B.CreateInsertValue(Result, load(Whole, Member, Offset + Start), Index);
  });
  return Result;
}

void Flattener::store(StoreInst &Whole, Value *V, uint64_t Offset) {
  if (V->getType()->isIntegerTy(1))
    V = B.CreateZExt(V, B.getInt8Ty());
  if (!isTakenApart(V->getType())) {
    B.CreateAlignedStore(V, address(Whole.getPointerOperand(), Offset),
                         commonAlignment(Whole.getAlign(), Offset),
                         Whole.isVolatile());
    return;
  }
  forEachMember(V->getType(), [&](unsigned Index, Type *, uint64_t Start) {
    store(Whole, B.CreateExtractValue(V, Index), Offset + Start);
  });
}

template <typename FunctionOrCall>
bool Flattener::visitSignature(FunctionOrCall &F) {
  bool Changed = false;
  for (unsigned Index : seq<unsigned>(F.arg_size())) {
    Type *Ty = F.getAttributes().getParamByValType(Index);
    if (!Ty || !isTroublesome(Ty))
      continue;
    LLVMContext &Context = B.getContext();
    if (!F.getParamAlign(Index))
      F.addParamAttr(
          Index, Attribute::getWithAlignment(Context, DL.getABITypeAlign(Ty)));
    F.removeParamAttr(Index, Attribute::ByVal);
    F.addParamAttr(Index, Attribute::getWithByValType(
                              Context, bytes(DL.getTypeAllocSize(Ty))));
    Changed = true;
  }
  return Changed;
}

bool Flattener::visit(Instruction &I) {
  if (auto *Call = dyn_cast<CallInst>(&I))
    return visitSignature(*Call);
  if (auto *Slot = dyn_cast<AllocaInst>(&I)) {
    Type *Ty = Slot->getAllocatedType();
    if (!isTroublesome(Ty))
      return false;
    Slot->setAllocatedType(bytes(DL.getTypeAllocSize(Ty)));
    return true;
  }
  if (auto *GEP = dyn_cast<GetElementPtrInst>(&I)) {
    if (!isTroublesome(GEP->getSourceElementType()))
      return false;
    B.SetInsertPoint(&I);
    replaceInstruction(I, B.CreatePtrAdd(GEP->getPointerOperand(),
                                         emitGEPOffset(&B, DL, GEP)));
    return true;
  }
  if (!isa<LoadInst, StoreInst>(I) || !isTakenApart(getLoadStoreType(&I)))
    return false;
  B.SetInsertPoint(&I);
  if (auto *Store = dyn_cast<StoreInst>(&I))
    store(*Store, Store->getValueOperand(), 0);
  else
    I.replaceAllUsesWith(load(cast<LoadInst>(I), I.getType(), 0));
  I.eraseFromParent();
  return true;
}

bool ptx2spv::flattenMemoryTypes(Module &M, const Census &All, Flatten What) {
  Flattener Types(M, What);
  bool Changed = false;
  for (Function &F : M)
    Changed |= Types.visitSignature(F);
  for (Instruction *I : All.notable())
    Changed |= Types.visit(*I);
  return Changed;
}

bool MemoryTypesPass::lower(Module &M, ModuleAnalysisManager &AM) {
  return flattenMemoryTypes(M, Census::of(M, AM));
}
