//===- TypeSplitter.cpp - Carry values of one type in several -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Utils/TypeSplitter.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/IR/Refusal.h"
#include "ptx2spv/Support/Limits.h"
#include "ptx2spv/Transforms/Utils/Aggregates.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/Signatures.h"
#include "ptx2spv/Transforms/Utils/Types.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace ptx2spv;

static constexpr uint64_t MaxParts = limits::ValueParts;
/// An instruction that becomes no more than this is ordinary, as any in PTX is,
/// and does not count towards the module's limit.
static constexpr size_t OrdinaryExpansion = 128;
/// A list of parts takes memory even if it takes no instruction.
static constexpr size_t PartsPerInstruction = 16;

TypeSplitter::TypeSplitter(Module &M)
    : M(M), B(M.getContext(), ConstantFolder(),
              IRBuilderCallbackInserter(
                  [this](Instruction *I) { Created.push_back(I); })) {}

bool TypeSplitter::isSplit(Type *Ty) {
  if (!Ty->isAggregateType())
    return layoutOf(Ty).has_value();
  if (auto Known = SplitAggregates.find(Ty); Known != SplitAggregates.end())
    return Known->second;
  bool Result = isPointerArray(Ty) ||
                any_of(Ty->subtypes(), [&](Type *T) { return isSplit(T); });
  return SplitAggregates[Ty] = Result;
}

uint64_t TypeSplitter::countParts(Type *Ty) {
  if (!isSplit(Ty))
    return 1;
  if (Ty->isArrayTy())
    return SaturatingMultiply(memberCount(Ty), countParts(memberType(Ty, 0)));
  if (!Ty->isStructTy())
    return layoutOf(Ty)->Count;
  uint64_t Count = 0;
  for (Type *Member : Ty->subtypes())
    if ((Count = SaturatingAdd(Count, countParts(Member))) > MaxParts)
      break;
  return Count;
}

TypeSplitter::Types TypeSplitter::partTypes(Type *Ty) {
  if (!isSplit(Ty))
    return {Ty};
  if (!Ty->isAggregateType())
    return Types(layoutOf(Ty)->Count, layoutOf(Ty)->Part);
  Types Result;
  for (unsigned I : seq(countParts(Ty) ? memberCount(Ty) : 0))
    Result.append(partTypes(memberType(Ty, I)));
  return Result;
}

TypeSplitter::Parts TypeSplitter::partsOf(Value *V) {
  Type *Ty = V->getType();
  if (!isSplit(Ty))
    return {V};
  auto *C = dyn_cast<Constant>(V);
  if (!C)
    return Replacements.lookup(V);
  Parts Result;
  if (isa<UndefValue>(C) || C->isNullValue()) {
    for (Type *Part : partTypes(Ty))
      Result.push_back(Constant::getNullValue(Part));
  } else if (Ty->isAggregateType()) {
    for (unsigned I : seq(memberCount(Ty)))
      Result.append(partsOf(C->getAggregateElement(I)));
  } else {
    auto [PartType, Count] = *layoutOf(Ty);
    for (unsigned I : seq(Count)) {
      Constant *Part = partOf(*C, I);
      MetOpaqueConstant |= !Part;
      Result.push_back(Part ? Part : Constant::getNullValue(PartType));
    }
  }
  return Result;
}

Instruction *TypeSplitter::cloneWith(Instruction &I, Type *Ty,
                                     ArrayRef<Value *> Operands) {
  Instruction *Copy = I.clone();
  Copy->mutateType(Ty);
  for (auto [Index, Operand] : enumerate(Operands))
    Copy->setOperand(Index, Operand);
  return B.Insert(Copy);
}

template <typename AccessT>
static Value *pieceAddress(IRBuilderBase &B, AccessT &Access, uint64_t Offset) {
  Value *Pointer = Access.getPointerOperand();
  return Offset ? B.CreatePtrAdd(Pointer, B.getInt64(Offset)) : Pointer;
}

Value *TypeSplitter::loadPiece(LoadInst &Access, Type *Ty, uint64_t Offset) {
  auto *Piece =
      cast<LoadInst>(cloneWith(Access, Ty, pieceAddress(B, Access, Offset)));
  Piece->setAlignment(commonAlignment(Access.getAlign(), Offset));
  Piece->dropUnknownNonDebugMetadata(LLVMContext::MD_nontemporal);
  return Piece;
}

void TypeSplitter::storePiece(StoreInst &Access, Value *V, uint64_t Offset) {
  auto *Piece = cast<StoreInst>(
      cloneWith(Access, B.getVoidTy(), {V, pieceAddress(B, Access, Offset)}));
  Piece->setAlignment(commonAlignment(Access.getAlign(), Offset));
}

Type *TypeSplitter::returnType(Type *Ty) {
  Types Members = partTypes(Ty);
  return Members.size() == 1 ? Members[0]
                             : StructType::get(M.getContext(), Members);
}

