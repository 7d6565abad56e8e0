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
#include "ptx2spv/Driver/Wire.h"
#include "ptx2spv/Support/ChildProcess.h"
#include "ptx2spv/Support/Limits.h"
#include "llvm/Support/Threading.h"

using namespace llvm;
using namespace ptx2spv;

static Expected<KernelListing>
translateInChild(function_ref<KernelListing()> Job, uint64_t InputSize) {
  Expected<std::string> Reply = runInChild(
      [&](raw_ostream &OS) { OS << wire::encode(Job()); },
      {limits::IRMemory + limits::IRMemoryPerByte * InputSize,
       limits::IRSeconds + (limits::IRSecondsPerMiB * InputSize >> 20)});
  if (!Reply)
    return Reply.takeError();
  if (auto Result = wire::decode<KernelListing>(*Reply))
    return std::move(*Result);
  return createStringError("gave a damaged result");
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
