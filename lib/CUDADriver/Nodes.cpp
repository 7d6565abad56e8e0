//===- Nodes.cpp - Add, read and change the work of nodes -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each kind of node has the same four calls, which differ in the type that
// describes its work.
//
//===----------------------------------------------------------------------===//

#include "Graph.h"
#include "Module.h"
#include "Stream.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::cuda;

using OldKernelParams = CUDA_KERNEL_NODE_PARAMS_v1;
using KernelParams = CUDA_KERNEL_NODE_PARAMS;

CUresult ChildGraph::make(CUgraph Given) {
  std::shared_ptr<Graph> Original = Graph::find(Given);
  if (!Original)
    return CUDA_ERROR_INVALID_VALUE;
  if (Original->hasMemoryNodes())
    return unsupported("a child graph with memory nodes");
  return give(Child, Original->clone());
}

template <typename Params>
static CUresult make(KernelLaunch &Launch, const Params *P) {
  if (!P)
    return CUDA_ERROR_INVALID_VALUE;
  CUfunction Handle = P->func;
  CUcontext In = nullptr;
  if constexpr (requires { P->kern; })
    if (!Handle) {
      Handle = reinterpret_cast<CUfunction>(P->kern);
      In = P->ctx;
    }
  std::shared_ptr<Function> F;
  if (CUresult R = Function::resolveIn(In, Handle, F))
    return R;
  return Launch.make(*F,
                     {{P->gridDimX, P->gridDimY, P->gridDimZ},
                      {P->blockDimX, P->blockDimY, P->blockDimZ},
                      P->sharedMemBytes},
                     P->kernelParams, P->extra);
}

static CUresult make(Allocate &Memory, CUDA_MEM_ALLOC_NODE_PARAMS *P) {
  if (!P || P->poolProps.location.type != CU_MEM_LOCATION_TYPE_DEVICE ||
      P->poolProps.location.id)
    return CUDA_ERROR_INVALID_VALUE;
  if (CUresult R = Memory.make(P->bytesize))
    return R;
  return give(P->dptr, Memory.Memory->Start);
}

static CUresult make(Free &Memory, CUdeviceptr Start) {
  if (CUresult R = Memory.make(Start))
    return R;
  return require(Memory.Memory->IsOfGraph);
}

static CUresult make(Nothing &, std::nullptr_t) { return CUDA_SUCCESS; }

/// The other kinds take a handle, or what a pointer points at.
template <typename Kind, typename Given>
  requires requires(Kind &K, Given G) { K.make(G); } && std::is_pointer_v<Given>
static CUresult make(Kind &K, Given Handle) {
  return K.make(Handle);
}
template <typename Kind, typename Params>
  requires requires(Kind &K, const Params &P) { K.make(P); }
static CUresult make(Kind &K, const Params *P) {
  return P ? K.make(*P) : CUDA_ERROR_INVALID_VALUE;
}

template <typename Params>
static void describe(Node &N, const KernelLaunch &Launch, Params &To) {
  N.Lent.clear();
  for (const runtime::KernelArg &Argument : Launch.Arguments)
    N.Lent.push_back(const_cast<char *>(Argument.bytes().data()));
  const Dim3 &Grid = Launch.Shape.Grid, &Block = Launch.Shape.Block;
  unsigned SharedBytes = Launch.Shape.SharedBytes;
  To = {Launch.Kernel->handle(),
        Grid.X,
        Grid.Y,
        Grid.Z,
        Block.X,
        Block.Y,
        Block.Z,
        SharedBytes,
        N.Lent.data()};
}
static void describe(Node &, const Copy &K, CUDA_MEMCPY3D &To) { To = K.Box; }
static void describe(Node &, const Fill &K, CUDA_MEMSET_NODE_PARAMS &To) {
  To = K.Rows;
}
static void describe(Node &, const HostFunction &K, CUDA_HOST_NODE_PARAMS &To) {
  To = K.Call;
}
static void describe(Node &, const ChildGraph &K, CUgraph &To) {
  To = K.Child->handle();
}
static void describe(Node &, const EventWork &K, CUevent &To) {
  To = K.Target->handle();
}
static void describe(Node &, const Free &K, CUdeviceptr &To) {
  To = K.Memory->Start;
}
static void describe(Node &, const Allocate &K,
                     CUDA_MEM_ALLOC_NODE_PARAMS &To) {
  To = {.poolProps = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                      .location = {CU_MEM_LOCATION_TYPE_DEVICE}},
        .bytesize = K.Memory->Size,
        .dptr = K.Memory->Start};
}

