//===- Packs.cpp - A fragment's registers as one vector -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Packs.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Transforms/Utils/DeadInstructions.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace ptx2spv;
using namespace ptx2spv::matrix;

Type *matrix::packedType(Type *Register, unsigned Count) {
  return Count == 1 ? Register : FixedVectorType::get(Register, Count);
}

Value *matrix::pack(IRBuilderBase &B, ArrayRef<Value *> Registers) {
  if (Registers.size() == 1)
    return Registers.front();
  Value *Packed = PoisonValue::get(
      packedType(Registers.front()->getType(), Registers.size()));
  for (auto [Index, Register] : enumerate(Registers))
    Packed = B.CreateInsertElement(Packed, Register, B.getInt32(Index));
  return Packed;
}

Values matrix::unpack(IRBuilderBase &B, Value *Packed) {
  auto *Ty = dyn_cast<FixedVectorType>(Packed->getType());
  if (!Ty)
    return {Packed};
  Values Registers;
  for (unsigned Index : seq(Ty->getNumElements()))
    Registers.push_back(B.CreateExtractElement(Packed, B.getInt32(Index)));
  return Registers;
}

/// What pack() made \p Packed of, without casts; nothing if any is a constant.
static Values registersOf(Value *Packed) {
  auto *Ty = dyn_cast<FixedVectorType>(Packed->getType());
  Values Registers(Ty ? Ty->getNumElements() : 0);
  for (size_t Index : reverse(seq(Registers.size()))) {
    Value *&Register = Registers[Index];
    if (!match(Packed, m_InsertElt(m_Value(Packed), m_Value(Register),
                                   m_SpecificInt(Index))))
      return {};
    // Unreachable code may go round in circles, so this does not repeat.
    for ([[maybe_unused]] int Casts : {1, 2})
      match(Register, m_BitCast(m_Value(Register)));
  }
  return Registers;
}

/// The vector whose elements are \p Registers, if there is one.
static Value *findWhole(ArrayRef<Value *> Registers) {
  Value *Whole = nullptr;
  if (!match(Registers.front(), m_ExtractElt(m_Value(Whole), m_Zero())) ||
      Whole->getType() !=
          packedType(Registers.front()->getType(), Registers.size()))
    return nullptr;
  for (auto [Index, Register] : enumerate(Registers))
    if (!match(Register, m_ExtractElt(m_Specific(Whole), m_SpecificInt(Index))))
      return nullptr;
  return Whole;
}

/// Replaces \p Registers, if they are phis of one block, with the elements of
/// one phi. Adds that one's operands to \p Packs.
static PHINode *mergePhis(ArrayRef<Value *> Registers,
                          SmallVectorImpl<Use *> &Packs) {
  auto *First = dyn_cast<PHINode>(Registers.front());
  SmallPtrSet<Value *, 8> Distinct;
  if (!First || First->getType()->isVectorTy() ||
      !all_of(Registers, [&](Value *V) {
        auto *Phi = dyn_cast<PHINode>(V);
        return Phi && Phi->getParent() == First->getParent() &&
               Phi->getType() == First->getType() && Distinct.insert(V).second;
      }))
    return nullptr;

  IRBuilder<> B(First);
  PHINode *Merged = B.CreatePHI(packedType(First->getType(), Registers.size()),
                                First->getNumIncomingValues());
  for (BasicBlock *From : First->blocks()) {
    // Two edges from one block must bring one value.
    if (Merged->getBasicBlockIndex(From) >= 0) {
      Merged->addIncoming(Merged->getIncomingValueForBlock(From), From);
      continue;
    }
    Values Incoming;
    for (Value *Phi : Registers)
      Incoming.push_back(cast<PHINode>(Phi)->getIncomingValueForBlock(From));
    B.SetInsertPoint(From->getTerminator());
    Merged->addIncoming(pack(B, Incoming), From);
  }
  append_range(Packs, make_pointer_range(Merged->incoming_values()));

  B.SetInsertPoint(First->getParent()->getFirstInsertionPt());
  for (auto [Phi, Element] : zip_equal(Registers, unpack(B, Merged))) {
    Phi->replaceAllUsesWith(Element);
    cast<PHINode>(Phi)->eraseFromParent();
  }
  return Merged;
}

void matrix::keepPacked(ArrayRef<CallInst *> Calls) {
  SmallVector<Use *> Packs;
  for (CallInst *Call : Calls)
    append_range(Packs, make_pointer_range(Call->args()));
  while (!Packs.empty()) {
    Value *Packed = *Packs.pop_back_val();
    Values Registers = registersOf(Packed);
    if (Registers.empty())
      continue;
    Value *Whole = findWhole(Registers);
    if (!Whole)
      Whole = mergePhis(Registers, Packs);
    if (Whole)
      Packed->replaceAllUsesWith(IRBuilder<>(cast<Instruction>(Packed))
                                     .CreateBitCast(Whole, Packed->getType()));
  }
  if (!Calls.empty())
    removeDeadInstructions(*Calls.front()->getFunction());
}
