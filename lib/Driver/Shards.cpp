//===- Shards.cpp - Translating a large module in parts -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each shard goes from import to SPIR-V in a context of its own, and is joined
// to the others as soon as those before it are. So memory holds the IR of one
// shard for each thread, and the bytes do not depend on who finished first.
//
//===----------------------------------------------------------------------===//

#include "Shards.h"
#include "LLVMDiagnostics.h"
#include "ptx2spv/Emit/Emit.h"
#include "ptx2spv/Emit/Join.h"
#include "ptx2spv/Import/Import.h"
#include "ptx2spv/Support/ABI.h"
#include "ptx2spv/Support/Limits.h"
#include "ptx2spv/Transforms/LoweringPass.h"
#include "ptx2spv/Transforms/Pipeline.h"
#include "llvm/Support/ThreadPool.h"
#include <atomic>
#include <mutex>

using namespace llvm;
using namespace ptx2spv;

namespace {
struct Outcome {
  std::optional<SPIRVShard> Code;
  KernelReflection Kernels;
  std::vector<Diagnostic> Messages;
};

/// What one thread has to itself.
struct Worker {
  /// A SourceMgr caches line numbers, so each thread has its own.
  explicit Worker(const SourceMgr &Sources) {
    for (unsigned Buffer : seq(1U, Sources.getNumBuffers() + 1))
      Diags.sources().AddNewSourceBuffer(
          MemoryBuffer::getMemBuffer(*Sources.getMemoryBuffer(Buffer),
                                     /*RequiresNullTerminator=*/false),
          {});
  }

  DiagnosticEngine Diags;
  PhaseClock Clock;
};

class ShardRunner {
public:
  ShardRunner(const ShardPlan &Plan, const TranslateOptions &Options,
              SkippedKernels Skipped, DiagnosticEngine &Diags)
      : Shards(Plan.Shards), KernelPlaces(Plan.KernelPlaces), Options(Options),
        Skipped(Skipped), Diags(Diags), Finished(Shards.size()) {}

  bool run(PhaseClock &Clock, Translation &Result);
  /// Those before the last that were written without an error.
  ArrayRef<size_t> soundShards() const { return Sound; }

private:
  void translateKernels(Worker &W);
  Error translate(size_t Index, Worker &W, Outcome &Out);
  void finish(size_t Index, Worker &W);

  ArrayRef<Shard> Shards;
  ArrayRef<size_t> KernelPlaces;
  const TranslateOptions &Options;
  SkippedKernels Skipped;
  DiagnosticEngine &Diags;
  std::atomic<size_t> NextToStart = 0;
  std::atomic<bool> NeedsStatus = false;

  std::mutex Joining;
  std::vector<std::optional<Outcome>> Finished;
  size_t NextToJoin = 0;
  std::vector<size_t> Sound;
  SPIRVJoiner Joiner;
  KernelReflection Kernels;
  std::string Reflection;
};
} // namespace

static bool isError(const Diagnostic &D) { return D.Level == Severity::Error; }

static void restoreOrder(std::vector<std::string> &Kernels,
                         ArrayRef<size_t> Places) {
  std::vector<std::string> Ordered(Places.size());
  for (auto [Kernel, Place] : zip(Kernels, Places))
    Ordered[Place] = std::move(Kernel);
  Kernels = std::move(Ordered);
}

