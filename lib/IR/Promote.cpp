//===- Promote.cpp - Turning variables into SSA values --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM walks the blocks once for each variable, and a kernel may have thousands
// of both. Here a variable costs only its own accesses. The dominance frontiers
// say where it may need a phi (Cytron and others, TOPLAS 1991), and a read
// looks up the nearest such place or store above it in the dominator tree.
//
// A block with N predecessors would still cost N operands for each variable. So
// those edges first join in a tree, and a variable that changes between two of
// them needs a phi only on one path of that tree.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/Promote.h"
#include "ptx2spv/Support/Limits.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace ptx2spv;

/// With no more edges or variables than this, a join stays as it is.
static constexpr size_t WideJoin = 32;
static constexpr size_t EdgesInGroup = 4;
/// Only very deep nests, of loops or of labels that fall through, have more.
static constexpr size_t FrontierForEachBlock = 64;

/// Makes \p Sources reach \p Join through one new block.
static BasicBlock *group(BasicBlock &Join, ArrayRef<BasicBlock *> Sources) {
  BasicBlock *Group =
      BasicBlock::Create(Join.getContext(), "", Join.getParent(), &Join);
  BranchInst::Create(&Join, Group);
  for (BasicBlock *From : Sources)
    From->getTerminator()->replaceSuccessorWith(&Join, Group);
  return Group;
}

/// Makes \p Sources reach \p Join through a tree of empty blocks.
static void funnel(BasicBlock &Join, SmallVector<BasicBlock *> Sources) {
  // A phi has an operand for each case of a switch.
  for (BasicBlock *&From : Sources)
    if (isa<SwitchInst>(From->getTerminator()))
      From = group(Join, From);
  while (Sources.size() > EdgesInGroup) {
    SmallVector<BasicBlock *> Groups;
    for (size_t First = 0; First < Sources.size(); First += EdgesInGroup)
      Groups.push_back(group(
          Join, ArrayRef(Sources).drop_front(First).take_front(EdgesInGroup)));
    Sources = std::move(Groups);
  }
}

static void narrowJoins(Function &F, DominatorTree &Dominators) {
  // Edges into a loop are kept apart from those within it.
  MapVector<std::pair<BasicBlock *, unsigned>, SetVector<BasicBlock *>> Wide;
  for (BasicBlock &From : F)
    for (BasicBlock *To : successors(&From))
      if (To->hasNPredecessorsOrMore(WideJoin + 1) && To->phis().empty())
        Wide[{To, Dominators.dominates(To, &From)}].insert(&From);
  for (auto &[Join, Sources] : Wide)
    funnel(*Join.first, to_vector(Sources));
  if (!Wide.empty())
    Dominators.recalculate(F);
}

namespace {
/// A block in which a variable is stored, or may need a phi, or both.
struct Definition {
  const DomTreeNode *Node;
  StoreInst *LastStore = nullptr;
  bool IsJoin = false;
  PHINode *Phi = nullptr;
};

struct Variable {
  AllocaInst *Memory;
  SmallVector<Definition, 2> Definitions;
  /// The loads that follow no store in their block.
  SmallVector<LoadInst *, 2> Exposed;
};

class Promoter {
public:
  Promoter(ArrayRef<AllocaInst *> Allocas, const DominatorTree &Dominators);

  /// False if they are too large.
  bool findFrontiers();
  bool run();

private:
  void scan(const DomTreeNode &Node);
  void addJoins(Variable &V);
  void index(Variable &V);
  Definition *nearest(const DomTreeNode *Node) const;
  Value *atStart(Variable &V, const DomTreeNode *Node);
  Value *atEnd(Variable &V, const DomTreeNode *Node);
  void promote(Variable &V);
  void simplifyPhis();

  const DominatorTree &Dominators;
  std::vector<Variable> Variables;
  DenseMap<const Value *, Variable *> ByAddress;
  SmallVector<const DomTreeNode *> Preorder;
  // By a node's first DFS number.
  std::vector<SmallVector<const DomTreeNode *, 2>> Frontiers;
  /// The last variable to have a definition there, and which one it is.
  std::vector<std::pair<const Variable *, unsigned>> Defined;

