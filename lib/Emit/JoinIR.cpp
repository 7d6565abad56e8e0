//===- JoinIR.cpp - Joining lowered IR ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Emit/JoinIR.h"
#include "ptx2spv/IR/LLVMVersion.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"

using namespace llvm;
using namespace ptx2spv;

std::string ptx2spv::saveShard(const Module &M) {
  std::string Bitcode;
  raw_string_ostream OS(Bitcode);
  WriteBitcodeToFile(M, OS);
  return Bitcode;
}

/// The linker keeps internal variables apart, and drops those that nothing
/// uses. So module variables are external while it works. Returns the names of
/// those that must become internal again.
static SmallVector<std::string> shareVariables(Module &Shard, Module &Joined) {
  SmallVector<std::string> Internal;
  for (GlobalVariable &Variable : Shard.globals()) {
    if (Variable.getAddressSpace() != spirv::Global || Variable.isDeclaration())
      continue;
    GlobalVariable *Known = Joined.getNamedGlobal(Variable.getName());
    if (Known && Known->getInitializer() != Variable.getInitializer())
      continue;
    if (Variable.hasLocalLinkage())
      Internal.push_back(Variable.getName().str());
    Variable.setLinkage(GlobalValue::ExternalLinkage);
    if (Known) {
      Variable.setInitializer(nullptr);
      Known->setLinkage(GlobalValue::ExternalLinkage);
      Known->setAttributes(Variable.getAttributes());
    }
  }
  return Internal;
}

static void removeRepeats(NamedMDNode &List) {
  SetVector<MDNode *> Nodes(List.op_begin(), List.op_end());
  List.clearOperands();
  for (MDNode *Node : Nodes)
    List.addOperand(Node);
}

Expected<std::string> ptx2spv::printJoined(ArrayRef<std::string> Shards) {
  LLVMContext Context;
  Module Joined("", Context);
  Linker Link(Joined);
  for (const std::string &Bitcode : Shards) {
    std::unique_ptr<Module> Shard;
    if (Error E = parseBitcodeFile({Bitcode, ""}, Context).moveInto(Shard))
      return E;
    // The triples differ in their version of SPIR-V alone.
    std::string Newest =
        std::max(tripleOf(Joined).str(), tripleOf(*Shard).str());
    setTriple(Joined, Newest);
    setTriple(*Shard, Newest);
    SmallVector<std::string> Internal = shareVariables(*Shard, Joined);
    if (Link.linkInModule(std::move(Shard)))
      return createStringError("the shards could not be joined");
    for (const std::string &Name : Internal)
      Joined.getNamedGlobal(Name)->setLinkage(GlobalValue::InternalLinkage);
  }
  for_each(Joined.named_metadata(), removeRepeats);

  std::string Text;
  raw_string_ostream(Text) << Joined;
  return Text;
}
