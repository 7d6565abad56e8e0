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
// is repeated only because another thread has already moved on, an address
// that only ever advances is never read twice, and a search with a bound ends
// whether or not another thread raises its flag.
//
// Lanes that wait for a polling one give up after a while, which would break
// lockstep code after a long search. So where the watched address can change,
// the loop finds out as it runs whether it has come back to one.
//
// A loop that polls global memory may wait for a block that has not started.
// Its kernel is marked, so that the host can make the grid resident.
//
//===----------------------------------------------------------------------===//

#include "Dependence.h"
#include "Loops.h"
#include "Meeting.h"
#include "Origin.h"
#include "Places.h"
#include "Retries.h"
#include "Searches.h"
#include "Waits.h"
#include "ptx2spv/DeviceLib/Protocol.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Support/Reflection.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Addresses.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/Failures.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace ptx2spv;

/// Whether \p I can see what another running thread writes.
static bool watchesMemory(Instruction &I) {
  return !I.use_empty() && (I.isAtomic() || I.isVolatile());
}

/// Whether \p I keeps a compiler from hoisting plain loads, which old code
/// relies on to poll with them.
static bool refreshesLoads(Instruction &I) {
  return (isa<FenceInst>(I) || isSleep(I)) &&
         !marks::InDeviceLib.isOn(*I.getFunction());
}

static bool loadsFromOthers(Instruction &I) {
  auto *Load = dyn_cast<LoadInst>(&I);
  return Load && originOf(Load->getPointerOperand()).In != Memory::Own;
}

/// Whether \p I can see what another block writes, and does not just count.
static bool watchesOtherBlocks(Instruction &I) {
  Value *Address = addressOf(I);
  // The amount that a function is given to add may be 0.
  auto *Update = dyn_cast<AtomicRMWInst>(&I);
  bool MayOnlyRead = Update && isa<Argument>(Update->getValOperand()) &&
                     !isKernel(*I.getFunction());
  return Address && !I.use_empty() && (MayOnlyRead || !counts(I)) &&
         originOf(Address).In >= Memory::Global &&
         !marks::InDeviceLib.isOn(*I.getFunction());
}

/// Whether \p I is a sure sign of a loop that waits.
static bool locksOrSleeps(Instruction &I) {
  if (isa<AtomicCmpXchgInst, AtomicRMWInst>(I))
    return !I.use_empty() && !counts(I);
  return isSleep(I);
}

namespace {
/// A kind of instruction, which a loop may also run through a call.
class Activity {
public:
  using Predicate = bool (*)(Instruction &);
  Activity(Predicate Matches, ArrayRef<Instruction *> Candidates)
      : Matches(Matches), Functions(functionsReaching(make_filter_range(
                              Candidates, [&](Instruction *I) {
                                return Matches(*I) && !isPartOfCheck(*I);
                              }))) {}

  const FunctionSet &functions() const { return Functions; }
  bool isIn(Instruction &I) const {
    auto *Call = dyn_cast<CallInst>(&I);
    return Matches(I) ||
           (Call && Functions.contains(Call->getCalledFunction()));
  }
  bool isIn(const Cycle &Loop) const {
    return anyIn(Loop, [&](Instruction &I) { return isIn(I); });
  }

private:
  Predicate Matches;
  FunctionSet Functions;
};

struct Activities {
  Activity Watching, Refreshing, Loading, Waiting, WatchingOtherBlocks;
};
} // namespace

static bool waitsForBlock(Instruction &I) {
  std::optional<Meeting> M = Meeting::match(I);
  return M && M->isBlockBarrier();
}

/// Whether \p Loop can go round without a retry. Unless it is \p ForGrid, it
/// must pass no barrier either, which would let the block's other threads run.
static bool canSpin(const Cycle &Loop, bool ForGrid) {
  return canGoRound(Loop, [&](BasicBlock &From, BasicBlock &To) {
    return (!ForGrid && any_of(From, waitsForBlock)) || isRetry(From, To, Loop);
  });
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
      return !Call->onlyReadsMemory() && !Call->isInlineAsm() &&
             !isMeeting(I) && !isPartOfCheck(I);
    return isa<StoreInst>(I) && IsVariable(I);
  };
  if (!anyIn(Loop, Stores))
    return;
  for (BasicBlock *BB : Loop.blocks())
    for (Instruction &I : *BB)
      if (isa<LoadInst>(I) && IsVariable(I))
        add(I);
}

/// Whether no two turns of \p Loop make the access \p I at one address.
static bool advances(Instruction &I, const Cycle &Loop) {
  Value *Address = addressOf(I);
  return Address && uint32_t(stepOf(Address, Loop).value_or(0)) != 0;
}

