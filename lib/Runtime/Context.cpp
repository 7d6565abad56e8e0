//===- Context.cpp - An open device and its memory ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ContextState.h"
#include "ResidentGrid.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include <unistd.h>

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::runtime;

static std::vector<std::string> copyEnvironment() {
  std::vector<std::string> Entries;
  for (char **Entry = environ; Entry && *Entry; ++Entry)
    Entries.emplace_back(*Entry);
  return Entries;
}

static Allocator::Spacing spacingFor(const ContextOptions &Options,
                                     const DeviceInfo &Info) {
  uint64_t Margin =
      Info.IsCPU ? alignTo(Options.MarginBytes, Allocator::Alignment) : 0;
  if (Options.Check == CheckLevel::Off)
    return {Margin};
  return {std::max(Margin, Allocator::Alignment), /*RestingBytes=*/256 << 20};
}

ContextState::ContextState(FoundDevice Device, cl_context CL,
                           ContextOptions Given)
    : Id(Device.Id), Info(std::move(Device.Info)), Options(std::move(Given)),
      CL(CL), Driver(Memory::create(*Options.Memory, CL, Id)),
      Buffers(*Driver, /*Shares=*/hasAddresses(), spacingFor(Options, Info),
              [this](auto Free) { Late.add(queues(), std::move(Free)); }),
      Allowed(checks()), Cache(*Options.CacheFolder, *Options.CacheBytes),
      Environment(copyEnvironment()),
      Translator(Options.Translator, Environment, Cache) {}

Expected<CommandQueue> ContextState::createQueue() {
  const cl_queue_properties Properties[] = {CL_QUEUE_PROPERTIES,
                                            CL_QUEUE_PROFILING_ENABLE, 0};
  cl_int Code = CL_SUCCESS;
  cl_command_queue Created =
      clCreateCommandQueueWithProperties(CL.get(), Id, Properties, &Code);
  if (Error E = check(Code, "clCreateCommandQueueWithProperties"))
    return E;
  CommandQueue Result(Created, clReleaseCommandQueue);
  std::scoped_lock Lock(QueuesMutex);
  erase_if(Queues, [](auto &Q) { return Q.expired(); });
  Queues.push_back(Result);
  return Result;
}

std::vector<CommandQueue> ContextState::queues() {
  std::vector<CommandQueue> Living;
  std::scoped_lock Lock(QueuesMutex);
  for (CommandQueue::weak_type &Weak : Queues)
    if (CommandQueue Q = Weak.lock())
      Living.push_back(std::move(Q));
  return Living;
}

void ContextState::finishAll() {
  HostWait Waiting;
  for (const CommandQueue &Q : queues())
    clFinish(Q.get());
}

void ContextState::reclaim() {
  // Freeing a buffer may leave its slab to be freed.
  for (unsigned Round = 0; Round < 2 && !Late.empty(); ++Round) {
    finishAll();
    Late.freeWhatIsDue();
  }
}

Error ContextState::lacksAddresses(const Twine &Need) const {
  return fail(ErrorCode::Unsupported,
              Need + ", which requires device addresses; '" + Info.Name +
                  "' has only plain buffers");
}

void ContextState::warn(const Twine &Message) const {
  Options.Warn({.Level = Severity::Warning, .Message = Message.str()});
}

void ContextState::warnIfPast(cl_device_info Limit, uint64_t Bytes,
                              const Twine &What) const {
  if (auto Most = query<uint64_t>(Id, Limit); Bytes > Most)
    warn(What + " " + Twine(Bytes) +
         " bytes, but the device reports a limit of " + Twine(Most));
}

Error ContextState::runErrand(Address At, size_t Bytes,
                              function_ref<cl_int(const Place &)> Enqueue) {
  if (!Bytes)
    return Error::success();
  Expected<Place> Found = Buffers.locate(At, Bytes);
  if (!Found)
    return Found.takeError();
  cl_int Code = Enqueue(*Found);
  return check(Code ? Code : clFinish(Errands.get()), "a copy");
}

