//===- Polling.cpp - Loops that wait for another thread -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An OpenCL device may run the threads of a block one after another, so a loop
// that waits for one of them would never end. Each such loop yields:
//
//   loop:                           loop:
//                                     meet.yield
//     %v = load volatile @flag   =>   %v = load volatile @flag
//     br (%v == 0), loop, done        br (%v == 0), loop, done
//
// A loop polls if how often it runs depends on memory that it watches, by
// volatile or atomic accesses, or by plain loads beside a fence or a sleep. In
// a debug build any of these may be in a callee. The hard part is to
// leave out the loops that cannot wait, because yielding makes a kernel
// resumable: a turn that ends in a failed compare-exchange of the latest value
// is repeated only because another thread has already moved on.
//
//===----------------------------------------------------------------------===//

#include "Dependence.h"
#include "Meeting.h"
#include "Origin.h"
#include "Passes.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Support/NVVM.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace ptx2spv;

/// Whether \p I can see what another running thread writes.
static bool watchesMemory(Instruction &I) {
  return !I.use_empty() && (I.isAtomic() || I.isVolatile());
}

static bool isSleep(Instruction &I) {
  return PTXCall::is(I, ptx::Opcode::Nanosleep);
}

/// Whether \p I keeps a compiler from hoisting plain loads, which old code
/// relies on to poll with them.
static bool refreshesLoads(Instruction &I) {
  return (isa<FenceInst>(I) || isSleep(I)) && !isInDeviceLib(*I.getFunction());
}

static bool loadsFromOthers(Instruction &I) {
  auto *Load = dyn_cast<LoadInst>(&I);
  return Load && originOf(Load->getPointerOperand()).In != Memory::Own;
}

/// Whether \p I is a sure sign of a loop that waits.
static bool locksOrSleeps(Instruction &I) {
  return isa<AtomicCmpXchgInst, AtomicRMWInst>(I) ? !I.use_empty() : isSleep(I);
}

namespace {
/// A kind of instruction, which a loop may also run through a call.
class Activity {
public:
  using Predicate = bool (*)(Instruction &);
  Activity(Predicate Matches, ArrayRef<Instruction *> Candidates)
      : Matches(Matches),
        Functions(functionsRunning(to_vector(make_filter_range(
            Candidates, [&](Instruction *I) { return Matches(*I); })))) {}

  const FunctionSet &functions() const { return Functions; }
  bool isIn(Instruction &I) const {
    auto *Call = dyn_cast<CallInst>(&I);
    return Matches(I) ||
           (Call && Functions.contains(Call->getCalledFunction()));
  }
  bool isIn(const Cycle &Loop) const {
    return any_of(Loop.blocks(), [&](BasicBlock *BB) {
      return any_of(*BB, [&](Instruction &I) { return isIn(I); });
    });
  }

private:
  Predicate Matches;
  FunctionSet Functions;
};

struct Activities {
  Activity Watching, Refreshing, Loading, Waiting;
};
} // namespace

/// The compare-exchange whose old value \p V is, if any.
static AtomicCmpXchgInst *exchangeGiving(Value *V) {
  Value *Pair = nullptr;
  return match(V, m_ExtractValue<0>(m_Value(Pair)))
             ? dyn_cast<AtomicCmpXchgInst>(Pair)
             : nullptr;
}

/// The compare-exchange that has failed when \p Condition is \p Holds, if any.
static AtomicCmpXchgInst *failedExchange(Value *Condition, bool Holds) {
  Value *X = nullptr;
  while (match(Condition, m_Not(m_Value(X)))) {
    Condition = X;
    Holds = !Holds;
  }
  if (match(Condition, m_ExtractValue<1>(m_Value(X))))
    return Holds ? nullptr : dyn_cast<AtomicCmpXchgInst>(X);

  auto *Compare = dyn_cast<ICmpInst>(Condition);
  if (!Compare || Compare->getPredicate() !=
                      (Holds ? ICmpInst::ICMP_NE : ICmpInst::ICMP_EQ))
    return nullptr;
  for (unsigned Side : {0, 1})
    if (AtomicCmpXchgInst *Exchange = exchangeGiving(Compare->getOperand(Side)))
      if (Exchange->getCompareOperand() == Compare->getOperand(1 - Side))
        return Exchange;
  return nullptr;
}

