//===- ptx-cc.cpp - Build CUDA programs with Clang ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Build.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace ptx2spv::cc;

static constexpr StringLiteral Help =
    R"(OVERVIEW: builds CUDA programs with Clang, to run on any OpenCL device

USAGE: ptx-cc [option...] FILE...

  ptx-cc main.cu util.cpp -O2 -o app

OPTIONS:
  -o FILE               Where to write; a.out by default
  -c                    Make objects, and do not link
  -ptx, -fatbin         Make only the device's code
  -run                  Run the program, with the arguments of -run-args=A,B
  -arch=sm_NN           The device's target; sm_89 by default
  -rdc=true, -dc        Let device code use that of other files
  -lineinfo             Record the source lines of device code
  --use_fast_math       Flush f32 subnormals, and approximate some functions
  --default-stream=per-thread
                        Give each host thread a default stream of its own
  -Xcompiler A,B        Pass options to Clang for the host's code alone
  -x cu                 Take the files that follow as CUDA
  --clang=FILE          The Clang to run
  -v                    Show each command

The usual -I, -D, -O, -g, -std, -l and -L work, and so do other options of nvcc
that ptx-cc.md lists. Any other option is given to Clang.
)";

static Error run(int Argc, char **Argv) {
  BumpPtrAllocator Strings;
  SmallVector<const char *> Words(Argv + 1, Argv + Argc);
  if (Error E = cl::ExpansionContext(Strings, cl::TokenizeGNUCommandLine)
                    .expandResponseFiles(Words))
    return E;
  Expected<Request> R = parseRequest(Words);
  if (!R)
    return R.takeError();
  if (R->Goal == Product::Help || R->Goal == Product::Version) {
    outs() << (R->Goal == Product::Help ? Help.data()
                                        : "ptx-cc " PTX2SPV_VERSION "\n");
    return Error::success();
  }
  Expected<Installation> Tools = Installation::find(Argv[0], R->Clang);
  return Tools ? build(*R, *Tools) : Tools.takeError();
}

int main(int Argc, char **Argv) {
  InitLLVM Init(Argc, Argv);
  setBugReportMsg("ptx-cc crashed; please report this with the command.\n");
  int Status = 0;
  handleAllErrors(
      run(Argc, Argv), [&](const CommandFailed &E) { Status = E.Status; },
      [&](const ErrorInfoBase &E) {
        WithColor::error(errs(), "ptx-cc") << E.message() << '\n';
        Status = 1;
      });
  return Status;
}
