//===- Aggregates.cpp - Never choose between aggregates -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A select of structs takes SPIR-V 1.4, and OpenCL C never has one, so devices
// can crash on it. Their optimisers make such selects out of phis, and out of
// the several returns of a function that they inline. So for every driver,
// members are chosen one by one. In a linkable module, whose functions may
// still return an aggregate, that happens in one place:
//
//   select %c, {i32, i1} %a, %b   ->   {select %c, %a.0, %b.0; select ...}
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Utils/Aggregates.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

/// Larger aggregates stay whole.
static constexpr uint64_t MaxBytes = 8192;

static bool isTakenApart(Type *Ty, const DataLayout &DL) {
  return Ty->isAggregateType() && Ty->isSized() && !Ty->isScalableTy() &&
         DL.getTypeAllocSize(Ty) <= MaxBytes;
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
  Value *Whole = assemble(B, Choice.getType(), [&](const Leaf &L) {
    if (Phi)
      return chooseMember(*Phi, L.Path, L.Ty);
    Value *True = B.CreateExtractValue(Choice.getOperand(1), L.Path);
    Value *False = B.CreateExtractValue(Choice.getOperand(2), L.Path);
    return B.CreateSelect(Choice.getOperand(0), True, False);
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
      RareInstructions::of(M, AM).select([&](Instruction &I) {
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