/// The accesses and calls by which \p Loop may wait for memory to change.
static SmallVector<Instruction *> findWatchers(const Cycle &Loop,
                                               const Activities &Known) {
  bool Refreshes = Known.Refreshing.isIn(Loop);
  SmallVector<Instruction *> Watchers;
  for (BasicBlock *BB : Loop.blocks())
    for (Instruction &I : *BB)
      if ((Known.Watching.isIn(I) || (Refreshes && Known.Loading.isIn(I))) &&
          !advances(I, Loop))
        Watchers.push_back(&I);
  return Watchers;
}

/// The one of \p Watchers on which the number of turns depends, if any.
static Instruction *findPoll(const Cycle &Loop,
                             const PostDominatorTree &PostDominators,
                             ArrayRef<Instruction *> Watchers) {
  WatchedValues Watched(PostDominators, Loop);
  for (Instruction *I : Watchers) {
    Watched.add(*I);
    if (Watched.controls(Loop.getHeader()))
      return I;
  }
  Watched.addReloads();
  return Watched.controls(Loop.getHeader()) ? Watchers.front() : nullptr;
}

/// Whether all that \p Loop polls are flags that cut its own search short.
static bool onlySearches(const Cycle &Loop,
                         const PostDominatorTree &PostDominators,
                         SmallVector<Instruction *> Watchers) {
  erase_if(Watchers, [&](Instruction *I) { return endsSearch(*I, Loop); });
  return !findPoll(Loop, PostDominators, Watchers);
}

/// Whether a turn of \p Loop leaves something for the next, as a search does.
static bool carriesState(const Cycle &Loop) {
  return !Loop.getHeader()->phis().empty() || anyIn(Loop, [](Instruction &I) {
    return isa<StoreInst>(I) || counts(I);
  });
}

/// Whether \p Watcher walks down an array in \p Loop or one around it, as the
/// look-back of a scan does from its block's place over the earlier ones.
static bool looksBack(Instruction &Watcher, const Cycle *Loop,
                      const CycleInfo &Loops) {
  for (Value *Address = awaitedAddress(Watcher); Address && Loop;
       Loop = Loop->getParentCycle())
    if (int32_t(stepOf(Address, *Loop).value_or(0)) < 0)
      return placeOf(Address, Loops) != Place::Unordered;
  return false;
}

namespace {
/// Which other blocks the loops of one function may wait for.
struct BlockWaits {
  void add(const Cycle &Loop, const CycleInfo &Loops,
           const PostDominatorTree &PostDominators,
           SmallVector<Instruction *> Watchers, const Activities &Known);

  /// A scan's first look at an earlier block is often a loop of its own.
  bool isForAny() const {
    return Unordered || ((ById || ByTicket) && !LooksBack);
  }

  bool ForStarted = false, LooksBack = false;
  /// The kinds of Place that they wait at.
  bool Unordered = false, ById = false, ByTicket = false;
};
} // namespace

void BlockWaits::add(const Cycle &Loop, const CycleInfo &Loops,
                     const PostDominatorTree &PostDominators,
                     SmallVector<Instruction *> Watchers,
                     const Activities &Known) {
  erase_if(Watchers, [&](Instruction *I) {
    if (isa<CallInst>(I))
      return Known.Watching.isIn(*I) && !Known.WatchingOtherBlocks.isIn(*I);
    return !watchesOtherBlocks(*I);
  });
  if (Watchers.empty() || !findPoll(Loop, PostDominators, Watchers))
    return;
  ForStarted = true;
  LooksBack |= any_of(
      Watchers, [&](Instruction *I) { return looksBack(*I, &Loop, Loops); });
  if (worksThroughMemory(Loop))
    return;
  erase_if(Watchers, [&](Instruction *I) {
    return isOnLock(*I, Loop) || isSearch(*I, Loop) || endsSearch(*I, Loop);
  });
  Instruction *Poll =
      Watchers.empty() ? nullptr : findPoll(Loop, PostDominators, Watchers);
  if (!Poll)
    return;
  Value *Address = awaitedAddress(*Poll);
  Place At = Address ? placeOf(Address, Loops) : Place::Unordered;
  Unordered |= At == Place::Unordered;
  ById |= At == Place::ById;
  ByTicket |= At == Place::ByTicket;
}

