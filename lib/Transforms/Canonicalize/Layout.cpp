//===- Layout.cpp - Lay out a module that is whole ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The driver lays its input out before it chooses kernels or cuts shards. A
// module that comes from `opt` or `llc` is laid out here.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/Layout/ModulePart.h"
#include "ptx2spv/Transforms/Passes.h"

using namespace llvm;
using namespace ptx2spv;

bool LayoutPass::lower(Module &M, ModuleAnalysisManager &) {
  if (marks::StatusIndex.get(M))
    return false;
  ModuleLayout Layout(M, Exports(Options.Linkable));
  ModulePart Whole(Layout, Layout.roots());
  Whole.eraseRest(M);
  Whole.mark(M);
  return true;
}
