//===- RecoverPointers.cpp - Pointers from integer arithmetic -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// PTX computes addresses as integers, which hides from a device's compiler what
// each access can touch, and keeps stack objects out of registers. This redoes
// the arithmetic on pointers, through phis and selects too:
//
//   %a = ptrtoint ptr addrspace(1) %p to i64
//   %b = add i64 %a, %offset
//   %q = inttoptr i64 %b to ptr addrspace(1)
//
// becomes
//
//   %q = getelementptr i8, ptr addrspace(1) %p, i64 %offset
//
// The hard part is that this promises that %q stays in the object of %p. If
// %offset is the distance to another object, devices read stale values. So the
// integer is kept unless the offset provably holds no address.
//
// Local and constant addresses may pass through 32 bits, which ours do not fit.
// Those work if they can be recovered, and are refused if not.
//
//===----------------------------------------------------------------------===//

#include "AddressBits.h"
#include "Passes.h"
#include "Rewriting.h"
#include "SpaceInference.h"
#include "ptx2spv/Support/NVVM.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace ptx2spv;

namespace {
class PointerRecovery {
public:
  explicit PointerRecovery(Function &F) : F(F), Bits(F), B(F.getContext()) {}

  /// \p Starts are the function's `ptrtoint`, `phi` and `select` instructions.
  void run(ArrayRef<IntToPtrInst *> Casts, ArrayRef<Instruction *> Starts);

private:
  bool isInput(const Use &U) const;
  SpaceMap findOrigins(ArrayRef<Instruction *> Starts) const;
  void buildPointers();
  Value *build(Instruction &I, unsigned Space);
  Value *pointerFor(Value *Address, unsigned Space);
  bool isRecoveredAs(Value *Address, unsigned Space) const;

  Function &F;
  AddressBits Bits;
  InstructionBuilder B;
  SpaceMap Spaces;
  DenseMap<std::pair<Value *, unsigned>, Value *> Pointers;
};
} // namespace

/// The alignment of an address that is a constant away from an object.
static Align alignmentOf(const Value *V, const DataLayout &DL) {
  uint64_t Offsets = 0;
  // Unreachable code may form a cycle.
  for (unsigned Step = 0; Step != 16; ++Step) {
    if (isa<AllocaInst, GlobalVariable, Argument>(V) &&
        V->getType()->isPointerTy())
      return commonAlignment(V->getPointerAlignment(DL), Offsets);
    const auto *I = dyn_cast<Instruction>(V);
    if (!I)
      break;
    if (I->getOpcode() == Instruction::Add &&
        isa<ConstantInt>(I->getOperand(1)))
      Offsets |= cast<ConstantInt>(I->getOperand(1))->getLimitedValue();
    else if (!isa<PtrToIntInst, IntToPtrInst, AddrSpaceCastInst>(I))
      break;
    V = I->getOperand(0);
  }
  return Align();
}

static bool hasAddressWidth(const Value &V) {
  return V.getType()->isIntegerTy(64) || V.getType()->isIntegerTy(32);
}

bool PointerRecovery::isInput(const Use &U) const {
  const auto *I = cast<Instruction>(U.getUser());
  if (!hasAddressWidth(*I))
    return false;
  switch (I->getOpcode()) {
  case Instruction::Add:
    return !Bits.isOffset(U) &&
           Bits.isOffset(I->getOperand(1 - U.getOperandNo()));
  case Instruction::Sub:
    return U.getOperandNo() == 0 && Bits.isOffset(I->getOperand(1));
  case Instruction::Or: {
    // Compilers write an addition so where it cannot carry.
    const auto *Offset = dyn_cast<ConstantInt>(I->getOperand(1));
    return U.getOperandNo() == 0 && Offset &&
           Offset->getZExtValue() < alignmentOf(U, F.getDataLayout()).value();
  }
  case Instruction::Trunc:
  case Instruction::ZExt:
  case Instruction::SExt:
    return true;
  default:
    return isChoice(U);
  }
}

SpaceMap PointerRecovery::findOrigins(ArrayRef<Instruction *> Starts) const {
  SpaceMap Origins;
  for (Instruction &I : make_pointee_range(Starts)) {
    if (auto *Cast = dyn_cast<PtrToIntInst>(&I)) {
      if (hasAddressWidth(I) && !Bits.isOffset(&I))
        Origins[&I] = Cast->getPointerAddressSpace();
    } else if (Bits.mayBeWhole(&I) &&
               any_of(I.operand_values(), [&](Value *Input) {
                 return !Bits.isOffset(Input) && !Bits.mayBeWhole(Input);
               })) {
      // A pointer would restore the bits that one of the inputs has lost.
      Origins[&I] = NoSpace;
    }
  }
  return Origins;
}

/// Whether \p Address, read as one in \p Space, is the pointer that we built.
bool PointerRecovery::isRecoveredAs(Value *Address, unsigned Space) const {
  unsigned Found = Spaces.lookup(Address);
  Value *Pointer =
      Spaces.contains(Address) ? Pointers.lookup({Address, Found}) : nullptr;
  if (!Pointer)
    return false;
  if (isSameAddress(Space, nvvm::Generic))
    return isSameAddress(Found, Space) && Bits.mayBeWhole(Address);
  // NVIDIA aligns its windows so that the low half of a generic address is the
  // address in the window, and hand-written code relies on that.
  return Found == Space ||
         (Found == nvvm::Generic &&
          getUnderlyingObject(Pointer)->getType()->getPointerAddressSpace() ==
              Space);
}

