//===- ExplicitSpaces.cpp - Every object in a state space -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// NVPTX IR lets stack objects and by-value parameters be generic pointers, and
// hides casts in constant expressions. SPIR-V allows neither, and the passes
// that follow want each address to start from a visible cast:
//
//   %p = alloca i32
//
// becomes
//
//   %p = alloca i32, addrspace(5)
//   %0 = addrspacecast ptr addrspace(5) %p to ptr
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/Signatures.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace ptx2spv;

namespace {
/// Computes each constant expression of a function once, at its entry. LLVM's
/// convertUsersOfConstantsToInstructions() repeats it at every use.
class ConstantExpander {
public:
  explicit ConstantExpander(Function &F) : B(&startOf(F)) {}

  void expandOperands(User &U) {
    for (Use &Operand : U.operands())
      if (isa<ConstantExpr, ConstantAggregate>(Operand))
        Operand = expand(*cast<Constant>(Operand));
  }

private:
  Value *expand(Constant &C);
  Value *expandAggregate(ConstantAggregate &C);

  InstructionBuilder B;
  DenseMap<Constant *, Value *> Expanded;
};
} // namespace

Value *ConstantExpander::expandAggregate(ConstantAggregate &C) {
  SmallVector<Value *> Elements;
  for (Value *Element : C.operand_values())
    Elements.push_back(expand(*cast<Constant>(Element)));
  if (all_of(Elements, IsaPred<ConstantData, ConstantAggregate>))
    return &C;
  Value *Whole = PoisonValue::get(C.getType());
  for (auto [Index, Element] : enumerate(Elements))
    Whole = C.getType()->isVectorTy()
                ? B.CreateInsertElement(Whole, Element, Index)
                : B.CreateInsertValue(Whole, Element, Index);
  return Whole;
}

Value *ConstantExpander::expand(Constant &C) {
  if (!isa<ConstantExpr, ConstantAggregate>(C))
    return &C;
  if (Value *Known = Expanded.lookup(&C))
    return Known;
  Value *Result;
  if (auto *Expression = dyn_cast<ConstantExpr>(&C)) {
    Instruction *I = Expression->getAsInstruction();
    expandOperands(*I);
    Result = B.Insert(I);
  } else {
    Result = expandAggregate(cast<ConstantAggregate>(C));
  }
  return Expanded[&C] = Result;
}

static void makeLocal(AllocaInst &Object) {
  InstructionBuilder B(Object.getContext());
  moveAfterDefinition(B, Object, *Object.getFunction());
  Type *Generic = Object.getType();
  bool HoldsParameter = marks::HoldsParameter.isOn(Object);
  Type *Local = B.getPtrTy(HoldsParameter ? nvvm::Param : nvvm::Local);
  auto *Cast = cast<Instruction>(
      B.CreateAddrSpaceCast(PoisonValue::get(Local), Generic));
  Object.replaceAllUsesWith(Cast);
  Object.mutateType(Local);
  Cast->setOperand(0, &Object);
}

/// A by-value argument must be in private memory, so others are copied there.
static void copyByValArguments(CallInst &Call) {
  for (Use &Operand : Call.args()) {
    unsigned Index = Operand.getOperandNo();
    if (!Call.isByValArgument(Index))
      continue;
    const Value *Object = getUnderlyingObject(Operand);
    if (const auto *Parameter = dyn_cast<Argument>(Object);
        isa<AllocaInst>(Object) || (Parameter && Parameter->hasByValAttr()))
      continue;
    Type *Ty = Call.getParamByValType(Index);
    const DataLayout &DL = Call.getDataLayout();
    Align Alignment =
        Call.getParamAlign(Index).value_or(DL.getABITypeAlign(Ty));
    auto *Copy = new AllocaInst(Ty, nvvm::Local, nullptr, Alignment, "",
                                Call.getFunction()->getEntryBlock().begin());
    IRBuilder<> B(&Call);
    B.CreateMemCpy(Copy, Alignment, Operand, Alignment,
                   DL.getTypeAllocSize(Ty));
    Operand = B.CreateAddrSpaceCast(Copy, Operand->getType());
  }
}

static void lowerBody(Function &F) {
  SmallVector<AllocaInst *> Objects;
  SmallVector<Instruction *> Markers;
  ConstantExpander Expander(F);
  for (Instruction &I : instructions(F)) {
    if (I.isLifetimeStartOrEnd()) {
      Markers.push_back(&I);
      continue;
    }
    Expander.expandOperands(I);
    if (auto *Call = dyn_cast<CallInst>(&I))
      copyByValArguments(*Call);
    else if (isa<AllocaInst>(I) &&
             I.getType()->getPointerAddressSpace() == nvvm::Generic)
      Objects.push_back(cast<AllocaInst>(&I));
  }
  for (Instruction *Marker : Markers)
    Marker->eraseFromParent();
  for (AllocaInst *Object : Objects)
    makeLocal(*Object);
}

static void lowerByValParameters(Function &F) {
  SmallVector<Type *> Types(F.getFunctionType()->params());
  for (Argument &Parameter : F.args())
    if (Parameter.hasByValAttr())
      Types[Parameter.getArgNo()] = PointerType::get(
          F.getContext(), isKernel(F) ? nvvm::Param : nvvm::Local);
  if (ArrayRef(Types) != F.getFunctionType()->params())
    changeParameterSpaces(F, Types);
}

bool ExplicitSpacesPass::lower(Module &M, ModuleAnalysisManager &) {
  for (Function &F : M)
    if (!F.isDeclaration())
      lowerBody(F);
  for (Function &F : make_early_inc_range(M))
    lowerByValParameters(F);
  for (GlobalObject &Object : M.global_objects())
    Object.removeDeadConstantUsers();
  return true;
}
