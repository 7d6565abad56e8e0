//===- Sizes.cpp - Limits on types and constants --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM and our passes walk types and constants by recursion, as if they were
// trees. They are graphs, so a few lines can be very deep or very large:
//
//   %t1 = type { %t0, %t0 }   ...   %t60 = type { %t59, %t59 }
//
//===----------------------------------------------------------------------===//

#include "Sizes.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/IR/Refusal.h"
#include "ptx2spv/Support/Limits.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace ptx2spv;

namespace {

/// Of a type or a constant, written out in full.
struct Extent {
  unsigned Levels = 0;
  uint64_t Terms = 1;
  /// Of a type: its innermost members, with every element of an array.
  uint64_t Members = 1;

  void add(Extent Part) {
    Levels = std::max(Levels, Part.Levels + 1);
    Terms = SaturatingAdd(Terms, Part.Terms);
  }
};

/// Measures each type and constant once, and stops at the first that is past a
/// limit.
class Surveyor {
public:
  explicit Surveyor(const DataLayout &DL) : DL(DL) {}

  void visit(Value &V);
  const std::string &problem() const { return Problem; }
  uint64_t wholeMembers() const { return WholeMembers; }
  /// Forgets the problem, and the members that were counted after \p Members.
  void resume(uint64_t Members) {
    Problem.clear();
    Known.clear();
    WholeMembers = Members;
  }

private:
  Extent measure(Type *Ty, unsigned Depth = 0);
  Extent measure(Constant *C, unsigned Depth = 0);
  void visit(AttributeList Attributes);
  void countMembers(Type *Ty);
  void checkVariable(Type *Ty, uint64_t Count = 1);
  bool isWithinLimits(StringRef What, Extent Size);

  const DataLayout &DL;
  DenseMap<void *, Extent> Known;
  uint64_t WholeMembers = 0;
  std::string Problem;
};

} // namespace

bool Surveyor::isWithinLimits(StringRef What, Extent Size) {
  if (!Problem.empty())
    return false;
  if (Size.Levels > limits::Nesting)
    Problem = (What + " is nested deeper than the limit of " +
               Twine(limits::Nesting) + " levels")
                  .str();
  else if (Size.Terms > limits::Terms)
    Problem = (What + ", written out, has more than the limit of " +
               Twine(limits::Terms) + " terms")
                  .str();
  return Problem.empty();
}

/// The types that passes could not carry as far as the last check.
static StringRef problemWith(Type *Ty) {
  if (isa<ScalableVectorType>(Ty))
    return "scalable vectors are not supported";
  // Passes keep SPIR-V's literals there.
  if (Ty->isPointerTy() && Ty->getPointerAddressSpace() == nvvm::Literal)
    return "the address space 2 is reserved";
  return "";
}

Extent Surveyor::measure(Type *Ty, unsigned Depth) {
  if (Problem.empty())
    Problem = problemWith(Ty);
  if (Ty->subtypes().empty() || !isWithinLimits("a type", {Depth}))
    return {};
  if (auto Found = Known.find(Ty); Found != Known.end())
    return Found->second;
  Extent Size;
  Size.Members = 0;
  for (Type *Subtype : Ty->subtypes()) {
    Extent Part = measure(Subtype, Depth + 1);
    Size.add(Part);
    Size.Members = SaturatingMultiplyAdd(
        Part.Members, Ty->isArrayTy() ? Ty->getArrayNumElements() : 1,
        Size.Members);
  }
  isWithinLimits("a type", Size);
  return Known[Ty] = Size;
}

Extent Surveyor::measure(Constant *C, unsigned Depth) {
  measure(C->getType());
  if (isa<ConstantData, GlobalObject, BlockAddress>(C) ||
      !isWithinLimits("a constant", {Depth}))
    return {};
  if (auto Found = Known.find(C); Found != Known.end())
    return Found->second;
  if (auto *GEP = dyn_cast<GEPOperator>(C))
    measure(GEP->getSourceElementType());
  Extent Size;
  for (Value *Operand : C->operand_values()) {
    Extent Part = measure(cast<Constant>(Operand), Depth + 1);
    // As in its type, the elements of an array count once.
    if (isa<ConstantArray>(C))
      Size.Terms = Part.Terms < Size.Terms ? Size.Terms - Part.Terms : 1;
    Size.add(Part);
  }
  isWithinLimits("a constant", Size);
  return Known[C] = Size;
}