Value *PointerRecovery::pointerFor(Value *Address, unsigned Space) {
  Type *Ty = B.getPtrTy(Space);
  if (auto *C = dyn_cast<Constant>(Address))
    if (C->isNullValue() || isa<UndefValue>(C))
      return Constant::getNullValue(Ty);
  if (Value *Known = Pointers.lookup({Address, Space}))
    return Known;

  Value *Recovered = Spaces.contains(Address)
                         ? Pointers.lookup({Address, Spaces.lookup(Address)})
                         : nullptr;
  IRBuilderBase::InsertPointGuard Guard(B);
  moveAfterDefinition(B, Recovered ? *Recovered : *Address, F);
  return Pointers[{Address, Space}] = Recovered
                                          ? B.CreateAddrSpaceCast(Recovered, Ty)
                                          : B.CreateIntToPtr(Address, Ty);
}

Value *PointerRecovery::build(Instruction &I, unsigned Space) {
  B.SetInsertPoint(&I);
  if (isa<PtrToIntInst>(I))
    return I.getOperand(0);
  if (isa<PHINode>(I))
    return B.CreatePHI(B.getPtrTy(Space), I.getNumOperands());
  if (isa<SelectInst>(I)) {
    Value *IfTrue = pointerFor(I.getOperand(1), Space);
    return B.CreateSelect(I.getOperand(0), IfTrue,
                          pointerFor(I.getOperand(2), Space));
  }
  if (!isa<BinaryOperator>(I))
    return pointerFor(I.getOperand(0), Space);

  unsigned Index = isInput(I.getOperandUse(0)) ? 0 : 1;
  Value *Base = pointerFor(I.getOperand(Index), Space);
  Value *Offset = I.getOperand(1 - Index);
  if (I.getOpcode() == Instruction::Sub)
    Offset = IRBuilder<>(&I).CreateNeg(Offset);
  if (auto *C = dyn_cast<ConstantInt>(Offset); C && C->isZero())
    return Base;
  return B.CreatePtrAdd(Base, Offset);
}

void PointerRecovery::buildPointers() {
  SmallVector<PHINode *> Phis;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F)) {
    for (Instruction &I : *Block) {
      const auto *It = Spaces.find(&I);
      if (It == Spaces.end())
        continue;
      Value *Pointer = build(I, It->second);
      Pointers[{&I, It->second}] = Pointer;
      if (auto *Phi = dyn_cast<PHINode>(&I))
        Phis.push_back(Phi);
    }
  }
  for (PHINode *Phi : Phis) {
    unsigned Space = Spaces.lookup(Phi);
    auto *Pointer = cast<PHINode>(Pointers.lookup({Phi, Space}));
    for (auto [Input, From] : zip(Phi->incoming_values(), Phi->blocks()))
      Pointer->addIncoming(pointerFor(Input, Space), From);
  }
}

static bool isWindowed(unsigned Space) {
  return Space == nvvm::Local || Space == nvvm::Param || Space == nvvm::Const;
}

void PointerRecovery::run(ArrayRef<IntToPtrInst *> Casts,
                          ArrayRef<Instruction *> Starts) {
  Spaces = inferSpaces(
      findOrigins(Starts), [&](const Use &U) { return isInput(U); },
      [](unsigned) { return true; });
  buildPointers();

  // What is not recovered is still converted only once, where it is defined.
  DenseMap<std::pair<Value *, Type *>, Value *> Converted;
  for (IntToPtrInst *Cast : Casts) {
    Value *Address = Cast->getOperand(0);
    unsigned Space = Cast->getAddressSpace();
    if (isRecoveredAs(Address, Space)) {
      Cast->replaceAllUsesWith(pointerFor(Address, Space));
    } else if (isWindowed(Space) && !Bits.mayBeWhole(Address) &&
               !isa<Constant>(Address) && !Cast->use_empty()) {
      refuse(*Cast, Twine("this ") +
                        (Space == nvvm::Const ? "constant" : "local") +
                        " address was kept in 32 bits and cannot be traced to "
                        "its variable; compile with 64-bit pointers");
    } else if (Space != nvvm::Shared) {
      Value *&Pointer = Converted[{Address, Cast->getType()}];
      if (!Pointer) {
        moveAfterDefinition(B, *Address, F);
        Pointer = B.CreateIntToPtr(Address, Cast->getType());
      }
      Cast->replaceAllUsesWith(Pointer);
    }
  }

  // One induction variable is enough.
  for (auto [Address, Space] : Spaces) {
    auto *Phi = dyn_cast<PHINode>(Address);
    Value *Pointer = Phi ? Pointers.lookup({Phi, Space}) : nullptr;
    if (Pointer && (Bits.mayBeWhole(Phi) || Phi->getType()->isIntegerTy(32))) {
      moveAfterDefinition(B, *Phi, F);
      Phi->replaceAllUsesWith(B.CreatePtrToInt(Pointer, Phi->getType()));
    }
  }
  removeDeadInstructions(F);
}

bool RecoverPointersPass::lower(Module &M, ModuleAnalysisManager &) {
  bool Changed = false;
  for (Function &F : M) {
    SmallVector<IntToPtrInst *> Casts;
    SmallVector<Instruction *> Starts;
    for (Instruction &I : instructions(F)) {
      if (isa<IntToPtrInst>(I) && I.getType()->isPointerTy())
        Casts.push_back(cast<IntToPtrInst>(&I));
      else if (isa<PtrToIntInst, PHINode, SelectInst>(I))
        Starts.push_back(&I);
    }
    if (Casts.empty())
      continue;
    PointerRecovery(F).run(Casts, Starts);
    Changed = true;
  }
  return Changed;
}
