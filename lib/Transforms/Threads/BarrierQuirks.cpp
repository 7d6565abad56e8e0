//===- BarrierQuirks.cpp - Barriers that PoCL compiles right --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// PoCL has two ways to compile barriers. Its default one may repeat a load
// after a barrier instead of keeping the value, which loses the old `v` here:
//
//   v = s[t];  barrier;  s[t] = 100;  barrier;  out[t] = v + s[t];
//
// and it copies the code after each conditional barrier, which is exponential
// and sometimes aborts. The other way is right, and PoCL takes it for a kernel
// with a barrier loop that has several exits. So kernels at risk start with
// such a loop, which never runs:
//
//   if (%nctaid.x == 0)
//     for (i = 0;; ++i) {
//       barrier;  if (i == %nctaid.y) break;
//       barrier;  if (i == %nctaid.z) break;
//     }
//
// An endless loop would do for PoCL, but Intel's runtime cannot vectorise one.
//
// The default way also adds barriers to each counted loop that it believes the
// whole block runs. It believes that of whatever it reaches from the entry
// without entering a divergent branch, such as the inner loop of
//
//   do { for (i = 0; i != 17; ++i) ...; } while (tid & turn++);
//
// A kernel that has no barriers needs none against this: it is enough that all
// its code seems to be within a divergent branch.
//
//===----------------------------------------------------------------------===//

#include "Strategies.h"
#include "Uniformity.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/Reducible.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

/// PoCL repeats no expression with as many loads as this.
static constexpr unsigned ManyLoads = 12;

/// Whether a barrier can follow one that was passed by on another path.
static bool haveJoins(Function &Kernel, ArrayRef<Meeting> Barriers) {
  DominatorTree Dominators(Kernel);
  Dominators.updateDFSNumbers();
  SmallVector<DomTreeNode *> Nodes;
  for (const Meeting &M : Barriers)
    Nodes.push_back(Dominators.getNode(M.Call->getParent()));
  sort(Nodes, [](DomTreeNode *X, DomTreeNode *Y) {
    return X->getDFSNumIn() < Y->getDFSNumIn();
  });
  return any_of(zip(Nodes, drop_begin(Nodes)), [&](auto Pair) {
    return !Dominators.dominates(std::get<0>(Pair), std::get<1>(Pair));
  });
}

static bool readsWhatMayChange(Instruction &I) {
  if (!I.mayReadFromMemory())
    return false;
  auto *Load = dyn_cast<LoadInst>(&I);
  if (!Load)
    return true;
  auto *Parameter =
      dyn_cast<Argument>(getUnderlyingObject(Load->getPointerOperand()));
  return Load->getPointerAddressSpace() != nvvm::Const &&
         !(Parameter && Parameter->hasByValAttr());
}

/// The values that a loop hands to its next turn, which stay where they are.
static SetVector<Value *> findCarried(Function &Kernel,
                                      const CycleInfo &Loops) {
  SetVector<Value *> Carried;
  for (BasicBlock &BB : Kernel)
    if (const Cycle *Loop = Loops.getCycle(&BB);
        Loop && Loop->getHeader() == &BB)
      for (PHINode &Phi : BB.phis())
        Carried.insert(&Phi);
  for (size_t I = 0; I != Carried.size(); ++I)
    for (Value *Operand : cast<User>(Carried[I])->operands())
      if (auto *Source = dyn_cast<Instruction>(Operand);
          Source && Loops.getCycle(Source->getParent()))
        Carried.insert(Source);
  return Carried;
}

/// Whether a value that PoCL might load again is kept across a barrier.
static bool keepsLoads(Function &Kernel, ArrayRef<Meeting> Barriers) {
  CycleInfo Loops;
  Loops.compute(Kernel);
  SmallPtrSet<BasicBlock *, 8> BarrierLoops;
  for (const Meeting &M : Barriers)
    for (const Cycle *Loop = Loops.getCycle(M.Call->getParent()); Loop;
         Loop = Loop->getParentCycle())
      BarrierLoops.insert(Loop->getHeader());
  SetVector<Value *> Carried = findCarried(Kernel, Loops);

  // A stretch of code without barriers is named by the value that starts it.
  struct Loaded {
    Value *Stretch;
    unsigned Loads;
  };
  DenseMap<Value *, Loaded> Values;
  DenseMap<BasicBlock *, Value *> StretchAfter;
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&Kernel)) {
    Value *Stretch = nullptr;
    for (BasicBlock *From : predecessors(BB))
      if (Value *Before = StretchAfter.lookup(From))
        Stretch = !Stretch || Stretch == Before ? Before : BB;
    if (!Stretch || BarrierLoops.contains(BB))
      Stretch = BB;

    for (Instruction &I : *BB) {
      unsigned Loads = !isMeeting(I) && readsWhatMayChange(I);
      for (Value *Operand : I.operands()) {
        auto [From, Count] = Values.lookup(Operand);
        if (Count && From != Stretch &&
            (Count < ManyLoads || !Carried.contains(Operand)))
          return true;
        Loads = isa<PHINode>(I) ? std::max(Loads, Count) : Loads + Count;
      }
      if (isMeeting(I))
        Stretch = &I;
      else if (Loads)
        Values[&I] = {Stretch, std::min(Loads, ManyLoads)};
    }
    StretchAfter[BB] = Stretch;
  }
  return false;
}

