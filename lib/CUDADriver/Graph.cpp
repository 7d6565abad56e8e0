//===- Graph.cpp - The shape of a graph -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Graph.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;
using namespace ptx2spv::cuda;

Node *Graph::own(CUgraphNode H) const {
  std::shared_ptr<Node> N = Node::find(H);
  return N && &N->Owner == this ? N.get() : nullptr;
}

static bool frees(const Graph &G, const Allocation &Memory) {
  return any_of(G.Nodes, [&](const auto &N) {
    const auto *Freeing = std::get_if<Free>(&N->Does);
    return Freeing && Freeing->Memory.get() == &Memory;
  });
}

CUresult Graph::add(CUgraphNode &Result, ArrayRef<CUgraphNode> After, Work W) {
  if (auto *Freeing = std::get_if<Free>(&W);
      Freeing && frees(*this, *Freeing->Memory))
    return CUDA_ERROR_INVALID_VALUE;
  auto New = std::make_shared<Node>(*this, std::move(W));
  for (CUgraphNode H : After) {
    Node *Earlier = own(H);
    if (!Earlier || is_contained(New->After, Earlier))
      return CUDA_ERROR_INVALID_VALUE;
    New->After.push_back(Earlier);
  }
  Nodes.push_back(New);
  return give(Result, New->handle());
}

std::shared_ptr<Graph> Graph::clone() const {
  auto New = std::make_shared<Graph>();
  New->Objects = Objects;
  for (const std::shared_ptr<Node> &N : Nodes) {
    Node &Copy =
        *New->Nodes.emplace_back(std::make_shared<Node>(*New, N->Does));
    if (auto *Nested = std::get_if<ChildGraph>(&Copy.Does))
      Nested->Child = Nested->Child->clone();
    Copy.IsEnabled = N->IsEnabled;
    Copy.Attributes = N->Attributes;
    New->Copies[N->handle()] = Copy.handle();
  }
  for (auto [Original, Copy] : zip_equal(Nodes, New->Nodes))
    for (Node *Earlier : Original->After)
      Copy->After.push_back(New->own(New->Copies[Earlier->handle()]));
  return New;
}

std::vector<Node *> Graph::sorted() const {
  DenseMap<Node *, SmallVector<Node *, 1>> Later;
  DenseMap<Node *, size_t> Waits;
  std::vector<Node *> Order;
  for (const std::shared_ptr<Node> &N : Nodes) {
    for (Node *Earlier : N->After)
      Later[Earlier].push_back(N.get());
    if (!(Waits[N.get()] = N->After.size()))
      Order.push_back(N.get());
  }
  for (size_t Next = 0; Next < Order.size(); ++Next)
    for (Node *N : Later[Order[Next]])
      if (!--Waits[N])
        Order.push_back(N);
  return Order;
}

bool Graph::hasMemoryNodes() const {
  return any_of(Nodes, [](const auto &N) {
    return is_contained({Allocate::Type, Free::Type}, typeOf(N->Does));
  });
}

CUresult ptx2spv::cuda::checkOrdinaryEdges(const CUgraphEdgeData *Edges,
                                           size_t Count) {
  if (Edges && any_of(ArrayRef(Edges, Count), [](const CUgraphEdgeData &E) {
        return bit_cast<uint64_t>(E);
      }))
    return unsupported("an edge with ports or a type");
  return CUDA_SUCCESS;
}

static CUresult create(CUgraph &Result, unsigned Flags) {
  return Flags ? CUDA_ERROR_INVALID_VALUE
               : give(Result, std::make_shared<Graph>()->open());
}
EXPORT(cuGraphCreate, create)

/// The graph of a child node or of a capture is not the program's to destroy.
static CUresult destroy(Graph &G) {
  if (!G.isOpen())
    return CUDA_ERROR_INVALID_VALUE;
  G.close();
  return CUDA_SUCCESS;
}
EXPORT(cuGraphDestroy, destroy)

static CUresult cloneGraph(CUgraph &Result, Graph &G) {
  return G.hasMemoryNodes() ? CUDA_ERROR_NOT_SUPPORTED
                            : give(Result, G.clone()->open());
}
EXPORT(cuGraphClone, cloneGraph)

static CUresult findInClone(CUgraphNode &Result, CUgraphNode Original,
                            Graph &Clone) {
  Node *Copy = Clone.own(Clone.Copies.lookup(Original));
  return Copy ? give(Result, Copy->handle()) : CUDA_ERROR_INVALID_VALUE;
}
EXPORT(cuGraphNodeFindInClone, findInClone)

static CUresult destroyNode(Node &N) {
  if (N.Owner.hasMemoryNodes())
    return CUDA_ERROR_INVALID_VALUE;
  for (const std::shared_ptr<Node> &Other : N.Owner.Nodes)
    erase(Other->After, &N);
  erase(N.Owner.Nodes, N.shared_from_this());
  return CUDA_SUCCESS;
}
EXPORT(cuGraphDestroyNode, destroyNode)