  /// For the variable in hand: from each DFS number on, the nearest definition.
  SmallVector<std::pair<unsigned, Definition *>> Ranges;
  SmallVector<PHINode *> Phis;
  uint64_t PhiOperands = 0;
};
} // namespace

Promoter::Promoter(ArrayRef<AllocaInst *> Allocas,
                   const DominatorTree &Dominators)
    : Dominators(Dominators) {
  Variables.reserve(Allocas.size());
  ByAddress.reserve(Allocas.size());
  for (AllocaInst *Memory : Allocas)
    ByAddress[Memory] = &Variables.emplace_back(Variable{Memory, {}, {}});
  Dominators.updateDFSNumbers();
  for (SmallVector<const DomTreeNode *> Pending = {Dominators.getRootNode()};
       !Pending.empty();)
    append_range(Pending, *Preorder.emplace_back(Pending.pop_back_val()));
  Frontiers.resize(2 * Preorder.size());
  Defined.resize(Frontiers.size());
}

bool Promoter::findFrontiers() {
  size_t Room = FrontierForEachBlock * Preorder.size();
  for (const DomTreeNode *Join : Preorder) {
    if (Join->getBlock()->getSinglePredecessor())
      continue;
    for (BasicBlock *From : predecessors(Join->getBlock()))
      for (const DomTreeNode *Node = Dominators[From];
           Node && Node != Join->getIDom(); Node = Node->getIDom()) {
        auto &Frontier = Frontiers[Node->getDFSNumIn()];
        if (!Frontier.empty() && Frontier.back() == Join)
          break;
        Frontier.push_back(Join);
        if (--Room == 0)
          return false;
      }
  }
  return true;
}

/// Replaces the loads that follow a store in their block, and notes the rest.
void Promoter::scan(const DomTreeNode &Node) {
  for (Instruction &I : make_early_inc_range(*Node.getBlock())) {
    const Value *Address = getLoadStorePointerOperand(&I);
    Variable *V = isa_and_present<AllocaInst>(Address)
                      ? ByAddress.lookup(Address)
                      : nullptr;
    if (!V)
      continue;
    bool IsStored =
        !V->Definitions.empty() && V->Definitions.back().Node == &Node;
    if (auto *Store = dyn_cast<StoreInst>(&I)) {
      if (!IsStored)
        V->Definitions.push_back({&Node});
      V->Definitions.back().LastStore = Store;
    } else if (IsStored) {
      I.replaceAllUsesWith(V->Definitions.back().LastStore->getValueOperand());
      I.eraseFromParent();
    } else {
      V->Exposed.push_back(cast<LoadInst>(&I));
    }
  }
}

void Promoter::addJoins(Variable &V) {
  for (auto [Index, D] : enumerate(V.Definitions))
    Defined[D.Node->getDFSNumIn()] = {&V, Index};
  for (size_t Next = 0; Next != V.Definitions.size(); ++Next)
    for (const DomTreeNode *Join :
         Frontiers[V.Definitions[Next].Node->getDFSNumIn()]) {
      auto &There = Defined[Join->getDFSNumIn()];
      if (There.first != &V) {
        There = {&V, V.Definitions.size()};
        V.Definitions.push_back({Join});
      }
      V.Definitions[There.second].IsJoin = true;
    }
}

void Promoter::index(Variable &V) {
  sort(V.Definitions, [](const Definition &X, const Definition &Y) {
    return X.Node->getDFSNumIn() < Y.Node->getDFSNumIn();
  });
  Ranges = {{0, nullptr}};
  SmallVector<Definition *> Open = {nullptr};
  auto CloseBefore = [&](unsigned Number) {
    while (Open.back() && Open.back()->Node->getDFSNumOut() < Number) {
      unsigned End = Open.pop_back_val()->Node->getDFSNumOut();
      Ranges.emplace_back(End, Open.back());
    }
  };
  for (Definition &D : V.Definitions) {
    CloseBefore(D.Node->getDFSNumIn());
    Ranges.emplace_back(D.Node->getDFSNumIn(), Open.emplace_back(&D));
  }
  CloseBefore(UINT_MAX);
}

