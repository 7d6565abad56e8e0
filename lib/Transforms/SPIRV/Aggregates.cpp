//===- Aggregates.cpp - Never choose between aggregates -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A select of structs takes SPIR-V 1.4. It also crashes the vectoriser of
// Intel's CPU runtime, whose optimiser makes such selects itself out of phis,
// and out of the several returns of a function that it inlines. So members are
// chosen one by one, and in a linkable module, whose functions may still return
// an aggregate, that happens in one place:
//
//   select %c, {i32, i1} %a, %b   ->   {select %c, %a.0, %b.0; select ...}
//
//===----------------------------------------------------------------------===//

#include "Legalize.h"
#include "Passes.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

/// Larger aggregates stay whole.
static constexpr uint64_t MaxBytes = 8192;

static bool isTakenApart(Type *Ty, const DataLayout &DL) {
  return Ty->isAggregateType() && Ty->isSized() && !Ty->isScalableTy() &&
         DL.getTypeAllocSize(Ty) <= MaxBytes;
}

/// Calls \p Visit with the indices and the type of each innermost member.
static void forEachLeaf(Type *Ty, SmallVectorImpl<unsigned> &Path,
                        function_ref<void(ArrayRef<unsigned>, Type *)> Visit) {
  if (!Ty->isAggregateType())
    return Visit(Path, Ty);
  if (Ty->isEmptyTy())
    return;
  for (unsigned I :
       seq<unsigned>(Ty->isArrayTy() ? Ty->getArrayNumElements()
                                     : Ty->getStructNumElements())) {
    Path.push_back(I);
    forEachLeaf(ExtractValueInst::getIndexedType(Ty, I), Path, Visit);
    Path.pop_back();
  }
}

static Value *chooseMember(PHINode &Phi, ArrayRef<unsigned> Path, Type *Ty) {
  PHINode *Member = IRBuilder<>(&Phi).CreatePHI(Ty, Phi.getNumIncomingValues());
  // Parallel edges must bring the same value.
  SmallDenseMap<BasicBlock *, Value *> Extracted;
  for (auto [Incoming, Block] : zip(Phi.incoming_values(), Phi.blocks())) {
    Value *&V = Extracted[Block];
    if (!V)
      V = IRBuilder<>(Block->getTerminator())
              .CreateExtractValue(Incoming, Path);
    Member->addIncoming(V, Block);
  }
  return Member;
}

static void chooseByMember(Instruction &Choice) {
  auto *Phi = dyn_cast<PHINode>(&Choice);
  IRBuilder<> B(Phi ? &*Phi->getParent()->getFirstInsertionPt() : &Choice);
  Value *Whole = Constant::getNullValue(Choice.getType());
  SmallVector<unsigned> Scratch;
  forEachLeaf(
      Choice.getType(), Scratch, [&](ArrayRef<unsigned> Path, Type *Ty) {
        if (Phi) {
          Whole =
              B.CreateInsertValue(Whole, chooseMember(*Phi, Path, Ty), Path);
          return;
        }
        Value *True = B.CreateExtractValue(Choice.getOperand(1), Path);
        Value *False = B.CreateExtractValue(Choice.getOperand(2), Path);
        Whole = B.CreateInsertValue(
            Whole, B.CreateSelect(Choice.getOperand(0), True, False), Path);
      });
  replaceInstruction(Choice, Whole);
}

/// Gives the phi that is then returned; null if there was one return already.
static PHINode *mergeReturns(Function &F) {
  SmallVector<ReturnInst *> Returns;
  for (BasicBlock &Block : F)
    if (auto *Return = dyn_cast<ReturnInst>(Block.getTerminator()))
      Returns.push_back(Return);
  if (Returns.size() < 2)
    return nullptr;
  IRBuilder<> B(BasicBlock::Create(F.getContext(), "", &F));
  PHINode *Result = B.CreatePHI(F.getReturnType(), Returns.size());
  B.CreateRet(Result);
  for (ReturnInst *Return : Returns) {
    Result->addIncoming(Return->getReturnValue(), Return->getParent());
    replaceInstruction(*Return,
                       IRBuilder<>(Return).CreateBr(Result->getParent()));
  }
  return Result;
}

bool AggregatesPass::lower(Module &M, ModuleAnalysisManager &AM) {
  const DataLayout &DL = M.getDataLayout();
  SmallVector<Instruction *> Choices =
      Census::of(M, AM).select([&](Instruction &I) {
        return isa<PHINode, SelectInst>(I) && isTakenApart(I.getType(), DL);
      });
  for (Function &F : M)
    if (Options.Linkable && isTakenApart(F.getReturnType(), DL))
      if (PHINode *Result = mergeReturns(F))
        Choices.push_back(Result);
  for (Instruction *Choice : Choices)
    chooseByMember(*Choice);
  return !Choices.empty();
}