static CUresult getType(Node &N, CUgraphNodeType &Type) {
  return give(Type, typeOf(N.Does));
}
EXPORT(cuGraphNodeGetType, getType)

/// Fills the \p Count places at \p To and at \p Edges, or with no \p To only
/// counts.
static CUresult giveNodes(ArrayRef<Node *> Nodes, CUgraphNode *To,
                          CUgraphEdgeData *Edges, size_t &Count) {
  if (!To)
    return Edges ? CUDA_ERROR_INVALID_VALUE : give(Count, Nodes.size());
  for (size_t Index = 0; Index < Count; ++Index)
    To[Index] = Index < Nodes.size() ? Nodes[Index]->handle() : nullptr;
  if (Edges)
    std::fill_n(Edges, Count, CUgraphEdgeData());
  return give(Count, std::min(Count, Nodes.size()));
}

static std::vector<Node *> nodesThat(const Graph &G,
                                     function_ref<bool(const Node &)> Holds) {
  std::vector<Node *> Found;
  for (const std::shared_ptr<Node> &N : G.Nodes)
    if (Holds(*N))
      Found.push_back(N.get());
  return Found;
}

template <bool OnlyRoots>
static CUresult getNodes(Graph &G, CUgraphNode *To, size_t &Count) {
  return giveNodes(
      nodesThat(G, [](const Node &N) { return !OnlyRoots || N.After.empty(); }),
      To, nullptr, Count);
}
EXPORT(cuGraphGetNodes, getNodes<false>)
EXPORT(cuGraphGetRootNodes, getNodes<true>)

static CUresult getEarlier(Node &N, CUgraphNode *To, CUgraphEdgeData *Edges,
                           size_t &Count) {
  return giveNodes(N.After, To, Edges, Count);
}
EXPORT(cuGraphNodeGetDependencies_v2, getEarlier)

static CUresult getLater(Node &N, CUgraphNode *To, CUgraphEdgeData *Edges,
                         size_t &Count) {
  auto Follows = [&](const Node &Other) {
    return is_contained(Other.After, &N);
  };
  return giveNodes(nodesThat(N.Owner, Follows), To, Edges, Count);
}
EXPORT(cuGraphNodeGetDependentNodes_v2, getLater)

template <auto Get>
static CUresult getNeighbours(Node &N, CUgraphNode *To, size_t &Count) {
  return Get(N, To, nullptr, Count);
}
EXPORT(cuGraphNodeGetDependencies, getNeighbours<getEarlier>)
EXPORT(cuGraphNodeGetDependentNodes, getNeighbours<getLater>)

static CUresult getEdges(Graph &G, CUgraphNode *From, CUgraphNode *To,
                         CUgraphEdgeData *Edges, size_t &Count) {
  if (!From != !To)
    return CUDA_ERROR_INVALID_VALUE;
  std::vector<Node *> Starts, Ends;
  for (const std::shared_ptr<Node> &N : G.Nodes) {
    append_range(Starts, N->After);
    Ends.resize(Starts.size(), N.get());
  }
  size_t Room = Count;
  giveNodes(Starts, From, nullptr, Room);
  return giveNodes(Ends, To, Edges, Count);
}
EXPORT(cuGraphGetEdges_v2, getEdges)

static CUresult getEnds(Graph &G, CUgraphNode *From, CUgraphNode *To,
                        size_t &Count) {
  return getEdges(G, From, To, nullptr, Count);
}
EXPORT(cuGraphGetEdges, getEnds)

template <bool Adds>
static CUresult changeEdges(Graph &G, const CUgraphNode *From,
                            const CUgraphNode *To, const CUgraphEdgeData *Edges,
                            size_t Count) {
  if ((Count && (!From || !To)) || (!Adds && G.hasMemoryNodes()))
    return CUDA_ERROR_INVALID_VALUE;
  if (CUresult R = checkOrdinaryEdges(Edges, Count))
    return R;
  // A call that fails changes nothing.
  SetVector<std::pair<Node *, Node *>> Changes;
  for (size_t Index = 0; Index < Count; ++Index) {
    Node *Earlier = G.own(From[Index]), *Later = G.own(To[Index]);
    if (!Earlier || !Later || Earlier == Later ||
        is_contained(Later->After, Earlier) == Adds ||
        !Changes.insert({Earlier, Later}))
      return CUDA_ERROR_INVALID_VALUE;
  }
  for (auto [Earlier, Later] : Changes)
    if (Adds)
      Later->After.push_back(Earlier);
    else
      erase(Later->After, Earlier);
  return CUDA_SUCCESS;
}
EXPORT(cuGraphAddDependencies_v2, changeEdges<true>)
EXPORT(cuGraphRemoveDependencies_v2, changeEdges<false>)

template <bool Adds>
static CUresult changeEnds(Graph &G, const CUgraphNode *From,
                           const CUgraphNode *To, size_t Count) {
  return changeEdges<Adds>(G, From, To, nullptr, Count);
}
EXPORT(cuGraphAddDependencies, changeEnds<true>)
EXPORT(cuGraphRemoveDependencies, changeEnds<false>)
