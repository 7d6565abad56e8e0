//===- Context.cpp - CUDA's contexts --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Context.h"
#include "Capture.h"
#include "Memory.h"
#include "Module.h"
#include "Texture.h"
#include <pthread.h>
#include <thread>
#include <unistd.h>

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::cuda;

static thread_local ThreadState *OwnState = nullptr;

static void endThread(void *) {
  std::unique_ptr<ThreadState> State(std::exchange(OwnState, nullptr));
  if (checkUsable())
    return;
  Locked Lock;
  for (auto [Owner, Handle] : State->Streams)
    if (std::shared_ptr<Stream> S = Stream::find(Handle))
      S->destroy();
}

// A thread_local object would be gone before the destructors of globals, which
// still call us.
ThreadState &cuda::thisThread() {
  if (OwnState)
    return *OwnState;
  static const pthread_key_t Key = [] {
    pthread_key_t New;
    pthread_key_create(&New, endThread);
    return New;
  }();
  pthread_setspecific(Key, OwnState = new ThreadState);
  // This one runs even before the globals that a driver's compiler made late.
  if (gettid() == getpid())
    static thread_local auto Drain = make_scope_exit(drainAtExit);
  return *OwnState;
}

/// Like Context::resolve(), but a failure is no obstacle.
static CUresult lookUp(CUcontext H, std::shared_ptr<Context> &To) {
  const std::vector<CUcontext> &Stack = thisThread().Contexts;
  if (!H && Stack.empty())
    return CUDA_ERROR_INVALID_CONTEXT;
  To = Context::find(H ? H : Stack.back());
  if (!To && H)
    return CUDA_ERROR_INVALID_CONTEXT;
  return To && To->Users ? CUDA_SUCCESS : CUDA_ERROR_CONTEXT_IS_DESTROYED;
}

CUresult Context::resolve(CUcontext H, bool, std::shared_ptr<Context> &To) {
  if (CUresult R = lookUp(H, To))
    return R;
  return To->Failure;
}

CUresult Context::createStream(unsigned Flags, std::shared_ptr<Stream> &To) {
  erase_if(Streams, [](auto &S) { return S->isOver(); });
  Expected<runtime::Queue> Queue = runtime::Queue::create(device().Runtime);
  if (!Queue)
    return codeOf(Queue.takeError());
  To = std::make_shared<Stream>(shared_from_this(), std::move(*Queue), Flags);
  To->open();
  Streams.push_back(To);
  return CUDA_SUCCESS;
}

CUresult Context::defaultStream(bool PerThread, std::shared_ptr<Stream> &To) {
  To = PerThread ? Stream::find(thisThread().Streams[handle()]) : Legacy;
  if (To)
    return CUDA_SUCCESS;
  if (CUresult R = createStream(CU_STREAM_DEFAULT, To))
    return R;
  if (PerThread)
    thisThread().Streams[handle()] = To->handle();
  else
    Legacy = To;
  return CUDA_SUCCESS;
}

CUresult Context::poll() {
  SmallVector<runtime::Queue> Queues;
  for (const std::shared_ptr<Stream> &S : Streams)
    if (S->queue().needsPolling())
      Queues.push_back(S->queue());
  // A queue gives its failure once, and another thread may be noting it.
  if (Queues.empty() && !Pollers)
    return Failure;
  ++Pollers;
  std::unique_lock Turn =
      Locked::without([&] { return std::unique_lock(Polling); });
  CUresult First = CUDA_SUCCESS;
  for (runtime::Queue &Q : Queues) {
    CUresult R = codeOf(Locked::without([&] { return Q.poll(); }));
    if (!Failure && isSticky(R))
      Failure = R;
    First = First ? First : R;
    Locked::retire(std::move(Q));
  }
  --Pollers;
  return Failure ? Failure : First;
}

