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

#include "Passes.h"
#include "ptx2spv/Support/NVVM.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

static void setExtent(Function &F, StringRef Attribute, unsigned Dimension,
                      uint64_t Extent) {
  SmallVector<std::string, 3> Extents;
  if (F.hasFnAttribute(Attribute))
    for (StringRef Old :
         split(F.getFnAttribute(Attribute).getValueAsString(), ','))
      Extents.push_back(Old.str());
  Extents.resize(3, "1");
  Extents[Dimension] = utostr(Extent);
  F.addFnAttr(Attribute, join(Extents, ","));
}

static void checkClusterExtent(Function &F, uint64_t Extent) {
  if (Extent > 1)
    refuse(F, "clusters of more than one block are not supported");
}

/// Newer front ends give the size of a cluster as an attribute.
static void checkClusterAttribute(Function &F) {
  uint64_t Largest = 0;
  for (StringRef Text :
       split(F.getFnAttribute("nvvm.cluster_dim").getValueAsString(), ','))
    if (uint64_t Extent = 0; to_integer(Text.trim(), Extent))
      Largest = std::max(Largest, Extent);
  checkClusterExtent(F, Largest);
}

static void annotate(Function &F, StringRef Key, uint64_t Number) {
  if (Key == "kernel" && Number == 1)
    F.setCallingConv(CallingConv::PTX_Kernel);
  else if (Key == "minctasm")
    F.addFnAttr(nvvm::MinBlocksAttr, utostr(Number));
  else if (is_contained({"maxntidx", "maxntidy", "maxntidz"}, Key))
    setExtent(F, nvvm::MaxThreadsAttr, Key.back() - 'x', Number);
  else if (is_contained({"reqntidx", "reqntidy", "reqntidz"}, Key))
    setExtent(F, nvvm::RequiredThreadsAttr, Key.back() - 'x', Number);
  else if (Key.starts_with("cluster_dim_"))
    checkClusterExtent(F, Number);
}

bool AnnotationsPass::lower(Module &M, ModuleAnalysisManager &) {
  for (Function &F : M)
    checkClusterAttribute(F);
  NamedMDNode *Annotations = M.getNamedMetadata("nvvm.annotations");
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
