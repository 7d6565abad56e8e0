//===- Loops.cpp - Loops that devices compile right -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each loop gets one entry again, since resuming a thread jumps into loops. A
// device's optimiser would undo that, by sending each edge straight to where
// the new header sends it, and PoCL then crashes. So the header's choice is
// mixed with a `false` that no compiler can see is one.
//
// In C a counter does not wrap, so Clang's `i <= n` reaches a device as a loop
// with a plain trip count. PTX makes no such promise, and the loop vectoriser
// of Intel's CPU runtime (2025.3) then runs one vector too many of
//
//   for (i = 0; i <= n; ++i) sum += a[i];
//
// No loop control turns that vectoriser off. So a comparison that may end a
// loop in this way becomes arithmetic, in which no optimiser sees a bound:
//
//   i > n   ->   (n >> 1) - (i >> 1) - (i & ~n & 1) < 0
//
// The hard part is a debug build, whose counters and conditions pass through
// memory and calls until the device's compiler puts the loop together. There
// any comparison that is stored or returned may be the one.
//
//===----------------------------------------------------------------------===//

#include "Legalize.h"
#include "Passes.h"
#include "ptx2spv/Transforms/Builtins.h"
#include "ptx2spv/Transforms/Reducible.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace ptx2spv;

namespace {
/// `Greater > Less`, or its negation.
struct StrictOrder {
  explicit StrictOrder(const ICmpInst &Test)
      : Greater(Test.getOperand(0)), Less(Test.getOperand(1)),
        IsNegated(Test.isNonStrictPredicate()) {
    if (!ICmpInst::isGT(IsNegated ? Test.getInversePredicate()
                                  : Test.getPredicate()))
      std::swap(Greater, Less);
  }

  Value *Greater, *Less;
  bool IsNegated;
};

/// Finds the comparisons that may end a loop once a counter passes a bound.
class BoundFinder {
public:
  /// \p Condition may end \p L, or an unknown loop, when it is \p Truth.
  void trace(Value *Condition, const Loop *L, bool Truth);
  void traceEither(Value *Condition) {
    trace(Condition, nullptr, true);
    trace(Condition, nullptr, false);
  }
  ArrayRef<ICmpInst *> bounds() const { return Bounds.getArrayRef(); }

private:
  using Step = PointerIntPair<Value *, 1, bool>;
  void visit(Instruction &I, const Loop *L, bool Truth);

  SmallVector<Step> Pending;
  DenseSet<std::pair<Step, const Loop *>> Seen;
  SetVector<ICmpInst *> Bounds;
};
} // namespace

void BoundFinder::visit(Instruction &I, const Loop *L, bool Truth) {
  auto FollowEither = [&](Value *V) {
    Pending.append({Step(V, true), Step(V, false)});
  };
  Value *X = nullptr;
  if (auto *Test = dyn_cast<ICmpInst>(&I)) {
    StrictOrder Order(*Test);
    if (any_of(I.operand_values(), IsaPred<Constant>))
      for_each(I.operand_values(), FollowEither);
    else if (Test->isRelational() && Truth != Order.IsNegated &&
             Order.Less->getType()->isIntegerTy() &&
             Order.Less->getType()->getIntegerBitWidth() > 1 &&
             !(L && L->isLoopInvariant(Order.Greater)))
      Bounds.insert(Test);
  } else if (match(&I, m_Select(m_Value(X), m_Constant(), m_Constant())) ||
             match(&I, m_Select(m_Value(X), m_Zero(), m_Value()))) {
    FollowEither(X);
    Pending.emplace_back(I.getOperand(2), Truth);
  } else if (match(&I, m_Not(m_Value(X)))) {
    Pending.emplace_back(X, !Truth);
  } else if (I.getOpcode() == Instruction::Xor) {
    for_each(I.operand_values(), FollowEither);
  } else if (I.isBitwiseLogicOp() ||
             isa<PHINode, ZExtInst, SExtInst, TruncInst, FreezeInst>(I) ||
             (isa<SelectInst>(I) && I.getType()->isIntegerTy(1))) {
    for (Value *Operand : I.operand_values())
      Pending.emplace_back(Operand, Truth);
  }
}

void BoundFinder::trace(Value *Condition, const Loop *L, bool Truth) {
  for (Pending.emplace_back(Condition, Truth); !Pending.empty();) {
    Step Next = Pending.pop_back_val();
    auto *I = dyn_cast<Instruction>(Next.getPointer());
    if (I && I->getType()->isIntegerTy() && (!L || L->contains(I)) &&
        Seen.insert({Next, L}).second)
      visit(*I, L, Next.getInt());
  }
}

static void hideBound(ICmpInst &Test) {
  IRBuilder<> B(&Test);
  auto Half = [&](Value *V) {
    return Test.isSigned() ? B.CreateAShr(V, 1) : B.CreateLShr(V, 1);
  };
  StrictOrder Order(Test);
  Value *Borrow =
      B.CreateAnd(B.CreateAnd(Order.Greater, B.CreateNot(Order.Less)), 1);
  Value *Difference = Half(Order.Less);
  Difference = B.CreateSub(Difference, Half(Order.Greater));
  Difference = B.CreateSub(Difference, Borrow);
  replaceInstruction(Test, Order.IsNegated ? B.CreateIsNotNeg(Difference)
                                           : B.CreateIsNeg(Difference));
}

static bool hideBounds(Function &F, const LoopInfo &Loops) {
  BoundFinder Finder;
  for (BasicBlock &Block : F) {
    for (Instruction &I : Block) {
      auto *Store = dyn_cast<StoreInst>(&I);
      if (Store ? Store->getPointerAddressSpace() == spirv::Private
                : isa<ReturnInst>(I) && I.getNumOperands())
        Finder.traceEither(I.getOperand(0));
    }
    const Loop *L = Loops.getLoopFor(&Block);
    auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
    if (L && Branch && L->isLoopExiting(&Block))
      Finder.trace(Branch->getCondition(), L,
                   !L->contains(Branch->getSuccessor(0)));
  }
  for (ICmpInst *Test : Finder.bounds())
    hideBound(*Test);
  return !Finder.bounds().empty();
}

static bool hideEntries(Function &F, const LoopInfo &Loops) {
  Value *False = nullptr;
  for (const Loop *L : Loops.getLoopsInPreorder()) {
    BasicBlock *Header = L->getHeader();
    auto *Branch = dyn_cast<BranchInst>(Header->getTerminator());
    if (!Branch || Branch->isUnconditional() || L->isLoopExiting(Header))
      continue;
    auto *Choice = dyn_cast<PHINode>(Branch->getCondition());
    if (!Choice || Choice->getParent() != Header)
      continue;
    IRBuilder<> B(F.getEntryBlock().getTerminator());
    if (!False)
      False = B.CreateIsNull(spirv::readBuiltin(B, "NumWorkgroups", 0U));
    B.SetInsertPoint(Branch);
    Branch->setCondition(B.CreateXor(Choice, False));
  }
  return False;
}

bool LoopsPass::lower(Module &M, ModuleAnalysisManager &AM) {
  bool Changed = makeReducible(M, AM);
  auto &FAM = AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    const LoopInfo &Loops = FAM.getResult<LoopAnalysis>(F);
    Changed |= hideBounds(F, Loops);
    Changed |= hideEntries(F, Loops);
  }
  return Changed;
}
