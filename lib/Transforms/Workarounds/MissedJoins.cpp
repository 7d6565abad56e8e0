//===- MissedJoins.cpp - Forks that a vectoriser loses track of -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Where threads part at a branch, the vectoriser of Intel's CPU runtime looks
// for the blocks in which they join again. It may give up too early if both
// sides have branches of their own. It then takes a phi of constants for the
// same in all threads, and each of them gets the first one's `x`:
//
//   if (tid & 1) { if (a) ...; if (b) ...; if (c) ...; x = 7; }
//   else         { if (d) ...; if (e) ...; if (f) ...; x = 9; }
//
// No rewrite hides such a phi, since the runtime's optimiser makes new ones out
// of stores. So a kernel that may have such a fork is not vectorised. The
// optimiser also makes forks, by moving a branch out of the loop that it is in.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace ptx2spv;

using ValueSet = SetVector<const Value *>;

/// Whether \p I may differ between threads though its operands do not.
static bool variesByItself(const Instruction &I, const LoopInfo &Loops) {
  if (const auto *Phi = dyn_cast<PHINode>(&I))
    return Phi->getNumIncomingValues() != 2 ||
           !Loops.isLoopHeader(Phi->getParent());
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return Load->isVolatile() || is_contained({spirv::Private, spirv::Generic},
                                              Load->getPointerAddressSpace());
  if (const auto *Call = dyn_cast<CallInst>(&I)) {
    const Function *Callee = Call->getCalledFunction();
    return !Callee ||
           !(Callee->isIntrinsic() ||
             is_contained({"BuiltInWorkgroupId", "BuiltInWorkgroupSize",
                           "BuiltInNumWorkgroups"},
                          spirv::builtinName(*Callee)));
  }
  return false;
}

/// The values that may differ between the threads that compute them together.
static ValueSet findVarying(Function &F, const LoopInfo &Loops) {
  ValueSet Varying;
  for (const Argument &Parameter : F.args())
    if (!isKernel(F) &&
        (!F.hasLocalLinkage() || any_of(callsOf(F), [&](CallInst *Call) {
          return !isa<Constant>(Call->getArgOperand(Parameter.getArgNo()));
        })))
      Varying.insert(&Parameter);
  for (const Instruction &I : instructions(F)) {
    if (variesByItself(I, Loops))
      Varying.insert(&I);
    // Threads may leave a loop in different turns.
    if (const Loop *L = Loops.getLoopFor(I.getParent()))
      for (const User *U : I.users())
        if (!L->contains(cast<Instruction>(U)))
          Varying.insert(U);
  }
  for (size_t Next = 0; Next != Varying.size(); ++Next)
    Varying.insert(Varying[Next]->user_begin(), Varying[Next]->user_end());
  return Varying;
}

static bool forks(const BasicBlock &BB) { return succ_size(&BB) > 1; }

/// Whether \p BB has a branch, once the \p Branching functions are inlined.
static bool branches(const BasicBlock &BB, const FunctionSet &Branching) {
  return forks(BB) || any_of(BB, [&](const Instruction &I) {
           const auto *Call = dyn_cast<CallInst>(&I);
           return Call && Branching.contains(Call->getCalledFunction());
         });
}

/// For each block, how deep in \p PostDominators the first block is that has a
/// branch, from that one on.
static DenseMap<const BasicBlock *, unsigned>
findNextBranches(const PostDominatorTree &PostDominators,
                 const FunctionSet &Branching) {
  DenseMap<const BasicBlock *, unsigned> Levels;
  for (const DomTreeNode *Node :
       drop_begin(depth_first(PostDominators.getRootNode()))) {
    const BasicBlock *BB = Node->getBlock();
    unsigned Level = branches(*BB, Branching)
                         ? Node->getLevel()
                         : Levels.lookup(BB->getSingleSuccessor());
    Levels[BB] = Level;
  }
  return Levels;
}