/// DataLayout's sizes wrap around, so \p Ty is first seen to have few members.
void Surveyor::checkVariable(Type *Ty, uint64_t Count) {
  uint64_t Members = measure(Ty).Members;
  if (!Problem.empty() || !Ty->isSized())
    return;
  if (Members > limits::VariableSize ||
      SaturatingMultiply(DL.getTypeAllocSize(Ty).getKnownMinValue(), Count) >
          limits::VariableSize)
    Problem = "a variable is larger than the limit of " +
              std::to_string(limits::VariableSize) + " bytes";
}

void Surveyor::visit(AttributeList Attributes) {
  for (AttributeSet Set : Attributes)
    for (Attribute A : Set)
      if (A.isTypeAttribute() && A.getValueAsType())
        checkVariable(A.getValueAsType());
}

/// Passes take a value of type \p Ty apart, with instructions for each member.
void Surveyor::countMembers(Type *Ty) {
  constexpr uint64_t OrdinaryMembers = 64;
  if (uint64_t Members = measure(Ty).Members; Members > OrdinaryMembers)
    WholeMembers = SaturatingAdd(WholeMembers, Members);
  if (WholeMembers > limits::WholeMembers && Problem.empty())
    Problem = "the structs and arrays that are used as values have more than "
              "the limit of " +
              std::to_string(limits::WholeMembers) + " members";
}

void Surveyor::visit(Value &V) {
  measure(V.getType());
  if (auto *Symbol = dyn_cast<GlobalValue>(&V)) {
    checkVariable(Symbol->getValueType());
  } else if (auto *Slot = dyn_cast<AllocaInst>(&V)) {
    auto *Count = dyn_cast<ConstantInt>(Slot->getArraySize());
    checkVariable(Slot->getAllocatedType(),
                  Count ? Count->getLimitedValue() : 1);
  } else if (auto *GEP = dyn_cast<GetElementPtrInst>(&V)) {
    measure(GEP->getSourceElementType());
  }
  if (auto *F = dyn_cast<Function>(&V))
    visit(F->getAttributes());
  else if (auto *Call = dyn_cast<CallBase>(&V))
    visit(Call->getAttributes());
  for (Value *Operand : cast<User>(V).operand_values())
    if (auto *C = dyn_cast<Constant>(Operand))
      measure(C);

  if (auto *F = dyn_cast<Function>(&V)) {
    countMembers(F->getFunctionType());
  } else if (isa<LoadInst, StoreInst, PHINode, SelectInst, CallBase,
                 ReturnInst>(V)) {
    countMembers(V.getType());
    for (Value *Operand : cast<User>(V).operand_values())
      countMembers(Operand->getType());
  }
}

bool ptx2spv::checkSizes(
    Module &M, function_ref<void(Function &, const Twine &, bool)> Discard) {
  Surveyor All(M.getDataLayout());
  auto Reason = [&](GlobalValue &Symbol) {
    return ("in '" + Symbol.getName() + "', " + All.problem()).str();
  };
  for (Function &F : make_early_inc_range(M)) {
    if (F.isDeclaration())
      continue;
    uint64_t Before = All.wholeMembers();
    All.visit(F);
    bool HasFitSignature = All.problem().empty();
    for (Instruction &I : instructions(F))
      All.visit(I);
    if (All.problem().empty())
      continue;
    if (!Discard) {
      refuse(M, Reason(F));
      return false;
    }
    Discard(F, Reason(F), HasFitSignature);
    All.resume(Before);
  }

  for (GlobalValue &Symbol : make_early_inc_range(M.global_values())) {
    auto *F = dyn_cast<Function>(&Symbol);
    if (F && !F->isDeclaration())
      continue;
    uint64_t Before = All.wholeMembers();
    All.visit(Symbol);
    if (All.problem().empty())
      continue;
    if (!Discard || !F || !F->use_empty()) {
      refuse(M, Reason(Symbol));
      return false;
    }
    // Only what has been discarded can have called it.
    F->eraseFromParent();
    All.resume(Before);
  }
  return true;
}
