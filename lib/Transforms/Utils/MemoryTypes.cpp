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

#include "ptx2spv/Transforms/Utils/Aggregates.h"
#include "ptx2spv/Transforms/Utils/Legalize.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/Types.h"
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
    return Ty->isAggregateType() &&
           (What == Flatten::AllAggregates || isTroublesome(Ty)) &&
           DL.getTypeAllocSize(Ty) <= MaxAggregateBytes;
  }
  Type *bytes(uint64_t Count) {
    return ArrayType::get(B.getInt8Ty(), std::max<uint64_t>(Count, 1));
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

/// Loads or stores a boolean as a byte.
static bool widenBoolean(Instruction &Access) {
  Type *Ty = getLoadStoreType(&Access);
  if (!Ty->isIntegerTy(1))
    return false;
  IRBuilder<> B(&Access);
  if (isa<StoreInst>(Access)) {
    Access.setOperand(0, B.CreateZExt(Access.getOperand(0), B.getInt8Ty()));
    return true;
  }
  Value *Byte =
      B.CreateAlignedLoad(B.getInt8Ty(), Access.getOperand(0),
                          getLoadStoreAlignment(&Access), Access.isVolatile());
  replaceInstruction(Access, B.CreateTrunc(Byte, Ty));
  return true;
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
  if (!isa<LoadInst, StoreInst>(I))
    return false;
  if (!isTakenApart(getLoadStoreType(&I)))
    return widenBoolean(I);
  for (Instruction *Part :
       splitAccess(I, [&](Type *Ty) { return isTakenApart(Ty); }))
    widenBoolean(*Part);
  return true;
}

bool ptx2spv::flattenMemoryTypes(Module &M, const RareInstructions &All,
                                 Flatten What) {
  Flattener Types(M, What);
  bool Changed = false;
  for (Function &F : M)
    Changed |= Types.visitSignature(F);
  for (Instruction *I : All.all())
    Changed |= Types.visit(*I);
  return Changed;
}