CUresult Context::finish() {
  for (const std::shared_ptr<Stream> &S : std::vector(Streams))
    if (CUresult R = S->waitForOwnWork())
      return R;
  CUresult Result = poll();
  erase_if(Streams, [](auto &S) { return S->isOver(); });
  return Result;
}

void Context::drain() {
  using namespace std::chrono;
  auto Deadline = steady_clock::now() + seconds(30);
  for (const std::shared_ptr<Stream> &S : std::vector(Streams))
    while (!S->isIdle() && steady_clock::now() < Deadline)
      Locked::without([] { std::this_thread::sleep_for(milliseconds(1)); });
  poll();
}

void Context::reset() {
  finish();
  for (const std::shared_ptr<Stream> &S : std::vector(Streams))
    S->destroy();
  Streams.clear();
  Legacy.reset();
  for (const std::shared_ptr<Event> &E : Event::all())
    if (E->Owner.get() == this)
      E->close();
  for (const std::shared_ptr<Module> &M : Module::all())
    if (M->Owner.get() == this)
      M->unload();
  destroyReferencesOf(*this);
  destroyTextureObjectsOf(*this);
  destroyArraysOf(*this);
  Allocation::freeAllOf(*this);
  Set = {};
  Failure = CUDA_SUCCESS;
  Allocation::reclaim();
}

//===----------------------------------------------------------------------===//
// The primary context
//===----------------------------------------------------------------------===//

static Context &primary() {
  static Context &Only = *Context::find(std::make_shared<Context>()->open());
  return Only;
}

static CUresult retainPrimary(CUcontext &Result, Device &) {
  ++primary().Users;
  return give(Result, primary().handle());
}
EXPORT(cuDevicePrimaryCtxRetain, retainPrimary)

static CUresult releasePrimary(Device &) {
  if (!primary().Users)
    return CUDA_ERROR_INVALID_CONTEXT;
  // Another thread may retain it while this one waits.
  if (primary().Users == 1)
    primary().finish();
  if (!--primary().Users)
    primary().reset();
  return CUDA_SUCCESS;
}
EXPORT(cuDevicePrimaryCtxRelease, releasePrimary)
EXPORT(cuDevicePrimaryCtxRelease_v2, releasePrimary)

static CUresult resetPrimary(Device &) {
  primary().reset();
  return CUDA_SUCCESS;
}
EXPORT(cuDevicePrimaryCtxReset, resetPrimary)
EXPORT(cuDevicePrimaryCtxReset_v2, resetPrimary)

static CUresult setFlags(unsigned Flags, Context &C) {
  if (Flags & ~CU_CTX_FLAGS_MASK)
    return CUDA_ERROR_INVALID_VALUE;
  return give(C.Set.Flags, Flags);
}
EXPORT(cuCtxSetFlags, setFlags)

static CUresult setPrimaryFlags(Device &, unsigned Flags) {
  return setFlags(Flags, primary());
}
EXPORT(cuDevicePrimaryCtxSetFlags, setPrimaryFlags)
EXPORT(cuDevicePrimaryCtxSetFlags_v2, setPrimaryFlags)

static CUresult getPrimaryState(Device &, unsigned &Flags, int &IsActive) {
  Flags = primary().Set.Flags;
  return give(IsActive, primary().Users > 0);
}
EXPORT(cuDevicePrimaryCtxGetState, getPrimaryState)

//===----------------------------------------------------------------------===//
// Other contexts, and each thread's stack of them
//===----------------------------------------------------------------------===//

static CUresult create(CUcontext &Result, unsigned Flags, Device &) {
  auto New = std::make_shared<Context>();
  if (CUresult R = setFlags(Flags, *New))
    return R;
  New->Users = 1;
  thisThread().Contexts.push_back(New->open());
  return give(Result, New->handle());
}
EXPORT(cuCtxCreate, create)
EXPORT(cuCtxCreate_v2, create)

static CUresult createWithAffinity(CUcontext &Result, CUexecAffinityParam *,
                                   int Count, unsigned Flags, Device &D) {
  return Count ? CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY
               : create(Result, Flags, D);
}
EXPORT(cuCtxCreate_v3, createWithAffinity)

