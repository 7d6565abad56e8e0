//===- LateInlining.cpp - Callers that must be inlined too ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// PoCL finds a thread's ids and the module's variables only in the kernel
// itself, and so inlines the functions that use them, and their callers. It
// overlooks the callers of one that has an `unreachable`, which its optimiser
// may add. If such a caller is `noinline`, the kernel fails to load. So those
// callers lose the attribute.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"

using namespace llvm;
using namespace ptx2spv;

bool LateInliningPass::lower(Module &M, ModuleAnalysisManager &) {
  if (!Options.Device.has(Quirk::LateInlining))
    return false;
  SmallVector<Value *> KernelState(make_pointer_range(M.globals()));
  for (Function &F : M)
    if (spirv::builtinName(F).starts_with("BuiltIn"))
      append_range(KernelState, F.users());

  bool Changed = false;
  for (Function *Callee : functionsReaching(KernelState))
    for (CallInst *Call : callsOf(*Callee))
      if (Function *Caller = Call->getFunction();
          Caller->hasFnAttribute(Attribute::NoInline)) {
        Caller->removeFnAttr(Attribute::NoInline);
        Changed = true;
      }
  return Changed;
}
