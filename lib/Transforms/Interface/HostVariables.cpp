//===- HostVariables.cpp - The variables that hosts see -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Marks the input's global and constant variables before later passes add their
// own. A host may write these between launches, so none of them is a constant.
//
//===----------------------------------------------------------------------===//

#include "Passes.h"
#include "ptx2spv/Support/ABI.h"
#include "ptx2spv/Support/NVVM.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

/// Compilers put string literals in ordinary variables with these names.
static bool isStringLiteral(StringRef Name) {
  return Name.starts_with("$str") || Name.starts_with("_$_str");
}

static bool isHostVisible(const GlobalVariable &Variable) {
  StringRef Name = Variable.getName();
  return is_contained({nvvm::Generic, nvvm::Global, nvvm::Const},
                      Variable.getAddressSpace()) &&
         !Variable.isDeclaration() && !Variable.hasPrivateLinkage() &&
         (!Variable.isConstant() || Variable.isExternallyInitialized()) &&
         !Name.empty() && !Name.starts_with("llvm.") && !isStringLiteral(Name);
}

bool HostVariablesPass::lower(Module &M, ModuleAnalysisManager &) {
  bool Changed = false;
  for (GlobalVariable &Variable : M.globals()) {
    if (!isHostVisible(Variable))
      continue;
    Variable.addAttribute(abi::HostVariableAttr);
    Variable.setConstant(false);
    Changed = true;
  }
  return Changed;
}
