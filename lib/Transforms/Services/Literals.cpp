//===- Literals.cpp - Finding the strings that printf is given ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Literals.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace ptx2spv;

/// Bounds the searches, which a pass makes once for each argument.
static constexpr unsigned MaxSteps = 256;

/// Splits an address into its origin and a constant, in whichever form and
/// space it is written.
static std::pair<Value *, int64_t> splitAddress(Value *V,
                                                const DataLayout &Layout) {
  uint64_t Offset = 0;
  for (unsigned Step = 0; Step != MaxSteps && isa<Operator>(V); ++Step) {
    auto *Op = cast<Operator>(V);
    auto *GEP = dyn_cast<GEPOperator>(Op);
    APInt Part(64, 0);
    if (Layout.getTypeSizeInBits(V->getType()) != 64)
      break;
    if (const APInt * Term; match(Op, m_Add(m_Value(), m_APInt(Term))))
      Part = *Term;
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
