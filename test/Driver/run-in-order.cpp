//===- run-in-order.cpp - Launch the kernels of one module ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   run-in-order [--platform=TEXT] NAME...
//
// Loads each NAME.spv, or NAME if that is PTX, and launches its kernels in
// turn, so that each sees what the earlier ones left. A pointer gets a word for
// each of 64 threads, and a number is 41. Prints the words of the first and
// last threads.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Runtime/Queue.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::runtime;

static cl::opt<std::string> Platform("platform");
static cl::list<std::string> Modules(cl::Positional, cl::OneOrMore);
static const ExitOnError ExitOnErr("run-in-order: ");

static constexpr uint32_t Threads = 64;

static std::string readFile(const Twine &Path) {
  return ExitOnErr(errorOrToExpected(MemoryBuffer::getFile(Path)))
      ->getBuffer()
      .str();
}

static void run(const Context &D, const runtime::Kernel &K) {
  const KernelInfo &Kernel = ExitOnErr(K.info());
  Buffer Out = ExitOnErr(D.zeros(Threads * sizeof(uint32_t)));
  std::vector<KernelArg> Arguments;
  for (const ParameterInfo &Parameter : Kernel.Parameters)
    Arguments.push_back(Parameter.isPointer() ? Out : KernelArg(uint64_t(41)));
  Queue Q = ExitOnErr(Queue::create(D));
  ExitOnErr(Q.launch(K, {.Block = {Threads}, .SharedBytes = 256}, Arguments));
  Status Why = Status::Ok;
  handleAllErrors(Q.synchronize(), [&](const RuntimeError &E) {
    if (E.Code != ErrorCode::KernelFailed)
      ExitOnErr(createStringError(E.Message));
    Why = E.Failure;
  });
  std::vector<uint32_t> Results = ExitOnErr(Out.read<uint32_t>());
  outs() << Kernel.Name << ": " << Results.front() << ' ' << Results.back();
  if (Why != Status::Ok)
    outs() << " status " << uint32_t(Why);
  outs() << '\n';
}

int main(int Argc, char **Argv) {
  cl::ParseCommandLineOptions(Argc, Argv);
  Context D = ExitOnErr(Context::open({.Platform = Platform}));
  for (const std::string &Module : Modules) {
    Program P = ExitOnErr(
        StringRef(Module).ends_with(".ptx")
            ? Program::load(D, MemoryBufferRef(readFile(Module), Module),
                            D.defaults())
            : Program::loadSPIRV(D, readFile(Module + ".spv"),
                                 readFile(Module + ".json")));
    for (StringRef Name : P.kernelNames())
      run(D, ExitOnErr(P.kernel(Name)));
  }
}
