//===- RacyLoads.cpp - One value for the whole block ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A branch on a plain load from one address is taken to keep the block
// together. But the word may be a flag that some thread sets meanwhile, and the
// device's barrier must still be reached by all or none. A GPU could let all
// threads read at one instant, so they all take what one of them has read:
//
//   v = load @found   =>   barrier;  store (load @found), @slot
//                          barrier;  v = load @slot
//
// The first barrier shows each thread's earlier writes to the one that is
// heard.
//
//===----------------------------------------------------------------------===//

#include "RacyLoads.h"
#include "Origin.h"
#include "ptx2spv/DeviceLib/Protocol.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Utils/Addresses.h"
#include "ptx2spv/Transforms/Utils/Variables.h"
#include "llvm/Analysis/IteratedDominanceFrontier.h"

using namespace llvm;
using namespace ptx2spv;

static constexpr unsigned MaxSearchSteps = 512;

/// The memory that other threads may change while \p I reads it.
static Memory readBy(Instruction &I) {
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return originOf(Load->getPointerOperand()).In;
  auto *Call = dyn_cast<CallInst>(&I);
  Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && !Callee->isDeclaration() && I.mayReadFromMemory() &&
                 !marks::InDeviceLib.isOn(*Callee)
             ? Memory::Unknown
             : Memory::Own;
}

/// The reads on which it depends whether, or how often, a meeting is reached.
static SmallVector<Instruction *>
findDecidingReads(Function &Kernel, const BlockDivergence &Differing,
                  PostDominatorTree &PostDominators) {
  SmallPtrSet<BasicBlock *, 16> Known, Fresh;
  auto AddBlock = [&](BasicBlock *BB) {
    if (Known.insert(BB).second)
      Fresh.insert(BB);
  };
  SetVector<Instruction *> Deciding;
  auto Add = [&](Value *V) {
    if (auto *I = dyn_cast<Instruction>(V); I && !Differing.contains(I))
      Deciding.insert(I);
  };
  for (const Meeting &M : findMeetings(Kernel))
    AddBlock(M.Call->getParent());

  for (size_t Next = 0; !Fresh.empty();) {
    ReverseIDFCalculator Frontier(PostDominators);
    Frontier.setDefiningBlocks(Fresh);
    SmallVector<BasicBlock *> Forks;
    Frontier.calculate(Forks);
    Fresh.clear();
    for (BasicBlock *Fork : Forks) {
      Known.insert(Fork);
      Add(Fork->getTerminator());
    }
    for (; Next != Deciding.size(); ++Next) {
      Instruction *I = Deciding[Next];
      if (!isMeeting(*I))
        for_each(I->operand_values(), Add);
      if (auto *Phi = dyn_cast<PHINode>(I))
        for (BasicBlock *From : Phi->blocks()) {
          AddBlock(From);
          Add(From->getTerminator());
        }
    }
  }
  SmallVector<Instruction *> Reads = to_vector(Deciding);
  erase_if(Reads, [](Instruction *I) { return readBy(*I) == Memory::Own; });
  return Reads;
}

static bool mayWrite(Instruction &I, Memory Read) {
  if (!I.mayWriteToMemory() || isMeeting(I))
    return false;
  Value *Address = addressOf(I);
  Memory Written = Address ? originOf(Address).In : Memory::Unknown;
  return Written != Memory::Own &&
         (Written == Read || Written == Memory::Unknown ||
          Read == Memory::Unknown);
}

/// Whether nothing writes \p Read between \p Start and the nearest barriers in
/// one direction.
static bool isQuiet(Instruction &Start, Memory Read, bool Forwards) {
  SmallVector<Instruction *> Worklist = {&Start};
  SmallPtrSet<BasicBlock *, 8> Seen;
  for (unsigned Steps = 0; !Worklist.empty(); ++Steps) {
    Instruction &I = *Worklist.pop_back_val();
    if (Steps == MaxSearchSteps || mayWrite(I, Read))
      return false;
    if (std::optional<Meeting> M = Meeting::match(I); M && !M->isWithinWarp())
      continue;
    if (Instruction *Next = Forwards ? I.getNextNode() : I.getPrevNode()) {
      Worklist.push_back(Next);
    } else if (Forwards) {
      for (BasicBlock *To : successors(&I))
        if (Seen.insert(To).second)
          Worklist.push_back(&To->front());
    } else {
      for (BasicBlock *From : predecessors(I.getParent()))
        if (Seen.insert(From).second)
          Worklist.push_back(From->getTerminator());
    }
  }
  return true;
}

/// Another block may write global memory at any time.
static bool isSteady(Instruction *Read) {
  return readBy(*Read) == Memory::Shared &&
         isQuiet(*Read, Memory::Shared, /*Forwards=*/false) &&
         isQuiet(*Read, Memory::Shared, /*Forwards=*/true);
}

static void agreeOn(Instruction &Read) {
  IRBuilder<> B(&Read);
  auto Wait = [&] { emitMeeting(B, MeetingKind::Barrier, "a load"); };
  Type *Ty = Read.getType();
  Align Alignment = Read.getDataLayout().getPrefTypeAlign(Ty);
  Value *Slot = createVariable(*Read.getModule(), ReservedPrefix + "agreed", Ty,
                               nvvm::Shared, Alignment);
  // In a loop, this also waits until all have read the slot.
  if (!Read.getParent()->isEntryBlock() ||
      !isQuiet(Read, readBy(Read), /*Forwards=*/false))
    Wait();
  B.SetInsertPoint(Read.getNextNode());
  Instruction *Store = B.CreateAlignedStore(&Read, Slot, Alignment);
  Wait();
  Read.replaceUsesWithIf(B.CreateAlignedLoad(Ty, Slot, Alignment),
                         [&](Use &U) { return U.getUser() != Store; });
}

bool ptx2spv::agreeOnLoads(Function &Kernel, const BlockDivergence &Differing,
                           PostDominatorTree &PostDominators) {
  SmallVector<Instruction *> Reads =
      findDecidingReads(Kernel, Differing, PostDominators);
  erase_if(Reads, isSteady);
  for (Instruction *Read : Reads)
    agreeOn(*Read);
  return !Reads.empty();
}
