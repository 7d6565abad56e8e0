//===- Batch.cpp - Matrix instructions that share two barriers ------------===//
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
  if (std::min(Memory, Steps.Memory) != Access::None &&
      std::max(Memory, Steps.Memory) == Access::Write)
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
}

bool Batch::canWaitPast(Instruction &I) {
  if (any_of(I.operands(), [&](Value *V) { return Delayed.contains(V); }))
    return isa<ExtractValueInst>(I) && Delayed.insert(&I);
  return !I.isTerminator() && !I.mayHaveSideEffects() && !I.mayReadFromMemory();
}

std::vector<Batch> Batch::plan(Function &F, Helpers &Library, unsigned Budget) {
  std::vector<Batch> Batches;
  Batch *Open = nullptr;
  for (Instruction &I : instructions(F)) {
    std::optional<PTXCall> Call = PTXCall::match(I);
    if (const Collective *Steps = Call ? Library.describe(*Call) : nullptr) {
      if (!Open || !Open->admits(*Call, *Steps, Budget))
        Open = &Batches.emplace_back();
      Open->add(*Call, *Steps);
    } else if (Open && !Open->canWaitPast(I)) {
      Open = nullptr;
    }
    if (Open)
      Open->Last = &I;
  }
  return Batches;
}

void Batch::emit(Helpers &Library, WarpPlace At) const {
  IRBuilder<> B(Last->getContext());
  for (const PostedOperand &P : Posted) {
    B.SetInsertPoint(cast<Instruction>(P.Uses.front().getUser()));
    Library.post(B, At, P.Offset, P.registers());
  }

  Instruction *End = Last->getNextNode();
  auto Synchronize = [&] {
    B.SetInsertPoint(End);
    B.SetCurrentDebugLocation(Members.front().Call.Call->getDebugLoc());
    emitPTX(B, {ptx::Opcode::Bar, {ptx::Mod::Warp, ptx::Mod::Sync}},
            B.getInt32(~0U));
  };
  Synchronize();
  for (Value *V : Delayed)
    cast<Instruction>(V)->moveBefore(End);
  // No lane may post again, or touch what another still accesses, before this.
  Synchronize();

  for (const auto &[Call, Offsets] : Members) {
    B.SetInsertPoint(Call.Call);
    Call.Call->replaceAllUsesWith(Library.compute(B, At, Call, Offsets));
    Call.Call->eraseFromParent();
  }
}
