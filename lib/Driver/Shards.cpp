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
// The last shard has the variable kernel. It comes last because a host is given
// the status only if some kernel can fail, which only the lowering shows.
//
//===----------------------------------------------------------------------===//

#include "Shards.h"
#include "LLVMDiagnostics.h"
#include "ptx2spv/Emit/Emit.h"
#include "ptx2spv/Emit/Join.h"
#include "ptx2spv/Emit/JoinIR.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/Support/Limits.h"
#include "ptx2spv/Transforms/Pipeline.h"
#include "ptx2spv/Transforms/Utils/Failures.h"
#include "llvm/Support/ThreadPool.h"
#include <atomic>
#include <mutex>

using namespace llvm;
using namespace ptx2spv;

namespace {
struct Outcome {
  /// One of these, by the stage that is wanted.
  std::optional<SPIRVShard> Code;
  std::string IR;
  Reflection Info;
  /// Whether a kernel can set the status.
  bool CanFail = false;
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
  ShardRunner(const Input &In, const ShardPlan &Plan,
              const TranslateOptions &Options, Stage Last,
              DiagnosticEngine &Diags)
      : In(In), Plan(Plan), Options(Options), Last(Last), Diags(Diags),
        Finished(Plan.Kernels.size()) {}

  bool run(PhaseClock &Clock, std::string &Output);
  Reflection takeReflection() { return std::move(Info); }
  /// The shards of kernels that were written without an error.
  ArrayRef<size_t> cleanShards() const { return CleanShards; }

private:
  std::unique_ptr<Module> load(const ModulePart &Part, LLVMContext &Context,
                               Worker &W);
  void write(Module &M, Worker &W, Outcome &Out);
  Outcome translateKernels(const Shard &Roots, Worker &W);
  Outcome translateVariables(Worker &W);
  void join(Outcome Next);
  void takeShards(Worker &W);
  void reportProgress(size_t Done);

  const Input &In;
  const ShardPlan &Plan;
  const TranslateOptions &Options;
  Stage Last;
  DiagnosticEngine &Diags;
  std::atomic<size_t> NextToStart = 0;

  std::mutex Joining;
  std::vector<std::optional<Outcome>> Finished;
  size_t NextToJoin = 0;
  std::vector<size_t> CleanShards;
  SPIRVJoiner Joiner;
  std::vector<std::string> SavedIR;
  Reflection Info;
  bool CanFail = false;
};
} // namespace

static bool isError(const Diagnostic &D) { return D.Level == Severity::Error; }

std::unique_ptr<Module> ShardRunner::load(const ModulePart &Part,
                                          LLVMContext &Context, Worker &W) {
  forwardDiagnostics(Context, W.Diags, In.name());
  std::unique_ptr<Module> M = In.load(Part, Context, W.Diags);
  if (M)
    Part.mark(*M);
  W.Clock.endPhase("import");
  return M;
}

void ShardRunner::write(Module &M, Worker &W, Outcome &Out) {
  W.Clock.endPhase("lower");
  if (Last == Stage::LLVM) {
    Out.IR = saveShard(M);
    return;
  }
  Expected<std::string> Binary = emitSPIRV(M);
  W.Clock.endPhase("emit");
  if (Error E = Binary ? SPIRVShard::parse(*Binary).moveInto(Out.Code)
                       : Binary.takeError())
    W.Diags.report({.Message = toString(std::move(E))});
  W.Clock.endPhase("join");
}

Outcome ShardRunner::translateKernels(const Shard &Roots, Worker &W) {
  Outcome Out;
  LLVMContext Context;
  ModulePart Part(In.layout(), Roots, VariableKernel::No);
  std::unique_ptr<Module> M = load(Part, Context, W);
  if (M && lowerModule(*M, Options)) {
    if (Options.LineInfo)
      In.pointAtOriginalSource(*M, Part, W.Diags.sources());
    Out.Info = reflect(*M);
    Out.CanFail = marks::CanFail.isOn(*M);
    write(*M, W, Out);
  }
  Out.Messages = W.Diags.take();
  return Out;
}

