//===- Lockstep.cpp - Code that relies on warps in lockstep ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Much code passes values between lanes through volatile memory with no
// `__syncwarp`. PTX stopped promising that with sm_70, but GPUs still run it as
// it was meant. So the lanes meet wherever one could overtake another:
//
//   a = ld.volatile [s]         a = ld.volatile [s]
//   b = ld.volatile [s+64]      b = ld.volatile [s+64]
//                           =>  meet.sync
//   st.volatile [s], a+b        st.volatile [s], a+b
//                               meet.sync
//   c = ld.volatile [s+32]      c = ld.volatile [s+32]
//
// From each access, a search goes back to the meetings that already protect it.
// If it finds a hazard, a new meeting goes before the access; or further up, if
// the whole block is together there and a barrier will do.
//
//===----------------------------------------------------------------------===//

#include "Hazards.h"
#include "ptx2spv/DeviceLib/Protocol.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace ptx2spv;

namespace {
/// An access, or else a meeting or the end of a block.
struct Event {
  Instruction *I;
  const Access *Made = nullptr;
  /// Whether lanes meet before it.
  bool Meets = false;
  /// Whether that waits even for the lanes that are on another path.
  bool WaitsForAll = false;
};

/// An event, by its block and its index there.
struct Position {
  BasicBlock *BB;
  size_t Index;
};

class MeetingPlacer {
public:
  MeetingPlacer(Function &F, const FunctionSet &Varying)
      : Order(&F), Dominators(F), PostDominators(F),
        Divergence(F, PostDominators, Varying), Loops(findLoops(F)),
        Known(F, Divergence, Dominators, Loops) {}

  void run();

private:
  static CycleInfo findLoops(Function &F);
  void listEvents(BasicBlock &BB);
  Event &at(Position P) { return Events[P.BB][P.Index]; }
  Position endOf(BasicBlock *BB) { return {BB, Events[BB].size() - 1}; }
  bool isOncePerVisit(BasicBlock *BB, BasicBlock *Target) const;
  bool protects(const Event &E, BasicBlock *Target) const;
  bool hasHazard(Position Start, bool AroundLoops);
  Position hoist(Position Start);
  void protect(Position P, bool AroundLoops);

  ReversePostOrderTraversal<Function *> Order;
  DominatorTree Dominators;
  PostDominatorTree PostDominators;
  BlockDivergence Divergence;
  CycleInfo Loops;
  Hazards Known;
  DenseMap<BasicBlock *, SmallVector<Event, 2>> Events;
};
} // namespace

/// A longer search gives up and asks for a meeting, which ends later ones.
static constexpr unsigned MaxSearchSteps = 2048;
static constexpr unsigned MaxHoistSteps = 8;

CycleInfo MeetingPlacer::findLoops(Function &F) {
  CycleInfo Loops;
  Loops.compute(F);
  return Loops;
}

void MeetingPlacer::listEvents(BasicBlock &BB) {
  SmallVector<Event, 2> &List = Events[&BB];
  for (Instruction &I : BB) {
    std::optional<Meeting> M = Meeting::match(I);
    if (!M) {
      if (const Access *A = Known.find(I); A || I.isTerminator())
        List.push_back({&I, A});
    } else if (M->Kind == MeetingKind::Sync) {
      List.push_back(
          {&I, nullptr, true, match(M->members(), PatternMatch::m_AllOnes())});
    } else if (M->Kind == MeetingKind::Barrier ||
               M->Kind == MeetingKind::Count) {
      List.push_back({&I, nullptr, true, true});
    }
  }
}

/// Whether each lane passes \p BB on its way to \p Target, and none can be at
/// \p Target while another still goes round a loop that holds \p BB.
bool MeetingPlacer::isOncePerVisit(BasicBlock *BB, BasicBlock *Target) const {
  const Cycle *Loop = Loops.getCycle(BB);
  return Dominators.dominates(BB, Target) && (!Loop || Loop->contains(Target));
}

bool MeetingPlacer::protects(const Event &E, BasicBlock *Target) const {
  BasicBlock *BB = E.I->getParent();
  return E.Meets && (E.WaitsForAll || !Divergence.controls(BB) ||
                     isOncePerVisit(BB, Target));
}

