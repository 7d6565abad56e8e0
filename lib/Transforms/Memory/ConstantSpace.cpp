//===- ConstantSpace.cpp - Addresses of constant memory -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ConstantSpace.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"

using namespace llvm;
using namespace ptx2spv;

namespace {
struct Extent {
  Value *Start, *Size;
};
} // namespace

static SmallVector<Extent> constantVariables(IRBuilderBase &B) {
  Module &M = *B.GetInsertBlock()->getModule();
  SmallVector<Extent> Extents;
  for (GlobalVariable &Variable : M.globals())
    if (Variable.getAddressSpace() == nvvm::Const)
      Extents.push_back({B.CreatePtrToInt(&Variable, B.getInt64Ty()),
                         B.getInt64(M.getDataLayout().getTypeAllocSize(
                             Variable.getValueType()))});
  return Extents;
}

static Value *findVariable(IRBuilderBase &B, Value *Address) {
  Value *Found = B.getFalse();
  for (auto [Start, Size] : constantVariables(B))
    Found =
        B.CreateOr(B.CreateICmpULT(B.CreateSub(Address, Start), Size), Found);
  return Found;
}

/// How far from its variable an address may be, before a displacement brings
/// it back: the size of a GPU's constant memory.
static constexpr uint64_t Reach = 65536;

static Value *restore(IRBuilderBase &B, Value *Address) {
  // It may have been widened with or without its sign, and then displaced.
  Value *IsCut = B.CreateICmpULT(B.CreateAdd(Address, B.getInt64(1ULL << 32)),
                                 B.getInt64(3ULL << 32));
  IsCut = B.CreateAnd(IsCut, B.CreateIsNotNull(Address));
  Value *Whole = Address;
  for (auto [Start, Size] : constantVariables(B)) {
    Value *Offset =
        B.CreateSExt(B.CreateTrunc(B.CreateSub(Address, Start), B.getInt32Ty()),
                     B.getInt64Ty());
    Value *IsNear = B.CreateICmpULE(B.CreateAdd(Offset, B.getInt64(Reach)),
                                    B.CreateAdd(Size, B.getInt64(2 * Reach)));
    Whole = B.CreateSelect(IsNear, B.CreateAdd(Start, Offset), Whole);
  }
  return B.CreateSelect(IsCut, Whole, Address);
}

/// Calls the function \p Name, whose result \p Compute defines on first use.
static Value *call(IRBuilderBase &B, StringRef Name, Type *Result,
                   Value *Address,
                   function_ref<Value *(IRBuilderBase &, Value *)> Compute) {
  Module &M = *B.GetInsertBlock()->getModule();
  Function *F = M.getFunction(Name);
  if (!F) {
    F = Function::Create(FunctionType::get(Result, B.getInt64Ty(), false),
                         Function::InternalLinkage, Name, M);
    F->setDoesNotAccessMemory();
    F->setDoesNotThrow();
    F->setWillReturn();
    InstructionBuilder Body(BasicBlock::Create(M.getContext(), "", F));
    Body.CreateRet(Compute(Body, F->getArg(0)));
  }
  return B.CreateCall(F, B.CreateZExtOrTrunc(Address, B.getInt64Ty()));
}

Value *ptx2spv::isConstantAddress(IRBuilderBase &B, Value *Address) {
  return call(B, "__ptx2spv_is_constant", B.getInt1Ty(), Address, findVariable);
}

Value *ptx2spv::restoreConstantAddress(IRBuilderBase &B, Value *Address) {
  return call(B, "__ptx2spv_restore_constant", B.getInt64Ty(), Address,
              restore);
}
