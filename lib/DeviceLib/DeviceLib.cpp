//===- DeviceLib.cpp - What SPIR-V lacks, as library code -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "ptx2spv/IR/LLVMVersion.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/Scopes.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

namespace {
/// One source file of the library. Even a file's prototypes take time to read,
/// so only the files that a module needs are opened.
struct Unit {
  ArrayRef<uint8_t> Bitcode;
  ArrayRef<StringLiteral> Defines;
};
} // namespace

#include "DeviceLib.inc"

CallInst *ptx2spv::callDeviceLib(IRBuilderBase &B, const Twine &Name,
                                 Type *Result, ArrayRef<Value *> Arguments) {
  SmallVector<Type *> Parameters;
  for (Value *Argument : Arguments)
    Parameters.push_back(Argument->getType());
  SmallString<64> Buffer;
  FunctionCallee Callee = B.GetInsertBlock()->getModule()->getOrInsertFunction(
      (ReservedPrefix + Name).toStringRef(Buffer),
      FunctionType::get(Result, Parameters, /*isVarArg=*/false));
  return B.CreateCall(Callee, Arguments);
}

bool ptx2spv::isDeviceLibCall(const Value &V, StringRef Name) {
  const auto *Call = dyn_cast<CallInst>(&V);
  StringRef Callee = Call ? Call->getCalledOperand()->getName() : "";
  return Callee.consume_front(ReservedPrefix) && Callee == Name;
}

namespace {
/// Moves what a module needs out of a fresh copy of one unit. llvm::Linker
/// would do too, but starts by walking every instruction of the module.
class Importer {
public:
  Importer(Module &M, const Unit &Source)
      : M(M), Library(cantFail(getLazyBitcodeModule(
                  MemoryBufferRef(toStringRef(Source.Bitcode), "DeviceLib"),
                  M.getContext()))) {}
  void run();

private:
  GlobalValue *counterpart(const GlobalValue &G) const {
    return G.hasLocalLinkage() ? nullptr : M.getNamedValue(G.getName());
  }
  /// Whether the module has all that the library could give it of \p G.
  bool isProvided(const GlobalValue &G) const {
    GlobalValue *Own = counterpart(G);
    return Own && (G.isDeclaration() || !Own->isDeclaration());
  }
  void needGlobalsIn(Value *V);
  void transfer(GlobalObject &G);

  Module &M;
  /// Only its prototypes are read at first.
  std::unique_ptr<Module> Library;
  SetVector<GlobalObject *> Needed;
};
} // namespace

void Importer::needGlobalsIn(Value *V) {
  if (auto *G = dyn_cast<GlobalObject>(V))
    Needed.insert(G);
  else if (auto *C = dyn_cast<Constant>(V))
    for (Value *Operand : C->operands())
      needGlobalsIn(Operand);
}

static void redirect(GlobalValue &From, GlobalValue &To) {
  From.replaceAllUsesWith(
      ConstantExpr::getPointerBitCastOrAddrSpaceCast(&To, From.getType()));
}

void Importer::transfer(GlobalObject &G) {
  GlobalValue *Own = counterpart(G);
  assert((!Own || !isa<Function>(G) ||
          !G.getName().starts_with(ReservedPrefix) ||
          Own->getValueType() == G.getValueType()) &&
         "a pass calls the library with other types than it has");
  if (isProvided(G))
    return redirect(G, *Own);

  G.removeFromParent();
  G.setComdat(nullptr);
  if (auto *F = dyn_cast<Function>(&G)) {
    insertFunction(M, M.end(), *F);
    F->removeFnAttr("target-cpu");
    F->removeFnAttr("target-features");
    if (!F->isDeclaration()) {
      F->setLinkage(GlobalValue::InternalLinkage);
      marks::InDeviceLib.set(*F);
      importLibraryScopes(*F);
    }
  } else {
    M.insertGlobalVariable(cast<GlobalVariable>(&G));
  }
  if (Own) {
    redirect(*Own, G);
    G.takeName(Own);
    Own->eraseFromParent();
  }
}

void Importer::run() {
  for (GlobalObject &G : Library->global_objects())
    if (counterpart(G) && !isProvided(G))
      Needed.insert(&G);

  for (size_t Index = 0; Index < Needed.size(); ++Index) {
    GlobalObject *G = Needed[Index];
    if (isProvided(*G))
      continue;
    cantFail(G->materialize());
    // The operand of a variable is its initialiser.
    for (Value *Operand : G->operands())
      needGlobalsIn(Operand);
    if (auto *F = dyn_cast<Function>(G))
      for (Instruction &I : instructions(F))
        for (Value *Operand : I.operands())
          needGlobalsIn(Operand);
  }

  for (GlobalObject *G : Needed)
    transfer(*G);
}

bool ptx2spv::linkDeviceLib(Module &M) {
  SmallSetVector<const Unit *, 4> Wanted;
  for (const Function &F : M)
    if (F.isDeclaration() && F.getName().starts_with(ReservedPrefix))
      for (const Unit &U : Units)
        if (is_contained(U.Defines, F.getName()))
          Wanted.insert(&U);
  for (const Unit *U : Wanted)
    Importer(M, *U).run();
  return !Wanted.empty();
}
