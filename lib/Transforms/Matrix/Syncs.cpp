//===- Syncs.cpp - The barriers that matrix instructions need -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Syncs.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Transforms/Utils/SharedMemory.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::matrix;
using Access = Collective::Access;

/// What may follow a block's end, or happen in a call. Since it conflicts with
/// every step, no block starts with a step's effects pending.
static constexpr Effects Anything = {.Plain = Access::Write,
                                     .Posts = {0, UINT_MAX}};

static ScratchRange hull(ScratchRange X, ScratchRange Y) {
  return {std::min(X.Begin, Y.Begin), std::max(X.End, Y.End)};
}

static bool overlap(ScratchRange X, ScratchRange Y) {
  return std::max(X.Begin, Y.Begin) < std::min(X.End, Y.End);
}

static Effects both(const Effects &X, const Effects &Y) {
  return {std::max(X.Joint, Y.Joint), std::max(X.Plain, Y.Plain),
          hull(X.Posts, Y.Posts), hull(X.Fetches, Y.Fetches)};
}

bool matrix::conflict(Access X, Access Y) {
  return std::min(X, Y) != Access::None && std::max(X, Y) == Access::Write;
}

static bool mustWait(const Effects &Before, const Effects &After) {
  return conflict(Before.Joint, std::max(After.Joint, After.Plain)) ||
         conflict(Before.Plain, After.Joint) ||
         overlap(Before.Posts, After.Fetches) ||
         overlap(Before.Fetches, After.Posts);
}

static bool isBlockBarrier(Instruction &I) {
  if (!PTXCall::is(I, ptx::Opcode::Bar) &&
      !PTXCall::is(I, ptx::Opcode::Barrier))
    return false;
  ptx::Operation Op = PTXCall::match(I)->Op;
  return Op.has(ptx::Mod::Sync) && !Op.has(ptx::Mod::Warp);
}

void Syncs::add(IRBuilderBase &B) {
  syncWarp(B);
  Added.insert(B.GetInsertPoint()->getPrevNode());
}

Effects Syncs::effectsOf(Instruction &I) const {
  if (auto Step = Steps.find(&I); Step != Steps.end())
    return Step->second;
  if (!I.mayReadOrWriteMemory())
    return I.isTerminator() ? Anything : Effects();
  if (isa<CallInst>(I))
    return Anything;
  return {.Plain = I.mayWriteToMemory() ? Access::Write : Access::Read};
}

void Syncs::eraseNeedless(BasicBlock &BB) {
  // Since the last barrier that stays, and since the one in question.
  Effects Before, After = {.Plain = Access::Write};
  Instruction *Pending = nullptr;
  for (Instruction &I : BB) {
    bool IsOurs = Added.contains(&I);
    bool Waits = IsOurs || isBlockBarrier(I);
    if (!Waits)
      After = both(After, effectsOf(I));
    if (!Waits && !I.isTerminator())
      continue;
    if (Pending && !mustWait(Before, After)) {
      Pending->eraseFromParent();
      After = both(Before, After);
    }
    Before = std::exchange(After, {});
    Pending = IsOurs ? &I : nullptr;
  }
}

void Syncs::eraseNeedless(Function &F) {
  for (BasicBlock &BB : F)
    eraseNeedless(BB);
}
