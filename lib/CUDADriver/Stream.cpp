//===- Stream.cpp - Streams -----------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A stream is a queue of the runtime. The legacy stream waits for all blocking
// streams, and they for it, but only where the other has had new work.
//
//===----------------------------------------------------------------------===//

#include "Capture.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::cuda;
using runtime::Buffer;

CUresult Stream::resolve(CUstream H, bool PerThread,
                         std::shared_ptr<Stream> &To) {
  if (H && H != CU_STREAM_LEGACY && H != CU_STREAM_PER_THREAD)
    return (To = find(H)) ? To->Owner->Failure : NotFound;
  std::shared_ptr<Context> Current;
  if (CUresult R = Context::current(Current))
    return R;
  return Current->defaultStream(H ? H == CU_STREAM_PER_THREAD : PerThread, To);
}

Stream::~Stream() {
  Locked::retire(std::move(Queue));
  for (auto &[Point, Object] : Kept)
    Locked::retire(std::move(Object));
}

void Stream::destroy() {
  if (Captured.In)
    Capture::abandon(*this);
  close();
}

CUresult Stream::enqueue(function_ref<Error(const runtime::Queue &)> Add) {
  CUresult R = codeOf(Locked::without([&] { return Add(Queue); }));
  ++Queued;
  return R;
}

CUresult Stream::mark(runtime::Event &Point) {
  if (CUresult R = codeOf(Queue.record().moveInto(Point)))
    return R;
  Mark = Point;
  Marked = Queued;
  return CUDA_SUCCESS;
}

CUresult Stream::end(runtime::Event &Point) {
  return Mark && Marked == Queued ? give(Point, *Mark) : mark(Point);
}

CUresult Stream::waitFor(const runtime::Event &Point) {
  ++Queued;
  return codeOf(Queue.waitFor(Point));
}

CUresult Stream::follow(Stream &Other, uint64_t &Seen) {
  if (std::exchange(Seen, Other.Queued) == Other.Queued ||
      Other.Done == Other.Queued)
    return CUDA_SUCCESS;
  runtime::Event Point;
  if (CUresult R = Other.end(Point))
    return R;
  return waitFor(Point);
}

CUresult Stream::order() {
  if (!isLegacy())
    return isBlocking() && Owner->Legacy ? follow(*Owner->Legacy, SeenOfLegacy)
                                         : CUDA_SUCCESS;
  if (CUresult R = Capture::refuseLegacyStream(*Owner))
    return R;
  for (const std::shared_ptr<Stream> &Other : Owner->Streams)
    if (Other.get() != this && Other->isBlocking())
      if (CUresult R = follow(*Other, Other->SeenByLegacy))
        return R;
  return CUDA_SUCCESS;
}

bool Stream::isTiedTo(const Stream &Other) const {
  return this == &Other || (isLegacy() && Other.isBlocking()) ||
         (isBlocking() && Other.isLegacy());
}

CUresult Stream::inTurn(function_ref<CUresult()> Add) {
  std::list<const Stream *> &Turns = Owner->Turns;
  auto Own = Turns.insert(Turns.end(), this);
  Locked::waitUntil([&] {
    return std::none_of(Turns.begin(), Own, [&](const Stream *Earlier) {
      return isTiedTo(*Earlier);
    });
  });
  CUresult R = order();
  if (!R)
    R = Add();
  Turns.erase(Own);
  Locked::announce();
  return R;
}

CUresult Stream::submit(Work W) {
  if (Captured.In)
    return Captured.In->add(std::move(W), Captured.After);
  return inTurn([&] { return run(W, *this); });
}

CUresult Stream::callProgram(unique_function<void(CUresult)> Function) {
  auto Call = [Handle = Owner->handle(),
               Function = std::move(Function)]() mutable {
    auto Poll = [&] {
      Locked Lock;
      std::shared_ptr<Context> Owner = Context::find(Handle);
      return Owner ? Owner->poll() : CUDA_SUCCESS;
    };
    IsInHostFunction = true;
    Function(Poll());
  };
  return enqueue([&](const auto &Q) { return Q.call(std::move(Call)); });
}

