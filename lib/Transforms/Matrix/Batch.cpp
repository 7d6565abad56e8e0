//===- Batch.cpp - Matrix instructions that share their barriers ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Barriers cost more than anything else here, at run time and in the device's
// compiler. So a fragment is posted where its instruction was, and once only,
// while the rest of the instruction waits for as long as nothing can tell.
//
//===----------------------------------------------------------------------===//

#include "Batch.h"
#include "Packs.h"
#include "ptx2spv/DeviceLib/Protocol.h"
#include "ptx2spv/Import/PTXCall.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::matrix;
using Access = Collective::Access;

static ArrayRef<Use> usesOf(const PTXCall &Call, Collective::Fragment F) {
  return {Call.Call->arg_begin() + Call.span(F.Operand).First, F.Distinct};
}

const Batch::PostedOperand *
Batch::findPosted(ArrayRef<Value *> Registers) const {
  const PostedOperand *Found = find_if(
      Posted, [&](const PostedOperand &P) { return equal(P.Uses, Registers); });
  return Found == Posted.end() ? nullptr : Found;
}

bool Batch::admits(const PTXCall &Call, const Collective &Steps,
                   unsigned Budget) const {
  // Lanes compute at their own pace, so a write could overtake another access.
  if (conflict(Memory, Steps.Memory))
    return false;
  unsigned More = 0;
  for (Collective::Fragment F : Steps.Posted) {
    Values Registers(usesOf(Call, F));
    if (any_of(Registers, [&](Value *V) { return Delayed.contains(V); }))
      return false;
    More +=
        findPosted(Registers) ? 0 : Helpers::postedBytes(Registers) * WarpSize;
  }
  return More == 0 || Bytes + More <= Budget;
}

void Batch::add(const PTXCall &Call, const Collective &Steps) {
  Member &New = Members.emplace_back(Member{Call, {}});
  for (Collective::Fragment F : Steps.Posted) {
    PostedOperand Own{usesOf(Call, F), Bytes};
    const PostedOperand *Existing = findPosted(Own.registers());
    New.Offsets.push_back(Existing ? Existing->Offset : Bytes);
    if (Existing)
      continue;
    Posted.push_back(Own);
    Bytes += Helpers::postedBytes(Own.registers()) * WarpSize;
  }
  Memory = std::max(Memory, Steps.Memory);
  Delayed.insert(Call.Call);
  Last = Call.Call;
}

bool Batch::isNeededBy(Instruction &I) const {
  return any_of(I.operands(), [&](Value *V) { return Delayed.contains(V); });
}

bool Batch::canWaitPast(Instruction &I) {
  if (isNeededBy(I))
    return isa<ExtractValueInst>(I) && Delayed.insert(&I);
  return !I.isTerminator() && !I.mayHaveSideEffects() &&
         (Memory == Access::None || !I.mayReadFromMemory());
}

/// Lanes can then post for this batch while others still read the previous one.
void Batch::placeBeside(const Batch &Previous, unsigned Budget) {
  if (Previous.Last->getParent() == Last->getParent() &&
      Bytes > Previous.Base && Previous.scratchEnd() + Bytes <= Budget)
    Base = Previous.scratchEnd();
}

std::vector<Batch> Batch::plan(Function &F, Helpers &Library, unsigned Budget) {
  std::vector<Batch> Batches, Immediate;
  Batch *Open = nullptr;
  for (Instruction &I : instructions(F)) {
    std::optional<PTXCall> Call = PTXCall::match(I);
    const Collective *Steps = Call ? Library.describe(*Call) : nullptr;
    if (!Steps) {
      if (Open && Open->canWaitPast(I))
        Open->Last = &I;
      else
        Open = nullptr;
    } else if (Steps->Posted.empty()) {
      Immediate.emplace_back().add(*Call, *Steps);
      if (Open && (Open->Memory != Access::None || Open->isNeededBy(I)))
        Open = nullptr;
    } else {
      if (!Open || !Open->admits(*Call, *Steps, Budget))
        Open = &Batches.emplace_back();
      Open->add(*Call, *Steps);
    }
  }
  for (auto [Previous, Next] :
       zip(Batches, MutableArrayRef(Batches).drop_front(!Batches.empty())))
    Next.placeBeside(Previous, Budget);
  append_range(Batches, Immediate);
  return Batches;
}

/// Moves the members to where they run, between two barriers.
void Batch::delay(Syncs &Barriers) const {
  Instruction *End = Last->getNextNode();
  IRBuilder<> B(End);
  B.SetCurrentDebugLocation(Members.front().Call.Call->getDebugLoc());
  Barriers.add(B);
  for (Value *V : Delayed)
    cast<Instruction>(V)->moveBefore(End);
  Barriers.add(B);
}

void Batch::emit(ArrayRef<Batch> Batches, Helpers &Library,
                 function_ref<WarpPlace(IRBuilderBase &)> FindPlace) {
  Function &F = *Batches.front().Last->getFunction();
  IRBuilder<> B(F.getContext());
  Syncs Barriers;
  SmallVector<CallInst *> Steps;
  for (const Batch &Each : Batches) {
    std::optional<WarpPlace> At;
    for (const PostedOperand &P : Each.Posted) {
      B.SetInsertPoint(cast<Instruction>(P.Uses.front().getUser()));
      if (!At)
        At = FindPlace(B);
      Steps.push_back(
          Library.post(B, *At, Each.Base + P.Offset, P.registers()));
      Barriers.describe(Steps.back(),
                        {.Posts = {Each.Base, Each.scratchEnd()}});
    }
    Each.delay(Barriers);
  }
  for (const Batch &Each : Batches) {
    B.SetInsertPoint(Each.Members.front().Call.Call);
    WarpPlace At = FindPlace(B);
    for (auto [Call, Offsets] : Each.Members) {
      for (unsigned &Offset : Offsets)
        Offset += Each.Base;
      Steps.push_back(Library.replace(Call, At, Offsets));
      Barriers.describe(
          Steps.back(),
          {.Joint = Each.Memory, .Fetches = {Each.Base, Each.scratchEnd()}});
    }
  }
  Barriers.eraseNeedless(F);
  keepPacked(Steps);
}
