//===- Lockstep.cpp - Code that relies on warps in lockstep ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Before sm_70 the lanes of a warp ran each instruction together, and much code
// passes values through volatile shared memory with no `__syncwarp`. For those
// targets, the lanes meet around each such access:
//
//                               meet.sync
//   a = ld.volatile [s]         a = ld.volatile [s]
//   b = ld.volatile [s+64]  =>  b = ld.volatile [s+64]
//                               meet.sync
//   st.volatile [s], a+b        st.volatile [s], a+b
//                               meet.sync
//
//===----------------------------------------------------------------------===//

#include "Meeting.h"
#include "Passes.h"
#include "ptx2spv/Support/NVVM.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

static bool runsInLockstep(const Function &F) {
  StringRef Target = F.getFnAttribute("target-cpu").getValueAsString();
  unsigned Level = 0;
  return Target.consume_front("sm_") && !Target.consumeInteger(10, Level) &&
         Level < 70;
}

static bool isVolatileShared(Instruction &I) {
  Value *Address = getLoadStorePointerOperand(&I);
  if (!Address || !I.isVolatile())
    return false;
  Value *Object = getUnderlyingObject(Address);
  if (auto *Parameter = dyn_cast<Argument>(Object))
    if (isKernel(*Parameter->getParent()))
      return Parameter->getType()->getPointerAddressSpace() == nvvm::Shared;
  unsigned Space = Object->getType()->getPointerAddressSpace();
  return Space == nvvm::Shared ||
         (Space == nvvm::Generic && !isa<AllocaInst>(Object));
}

static bool addMeetings(BasicBlock &BB) {
  bool Changed = false;
  // What the thread may have done to memory since the lanes last met.
  bool HasRead = true;
  bool HasWritten = true;
  Instruction *VolatileLoad = nullptr;
  auto HaveMet = [&] {
    HasRead = HasWritten = false;
    VolatileLoad = nullptr;
  };
  auto MeetAt = [&](Instruction &Position, Instruction &Access) {
    IRBuilder<> B(&Position);
    B.SetCurrentDebugLocation(Access.getDebugLoc());
    emitMeeting(B, MeetingKind::Sync, "the volatile access in lockstep");
    HaveMet();
    Changed = true;
  };

  for (Instruction &I : make_early_inc_range(BB)) {
    if (std::optional<Meeting> M = Meeting::match(I)) {
      if (M->isBlockBarrier())
        HaveMet();
      continue;
    }
    bool Writes = !isa<LoadInst>(I) && I.mayWriteToMemory();
    // Even a plain store must wait until every lane has read.
    if (VolatileLoad && (Writes || I.isTerminator()))
      MeetAt(I, *VolatileLoad);
    if (isVolatileShared(I)) {
      if (HasWritten || (Writes && HasRead))
        MeetAt(I, I);
      if (Writes) {
        MeetAt(*I.getNextNode(), I);
        continue;
      }
      VolatileLoad = &I;
    }
    HasRead |= I.mayReadFromMemory();
    HasWritten |= Writes;
  }
  return Changed;
}

bool LockstepPass::lower(Module &M, ModuleAnalysisManager &AM) {
  if (none_of(M.globals(), [](GlobalVariable &G) {
        return G.getAddressSpace() == nvvm::Shared;
      }))
    return false;
  bool Changed = false;
  SetVector<BasicBlock *> Blocks;
  for (Instruction *Access : Census::of(M, AM).select(isVolatileShared))
    Blocks.insert(Access->getParent());
  for (BasicBlock *BB : Blocks)
    Changed |= runsInLockstep(*BB->getParent()) && addMeetings(*BB);
  return Changed;
}