static bool isReached(const runtime::Event &Point) {
  // Work that has failed is over too, and waiting for it gives the error.
  return expectedToOptional(Point.isReached()).value_or(true);
}

void Stream::releaseKept() {
  for (; !Kept.empty() && isReached(Kept.front().first); Kept.pop_front()) {
    if (auto *Memory = std::any_cast<Buffer>(&Kept.front().second))
      Memory->freeWithoutWaiting();
    Locked::retire(std::move(Kept.front().second));
  }
}

CUresult Stream::keep(std::any Object) {
  releaseKept();
  runtime::Event Point;
  CUresult R = end(Point);
  if (R)
    Locked::retire(std::move(Object));
  else
    Kept.emplace_back(Point, std::move(Object));
  return R;
}

std::optional<Buffer> Stream::reuseFreed(size_t Bytes) {
  releaseKept();
  // It would hide a use after the free.
  if (device().Options.Check)
    return std::nullopt;
  for (auto &[Point, Object] : reverse(Kept))
    if (auto *Memory = std::any_cast<Buffer>(&Object);
        Memory && Memory->size() >= Bytes && Memory->size() / 2 <= Bytes) {
      Buffer Found = std::move(*Memory);
      Object.reset();
      return Found;
    }
  return std::nullopt;
}

bool Stream::isIdle() {
  if (runtime::Event Point; Done != Queued && (end(Point) || isReached(Point)))
    Done = Queued;
  releaseKept();
  return Done == Queued;
}

CUresult Stream::waitForOwnWork() {
  // Even with no new work, there may be a marker that holds a time.
  uint64_t Before = Queued;
  if (Done != Before || (Mark && !isReached(*Mark)))
    if (CUresult R = codeOf(Locked::without([&] { return Queue.wait(); })))
      return R;
  Done = std::max(Done, Before);
  releaseKept();
  return CUDA_SUCCESS;
}

std::vector<std::shared_ptr<Stream>> Stream::awaited() {
  if (!isLegacy() && isBlocking() && Owner->Legacy)
    return {Owner->Legacy, shared_from_this()};
  if (!isLegacy())
    return {shared_from_this()};
  std::vector<std::shared_ptr<Stream>> Blocking;
  copy_if(Owner->Streams, std::back_inserter(Blocking),
          [](const auto &S) { return S->isBlocking(); });
  return Blocking;
}

CUresult Stream::finish() {
  for (const std::shared_ptr<Stream> &S : awaited())
    if (CUresult R = S->waitForOwnWork())
      return R;
  return Owner->poll();
}

CUresult HostFunction::make(const CUDA_HOST_NODE_PARAMS &Given) {
  Call = Given;
  return require(Call.fn);
}

CUresult HostFunction::run(Stream &S) const {
  return S.callProgram([Call = Call](CUresult Failure) {
    if (!Failure)
      Call.fn(Call.userData);
  });
}

//===----------------------------------------------------------------------===//
// The API
//===----------------------------------------------------------------------===//

static CUresult create(CUstream &Result, unsigned Flags, Context &C) {
  if (Flags & ~CU_STREAM_NON_BLOCKING)
    return CUDA_ERROR_INVALID_VALUE;
  std::shared_ptr<Stream> New;
  if (CUresult R = C.createStream(Flags, New))
    return R;
  return give(Result, New->handle());
}
EXPORT(cuStreamCreate, create)

/// CUDA brings a priority into the device's range, and ours has only 0.
static CUresult createWithPriority(CUstream &Result, unsigned Flags, int,
                                   Context &C) {
  return create(Result, Flags, C);
}
EXPORT(cuStreamCreateWithPriority, createWithPriority)

static CUresult destroy(CUstream H) {
  std::shared_ptr<Stream> S = Stream::find(H);
  if (!S)
    return CUDA_ERROR_INVALID_HANDLE;
  S->destroy();
  return S->Owner->Failure;
}
EXPORT(cuStreamDestroy, destroy)
EXPORT(cuStreamDestroy_v2, destroy)

