//===- Queue.cpp - Work that a device does in order -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CheckedLaunches.h"
#include "HostCalls.h"
#include "Output.h"
#include "ProgramState.h"
#include "ResidentGrid.h"
#include "ptx2spv/DeviceLib/Output.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::runtime;

/// A grid whose blocks are in buffers runs in parts that take this much.
static constexpr uint64_t PartBytes = 128 << 20;
/// No multiprocessor holds more than this at once, and no GPU has more of them.
static constexpr uint64_t UnitThreads = 2048, UnitBlocks = 32, MostUnits = 256;
/// Past this much, a part has only what the device's own units would hold.
static constexpr uint64_t ResidentBytes = 1 << 30;
/// Cooperative groups keep their barrier there.
static constexpr size_t WorkspaceBytes = 256;

class runtime::QueueState {
public:
  QueueState(Context Owner, CommandQueue CL)
      : Owner(std::move(Owner)), CL(std::move(CL)) {}
  QueueState(const QueueState &) = delete;
  /// What kernels print is not lost, though nobody is left to hear of failures.
  ~QueueState() { consumeError(synchronize()); }

  /// Adds to \p Parts, if it is given, an event for each part of the grid.
  Error launch(const std::shared_ptr<KernelState> &Kernel, const Launch &Shape,
               ArrayRef<KernelArg> Arguments,
               SmallVectorImpl<EventObject> *Parts);
  Error wait() const;
  Error synchronize();
  Error poll();
  Error mark(cl_event *Point) const;

  /// Queues a copy or a fill, of which \p At is one side.
  Error enqueue(Address At, size_t Bytes,
                function_ref<cl_int(const Place &)> Enqueue) const {
    if (!Bytes)
      return Error::success();
    Expected<Place> Found = Owner->Buffers.locate(At, Bytes);
    return Found ? submit(Enqueue(*Found), "a copy") : Found.takeError();
  }
  /// A driver may hold a command back until it is flushed.
  Error submit(cl_int Queued, const Twine &What) const {
    return check(Queued ? Queued : clFlush(CL.get()), What);
  }

  const Context Owner;
  const CommandQueue CL;
  /// It is made for the first resident grid, and must outlive the calls.
  std::unique_ptr<GridRunner> Runner;
  HostCalls Calls;
  std::atomic<bool> NeedsPolling = false;

private:
  Error emptyOutput();
  Expected<Status> printOutput(bool &IsCut);
  void suspect(const std::shared_ptr<KernelState> &Kernel);
  Error reserve(Buffer &Kept, uint64_t Bytes);
  Error clear(Address Start, size_t Bytes) const;
  Expected<uint64_t> placeBlocks(const Variant &V, const Launch &Shape,
                                 LaunchExtras &Extras);
  Error enqueuePart(Variant &V, const Launch &Shape,
                    ArrayRef<KernelArg> Arguments, const LaunchExtras &Extras,
                    cl_event *Done);

  /// This is held while waiting for the device, which the next never is.
  std::mutex Launching;
  Buffer Output, Blocks, Workspace;

  std::mutex Reporting;
  /// The last launch that may print or fail.
  std::shared_ptr<_cl_event> Reporter;
  bool MayHavePrinted = false;
  /// A kernel that may have trapped because its launch was not cooperative.
  std::string LackedWorkspace;
  /// A program whose status a launch of this queue may have set.
  struct Suspect {
    /// This keeps it alive.
    std::shared_ptr<KernelState> Kernel;
    /// Its count of failures before that launch.
    uint64_t Failures;
  };
  SmallVector<Suspect> Suspects;
  CheckedLaunches Checked;
};

Error QueueState::emptyOutput() {
  device::OutputHeader Empty = {
      .Capacity = uint32_t(Output.size() - sizeof(device::OutputHeader))};
  return Output.write({reinterpret_cast<char *>(&Empty), sizeof(Empty)});
}

/// Gives the failure that the checker has found, if any.
Expected<Status> QueueState::printOutput(bool &IsCut) {
  device::OutputHeader Header = {};
  if (Error E = Owner->read(&Header, Output.address(), sizeof(Header)))
    return E;
  if (!Header.Used && !Header.Lost)
    return Status::Ok;
  IsCut = Header.Lost;
  size_t Capacity = Output.size() - sizeof(Header);
  Expected<std::vector<char>> Records =
      Output.slice(sizeof(Header), std::min<size_t>(Header.Used, Capacity))
          .read();
  if (!Records)
    return Records.takeError();
  const ContextOptions &Options = Owner->Options;
  std::string Assertions;
  std::vector<Finding> Findings;
  Options.Print(formatRecords({Records->data(), Records->size()},
                              Options.PrintAssertions ? &Assertions : nullptr,
                              Findings));
  if (!Assertions.empty())
    Options.PrintAssertions(Assertions);
  if (IsCut && Findings.empty())
    Owner->warn("the output of " + Twine(Header.Lost) +
                (Header.Lost == 1 ? " call" : " calls") +
                " of printf did not fit in its buffer of " + Twine(Capacity) +
                " bytes");
  if (Error E = emptyOutput())
    return E;
  return Findings.empty() ? Status::Ok
                          : Checked.report(Owner.state(), Findings, !IsCut);
}

