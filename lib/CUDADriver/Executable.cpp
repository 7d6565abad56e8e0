//===- Executable.cpp - Instantiate, update and launch graphs -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A launch queues the nodes in its stream, one after another.
//
//===----------------------------------------------------------------------===//

#include "Graph.h"
#include "Memory.h"
#include "Stream.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::cuda;

static CUresult runAll(const Graph &G, ArrayRef<Node *> Order, Stream &S) {
  for (const Node *N : Order)
    if (N->IsEnabled)
      if (CUresult R = run(N->Does, S))
        return R;
  if (G.Objects.empty())
    return CUDA_SUCCESS;
  std::vector<std::shared_ptr<void>> InUse;
  for (const auto &[Handle, Held] : G.Objects)
    InUse.push_back(Held.Object->Resource);
  return S.callProgram(
      [InUse = std::move(InUse)](CUresult) mutable { InUse.clear(); });
}

CUresult ChildGraph::run(Stream &S) const {
  return runAll(*Child, Child->sorted(), S);
}

static bool hasCycle(const Graph &G) {
  return G.sorted().size() != G.Nodes.size() ||
         any_of(G.Nodes, [](const auto &N) {
           const auto *Nested = std::get_if<ChildGraph>(&N->Does);
           return Nested && hasCycle(*Nested->Child);
         });
}

static CUresult instantiate(CUgraphExec &Result, Graph &G,
                            unsigned long long Flags) {
  if (Flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH)
    return unsupported("a graph that the device launches");
  if (Flags >= 2 * CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY || hasCycle(G))
    return CUDA_ERROR_INVALID_VALUE;
  // Two instances would use the same memory at once.
  if (G.hasMemoryNodes() && Executable::find(G.LastInstance))
    return CUDA_ERROR_INVALID_VALUE;
  auto New = std::make_shared<Executable>();
  G.LastInstance = New->handle();
  New->Own = G.clone();
  New->Order = New->Own->sorted();
  New->Flags = Flags & ~CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD;
  return give(Result, New->open());
}
EXPORT(cuGraphInstantiateWithFlags, instantiate)

static CUresult instantiateWithLog(CUgraphExec &Result, Graph &G,
                                   CUgraphNode *Culprit, char *Log,
                                   size_t Room) {
  giveIfAsked(Culprit, nullptr);
  giveIfAsked(Room ? Log : nullptr, '\0');
  return instantiate(Result, G, 0);
}
EXPORT(cuGraphInstantiate, instantiateWithLog)
EXPORT(cuGraphInstantiate_v2, instantiateWithLog)

static CUresult instantiateWith(CUgraphExec &Result, Graph &G,
                                CUDA_GRAPH_INSTANTIATE_PARAMS &How) {
  CUresult R = instantiate(Result, G, How.flags);
  How.hErrNode_out = nullptr;
  How.result_out = !R            ? CUDA_GRAPH_INSTANTIATE_SUCCESS
                   : hasCycle(G) ? CUDA_GRAPH_INSTANTIATE_INVALID_STRUCTURE
                                 : CUDA_GRAPH_INSTANTIATE_ERROR;
  return R;
}
EXPORT(cuGraphInstantiateWithParams, instantiateWith)

static CUresult destroy(Executable &E) {
  E.close();
  return CUDA_SUCCESS;
}
EXPORT(cuGraphExecDestroy, destroy)

static CUresult getFlags(Executable &E, cuuint64_t &Flags) {
  return give(Flags, E.Flags);
}
EXPORT(cuGraphExecGetFlags, getFlags)

/// A device holds nothing of a graph, so there is nothing to send ahead.
static CUresult upload(Executable &, Stream &) { return CUDA_SUCCESS; }
EXPORT(cuGraphUpload, upload)

static bool hasUnfreedMemory(const Executable &E) {
  return any_of(E.Order, [](const Node *N) {
    const auto *Memory = std::get_if<Allocate>(&N->Does);
    return Memory && Memory->Memory->isProgramsToFree();
  });
}

