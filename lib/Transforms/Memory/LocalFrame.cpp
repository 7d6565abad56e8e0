//===- LocalFrame.cpp - One frame for the objects whose address is seen ---===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A device that runs threads as the lanes of a vector may interleave their
// private memory, and then a private pointer does not survive being an integer.
// PTX also keeps local addresses in 32 bits. So, as with shared memory, an
// address is a number of ours, and each kernel has one frame that it indexes:
//
//   %x = alloca i32, addrspace(5)             %frame = alloca [64 x i8]
//   %a = ptrtoint %x to i64             ->    %a = FrameStart
//   %p = inttoptr %b to addrspace(5)          %p = gep %frame, %b - FrameStart
//
// An object whose address nothing sees stays a variable of its own.
//
// There is no recursion by now, so each function's objects have fixed places,
// above those of the functions that it calls. The frame is its last parameter.
// In a folded block, the same numbers index another frame in each turn.
//
//===----------------------------------------------------------------------===//

#include "HiddenArguments.h"
#include "LocalAddresses.h"
#include "LowHalves.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/DeadInstructions.h"
#include "ptx2spv/Transforms/Utils/Frames.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/Signatures.h"
#include "ptx2spv/Transforms/Utils/TurnVariables.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace ptx2spv;

/// That of the widest access. Objects are as aligned as they ask in their
/// addresses, which is all that a program can see.
static constexpr Align FrameAlignment = Align::Constant<64>();

static Value *defineFrame(Function &Kernel, uint64_t End) {
  if (!isInt<32>(End))
    refuse(Kernel, "the local variables take 2 GB or more");
  uint64_t Size =
      alignTo(std::max<uint64_t>(End - FrameStart, 1), FrameAlignment);
  return new AllocaInst(
      ArrayType::get(Type::getInt8Ty(Kernel.getContext()), Size), nvvm::Local,
      nullptr, FrameAlignment, "frame", Kernel.getEntryBlock().begin());
}

static bool makesLocalPointer(const Instruction &I) {
  return isa<IntToPtrInst>(I) && isLocalPointer(I.getType());
}

static void indexFrame(Function &F, Value &Frame) {
  LowHalves Low(F, Frame);
  for (Instruction &I : instructions(F)) {
    if (!makesLocalPointer(I))
      continue;
    IRBuilder<> B(&I);
    Value *Offset =
        B.CreateSub(Low.of(I.getOperand(0)), B.getInt32(FrameStart));
    I.replaceAllUsesWith(
        B.CreateAddrSpaceCast(B.CreatePtrAdd(&Frame, Offset), I.getType()));
  }
  removeDeadInstructions(F);
}

namespace {
/// What a function needs of the frame, for itself and for those that it calls.
struct Need {
  uint64_t End = FrameStart;
  bool IsAccessed = false;

  uint64_t place(AllocaInst &Object) {
    uint64_t Address = alignTo(End, Object.getAlign());
    uint64_t Size = *Object.getAllocationSize(Object.getDataLayout());
    End = Address + std::clamp<uint64_t>(Size, 1, UINT32_MAX);
    return Address;
  }
  void include(Need Other) {
    End = std::max(End, Other.End);
    IsAccessed |= Other.IsAccessed;
  }
};
} // namespace

/// The checker reads the size only in functions that have one kernel.
static void giveFrameSizes(Module &M,
                           const DenseMap<Function *, uint64_t> &EndInKernel) {
  for (CallInst *Read : callsOfBuiltin(M, FrameSizeBuiltin)) {
    uint64_t End = FrameStart;
    for (Function *F : functionsReaching({Read}))
      End = std::max(End, EndInKernel.lookup(F));
    replaceInstruction(*Read,
                       ConstantInt::get(Read->getType(), End - FrameStart));
  }
}

bool LocalFramePass::lower(Module &M, ModuleAnalysisManager &) {
  if (Options.Linkable)
    return false;
  DenseMap<Function *, Need> OfCallees;
  MapVector<Function *, Value *> Frames;
  DenseMap<Function *, uint64_t> EndInKernel;
  for (Function *F : functionsCalleesFirst(M)) {
    Need Own = OfCallees.lookup(F);
    OfCallees.erase(F);
    F = &numberLocalAddresses(
        *F, [&](AllocaInst &Object) { return Own.place(Object); });
    Own.IsAccessed |= any_of(instructions(*F), makesLocalPointer);
    for (CallInst *Call : callsOf(*F))
      OfCallees[Call->getFunction()].include(Own);
    if (isKernel(*F))
      EndInKernel[F] = Own.End;
    if (!Own.IsAccessed)
      continue;
    if (!isKernel(*F))
      F = &appendParameter(*F, PointerType::get(M.getContext(), nvvm::Local),
                           "frame");
    Frames[F] = isKernel(*F) ? defineFrame(*F, Own.End) : &lastParameter(*F);
  }
  for (Function *F : make_first_range(Frames))
    if (!isKernel(*F))
      passLastArgument(
          *F, [&](Function &Caller) { return Frames.lookup(&Caller); });
  for (auto [F, Frame] : Frames)
    indexFrame(*F, *Frame);
  giveFrameSizes(M, EndInKernel);
  createTurnVariables(M);
  return true;
}