FunctionType *TypeSplitter::splitSignature(FunctionType *Ty) {
  Types Parameters;
  for (Type *Parameter : Ty->params())
    Parameters.append(partTypes(Parameter));
  return FunctionType::get(returnType(Ty->getReturnType()), Parameters,
                           Ty->isVarArg());
}

AttributeList TypeSplitter::splitAttributes(AttributeList Old,
                                            ArrayRef<Type *> Parameters,
                                            Type *Result) {
  SmallVector<AttributeSet> Sets;
  for (auto [Index, Ty] : enumerate(Parameters))
    Sets.append(countParts(Ty),
                isSplit(Ty) ? AttributeSet() : Old.getParamAttrs(Index));
  return AttributeList::get(
      M.getContext(), Old.getFnAttrs(),
      isSplit(Result) ? AttributeSet() : Old.getRetAttrs(), Sets);
}

bool TypeSplitter::hasSplitSignature(Function &F) {
  return !F.isIntrinsic() && spirv::builtinName(F).empty() &&
         any_of(F.getFunctionType()->subtypes(),
                [&](Type *Ty) { return isSplit(Ty); });
}

/// Moves \p F's body to a new function; null after refusing it.
Function *TypeSplitter::replaceSignature(Function &F) {
  for (Type *Ty : F.getFunctionType()->subtypes())
    if (countParts(Ty) > MaxParts || (isKernel(F) && isSplit(Ty))) {
      refuse(F, "the type of a parameter or of the result is not supported");
      return nullptr;
    }
  Function *New = &moveBody(F, splitSignature(F.getFunctionType()));
  New->setAttributes(splitAttributes(
      F.getAttributes(), F.getFunctionType()->params(), F.getReturnType()));

  Argument *Next = New->arg_begin();
  for (Argument &Old : F.args())
    if (!isSplit(Old.getType()))
      Old.replaceAllUsesWith(Next++);
    else
      for (uint64_t Left = countParts(Old.getType()); Left; --Left)
        Replacements[&Old].push_back(Next++);
  return New;
}

TypeSplitter::Parts TypeSplitter::rewriteCall(CallInst &Call) {
  Parts Arguments;
  Types OldTypes;
  for (Value *Argument : Call.args()) {
    Arguments.append(partsOf(Argument));
    OldTypes.push_back(Argument->getType());
  }
  CallInst *New = B.CreateCall(splitSignature(Call.getFunctionType()),
                               Call.getCalledOperand(), Arguments);
  New->setCallingConv(Call.getCallingConv());
  New->setAttributes(
      splitAttributes(Call.getAttributes(), OldTypes, Call.getType()));
  uint64_t Count = countParts(Call.getType());
  if (Count == 1)
    return {New};
  Parts Result;
  for (unsigned I : seq(Count))
    Result.push_back(B.CreateExtractValue(New, I));
  return Result;
}

TypeSplitter::Parts
TypeSplitter::rewriteMemberAccess(Instruction &I, ArrayRef<unsigned> Indices) {
  Parts Whole = partsOf(I.getOperand(0));
  Type *Ty = I.getOperand(0)->getType();
  uint64_t First = 0;
  for (; !Indices.empty() && isSplit(Ty); Indices = Indices.drop_front()) {
    for (unsigned Before : seq(Indices[0]))
      First += countParts(memberType(Ty, Before));
    Ty = memberType(Ty, Indices[0]);
  }
  // Indices that are left lead into a member that stays whole.
  if (isa<ExtractValueInst>(I))
    return Indices.empty() ? Parts(ArrayRef(Whole).slice(First, countParts(Ty)))
                           : Parts{B.CreateExtractValue(Whole[First], Indices)};
  if (Indices.empty())
    copy(partsOf(I.getOperand(1)), Whole.begin() + First);
  else
    Whole[First] = B.CreateInsertValue(Whole[First], I.getOperand(1), Indices);
  return Whole;
}

std::optional<TypeSplitter::Parts> TypeSplitter::rewriteCommon(Instruction &I) {
  if (auto *Extract = dyn_cast<ExtractValueInst>(&I))
    return rewriteMemberAccess(I, Extract->getIndices());
  if (auto *Insert = dyn_cast<InsertValueInst>(&I))
    return rewriteMemberAccess(I, Insert->getIndices());
  if (isa<FreezeInst>(I))
    return partsOf(I.getOperand(0));

  Parts Result;
  if (auto *Phi = dyn_cast<PHINode>(&I)) {
    for (Type *Part : partTypes(I.getType()))
      Result.push_back(B.CreatePHI(Part, Phi->getNumIncomingValues()));
    return Result;
  }
  if (isa<SelectInst>(I) && isSplit(I.getType()) &&
      !I.getOperand(0)->getType()->isVectorTy()) {
    for (auto [True, False] :
         zip_equal(partsOf(I.getOperand(1)), partsOf(I.getOperand(2))))
      Result.push_back(B.CreateSelect(I.getOperand(0), True, False));
    return Result;
  }
  if (isa<ReturnInst>(I)) {
    Parts Returned = partsOf(I.getOperand(0));
    B.CreateRet(
        Returned.size() == 1
            ? Returned[0]
            : createStruct(B, B.getCurrentFunctionReturnType(), Returned));
    return Result;
  }
  if (auto *Call = dyn_cast<CallInst>(&I); Call && !Call->isInlineAsm()) {
    auto *Callee = dyn_cast<Function>(Call->getCalledOperand());
    if (!Callee ||
        (!Callee->isIntrinsic() && spirv::builtinName(*Callee).empty()))
      return rewriteCall(*Call);
  }
  // flattenMemoryTypes() takes loads and stores of aggregates apart.
  if (isa<LoadInst, StoreInst>(I)) {
    Type *Ty = getLoadStoreType(&I);
    if (Ty->isAggregateType() || (I.isAtomic() && countParts(Ty) != 1))
      return std::nullopt;
  }
  return rewrite(I);
}

