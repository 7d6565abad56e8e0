//===- Graph.h - Graphs of work ---------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_CUDADRIVER_GRAPH_H
#define PTX2SPV_LIB_CUDADRIVER_GRAPH_H

#include "Work.h"
#include "llvm/ADT/DenseMap.h"

namespace ptx2spv::cuda {

class Node : public Handled<Node, CUgraphNode, CUDA_ERROR_INVALID_VALUE> {
public:
  Node(Graph &Owner, Work Does) : Owner(Owner), Does(std::move(Does)) {}

  Graph &Owner;
  Work Does;
  /// The nodes that it depends on.
  std::vector<Node *> After;
  bool IsEnabled = true;
  /// They stay when a kernel's parameters are replaced.
  LaunchAttributes Attributes;
  /// The program is lent these, which point at a kernel's arguments.
  std::vector<void *> Lent;
};

class UserObject
    : public Handled<UserObject, CUuserObject, CUDA_ERROR_INVALID_VALUE> {
public:
  struct References {
    std::shared_ptr<UserObject> Object;
    uint64_t Count = 0;
  };

  References OfProgram;
  /// Its deleter calls the program. A launch shares it, and needs no lock to
  /// let go.
  std::shared_ptr<void> Resource;
};

class Graph : public Handled<Graph, CUgraph, CUDA_ERROR_INVALID_VALUE> {
public:
  CUresult add(CUgraphNode &Result, llvm::ArrayRef<CUgraphNode> After, Work W);
  /// Null unless the node is in this graph.
  Node *own(CUgraphNode H) const;
  /// A copy that shares no child graph.
  std::shared_ptr<Graph> clone() const;
  /// The nodes, each after those that it depends on. A cycle leaves some out.
  std::vector<Node *> sorted() const;
  /// Whether it allocates or frees memory.
  bool hasMemoryNodes() const;
  /// What keeps \p New from being an update of this graph, if anything does.
  CUgraphExecUpdateResultInfo compare(const Graph &New) const;

  std::vector<std::shared_ptr<Node>> Nodes;
  std::map<CUuserObject, UserObject::References> Objects;
  /// For a clone, the node that each of the original's has become.
  llvm::DenseMap<CUgraphNode, CUgraphNode> Copies;
  CUgraphExec LastInstance = nullptr;
};

/// A graph that can be launched: a clone, whose shape is fixed.
class Executable
    : public Handled<Executable, CUgraphExec, CUDA_ERROR_INVALID_VALUE> {
public:
  /// The node that \p Original of the instantiated graph has become, or null.
  Node *copyOf(CUgraphNode Original) const {
    return Own->own(Own->Copies.lookup(Original));
  }

  std::shared_ptr<Graph> Own;
  std::vector<Node *> Order;
  cuuint64_t Flags = 0;
  /// The next launch waits for this one.
  std::optional<runtime::Event> LastLaunch;
};

/// \p Edges may be null. All nodes run one after another, so an edge that lets
/// kernels overlap would work, but it could not be read back.
CUresult checkOrdinaryEdges(const CUgraphEdgeData *Edges, size_t Count);

} // namespace ptx2spv::cuda

#endif // PTX2SPV_LIB_CUDADRIVER_GRAPH_H
