//===- WrappedCounters.cpp - Counters that start below zero ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Where an unsigned counter has an unknown start, Mesa unrolls its loop as
// often as a start of zero would need. That is a turn too few if the first step
// wraps, as it does in what LLVM makes of `for (i = tid; i < 256; i += 32)`:
//
//   i = tid - 32;  do { ...; i += 32; } while (i < 224);
//
// All of Mesa's drivers share that optimiser. So the bound of a counter that is
// tested after its step becomes a sum with a zero that Mesa cannot see is one.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

static bool isCounterWithUnknownStart(const Value *V, const LoopInfo &Loops) {
  const auto *Phi = dyn_cast<PHINode>(V);
  if (!Phi || !Loops.isLoopHeader(Phi->getParent()))
    return false;
  const BasicBlock *Before =
      Loops.getLoopFor(Phi->getParent())->getLoopPredecessor();
  return !Before || !isa<ConstantInt>(Phi->getIncomingValueForBlock(Before));
}

static bool mayBeSteppedCounter(const Value *V, const LoopInfo &Loops) {
  // A debug build has its counters in memory, until Mesa takes them out.
  if (const auto *Load = dyn_cast<LoadInst>(V))
    return Load->getPointerAddressSpace() == spirv::Private;
  const auto *Step = dyn_cast<BinaryOperator>(V);
  // A counter that is halved, as in a reduction, cannot wrap.
  if (!Step || Step->getOpcode() == Instruction::LShr)
    return false;
  return any_of(Step->operand_values(), [&](const Value *Operand) {
    return isCounterWithUnknownStart(Operand, Loops) ||
           (isa<LoadInst>(Operand) && mayBeSteppedCounter(Operand, Loops));
  });
}

/// Any bound counts, since one that is no constant yet may be once inlined.
static Use *findBound(Instruction &I, const LoopInfo &Loops) {
  auto *Test = dyn_cast<ICmpInst>(&I);
  if (!Test || !Test->isUnsigned() ||
      !Test->getOperand(0)->getType()->isIntegerTy())
    return nullptr;
  const Loop *L = Loops.getLoopFor(Test->getParent());
  for (unsigned Side : {0, 1})
    if (L && !L->isLoopInvariant(Test->getOperand(Side)) &&
        mayBeSteppedCounter(Test->getOperand(Side), Loops))
      return &Test->getOperandUse(1 - Side);
  return nullptr;
}

static bool hideBounds(Function &F, const LoopInfo &Loops) {
  SmallVector<Use *> Bounds;
  for (Instruction &I : instructions(F))
    if (Use *Bound = findBound(I, Loops))
      Bounds.push_back(Bound);
  for (Use *Bound : Bounds) {
    IRBuilder<> B(cast<Instruction>(Bound->getUser()));
    Value *Zero = spirv::createOpaqueZero(B, Bound->get()->getType());
    Bound->set(B.CreateAdd(*Bound, Zero));
  }
  return !Bounds.empty();
}

bool WrappedCountersPass::lower(Module &M, ModuleAnalysisManager &AM) {
  if (!Options.Device.has(Quirk::WrappedCounters))
    return false;
  preserveCFG();
  bool Changed = false;
  auto &FAM = AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  for (Function &F : M)
    if (F.size() > 1)
      Changed |= hideBounds(F, FAM.getResult<LoopAnalysis>(F));
  return Changed;
}