Definition *Promoter::nearest(const DomTreeNode *Node) const {
  if (!Node)
    return nullptr;
  return std::prev(partition_point(Ranges,
                                   [&](auto Range) {
                                     return Range.first <= Node->getDFSNumIn();
                                   }))
      ->second;
}

Value *Promoter::atStart(Variable &V, const DomTreeNode *Node) {
  Definition *D = nearest(Node);
  if (!D || D->Node != Node || !D->IsJoin)
    return atEnd(V, Node->getIDom());
  if (!D->Phi) {
    BasicBlock *BB = Node->getBlock();
    D->Phi = Phis.emplace_back(PHINode::Create(V.Memory->getAllocatedType(),
                                               pred_size(BB), "", BB->begin()));
  }
  return D->Phi;
}

Value *Promoter::atEnd(Variable &V, const DomTreeNode *Node) {
  Definition *D = nearest(Node);
  if (!D)
    return UndefValue::get(V.Memory->getAllocatedType());
  return D->LastStore ? D->LastStore->getValueOperand() : atStart(V, D->Node);
}

void Promoter::promote(Variable &V) {
  if (!V.Exposed.empty()) {
    addJoins(V);
    index(V);
  }
  size_t Filled = Phis.size();
  for (LoadInst *Load : V.Exposed)
    Load->replaceAllUsesWith(atStart(V, Dominators[Load->getParent()]));
  for (; Filled != Phis.size(); ++Filled)
    for (BasicBlock *From : predecessors(Phis[Filled]->getParent())) {
      Value *Incoming = atEnd(V, Dominators[From]);
      Phis[Filled]->addIncoming(Incoming, From);
      ++PhiOperands;
    }
  for (User *U : make_early_inc_range(V.Memory->users())) {
    // Only a load that cannot be reached still has uses.
    if (!U->use_empty())
      U->replaceAllUsesWith(PoisonValue::get(U->getType()));
    cast<Instruction>(U)->eraseFromParent();
  }
  V.Memory->eraseFromParent();
}

void Promoter::simplifyPhis() {
  if (Phis.empty())
    return;
  SimplifyQuery Query(Phis.front()->getDataLayout(), nullptr, &Dominators);
  DenseSet<PHINode *> Ours(Phis.begin(), Phis.end());
  while (!Phis.empty()) {
    PHINode *Phi = Phis.pop_back_val();
    Value *Same =
        Ours.contains(Phi) ? simplifyInstruction(Phi, Query) : nullptr;
    if (!Same)
      continue;
    for (User *U : Phi->users())
      if (auto *Next = dyn_cast<PHINode>(U))
        Phis.push_back(Next);
    Phi->replaceAllUsesWith(Same);
    Ours.erase(Phi);
    Phi->eraseFromParent();
  }
}

bool Promoter::run() {
  for (const DomTreeNode *Node : Preorder)
    scan(*Node);
  for (Variable &V : Variables) {
    if (PhiOperands > limits::PhiOperands)
      return false;
    promote(V);
  }
  simplifyPhis();
  return true;
}

bool ptx2spv::promoteVariables(ArrayRef<AllocaInst *> Variables,
                               DominatorTree &Dominators) {
  if (Variables.empty())
    return true;
  if (Variables.size() > WideJoin)
    narrowJoins(*Variables.front()->getFunction(), Dominators);
  if (Promoter Own(Variables, Dominators); Own.findFrontiers())
    return Own.run();
  // LLVM needs no frontiers, but cannot stop at the limit. So it gets as many
  // variables at a time as could not pass that by themselves.
  Function &F = *Variables.front()->getFunction();
  uint64_t Edges = 1;
  for (BasicBlock &BB : F)
    Edges += pred_size(&BB);
  size_t Batch = divideCeil(limits::PhiOperands, Edges);
  for (size_t Done = 0; Done < Variables.size(); Done += Batch) {
    PromoteMemToReg(Variables.drop_front(Done).take_front(Batch), Dominators);
    uint64_t Operands = 0;
    for (BasicBlock &BB : F)
      for (PHINode &Phi : BB.phis())
        Operands += Phi.getNumOperands();
    if (Operands > limits::PhiOperands)
      return false;
  }
  return true;
}
