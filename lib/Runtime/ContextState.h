//===- ContextState.h - What the users of a device share --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_RUNTIME_CONTEXTSTATE_H
#define PTX2SPV_LIB_RUNTIME_CONTEXTSTATE_H

#include "Allocator.h"
#include "Devices.h"
#include "LateFrees.h"
#include "Ledger.h"
#include "TranslatorClient.h"
#include "llvm/ADT/ScopeExit.h"

namespace ptx2spv::runtime {

struct ContextState {
  ContextState(FoundDevice Device, cl_context CL, ContextOptions Options);
  ~ContextState() { reclaim(); }

  /// A queue that finishAll() waits for, as long as it lives.
  llvm::Expected<CommandQueue> createQueue();
  std::vector<CommandQueue> queues();
  void finishAll();
  void reclaim();
  bool hasAddresses() const { return Options.Memory != MemoryKind::Buffers; }
  bool checks() const { return Options.Check != CheckLevel::Off; }
  bool hasBestMemory() const { return Options.Memory == Info.Memories.front(); }
  bool sharesBuffers() const { return Info.SharesBuffers && hasBestMemory(); }
  bool isHostMemory() const { return Info.IsHost && hasBestMemory(); }

  llvm::Error lacksAddresses(const llvm::Twine &Need) const;
  void warn(const llvm::Twine &Message) const;
  /// Devices understate their limits, so that passing one is only a warning.
  void warnIfPast(cl_device_info Limit, uint64_t Bytes,
                  const llvm::Twine &What) const;

  /// Reports that \p Kernel is being compiled, until the result is destroyed.
  auto compiling(llvm::StringRef Kernel) const {
    Options.Compiling(Kernel, true);
    return llvm::make_scope_exit(
        [this, Kernel] { Options.Compiling(Kernel, false); });
  }

  // These return when they are done, and wait for no other queue.
  llvm::Error write(Address To, llvm::StringRef Bytes);
  llvm::Error read(void *To, Address From, size_t Bytes);
  llvm::Error clear(Address Start, size_t Bytes);

  const cl_device_id Id;
  const DeviceInfo Info;
  /// With all defaults filled in.
  const ContextOptions Options;
  const Handle<cl_context, clReleaseContext> CL;
  const std::unique_ptr<Memory> Driver;
  Allocator Buffers;
  Ledger Allowed;
  LateFrees Late;
  /// For the runtime's own short commands.
  CommandQueue Errands;
  const DiskCache Cache;
  /// A copy, since later another thread of the program may be changing it.
  const std::vector<std::string> Environment;
  TranslatorClient Translator;
  std::atomic<unsigned> Builds = 0;
  std::atomic<uint64_t> Launches = 0;
  std::mutex TexturesMutex;
  /// The mode of each Texture, by its handle.
  std::map<Address, uint32_t> Textures;

private:
  llvm::Error runErrand(Address At, size_t Bytes,
                        llvm::function_ref<cl_int(const Place &)> Enqueue);

  std::mutex QueuesMutex;
  std::vector<CommandQueue::weak_type> Queues;
};

} // namespace ptx2spv::runtime

#endif // PTX2SPV_LIB_RUNTIME_CONTEXTSTATE_H