Outcome ShardRunner::translateVariables(Worker &W) {
  Outcome Out;
  LLVMContext Context;
  std::unique_ptr<Module> M = load({In.layout(), Plan.Variables}, Context, W);
  if (M && CanFail)
    getOrCreateStatus(*M);
  if (M && lowerModule(*M, Options)) {
    Out.Info = reflect(*M);
    if (!M->empty())
      write(*M, W, Out);
  }
  Out.Messages = W.Diags.take();
  return Out;
}

void ShardRunner::join(Outcome Next) {
  for (Diagnostic &D : Next.Messages)
    if (Diags.errorCount() < limits::Errors)
      Diags.report(std::move(D));
  if (Diags.errorCount())
    return;
  Info.append(std::move(Next.Info));
  CanFail |= Next.CanFail;
  if (!Next.IR.empty())
    SavedIR.push_back(std::move(Next.IR));
  if (Next.Code)
    if (Error E = Joiner.append(*Next.Code))
      Diags.report({.Message = toString(std::move(E))});
}

void ShardRunner::reportProgress(size_t Done) {
  if (Options.OnProgress)
    Options.OnProgress(Done, Plan.Kernels.size() + 1);
}

/// Translates shards while there are any, and joins all that are next in order.
void ShardRunner::takeShards(Worker &W) {
  size_t Count = Plan.Kernels.size();
  for (size_t Index = NextToStart++; Index < Count; Index = NextToStart++) {
    Outcome Out = translateKernels(Plan.Kernels[Index], W);
    W.Clock.endPhase("other");

    std::scoped_lock Lock(Joining);
    Finished[Index] = std::move(Out);
    for (; NextToJoin < Count && Finished[NextToJoin]; ++NextToJoin) {
      Outcome Next = *std::exchange(Finished[NextToJoin], std::nullopt);
      if (none_of(Next.Messages, isError))
        CleanShards.push_back(NextToJoin);
      join(std::move(Next));
    }
    reportProgress(NextToJoin);
    W.Clock.endPhase("join");
  }
}

bool ShardRunner::run(PhaseClock &Clock, std::string &Output) {
  Clock.endPhase("import");
  size_t Threads = std::min<size_t>(
      hardware_concurrency(Options.Threads).compute_thread_count(),
      Plan.Kernels.size());
  std::vector<PhaseClock> HelperClocks(Threads - 1);
  Worker Self(Diags.sources());
  {
    // The caller's thread works too, so that one thread starts no other.
    DefaultThreadPool Helpers(hardware_concurrency(Threads));
    for (PhaseClock &HelperClock : HelperClocks)
      Helpers.async([&] {
        Worker Helper(Diags.sources());
        takeShards(Helper);
        HelperClock = Helper.Clock;
      });
    takeShards(Self);
    Helpers.wait();
  }
  if (!Diags.errorCount())
    join(translateVariables(Self));
  reportProgress(Plan.Kernels.size() + 1);
  Clock.add(Self.Clock);
  for (const PhaseClock &HelperClock : HelperClocks)
    Clock.add(HelperClock);
  if (Diags.errorCount())
    return false;

  if (Last != Stage::LLVM)
    Output = std::move(Joiner).finish();
  else if (Error E = printJoined(SavedIR).moveInto(Output))
    Diags.report({.Message = toString(std::move(E))});
  Clock.endPhase("join");
  return !Diags.errorCount();
}

bool ptx2spv::translateShards(const Input &In, const ShardPlan &Plan,
                              const TranslateOptions &Options, Stage Last,
                              DiagnosticEngine &Diags, PhaseClock &Clock,
                              std::string &Output, Reflection &Info,
                              StringSet<> &KnownToTranslate) {
  ShardRunner Runner(In, Plan, Options, Last, Diags);
  if (Runner.run(Clock, Output)) {
    Info = Runner.takeReflection();
    return true;
  }
  for (size_t Index : Runner.cleanShards())
    for (const LayoutSymbol *Kernel : Plan.Kernels[Index])
      KnownToTranslate.insert(Kernel->Name);
  return false;
}
