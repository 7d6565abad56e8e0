//===- DeviceLib.cpp - What SPIR-V lacks, as library code -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"

using namespace llvm;
using namespace ptx2spv;

static constexpr StringLiteral Prefix = "__ptx2spv_";

alignas(4) static constexpr uint8_t Bitcode[] = {
#include "DeviceLib.inc"
};

CallInst *ptx2spv::callDeviceLib(IRBuilderBase &B, const Twine &Name,
                                 Type *Result, ArrayRef<Value *> Arguments) {
  SmallVector<Type *> Parameters;
  for (Value *Argument : Arguments)
    Parameters.push_back(Argument->getType());
  SmallString<64> Buffer;
  FunctionCallee Callee = B.GetInsertBlock()->getModule()->getOrInsertFunction(
      (Prefix + Name).toStringRef(Buffer),
      FunctionType::get(Result, Parameters, /*isVarArg=*/false));
  return B.CreateCall(Callee, Arguments);
}

/// Reads the prototypes. A body is read only when the linker asks for it.
static std::unique_ptr<Module> openLibrary(const Module &For) {
  std::unique_ptr<Module> Library = cantFail(getLazyBitcodeModule(
      MemoryBufferRef(toStringRef(ArrayRef(Bitcode)), "DeviceLib"),
      For.getContext()));
  Library->setTargetTriple(For.getTargetTriple());
  Library->setDataLayout(For.getDataLayout());
  // Clang's module flags could conflict with the user's.
  for (NamedMDNode &Node : make_early_inc_range(Library->named_metadata()))
    Node.eraseFromParent();
  return Library;
}

static void internalizeFunctions(Module &M, const StringSet<> &Linked) {
  for (StringRef Name : Linked.keys()) {
    Function *F = M.getFunction(Name);
    if (!F || F->isDeclaration())
      continue;
    F->setLinkage(GlobalValue::InternalLinkage);
    F->setComdat(nullptr);
    F->removeFnAttr("target-cpu");
    F->removeFnAttr("target-features");
    F->addFnAttr("ptx2spv-library");
  }
}

bool ptx2spv::linkDeviceLib(Module &M) {
  auto IsWanted = [](const Function &F) {
    return F.isDeclaration() && F.getName().starts_with(Prefix);
  };
  if (none_of(M, IsWanted))
    return false;
  // A failure is reported through the context, and leaves declarations that
  // the last pass refuses.
  return !Linker::linkModules(M, openLibrary(M), Linker::LinkOnlyNeeded,
                              internalizeFunctions);
}
