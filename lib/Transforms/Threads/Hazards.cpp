//===- Hazards.cpp - Accesses whose order across lanes matters ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Two accesses are a hazard if one is volatile, one writes, and two lanes may
// reach the same bytes through them. A meeting under a divergent branch makes a
// kernel resumable, so the hard part is to leave out the other uses of
// `volatile`: flags, results for other blocks, a thread's own elements, and
// what a lock guards.
//
//===----------------------------------------------------------------------===//

#include "Hazards.h"
#include "Locks.h"
#include "ptx2spv/Import/CacheHints.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include <set>

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace ptx2spv;

static constexpr unsigned MaxDepth = 4;

/// What \p I accesses. A compare-exchange is left out, since it is written to
/// work in any order, and so is the device library.
static Origin accessedBy(Instruction &I) {
  if (Value *Address = getLoadStorePointerOperand(&I))
    return originOf(Address);
  if (auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return originOf(Update->getPointerOperand());
  auto *Call = dyn_cast<CallInst>(&I);
  Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (!Callee || !I.mayReadOrWriteMemory())
    return {Memory::Own};
  bool Reaches = !Callee->isDeclaration() && !isInDeviceLib(*Callee);
  if (isa<MemIntrinsic>(I))
    Reaches = any_of(Call->args(), [](Value *V) {
      return V->getType()->isPointerTy() && originOf(V).In != Memory::Own;
    });
  return {Reaches ? Memory::Unknown : Memory::Own};
}

static bool isVolatile(Instruction &I) {
  return I.isVolatile() && !I.isAtomic() && !isCacheHint(I);
}

bool ptx2spv::mayRelyOnLockstep(Instruction &I) {
  return isVolatile(I) && accessedBy(I).In != Memory::Own;
}

static bool mayBeShared(const Access &A, const Access &B) {
  return A.From.In != Memory::Global && B.From.In != Memory::Global;
}

/// Whether \p A and \p B may be a hazard, going only by what they are in.
static bool mayOverlap(const Access &A, const Access &B) {
  if (!(A.Writes || B.Writes) || !(A.IsVolatile || B.IsVolatile))
    return false;
  if (A.From.In != B.From.In && A.From.In != Memory::Unknown &&
      B.From.In != Memory::Unknown)
    return false;
  const Value *X = A.From.Object, *Y = B.From.Object;
  if (mayBeShared(A, B))
    return !X || !Y || X == Y;
  if (A.I->isAtomic() || B.I->isAtomic())
    return false;
  if (X && X == Y)
    return true;
  if (!A.IsVolatile || !B.IsVolatile)
    return false;
  // Two parameters are one buffer where the caller works in place.
  return !X || !Y ||
         (isa<Argument>(X) && isa<Argument>(Y) && A.Writes != B.Writes &&
          (A.IsUpdate || B.IsUpdate));
}

static bool isOnlyTested(const Value *V, unsigned Depth = 0) {
  return isa<CmpInst>(V) ||
         (Depth < MaxDepth && isa<LoadInst, CastInst, BinaryOperator>(V) &&
          all_of(
              V->users(),
              [&](const User *U) { return isOnlyTested(U, Depth + 1); }));
}

/// The instructions that use what the volatile loads of \p F give.
static SetVector<Value *> findFed(Function &F) {
  SetVector<Value *> Fed;
  for (Instruction &I : instructions(F))
    if (isa<LoadInst>(I) && isVolatile(I))
      Fed.insert(&I);
  for (size_t I = 0; I != Fed.size(); ++I)
    Fed.insert(Fed[I]->user_begin(), Fed[I]->user_end());
  return Fed;
}

void Hazards::collect(Function &F) {
  SetVector<Value *> Fed = findFed(F);
  std::vector<Access> All;
  // One access of each kind keeps the comparison of all with all small.
  std::vector<Access> Samples;
  std::set<std::tuple<Memory, const Value *, bool, bool, bool, bool>> Kinds;
  for (Instruction &I : instructions(F)) {
    Origin From = accessedBy(I);
    if (From.In == Memory::Own)
      continue;
    if (From.In == Memory::Unknown && !Uses.HasShared)
      From.In = Memory::Global;
    bool Writes = !isa<LoadInst>(I) && I.mayWriteToMemory();
    Access A{&I, From, Writes, isVolatile(I), Writes && Fed.contains(&I)};
    All.push_back(A);
    if (Kinds
            .emplace(From.In, From.Object, Writes, A.IsVolatile, A.IsUpdate,
                     I.isAtomic())
            .second)
      Samples.push_back(A);
  }

  for (Access &A : All) {
    if (none_of(Samples, [&](const Access &B) { return mayOverlap(A, B); }))
      continue;
    if (Value *Address = getLoadStorePointerOperand(A.I)) {
      A.Address = Sums.of(Address);
      A.IsUniform = Sums.isUniform(Address);
      A.IsFlag = A.IsUniform && A.From.In == Memory::Global &&
                 (A.Writes ? !A.IsUpdate : isOnlyTested(A.I));
    }
    Accesses.try_emplace(A.I, A);
  }
}

/// The lane for which \p Condition is \p Holds, if there is only one.
std::optional<LaneSum> Hazards::leaderIf(Value *Condition, bool Holds,
                                         unsigned Depth) const {
  Value *X = nullptr;
  Value *Y = nullptr;
  if (Depth > MaxDepth)
    return std::nullopt;
  if (match(Condition, m_Not(m_Value(X))))
    return leaderIf(X, !Holds, Depth + 1);
  if (Holds ? match(Condition, m_LogicalAnd(m_Value(X), m_Value(Y)))
            : match(Condition, m_LogicalOr(m_Value(X), m_Value(Y)))) {
    std::optional<LaneSum> Leader = leaderIf(X, Holds, Depth + 1);
    return Leader ? Leader : leaderIf(Y, Holds, Depth + 1);
  }

  ICmpInst::Predicate P = {};
  uint64_t Number = 0;
  if (!match(Condition, m_ICmp(P, m_Value(X), m_ConstantInt(Number))) ||
      P != (Holds ? ICmpInst::ICMP_EQ : ICmpInst::ICMP_NE))
    return std::nullopt;
  // Compilers turn `x == 0 && y == 0` into `(x | y) == 0`.
  Value *Rest = nullptr;
  std::optional<LaneSum> Leader = Sums.of(X);
  if (!Leader && !Number && match(X, m_Or(m_Value(Y), m_Value(Rest))))
    Leader = Sums.of(Y) ? Sums.of(Y) : Sums.of(Rest);
  if (!Leader || Leader->Turns)
    return std::nullopt;
  Leader->Offset -= Number;
  return Leader;
}

void Hazards::findLeaders(const DominatorTree &Dominators) {
  DenseMap<const BasicBlock *, std::optional<LaneSum>> Leaders;
  for (const DomTreeNode *Node : depth_first(Dominators.getRootNode())) {
    BasicBlock *BB = Node->getBlock();
    std::optional<LaneSum> Leader;
    if (Node->getIDom()) {
      BasicBlock *From = Node->getIDom()->getBlock();
      auto *Branch = dyn_cast<BranchInst>(From->getTerminator());
      Leader = Leaders.lookup(From);
      if (!Leader && Branch && Branch->isConditional() &&
          is_contained(Branch->successors(), BB) &&
          Dominators.dominates(BasicBlockEdge(From, BB), BB))
        Leader =
            leaderIf(Branch->getCondition(), Branch->getSuccessor(0) == BB);
    }
    Leaders[BB] = Leader;
  }
  for (auto &[I, A] : Accesses)
    A.Leader = Leaders.lookup(I->getParent());
}

Hazards::Hazards(Function &F, Reach Uses, const BlockDivergence &Divergence,
                 const DominatorTree &Dominators,
                 const PostDominatorTree &PostDominators,
                 const CycleInfo &Loops)
    : Uses(Uses), Loops(Loops), Sums(Divergence, Loops, F.getDataLayout()) {
  collect(F);
  findLeaders(Dominators);
  CriticalSections Critical(F, Dominators, PostDominators);
  for (auto &[I, A] : Accesses)
    A.HoldsLock = Critical.contain(*I);
}

const Access *Hazards::find(const Instruction &I) const {
  auto Found = Accesses.find(&I);
  return Found == Accesses.end() ? nullptr : &Found->second;
}

/// Whether only one lane makes both, or each keeps to an element of its own.
bool Hazards::stayInOneLane(const Access &A, const Access &B,
                            bool InEarlierTurn) const {
  if (A.Leader && A.Leader == B.Leader &&
      (!Uses.HasRows || (A.IsUniform && B.IsUniform)))
    return true;
  if (Uses.HasRows || !A.Address || !B.Address ||
      A.Address->Stride != B.Address->Stride ||
      A.Address->Terms != B.Address->Terms)
    return false;
  if (A.Address->Turns &&
      (InEarlierTurn ||
       Loops.getCycle(A.I->getParent()) != Loops.getCycle(B.I->getParent())))
    return false;
  auto Start = [](const Access &X) { return int64_t(X.Address->Offset); };
  auto End = [](const Access &X) {
    return int64_t(X.Address->Offset + X.I->getDataLayout().getTypeStoreSize(
                                           getLoadStoreType(X.I)));
  };
  return uint64_t(std::max(End(A), End(B))) - std::min(Start(A), Start(B)) <=
         A.Address->Stride;
}

/// The constant that \p A stores, if any.
static Constant *constantIn(const Access &A) {
  auto *Store = dyn_cast<StoreInst>(A.I);
  return Store ? dyn_cast<Constant>(Store->getValueOperand()) : nullptr;
}

Hazard Hazards::between(const Access &Earlier, const Access &Later,
                        bool InEarlierTurn) const {
  bool StoreAlike =
      constantIn(Later) && constantIn(Later) == constantIn(Earlier);
  if (StoreAlike || (Earlier.HoldsLock && Later.HoldsLock) ||
      !mayOverlap(Earlier, Later) ||
      stayInOneLane(Earlier, Later, InEarlierTurn))
    return Hazard::None;
  if (mayBeShared(Earlier, Later))
    return Hazard::BetweenLanes;

  // Results, and then the flag that says so.
  if (Earlier.Writes && Later.Writes && Later.IsFlag &&
      (!Later.From.Object || !Earlier.From.Object))
    return Hazard::OnFlag;
  // A word that is set and then read, or set to something else, is no flag.
  if (Earlier.IsVolatile && Earlier.Writes && Later.IsVolatile &&
      !InEarlierTurn)
    return Hazard::BetweenLanes;
  bool OnlyFlags = (Earlier.IsFlag || !Earlier.IsVolatile) &&
                   (Later.IsFlag || !Later.IsVolatile);
  return OnlyFlags ? Hazard::OnFlag : Hazard::BetweenLanes;
}
