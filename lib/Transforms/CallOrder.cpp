//===- CallOrder.cpp - Who calls whom -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/CallOrder.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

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
    for (Use &U : F.uses())
      if (auto *Call = dyn_cast<CallBase>(U.getUser());
          Call && Call->isCallee(&U))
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