Error ShardRunner::translate(size_t Index, Worker &W, Outcome &Out) {
  bool HoldsVariables = Index + 1 == Shards.size();
  LLVMContext Context;
  forwardDiagnostics(
      Context, W.Diags,
      W.Diags.sources().getMemoryBuffer(1)->getBufferIdentifier());

  std::unique_ptr<Module> M = importPTX(Shards[Index], Context, W.Diags);
  W.Clock.endPhase("import");
  if (!M)
    return Error::success();
  if (HoldsVariables && NeedsStatus)
    getOrCreateStatus(*M);
  if (!lowerModule(*M, Options))
    return Error::success();

  if (HoldsVariables) {
    // After an error, some shard's kernels are missing.
    if (Diags.errorCount())
      return Error::success();
    Kernels.append(reflectKernels(*M));
    restoreOrder(Kernels.Kernels, KernelPlaces);
    Reflection = reflect(*M, Kernels, Skipped);
  } else {
    if (M->getNamedGlobal(StatusVariable))
      NeedsStatus = true;
    // Only the last shard can number the variables for the host.
    for (Function &F : make_early_inc_range(*M))
      if (F.hasFnAttribute(abi::VariableKernelAttr))
        F.eraseFromParent();
    Out.Kernels = reflectKernels(*M);
  }
  W.Clock.endPhase("lower");
  if (M->empty() && M->global_empty())
    return Error::success();

  Expected<std::string> Binary = emitSPIRV(*M);
  W.Clock.endPhase("emit");
  if (!Binary)
    return Binary.takeError();
  Error E = SPIRVShard::parse(*Binary).moveInto(Out.Code);
  W.Clock.endPhase("join");
  return E;
}

/// Translates one shard, and joins all that are then next in order.
void ShardRunner::finish(size_t Index, Worker &W) {
  Outcome Out;
  if (Error E = translate(Index, W, Out))
    W.Diags.report({.Message = toString(std::move(E))});
  Out.Messages = W.Diags.take();
  W.Clock.endPhase("other");

  std::scoped_lock Lock(Joining);
  Finished[Index] = std::move(Out);
  for (; NextToJoin < Shards.size() && Finished[NextToJoin]; ++NextToJoin) {
    Outcome Next = *std::exchange(Finished[NextToJoin], std::nullopt);
    if (Next.Code && none_of(Next.Messages, isError) &&
        NextToJoin + 1 != Shards.size())
      Sound.push_back(NextToJoin);
    for (Diagnostic &D : Next.Messages)
      if (Diags.errorCount() < limits::Errors)
        Diags.report(std::move(D));
    if (Diags.errorCount())
      continue;
    Kernels.append(std::move(Next.Kernels));
    if (Next.Code)
      if (Error E = Joiner.append(*Next.Code))
        Diags.report({.Message = toString(std::move(E))});
  }
  if (Options.OnProgress)
    Options.OnProgress(NextToJoin, Shards.size());
  W.Clock.endPhase("join");
}

void ShardRunner::translateKernels(Worker &W) {
  for (size_t Index = NextToStart++; Index + 1 < Shards.size();
       Index = NextToStart++)
    finish(Index, W);
}

bool ShardRunner::run(PhaseClock &Clock, Translation &Result) {
  Clock.endPhase("import");
  size_t Threads = std::min<size_t>(
      hardware_concurrency(Options.Threads).compute_thread_count(),
      Shards.size() - 1);
  std::vector<PhaseClock> HelperClocks(Threads - 1);
  Worker Self(Diags.sources());
  {
    // The caller's thread works too, so that one thread starts no other.
    DefaultThreadPool Helpers(hardware_concurrency(Threads));
    for (PhaseClock &HelperClock : HelperClocks)
      Helpers.async([&] {
        Worker Helper(Diags.sources());
        translateKernels(Helper);
        HelperClock = Helper.Clock;
      });
    translateKernels(Self);
    Helpers.wait();
  }
  finish(Shards.size() - 1, Self);
  Clock.add(Self.Clock);
  for (const PhaseClock &HelperClock : HelperClocks)
    Clock.add(HelperClock);
  if (Diags.errorCount())
    return false;

  Result.Output = std::move(Joiner).finish();
  Result.Reflection = std::move(Reflection);
  Clock.endPhase("join");
  return true;
}

bool ptx2spv::translateShards(const ShardPlan &Plan,
                              const TranslateOptions &Options,
                              SkippedKernels Skipped, DiagnosticEngine &Diags,
                              PhaseClock &Clock, Translation &Result,
                              StringSet<> &Sound) {
  ShardRunner Runner(Plan, Options, Skipped, Diags);
  if (Runner.run(Clock, Result))
    return true;
  for (size_t Index : Runner.soundShards())
    for (const ptx::Symbol *Kernel : Plan.Shards[Index])
      Sound.insert(Kernel->Name);
  return false;
}
