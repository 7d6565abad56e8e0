//===- Event.cpp - Events -------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Capture.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::cuda;

CUresult EventWork::make(CUevent Given) {
  return Event::resolve(Given, false, Target);
}

CUresult RecordEvent::run(Stream &S) const {
  runtime::Event Point;
  if (CUresult R = S.mark(Point))
    return R;
  Target->Point = Point;
  Target->Captured = {};
  return CUDA_SUCCESS;
}

CUresult WaitForEvent::run(Stream &S) const {
  return Target->Point ? S.waitFor(*Target->Point) : CUDA_SUCCESS;
}

static CUresult create(CUevent &Result, unsigned Flags, Context &C) {
  if (Flags & CU_EVENT_INTERPROCESS)
    return unsupported("an event for other processes");
  if (Flags & ~(CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING))
    return CUDA_ERROR_INVALID_VALUE;
  return give(Result,
              std::make_shared<Event>(C.shared_from_this(), Flags)->open());
}
EXPORT(cuEventCreate, create)

static CUresult destroy(Event &E) {
  E.close();
  return CUDA_SUCCESS;
}
EXPORT(cuEventDestroy, destroy)
EXPORT(cuEventDestroy_v2, destroy)

CUresult Event::record(Stream &S, bool IsExternal) {
  if (Owner != S.Owner)
    return CUDA_ERROR_INVALID_HANDLE;
  if (!S.Captured.In || IsExternal)
    return S.submit(RecordEvent{{shared_from_this()}});
  Point.reset();
  Captured = S.Captured;
  return S.Captured.In->status();
}

static CUresult recordWithFlags(Event &E, Stream &S, unsigned Flags) {
  if (Flags > (S.Captured.In ? CU_EVENT_RECORD_EXTERNAL : 0U))
    return CUDA_ERROR_INVALID_VALUE;
  return E.record(S, Flags);
}
EXPORT(cuEventRecordWithFlags, recordWithFlags)

static CUresult record(Event &E, Stream &S) { return E.record(S); }
EXPORT(cuEventRecord, record)

static CUresult waitInStream(Stream &S, Event &E, unsigned Flags) {
  if (Flags > (S.Captured.In ? CU_EVENT_WAIT_EXTERNAL : 0U))
    return CUDA_ERROR_INVALID_VALUE;
  if (!Flags && E.Captured.In)
    return Capture::join(S, E.Captured);
  if (!Flags && S.Captured.In)
    return E.Point
               ? S.Captured.In->invalidate(CUDA_ERROR_STREAM_CAPTURE_ISOLATION)
               : CUDA_SUCCESS;
  return S.submit(WaitForEvent{{E.shared_from_this()}});
}
EXPORT(cuStreamWaitEvent, waitInStream)

static CUresult query(Event &E) {
  if (E.Captured.In)
    return E.Captured.In->invalidate(CUDA_ERROR_CAPTURED_EVENT);
  if (!E.Point)
    return CUDA_SUCCESS;
  Expected<bool> IsReached = E.Point->isReached();
  if (!IsReached)
    return codeOf(IsReached.takeError());
  return *IsReached ? E.Owner->poll() : CUDA_ERROR_NOT_READY;
}
EXPORT(cuEventQuery, query)

static CUresult synchronize(Event &E) {
  if (!E.Point)
    return query(E);
  if (CUresult R =
          codeOf(Locked::without([Point = *E.Point] { return Point.wait(); })))
    return R;
  return E.Owner->poll();
}
EXPORT(cuEventSynchronize, synchronize)

static CUresult getElapsed(float &Milliseconds, Event &Start, Event &End) {
  for (Event *E : {&Start, &End}) {
    if (!E->Captured.In && (!E->Point || E->Flags & CU_EVENT_DISABLE_TIMING))
      return CUDA_ERROR_INVALID_HANDLE;
    if (CUresult R = query(*E))
      return R;
  }
  // Another thread may have captured one during a query.
  if (!Start.Point || !End.Point)
    return CUDA_ERROR_CAPTURED_EVENT;
  Expected<double> Seconds = End.Point->secondsSince(*Start.Point);
  return Seconds ? give(Milliseconds, *Seconds * 1000)
                 : codeOf(Seconds.takeError());
}
EXPORT(cuEventElapsedTime, getElapsed)
EXPORT(cuEventElapsedTime_v2, getElapsed)