/// Some of these calls name a context too, and all contexts are alike.
template <typename Kind, typename Given>
static CUresult add(CUgraphNode &Result, Graph &G, const CUgraphNode *After,
                    size_t Count, Given Description, CUcontext = nullptr) {
  if (Count && !After)
    return CUDA_ERROR_INVALID_VALUE;
  Kind New;
  if (CUresult R = make(New, Description))
    return R;
  return G.add(Result, {After, Count}, std::move(New));
}

template <typename Kind, typename Params>
static CUresult get(Node &N, Params &Description) {
  const Kind *Found = std::get_if<Kind>(&N.Does);
  if (Found)
    describe(N, *Found, Description);
  return require(Found);
}

/// The shape of an executable was checked when it was made, and stays.
static CUresult replace(Node &N, Work New, bool IsInExecutable) {
  if (typeOf(New) != typeOf(N.Does))
    return CUDA_ERROR_INVALID_VALUE;
  if (const auto *Old = std::get_if<ChildGraph>(&N.Does);
      Old && IsInExecutable &&
      Old->Child->compare(*std::get<ChildGraph>(New).Child).result)
    return CUDA_ERROR_INVALID_VALUE;
  if (auto *Launch = std::get_if<KernelLaunch>(&New))
    if (CUresult R = Launch->apply(N.Attributes))
      return R;
  return give(N.Does, std::move(New));
}

template <typename Kind, typename Given, bool IsInExecutable = false>
static CUresult set(Node &N, Given Description) {
  Kind New;
  if (CUresult R = make(New, Description))
    return R;
  return replace(N, std::move(New), IsInExecutable);
}

template <typename Kind, typename Given>
static CUresult setInExecutable(Executable &E, CUgraphNode Original,
                                Given Description, CUcontext = nullptr) {
  Node *Copy = E.copyOf(Original);
  return Copy ? set<Kind, Given, true>(*Copy, Description)
              : CUDA_ERROR_INVALID_VALUE;
}

