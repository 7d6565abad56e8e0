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
  auto MeetAt = [&](Instruction &Position, Instruction &Access) {
    IRBuilder<> B(&Position);
    B.SetCurrentDebugLocation(Access.getDebugLoc());
    emitMeeting(B, MeetingKind::Sync, "the volatile access in lockstep");
    HasRead = HasWritten = false;
    Changed = true;
  };

  for (Instruction &I : make_early_inc_range(BB)) {
    if (std::optional<Meeting> M = Meeting::match(I)) {
      if (M->isBlockBarrier())
        HasRead = HasWritten = false;
      continue;
    }
    if (isVolatileShared(I)) {
      bool IsStore = isa<StoreInst>(I);
      if (HasWritten || (IsStore && HasRead))
        MeetAt(I, I);
      if (IsStore) {
        MeetAt(*I.getNextNode(), I);
        continue;
      }
    }
    HasRead |= I.mayReadFromMemory();
    HasWritten |= !isa<LoadInst>(I) && I.mayWriteToMemory();
  }
  return Changed;
}

bool LockstepPass::lower(Module &M, ModuleAnalysisManager &) {
  if (none_of(M.globals(), [](GlobalVariable &G) {
        return G.getAddressSpace() == nvvm::Shared;
      }))
    return false;
  bool Changed = false;
  for (Function &F : M)
    if (runsInLockstep(F))
      for (BasicBlock &BB : F)
        Changed |= addMeetings(BB);
  return Changed;
}