/// The bits of `turn` for the yield at the top of \p Loop.
static Value *describeTurn(const Cycle &Loop, ArrayRef<Instruction *> Watchers,
                           const Activities &Known, bool Resident,
                           DominatorTree &Dominators) {
  BasicBlock *Header = Loop.getHeader();
  IRBuilder<> B(Header, Header->begin());
  uint32_t First =
      carriesState(Loop) && !Known.Waiting.isIn(Loop) ? turn::MayWork : 0;
  if (!onlyWaits(Loop))
    return B.getInt32(First);
  bool IsSealed = !Resident && all_of(Watchers, [](Instruction *I) {
    return addressOf(*I) && originOf(addressOf(*I)).In == Memory::Shared;
  });
  // Only the host of a resident grid can tell that other blocks never write.
  if (!IsSealed && !Resident)
    return B.getInt32(First);
  uint32_t Stalled = First | turn::Stalled | (IsSealed ? turn::Sealed : 0);
  return describeLastTurn(Loop, B.getInt32(Stalled), B.getInt32(First),
                          Dominators);
}

static BlockWaits addYields(Function &F, const Activities &Known,
                            bool Resident) {
  BlockWaits Waits;
  EliminateUnreachableBlocks(F);
  CycleInfo Loops;
  Loops.compute(F);
  SmallVector<const Cycle *> Worklist(Loops.toplevel_cycles());
  if (Worklist.empty())
    return Waits;
  DominatorTree Dominators(F);
  PostDominatorTree PostDominators = postDominatorsWithoutChecks(F);
  while (!Worklist.empty()) {
    const Cycle &Loop = *Worklist.pop_back_val();
    append_range(Worklist, Loop.children());
    SmallVector<Instruction *> Watchers = findWatchers(Loop, Known);
    Instruction *Poll = findPoll(Loop, PostDominators, Watchers);
    if (!Poll || !canSpin(Loop, /*ForGrid=*/true))
      continue;
    Waits.add(Loop, Loops, PostDominators, Watchers, Known);
    if (!canSpin(Loop, /*ForGrid=*/Resident) ||
        (!Resident && onlySearches(Loop, PostDominators, Watchers)))
      continue;
    Value *Turn = describeTurn(Loop, Watchers, Known, Resident, Dominators);
    IRBuilder<> B(Loop.getHeader(), Loop.getHeader()->getFirstInsertionPt());
    B.SetCurrentDebugLocation(Poll->getDebugLoc());
    CallInst *Yield =
        emitMeeting(B, MeetingKind::Yield, "the loop that polls memory",
                    nullptr, nullptr, Turn);
    trackSearch({Yield, MeetingKind::Yield}, Loop, Watchers, Dominators);
  }
  return Waits;
}

static void markKernelsReaching(ArrayRef<Function *> Waiting, StringRef For) {
  for (Function *F : functionsReaching(Waiting))
    if (isKernel(*F))
      marks::WaitsFor.set(*F, For);
}

/// The loads that a call can run. RareInstructions leaves out plain ones.
static SmallVector<Instruction *> findLoadsInCallees(Module &M) {
  SmallVector<Instruction *> Loads;
  for (Function &F : M)
    if (!isKernel(F) && !marks::InDeviceLib.isOn(F))
      copy_if(make_pointer_range(instructions(F)), std::back_inserter(Loads),
              IsaPred<LoadInst>);
  return Loads;
}

bool PollingPass::lower(Module &M, ModuleAnalysisManager &AM) {
  ArrayRef<Instruction *> Rare = RareInstructions::of(M, AM).all();
  Activity Watching(watchesMemory, Rare);
  Activity Refreshing(refreshesLoads, Rare);
  FunctionSet Candidates = Refreshing.functions();
  Candidates.set_union(Watching.functions());
  if (Candidates.empty())
    return false;

  SmallVector<Instruction *> Loads;
  if (!Refreshing.functions().empty())
    Loads = findLoadsInCallees(M);
  Activities Known = {Watching, Refreshing, Activity(loadsFromOthers, Loads),
                      Activity(locksOrSleeps, Rare),
                      Activity(watchesOtherBlocks, Rare)};
  SmallVector<Function *> ForStarted, ForAny, LookingBack;
  for (Function *F : Candidates) {
    // The device library is lock-free.
    BlockWaits Waits;
    if (!marks::InDeviceLib.isOn(*F))
      Waits = addYields(*F, Known, Options.Resident);
    // A resident kernel also serves grids that do not start in order.
    if (Waits.isForAny() || (Waits.ById && Options.Resident))
      ForAny.push_back(F);
    else if (Waits.ForStarted)
      ForStarted.push_back(F);
    if (Waits.ById)
      LookingBack.push_back(F);
    // A sleep may last no time at all.
    for (Instruction &I : make_early_inc_range(instructions(*F)))
      if (isSleep(I))
        I.eraseFromParent();
  }
  markKernelsReaching(ForStarted, WaitsForStartedBlocks);
  markKernelsReaching(ForAny, WaitsForAnyBlock);
  for (Function *F : functionsReaching(LookingBack))
    if (marks::WaitsFor.get(*F) == WaitsForStartedBlocks)
      marks::LooksBack.set(*F);
  return true;
}
