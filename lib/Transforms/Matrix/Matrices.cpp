//===- Matrices.cpp - Tensor-core instructions ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A matrix instruction reads registers of other lanes. Here the lanes exchange
// whole fragments through shared memory, which works on any device:
//
//   d = mma a, b, c   =>   post(scratch, a); post(scratch, b)
//                          bar.warp.sync
//                          d = @__ptx2spv_mma...(lane, scratch, c)
//                          bar.warp.sync
//
// A barrier stays only if something needs it, as Syncs.cpp decides.
//
// Each warp has its own part of the scratch memory, so its size depends on the
// largest block that can reach the instruction.
//
//===----------------------------------------------------------------------===//

#include "Batch.h"
#include "Warpgroups.h"
#include "ptx2spv/DeviceLib/Protocol.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Block.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "ptx2spv/Transforms/Utils/Reducible.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/SeparateKernels.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::matrix;

static unsigned mostWarps(ArrayRef<Function *> Functions, bool Linkable) {
  unsigned Warps = 1;
  for (Function *F : Functions)
    if (isKernel(*F) || isExported(*F, Linkable))
      Warps = std::max(Warps, maxWarps(*F));
  return Warps;
}

static WarpPlace findWarpPlace(IRBuilderBase &B, Value *Thread, Value *Scratch,
                               unsigned WarpBytes) {
  if (Scratch) {
    Value *Warp = B.CreateLShr(Thread, Log2_32(WarpSize));
    Scratch = B.CreatePtrAdd(Scratch, B.CreateMul(Warp, B.getInt32(WarpBytes)));
  }
  return {Scratch, B.CreateAnd(Thread, WarpSize - 1)};
}

static bool hoistsAddresses(const TargetEnv &Device) {
  return Device.CheapBarriers && (Device.has(Quirk::HoistedAddresses) ||
                                  Device.has(Quirk::SavedAddresses));
}

/// Lowers \p Functions, which share their scratch memory.
static void lowerWithOneScratch(ArrayRef<Function *> Functions,
                                const LoweringOptions &Options,
                                Helpers &Library) {
  unsigned Warps = mostWarps(Functions, Options.Linkable);
  unsigned Budget = Options.Device.SpareSharedBytes / Warps;
  std::vector<std::vector<Batch>> Plans;
  unsigned Bytes = 0;
  for (Function *F : Functions)
    for (const Batch &M : Plans.emplace_back(Batch::plan(*F, Library, Budget)))
      Bytes = std::max(Bytes, M.scratchEnd());

  Module &M = *Functions.front()->getParent();
  Value *Scratch =
      Bytes ? createScratch(M, "fragments", Bytes * Warps) : nullptr;
  Value *Zero = nullptr;
  if (hoistsAddresses(Options.Device) &&
      any_of(make_pointee_range(Functions), hasLoop))
    Zero = createScratch(M, "zero", 4);
  for (auto [F, Batches] : zip_equal(Functions, Plans)) {
    if (Batches.empty())
      continue;
    noteEmulation(*F, "matrices");
    IRBuilder<> Entry(&startOf(*F));
    Value *Thread = readThreadIndex(Entry);
    if (!Zero) {
      WarpPlace At = findWarpPlace(Entry, Thread, Scratch, Bytes);
      Batch::emit(Batches, Library, [&](IRBuilderBase &) { return At; });
      continue;
    }
    // No compiler moves a load of shared memory across a barrier.
    Entry.CreateStore(Entry.getInt32(0), Zero);
    Batch::emit(Batches, Library, [&](IRBuilderBase &B) {
      Value *Afresh = B.CreateLoad(B.getInt32Ty(), Zero);
      WarpPlace At =
          findWarpPlace(B, B.CreateAdd(Thread, Afresh), Scratch, Bytes);
      At.Zero = Afresh;
      return At;
    });
  }
  Library.limitInlining(Functions);
}

bool MatricesPass::lower(Module &M, ModuleAnalysisManager &AM) {
  bool Changed = splitWarpgroups(M, AM, Options.Linkable);
  Helpers Library(M, Options.RoundsAs);
  SmallVector<Instruction *> Calls, InVectors;
  for (const PTXCall &Call : RareInstructions::of(M, AM).ptxCalls())
    if (const Collective *Steps = Library.describe(Call)) {
      Calls.push_back(Call.Call);
      if (Steps->UsesVectors)
        InVectors.push_back(Call.Call);
    }
  if (Calls.empty() || isRefused(M))
    return Changed;
  if (Options.Device.has(Quirk::SlowGathers))
    for (Function *F : functionsReaching(InVectors))
      if (isKernel(*F))
        spirv::preventVectorization(*F);

  FunctionSet Running = functionsReaching(Calls);
  DenseSet<Function *> Lowered;
  for (const KernelFunctions &Own : separateKernels(Running.getArrayRef())) {
    lowerWithOneScratch(Own, Options, Library);
    Lowered.insert(Own.begin(), Own.end());
  }
  Running.remove_if([&](Function *F) { return Lowered.contains(F); });
  if (!Running.empty())
    lowerWithOneScratch(Running.getArrayRef(), Options, Library);
  return true;
}
