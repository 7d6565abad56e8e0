//===- Traps.cpp - trap and brkpt -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// OpenCL cannot abort a kernel, and the Khronos translator drops llvm.trap. So
// a trap records its reason for the host, and the thread exits:
//
//   call void @llvm.trap()   =>   cmpxchg @__ptx2spv_status, 0, 1
//                                 exit
//
// The Threads stage lowers the exit, so that no barrier waits for this thread.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Failures.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace ptx2spv;

static std::optional<Status> trapStatus(Instruction &I) {
  if (auto *Call = dyn_cast<IntrinsicInst>(&I);
      Call && is_contained({Intrinsic::trap, Intrinsic::ubsantrap},
                           Call->getIntrinsicID()))
    return Status::Trap;
  if (PTXCall::is(I, ptx::Opcode::Brkpt))
    return Status::Breakpoint;
  return std::nullopt;
}

static void lowerFirstTrap(BasicBlock &Block) {
  for (Instruction &I : Block) {
    if (std::optional<Status> Why = trapStatus(I)) {
      IRBuilder<> B(&I);
      if (I.getPrevNode() && marks::LastReport.isOn(*I.getPrevNode()))
        emitPTX(B, {ptx::Opcode::Exit});
      else
        emitStop(B, *Why);
      changeToUnreachable(&I);
      return;
    }
  }
}

bool TrapsPass::lower(Module &M, ModuleAnalysisManager &AM) {
  SetVector<Function *> Trapping;
  for (Instruction *Trap : RareInstructions::of(M, AM).select(trapStatus))
    Trapping.insert(Trap->getFunction());
  for (Function *F : Trapping) {
    for_each(*F, lowerFirstTrap);
    EliminateUnreachableBlocks(*F);
  }
  return !Trapping.empty();
}