#define EXPORT_NODE(NAME, SUFFIX, KIND, PARAMS)                                \
  EXPORT(cuGraphAdd##NAME##Node##SUFFIX, add<KIND, const PARAMS *>)            \
  EXPORT(cuGraph##NAME##NodeGetParams##SUFFIX, get<KIND, PARAMS>)              \
  EXPORT(cuGraph##NAME##NodeSetParams##SUFFIX, set<KIND, const PARAMS *>)      \
  EXPORT(cuGraphExec##NAME##NodeSetParams##SUFFIX,                             \
         setInExecutable<KIND, const PARAMS *>)
EXPORT_NODE(Kernel, , KernelLaunch, OldKernelParams)
EXPORT_NODE(Kernel, _v2, KernelLaunch, KernelParams)
EXPORT_NODE(Memcpy, , Copy, CUDA_MEMCPY3D)
EXPORT_NODE(Memset, , Fill, CUDA_MEMSET_NODE_PARAMS)
EXPORT_NODE(Host, , HostFunction, CUDA_HOST_NODE_PARAMS)

#define EXPORT_EVENT_NODE(NAME, KIND)                                          \
  EXPORT(cuGraphAddEvent##NAME##Node, add<KIND, CUevent>)                      \
  EXPORT(cuGraphEvent##NAME##NodeGetEvent, get<KIND, CUevent>)                 \
  EXPORT(cuGraphEvent##NAME##NodeSetEvent, set<KIND, CUevent>)                 \
  EXPORT(cuGraphExecEvent##NAME##NodeSetEvent, setInExecutable<KIND, CUevent>)
EXPORT_EVENT_NODE(Record, RecordEvent)
EXPORT_EVENT_NODE(Wait, WaitForEvent)

EXPORT(cuGraphAddChildGraphNode, add<ChildGraph, CUgraph>)
EXPORT(cuGraphChildGraphNodeGetGraph, get<ChildGraph, CUgraph>)
EXPORT(cuGraphExecChildGraphNodeSetParams, setInExecutable<ChildGraph, CUgraph>)
EXPORT(cuGraphAddEmptyNode, add<Nothing, std::nullptr_t>)
EXPORT(cuGraphAddMemAllocNode, add<Allocate, CUDA_MEM_ALLOC_NODE_PARAMS *>)
EXPORT(cuGraphMemAllocNodeGetParams, get<Allocate, CUDA_MEM_ALLOC_NODE_PARAMS>)
EXPORT(cuGraphAddMemFreeNode, add<Free, CUdeviceptr>)
EXPORT(cuGraphMemFreeNodeGetParams, get<Free, CUdeviceptr>)

//===----------------------------------------------------------------------===//
// The calls for a node of any kind
//===----------------------------------------------------------------------===//

static CUresult makeAny(Work &To, CUgraphNodeParams &P) {
  switch (P.type) {
  case Nothing::Type:
    return CUDA_SUCCESS;
  case KernelLaunch::Type:
    return make(To.emplace<KernelLaunch>(), &P.kernel);
  case Copy::Type:
    return To.emplace<Copy>().make(P.memcpy.copyParams);
  case Fill::Type:
    return To.emplace<Fill>().make({P.memset.dst, P.memset.pitch,
                                    P.memset.value, P.memset.elementSize,
                                    P.memset.width, P.memset.height});
  case HostFunction::Type:
    return To.emplace<HostFunction>().make({P.host.fn, P.host.userData});
  case ChildGraph::Type:
    if (P.graph.ownership != CU_GRAPH_CHILD_GRAPH_OWNERSHIP_CLONE)
      return unsupported("moving a graph into a node");
    return To.emplace<ChildGraph>().make(P.graph.graph);
  case WaitForEvent::Type:
    return To.emplace<WaitForEvent>().make(P.eventWait.event);
  case RecordEvent::Type:
    return To.emplace<RecordEvent>().make(P.eventRecord.event);
  case Allocate::Type:
    return make(To.emplace<Allocate>(), &P.alloc);
  case Free::Type:
    return make(To.emplace<Free>(), P.free.dptr);
  default:
    return unsupported("a node for a condition, a semaphore or a batch of "
                       "memory operations");
  }
}

static CUresult addAnyWithEdges(CUgraphNode &Result, Graph &G,
                                const CUgraphNode *After,
                                const CUgraphEdgeData *Edges, size_t Count,
                                CUgraphNodeParams &Description) {
  if (Count && !After)
    return CUDA_ERROR_INVALID_VALUE;
  if (CUresult R = checkOrdinaryEdges(Edges, Count))
    return R;
  Work New;
  if (CUresult R = makeAny(New, Description))
    return R;
  return G.add(Result, {After, Count}, std::move(New));
}
EXPORT(cuGraphAddNode_v2, addAnyWithEdges)

static CUresult addAny(CUgraphNode &Result, Graph &G, const CUgraphNode *After,
                       size_t Count, CUgraphNodeParams &Description) {
  return addAnyWithEdges(Result, G, After, nullptr, Count, Description);
}
EXPORT(cuGraphAddNode, addAny)

template <bool IsInExecutable>
static CUresult setAny(Node &N, CUgraphNodeParams &Description) {
  if (Description.type != typeOf(N.Does) ||
      is_contained({Allocate::Type, Free::Type}, Description.type))
    return CUDA_ERROR_INVALID_VALUE;
  Work New;
  if (CUresult R = makeAny(New, Description))
    return R;
  return replace(N, std::move(New), IsInExecutable);
}
EXPORT(cuGraphNodeSetParams, setAny<false>)

static CUresult setAnyInExecutable(Executable &E, CUgraphNode Original,
                                   CUgraphNodeParams &Description) {
  Node *Copy = E.copyOf(Original);
  return Copy ? setAny<true>(*Copy, Description) : CUDA_ERROR_INVALID_VALUE;
}
EXPORT(cuGraphExecNodeSetParams, setAnyInExecutable)
