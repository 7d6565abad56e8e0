//===- Variables.cpp - Making module variables ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Utils/Variables.h"
#include "ptx2spv/DeviceLib/Heap.h"
#include "ptx2spv/IR/NVVM.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace ptx2spv;

GlobalVariable *ptx2spv::createVariable(Module &M, const Twine &Name, Type *Ty,
                                        unsigned Space, Align Alignment) {
  auto *Variable = new GlobalVariable(
      M, Ty, /*isConstant=*/false, GlobalValue::InternalLinkage,
      Space == nvvm::Shared ? UndefValue::get(Ty) : Constant::getNullValue(Ty),
      Name, nullptr, GlobalValue::NotThreadLocal, Space);
  Variable->setAlignment(Alignment);
  return Variable;
}

GlobalVariable *ptx2spv::getOrCreateGlobal(Module &M, StringRef Name, Type *Ty,
                                           Align Alignment) {
  GlobalVariable *Existing = M.getNamedGlobal(Name);
  return Existing ? Existing
                  : createVariable(M, Name, Ty, nvvm::Global, Alignment);
}

GlobalVariable *ptx2spv::getOrCreateHeap(Module &M, uint64_t Granules,
                                         bool IsChecked) {
  Type *Granule = ArrayType::get(Type::getInt8Ty(M.getContext()),
                                 device::heapBytes(1, IsChecked));
  return getOrCreateGlobal(
      M, HeapVariable, ArrayType::get(Granule, std::max<uint64_t>(Granules, 1)),
      Align(device::HeapGranule));
}

GlobalVariable &ptx2spv::replaceVariable(GlobalVariable &Old, Type *Ty,
                                         unsigned Space) {
  auto *New = new GlobalVariable(*Old.getParent(), Ty, Old.isConstant(),
                                 Old.getLinkage(), nullptr, "", &Old,
                                 GlobalValue::NotThreadLocal, Space);
  New->copyAttributesFrom(&Old);
  New->copyMetadata(&Old, 0);
  New->takeName(&Old);
  if (Ty == Old.getValueType() && Old.hasInitializer())
    New->setInitializer(Old.getInitializer());
  Old.replaceAllUsesWith(
      ConstantExpr::getPointerBitCastOrAddrSpaceCast(New, Old.getType()));
  Old.eraseFromParent();
  return *New;
}

void ptx2spv::placeGenericVariables(Module &M) {
  for (GlobalVariable &Variable : make_early_inc_range(M.globals()))
    if (Variable.getAddressSpace() == nvvm::Generic)
      replaceVariable(Variable, Variable.getValueType(), nvvm::Global);
}