Error ContextState::write(Address To, StringRef Bytes) {
  return runErrand(To, Bytes.size(), [&](const Place &P) {
    if (!isHostMemory())
      return Driver->write(Errands.get(), P, Bytes.data(), Bytes.size());
    memcpy(P.pointer(), Bytes.data(), Bytes.size());
    return CL_SUCCESS;
  });
}

Error ContextState::read(void *To, Address From, size_t Bytes) {
  return runErrand(From, Bytes, [&](const Place &P) {
    if (!isHostMemory())
      return Driver->read(Errands.get(), To, P, Bytes);
    memcpy(To, P.pointer(), Bytes);
    return CL_SUCCESS;
  });
}

Error ContextState::clear(Address Start, size_t Bytes) {
  // Some drivers copy the pattern once for each time that it fits.
  static constexpr char Zeros[128] = {};
  StringRef Pattern(Zeros, MinAlign(Start | Bytes, sizeof(Zeros)));
  return runErrand(Start, Bytes, [&](const Place &P) {
    return Driver->fill(Errands.get(), P, Pattern, Bytes);
  });
}

static std::string defaultCacheFolder() {
  if (std::optional<std::string> Set =
          sys::Process::GetEnv("PTX2SPV_CACHE_DIR"))
    return *Set;
  SmallString<128> Folder;
  if (sys::path::cache_directory(Folder))
    sys::path::append(Folder, "ptx2spv", "kernels");
  return Folder.str().str();
}

static Error fillInDefaults(ContextOptions &Options, const DeviceInfo &Info) {
  Options.Memory = Options.Memory.value_or(Info.Memories.front());
  if (!is_contained(Info.Memories, *Options.Memory)) {
    auto NameOf = [](MemoryKind K) { return MemoryNames[size_t(K)].first; };
    return fail(ErrorCode::Unsupported,
                "'" + Info.Name + "' does not have the memory kind '" +
                    NameOf(*Options.Memory) + "'; it has " +
                    join(map_to_vector(Info.Memories, NameOf), ", "));
  }
  if (Options.Translator.empty())
    Options.Translator =
        (sys::path::parent_path(sys::fs::getMainExecutable("", nullptr)) +
         "/ptx2spv")
            .str();
  if (!Options.CacheFolder)
    Options.CacheFolder = defaultCacheFolder();
  std::string Size = sys::Process::GetEnv("PTX2SPV_CACHE_SIZE").value_or("");
  if (!Options.CacheBytes && Size.empty())
    Options.CacheBytes = 1 << 30;
  if (!Options.CacheBytes &&
      !to_integer(Size, Options.CacheBytes.emplace(), 10))
    return fail(ErrorCode::InvalidValue,
                "PTX2SPV_CACHE_SIZE is '" + Size + "', not a number of bytes");
  if (!Options.Print)
    Options.Print = [](StringRef Text) {
      fwrite(Text.data(), 1, Text.size(), stdout);
      fflush(stdout);
    };
  if (!Options.Report)
    Options.Report = [](const std::string &Text) {
      fputs(Text.c_str(), stderr);
    };
  if (!Options.Warn)
    Options.Warn = [](const Diagnostic &D) {
      // If errs() cannot write, it changes the exit status.
      std::string Text;
      raw_string_ostream OS(Text);
      D.print(OS);
      fputs(Text.c_str(), stderr);
    };
  if (!Options.Compiling)
    Options.Compiling = [](StringRef, bool) {};
  return Error::success();
}

Expected<Context> Context::open(ContextOptions Options) {
  Expected<FoundDevice> Device = findDevice(Options.Platform, Options.Device);
  if (!Device)
    return Device.takeError();
  if (Error E = fillInDefaults(Options, Device->Info))
    return E;
  cl_int Code = CL_SUCCESS;
  cl_context CL =
      clCreateContext(nullptr, 1, &Device->Id, nullptr, nullptr, &Code);
  if (Error E = check(Code, "clCreateContext"))
    return E;
  Context Result;
  Result.State = std::make_shared<ContextState>(std::move(*Device), CL,
                                                std::move(Options));
  if (Error E = Result->createQueue().moveInto(Result->Errands))
    return E;
  return Result;
}