/// Whether the access at \p Start may overtake an earlier one of another lane.
bool MeetingPlacer::hasHazard(Position Start, bool AroundLoops) {
  const Access &Later = *at(Start).Made;
  if (at(Start).Meets)
    return false;
  // The events before a position, and whether they are of an earlier turn.
  SmallVector<std::pair<Position, bool>> Worklist = {{Start, false}};
  DenseSet<PointerIntPair<BasicBlock *, 1, bool>> Seen;
  for (unsigned Steps = 0; !Worklist.empty(); ++Steps) {
    auto [P, InEarlierTurn] = Worklist.pop_back_val();
    if (Steps == MaxSearchSteps)
      return true;
    if (P.Index != 0) {
      --P.Index;
      if (const Access *Earlier = at(P).Made;
          Earlier && Known.between(*Earlier, Later, InEarlierTurn))
        return true;
      if (!protects(at(P), Start.BB))
        Worklist.emplace_back(P, InEarlierTurn);
      continue;
    }
    const Cycle *Loop = Loops.getCycle(P.BB);
    bool StartsTurn =
        Loop && Loop->getHeader() == P.BB && Loop->contains(Start.BB);
    for (BasicBlock *From : predecessors(P.BB)) {
      bool Around = InEarlierTurn || (StartsTurn && Loop->contains(From));
      if ((AroundLoops || !Around) && Seen.insert({From, Around}).second)
        Worklist.push_back({{From, Events[From].size()}, Around});
    }
  }
  return false;
}

/// The cheapest place for a meeting that protects the access at \p Start: where
/// the block is together, or else in the fewest loops.
Position MeetingPlacer::hoist(Position Start) {
  auto Cost = [&](Position P) {
    return std::pair(Divergence.controls(P.BB), Loops.getCycleDepth(P.BB));
  };
  Position Best = Start;
  const DomTreeNode *Node = Dominators.getNode(Start.BB)->getIDom();
  for (unsigned Steps = 0; Node && Steps != MaxHoistSteps;
       ++Steps, Node = Node->getIDom()) {
    Position Above = endOf(Node->getBlock());
    if (Cost(Above) >= Cost(Best) || !isOncePerVisit(Above.BB, Start.BB))
      continue;
    bool Met = std::exchange(at(Above).Meets, true);
    bool Suffices = !hasHazard(Start, /*AroundLoops=*/true);
    at(Above).Meets = Met;
    if (!Suffices)
      break;
    Best = Above;
  }
  return Best;
}

void MeetingPlacer::protect(Position P, bool AroundLoops) {
  if (!hasHazard(P, AroundLoops))
    return;
  Position Place = hoist(P);
  at(Place).Meets = true;
  IRBuilder<> B(at(Place).I);
  B.SetCurrentDebugLocation(at(P).I->getDebugLoc());
  emitMeeting(B, MeetingKind::Sync, "the access in lockstep");
}

void MeetingPlacer::run() {
  for (BasicBlock *BB : Order)
    listEvents(*BB);
  // The meetings within one turn of a loop often protect the next turn too.
  for (bool AroundLoops : {false, true})
    for (BasicBlock *BB : Order)
      for (auto [Index, E] : enumerate(Events[BB]))
        if (E.Made)
          protect({BB, Index}, AroundLoops);
}

bool LockstepPass::lower(Module &M, ModuleAnalysisManager &AM) {
  const RareInstructions &All = RareInstructions::of(M, AM);
  FunctionSet Holders;
  for (Instruction *I : All.select(mayRelyOnLockstep))
    // Inlining has left no other function but those that are exported. Even one
    // access there may be a hazard with what the caller does next.
    if (Holders.insert(I->getFunction()) && !isKernel(*I->getFunction()))
      refuse(*I, "a function that may pass values between lanes through "
                 "volatile memory cannot be exported; translate it together "
                 "with its callers");
  if (Holders.empty() || isRefused(M))
    return false;

  FunctionSet Varying = findVaryingFunctions(All);
  for (Function *Kernel : Holders) {
    EliminateUnreachableBlocks(*Kernel);
    MeetingPlacer(*Kernel, Varying).run();
  }
  return true;
}
