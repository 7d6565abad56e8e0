//===- Capture.cpp - Streams that record a graph --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Capture.h"
#include "Graph.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;
using namespace ptx2spv::cuda;

static auto &activeCaptures() { return immortal<SetVector<Capture *>>(); }

static CUresult refuseFor(function_ref<bool(const Capture &)> Forbids,
                          CUresult Why) {
  CUresult Result = CUDA_SUCCESS;
  for (Capture *Each : activeCaptures())
    if (Forbids(*Each))
      Result = Each->invalidate(Why);
  return Result;
}

CUresult Capture::refuseIn(Context &C) {
  return refuseFor(
      [&](const Capture &Each) { return Each.Streams[0]->Owner.get() == &C; },
      CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
}

static bool blocksLegacyStream(const Capture &Each, const Context &C) {
  return any_of(Each.Streams, [&](const auto &S) {
    return S->Owner.get() == &C && S->isBlocking();
  });
}

CUresult Capture::refuseLegacyStream(Context &C) {
  return refuseFor(
      [&](const Capture &Each) { return blocksLegacyStream(Each, C); },
      CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
}

CUresult Capture::refuseUnsafeCall() {
  CUstreamCaptureMode Own = thisThread().CaptureMode;
  auto Forbids = [&](const Capture &Each) {
    if (Each.Thread == std::this_thread::get_id())
      return std::max(Each.Mode, Own) != CU_STREAM_CAPTURE_MODE_RELAXED;
    return std::max(Each.Mode, Own) == CU_STREAM_CAPTURE_MODE_GLOBAL;
  };
  return refuseFor(Forbids, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
}

CUresult Capture::invalidate(CUresult Why) {
  IsInvalid = true;
  return Why;
}

CUresult Capture::add(Work W, std::vector<CUgraphNode> &After) {
  if (IsInvalid)
    return status();
  CUgraphNode New = nullptr;
  if (CUresult R = Into->add(New, After, std::move(W)))
    return invalidate(R);
  After = {New};
  return CUDA_SUCCESS;
}

static void addDependencies(Stream &S, ArrayRef<CUgraphNode> Nodes) {
  for (CUgraphNode Each : Nodes)
    if (!is_contained(S.Captured.After, Each))
      S.Captured.After.push_back(Each);
}

CUresult Capture::join(Stream &S, const CapturePoint &Point) {
  Capture &Joined = *Point.In;
  if (Joined.Streams.empty())
    return CUDA_ERROR_CAPTURED_EVENT;
  if (S.isLegacy())
    return Joined.invalidate(CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
  if (S.Captured.In && S.Captured.In != Point.In)
    return S.Captured.In->invalidate(
        Joined.invalidate(CUDA_ERROR_STREAM_CAPTURE_MERGE));
  if (!std::exchange(S.Captured.In, Point.In))
    Joined.Streams.push_back(S.shared_from_this());
  addDependencies(S, Point.After);
  return Joined.status();
}

void Capture::end() {
  activeCaptures().remove(this);
  Into.reset();
  for (const std::shared_ptr<Stream> &S : std::exchange(Streams, {}))
    S->Captured = {};
}

void Capture::abandon(Stream &S) {
  if (std::shared_ptr<Capture> In = S.Captured.In; In->Streams[0].get() == &S)
    In->end();
}

//===----------------------------------------------------------------------===//
// The API
//===----------------------------------------------------------------------===//

static CUresult beginInGraph(Stream &S, Graph &Into, const CUgraphNode *After,
                             const CUgraphEdgeData *Edges, size_t Count,
                             CUstreamCaptureMode Mode) {
  if (Mode > CU_STREAM_CAPTURE_MODE_RELAXED || (Count && !After))
    return CUDA_ERROR_INVALID_VALUE;
  if (CUresult R = checkOrdinaryEdges(Edges, Count))
    return R;
  if (S.isLegacy())
    return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
  if (S.Captured.In)
    return CUDA_ERROR_ILLEGAL_STATE;
  S.Captured.In = std::make_shared<Capture>(Into.shared_from_this(), Mode,
                                            std::vector{S.shared_from_this()});
  addDependencies(S, {After, Count});
  activeCaptures().insert(S.Captured.In.get());
  return CUDA_SUCCESS;
}
EXPORT(cuStreamBeginCaptureToGraph, beginInGraph)

static CUresult beginInMode(Stream &S, CUstreamCaptureMode Mode) {
  return beginInGraph(S, *std::make_shared<Graph>(), nullptr, nullptr, 0, Mode);
}
EXPORT(cuStreamBeginCapture_v2, beginInMode)

static CUresult beginGlobally(Stream &S) {
  return beginInMode(S, CU_STREAM_CAPTURE_MODE_GLOBAL);
}
EXPORT(cuStreamBeginCapture, beginGlobally)

/// Whether the first stream waits for all that the others have done.
static bool isJoined(const Capture &Whole) {
  SetVector<CUgraphNode> Awaited;
  ArrayRef<CUgraphNode> Last = Whole.Streams[0]->Captured.After;
  Awaited.insert(Last.begin(), Last.end());
  for (size_t Next = 0; Next < Awaited.size(); ++Next)
    if (std::shared_ptr<Node> N = Node::find(Awaited[Next]))
      for (Node *Earlier : N->After)
        Awaited.insert(Earlier->handle());
  return all_of(Whole.Streams, [&](const auto &S) {
    return all_of(S->Captured.After,
                  [&](CUgraphNode N) { return Awaited.contains(N); });
  });
}

static CUresult endCapture(Stream &S, CUgraph *Result) {
  std::shared_ptr<Capture> Ended = S.Captured.In;
  giveIfAsked(Result, nullptr);
  if (!Ended)
    return CUDA_ERROR_ILLEGAL_STATE;
  if (Ended->Streams[0].get() != &S)
    return Ended->invalidate(CUDA_ERROR_STREAM_CAPTURE_UNMATCHED);
  if (Ended->Mode != CU_STREAM_CAPTURE_MODE_RELAXED &&
      Ended->Thread != std::this_thread::get_id())
    return Ended->invalidate(CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD);
  CUresult R = Ended->status();
  if (!R && !isJoined(*Ended))
    R = CUDA_ERROR_STREAM_CAPTURE_UNJOINED;
  if (!R && Result)
    *Result = Ended->Into->open();
  Ended->end();
  return R;
}
EXPORT(cuStreamEndCapture, endCapture)

static CUresult getInfoWithEdges(Stream &S, CUstreamCaptureStatus &Status,
                                 cuuint64_t *Id, CUgraph *Into,
                                 const CUgraphNode **After,
                                 const CUgraphEdgeData **Edges, size_t *Count) {
  if (S.isLegacy() && any_of(activeCaptures(), [&](const Capture *Each) {
        return blocksLegacyStream(*Each, *S.Owner);
      }))
    return CUDA_ERROR_STREAM_CAPTURE_IMPLICIT;
  const Capture *In = S.Captured.In.get();
  if (!In || In->IsInvalid)
    return give(Status, In ? CU_STREAM_CAPTURE_STATUS_INVALIDATED
                           : CU_STREAM_CAPTURE_STATUS_NONE);
  giveIfAsked(Id, In->Id);
  giveIfAsked(Into, In->Into->handle());
  giveIfAsked(After, S.Captured.After.data());
  S.OrdinaryEdges.resize(S.Captured.After.size());
  giveIfAsked(Edges, S.OrdinaryEdges.data());
  giveIfAsked(Count, S.Captured.After.size());
  return give(Status, CU_STREAM_CAPTURE_STATUS_ACTIVE);
}
EXPORT(cuStreamGetCaptureInfo_v3, getInfoWithEdges)

static CUresult getInfo(Stream &S, CUstreamCaptureStatus &Status,
                        cuuint64_t *Id, CUgraph *Into,
                        const CUgraphNode **After, size_t *Count) {
  return getInfoWithEdges(S, Status, Id, Into, After, nullptr, Count);
}
EXPORT(cuStreamIsCapturing, getInfo)
EXPORT(cuStreamGetCaptureInfo, getInfo)
EXPORT(cuStreamGetCaptureInfo_v2, getInfo)

static CUresult updateWithEdges(Stream &S, CUgraphNode *Nodes,
                                const CUgraphEdgeData *Edges, size_t Count,
                                unsigned Flags) {
  if (!S.Captured.In)
    return CUDA_ERROR_ILLEGAL_STATE;
  if (Flags > CU_STREAM_SET_CAPTURE_DEPENDENCIES || (Count && !Nodes))
    return CUDA_ERROR_INVALID_VALUE;
  if (CUresult R = checkOrdinaryEdges(Edges, Count))
    return R;
  // They may be the stream's own list.
  std::vector<CUgraphNode> Given(Nodes, Nodes + Count);
  if (Flags == CU_STREAM_SET_CAPTURE_DEPENDENCIES)
    S.Captured.After.clear();
  addDependencies(S, Given);
  return CUDA_SUCCESS;
}
EXPORT(cuStreamUpdateCaptureDependencies_v2, updateWithEdges)

static CUresult update(Stream &S, CUgraphNode *Nodes, size_t Count,
                       unsigned Flags) {
  return updateWithEdges(S, Nodes, nullptr, Count, Flags);
}
EXPORT(cuStreamUpdateCaptureDependencies, update)

static CUresult exchangeMode(CUstreamCaptureMode &Mode) {
  if (Mode > CU_STREAM_CAPTURE_MODE_RELAXED)
    return CUDA_ERROR_INVALID_VALUE;
  std::swap(Mode, thisThread().CaptureMode);
  return CUDA_SUCCESS;
}
EXPORT(cuThreadExchangeStreamCaptureMode, exchangeMode)
