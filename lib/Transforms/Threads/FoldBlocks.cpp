//===- FoldBlocks.cpp - Blocks that are larger than a work-group ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A block of more threads than the device allows is run by a smaller work-group
// of one dimension, each of whose work-items runs several threads.
//
// Whatever its strategy, a kernel is by now plain OpenCL: its threads differ
// only in their ids, and meet only at barriers that all of them reach. So this
// needs to know nothing of warps or polling. It works out the ids from one
// index, which it hands down to the functions that need it, here for 10x10x10:
//
//   LocalInvocationId.y   =>   %thread / 10 % 10
//   WorkgroupSize.y       =>   10
//
// Turns.cpp then makes the loops that count through that index.
//
//===----------------------------------------------------------------------===//

#include "Folding.h"
#include "Strategies.h"
#include "ptx2spv/DeviceLib/Protocol.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Block.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/SeparateKernels.h"
#include "ptx2spv/Transforms/Utils/Signatures.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace ptx2spv;

bool ptx2spv::needsFolding(const Function &Kernel, const TargetEnv &Device) {
  unsigned Threads =
      threadsIn(marks::RequiredThreads.get(Kernel).value_or(Dim3()));
  // No GPU launches a larger block either.
  return Threads > Device.WorkGroupLimit &&
         Threads <= TargetEnv::MaxBlockThreads;
}

/// Takes the fewest turns, and spreads the threads evenly over them. Whole
/// warps, if they fit, keep the accesses of each turn aligned.
static Folding planFolding(unsigned Threads, unsigned Limit) {
  unsigned Even = divideCeil(Threads, divideCeil(Threads, Limit));
  unsigned WholeWarps = alignTo(Even, WarpSize);
  return {Threads, WholeWarps <= Limit ? WholeWarps : Even};
}

static bool readsThreadId(Instruction &I) {
  return spirv::calledBuiltin(I) == "BuiltInLocalInvocationId";
}

static bool readsIdOrSize(Instruction &I) {
  return readsThreadId(I) || spirv::calledBuiltin(I) == "BuiltInWorkgroupSize";
}

/// What \p Read gives to the thread of index \p Thread.
static Value *valueOf(Instruction &Read, Value *Thread, Dim3 Block) {
  // As in threadsIn(), an extent of 0 is one that was left out.
  const unsigned Sizes[] = {std::max(Block.X, 1U), std::max(Block.Y, 1U),
                            std::max(Block.Z, 1U)};
  const unsigned Strides[] = {1, Sizes[0], Sizes[0] * Sizes[1]};
  uint64_t Axis = cast<ConstantInt>(Read.getOperand(0))->getZExtValue();
  unsigned Size = Sizes[Axis], Stride = Strides[Axis];
  if (!readsThreadId(Read))
    return ConstantInt::get(Read.getType(), Size);
  if (Size == 1)
    return ConstantInt::get(Read.getType(), 0);

  IRBuilder<> B(&Read);
  Value *Id = Stride == 1 ? Thread : B.CreateUDiv(Thread, B.getInt32(Stride));
  if (Stride * Size != threadsIn(Block))
    Id = B.CreateURem(Id, B.getInt32(Size));
  return B.CreateZExt(Id, Read.getType());
}

static void replaceIdsAndSizes(Function &F, Value *Thread, Dim3 Block) {
  SmallVector<Instruction *> Reads(
      make_pointer_range(make_filter_range(instructions(F), readsIdOrSize)));
  // What simplifies to a constant or to the index takes no room in a frame.
  for (Instruction *Read : Reads)
    replaceAndRecursivelySimplify(Read, valueOf(*Read, Thread, Block));
}

/// Has a kernel and its \p Own functions take their ids from one index, and
/// returns a placeholder for that.
static Instruction &deriveIds(KernelFunctions &Own, Dim3 Block) {
  IRBuilder<> B(&startOf(*Own.front()));
  auto *Thread =
      cast<Instruction>(B.CreateFreeze(PoisonValue::get(B.getInt32Ty())));
  auto ThreadIn = [&](Function &F) -> Value * {
    if (isKernel(F))
      return Thread;
    return &lastParameter(F);
  };
  for (Function *&F : drop_begin(Own))
    F = &appendParameter(*F, Thread->getType(), "thread");
  for (Function *F : drop_begin(Own))
    passLastArgument(*F, ThreadIn);
  for (Function *F : Own)
    replaceIdsAndSizes(*F, ThreadIn(*F), Block);
  return *Thread;
}

static void fold(KernelFunctions &Own, const TargetEnv &Device) {
  Function &Kernel = *Own.front();
  Dim3 Block = *marks::RequiredThreads.get(Kernel);
  Folding Plan = planFolding(threadsIn(Block), Device.WorkGroupLimit);
  marks::WorkGroup.set(Kernel, {Plan.WorkItems, 1, 1});
  noteEmulation(Kernel, "large-block");

  // The new loops are of the kinds that BarrierQuirks.cpp describes.
  bool HasBarriers = takeTurns(Kernel, deriveIds(Own, Block), Plan);
  if (HasBarriers &&
      (Device.has(Quirk::RepeatedLoads) || Device.has(Quirk::FalseBarriers)))
    addDecoyLoop(Kernel);
  else if (Device.has(Quirk::FalseBarriers))
    feignEarlyReturn(Kernel);
}

bool FoldBlocksPass::lower(Module &M, ModuleAnalysisManager &AM) {
  auto IsFolded = [&](Function &F) {
    return isKernel(F) && !F.isDeclaration() && needsFolding(F, Options.Device);
  };
  SmallVector<Function *> Kernels(
      make_pointer_range(make_filter_range(M, IsFolded)));
  if (Kernels.empty())
    return false;
  if (Options.Linkable) {
    // Another module's functions would read the work-item's id.
    for (Function *Kernel : Kernels)
      refuse(*Kernel, "its block is larger than a work-group of " +
                          Twine(Options.Device.WorkGroupLimit) +
                          ", which a linkable module does not support");
    return false;
  }

  FunctionSet Affected =
      functionsReaching(RareInstructions::of(M, AM).select(readsIdOrSize));
  Affected.insert(Kernels.begin(), Kernels.end());
  for (KernelFunctions &Own : separateKernels(Affected.getArrayRef(), IsFolded))
    fold(Own, Options.Device);
  return true;
}
