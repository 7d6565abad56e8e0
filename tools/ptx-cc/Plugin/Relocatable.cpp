//===- Relocatable.cpp - Device code in several files ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Under -fgpu-rdc, a file's constructor calls a function that NVIDIA's device
// linker would write:
//
//   __cudaRegisterLinkedBinary__nv_1a2b(RegisterSymbols, Wrapper, ...)
//
// We put those two arguments in a section instead, where the host's linker
// gathers them from all files. The first constructor registers them together.
//
//===----------------------------------------------------------------------===//

#include "Plugin.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace ptx2spv;

bool cc::listRelocatableUnit(Module &M) {
  auto Register = find_if(M, [](const Function &F) {
    return F.getName().starts_with("__cudaRegisterLinkedBinary");
  });
  Function *RegisterAll = M.getFunction("__ptx2spv_register_units");
  if (Register == M.end() || !RegisterAll)
    return false;

  auto *Call = cast<CallInst>(Register->user_back());
  Constant *Fields =
      ConstantStruct::getAnon({cast<Constant>(Call->getArgOperand(0)),
                               cast<Constant>(Call->getArgOperand(1))});
  auto *Unit =
      new GlobalVariable(M, Fields->getType(), /*isConstant=*/false,
                         GlobalValue::InternalLinkage, Fields, "ptx2spv.unit");
  Unit->setSection("ptx2spv_units");
  Unit->setAlignment(M.getDataLayout().getPointerABIAlignment(0));
  appendToUsed(M, Unit);

  IRBuilder<>(Call).CreateCall(RegisterAll);
  Call->eraseFromParent();
  Register->eraseFromParent();
  // Nothing reads the file's identifier now, and two compilations of one file
  // would both define this.
  for (GlobalAlias &Alias : make_early_inc_range(M.aliases()))
    if (Alias.getName().starts_with("__fatbinwrap"))
      Alias.eraseFromParent();
  return true;
}

/// Clang adds a suffix to a static variable's name once it sees the host use
/// it. Kernels earlier in the file are left with the old name, undefined.
bool cc::rejoinStaticVariables(Module &M) {
  bool Changed = false;
  for (GlobalVariable &V : M.globals()) {
    auto [OldName, Suffix] = V.getName().rsplit("__static__");
    GlobalVariable *Old = Suffix.empty() ? nullptr : M.getNamedGlobal(OldName);
    if (!Old)
      continue;
    Old->replaceAllUsesWith(
        ConstantExpr::getPointerBitCastOrAddrSpaceCast(&V, Old->getType()));
    Old->eraseFromParent();
    Changed = true;
  }
  return Changed;
}
