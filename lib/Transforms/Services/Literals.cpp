//===- Literals.cpp - Finding the strings that printf is given ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Literals.h"
#include "ptx2spv/Transforms/Utils/Addresses.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

/// Bounds the searches, which a pass makes once for each argument.
static constexpr unsigned MaxSteps = 256;

std::optional<std::string> ptx2spv::findLiteral(Value *Address,
                                                const DataLayout &Layout) {
  auto [Base, Start] = splitAddress(Address, Layout);
  auto *Variable = dyn_cast<GlobalVariable>(Base);
  if (!Variable || !Variable->isConstant() ||
      !Variable->hasDefinitiveInitializer())
    return std::nullopt;
  std::string Text;
  for (APInt At(64, Start);; ++At) {
    auto *Byte = dyn_cast_or_null<ConstantInt>(ConstantFoldLoadFromConst(
        Variable->getInitializer(), Type::getInt8Ty(Base->getContext()), At,
        Layout));
    if (!Byte)
      return std::nullopt;
    if (Byte->isZero())
      return Text;
    Text.push_back(char(Byte->getZExtValue()));
  }
}

Value *ptx2spv::findStored(Value *Buffer, int64_t Offset, Instruction &Before) {
  const DataLayout &Layout = Before.getModule()->getDataLayout();
  auto [Base, Start] = splitAddress(Buffer, Layout);
  Instruction *I = Before.getPrevNode();
  for (unsigned Step = 0; I && Step != MaxSteps; I = I->getPrevNode(), ++Step) {
    if (!I->mayWriteToMemory())
      continue;
    auto *Store = dyn_cast<StoreInst>(I);
    if (!Store)
      return nullptr;
    auto [StoreBase, StoreStart] =
        splitAddress(Store->getPointerOperand(), Layout);
    if (StoreBase != Base)
      return nullptr;
    Value *Stored = Store->getValueOperand();
    Type *Ty = Stored->getType();
    int64_t Within = Start + Offset - StoreStart;
    if (Within <= -8 || Within >= int64_t(Layout.getTypeStoreSize(Ty)))
      continue;
    if (Within % 8 || Layout.getTypeSizeInBits(Ty->getScalarType()) != 64)
      return nullptr;
    return Ty->isVectorTy() ? findScalarElement(Stored, Within / 8) : Stored;
  }
  return nullptr;
}
