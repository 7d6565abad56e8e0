//===- MaskedCounters.cpp - Loops that take bits of their counter ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// When Intel's CPU runtime vectorises
//
//   for (i = 0; i < n; ++i)
//     sum += a[i % 8 + i / 8 * 16] * b[i % 8 + i / 8 * 32];
//
// it may take `i / 8 * 16`, which it writes as `(i << 1) & -16`, to be 0 in all
// turns, as it is in the first vector of them. It may also leave another lane's
// bits in the upper half of an index that it knows to be small, and crash. So
// where bits of a counter are taken, a zero that no compiler can see is one
// hides both the counter and the range of the result:
//
//   i & 8   ->   ((i ^ zero) & 8) + zero
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Addresses.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace ptx2spv;

/// An index that is cut to more than this is not known to be small.
static constexpr uint64_t MaxMask = 1 << 12;

using ValueSet = SetVector<Value *>;

/// Whether \p Next is \p Phi plus what does not change in \p L.
static bool isStepFrom(PHINode &Phi, Value *Next, const Loop &L) {
  while (Next != &Phi) {
    auto *Sum = dyn_cast<BinaryOperator>(Next);
    if (!Sum || !L.contains(Sum) ||
        !is_contained({Instruction::Add, Instruction::Sub}, Sum->getOpcode()) ||
        none_of(Sum->operand_values(),
                [&](Value *V) { return L.isLoopInvariant(V); }))
      return false;
    Next = Sum->getOperand(L.isLoopInvariant(Sum->getOperand(0)));
  }
  return true;
}

static void findCounters(Function &F, const LoopInfo &Loops, ValueSet &Found) {
  for (Loop *L : Loops.getLoopsInPreorder()) {
    // A loop with a barrier is not vectorised.
    if (any_of(L->blocks(),
               [](BasicBlock *BB) { return any_of(*BB, spirv::isBarrier); }))
      continue;
    for (PHINode &Phi : L->getHeader()->phis())
      if (Phi.getType()->isIntegerTy() &&
          any_of(Phi.incoming_values(),
                 [&](Value *Next) { return isStepFrom(Phi, Next, *L); }))
        Found.insert(&Phi);
  }
  // A debug build keeps its counters, and its parameters, in memory.
  for (Instruction &I : instructions(F))
    if (isa<LoadInst>(I) && I.getType()->isIntegerTy() &&
        isa<AllocaInst>(splitAddress(addressOf(I), F.getDataLayout()).first))
      Found.insert(&I);
}

static bool takesBits(Value &V) {
  const APInt *C = nullptr;
  if (!V.getType()->isIntegerTy() || V.getType()->isIntegerTy(1))
    return false;
  if (match(&V, m_c_And(m_Value(), m_APInt(C))))
    return !C->isMask() || C->ule(MaxMask);
  if (match(&V, m_IRem(m_Value(), m_APInt(C))))
    return C->ule(MaxMask);
  return match(&V, m_CombineOr(m_Shr(m_Value(), m_ConstantInt()),
                               m_IDiv(m_Value(), m_Power2()))) &&
         !cast<Instruction>(V).isExact();
}

/// Follows \p Counting through arithmetic and calls, as far as the masks.
static ValueSet findMasks(ValueSet Counting) {
  ValueSet Masks;
  for (size_t Next = 0; Next != Counting.size(); ++Next)
    for (Use &U : Counting[Next]->uses()) {
      User *To = U.getUser();
      if (auto *Call = dyn_cast<CallInst>(To)) {
        Function *Callee = Call->getCalledFunction();
        if (Callee && !Callee->isDeclaration())
          Counting.insert(Callee->getArg(U.getOperandNo()));
      } else if (takesBits(*To)) {
        Masks.insert(To);
      } else if (isa<BinaryOperator, CastInst, FreezeInst>(To) &&
                 To->getType()->isIntegerTy()) {
        Counting.insert(To);
      }
    }
  return Masks;
}

bool MaskedCountersPass::lower(Module &M, ModuleAnalysisManager &AM) {
  if (!Options.Device.has(Quirk::MaskedCounters))
    return false;
  preserveCFG();
  auto &FAM = AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  ValueSet Counters;
  for (Function &F : M)
    if (!F.isDeclaration())
      findCounters(F, FAM.getResult<LoopAnalysis>(F), Counters);

  DenseMap<Function *, Value *> Zeros;
  for (Value *V : findMasks(std::move(Counters))) {
    auto &Mask = *cast<Instruction>(V);
    Value *&Zero = Zeros[Mask.getFunction()];
    IRBuilder<> B(&startOf(*Mask.getFunction()));
    // A zero that is one bit would let the loop be unswitched.
    if (!Zero)
      Zero = B.CreateAShr(spirv::readBuiltin(B, "NumWorkgroups", 0U), 32);
    B.SetInsertPoint(&Mask);
    Value *Narrow = B.CreateTrunc(Zero, Mask.getType());
    Use &Whole = Mask.getOperandUse(isa<Constant>(Mask.getOperand(0)));
    Whole = B.CreateXor(Whole, Narrow);
    B.SetInsertPoint(Mask.getNextNode());
    Value *Hidden = B.CreateAdd(&Mask, Narrow);
    Mask.replaceUsesWithIf(Hidden,
                           [&](Use &U) { return U.getUser() != Hidden; });
  }
  return !Zeros.empty();
}