static CUresult createWith(CUcontext &Result, CUctxCreateParams *With,
                           unsigned Flags, Device &D) {
  if (With && With->cigParams)
    return unsupported("sharing a context with graphics");
  return createWithAffinity(Result, nullptr,
                            With ? With->numExecAffinityParams : 0, Flags, D);
}
EXPORT(cuCtxCreate_v4, createWith)

static CUresult destroy(CUcontext H) {
  std::shared_ptr<Context> C = Context::find(H);
  if (!C || C.get() == &primary())
    return H ? CUDA_ERROR_INVALID_CONTEXT : CUDA_ERROR_INVALID_VALUE;
  C->reset();
  C->close();
  C->Users = 0;
  if (auto &Stack = thisThread().Contexts; !Stack.empty() && Stack.back() == H)
    Stack.pop_back();
  return CUDA_SUCCESS;
}
EXPORT(cuCtxDestroy, destroy)
EXPORT(cuCtxDestroy_v2, destroy)

static CUresult attach(CUcontext &Result, unsigned, Context &C) {
  ++C.Users;
  return give(Result, C.handle());
}
EXPORT(cuCtxAttach, attach)

static CUresult detach(CUcontext H) {
  std::shared_ptr<Context> C;
  if (CUresult R = lookUp(H, C))
    return R;
  if (C.get() == &primary())
    return releasePrimary(device());
  return --C->Users ? CUDA_SUCCESS : destroy(C->handle());
}
EXPORT(cuCtxDetach, detach)

static CUresult push(CUcontext H) {
  if (!Context::find(H))
    return H ? CUDA_ERROR_INVALID_CONTEXT : CUDA_ERROR_INVALID_VALUE;
  thisThread().Contexts.push_back(H);
  return CUDA_SUCCESS;
}
EXPORT(cuCtxPushCurrent, push)
EXPORT(cuCtxPushCurrent_v2, push)

static CUresult pop(CUcontext *Result) {
  std::vector<CUcontext> &Stack = thisThread().Contexts;
  if (Stack.empty())
    return CUDA_ERROR_INVALID_CONTEXT;
  giveIfAsked(Result, Stack.back());
  Stack.pop_back();
  return CUDA_SUCCESS;
}
EXPORT(cuCtxPopCurrent, pop)
EXPORT(cuCtxPopCurrent_v2, pop)

static CUresult setCurrent(CUcontext H) {
  if (H && !Context::find(H))
    return CUDA_ERROR_INVALID_CONTEXT;
  pop(nullptr);
  return H ? push(H) : CUDA_SUCCESS;
}
EXPORT(cuCtxSetCurrent, setCurrent)

static CUresult getCurrent(CUcontext &Result) {
  const std::vector<CUcontext> &Stack = thisThread().Contexts;
  return give(Result, Stack.empty() ? nullptr : Stack.back());
}
EXPORT(cuCtxGetCurrent, getCurrent)

// A program needs these two to clean up after a failure.

static CUresult getDevice(CUdevice &Result, CUcontext H) {
  std::shared_ptr<Context> C;
  if (CUresult R = lookUp(H, C))
    return R;
  return give(Result, 0);
}
EXPORT(cuCtxGetDevice, getDevice)
EXPORT(cuCtxGetDevice_v2, getDevice)

static CUresult getId(CUcontext H, unsigned long long &Id) {
  std::shared_ptr<Context> C;
  if (CUresult R = lookUp(H, C))
    return R;
  return give(Id, C->Id);
}
EXPORT(cuCtxGetId, getId)

static CUresult synchronize(Context &C) {
  if (CUresult R = Capture::refuseIn(C))
    return R;
  return C.finish();
}
EXPORT(cuCtxSynchronize, synchronize)
EXPORT(cuCtxSynchronize_v2, synchronize)