void QueueState::suspect(const std::shared_ptr<KernelState> &Kernel) {
  if (none_of(Suspects, [&](const Suspect &S) {
        return &S.Kernel->Program == &Kernel->Program;
      }))
    Suspects.push_back({Kernel, Kernel->Program.Failures});
}

Error QueueState::reserve(Buffer &Kept, uint64_t Bytes) {
  if (Kept.size() >= Bytes)
    return Error::success();
  if (Error E = Owner.allocateHidden(Bytes).moveInto(Kept))
    return E;
  Kept.freeLate();
  return Error::success();
}

Error QueueState::clear(Address Start, size_t Bytes) const {
  return enqueue(Start, Bytes, [&](const Place &P) {
    return Owner->Driver->fill(CL.get(), P, StringRef("\0\0\0\0", 4), Bytes);
  });
}

Error QueueState::mark(cl_event *Point) const {
  return submit(clEnqueueMarkerWithWaitList(CL.get(), 0, nullptr, Point),
                "recording an event");
}

/// Gives how many blocks run at once.
Expected<uint64_t> QueueState::placeBlocks(const Variant &V,
                                           const Launch &Shape,
                                           LaunchExtras &Extras) {
  uint64_t Total = Shape.Grid.volume();
  if (!V.Info.SharedInBuffer)
    return Total;
  uint64_t Shared = V.sharedBytes(Shape);
  uint64_t Private =
      V.takes(HiddenArgument::Private) ? V.privateBytes(Shape) : 0;
  uint64_t Each = std::max<uint64_t>(SaturatingAdd(Shared, Private), 1);
  uint64_t AtOnce = PartBytes / Each;
  uint64_t InUnit = std::min(UnitThreads / Shape.Block.volume(), UnitBlocks);
  if (V.Info.Resident && Shape.Cooperative)
    AtOnce = Total;
  else if (V.Info.Resident && V.Info.WaitsFor == WaitsForAnyBlock)
    AtOnce = std::max({AtOnce, InUnit * Owner->Info.ComputeUnits,
                       std::min(InUnit * MostUnits, ResidentBytes / Each)});
  uint64_t Cluster = V.Info.Cluster.value_or(Dim3()).volume();
  AtOnce = alignTo(std::clamp<uint64_t>(AtOnce, 1, Total), Cluster);

  // The private memory starts where plain buffers can be cut.
  uint64_t Cut = alignTo(SaturatingMultiply(AtOnce, Shared), 1 << 16);
  if (Error E = reserve(Blocks, SaturatingMultiplyAdd(AtOnce, Private, Cut)))
    return E;
  Extras.Shared = Blocks.address();
  Extras.Private = Blocks.address() + Cut;
  return AtOnce;
}

Error QueueState::enqueuePart(Variant &V, const Launch &Shape,
                              ArrayRef<KernelArg> Arguments,
                              const LaunchExtras &Extras, cl_event *Done) {
  // A cluster's barrier starts as zeros.
  if (V.Info.Resident)
    if (Error E = clear(Extras.Shared, Extras.Blocks * V.sharedBytes(Shape)))
      return E;
  if (!V.takes(HiddenArgument::Progress))
    return V.enqueue(CL.get(), Shape, Arguments, Extras, Done);

  if (!Runner)
    if (Error E = GridRunner::create(Owner).moveInto(Runner))
      return E;
  // A later launch may replace the buffer. A suspect keeps the kernel alive.
  auto Run = [Runner = Runner.get(), &V, Shape, Arguments = Arguments.vec(),
              Extras,
              Kept = Blocks] { Runner->run(V, Shape, Arguments, Extras); };
  if (Error E = Calls.add(Owner->CL.get(), CL.get(), std::move(Run)))
    return E;
  return mark(Done);
}