/// Whether each turn of \p Loop expects the value that it has just seen. A lock
/// expects a fixed one.
static bool expectsLatest(AtomicCmpXchgInst &Exchange, const Cycle &Loop) {
  auto IsLatest = [&](Value *V) {
    while (auto *Cast = dyn_cast<BitCastInst>(V))
      V = Cast->getOperand(0);
    auto *Load = dyn_cast<LoadInst>(V);
    return exchangeGiving(V) == &Exchange ||
           (Load && Loop.contains(Load->getParent()) &&
            isComputedAlike(Load->getPointerOperand(),
                            Exchange.getPointerOperand()));
  };
  Value *Expected = Exchange.getCompareOperand();
  while (auto *Cast = dyn_cast<BitCastInst>(Expected))
    Expected = Cast->getOperand(0);
  auto *Phi = dyn_cast<PHINode>(Expected);
  if (!Phi || !Loop.contains(Phi->getParent()))
    return IsLatest(Expected);
  return all_of(Phi->incoming_values(), [&](Use &U) {
    return !Loop.contains(Phi->getIncomingBlock(U)) || IsLatest(U);
  });
}

static bool isRetry(BasicBlock &From, BasicBlock &To, const Cycle &Loop) {
  auto *Branch = dyn_cast<BranchInst>(From.getTerminator());
  if (!Branch || !Branch->isConditional() ||
      Branch->getSuccessor(0) == Branch->getSuccessor(1))
    return false;
  AtomicCmpXchgInst *Exchange =
      failedExchange(Branch->getCondition(), Branch->getSuccessor(0) == &To);
  return Exchange && Loop.contains(Exchange->getParent()) &&
         (Exchange->hasMetadata("ptx2spv.retry") ||
          expectsLatest(*Exchange, Loop));
}

static bool waitsForBlock(Instruction &I) {
  std::optional<Meeting> M = Meeting::match(I);
  return M && M->isBlockBarrier();
}

/// Whether \p Loop can go round with neither a retry nor a barrier, which would
/// let the other threads run.
static bool canSpin(const Cycle &Loop) {
  SmallSetVector<BasicBlock *, 16> Reached;
  Reached.insert(Loop.getHeader());
  for (size_t I = 0; I != Reached.size(); ++I) {
    BasicBlock *BB = Reached[I];
    if (any_of(*BB, waitsForBlock))
      continue;
    for (BasicBlock *Next : successors(BB)) {
      if (!Loop.contains(Next) || isRetry(*BB, *Next, Loop))
        continue;
      if (Next == Loop.getHeader())
        return true;
      Reached.insert(Next);
    }
  }
  return false;
}

namespace {
/// What depends, within one loop, on the memory that it watches.
class WatchedValues : public Dependence {
public:
  WatchedValues(const PostDominatorTree &PostDominators, const Cycle &Loop)
      : Dependence(PostDominators), Loop(Loop) {}

  /// Follows them through variables in memory, as unoptimised code has.
  void addReloads();

private:
  bool covers(const BasicBlock &BB) const override {
    return Loop.contains(&BB);
  }
  bool passes(const Use &U) const override {
    return !isa<StoreInst>(U.getUser()) || U.getOperandNo() == 0;
  }

  const Cycle &Loop;
};
} // namespace

void WatchedValues::addReloads() {
  auto IsVariable = [](Instruction &I) {
    return !is_contained({nvvm::Global, nvvm::Const},
                         getLoadStoreAddressSpace(&I));
  };
  auto Stores = [&](Instruction &I) {
    if (!contains(&I))
      return false;
    if (auto *Call = dyn_cast<CallInst>(&I))
      return !Call->onlyReadsMemory() && !Call->isInlineAsm() && !isMeeting(I);
    return isa<StoreInst>(I) && IsVariable(I);
  };
  if (none_of(Loop.blocks(),
              [&](BasicBlock *BB) { return any_of(*BB, Stores); }))
    return;
  for (BasicBlock *BB : Loop.blocks())
    for (Instruction &I : *BB)
      if (isa<LoadInst>(I) && IsVariable(I))
        add(I);
}

