//===- Hazards.cpp - Accesses whose order across lanes matters ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Two accesses are a hazard if one is volatile, one writes, and two lanes may
// reach the same bytes through them. A meeting under a divergent branch makes a
// kernel resumable, but only a proof may rule one out: an unknown case costs
// speed.
//
//===----------------------------------------------------------------------===//

#include "Hazards.h"
#include "Locks.h"
#include "ptx2spv/IR/LLVMVersion.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/Transforms/Utils/Addresses.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/Failures.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace ptx2spv;

static constexpr unsigned MaxDepth = 4;

static Origin accessedBy(Instruction &I) {
  if (Value *Address = addressOf(I))
    return originOf(Address);
  auto *Call = dyn_cast<CallInst>(&I);
  Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (!Callee || !I.mayReadOrWriteMemory() || isMeeting(I) || isPartOfCheck(I))
    return {Memory::Own};
  // These reach the program's memory only through their arguments.
  bool IsBuiltIn = Callee->isIntrinsic() || marks::InDeviceLib.isOn(*Callee) ||
                   !spirv::builtinName(*Callee).empty();
  bool Reaches = !IsBuiltIn || any_of(Call->args(), [](Value *V) {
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

/// Whether \p A and \p B may be a hazard, going only by what they are in.
static bool mayConflict(const Access &A, const Access &B) {
  const Origin &X = A.From, &Y = B.From;
  return (A.Writes || B.Writes) && (A.IsVolatile || B.IsVolatile) &&
         (X.In == Y.In || X.In == Memory::Unknown || Y.In == Memory::Unknown) &&
         (X.Variable == Y.Variable || !X.Variable || !Y.Variable);
}

namespace {
/// One access of each kind, which spares comparing all with all.
class Samples {
public:
  void add(const Access &A) {
    auto Kind = [](const Access &X) {
      return std::tuple(X.From.In, X.Writes, X.IsVolatile);
    };
    if (none_of(Kept, [&](const Access &B) { return Kind(A) == Kind(B); }))
      Kept.push_back(A);
  }
  bool mayConflictWith(const Access &A) const {
    return any_of(Kept, [&](const Access &B) { return mayConflict(A, B); });
  }

private:
  std::vector<Access> Kept;
};
} // namespace

void Hazards::collect(Function &Kernel) {
  std::vector<Access> All;
  Samples Anywhere;
  DenseMap<const Value *, Samples> InVariable;
  for (Instruction &I : instructions(Kernel)) {
    Origin From = accessedBy(I);
    if (From.In == Memory::Own)
      continue;
    bool Writes = !isa<LoadInst>(I) && I.mayWriteToMemory();
    All.push_back({&I, From, Writes, isVolatile(I)});
    Anywhere.add(All.back());
    InVariable[From.Variable].add(All.back());
  }

  for (Access &A : All) {
    if (A.From.Variable ? !InVariable[A.From.Variable].mayConflictWith(A) &&
                              !InVariable[nullptr].mayConflictWith(A)
                        : !Anywhere.mayConflictWith(A))
      continue;
    if (Value *Address = addressOf(*A.I))
      A.Address = Sums.of(Address);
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

  MatchedPredicate P = {};
  uint64_t Number = 0;
  if (!match(Condition, m_ICmp(P, m_Value(X), m_ConstantInt(Number))) ||
      P != (Holds ? ICmpInst::ICMP_EQ : ICmpInst::ICMP_NE))
    return std::nullopt;
  std::optional<LaneSum> Leader = Sums.of(X);
  if (!Leader || Leader->Stride != 1 || Leader->Turns)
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

Hazards::Hazards(Function &Kernel, const BlockDivergence &Divergence,
                 const DominatorTree &Dominators, const CycleInfo &Loops)
    : Loops(Loops), Sums(Kernel, Divergence, Loops) {
  collect(Kernel);
  findLeaders(Dominators);
  CriticalSections Critical(Kernel, Dominators, Loops, Sums);
  for (auto &[I, A] : Accesses)
    A.Sections = Critical.around(*I);
}

const Access *Hazards::find(const Instruction &I) const {
  auto Found = Accesses.find(&I);
  return Found == Accesses.end() ? nullptr : &Found->second;
}

static uint64_t sizeOf(const Access &A) {
  return A.I->getDataLayout().getTypeStoreSize(accessedType(*A.I));
}

/// Whether their addresses show that no two lanes reach the same bytes.
bool Hazards::keepLanesApart(const Access &A, const Access &B,
                             bool InEarlierTurn) const {
  if (!A.Address || !B.Address || A.Address->Stride != B.Address->Stride ||
      A.Address->Terms != B.Address->Terms)
    return false;
  if (A.Address->Turns &&
      (InEarlierTurn ||
       Loops.getCycle(A.I->getParent()) != Loops.getCycle(B.I->getParent())))
    return false;
  uint64_t AToB = B.Address->Offset - A.Address->Offset;
  if (int64_t(AToB) < 0)
    return int64_t(-AToB) > 0 && keepLanesApart(B, A, InEarlierTurn);
  if (!A.Address->Stride)
    return sizeOf(A) <= AToB;
  return std::max(sizeOf(A), AToB + sizeOf(B)) <= A.Address->Stride;
}

/// The constant that \p A stores, if any.
static Constant *constantIn(const Access &A) {
  auto *Store = dyn_cast<StoreInst>(A.I);
  return Store ? dyn_cast<Constant>(Store->getValueOperand()) : nullptr;
}

bool Hazards::between(const Access &Earlier, const Access &Later,
                      bool InEarlierTurn) const {
  bool StoreAlike =
      constantIn(Later) && constantIn(Later) == constantIn(Earlier);
  bool ByOneLane = Later.Leader && Later.Leader == Earlier.Leader;
  return mayConflict(Earlier, Later) && !StoreAlike && !ByOneLane &&
         !(Earlier.Sections & Later.Sections) &&
         !keepLanesApart(Earlier, Later, InEarlierTurn);
}