void TypeSplitter::completePhi(PHINode &Phi) {
  for (auto [Incoming, Block] : zip(Phi.incoming_values(), Phi.blocks()))
    for (auto [New, Part] : zip(partsOf(&Phi), partsOf(Incoming)))
      cast<PHINode>(New)->addIncoming(Part, Block);
}

/// Folds the arithmetic on parts that are constant, and erases unused parts.
void TypeSplitter::cleanUp() {
  SimplifyQuery Query(M.getDataLayout());
  for (Instruction *I : Created)
    if (Value *Simpler = simplifyInstruction(I, Query))
      I->replaceAllUsesWith(Simpler);
  for (Instruction *I : reverse(Created))
    if (isInstructionTriviallyDead(I))
      I->eraseFromParent();
}

static bool hasOnlyPlainTypes(Instruction &I) {
  for (Value *Operand : I.operand_values())
    if (!isPlainType(Operand->getType()))
      return false;
  return isPlainType(I.getType());
}

bool TypeSplitter::isAffected(Instruction &I) {
  return !hasOnlyPlainTypes(I) &&
         (isSplit(I.getType()) || needsRewrite(I) ||
          any_of(I.operand_values(),
                 [&](Value *Operand) { return isSplit(Operand->getType()); }));
}

std::optional<TypeSplitter::Parts>
TypeSplitter::rewriteOrRefuse(Instruction &I) {
  auto IsLarge = [&](Value *V) { return countParts(V->getType()) > MaxParts; };
  if (IsLarge(&I) || any_of(I.operand_values(), IsLarge)) {
    refuse(I, Twine("a value of this '") + I.getOpcodeName() +
                  "' has more than the limit of " + Twine(MaxParts) +
                  " lanes or 64-bit words");
    return std::nullopt;
  }
  B.SetInsertPoint(&I);
  size_t Before = Created.size();
  std::optional<Parts> Result = rewriteCommon(I);
  if (std::exchange(MetOpaqueConstant, false) || !Result) {
    refuseUntranslated(I);
    return std::nullopt;
  }
  size_t Count = Created.size() - Before;
  if (std::max(Count, Result->size()) > OrdinaryExpansion)
    Expanded += Count + Result->size() / PartsPerInstruction;
  if (Expanded > limits::SplitInstructions) {
    refuse(I, "long vectors and wide integers would become more than the "
              "limit of " +
                  Twine(limits::SplitInstructions) + " instructions");
    return std::nullopt;
  }
  return Result;
}

void TypeSplitter::runOnBody(Function &F) {
  if (F.isDeclaration())
    return;
  EliminateUnreachableBlocks(F);
  SmallVector<Instruction *> Affected;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block)
      if (isAffected(I))
        Affected.push_back(&I);

  Created.clear();
  for (Instruction *I : Affected) {
    std::optional<Parts> Result = rewriteOrRefuse(*I);
    if (!Result) {
      // Leave valid IR behind.
      F.deleteBody();
      return;
    }
    if (isSplit(I->getType()))
      Replacements[I] = std::move(*Result);
    else if (!I->getType()->isVoidTy())
      I->replaceAllUsesWith(Result->front());
  }
  for (Instruction *I : Affected)
    if (auto *Phi = dyn_cast<PHINode>(I)) {
      completePhi(*Phi);
      if (std::exchange(MetOpaqueConstant, false))
        refuseUntranslated(*Phi);
    }
  for (Instruction *I : Affected)
    I->dropAllReferences();
  for (Instruction *I : Affected)
    I->eraseFromParent();
  cleanUp();
}

bool TypeSplitter::run(const RareInstructions &All) {
  SmallPtrSet<Function *, 8> Affected;
  for (Instruction *I : All.all())
    if (isAffected(*I))
      Affected.insert(I->getFunction());
  bool Changed = !Affected.empty();
  for (Function &F : make_early_inc_range(M)) {
    if (Expanded > limits::SplitInstructions)
      break;
    Replacements.clear();
    if (!hasSplitSignature(F)) {
      if (Affected.contains(&F))
        runOnBody(F);
    } else if (Function *New = replaceSignature(F)) {
      runOnBody(*New);
      F.eraseFromParent();
      Changed = true;
    }
  }
  return Changed;
}
