//===- Reducible.cpp - Give each loop one entry ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A `goto` into a loop gives it a second entry. Our analyses of threads then
// have no order for its blocks, and devices see too few such loops to compile
// them right. So every edge to an entry goes through one new header:
//
//   br %c, %a, %b               br %header
//   a: ...; br %b        ->     header: switch (phi [0], [1], ...), %a, %b
//   b: ...; br %d, %a, %x
//
// LLVM's FixIrreducible does the same, but its output grows with the square of
// the entries, of which a resumable kernel has hundreds. Here the entries share
// the header's phis. That is safe because each entry can be reached without the
// others, so no phi of one is live in another.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Utils/Reducible.h"
#include "ptx2spv/IR/Refusal.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace ptx2spv;

/// Each level of nesting takes a walk of the function.
static constexpr unsigned MaxNesting = 256;

namespace {
struct Entry {
  BasicBlock *Block;
  /// Takes the edges from outside the cycle.
  BasicBlock *Approach;
};
using Entries = SmallVector<Entry, 2>;

/// The new header of one cycle.
class Header {
public:
  explicit Header(ArrayRef<Entry> All);
  void add(const Entry &E);

private:
  PHINode *createPhi(Type *Ty);

  ArrayRef<Entry> All;
  BasicBlock *Block;
  SwitchInst *Switch = nullptr;
  PHINode *Choice;
  DenseMap<std::pair<Type *, unsigned>, PHINode *> SharedPhis;
};
} // namespace

Header::Header(ArrayRef<Entry> All) : All(All) {
  BasicBlock *First = All.front().Block;
  Block = BasicBlock::Create(First->getContext(), "header", First->getParent(),
                             First);
  Choice = createPhi(Type::getInt32Ty(Block->getContext()));
}

/// Entry N has the operands 2N and 2N + 1.
PHINode *Header::createPhi(Type *Ty) {
  PHINode *Phi = PHINode::Create(Ty, 2 * All.size());
  Phi->insertInto(Block, Block->begin());
  for (const Entry &E : All)
    for (BasicBlock *From : {E.Approach, E.Block})
      Phi->addIncoming(PoisonValue::get(Ty), From);
  return Phi;
}

void Header::add(const Entry &E) {
  unsigned Index = &E - All.begin();
  BasicBlock *Body = E.Block->splitBasicBlock(E.Block->getFirstNonPHIIt());
  SmallDenseMap<Type *, unsigned> Taken;
  for (PHINode &Phi : E.Block->phis()) {
    Type *Ty = Phi.getType();
    PHINode *&Shared = SharedPhis[{Ty, Taken[Ty]++}];
    // A choice between objects hides which one an access is to.
    if (!Shared || Ty == PointerType::get(Ty->getContext(), 0))
      Shared = createPhi(Ty);
    Phi.replaceAllUsesWith(Shared);
    Shared->setIncomingValue(2 * Index, Phi.removeIncomingValue(E.Approach));
    Shared->setIncomingValue(2 * Index + 1, &Phi);
  }

  auto *Number = ConstantInt::get(cast<IntegerType>(Choice->getType()), Index);
  Choice->setIncomingValue(2 * Index, Number);
  Choice->setIncomingValue(2 * Index + 1, Number);
  E.Approach->getTerminator()->setSuccessor(0, Block);
  E.Block->getTerminator()->setSuccessor(0, Block);
  if (Switch)
    Switch->addCase(Number, Body);
  else
    Switch = SwitchInst::Create(Choice, Body, All.size() - 1, Block);
}

static Entries separateApproaches(const Cycle &C) {
  Entries Separated;
  for (BasicBlock *Block : C.getEntries()) {
    SmallSetVector<BasicBlock *, 4> Outside;
    for (BasicBlock *From : predecessors(Block))
      if (!C.contains(From))
        Outside.insert(From);
    Separated.push_back(
        {Block, SplitBlockPredecessors(Block, Outside.getArrayRef(), "")});
  }
  return Separated;
}

/// Gives a header to the outermost cycles that need one. False if none does.
static bool addHeaders(Function &F) {
  CycleInfo Cycles;
  Cycles.compute(F);
  SmallVector<Entries> Irreducible;
  for (SmallVector<const Cycle *> Pending(Cycles.toplevel_cycles());
       !Pending.empty();) {
    const Cycle *C = Pending.pop_back_val();
    if (C->isReducible())
      append_range(Pending, C->children());
    else
      Irreducible.push_back(separateApproaches(*C));
  }
  for (const Entries &All : Irreducible) {
    Header New(All);
    for (const Entry &E : All)
      New.add(E);
  }
  return !Irreducible.empty();
}

/// Quicker than finding the cycles, most of all where there is no loop.
static bool isReducible(Function &F, FunctionAnalysisManager &FAM) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> Backward;
  FindFunctionBackedges(F, Backward);
  return all_of(Backward, [&](auto Edge) {
    auto [From, To] = Edge;
    return FAM.getResult<DominatorTreeAnalysis>(F).dominates(To, From);
  });
}

static bool hasOnlyPlainEdges(const BasicBlock &Block) {
  return isa<BranchInst, SwitchInst>(Block.getTerminator()) ||
         succ_empty(&Block);
}

bool ptx2spv::makeReducible(Module &M, ModuleAnalysisManager &AM) {
  auto &FAM = AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  bool Changed = false;
  for (Function &F : M) {
    // Other edges cannot be split, and the allow-list refuses them.
    if (F.size() <= 2 || isReducible(F, FAM) || !all_of(F, hasOnlyPlainEdges))
      continue;
    EliminateUnreachableBlocks(F);
    unsigned Depth = 0;
    while (Depth <= MaxNesting && addHeaders(F))
      ++Depth;
    if (Depth > MaxNesting)
      refuse(F, "loops with several entries are nested more than " +
                    Twine(MaxNesting) + " deep");
    FAM.invalidate(F, PreservedAnalyses::none());
    Changed = true;
  }
  return Changed;
}

bool ptx2spv::hasLoop(const Function &F) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> Backward;
  if (F.size() > 1)
    FindFunctionBackedges(F, Backward);
  return !Backward.empty();
}
