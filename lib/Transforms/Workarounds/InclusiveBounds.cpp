//===- InclusiveBounds.cpp - Loops up to and including a bound ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// In C a counter does not wrap, so Clang's `i <= n` reaches a device as a loop
// with a plain trip count. PTX makes no such promise, and the loop vectoriser
// of Intel's CPU runtime then runs one vector too many of
//
//   for (i = 0; i <= n; ++i) sum += a[i];
//
// No loop control turns that vectoriser off. So a test of whether a counter has
// passed a bound becomes arithmetic, in which no optimiser sees a bound:
//
//   i > n   ->   (n >> 1) - (i >> 1) - (i & ~n & 1) < 0
//
// The hard part is that the loop exists only after the device has optimised: a
// test may reach the exit by any branches, and in a debug build the counter is
// in memory or in a caller. So only the operands say which tests these are.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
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
} // namespace

/// Whether \p V may count the rounds of \p L or, without one, of a caller's
/// loop.
static bool mayCount(const Value *V, const Loop *L, unsigned Depth = 0) {
  const auto *I = dyn_cast<Instruction>(V);
  if (!I)
    return !L && isa<Argument>(V);
  if (L && !L->contains(I))
    return false;
  if (const auto *Load = dyn_cast<LoadInst>(I))
    return Load->getPointerAddressSpace() == spirv::Private;
  if (const auto *Call = dyn_cast<CallInst>(I))
    return Call->getCalledFunction() &&
           !Call->getCalledFunction()->isDeclaration();
  if (isa<PHINode, ExtractValueInst, ExtractElementInst>(I) || Depth == 4)
    return true;
  return isa<BinaryOperator, CastInst, FreezeInst, SelectInst>(I) &&
         any_of(I->operand_values(), [&](const Value *Operand) {
           return mayCount(Operand, L, Depth + 1);
         });
}

/// Whether \p V is a loop's own variable, or a constant away from one.
static bool isStepped(const Value *V, const LoopInfo &Loops, const Loop &L) {
  const auto *I = dyn_cast<Instruction>(V);
  if (I && (I->isCast() || (I->getOpcode() == Instruction::Add &&
                            isa<Constant>(I->getOperand(1)))))
    I = dyn_cast<Instruction>(I->getOperand(0));
  return isa_and_nonnull<PHINode>(I) && L.contains(I) &&
         Loops.isLoopHeader(I->getParent()) &&
         !cast<PHINode>(I)->hasConstantValue();
}

static bool mayTestBound(const ICmpInst &Test, const LoopInfo &Loops) {
  Type *Ty = Test.getOperand(0)->getType();
  if (!Test.isRelational() || !Ty->isIntegerTy() || Ty->isIntegerTy(1) ||
      any_of(Test.operand_values(), IsaPred<Constant>))
    return false;
  StrictOrder Order(Test);
  for (const Loop *L = Loops.getLoopFor(Test.getParent()); L;
       L = L->getParentLoop()) {
    // As in `i < n`. What varies in this loop is no bound of any around it.
    if (isStepped(Order.Less, Loops, *L))
      return false;
    if (mayCount(Order.Greater, L))
      return true;
  }
  return !isKernel(*Test.getFunction()) && mayCount(Order.Greater, nullptr);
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
  SmallVector<ICmpInst *> Bounds;
  for (Instruction &I : instructions(F))
    if (auto *Test = dyn_cast<ICmpInst>(&I); Test && mayTestBound(*Test, Loops))
      Bounds.push_back(Test);
  for (ICmpInst *Test : Bounds)
    hideBound(*Test);
  return !Bounds.empty();
}

bool InclusiveBoundsPass::lower(Module &M, ModuleAnalysisManager &AM) {
  if (!Options.Device.has(Quirk::InclusiveBounds))
    return false;
  preserveCFG();
  bool Changed = false;
  auto &FAM = AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  for (Function &F : M)
    if (F.size() > 1)
      Changed |= hideBounds(F, FAM.getResult<LoopAnalysis>(F));
  return Changed;
}
