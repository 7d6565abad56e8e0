//===- Addresses.cpp - What is done with an address -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Utils/Addresses.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace ptx2spv;

Value *ptx2spv::addressOf(Instruction &I) {
  return isa<AtomicCmpXchgInst, AtomicRMWInst>(I)
             ? I.getOperand(0)
             : getLoadStorePointerOperand(&I);
}

Type *ptx2spv::accessedType(const Instruction &I) {
  return isa<LoadInst>(I) ? I.getType()
                          : I.getOperand(isa<StoreInst>(I) ? 0 : 1)->getType();
}

bool ptx2spv::isAccessedAddress(const Use &U) {
  const User *I = U.getUser();
  if (isa<StoreInst>(I))
    return U.getOperandNo() == StoreInst::getPointerOperandIndex();
  if (isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(I))
    return U.getOperandNo() == 0;
  const auto *Call = dyn_cast<CallInst>(I);
  if (!Call || !Call->isArgOperand(&U) || !U->getType()->isPointerTy())
    return false;
  const Function *Callee = Call->getCalledFunction();
  return isa<MemIntrinsic>(Call) ||
         (Callee && Callee->isVarArg() && U.getOperandNo() != 0 &&
          spirv::builtinName(*Callee) == "ocl_printf");
}

static bool onlyReads(const Use &U) {
  const User *I = U.getUser();
  if (const auto *Cast = dyn_cast<AddrSpaceCastInst>(I))
    return Cast->getDestAddressSpace() == nvvm::Param;
  if (const auto *Copy = dyn_cast<MemTransferInst>(I))
    return &U == &Copy->getRawSourceUse();
  if (const auto *Call = dyn_cast<CallInst>(I))
    return Call->isArgOperand(&U) && Call->isByValArgument(U.getOperandNo());
  return isa<LoadInst, ICmpInst>(I);
}

bool ptx2spv::mayBeWritten(const Value &Object,
                           function_ref<bool(const Use &)> Ignored) {
  SmallSetVector<const Value *, 16> Addresses;
  Addresses.insert(&Object);
  for (size_t Next = 0; Next != Addresses.size(); ++Next)
    for (const Use &U : Addresses[Next]->uses()) {
      if (onlyReads(U) || (Ignored && Ignored(U)))
        continue;
      if (!isa<GetElementPtrInst, CastInst, BinaryOperator, PHINode,
               SelectInst>(U.getUser()))
        return true;
      Addresses.insert(U.getUser());
    }
  return false;
}

std::pair<Value *, int64_t> ptx2spv::splitAddress(Value *V,
                                                  const DataLayout &Layout) {
  constexpr unsigned MaxSteps = 256;
  uint64_t Offset = 0;
  for (unsigned Step = 0; Step != MaxSteps && isa<Operator>(V); ++Step) {
    auto *Op = cast<Operator>(V);
    auto *GEP = dyn_cast<GEPOperator>(Op);
    APInt Part(64, 0);
    if (Layout.getTypeSizeInBits(V->getType()) != 64)
      break;
    if (isa<AddOperator>(Op) && isa<ConstantInt>(Op->getOperand(1)))
      Part = cast<ConstantInt>(Op->getOperand(1))->getValue();
    else if (GEP ? !GEP->accumulateConstantOffset(Layout, Part)
                 : !is_contained({Instruction::PtrToInt, Instruction::IntToPtr,
                                  Instruction::AddrSpaceCast},
                                 Op->getOpcode()))
      break;
    Offset += Part.getZExtValue();
    V = Op->getOperand(0);
  }
  return {V, Offset};
}