Error QueueState::launch(const std::shared_ptr<KernelState> &Kernel,
                         const Launch &Shape, ArrayRef<KernelArg> Arguments,
                         SmallVectorImpl<EventObject> *Parts) {
  ProgramState &Program = Kernel->Program;
  if (&Program.Owner.state() != &Owner.state())
    return fail(ErrorCode::InvalidValue, "the kernel is of another context");
  Expected<Variant &> V = Kernel->prepare(Shape, Arguments);
  if (!V)
    return V.takeError();

  std::scoped_lock Lock(Launching);
  bool Prints = V->takes(HiddenArgument::Output);
  if (Prints && !Output.size()) {
    size_t Bytes = alignDown(Owner->Options.OutputBytes, 4);
    if (Error E = reserve(Output, sizeof(device::OutputHeader) + Bytes))
      return E;
    if (Error E = emptyOutput())
      return E;
  }

  LaunchExtras Extras = {Program.context(), Output.address()};
  Extras.GridId = ++Owner->Launches;
  uint64_t Total = Shape.Grid.volume(), AtOnce = 0;
  if (Error E = placeBlocks(*V, Shape, Extras).moveInto(AtOnce))
    return E;
  if (Shape.Cooperative && V->takes(HiddenArgument::Workspace)) {
    if (Error E = reserve(Workspace, WorkspaceBytes))
      return E;
    Extras.Workspace = Workspace.address();
    Owner.allow(Extras.Workspace, WorkspaceBytes);
    if (Error E = clear(Extras.Workspace, WorkspaceBytes))
      return E;
  }
  if (Parts && V->Info.Resident) {
    cl_event Start = nullptr;
    if (Error E = mark(&Start))
      return E;
    Parts->emplace_back(Start);
  }

  std::scoped_lock Reports(Reporting);
  if (V->Info.Checks)
    if (Error E = Checked.add(Owner, Kernel, *V, Shape, Arguments, Extras))
      return E;
  bool MayFail = V->CanFail || V->Info.Resident, MayReport = Prints || MayFail;
  if (MayFail)
    suspect(Kernel);
  if (MayFail && !Extras.Workspace && V->takes(HiddenArgument::Workspace))
    LackedWorkspace = V->Info.Name;
  for (; Extras.FirstBlock < Total; Extras.FirstBlock += AtOnce) {
    Extras.Blocks = std::min(AtOnce, Total - Extras.FirstBlock);
    cl_event Done = nullptr;
    if (Error E = enqueuePart(*V, Shape, Arguments, Extras,
                              Parts || MayReport ? &Done : nullptr))
      return E;
    if (Parts && MayReport)
      clRetainEvent(Done);
    if (Parts)
      Parts->emplace_back(Done);
    if (MayReport)
      Reporter.reset(Done, clReleaseEvent);
  }
  if (MayReport)
    NeedsPolling = true;
  MayHavePrinted |= Prints;
  return submit(CL_SUCCESS, "clFlush");
}

static Expected<bool> isComplete(cl_event Command) {
  cl_int Stage = CL_COMPLETE;
  cl_int Code = clGetEventInfo(Command, CL_EVENT_COMMAND_EXECUTION_STATUS,
                               sizeof(Stage), &Stage, nullptr);
  // A stage below zero is an error.
  if (Error E = check(Code ? Code : std::min(Stage, 0), "running the queue"))
    return E;
  return Stage == CL_COMPLETE;
}

Error QueueState::wait() const {
  HostWait Waiting;
  if (Error E = check(clFinish(CL.get()), "running the queue"))
    return E;
  Owner->Late.freeWhatIsDue();
  return Error::success();
}

Error QueueState::synchronize() {
  if (Error E = wait())
    return E;
  if (!NeedsPolling)
    return Error::success();
  // Other threads may launch during the long wait, but not during the last.
  std::scoped_lock Lock(Launching);
  if (Error E = wait())
    return E;
  return poll();
}

Error QueueState::poll() {
  std::scoped_lock Lock(Reporting);
  if (!Reporter)
    return Error::success();
  Expected<bool> IsDone = isComplete(Reporter.get());
  if (!IsDone)
    return IsDone.takeError();
  Status Failure = Status::Ok;
  bool IsCut = false;
  if (*IsDone && std::exchange(MayHavePrinted, false))
    if (Error E = printOutput(IsCut).moveInto(Failure))
      return E;
  bool IsExplained = Failure != Status::Ok;
  for (Suspect &S : Suspects) {
    Expected<Status> Found =
        S.Kernel->Program.failureSince(S.Failures, IsExplained || IsCut);
    if (!Found)
      return Found.takeError();
    if (Failure == Status::Ok)
      Failure = *Found;
  }
  if (Failure == Status::IllegalAddress && !IsExplained)
    Owner->warn("nor did the checker's report; print less to see it");
  if (Failure == Status::Trap && !LackedWorkspace.empty())
    Owner->warn("if '" + demangle(LackedWorkspace) +
                "' synchronises its grid, it needs a cooperative launch");
  if (*IsDone) {
    LackedWorkspace.clear();
    Suspects.clear();
    Checked.clear();
    Reporter.reset();
    NeedsPolling = false;
  }
  // A thread's failure is the cause of any deadlock that follows it.
  Error OfGrid = *IsDone && Runner ? Runner->takeError() : Error::success();
  if (Failure == Status::Ok)
    return OfGrid;
  consumeError(std::move(OfGrid));
  return make_error<RuntimeError>(Failure);
}

