//===- TranslatorClient.h - The translator, in its own process --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_RUNTIME_TRANSLATORCLIENT_H
#define PTX2SPV_LIB_RUNTIME_TRANSLATORCLIENT_H

#include "DiskCache.h"
#include "TranslatorProcess.h"
#include "ptx2spv/Driver/ListKernels.h"
#include "llvm/ADT/DenseSet.h"
#include <atomic>
#include <mutex>

namespace ptx2spv::wire {
struct Request;
} // namespace ptx2spv::wire

namespace ptx2spv::runtime {

/// Asks `ptx2spv --serve`, which it starts when the cache first has no answer,
/// and again after a crash. Many threads may use it; they take turns.
class TranslatorClient {
public:
  /// A module as its user gave it. It is kept, since the cache may make the
  /// parse needless, and a crash may undo it.
  struct Module {
    /// The name and the text of each source in turn.
    std::vector<std::string> Texts;
    TranslateOptions Options;
    std::string Digest;
    uint64_t Id = 0;
  };

  TranslatorClient(std::string Program, llvm::ArrayRef<std::string> Environment,
                   const DiskCache &Cache)
      : Program(std::move(Program)), Environment(Environment), Cache(Cache) {}

  Module describe(llvm::ArrayRef<llvm::MemoryBufferRef> Sources,
                  const TranslateOptions &Options);
  /// All of \p M, as its options say.
  KernelListing translate(const Module &M);
  /// The names of the kernels and variables of \p M.
  KernelListing outline(const Module &M);
  /// The kernel or variable \p Root, by itself.
  KernelListing translate(const Module &M, llvm::StringRef Root,
                          TranslateOptions Options);
  void forget(const Module &M);

  std::atomic<unsigned> Parses = 0, Translations = 0;

private:
  KernelListing cached(const Module &M, wire::Request R);
  llvm::Expected<KernelListing> ask(const Module &M, wire::Request R);
  llvm::Error start();
  std::string identify() const;
  void unloadForgotten();

  std::string Program;
  llvm::ArrayRef<std::string> Environment;
  const DiskCache &Cache;
  std::once_flag Identified;
  /// Stands for the build of the translator. Without it, nothing is cached.
  std::string Identity;
  std::atomic<uint64_t> LastId = 0;

  std::mutex Mutex;
  TranslatorProcess Server;
  llvm::DenseSet<uint64_t> Loaded;

  /// Forgetting a module does not wait for another's translation.
  std::mutex Forgetting;
  std::vector<uint64_t> Forgotten;
};

} // namespace ptx2spv::runtime

#endif // PTX2SPV_LIB_RUNTIME_TRANSLATORCLIENT_H