const DeviceInfo &Context::device() const { return State->Info; }

TranslateOptions Context::defaults() const {
  TranslateOptions Options;
  Options.Device = State->Info.Best;
  Options.ABI = KernelABI::Context;
  Options.Check = {.Level = State->Options.Check,
                   .HasAddresses = State->hasAddresses()};
  return Options;
}

Statistics Context::statistics() const {
  return {State->Translator.Parses, State->Translator.Translations,
          State->Builds};
}

namespace {
struct FreeBuffer {
  void operator()(ContextState *) const {
    State->Allowed.markFreed(Start, State->Launches);
    auto Free = [&Buffers = State->Buffers, Start = Start] {
      Buffers.release(Start);
    };
    switch (When) {
    case AfterWaiting:
      State->finishAll();
      Free();
      return State->reclaim();
    case Late:
      return State->Late.add(State->queues(), Free);
    case AtOnce:
      return Free();
    }
  }
  std::shared_ptr<ContextState> State;
  Address Start;
  enum { AfterWaiting, Late, AtOnce } When = AfterWaiting;
};
} // namespace

void Context::allow(Address Start, size_t Bytes) const {
  State->Allowed.add({Start, Bytes});
}

void Context::forbid(Address Start) const {
  State->Allowed.markFreed(Start, State->Launches);
}

Expected<Buffer> Context::allocate(size_t Bytes, Access By) const {
  Expected<Buffer> Result = allocateHidden(Bytes, By);
  if (Result)
    allow(Result->address(), Bytes);
  return Result;
}

Expected<Buffer> Context::allocateHidden(size_t Bytes, Access By) const {
  const DeviceInfo &Info = State->Info;
  if (By == Access::HostToo && !State->sharesBuffers())
    return fail(ErrorCode::Unsupported,
                "'" + Info.Name + "' has no memory that the host can use too");
  State->Late.freeWhatIsDue();
  Expected<Address> Start = State->Buffers.allocate(Bytes, By);
  if (!Start) {
    consumeError(Start.takeError());
    reclaim();
    Start = State->Buffers.allocate(Bytes, By);
  }
  Buffer Result;
  Result.Size = Bytes;
  if (Error E = std::move(Start).moveInto(Result.Start))
    return E;
  Result.Owner.reset(State.get(), FreeBuffer{State, Result.Start});
  return Result;
}

uint64_t Context::allocatedBytes() const {
  State->Late.freeWhatIsDue();
  return State->Buffers.liveBytes();
}

void Context::reclaim() const { State->reclaim(); }

void Buffer::freeLate() const {
  std::get_deleter<FreeBuffer>(Owner)->When = FreeBuffer::Late;
}

void Buffer::freeWithoutWaiting() const {
  std::get_deleter<FreeBuffer>(Owner)->When = FreeBuffer::AtOnce;
}

Expected<Buffer> Context::zeros(size_t Bytes, Access By) const {
  Expected<Buffer> Result = allocate(Bytes, By);
  if (Result)
    if (Error E = State->clear(Result->address(), Bytes))
      return E;
  return Result;
}

Translation Context::translate(ArrayRef<MemoryBufferRef> Sources,
                               const TranslateOptions &Options) const {
  return State->Translator.translate(
      State->Translator.describe(Sources, Options));
}

Error Buffer::write(StringRef Bytes) const {
  if (Bytes.size() > Size)
    return fail(ErrorCode::InvalidValue,
                Twine(Bytes.size()) + " bytes do not fit in a buffer of " +
                    Twine(Size));
  return Owner->write(Start, Bytes);
}

Error Buffer::copyTo(void *Host, size_t Bytes) const {
  return Owner->read(Host, Start, Bytes);
}

Buffer Buffer::slice(size_t Offset, size_t Bytes) const {
  assert(Offset <= Size && Bytes <= Size - Offset && "not inside the buffer");
  Buffer Part = *this;
  Part.Start += Offset;
  Part.Size = Bytes;
  return Part;
}
