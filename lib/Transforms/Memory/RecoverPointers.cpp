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
// A loop steps a pointer even if the address that it starts from is of unknown
// origin, since that is the shape which devices know from OpenCL C.
//
// Local and constant addresses may pass through 32 bits. In a linkable module
// they are the device's and do not fit, so there they are recovered or refused.
//
//===----------------------------------------------------------------------===//

#include "AddressBits.h"
#include "ConstantSpace.h"
#include "SpaceInference.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/DeadInstructions.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/Windows.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace ptx2spv;

namespace {
class PointerRecovery {
public:
  PointerRecovery(Function &F, bool Linkable)
      : F(F), Linkable(Linkable), Bits(F), B(F.getContext()) {}

  /// \p Starts are the function's `ptrtoint`, `phi` and `select` instructions.
  void run(ArrayRef<IntToPtrInst *> Casts, ArrayRef<Instruction *> Starts);

private:
  bool isInput(const Use &U) const;
  SpaceMap findOrigins(ArrayRef<Instruction *> Starts) const;
  void addUnknownOrigins(ArrayRef<IntToPtrInst *> Casts, SpaceMap &Origins);
  void buildPointers();
  Value *build(Instruction &I, unsigned Space);
  Value *pointerFor(Value *Address, unsigned Space);
  bool isRecoveredAs(Value *Address, unsigned Space) const;
  Value *convert(Value *Address, Type *Ty);
  void refuseCutAddresses(ArrayRef<IntToPtrInst *> Casts);

  Function &F;
  bool Linkable;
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

/// Adds the numbers of unknown origin that a phi takes global addresses from.
void PointerRecovery::addUnknownOrigins(ArrayRef<IntToPtrInst *> Casts,
                                        SpaceMap &Origins) {
  using Step = PointerIntPair<Value *, 1, bool>;
  SetVector<Step> Steps;
  for (IntToPtrInst *Cast : Casts)
    if (haveSameAddresses(Cast->getAddressSpace(), nvvm::Global))
      Steps.insert({Cast->getOperand(0), /*ReachesPhi=*/false});
  for (size_t Done = 0; Done != Steps.size(); ++Done) {
    auto [Address, ReachesPhi] = Steps[Done];
    if (!Address->getType()->isIntegerTy(64) || !Bits.mayBeWhole(Address) ||
        Origins.contains(Address))
      continue;
    bool IsOrigin = ReachesPhi;
    if (auto *I = dyn_cast<Instruction>(Address))
      for (Use &U : I->operands())
        if (isInput(U)) {
          Steps.insert({U, ReachesPhi || isa<PHINode>(I)});
          IsOrigin = false;
        }
    if (IsOrigin) {
      Origins[Address] = nvvm::Generic;
      pointerFor(Address, nvvm::Generic);
    }
  }
}

/// Whether \p Address, read as one in \p Space, is the pointer that we built.
bool PointerRecovery::isRecoveredAs(Value *Address, unsigned Space) const {
  unsigned Found = Spaces.lookup(Address);
  Value *Pointer =
      Spaces.contains(Address) ? Pointers.lookup({Address, Found}) : nullptr;
  if (!Pointer)
    return false;
  auto ObjectSpace = [&] {
    return getUnderlyingObject(Pointer)->getType()->getPointerAddressSpace();
  };
  // The address of a kernel's parameter is generic, but fits 32 bits in PTX.
  if (haveSameAddresses(Space, nvvm::Generic))
    return haveSameAddresses(Found, Space) &&
           (Bits.mayBeWhole(Address) || ObjectSpace() == nvvm::Param);
  // The low half of a generic address is the address in its window.
  return Found == Space ||
         (Found == nvvm::Generic &&
          (ObjectSpace() == Space ||
           (Space == nvvm::Local && ObjectSpace() == nvvm::Param)));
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
      if (It == Spaces.end() || Pointers.contains({&I, It->second}))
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

Value *PointerRecovery::convert(Value *Address, Type *Ty) {
  moveAfterDefinition(B, *Address, F);
  if (Ty->getPointerAddressSpace() == nvvm::Const && !Linkable)
    Address = restoreConstantAddress(B, Address);
  return B.CreateIntToPtr(Address, Ty);
}

void PointerRecovery::refuseCutAddresses(ArrayRef<IntToPtrInst *> Casts) {
  auto Check = [&](Instruction &I, Value *Address, unsigned Space) {
    if ((isLocalSpace(Space) || Space == nvvm::Const) &&
        !Bits.mayBeWhole(Address) && !isa<Constant>(Address))
      refuse(I, Twine("a linkable module cannot keep this ") +
                    (Space == nvvm::Const ? "constant" : "local") +
                    " address in 32 bits; compile with 64-bit pointers");
  };
  for (IntToPtrInst *Cast : Casts)
    if (!Cast->use_empty() &&
        !isRecoveredAs(Cast->getOperand(0), Cast->getAddressSpace()))
      Check(*Cast, Cast->getOperand(0), Cast->getAddressSpace());
  for (auto [Address, Space] : Spaces)
    for (User *U : Address->users())
      if (isa<StoreInst, CallInst, ReturnInst>(U))
        Check(*cast<Instruction>(U), Address, Space);
}

void PointerRecovery::run(ArrayRef<IntToPtrInst *> Casts,
                          ArrayRef<Instruction *> Starts) {
  SpaceMap Origins = findOrigins(Starts);
  addUnknownOrigins(Casts, Origins);
  Spaces = inferSpaces(
      std::move(Origins), [&](const Use &U) { return isInput(U); },
      [](unsigned) { return true; });
  buildPointers();
  if (Linkable)
    refuseCutAddresses(Casts);

  // What is not recovered is still converted only once, where it is defined.
  DenseMap<std::pair<Value *, Type *>, Value *> Converted;
  for (IntToPtrInst *Cast : Casts) {
    Value *Address = Cast->getOperand(0);
    unsigned Space = Cast->getAddressSpace();
    if (isRecoveredAs(Address, Space)) {
      Cast->replaceAllUsesWith(pointerFor(Address, Space));
    } else if (Space != nvvm::Shared && !Cast->use_empty()) {
      Value *&Pointer = Converted[{Address, Cast->getType()}];
      if (!Pointer)
        Pointer = convert(Address, Cast->getType());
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
    if (Casts.empty() && !Options.Linkable)
      continue;
    if (!F.isDeclaration())
      PointerRecovery(F, Options.Linkable).run(Casts, Starts);
    Changed = true;
  }
  return Changed;
}
