//===- CallGraph.cpp - Who calls whom -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

SmallVector<CallInst *> ptx2spv::callsOf(Function &F) {
  SmallVector<CallInst *> Calls;
  for (Use &U : F.uses())
    if (auto *Call = dyn_cast<CallInst>(U.getUser());
        Call && Call->isCallee(&U))
      Calls.push_back(Call);
  return Calls;
}

/// Adds the functions whose instructions name \p C, within constants too.
static void addUsers(Value &C, FunctionSet &Found) {
  SmallSetVector<Value *, 8> Names;
  Names.insert(&C);
  for (size_t Next = 0; Next != Names.size(); ++Next)
    for (User *U : Names[Next]->users()) {
      if (auto *I = dyn_cast<Instruction>(U); I && I->getParent())
        Found.insert(I->getFunction());
      else if (!isa<GlobalValue, Instruction>(U))
        Names.insert(U);
    }
}

FunctionSet ptx2spv::functionsReaching(ArrayRef<Value *> Values) {
  FunctionSet Found;
  for (Value *V : Values) {
    if (auto *I = dyn_cast<Instruction>(V))
      Found.insert(I->getFunction());
    else if (auto *F = dyn_cast<Function>(V))
      Found.insert(F);
    else
      addUsers(*V, Found);
  }
  for (size_t Next = 0; Next != Found.size(); ++Next)
    addUsers(*Found[Next], Found);
  return Found;
}

namespace {
struct CallNode {
  Function *F = nullptr;
  SmallVector<CallNode *, 2> Callees;
};
} // namespace

template <> struct llvm::GraphTraits<CallNode *> {
  using NodeRef = CallNode *;
  using ChildIteratorType = CallNode **;
  static NodeRef getEntryNode(NodeRef Root) { return Root; }
  // NOLINTBEGIN(readability-identifier-naming)
  static ChildIteratorType child_begin(NodeRef N) { return N->Callees.begin(); }
  static ChildIteratorType child_end(NodeRef N) { return N->Callees.end(); }
  // NOLINTEND(readability-identifier-naming)
};

std::vector<CallComponent> ptx2spv::calleesFirst(Module &M) {
  // Sized once, so that the nodes stay where they are.
  DenseMap<Function *, CallNode> Nodes(M.size());
  CallNode Root;
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    CallNode &Callee = Nodes[&F];
    Callee.F = &F;
    Root.Callees.push_back(&Callee);
    for (CallInst *Call : callsOf(F))
      Nodes[Call->getFunction()].Callees.push_back(&Callee);
  }

  std::vector<CallComponent> Components;
  for (auto It = scc_begin(&Root); It->front() != &Root; ++It)
    Components.push_back(
        {map_to_vector<1>(*It, [](CallNode *N) { return N->F; }),
         It.hasCycle()});
  return Components;
}

SmallVector<Function *> ptx2spv::functionsCalleesFirst(Module &M) {
  SmallVector<Function *> Order;
  for (const CallComponent &Component : calleesFirst(M))
    Order.append(Component.Functions);
  return Order;
}
