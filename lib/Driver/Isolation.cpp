//===- Isolation.cpp - Translating IR in a child process ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM trusts its input. Damaged bitcode can make its reader abort, read past
// a buffer or allocate any amount, and some text does the same to its parser.
// No check short of another reader could foresee that, so IR is translated in a
// child process, and only the result comes back. PTX has our own parser.
//
//===----------------------------------------------------------------------===//

#include "Isolation.h"
#include "Input.h"
#include "ptx2spv/Support/ChildProcess.h"
#include "ptx2spv/Support/Limits.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/Threading.h"

using namespace llvm;
using namespace ptx2spv;

namespace {

struct Writer {
  raw_ostream &OS;

  void number(uint64_t N) { support::endian::write(OS, N, endianness::little); }
  void real(double X) { number(llvm::bit_cast<uint64_t>(X)); }
  void text(StringRef Text) {
    number(Text.size());
    OS << Text;
  }
  void list(auto &Items, auto Transfer) {
    number(Items.size());
    for_each(Items, Transfer);
  }
};

struct Reader {
  DataExtractor Data;
  DataExtractor::Cursor At{0};

  template <typename T> void number(T &N) { N = T(Data.getU64(At)); }
  void real(double &X) { X = llvm::bit_cast<double>(Data.getU64(At)); }
  void text(std::string &Text) { Text = Data.getBytes(At, Data.getU64(At)); }
  void list(auto &Items, auto Transfer) {
    for (uint64_t Left = Data.getU64(At); Left && At; --Left)
      Transfer(Items.emplace_back());
  }
};

} // namespace

/// Writes or reads \p T.
static void transfer(auto &Stream, KernelListing &T) {
  Stream.number(T.Succeeded);
  Stream.text(T.Output);
  Stream.text(T.Reflection);
  Stream.list(T.Diagnostics, [&](Diagnostic &D) {
    unsigned Level = to_underlying(D.Level);
    Stream.number(Level);
    D.Level = Severity(Level);
    Stream.text(D.File);
    Stream.number(D.Line);
    Stream.number(D.Column);
    Stream.text(D.Message);
    Stream.text(D.SourceLine);
    Stream.number(D.SourceOffset);
  });
  Stream.list(T.Times, [&](PhaseTime &Time) {
    Stream.text(Time.Phase);
    Stream.real(Time.Seconds);
  });
  Stream.list(T.Kernels, [&](KernelSummary &Kernel) {
    Stream.text(Kernel.Name);
    Stream.list(Kernel.Parameters, [&](std::string &P) { Stream.text(P); });
    Stream.text(Kernel.Refusal);
  });
}

static Expected<KernelListing>
translateInChild(function_ref<KernelListing()> Job, uint64_t InputSize) {
  Expected<std::string> Reply = runInChild(
      [&](raw_ostream &OS) {
        KernelListing Result = Job();
        Writer Out{OS};
        transfer(Out, Result);
      },
      {limits::IRMemory + limits::IRMemoryPerByte * InputSize,
       limits::IRSeconds + (limits::IRSecondsPerMiB * InputSize >> 20)});
  if (!Reply)
    return Reply.takeError();
  KernelListing Result;
  Reader In{{*Reply, /*IsLittleEndian=*/true, /*AddressSize=*/0}};
  transfer(In, Result);
  if (errorToBool(In.At.takeError()))
    return createStringError("gave a damaged result");
  return Result;
}

KernelListing
ptx2spv::isolate(ArrayRef<MemoryBufferRef> Sources,
                 const TranslateOptions &Options,
                 function_ref<KernelListing(const TranslateOptions &)> Job) {
  if (Options.InProcess || Sources.size() != 1 || !isLLVMIR(Sources[0]))
    return Job(Options);
  TranslateOptions InChild = Options;
  InChild.OnProgress = nullptr;
  InChild.Threads =
      std::min(hardware_concurrency(Options.Threads).compute_thread_count(),
               limits::IRThreads);
  Expected<KernelListing> Result = translateInChild(
      [&] { return Job(InChild); }, Sources[0].getBufferSize());
  if (Result)
    return std::move(*Result);
  return {{.Diagnostics = {{.File = Sources[0].getBufferIdentifier().str(),
                            .Message = "the translation of this LLVM IR " +
                                       toString(Result.takeError())}}}};
}
