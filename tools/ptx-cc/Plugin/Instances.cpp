//===- Instances.cpp - Each file's own instance of a kernel template ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Without -rdc, each file that uses a kernel template has an instance in its
// own module, beside its own variables. The host names a kernel by its stub, so
// if the linker merged the stubs, every file would launch one file's instance.
//
//===----------------------------------------------------------------------===//

#include "Plugin.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace ptx2spv;

bool cc::keepInstancesApart(Module &M) {
  Function *Register = M.getFunction("__cudaRegisterFunction");
  bool IsRelocatable = M.getFunction("__ptx2spv_register_units");
  if (!Register || IsRelocatable)
    return false;
  bool Changed = false;
  for (User *U : Register->users()) {
    auto *Call = dyn_cast<CallInst>(U);
    auto *Stub = Call ? dyn_cast<Function>(Call->getArgOperand(1)) : nullptr;
    // An explicit instance is weak instead, and other files may need it.
    if (!Stub || !Stub->hasLinkOnceLinkage())
      continue;
    Stub->setLinkage(GlobalValue::InternalLinkage);
    Stub->setComdat(nullptr);
    Changed = true;
  }
  return Changed;
}