Expected<Queue> Queue::create(const Context &Owner) {
  Expected<CommandQueue> CL = Owner->createQueue();
  if (!CL)
    return CL.takeError();
  Queue Result;
  Result.State = std::make_shared<QueueState>(Owner, std::move(*CL));
  return Result;
}

Error Queue::launch(const Kernel &K, const Launch &Shape,
                    ArrayRef<KernelArg> Arguments) const {
  return State->launch(K.State, Shape, Arguments, /*Parts=*/nullptr);
}

Error Queue::write(Address To, const void *From, size_t Bytes) const {
  return State->enqueue(To, Bytes, [&](const Place &P) {
    return State->Owner->Driver->write(State->CL.get(), P, From, Bytes);
  });
}

Error Queue::read(void *To, Address From, size_t Bytes) const {
  return State->enqueue(From, Bytes, [&](const Place &P) {
    return State->Owner->Driver->read(State->CL.get(), To, P, Bytes);
  });
}

Error Queue::copy(Address To, Address From, size_t Bytes) const {
  if (!Bytes)
    return Error::success();
  if (AbsoluteDifference(To, From) < Bytes)
    return fail(ErrorCode::InvalidValue, "the two sides of a copy overlap");
  Expected<Place> Source = State->Owner->Buffers.locate(From, Bytes);
  if (!Source)
    return Source.takeError();
  return State->enqueue(To, Bytes, [&](const Place &P) {
    return State->Owner->Driver->copy(State->CL.get(), P, *Source, Bytes);
  });
}

Error Queue::fill(Address To, StringRef Pattern, size_t Bytes) const {
  if (!isPowerOf2_64(Pattern.size()) || Pattern.size() > 128 ||
      (To | Bytes) % Pattern.size())
    return fail(ErrorCode::InvalidValue,
                "a fill needs whole, aligned copies of a pattern whose size is "
                "a power of two up to 128");
  return State->enqueue(To, Bytes, [&](const Place &P) {
    return State->Owner->Driver->fill(State->CL.get(), P, Pattern, Bytes);
  });
}

Error Queue::call(unique_function<void()> Work) const {
  return State->Calls.add(State->Owner->CL.get(), State->CL.get(),
                          std::move(Work));
}

Expected<Event> Queue::record() const {
  cl_event Marker = nullptr;
  if (Error E = State->mark(&Marker))
    return E;
  Event Result;
  Result.CL.reset(Marker, clReleaseEvent);
  return Result;
}

Error Queue::waitFor(const Event &Point) const {
  cl_event Marker = Point.CL.get();
  return State->submit(
      clEnqueueBarrierWithWaitList(State->CL.get(), 1, &Marker, nullptr),
      "waiting for an event");
}

Error Queue::synchronize() const { return State->synchronize(); }
Error Queue::wait() const { return State->wait(); }
Error Queue::poll() const { return State->poll(); }
bool Queue::needsPolling() const { return State->NeedsPolling; }

/// From the moment \p Moment of \p From to the end of \p To.
static Expected<double> secondsBetween(cl_event From, cl_profiling_info Moment,
                                       cl_event To) {
  cl_ulong Start = 0, End = 0;
  if (clGetEventProfilingInfo(From, Moment, sizeof(Start), &Start, nullptr) ||
      clGetEventProfilingInfo(To, CL_PROFILING_COMMAND_END, sizeof(End), &End,
                              nullptr))
    return fail(ErrorCode::InvalidValue, "an event has not been reached");
  return double(int64_t(End - Start)) * 1e-9;
}

Expected<double> Queue::run(const Kernel &K, const Launch &Shape,
                            ArrayRef<KernelArg> Arguments) const {
  SmallVector<EventObject> Parts;
  if (Error E = State->launch(K.State, Shape, Arguments, &Parts))
    return E;
  if (Error E = synchronize())
    return E;
  return secondsBetween(Parts.front().get(), CL_PROFILING_COMMAND_START,
                        Parts.back().get());
}

Expected<bool> Event::isReached() const { return isComplete(CL.get()); }

Error Event::wait() const {
  HostWait Waiting;
  cl_event Marker = CL.get();
  return check(clWaitForEvents(1, &Marker), "waiting for an event");
}

Expected<double> Event::secondsSince(const Event &Start) const {
  return secondsBetween(Start.CL.get(), CL_PROFILING_COMMAND_END, CL.get());
}