/// For what cannot be captured.
static CUresult checkNotCapturing(Stream &S) {
  if (S.Captured.In)
    return S.Captured.In->invalidate(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
  return S.isLegacy() ? Capture::refuseLegacyStream(*S.Owner) : CUDA_SUCCESS;
}

static CUresult synchronize(Stream &S) {
  if (CUresult R = checkNotCapturing(S))
    return R;
  return S.finish();
}
EXPORT(cuStreamSynchronize, synchronize)

static CUresult query(Stream &S) {
  if (CUresult R = checkNotCapturing(S))
    return R;
  if (!all_of(S.awaited(), [](const auto &Each) { return Each->isIdle(); }))
    return CUDA_ERROR_NOT_READY;
  return S.Owner->poll();
}
EXPORT(cuStreamQuery, query)

static CUresult launchHostFunction(Stream &S, CUhostFn Function, void *Data) {
  HostFunction Call;
  if (CUresult R = Call.make({Function, Data}))
    return R;
  return S.submit(Call);
}
EXPORT(cuLaunchHostFunc, launchHostFunction)

namespace {
/// A callback is given its stream as the program named it.
struct NamedStream {
  using Handle = CUstream;
  static CUresult resolve(CUstream H, bool PerThread,
                          std::shared_ptr<NamedStream> &To) {
    To = std::make_shared<NamedStream>(H);
    return Stream::resolve(H, PerThread, To->Found);
  }
  CUstream Name;
  std::shared_ptr<Stream> Found;
};
} // namespace

static CUresult addCallback(NamedStream &S, CUstreamCallback Callback,
                            void *Data, unsigned Flags) {
  if (!Callback || Flags)
    return CUDA_ERROR_INVALID_VALUE;
  if (CUresult R = checkNotCapturing(*S.Found))
    return R;
  auto Call = [=, Name = S.Name](CUresult Failure) {
    Callback(Name, Failure, Data);
  };
  return S.Found->inTurn([&] { return S.Found->callProgram(Call); });
}
EXPORT(cuStreamAddCallback, addCallback)

static CUresult getFlags(Stream &S, unsigned &Flags) {
  return give(Flags, S.Flags);
}
EXPORT(cuStreamGetFlags, getFlags)

static CUresult getZero(Stream &, int &Value) { return give(Value, 0); }
EXPORT(cuStreamGetPriority, getZero)
EXPORT(cuStreamGetDevice, getZero)

static CUresult getId(Stream &S, unsigned long long &Id) {
  return give(Id, S.Id);
}
EXPORT(cuStreamGetId, getId)

static CUresult getContext(Stream &S, CUcontext &Result, CUgreenCtx *Green) {
  giveIfAsked(Green, nullptr);
  return give(Result, S.Owner->handle());
}
EXPORT(cuStreamGetCtx, getContext)
EXPORT(cuStreamGetCtx_v2, getContext)

static bool isOfStreams(CUlaunchAttributeID Id) {
  return is_contained({CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW,
                       CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY,
                       CU_LAUNCH_ATTRIBUTE_PRIORITY,
                       CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP,
                       CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN},
                      Id);
}

static CUresult getAttribute(Stream &S, CUlaunchAttributeID Id,
                             CUlaunchAttributeValue &Value) {
  return isOfStreams(Id) ? give(Value, S.Attributes[Id])
                         : CUDA_ERROR_INVALID_VALUE;
}
EXPORT(cuStreamGetAttribute, getAttribute)

static CUresult setAttribute(Stream &S, CUlaunchAttributeID Id,
                             const CUlaunchAttributeValue &Value) {
  if (isOfStreams(Id) && Id != CU_LAUNCH_ATTRIBUTE_PRIORITY)
    S.Attributes[Id] = Value;
  return require(isOfStreams(Id));
}
EXPORT(cuStreamSetAttribute, setAttribute)

static CUresult copyAttributes(Stream &To, Stream &From) {
  return give(To.Attributes, From.Attributes);
}
EXPORT(cuStreamCopyAttributes, copyAttributes)
