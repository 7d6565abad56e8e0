//===- ShortPointers.cpp - 32-bit pointers in memory ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Our pointers all have 64 bits, but the input's sizes and offsets are already
// part of its code. So wherever a type describes memory, a short pointer
// becomes the integer that PTX would have there:
//
//   %q = gep ptr addrspace(3), %p, 1         %q = gep i32, %p, 1
//   %v = load ptr addrspace(3), %q      ->   %v = inttoptr (load i32, %q)
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/ShortPointers.h"
#include "ptx2spv/IR/Annotations.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Utils/Addresses.h"
#include "ptx2spv/Transforms/Utils/Aggregates.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/Variables.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace ptx2spv;

using Rejecter = function_ref<void(Function &, const Twine &)>;

namespace {
class ShortPointers {
public:
  ShortPointers(Module &M, const DataLayout &DL, Rejecter Reject)
      : M(M), DL(DL), Reject(Reject), B(M.getContext()) {}
  bool run();

private:
  Type *storedType(Type *Ty);
  bool isShort(Type *Ty) { return storedType(Ty) != Ty; }
  Constant *withStoredOffsets(Constant *C);
  Constant *storedValue(Constant *C);
  Value *convert(Value *V, Type *To);
  void storeOperand(Use &U) { U = convert(U, storedType(U->getType())); }
  void loadResult(Instruction &I);
  AttributeList withStoredCopies(AttributeList Attributes, unsigned Count);
  template <typename AccessT> void limitAlignment(Instruction &I);
  void visit(CallBase &Call);
  void visit(Instruction &I);
  void visit(Function &F, bool IsKernel);

  Module &M;
  const DataLayout &DL;
  Rejecter Reject;
  IRBuilder<> B;
  DenseMap<Type *, Type *> Types;
  DenseMap<Constant *, Constant *> Constants;
  bool FoundAny = false;
};
} // namespace

Type *ShortPointers::storedType(Type *Ty) {
  if (Ty->isPtrOrPtrVectorTy() && DL.getPointerTypeSizeInBits(Ty) != 64) {
    FoundAny = true;
    return DL.getIntPtrType(Ty);
  }
  if (!Ty->isAggregateType())
    return Ty;
  if (Type *Known = Types.lookup(Ty))
    return Known;
  SmallVector<Type *> Members;
  for (Type *Member : Ty->subtypes())
    Members.push_back(storedType(Member));
  if (equal(Members, Ty->subtypes()))
    return Types[Ty] = Ty;
  if (auto *Struct = dyn_cast<StructType>(Ty))
    return Types[Ty] =
               StructType::get(M.getContext(), Members, Struct->isPacked());
  return Types[Ty] = ArrayType::get(Members[0], Ty->getArrayNumElements());
}

static Constant *aggregateOf(Type *Ty, ArrayRef<Constant *> Members) {
  if (auto *Struct = dyn_cast<StructType>(Ty))
    return ConstantStruct::get(Struct, Members);
  if (auto *Array = dyn_cast<ArrayType>(Ty))
    return ConstantArray::get(Array, Members);
  return ConstantVector::get(Members);
}

Constant *ShortPointers::withStoredOffsets(Constant *C) {
  if (!isa<ConstantExpr, ConstantAggregate>(C))
    return C;
  if (Constant *Known = Constants.lookup(C))
    return Known;
  SmallVector<Constant *> Operands;
  for (Value *Operand : C->operand_values())
    Operands.push_back(withStoredOffsets(cast<Constant>(Operand)));
  if (isa<ConstantAggregate>(C))
    return Constants[C] = aggregateOf(C->getType(), Operands);
  if (auto *GEP = dyn_cast<GEPOperator>(C);
      GEP && isShort(GEP->getSourceElementType()))
    return Constants[C] = ConstantExpr::getGetElementPtr(
               storedType(GEP->getSourceElementType()), Operands[0],
               ArrayRef(Operands).drop_front());
  return Constants[C] = cast<ConstantExpr>(C)->getWithOperands(Operands);
}

Constant *ShortPointers::storedValue(Constant *C) {
  Type *Ty = storedType(C->getType());
  if (Ty == C->getType())
    return C;
  if (isa<UndefValue>(C))
    return UndefValue::get(Ty);
  if (C->isNullValue())
    return Constant::getNullValue(Ty);
  if (!isa<ConstantAggregate>(C))
    return ConstantExpr::getPtrToInt(C, Ty);
  SmallVector<Constant *> Members;
  for (Value *Member : C->operand_values())
    Members.push_back(storedValue(cast<Constant>(Member)));
  return aggregateOf(Ty, Members);
}

/// Converts between a type and its stored type, in either direction.
Value *ShortPointers::convert(Value *V, Type *To) {
  if (V->getType() == To || !To->isAggregateType())
    return B.CreateBitOrPointerCast(V, To);
  return assemble(B, To, [&](const Leaf &L) {
    // A local address cannot be traced through an aggregate.
    Value *Member = FindInsertedValue(V, L.Path);
    return B.CreateBitOrPointerCast(
        Member ? Member : B.CreateExtractValue(V, L.Path), L.Ty);
  });
}

