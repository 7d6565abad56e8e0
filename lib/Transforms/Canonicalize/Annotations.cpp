//===- Annotations.cpp - Kernels and launch bounds from metadata ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Front ends describe kernels in a list beside the functions. Later stages read
// the functions themselves:
//
//   !nvvm.annotations = !{!{ptr @f, !"kernel", i32 1, !"maxntidx", i32 64}}
//     ->   define ptx_kernel void @f() "nvvm.maxntid"="64,1,1"
//
// A `grid_constant` parameter needs nothing: it is a `byval` one that is never
// written.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/Incomplete.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Block.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

static void setExtent(Function &F, Mark<Function, Dim3> Bound, char Axis,
                      uint64_t Size) {
  Dim3 Sizes = Bound.get(F).value_or(Dim3());
  uint32_t *Axes[] = {&Sizes.X, &Sizes.Y, &Sizes.Z};
  *Axes[Axis - 'x'] = std::min<uint64_t>(Size, UINT32_MAX);
  Bound.set(F, Sizes);
}

static void annotate(Function &F, StringRef Key, uint64_t Number) {
  if (Key == "kernel" && Number == 1)
    F.setCallingConv(CallingConv::PTX_Kernel);
  else if (Key == "minctasm")
    marks::MinBlocks.set(F, Number);
  else if (is_contained({"maxntidx", "maxntidy", "maxntidz"}, Key))
    setExtent(F, marks::MaxThreads, Key.back(), Number);
  else if (is_contained({"reqntidx", "reqntidy", "reqntidz"}, Key))
    setExtent(F, marks::RequiredThreads, Key.back(), Number);
  else if (is_contained({"cluster_dim_x", "cluster_dim_y", "cluster_dim_z"},
                        Key))
    setExtent(F, marks::ClusterSize, Key.back(), Number);
}

/// Makes the device's limit a launch bound, which the reflection reports.
static bool limitBlock(Function &Kernel, unsigned Limit) {
  if (std::optional<Dim3> Shape = marks::RequiredThreads.get(Kernel)) {
    if (threadsIn(*Shape) > Limit)
      refuse(Kernel, "it requires " + Twine(threadsIn(*Shape)) +
                         " threads in a block, and the limit is " +
                         Twine(Limit));
    return false;
  }
  std::optional<Dim3> Bound = marks::MaxThreads.get(Kernel);
  if (Bound && threadsIn(*Bound) <= Limit)
    return false;
  marks::MaxThreads.set(Kernel, {Limit, 1, 1});
  return true;
}

/// Requires the block that the user has promised, if the kernel allows it.
static void fixBlock(Function &Kernel, Dim3 Shape) {
  std::optional<Dim3> Bound = marks::MaxThreads.get(Kernel);
  if (marks::RequiredThreads.get(Kernel).value_or(Shape) != Shape ||
      (Bound && threadsIn(*Bound) < threadsIn(Shape)))
    refuse(Kernel, "its launch bounds do not allow a block of " + Shape.str());
  marks::RequiredThreads.set(Kernel, Shape);
}

/// Leaves \p Kernel the shape that its clusters will have, if any is given.
static void settleCluster(Function &Kernel, std::optional<Dim3> OfLaunch) {
  std::optional<Dim3> Shape = marks::ClusterSize.get(Kernel);
  // A size of 0 leaves the shape to the launch.
  if (!Shape || !Shape->X)
    Shape = OfLaunch;
  if (!Shape)
    return marks::ClusterSize.clear(Kernel);
  Shape = {Shape->X, std::max(Shape->Y, 1U), std::max(Shape->Z, 1U)};
  if (Shape->volume() > MaxClusterBlocks)
    refuse(Kernel, "a cluster has at most " + Twine(MaxClusterBlocks) +
                       " blocks, not " + Shape->str());
  else if (Shape->volume() > 1 && marks::BlocksAreClusters.isOn(Kernel))
    refuseAndGoOn(Kernel, "'.blocksareclusters' is valid PTX, but a grid that "
                          "counts clusters is not supported");
  marks::ClusterSize.set(Kernel, *Shape);
}

static bool readAnnotations(Module &M) {
  NamedMDNode *Annotations = M.getNamedMetadata(nvvm::Annotations);
  if (!Annotations)
    return false;
  for (MDNode *Node : Annotations->operands())
    for (unsigned I = 1; I + 1 < Node->getNumOperands(); I += 2) {
      auto *F = mdconst::dyn_extract_or_null<Function>(Node->getOperand(0));
      auto *Key = dyn_cast_or_null<MDString>(Node->getOperand(I));
      auto *Number =
          mdconst::dyn_extract_or_null<ConstantInt>(Node->getOperand(I + 1));
      if (F && Key && Number)
        annotate(*F, Key->getString(), Number->getLimitedValue());
    }
  Annotations->eraseFromParent();
  return true;
}

/// CUDA's limits count these, and not what later passes add.
static void markDeclaredShared(Module &M) {
  const DataLayout &DL = M.getDataLayout();
  for (GlobalVariable &V : M.globals()) {
    if (V.getAddressSpace() != nvvm::Shared || V.isDeclaration() ||
        V.use_empty())
      continue;
    for (Function *F : functionsReaching({&V}))
      if (isKernel(*F))
        marks::DeclaredShared.set(
            *F, alignTo(marks::DeclaredShared.get(*F).value_or(0),
                        V.getPointerAlignment(DL)) +
                    DL.getTypeAllocSize(V.getValueType()));
  }
}

bool AnnotationsPass::lower(Module &M, ModuleAnalysisManager &) {
  bool Changed = readAnnotations(M);
  if (Options.ABI == KernelABI::Context)
    markDeclaredShared(M);
  unsigned Limit = Options.Device.BlockLimit;
  for (Function &F : M) {
    if (isKernel(F))
      settleCluster(F, Options.Cluster);
    if (isKernel(F) && !marks::Target.get(M) && F.hasFnAttribute("target-cpu"))
      marks::Target.set(M, F.getFnAttribute("target-cpu").getValueAsString());
    if (isKernel(F) && Options.FixedBlock) {
      fixBlock(F, *Options.FixedBlock);
      Changed = true;
    }
    if (isKernel(F) && Limit < TargetEnv::MaxBlockThreads)
      Changed |= limitBlock(F, Limit);
  }
  return Changed;
}
