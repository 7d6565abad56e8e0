//===- ptx-exec.cpp - Run a CUDA program on an OpenCL device --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Environment.h"
#include "Flags.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/WithColor.h"
#include <unistd.h>

using namespace llvm;
using namespace ptx2spv;

static constexpr const char *Overview =
    R"(run a CUDA program on an OpenCL device

  COMMAND, and all that it starts, gets ptx2spv's CUDA libraries in place of
  NVIDIA's. The options come before it:

    ptx-exec --platform=pocl ./app input.txt
    ptx-exec python train.py
    ptx-exec nvcc app.cu -o app

  The exit status is the command's. A process in which --check has found a
  mistake never exits with 0. The status is 125 for a wrong option, 126 if the
  command cannot be run, and 127 if it is not found.
)";

static cl::OptionCategory ExecFlags("Device options");
static cl::opt<std::string> Program(cl::Positional, cl::Required,
                                    cl::desc("COMMAND"), cl::cat(ExecFlags));
static cl::list<std::string>
    Arguments(cl::ConsumeAfter, cl::desc("ARGUMENT..."), cl::cat(ExecFlags));
static cl::opt<std::string> PlatformText(
    "platform", cl::value_desc("TEXT"), cl::cat(ExecFlags),
    cl::desc("Part of the platform's name or vendor, such as pocl or intel"));
static cl::opt<std::string>
    DeviceText("device", cl::value_desc("TEXT"), cl::cat(ExecFlags),
               cl::desc("Part of the device's name or vendor"));
static cl::opt<std::string>
    SMText("sm", cl::value_desc("NN"), cl::cat(ExecFlags),
           cl::desc("The compute capability to report (default 89)"));
static cl::opt<std::string> DeadlockText(
    "deadlock-after", cl::value_desc("SECONDS"), cl::cat(ExecFlags),
    cl::desc("How long a grid may only wait before it fails (default 10)"));
static CheckFlag Check(ExecFlags);

/// As `env` has them, so that they stand out from the command's own.
enum ExitStatus { NotSetUp = 125, NotExecutable = 126, NotFound = 127 };

static const ExitOnError ExitOnErr("ptx-exec: error: ", NotSetUp);

static Error checkFlags() {
  unsigned SM = 0;
  if (SMText.getNumOccurrences() &&
      (!to_integer(SMText, SM, 10) || SM < 50 || SM > 129))
    return createStringError("--sm takes a number from 50 to 129, such as 80 "
                             "for sm_80, not '" +
                             SMText + "'");
  if (unsigned Seconds = 0; DeadlockText.getNumOccurrences() &&
                            !to_integer(DeadlockText, Seconds, 10))
    return createStringError("--deadlock-after takes whole seconds, not '" +
                             DeadlockText + "'");
  if (Error E = Check.level().takeError())
    return E;
  TranslateOptions Unused;
  return applyFlags(Unused);
}

/// What is not given stays as the environment has it.
static void passOnFlags() {
  auto PassOn = [](const cl::opt<std::string> &Flag, const char *Variable) {
    if (Flag.getNumOccurrences())
      setVariable(Variable, Flag);
  };
  PassOn(PlatformText, "PTX2SPV_PLATFORM");
  PassOn(DeviceText, "PTX2SPV_DEVICE");
  PassOn(SMText, "PTX2SPV_SM");
  PassOn(DeadlockText, "PTX2SPV_DEADLOCK_AFTER");
  if (Check.getNumOccurrences())
    setVariable("PTX2SPV_CHECK", Check.empty() ? "memory" : Check.getValue());
  if (std::vector<std::string> Words = flagsAsWords(); !Words.empty())
    appendToVariable("PTX2SPV_OPTIONS", join(Words, " "), ' ');
}

/// What was probably meant by a \p Command that cannot be run.
static std::string adviceFor(StringRef Command) {
  if (Command.ends_with(".cu"))
    return "; build it first, with ptx-cc or 'ptx-exec nvcc'";
  if (Command.ends_with(".py"))
    return ("; try 'ptx-exec python " + Command + "'").str();
  if (!Command.contains('/') && sys::fs::can_execute(Command))
    return ("; try './" + Command + "'").str();
  return "";
}

int main(int Argc, char **Argv) {
  // LLVM would take the command's @FILE for a file of our own arguments.
  std::string StandIn = "argument";
  std::vector<char *> Words(Argv, Argv + Argc);
  for (char *&Word : Words)
    if (*Word == '@')
      Word = StandIn.data();
  if (!parseCommandLine(Argc, Words.data(), ExecFlags, OptionScope::Kernels,
                        Overview))
    return NotSetUp;
  ExitOnErr(checkFlags());
  passOnFlags();
  ExitOnErr(useOurLibraries(Argv[0]));

  char **Command = Argv + Argc - Arguments.size() - 1;
  execvp(Command[0], Command);
  int Cause = errno;
  WithColor::error(errs(), "ptx-exec")
      << "cannot run '" << Command[0] << "': " << sys::StrError(Cause)
      << adviceFor(Command[0]) << '\n';
  return Cause == ENOENT ? NotFound : NotExecutable;
}