/// The access on which the number of turns of \p Loop depends, if any.
static Instruction *findPoll(const Cycle &Loop,
                             const PostDominatorTree &PostDominators,
                             const Activities &Known) {
  bool Refreshes = Known.Refreshing.isIn(Loop);
  WatchedValues Watched(PostDominators, Loop);
  Instruction *First = nullptr;
  for (BasicBlock *BB : Loop.blocks())
    for (Instruction &I : *BB) {
      if (!Known.Watching.isIn(I) && !(Refreshes && Known.Loading.isIn(I)))
        continue;
      First = First ? First : &I;
      Watched.add(I);
      if (Watched.controls(Loop.getHeader()))
        return &I;
    }
  Watched.addReloads();
  return Watched.controls(Loop.getHeader()) ? First : nullptr;
}

/// Whether a turn of \p Loop leaves something for the next, as a search does.
static bool carriesState(const Cycle &Loop) {
  return !Loop.getHeader()->phis().empty() ||
         any_of(Loop.blocks(),
                [](BasicBlock *BB) { return any_of(*BB, IsaPred<StoreInst>); });
}

static void addYields(Function &F, const Activities &Known) {
  EliminateUnreachableBlocks(F);
  CycleInfo Loops;
  Loops.compute(F);
  SmallVector<const Cycle *> Worklist(Loops.toplevel_cycles());
  if (Worklist.empty())
    return;
  PostDominatorTree PostDominators(F);
  while (!Worklist.empty()) {
    const Cycle &Loop = *Worklist.pop_back_val();
    append_range(Worklist, Loop.children());
    Instruction *Poll = findPoll(Loop, PostDominators, Known);
    if (!Poll || !canSpin(Loop))
      continue;
    IRBuilder<> B(Loop.getHeader(), Loop.getHeader()->getFirstInsertionPt());
    B.SetCurrentDebugLocation(Poll->getDebugLoc());
    bool MayBeWorking = carriesState(Loop) && !Known.Waiting.isIn(Loop);
    emitMeeting(B, MeetingKind::Yield, "the loop that polls memory", nullptr,
                nullptr, B.getInt32(MayBeWorking));
  }
}

/// The loads that a call can run. The census leaves out plain ones.
static SmallVector<Instruction *> findLoadsInCallees(Module &M) {
  SmallVector<Instruction *> Loads;
  for (Function &F : M)
    if (!isKernel(F) && !isInDeviceLib(F))
      copy_if(make_pointer_range(instructions(F)), std::back_inserter(Loads),
              IsaPred<LoadInst>);
  return Loads;
}

bool PollingPass::lower(Module &M, ModuleAnalysisManager &AM) {
  ArrayRef<Instruction *> Notable = Census::of(M, AM).notable();
  Activity Watching(watchesMemory, Notable);
  Activity Refreshing(refreshesLoads, Notable);
  FunctionSet Candidates = Refreshing.functions();
  Candidates.set_union(Watching.functions());
  if (Candidates.empty())
    return false;

  SmallVector<Instruction *> Loads;
  if (!Refreshing.functions().empty())
    Loads = findLoadsInCallees(M);
  Activities Known = {Watching, Refreshing, Activity(loadsFromOthers, Loads),
                      Activity(locksOrSleeps, Notable)};
  for (Function *F : Candidates) {
    // The device library is lock-free.
    if (!isInDeviceLib(*F))
      addYields(*F, Known);
    // A sleep may last no time at all.
    for (Instruction &I : make_early_inc_range(instructions(*F)))
      if (isSleep(I))
        I.eraseFromParent();
  }
  return true;
}
