//===- AddressBits.cpp - Which integers may hold addresses ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AddressBits.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace ptx2spv;

static bool isWide(const Value &V) {
  return V.getType()->isIntegerTy() && V.getType()->getIntegerBitWidth() >= 64;
}

/// Whether \p I makes an integer from nothing but its integer operands.
static bool isArithmetic(const Instruction &I) {
  return I.getType()->isIntegerTy() &&
         isa<BinaryOperator, TruncInst, ZExtInst, SExtInst, PHINode, SelectInst,
             FreezeInst, MinMaxIntrinsic>(I);
}

static bool readsBuiltinVariable(const Instruction &I) {
  return spirv::calledBuiltin(I).starts_with("BuiltIn");
}

uint8_t AddressBits::introducedBy(const Instruction &I) {
  uint8_t IfWide = isWide(I) ? Whole : 0;
  if (const auto *Cast = dyn_cast<PtrToIntInst>(&I))
    return Cast->getPointerAddressSpace() == nvvm::Shared ? 0 : IfWide | Taken;
  if (!isArithmetic(I))
    return readsBuiltinVariable(I) ? 0 : IfWide;
  // Addresses travel in halves through shuffles and vector loads.
  const APInt *Count;
  return match(&I, m_Shl(m_Value(), m_APInt(Count))) && Count->uge(32) ? IfWide
                                                                       : 0;
}

uint8_t AddressBits::keptBy(const Instruction &I) {
  if (!isArithmetic(I) || I.getType()->isIntegerTy(1))
    return 0;
  unsigned Bits = I.getType()->getIntegerBitWidth();
  const APInt *Mask;
  if (match(&I, m_c_And(m_Value(), m_APInt(Mask))))
    Bits = Mask->getActiveBits();
  // The lowest bits of an address say only how it is aligned.
  return Bits <= 12 ? 0 : Bits <= 32 ? Taken : Taken | Whole;
}

AddressBits::AddressBits(Function &F) {
  SmallVector<const Value *> Worklist;
  auto Add = [&](const Value &V, uint8_t Bits) {
    if (Bits && (Bits & ~Held.lookup(&V))) {
      Held[&V] |= Bits;
      Worklist.push_back(&V);
    }
  };
  for (const Argument &Parameter : F.args())
    Add(Parameter, isWide(Parameter) ? Whole : 0);
  for (const Instruction &I : instructions(F))
    Add(I, introducedBy(I));
  while (!Worklist.empty()) {
    const Value *V = Worklist.pop_back_val();
    uint8_t Bits = Held.lookup(V);
    for (const User *U : V->users())
      Add(*U, Bits & keptBy(*cast<Instruction>(U)));
  }
}
