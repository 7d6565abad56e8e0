//===- ResidentGrid.cpp - Grids whose blocks wait -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ResidentGrid.h"
#include "ptx2spv/DeviceLib/Protocol.h"
#include <thread>

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::runtime;
using namespace std::chrono;

Expected<std::unique_ptr<GridRunner>> GridRunner::create(const Context &Owner) {
  Expected<CommandQueue> CL = Owner->createQueue();
  if (!CL)
    return CL.takeError();
  Expected<Buffer> Progress = Owner.allocateHidden(sizeof(GridProgress));
  if (!Progress)
    return Progress.takeError();
  Progress->freeWithoutWaiting();
  return std::make_unique<GridRunner>(std::move(*CL), std::move(*Progress));
}

static Error deadlock(const Launch &Shape, const LaunchExtras &Extras) {
  if (Extras.FirstBlock + Extras.Blocks == Shape.Grid.volume())
    return make_error<RuntimeError>(Status::GridDeadlock);
  return fail(ErrorCode::KernelFailed,
              "deadlock: only " + Twine(Extras.Blocks) +
                  " blocks run together, and those that are left of them wait, "
                  "perhaps for a later block; a cooperative launch runs all");
}

Error GridRunner::runPasses(Variant &V, const Launch &Shape,
                            ArrayRef<KernelArg> Arguments,
                            LaunchExtras Extras) {
  ContextState &Owner = V.Code->Owner;
  Extras.Progress = Progress.address();
  if (Error E = Owner.clear(Extras.Progress, sizeof(GridProgress)))
    return E;
  Place Words =
      cantFail(Owner.Buffers.locate(Extras.Progress, Progress.size()));
  microseconds Pause(0);
  auto LastHope = steady_clock::now();
  while (true) {
    if (Error E = V.enqueue(CL.get(), Shape, Arguments, Extras, nullptr))
      return E;
    GridProgress Last = {};
    cl_int Code = Owner.Driver->read(CL.get(), &Last, Words, sizeof(Last));
    if (Error E = check(Code ? Code : clFinish(CL.get()), "running the queue"))
      return E;
    auto Passes = uint32_t(++Extras.Pass);
    if (Last.Parked != Passes)
      return Error::success();

    bool HasMoved = Last.Moved == Passes;
    if (HasMoved || !HostWait::isAnyWaiting())
      LastHope = steady_clock::now();
    else if (steady_clock::now() - LastHope >=
             seconds(Owner.Options.DeadlockSeconds))
      return deadlock(Shape, Extras);
    Pause = HasMoved ? 0us : std::min(2 * Pause + 10us, 10'000us);
    std::this_thread::sleep_for(Pause);
  }
}

void GridRunner::run(Variant &V, const Launch &Shape,
                     ArrayRef<KernelArg> Arguments,
                     const LaunchExtras &Extras) {
  Error Outcome = takeError();
  if (!Outcome)
    Outcome = runPasses(V, Shape, Arguments, Extras);
  std::scoped_lock Lock(Mutex);
  Failure = joinErrors(std::move(Failure), std::move(Outcome));
}

Error GridRunner::takeError() {
  std::scoped_lock Lock(Mutex);
  return std::move(Failure);
}
