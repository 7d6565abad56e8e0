//===- Variables.cpp - The variables that a checked kernel reaches --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Variables.h"
#include "Sites.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Import/RegisterRead.h"
#include "ptx2spv/Transforms/Utils/Grid.h"
#include "ptx2spv/Transforms/Utils/SharedMemory.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::checks;

Value *checks::fits(IRBuilderBase &B, Value *Offset, Value *Bytes,
                    Value *Size) {
  Value *Last = B.CreateSub(Bytes, ConstantInt::get(Bytes->getType(), 1));
  Value *Starts =
      B.CreateSelect(B.CreateICmpUGT(Size, Last), B.CreateSub(Size, Last),
                     Constant::getNullValue(Size->getType()));
  return B.CreateICmpULT(Offset, Starts);
}

Value *checks::narrowBytes(IRBuilderBase &B, Value *Bytes) {
  return B.CreateSelect(B.CreateICmpUGT(Bytes, B.getInt64(UINT32_MAX)),
                        B.getInt32(UINT32_MAX),
                        B.CreateTrunc(Bytes, B.getInt32Ty()));
}

Value *checks::readDynamicBytes(IRBuilderBase &B) {
  return B.CreateTrunc(readHiddenArgument(B, HiddenArgument::DynamicBytes),
                       B.getInt32Ty());
}

void Variables::addNamedBy(Value &V) {
  auto *Variable = dyn_cast<GlobalVariable>(&V);
  if (isa<ConstantExpr, ConstantAggregate>(V))
    for (Value *Operand : cast<User>(V).operand_values())
      addNamedBy(*Operand);
  if (!Variable || Variable->getName().starts_with(ReservedPrefix))
    return;
  if (Variable->getAddressSpace() != nvvm::Shared)
    Globals.insert(Variable);
  else if (describeObject(V).Size)
    Static.insert(Variable);
  else
    Dynamic = Variable;
}

Variables::Variables(const KernelFunctions &Own)
    : Cluster(clusterOf(*Own.front())) {
  using enum SpecialRegister;
  for (Function *F : Own)
    for (Instruction &I : instructions(*F)) {
      for (Value *Operand : I.operand_values())
        addNamedBy(*Operand);
      if (std::optional<RegisterRead> Read = matchSpecialRegister(I))
        UsesReserved |= is_contained(
            {ReservedBegin, ReservedEnd, Reserved0, Reserved1}, Read->Register);
    }
  for (GlobalVariable *Variable : Static) {
    Described.push_back(describeObject(*Variable));
    // Programs read arrays in vectors without asking for the alignment, which
    // works where the GPU happens to put them.
    if (Described.back().Size >= 16)
      Variable->setAlignment(
          std::max(Variable->getAlign().valueOrOne(), Align(16)));
  }
  if (UsesReserved)
    Described.push_back({.Is = CheckedObject::Kind::Shared,
                         .Name = "%reserved_smem",
                         .Size = ReservedSharedBytes});
  if (Dynamic)
    Described.push_back(describeObject(*Dynamic));
}

Value *Variables::countPlaces(IRBuilderBase &B) const {
  Value *Fixed = B.getInt32(CheckInfo::placesOf(Described));
  return Dynamic ? B.CreateAdd(Fixed, readDynamicBytes(B)) : Fixed;
}

Function *Variables::defineFinder(Module &M) const {
  IRBuilder<> B(M.getContext());
  Type *Word = B.getInt32Ty();
  Function *F = Function::Create(FunctionType::get(Word, {Word, Word}, false),
                                 GlobalValue::InternalLinkage,
                                 ReservedPrefix + "check_place", M);
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", F));
  Value *Address = F->getArg(0), *Nowhere = B.getInt32(device::race::NoPlace);
  Value *Place = Nowhere;
  uint64_t First = 0;
  for (auto [Index, Object] : enumerate(Described)) {
    Value *Start =
        Index < Static.size() ? sharedAddress(B, Static[Index])
        : Object.Size ? readSpecialRegister(B, {SpecialRegister::ReservedBegin})
                      : sharedAddress(B, Dynamic);
    Value *Offset = B.CreateSub(Address, Start);
    if (spansBlocks())
      Offset = B.CreateAnd(Offset, maskTrailingOnes<uint32_t>(OwnerShift));
    Value *Size = Object.Size ? B.getInt32(Object.Size) : readDynamicBytes(B);
    Place = B.CreateSelect(fits(B, Offset, F->getArg(1), Size),
                           B.CreateAdd(Offset, B.getInt32(First)), Place);
    First += CheckInfo::placesOf(Object);
  }
  if (spansBlocks()) {
    Value *Owner = ownerOf(B, Address);
    Value *Exists = B.CreateICmpULT(B.CreateSub(Owner, B.getInt32(FirstOwner)),
                                    B.getInt32(Cluster.volume()));
    Place = B.CreateSelect(B.CreateOr(B.CreateIsNull(Owner), Exists), Place,
                           Nowhere);
  }
  B.CreateRet(Place);
  return F;
}

Value *Variables::findPlace(IRBuilderBase &B, Value *Address, Value *Bytes) {
  if (!Finder)
    Finder = defineFinder(*B.GetInsertBlock()->getModule());
  return B.CreateCall(Finder, {Address, narrowBytes(B, Bytes)});
}

Value *Variables::isInOwnBlock(IRBuilderBase &B, Value *Address) const {
  if (!spansBlocks())
    return B.getTrue();
  Value *Owner = ownerOf(B, Address);
  Value *Own = B.CreateAdd(readClusterRank(B, Cluster), B.getInt32(FirstOwner));
  return B.CreateOr(B.CreateIsNull(Owner), B.CreateICmpEQ(Owner, Own));
}
