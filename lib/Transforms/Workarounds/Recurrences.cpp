//===- Recurrences.cpp - Loops that read what they wrote ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The loop vectoriser of Intel's CPU runtime sees that a few turns of
//
//   for (i = 0; i < n; ++i) a[i + 4] = a[i];
//
// may run at once, and then runs 16. It is right where the distance is unknown,
// because it tests that before the loop. So a store that may be such a distance
// from another access is moved by a zero that no compiler can see is one.
//
// Addresses are compared in their low 32 bits. That sees through the widening
// of an index, as the vectoriser does by assuming that it does not wrap.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

/// No vector holds more turns than this.
static constexpr int64_t MaxTurns = 64;

namespace {
/// An access at `Base + Start + Offset` in the first turn of its loop.
struct Access {
  Instruction *I;
  const SCEV *Base, *Start;
  int64_t Offset;
};
/// Accesses that move by the same step, and might be to the same object.
using Family = SmallVector<Access>;
using Stores = SmallVector<StoreInst *>;
} // namespace

static int64_t constantTerm(const SCEV *Sum) {
  if (auto *Outer = dyn_cast<SCEVAddRecExpr>(Sum))
    return constantTerm(Outer->getStart());
  if (auto *Add = dyn_cast<SCEVAddExpr>(Sum))
    Sum = Add->getOperand(0);
  auto *Term = dyn_cast<SCEVConstant>(Sum);
  return Term ? Term->getAPInt().getSExtValue() : 0;
}

/// Adds the stores that meet another access from 2 to `MaxTurns` turns away.
static void findNear(const Family &Members, int64_t Step, Stores &Found) {
  DenseMap<const SCEV *, SmallVector<int64_t>> Offsets;
  for (const Access &A : Members)
    Offsets[A.Start].push_back(A.Offset);
  for (auto &Each : Offsets)
    sort(Each.second);
  for (const Access &A : Members) {
    auto HasBetween = [&](int64_t Low, int64_t High) {
      ArrayRef<int64_t> All = Offsets[A.Start];
      return upper_bound(All, A.Offset + Low) <
             lower_bound(All, A.Offset + High);
    };
    if (isa<StoreInst>(A.I) && (HasBetween(Step, MaxTurns * Step) ||
                                HasBetween(-MaxTurns * Step, -Step)))
      Found.push_back(cast<StoreInst>(A.I));
  }
}

/// Adds every store, unless all the accesses are to one place.
static void findApart(const Family &Members, Stores &Found) {
  if (all_equal(map_range(Members, [](const Access &A) {
        return std::tuple(A.Base, A.Start, A.Offset);
      })))
    return;
  for (const Access &A : Members)
    if (auto *Store = dyn_cast<StoreInst>(A.I))
      Found.push_back(Store);
}

static void findRecurrences(const Loop &L, ArrayRef<Instruction *> Accesses,
                            ScalarEvolution &SE, Stores &Found) {
  // Any two parameters may prove to be a constant apart, once it is inlined.
  bool MayBeInlined = !isKernel(*L.getHeader()->getParent());
  Type *Low = Type::getInt32Ty(SE.getContext());
  MapVector<std::pair<const SCEV *, const SCEV *>, Family> Families;
  for (Instruction *I : Accesses) {
    const SCEV *Address = SE.getSCEV(getLoadStorePointerOperand(I));
    const SCEV *Base = SE.getPointerBase(Address);
    auto *Walk = dyn_cast<SCEVAddRecExpr>(
        SE.getTruncateOrNoop(SE.removePointerBase(Address), Low));
    if (!Walk || Walk->getLoop() != &L || !Walk->isAffine())
      continue;
    int64_t Offset = constantTerm(Walk);
    const SCEV *Start = SE.getMinusSCEV(
        Walk->getStart(), SE.getConstant(Low, Offset, /*isSigned=*/true));
    Families[{Walk->getOperand(1), MayBeInlined ? nullptr : Base}].push_back(
        {I, Base, Start, Offset});
  }
  for (auto &[Key, Members] : Families) {
    // The vectoriser tries a step that it does not know as one element.
    if (auto *Step = dyn_cast<SCEVConstant>(Key.first); Step && !MayBeInlined)
      findNear(Members, std::abs(Step->getAPInt().getSExtValue()), Found);
    else
      findApart(Members, Found);
  }
}

static Stores findRecurrences(Function &F, FunctionAnalysisManager &FAM) {
  const LoopInfo &Loops = FAM.getResult<LoopAnalysis>(F);
  MapVector<const Loop *, SmallVector<Instruction *>> Accesses;
  SmallPtrSet<const Loop *, 4> WithBarriers;
  for (BasicBlock &Block : F)
    if (const Loop *L = Loops.getLoopFor(&Block))
      for (Instruction &I : Block) {
        if (isa<LoadInst, StoreInst>(I))
          Accesses[L].push_back(&I);
        else if (spirv::isBarrier(I))
          WithBarriers.insert(L);
      }
  Stores Found;
  for (auto &[L, Own] : Accesses)
    if (Own.size() > 1 && any_of(Own, IsaPred<StoreInst>) &&
        !WithBarriers.contains(L))
      findRecurrences(*L, Own, FAM.getResult<ScalarEvolutionAnalysis>(F),
                      Found);
  return Found;
}

static void hideDistances(Function &F, ArrayRef<StoreInst *> Found) {
  IRBuilder<> Entry(F.getEntryBlock().getTerminator());
  Value *Zero =
      Entry.CreateAShr(spirv::readBuiltin(Entry, "NumWorkgroups", 0U), 32);
  // Each has its own multiple, since stores depend on each other too.
  for (auto [Index, Store] : enumerate(Found)) {
    Use &Address = Store->getOperandUse(StoreInst::getPointerOperandIndex());
    Value *Own = Entry.CreateMul(Zero, Entry.getInt64(Index + 1));
    Address = IRBuilder<>(Store).CreatePtrAdd(Address, Own);
  }
}

bool RecurrencesPass::lower(Module &M, ModuleAnalysisManager &AM) {
  if (!Options.Device.has(Quirk::Recurrences))
    return false;
  auto &FAM = AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  preserveCFG();
  bool Changed = false;
  for (Function &F : M) {
    if (F.size() < 2)
      continue;
    if (Stores Found = findRecurrences(F, FAM); !Found.empty()) {
      hideDistances(F, Found);
      Changed = true;
    }
  }
  return Changed;
}