bool ptx2spv::mayLoseValuesAtBarriers(Function &Kernel) {
  SmallVector<Meeting> Barriers = findMeetings(Kernel);
  return any_of(Barriers, [](const Meeting &M) { return M.passesValue(); }) ||
         haveJoins(Kernel, Barriers) || keepsLoads(Kernel, Barriers);
}

void ptx2spv::addDecoyLoop(Function &Kernel) {
  BasicBlock *Body = openStart(Kernel);
  BasicBlock *Head = BasicBlock::Create(Kernel.getContext(), "never", &Kernel);
  BasicBlock *Tail = BasicBlock::Create(Kernel.getContext(), "", &Kernel);
  IRBuilder<> B(&Kernel.getEntryBlock());
  auto Blocks = [&](unsigned Dimension) {
    return spirv::readBuiltin(B, "NumWorkgroups", Dimension);
  };
  B.CreateCondBr(B.CreateIsNull(Blocks(0)), Head, Body);

  B.SetInsertPoint(Head);
  PHINode *Turn = B.CreatePHI(B.getInt64Ty(), 2);
  Turn->addIncoming(B.getInt64(0), &Kernel.getEntryBlock());
  // With a barrier before each exit, the two cannot be merged.
  emitBlockBarrier(B);
  B.CreateCondBr(B.CreateICmpEQ(Turn, Blocks(1)), Body, Tail);

  B.SetInsertPoint(Tail);
  emitBlockBarrier(B);
  Turn->addIncoming(B.CreateAdd(Turn, B.getInt64(1)), Tail);
  B.CreateCondBr(B.CreateICmpEQ(Turn, Blocks(2)), Body, Head);
}

FunctionSet ptx2spv::findLoopingFunctions(Module &M) {
  return functionsReaching(make_pointer_range(make_filter_range(M, hasLoop)));
}

bool ptx2spv::mayGetFalseBarriers(Function &Kernel, const FunctionSet &Looping,
                                  const FunctionSet &Varying) {
  if (!Looping.contains(&Kernel))
    return false;
  auto CallsLoop = [&](Instruction &I) {
    auto *Call = dyn_cast<CallInst>(&I);
    return Call && Looping.contains(Call->getCalledFunction());
  };
  PostDominatorTree PostDominators(Kernel);
  BlockDivergence Block(Kernel, PostDominators, Varying);
  SetVector<BasicBlock *> Believed;
  Believed.insert(&Kernel.getEntryBlock());
  for (size_t I = 0; I != Believed.size(); ++I) {
    BasicBlock *BB = Believed[I];
    if (Block.controls(BB) || any_of(*BB, CallsLoop))
      return true;
    if (!Block.contains(BB->getTerminator()))
      Believed.insert(succ_begin(BB), succ_end(BB));
    else if (BasicBlock *Join = PostDominators[BB]->getIDom()->getBlock())
      Believed.insert(Join);
  }
  return false;
}

void ptx2spv::feignEarlyReturn(Function &Kernel) {
  BasicBlock *Body = openStart(Kernel);
  IRBuilder<> B(BasicBlock::Create(Kernel.getContext(), "never", &Kernel));
  BasicBlock *Return = B.CreateRetVoid()->getParent();
  B.SetInsertPoint(&Kernel.getEntryBlock());
  Value *Thread = spirv::readBuiltin(B, "LocalInvocationId", 0U);
  Value *Blocks = spirv::readBuiltin(B, "NumWorkgroups", 0U);
  B.CreateCondBr(B.CreateIsNull(B.CreateOr(Thread, Blocks)), Return, Body);
}
