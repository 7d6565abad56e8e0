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
// is repeated only because another thread has already moved on, and an
// address that only ever advances is never read twice.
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
#include "Meeting.h"
#include "Origin.h"
#include "Waits.h"
#include "ptx2spv/DeviceLib/Protocol.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Support/Reflection.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Addresses.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace ptx2spv;

static constexpr unsigned MaxDepth = 8;
/// What a call is given may be a counter and no address, and never come back.
static constexpr unsigned MaxSearchTurnsOfCall = 1 << 16;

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
  return (isa<FenceInst>(I) || isSleep(I)) &&
         !marks::InDeviceLib.isOn(*I.getFunction());
}

static bool loadsFromOthers(Instruction &I) {
  auto *Load = dyn_cast<LoadInst>(&I);
  return Load && originOf(Load->getPointerOperand()).In != Memory::Own;
}

/// Whether \p I is an atomic that may give another value each time by itself,
/// as one that takes work from a queue does.
static bool counts(Instruction &I) {
  auto *Update = dyn_cast<AtomicRMWInst>(&I);
  if (!Update)
    return isa<AtomicCmpXchgInst>(I) && marks::Retry.isOn(I);
  return is_contained({AtomicRMWInst::Add, AtomicRMWInst::Sub},
                      Update->getOperation()) &&
         !match(Update->getValOperand(), m_Zero());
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
      : Matches(Matches),
        Functions(functionsReaching(make_filter_range(
            Candidates, [&](Instruction *I) { return Matches(*I); }))) {}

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
  Activity Watching, Refreshing, Loading, Waiting, WatchingOtherBlocks;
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
         (marks::Retry.isOn(*Exchange) || expectsLatest(*Exchange, Loop));
}

static bool waitsForBlock(Instruction &I) {
  std::optional<Meeting> M = Meeting::match(I);
  return M && M->isBlockBarrier();
}

