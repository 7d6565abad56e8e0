//===- StartUp.cpp - Registering before globals are made ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Clang registers a file's kernels and variables after it has constructed the
// file's globals. Under nvcc those constructors can already use them.
//
//===----------------------------------------------------------------------===//

#include "Plugin.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace ptx2spv;

/// The earliest that is not reserved for the system.
static constexpr unsigned Priority = 101;

bool cc::registerFirst(Module &M) {
  Function *Register = M.getFunction("__cuda_module_ctor");
  if (!Register)
    return false;
  // Its one use is its entry in llvm.global_ctors.
  auto *Entry = cast<ConstantStruct>(Register->user_back());
  Constant *Early = ConstantInt::get(Entry->getOperand(0)->getType(), Priority);
  Entry->replaceAllUsesWith(ConstantStruct::get(
      Entry->getType(), Early, Register, Entry->getOperand(2)));
  return true;
}