void ShortPointers::loadResult(Instruction &I) {
  Type *Ty = I.getType();
  if (!isShort(Ty))
    return;
  Instruction *Stored = I.clone();
  Stored->mutateType(storedType(Ty));
  replaceInstruction(I, convert(B.Insert(Stored), Ty));
}

AttributeList ShortPointers::withStoredCopies(AttributeList Attributes,
                                              unsigned Count) {
  for (unsigned Index : seq(Count))
    if (Type *Ty = Attributes.getParamByValType(Index); Ty && isShort(Ty))
      Attributes = Attributes.replaceAttributeTypeAtIndex(
          M.getContext(), AttributeList::FirstArgIndex + Index,
          Attribute::ByVal, storedType(Ty));
  return Attributes;
}

/// Where the text gives no alignment, llc's parser takes that of long pointers.
template <typename AccessT> void ShortPointers::limitAlignment(Instruction &I) {
  auto *Access = dyn_cast<AccessT>(&I);
  if (Type *Ty = Access ? accessedType(I) : nullptr; Ty && isShort(Ty))
    Access->setAlignment(std::min(Access->getAlign(), DL.getABITypeAlign(Ty)));
}

void ShortPointers::visit(CallBase &Call) {
  Call.setAttributes(withStoredCopies(Call.getAttributes(), Call.arg_size()));
  // The variable arguments go through memory.
  for (Use &U : drop_begin(Call.args(), Call.getFunctionType()->getNumParams()))
    if (isShort(U->getType())) {
      storeOperand(U);
      Call.removeParamAttrs(U.getOperandNo(),
                            incompatibleAttributes(U->getType()));
    }
  if (const Function *Callee = Call.getCalledFunction();
      Callee && Callee->getName().starts_with("llvm.masked.")) {
    Type *Lanes = Call.getType()->isVoidTy() ? Call.getArgOperand(0)->getType()
                                             : Call.getType();
    if (isShort(Lanes))
      Reject(*Call.getFunction(),
             "a masked access of 32-bit pointers is not supported");
  }
}

void ShortPointers::visit(Instruction &I) {
  for (Use &U : I.operands())
    if (auto *C = dyn_cast<Constant>(U))
      U = withStoredOffsets(C);
  limitAlignment<LoadInst>(I);
  limitAlignment<StoreInst>(I);
  limitAlignment<AtomicRMWInst>(I);
  limitAlignment<AtomicCmpXchgInst>(I);
  B.SetInsertPoint(&I);
  if (auto *Call = dyn_cast<CallBase>(&I)) {
    visit(*Call);
  } else if (auto *Slot = dyn_cast<AllocaInst>(&I)) {
    Slot->setAllocatedType(storedType(Slot->getAllocatedType()));
  } else if (auto *GEP = dyn_cast<GetElementPtrInst>(&I)) {
    GEP->setSourceElementType(storedType(GEP->getSourceElementType()));
    GEP->setResultElementType(storedType(GEP->getResultElementType()));
  } else if (isa<StoreInst>(I)) {
    storeOperand(I.getOperandUse(0));
  } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I)) {
    for (Use &U : drop_begin(I.operands()))
      storeOperand(U);
    loadResult(I);
  } else if (isa<LoadInst, VAArgInst>(I)) {
    loadResult(I);
  }
}

void ShortPointers::visit(Function &F, bool IsKernel) {
  F.setAttributes(withStoredCopies(F.getAttributes(), F.arg_size()));
  // A host would lay these out.
  if (IsKernel && !F.isDeclaration())
    for (Type *Ty : F.getFunctionType()->params())
      if (!Ty->isPointerTy() && isShort(Ty))
        Reject(F, "a parameter that holds 32-bit pointers must be 'byval'");
  for (Instruction &I : make_early_inc_range(instructions(F)))
    visit(I);
}

bool ShortPointers::run() {
  SetVector<GlobalObject *> Annotated = annotatedAs(M, "kernel");
  for (Function &F : M)
    visit(F, isKernel(F) || Annotated.contains(&F));
  for (GlobalAlias &Alias : M.aliases())
    Alias.setAliasee(withStoredOffsets(Alias.getAliasee()));
  SmallVector<GlobalVariable *> Retyped;
  for (GlobalVariable &Variable : M.globals()) {
    if (Variable.hasInitializer())
      Variable.setInitializer(withStoredOffsets(Variable.getInitializer()));
    if (isShort(Variable.getValueType()))
      Retyped.push_back(&Variable);
  }
  for (GlobalVariable *Old : Retyped) {
    // It may name its own variable.
    WeakTrackingVH Initializer =
        Old->hasInitializer() ? storedValue(Old->getInitializer()) : nullptr;
    GlobalVariable &New = replaceVariable(*Old, storedType(Old->getValueType()),
                                          Old->getAddressSpace());
    if (Initializer)
      New.setInitializer(cast<Constant>(Initializer));
  }
  return FoundAny;
}

bool ptx2spv::storeShortPointersAsIntegers(Module &M, const DataLayout &DL,
                                           Rejecter Reject) {
  // A module with short generic pointers is refused as a whole.
  return DL.getStringRepresentation() != nvvm::DataLayout &&
         DL.getPointerSizeInBits() == 64 && ShortPointers(M, DL, Reject).run();
}
