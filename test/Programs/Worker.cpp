//===- Worker.cpp - Run one program after another on a device -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Does what ptx-run does, for each line of JSON on standard input. PoCL takes
// longer to load its library than to compile a program, so a process for each
// would double the cost. An empty line ends each answer, and any failure ends
// the process.
//
//===----------------------------------------------------------------------===//

#include "Flags.h"
#include "Value.h"
#include "ptx2spv/Runtime/Queue.h"
#include "ptx2spv/Support/ReadInput.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Process.h"
#include <iostream>
#include <sys/time.h>
#include <unistd.h>

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::runtime;

static cl::OptionCategory WorkerFlags("Worker options");
static cl::opt<std::string> Platform("platform", cl::cat(WorkerFlags),
                                     cl::desc("As for ptx-run"));
static cl::opt<unsigned>
    Timeout("timeout", cl::cat(WorkerFlags),
            cl::desc("The CPU seconds that each program may take"));
static CheckFlag Check(WorkerFlags);

/// The exit status if the translator refuses a program.
static constexpr int Refused = 10;
static const ExitOnError Exit("error: ");

namespace {

struct Job {
  std::string File;
  uint64_t Blocks, SharedBytes;
  std::vector<uint64_t> Block;
  std::vector<std::string> Values;

  Launch shape() const {
    return {{uint32_t(Blocks)},
            {uint32_t(Block[0]), uint32_t(Block[1]), uint32_t(Block[2])},
            uint32_t(SharedBytes)};
  }
};

bool fromJSON(const json::Value &Line, Job &J, json::Path Path) {
  json::ObjectMapper Fields(Line, Path);
  return Fields && Fields.map("file", J.File) &&
         Fields.map("blocks", J.Blocks) && Fields.map("block", J.Block) &&
         J.Block.size() == 3 && Fields.map("shared", J.SharedBytes) &&
         Fields.map("values", J.Values);
}

} // namespace

/// A hang is judged by CPU time, so that a busy machine causes none. One that
/// sleeps is given twenty times as long.
static void dieAfter(unsigned Seconds) {
  itimerval Timer = {.it_interval = {}, .it_value = {Seconds, 0}};
  setitimer(ITIMER_PROF, &Timer, nullptr);
  alarm(20 * Seconds);
}

static Program build(const Context &D, StringRef File) {
  TranslateOptions Options = D.defaults();
  Options.Validate = true;
  Exit(applyFlags(Options));
  std::unique_ptr<MemoryBuffer> Input = Exit(readInput(File));
  // A checked module cannot be loaded as SPIR-V.
  if (Options.Check)
    return Exit(Program::load(D, Input->getMemBufferRef(), Options));
  Translation Module = D.translate(Input->getMemBufferRef(), Options);
  if (!Module.Succeeded) {
    for (const Diagnostic &Message : Module.Diagnostics)
      Message.print(errs());
    std::exit(Refused);
  }
  return Exit(Program::loadSPIRV(D, Module.Output, Module.Reflection));
}

static void run(const Context &D, const Job &J) {
  Program P = build(D, J.File);
  std::vector<KernelArg> Arguments;
  std::vector<std::pair<ElementType, Buffer>> Buffers;
  for (StringRef Text : J.Values) {
    HostValue Value = Exit(HostValue::parse(Text));
    if (!Value.IsBuffer) {
      Arguments.emplace_back(Value.Bytes);
      continue;
    }
    Value.Bytes.resize(Value.Size);
    Buffers.emplace_back(Value.Type, Exit(D.upload(Value.Bytes)));
    Arguments.emplace_back(Buffers.back().second);
  }
  Exit(Exit(Queue::create(D)).run(Exit(P.kernel("")), J.shape(), Arguments));

  for (const auto &[Index, Each] : enumerate(Buffers)) {
    std::vector<char> Bytes = Exit(Each.second.read());
    outs() << "arg" << Index << ':';
    printElements(outs(), Each.first, {Bytes.data(), Bytes.size()},
                  /*Hex=*/false);
    outs() << '\n';
  }
}

int main(int Argc, char **Argv) {
  if (!parseCommandLine(Argc, Argv, WorkerFlags, OptionScope::Kernels,
                        "run generated programs"))
    return EXIT_FAILURE;
  sys::Process::PreventCoreFiles();
  Context D = Exit(Context::open(
      {.Platform = Platform, .CacheFolder = "", .Check = Exit(Check.level())}));
  for (std::string Line; std::getline(std::cin, Line);) {
    dieAfter(Timeout);
    run(D, Exit(json::parse<Job>(Line)));
    dieAfter(0);
    outs() << '\n';
    outs().flush();
  }
}
