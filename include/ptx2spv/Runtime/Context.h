//===- Context.h - An open device and its memory ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The runtime runs PTX on an OpenCL device, in terms that a CUDA driver can be
// built on:
//
//   Context C = Exit(Context::open({.Platform = "pocl"}));
//   Program P = Exit(Program::load(C, Source, C.defaults()));
//   Queue Q = Exit(Queue::create(C));
//   Buffer Data = Exit(C.upload(Floats));
//   Exit(Q.launch(Exit(P.kernel("scale")), {{4}, {256}}, {Data, 2.5f}));
//   Exit(Q.synchronize());
//   Floats = Exit(Data.read<float>());
//
// Each of these classes is a handle: copies share one object, which lives while
// any handle or any work needs it. All may be used by many threads at once.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_RUNTIME_CONTEXT_H
#define PTX2SPV_RUNTIME_CONTEXT_H

#include "ptx2spv/Driver/Translate.h"
#include "ptx2spv/Runtime/Device.h"
#include "ptx2spv/Runtime/Errors.h"
#include <memory>

namespace ptx2spv::runtime {

struct ContextState;

/// An address as kernels take it.
using Address = uint64_t;

struct ContextOptions {
  /// The first device is opened whose platform, and which itself, has these
  /// texts in its name or vendor, in any case.
  std::string Platform;
  std::string Device;
  /// The device's best if absent.
  std::optional<MemoryKind> Memory;
  /// The `ptx2spv` program; by default, the one beside the running program.
  std::string Translator;
  /// Where built kernels are kept; nowhere if it is empty. By default, as
  /// PTX2SPV_CACHE_DIR says, or in the user's cache folder.
  std::optional<std::string> CacheFolder;
  /// By default, as PTX2SPV_CACHE_SIZE says, or 1 GiB.
  std::optional<uint64_t> CacheBytes;
  /// The room that each queue has for what kernels print, until it is next
  /// synchronised.
  uint32_t OutputBytes = 64 << 20;
  /// A grid whose threads all wait fails after this long, in which the host or
  /// another queue may still release it. Only time in which a thread of the
  /// host waits for the device counts.
  unsigned DeadlockSeconds = 10;
  /// The checks that defaults() asks for. Freed memory is then reused late.
  CheckLevel Check = CheckLevel::Off;
  /// On a CPU, so many unused bytes are kept around each buffer, where a kernel
  /// that just misses it does no harm.
  uint32_t MarginBytes = 0;
  /// Takes what kernels print; by default it goes to standard output.
  std::function<void(llvm::StringRef)> Print;
  /// Takes the messages of failed assertions, which otherwise go to Print.
  std::function<void(const std::string &)> PrintAssertions;
  /// Takes the checker's reports; by default they go to standard error.
  std::function<void(const std::string &)> Report;
  /// Takes warnings; by default they go to standard error.
  std::function<void(const Diagnostic &)> Warn;
  /// Is told when the translating or building of a kernel begins and ends.
  std::function<void(llvm::StringRef Kernel, bool Begins)> Compiling;
};

/// Who may use a buffer's address.
enum class Access {
  Device,
  /// It needs DeviceInfo::SharesBuffers, and the device's best MemoryKind.
  HostToo
};

/// Device memory, aligned as CUDA aligns it. Freeing it waits for all queues.
class Buffer {
public:
  Address address() const { return Start; }
  size_t size() const { return Size; }

  // These return when they are done, and wait for no queue.

  /// Overwrites the start of the buffer.
  llvm::Error write(llvm::StringRef Bytes) const;
  template <typename T = char> llvm::Expected<std::vector<T>> read() const {
    std::vector<T> Elements(Size / sizeof(T));
    if (llvm::Error E = copyTo(Elements.data(), Elements.size() * sizeof(T)))
      return E;
    return Elements;
  }

  /// A part of the buffer, which keeps the whole alive.
  Buffer slice(size_t Offset, size_t Bytes) const;

  /// Freeing the buffer then waits for no queue. Its memory is given back some
  /// time after the work that they have at that moment.
  void freeLate() const;
  /// Promises that no queue will be using the buffer when it is freed, which
  /// then waits for none.
  void freeWithoutWaiting() const;

private:
  friend class Context;
  llvm::Error copyTo(void *Host, size_t Bytes) const;

  /// Its deleter frees the memory.
  std::shared_ptr<ContextState> Owner;
  Address Start = 0;
  size_t Size = 0;
};

/// How much has been compiled, rather than found in the cache.
struct Statistics {
  unsigned Parses = 0;
  unsigned Translations = 0;
  unsigned Builds = 0;
};

class Context {
public:
  static llvm::Expected<Context> open(ContextOptions Options = {});

  const DeviceInfo &device() const;
  /// The options that suit the device.
  TranslateOptions defaults() const;
  Statistics statistics() const;

  /// A buffer with any contents.
  llvm::Expected<Buffer> allocate(size_t Bytes,
                                  Access By = Access::Device) const;
  llvm::Expected<Buffer> zeros(size_t Bytes, Access By = Access::Device) const;
  /// Memory that only the runtime's own code in kernels may use.
  llvm::Expected<Buffer> allocateHidden(size_t Bytes,
                                        Access By = Access::Device) const;
  /// Tells the checker that later launches may use this memory. It knows that
  /// of a new buffer, but not of the host's memory.
  void allow(Address Start, size_t Bytes) const;
  /// Tells it that they may not, though a buffer may still be held.
  void forbid(Address Start) const;
  /// The size of all buffers whose memory has not been given back.
  uint64_t allocatedBytes() const;
  /// Gives back the memory of buffers that were freed late, and waits for all
  /// queues if there are any.
  void reclaim() const;
  /// A buffer with a copy of a vector, an array or a string.
  template <typename Range>
  llvm::Expected<Buffer> upload(const Range &Elements) const {
    llvm::StringRef Bytes(reinterpret_cast<const char *>(std::data(Elements)),
                          std::size(Elements) * sizeof(*std::data(Elements)));
    llvm::Expected<Buffer> Result = allocate(Bytes.size());
    if (Result)
      if (llvm::Error E = Result->write(Bytes))
        return E;
    return Result;
  }

  /// Does what ptx2spv::translate() does, but outside this process.
  Translation translate(llvm::ArrayRef<llvm::MemoryBufferRef> Sources,
                        const TranslateOptions &Options) const;

  /// For the rest of the runtime.
  ContextState &state() const { return *State; }
  ContextState *operator->() const { return State.get(); }

private:
  std::shared_ptr<ContextState> State;
};

} // namespace ptx2spv::runtime

#endif // PTX2SPV_RUNTIME_CONTEXT_H