/// Whether \p V may come to be computed before \p L.
static bool mayBeInvariant(const Value *V, const Loop &L, unsigned Depth = 0) {
  // This only bounds the time: a search that gives up says yes.
  constexpr unsigned MaxDepth = 8;
  const auto *I = dyn_cast<Instruction>(V);
  if (!I || !L.contains(I) || Depth == MaxDepth)
    return true;
  // No compiler hoists an atomic.
  if (spirv::calledBuiltin(*I).starts_with("Atomic"))
    return false;
  if (isa<PHINode>(I))
    return I->getParent() != L.getHeader() ||
           cast<PHINode>(I)->hasConstantValue();
  auto IsInvariant = [&](const Value *Operand) {
    return mayBeInvariant(Operand, L, Depth + 1);
  };
  // A branch on `a && b` can be moved for either half.
  return I->getType()->isIntegerTy(1) && isa<BinaryOperator, SelectInst>(I)
             ? any_of(I->operand_values(), IsInvariant)
             : all_of(I->operand_values(), IsInvariant);
}

/// Whether the branch that ends \p BB may be moved out of its loop, to choose
/// between two copies that have branches besides their exits.
static bool mayBeUnswitched(const BasicBlock &BB, const LoopInfo &Loops,
                            const FunctionSet &Branching) {
  const Loop *L = Loops.getLoopFor(&BB);
  if (!L || !mayBeInvariant(BB.getTerminator()->getOperand(0), *L))
    return false;
  return any_of(L->blocks(),
                [&](const BasicBlock *Other) {
                  return Other != &BB && Other != L->getLoopLatch() &&
                         branches(*Other, Branching);
                }) &&
         none_of(L->blocks(), [](BasicBlock *Other) {
           return any_of(*Other, spirv::isBarrier);
         });
}

static bool hasLongFork(Function &F, const FunctionSet &Branching,
                        FunctionAnalysisManager &FAM) {
  const LoopInfo &Loops = FAM.getResult<LoopAnalysis>(F);
  const auto &PostDominators = FAM.getResult<PostDominatorTreeAnalysis>(F);
  auto NextBranch = findNextBranches(PostDominators, Branching);
  SmallVector<const Instruction *> Long;
  for (const BasicBlock &BB : make_filter_range(F, forks)) {
    const DomTreeNode *Join = PostDominators[&BB]->getIDom();
    auto Branches = [&](const BasicBlock *Side) {
      return NextBranch.lookup(Side) > Join->getLevel();
    };
    if (count_if(successors(&BB), Branches) > 1 ||
        mayBeUnswitched(BB, Loops, Branching))
      Long.push_back(BB.getTerminator());
  }
  if (Long.empty())
    return false;
  ValueSet Varying = findVarying(F, Loops);
  return any_of(Long,
                [&](const Instruction *I) { return Varying.contains(I); });
}

/// Without vectors the runtime emulates sub-groups, and gets barriers wrong as
/// it does. So \p Kernel keeps only its code for a launch that has none.
static void dropSubGroups(Function &Kernel) {
  if (!Kernel.hasMetadata(spirv::RequiredSubGroupSize))
    return;
  Kernel.setMetadata(spirv::RequiredSubGroupSize, nullptr);
  auto CountsSubGroups = [](Instruction &I) {
    return spirv::calledBuiltin(I) == "BuiltInNumSubgroups";
  };
  if (auto Count = find_if(instructions(Kernel), CountsSubGroups);
      Count != inst_end(Kernel))
    replaceAndRecursivelySimplify(&*Count,
                                  Constant::getNullValue(Count->getType()));
  removeUnreachableBlocks(Kernel);
}

bool MissedJoinsPass::lower(Module &M, ModuleAnalysisManager &AM) {
  if (!Options.Device.has(Quirk::MissedJoins))
    return false;
  SmallVector<Function *> AtRisk;
  for (Function &F : M)
    if (any_of(F, forks))
      AtRisk.push_back(&F);
  FunctionSet Branching = functionsReaching(AtRisk);
  auto &FAM = AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  erase_if(AtRisk,
           [&](Function *F) { return !hasLongFork(*F, Branching, FAM); });
  for (Function *F : functionsReaching(AtRisk))
    if (isKernel(*F)) {
      spirv::preventVectorization(*F);
      dropSubGroups(*F);
    }
  return !AtRisk.empty();
}
