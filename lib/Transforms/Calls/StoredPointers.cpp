//===- StoredPointers.cpp - Kernels that need real addresses --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Some devices have only buffers whose addresses a host cannot know. A kernel
// can run there if each address that it uses comes from a pointer parameter or
// a variable. Any other kernel is marked, and so is one where that is in doubt.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Addresses.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace ptx2spv;

namespace {

/// Finds the values that are not surely addresses of the device's own making.
class ForeignValues {
public:
  /// Only calls among \p Functions count.
  explicit ForeignValues(const FunctionSet &Functions);
  bool contains(const Value *V) const;

private:
  bool isForeign(const Instruction &I) const;
  bool isForeignResult(const CallInst &Call) const;
  void add(Value &V) {
    if (Found.insert(&V).second)
      Worklist.push_back(&V);
  }
  void visit(Instruction &I);

  /// A function stands for its result.
  DenseSet<const Value *> Found;
  SmallVector<Value *> Worklist;
};

} // namespace

static bool mayBeGlobal(const Type *Ty) {
  return Ty->isPointerTy() && is_contained({nvvm::Generic, nvvm::Global},
                                           Ty->getPointerAddressSpace());
}

bool ForeignValues::contains(const Value *V) const {
  if (V->getType()->isPointerTy() ? !mayBeGlobal(V->getType())
                                  : isa<UndefValue>(V))
    return false;
  if (const auto *Expression = dyn_cast<ConstantExpr>(V))
    return contains(Expression->getOperand(0));
  if (!V->getType()->isPointerTy() &&
      (!V->getType()->isIntegerTy(64) || isa<Constant>(V)))
    return true;
  return Found.contains(V);
}

/// Whether \p V is an offset, and cannot be an address that cancels another.
static bool isPlainlyNumber(const Value *V) {
  return isa<ConstantInt, ZExtInst, SExtInst, MulOperator, ShlOperator>(V);
}

bool ForeignValues::isForeignResult(const CallInst &Call) const {
  const Function *Callee = Call.getCalledFunction();
  if (Callee && !Callee->isDeclaration())
    return Found.contains(Callee);
  return !Callee || Callee->getName() != "malloc";
}

bool ForeignValues::isForeign(const Instruction &I) const {
  auto Operand = [&](unsigned Index) { return contains(I.getOperand(Index)); };
  switch (I.getOpcode()) {
  case Instruction::Alloca:
    return false;
  case Instruction::Add:
  case Instruction::Or:
    return Operand(0) && Operand(1);
  case Instruction::Sub:
    return Operand(0) || !isPlainlyNumber(I.getOperand(1));
  case Instruction::And: {
    const auto *Mask = dyn_cast<ConstantInt>(I.getOperand(1));
    return Operand(0) || !Mask || !Mask->isNegative();
  }
  case Instruction::GetElementPtr:
    return Operand(0) || isa<ConstantPointerNull>(I.getOperand(0));
  case Instruction::AddrSpaceCast:
  case Instruction::Freeze:
  case Instruction::IntToPtr:
  case Instruction::PtrToInt:
    return Operand(0);
  case Instruction::Select:
    return Operand(1) || Operand(2);
  case Instruction::PHI:
    return any_of(I.operand_values(),
                  [&](const Value *V) { return contains(V); });
  case Instruction::Call:
    return isForeignResult(cast<CallInst>(I));
  default:
    return true;
  }
}

void ForeignValues::visit(Instruction &I) {
  if (isa<ReturnInst>(I) && I.getNumOperands() && contains(I.getOperand(0)))
    add(*I.getFunction());
  if (auto *Call = dyn_cast<CallInst>(&I))
    if (Function *Callee = Call->getCalledFunction())
      for (auto [Parameter, Passed] : zip(Callee->args(), Call->args()))
        if (!Parameter.hasByValAttr() && contains(Passed))
          add(Parameter);
  if (!contains(&I) && isForeign(I))
    add(I);
}

ForeignValues::ForeignValues(const FunctionSet &Functions) {
  for (Function *F : Functions) {
    for (Argument &Parameter : F->args())
      if (isKernel(*F) && !Parameter.getType()->isPointerTy())
        add(Parameter);
    for (Instruction &I : instructions(*F))
      visit(I);
  }
  while (!Worklist.empty())
    for (User *U : Worklist.pop_back_val()->users())
      if (auto *I = dyn_cast<Instruction>(U);
          I && Functions.contains(I->getFunction()))
        visit(*I);
}

static bool accessesThrough(const Use &U) {
  const auto *Call = dyn_cast<CallInst>(U.getUser());
  if (!Call)
    return isAccessedAddress(U);
  const Function *Callee = Call->getCalledFunction();
  return Call->isArgOperand(&U) && !Call->doesNotAccessMemory() &&
         (!Callee || Callee->isDeclaration() ||
          Call->isByValArgument(U.getOperandNo()));
}

/// A tensor map holds the address of its tensor.
static bool copiesTensor(Instruction &I) {
  return PTXCall::is(I, ptx::Opcode::Cp) && PTXCall::match(I)->has(Role::Map);
}

static bool usesStoredPointers(Function &Kernel) {
  FunctionSet Reached;
  Reached.insert(&Kernel);
  SmallVector<const Use *> Addresses;
  for (size_t Next = 0; Next != Reached.size(); ++Next)
    for (Instruction &I : instructions(*Reached[Next]))
      for (const Use &U : I.operands())
        if (auto *Callee = dyn_cast<Function>(U))
          Reached.insert(Callee);
        else if (isa<InlineAsm>(U) && copiesTensor(I))
          return true;
        else if (U->getType()->isPointerTy() && accessesThrough(U))
          Addresses.push_back(&U);
  ForeignValues Foreign(Reached);
  return any_of(Addresses, [&](const Use *U) { return Foreign.contains(*U); });
}

bool StoredPointersPass::lower(Module &M, ModuleAnalysisManager &) {
  for (Function &F : M)
    if (Options.ABI == KernelABI::Context && isKernel(F) &&
        usesStoredPointers(F))
      marks::StoredPointers.set(F);
  // No analysis reads that mark.
  return false;
}
