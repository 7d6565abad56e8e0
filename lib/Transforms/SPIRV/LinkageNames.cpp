//===- LinkageNames.cpp - Names that a device can look up -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   define ptx_kernel void @"größe"()   ->   @gr_xC3_xB6_xC3_x9Fe
//
// A host reaches a variable by its index, so one that no other module links to
// keeps its name, and is not exported instead.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Support/LinkageName.h"
#include "ptx2spv/Transforms/Passes.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

bool LinkageNamesPass::lower(Module &M, ModuleAnalysisManager &) {
  bool Changed = false;
  for (GlobalObject &Symbol : M.global_objects()) {
    auto *F = dyn_cast<Function>(&Symbol);
    bool IsKernel = F && isKernel(*F);
    if (!IsKernel && Symbol.hasLocalLinkage())
      continue;
    std::string Name = linkageName(Symbol.getName());
    if (Name == Symbol.getName())
      continue;
    Changed = true;
    if (!IsKernel && !Options.Linkable)
      Symbol.setLinkage(GlobalValue::InternalLinkage);
    else if (M.getNamedValue(Name))
      refuse(Symbol, "a device would know this as '" + Name +
                         "', which is another symbol's name");
    else
      Symbol.setName(Name);
  }
  return Changed;
}