/// Whether \p Loop can go round without a retry. Unless it is \p ForGrid, it
/// must pass no barrier either, which would let the block's other threads run.
static bool canSpin(const Cycle &Loop, bool ForGrid) {
  SmallSetVector<BasicBlock *, 16> Reached;
  Reached.insert(Loop.getHeader());
  for (size_t I = 0; I != Reached.size(); ++I) {
    BasicBlock *BB = Reached[I];
    if (!ForGrid && any_of(*BB, waitsForBlock))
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

static bool isComputedIn(Value *V, const Cycle &Loop) {
  auto *I = dyn_cast<Instruction>(V);
  return I && Loop.contains(I->getParent());
}

/// The constant that every way round \p Loop adds to \p Phi, if there is one.
static std::optional<uint64_t> stepOfPhi(PHINode &Phi, const Cycle &Loop) {
  if (Phi.getParent() != Loop.getHeader() || !Loop.isReducible())
    return std::nullopt;
  Value *Next = nullptr;
  for (Use &U : Phi.incoming_values())
    if (Loop.contains(Phi.getIncomingBlock(U))) {
      if (Next && Next != U)
        return std::nullopt;
      Next = U;
    }
  if (Phi.getType()->isPointerTy())
    return Next->getPointerOffsetFrom(&Phi, Phi.getDataLayout());
  const APInt *Step = nullptr;
  if (match(Next, m_c_Add(m_Specific(&Phi), m_APInt(Step))))
    return Step->trySExtValue();
  return std::nullopt;
}

/// The constant by which \p V grows in each turn of \p Loop, if there is one.
static std::optional<uint64_t> stepOf(Value *V, const Cycle &Loop,
                                      unsigned Depth = 0) {
  if (!isComputedIn(V, Loop))
    return 0;
  auto &I = *cast<Instruction>(V);
  Type *Ty = I.getType();
  // A narrow counter soon wraps.
  if (Depth == MaxDepth ||
      !(Ty->isPointerTy() || Ty->isIntegerTy(32) || Ty->isIntegerTy(64)))
    return std::nullopt;
  if (auto *Phi = dyn_cast<PHINode>(&I))
    return stepOfPhi(*Phi, Loop);
  auto Term = [&](unsigned Index, uint64_t Scale) -> std::optional<uint64_t> {
    std::optional<uint64_t> Step = stepOf(I.getOperand(Index), Loop, Depth + 1);
    return Step ? std::optional(*Step * Scale) : std::nullopt;
  };
  auto Sum = [&](uint64_t Scale) -> std::optional<uint64_t> {
    std::optional<uint64_t> A = Term(0, 1), B = Term(1, Scale);
    return A && B ? std::optional(*A + *B) : std::nullopt;
  };
  uint64_t C = 0;
  if (isa<ZExtInst, SExtInst, IntToPtrInst, PtrToIntInst, AddrSpaceCastInst>(I))
    return Term(0, 1);
  if (match(&I, m_Mul(m_Value(), m_ConstantInt(C))))
    return Term(0, C);
  if (match(&I, m_Shl(m_Value(), m_ConstantInt(C))) && C < 32)
    return Term(0, uint64_t(1) << C);
  if (I.getOpcode() == Instruction::Add)
    return Sum(1);
  auto *GEP = dyn_cast<GetElementPtrInst>(&I);
  if (GEP && GEP->getNumIndices() == 1)
    return Sum(I.getDataLayout()
                   .getTypeAllocSize(GEP->getSourceElementType())
                   .getKnownMinValue());
  return std::nullopt;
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

/// Whether a turn of \p Loop leaves something for the next, as a search does.
static bool carriesState(const Cycle &Loop) {
  return !Loop.getHeader()->phis().empty() ||
         any_of(Loop.blocks(), [](BasicBlock *BB) {
           return any_of(*BB, [](Instruction &I) {
             return isa<StoreInst>(I) || counts(I);
           });
         });
}

/// The operands of \p Watcher that may give it another address in each turn.
static SmallVector<Value *, 2> movingAddressesOf(Instruction &Watcher,
                                                 const Cycle &Loop) {
  SmallVector<Value *, 2> Addresses;
  if (auto *Call = dyn_cast<CallInst>(&Watcher))
    append_range(Addresses, Call->args());
  else if (Value *Address = addressOf(Watcher))
    Addresses.push_back(Address);
  erase_if(Addresses, [&](Value *V) {
    return !(V->getType()->isPointerTy() || V->getType()->isIntegerTy(64)) ||
           stepOf(V, Loop) == uint64_t(0) || originOf(V).In == Memory::Own;
  });
  return Addresses;
}

/// The last block that each whole turn of \p Loop passes.
static BasicBlock *endOfTurn(const Cycle &Loop,
                             const DominatorTree &Dominators) {
  BasicBlock *End = nullptr;
  for (BasicBlock *From : predecessors(Loop.getHeader()))
    if (Loop.contains(From))
      End = End ? Dominators.findNearestCommonDominator(End, From) : From;
  return End;
}

/// Makes \p Yield say that the loop is searching, until \p Watchers come back
/// to where they have been. As in Brent's way to find a cycle, it keeps the
/// addresses of turns 0, 1, 2, 4 and so on, one at a time.
static void trackSearch(const Meeting &Yield, const Cycle &Loop,
                        ArrayRef<Instruction *> Watchers,
                        const DominatorTree &Dominators) {
  if (!Loop.isReducible())
    return;
  BasicBlock *Header = Loop.getHeader();
  BasicBlock *End = endOfTurn(Loop, Dominators);
  IRBuilder<> B(End->getTerminator());
  Value *Hash = nullptr;
  bool HasCall = false;
  for (Instruction *Watcher : Watchers) {
    if (!Dominators.dominates(Watcher->getParent(), End))
      continue;
    for (Value *Address : movingAddressesOf(*Watcher, Loop)) {
      Value *Bits = B.CreateBitOrPointerCast(Address, B.getInt64Ty());
      Hash = Hash ? B.CreateAdd(B.CreateMul(Hash, B.getInt64(1'000'003)), Bits)
                  : Bits;
      HasCall |= isa<CallInst>(Watcher);
    }
  }
  if (!Hash)
    return;

  IRBuilder<> Top(Header, Header->begin());
  PHINode *Searching = Top.CreatePHI(B.getInt1Ty(), 2, "searching");
  PHINode *Turns = Top.CreatePHI(B.getInt32Ty(), 2, "turns");
  PHINode *Kept = Top.CreatePHI(B.getInt64Ty(), 2, "kept");
  auto Carry = [&](PHINode *Phi, Value *First, Value *Next) {
    for (BasicBlock *From : predecessors(Header))
      Phi->addIncoming(Loop.contains(From) ? Next : First, From);
  };
  Value *GoesOn = B.CreateAnd(Searching, B.CreateICmpNE(Hash, Kept));
  if (HasCall)
    GoesOn = B.CreateAnd(
        GoesOn, B.CreateICmpULT(Turns, B.getInt32(MaxSearchTurnsOfCall)));
  Value *Keeps =
      B.CreateIsNull(B.CreateAnd(Turns, B.CreateSub(Turns, B.getInt32(1))));
  Carry(Searching, B.getTrue(), GoesOn);
  Carry(Turns, B.getInt32(0),
        B.CreateAdd(Turns, B.CreateZExt(GoesOn, B.getInt32Ty())));
  Carry(Kept, B.getInt64(-1), B.CreateSelect(Keeps, Hash, Kept));

  // A search that has moved and then looks twice may still end by itself.
  B.SetInsertPoint(Yield.Call);
  Value *HasMoved = B.CreateICmpUGT(Turns, B.getInt32(1));
  static_assert(turn::MayWork == 1);
  Yield.setOperand(
      B.CreateOr(Yield.operand(), B.CreateZExt(HasMoved, B.getInt32Ty())));
  Yield.setMembers(B.CreateZExt(Searching, B.getInt32Ty()));
}

/// Whether \p Watcher walks down an array in \p Loop or one around it, as the
/// look-back of a scan does from its block's place over the earlier ones.
static bool looksBack(Instruction &Watcher, const Cycle *Loop) {
  for (Value *Address = addressOf(Watcher); Address && Loop;
       Loop = Loop->getParentCycle())
    if (int32_t(stepOf(Address, *Loop).value_or(0)) < 0)
      return dependsOnBlock(Watcher);
  return false;
}

namespace {
/// Which other blocks the loops of one function may wait for.
struct BlockWaits {
  void add(const Cycle &Loop, const PostDominatorTree &PostDominators,
           SmallVector<Instruction *> Watchers, const Activities &Known);

  /// A scan's first look at an earlier block is often a loop of its own.
  bool isForAny() const { return AtFixedPlace || (AtOwnPlace && !LooksBack); }

  bool ForStarted = false, LooksBack = false;
  /// Whether a wait is for a word that depends on the block, or does not.
  bool AtOwnPlace = false, AtFixedPlace = false;
};
} // namespace

void BlockWaits::add(const Cycle &Loop, const PostDominatorTree &PostDominators,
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
  LooksBack |=
      any_of(Watchers, [&](Instruction *I) { return looksBack(*I, &Loop); });
  erase_if(Watchers, [&](Instruction *I) {
    return isOnLock(*I, Loop) || isSearch(*I, Loop) || endsSearch(*I, Loop);
  });
  if (Instruction *Poll =
          Watchers.empty() ? nullptr : findPoll(Loop, PostDominators, Watchers))
    (dependsOnBlock(*Poll) ? AtOwnPlace : AtFixedPlace) = true;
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
  PostDominatorTree PostDominators(F);
  while (!Worklist.empty()) {
    const Cycle &Loop = *Worklist.pop_back_val();
    append_range(Worklist, Loop.children());
    SmallVector<Instruction *> Watchers = findWatchers(Loop, Known);
    Instruction *Poll = findPoll(Loop, PostDominators, Watchers);
    if (!Poll || !canSpin(Loop, /*ForGrid=*/true))
      continue;
    Waits.add(Loop, PostDominators, Watchers, Known);
    if (!canSpin(Loop, /*ForGrid=*/Resident))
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
  SmallVector<Function *> ForStarted, ForAny;
  for (Function *F : Candidates) {
    // The device library is lock-free.
    if (!marks::InDeviceLib.isOn(*F))
      if (BlockWaits Waits = addYields(*F, Known, Options.Resident);
          Waits.ForStarted)
        (Waits.isForAny() ? ForAny : ForStarted).push_back(F);
    // A sleep may last no time at all.
    for (Instruction &I : make_early_inc_range(instructions(*F)))
      if (isSleep(I))
        I.eraseFromParent();
  }
  markKernelsReaching(ForStarted, WaitsForStartedBlocks);
  markKernelsReaching(ForAny, WaitsForAnyBlock);
  return true;
}