static CUresult launch(Executable &E, Stream &S) {
  if (S.Captured.In)
    return E.Own->hasMemoryNodes() ? CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED
                                   : S.submit(ChildGraph{E.Own->clone()});
  if (!(E.Flags & CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH) &&
      hasUnfreedMemory(E))
    return CUDA_ERROR_INVALID_VALUE;
  return S.inTurn([&] {
    if (E.LastLaunch)
      if (CUresult R = S.waitFor(*E.LastLaunch))
        return R;
    if (CUresult R = runAll(*E.Own, E.Order, S))
      return R;
    runtime::Event End;
    if (CUresult R = S.end(End))
      return R;
    return give(E.LastLaunch, End);
  });
}
EXPORT(cuGraphLaunch, launch)

static Node *switchable(Executable &E, CUgraphNode Original) {
  Node *Copy = E.copyOf(Original);
  return Copy && typeOf(Copy->Does) <= Fill::Type ? Copy : nullptr;
}

static CUresult setEnabled(Executable &E, CUgraphNode Original, unsigned Is) {
  Node *Copy = switchable(E, Original);
  return Copy ? give(Copy->IsEnabled, Is) : CUDA_ERROR_INVALID_VALUE;
}
EXPORT(cuGraphNodeSetEnabled, setEnabled)

static CUresult getEnabled(Executable &E, CUgraphNode Original, unsigned &Is) {
  Node *Copy = switchable(E, Original);
  return Copy ? give(Is, Copy->IsEnabled) : CUDA_ERROR_INVALID_VALUE;
}
EXPORT(cuGraphNodeGetEnabled, getEnabled)

/// Nodes are paired in the order in which they were added.
CUgraphExecUpdateResultInfo Graph::compare(const Graph &New) const {
  if (Nodes.size() != New.Nodes.size())
    return {CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED};
  DenseMap<const Node *, const Node *> Paired;
  for (auto [Was, Is] : zip_equal(Nodes, New.Nodes))
    Paired[Is.get()] = Was.get();
  for (auto [Was, Is] : zip_equal(Nodes, New.Nodes)) {
    if (Was->After.size() != Is->After.size())
      return {CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED, Is->handle()};
    for (const Node *Earlier : Is->After)
      if (!is_contained(Was->After, Paired[Earlier]))
        return {CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED, Is->handle(),
                Earlier->handle()};
    if (typeOf(Was->Does) != typeOf(Is->Does))
      return {CU_GRAPH_EXEC_UPDATE_ERROR_NODE_TYPE_CHANGED, Is->handle()};
    if (const auto *Nested = std::get_if<ChildGraph>(&Is->Does))
      if (auto Inner =
              std::get<ChildGraph>(Was->Does).Child->compare(*Nested->Child);
          Inner.result)
        return Inner;
  }
  return {};
}

static CUresult update(Executable &E, Graph &G,
                       CUgraphExecUpdateResultInfo *Outcome) {
  CUgraphExecUpdateResultInfo Found = E.Own->compare(G);
  giveIfAsked(Outcome, Found);
  if (Found.result)
    return CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE;
  std::shared_ptr<Graph> New = G.clone();
  for (auto [To, From] : zip_equal(E.Own->Nodes, New->Nodes)) {
    To->Does = std::move(From->Does);
    To->Attributes = std::move(From->Attributes);
  }
  E.Own->Objects = G.Objects;
  return CUDA_SUCCESS;
}
EXPORT(cuGraphExecUpdate_v2, update)

static CUresult updateOrSayWhere(Executable &E, Graph &G, CUgraphNode *Culprit,
                                 CUgraphExecUpdateResult *Outcome) {
  CUgraphExecUpdateResultInfo Found = {};
  CUresult R = update(E, G, &Found);
  giveIfAsked(Culprit, Found.errorNode);
  giveIfAsked(Outcome, Found.result);
  return R;
}
EXPORT(cuGraphExecUpdate, updateOrSayWhere)
