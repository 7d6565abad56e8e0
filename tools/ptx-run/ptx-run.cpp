//===- ptx-run.cpp - Run a PTX kernel on an OpenCL device -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Flags.h"
#include "Results.h"
#include "ptx2spv/Driver/Translate.h"
#include "ptx2spv/Runtime/Program.h"
#include "ptx2spv/Support/ReadInput.h"
#include "ptx2spv/Support/TargetNames.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/WithColor.h"
#include <csignal>
#include <unistd.h>

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::runtime;

static constexpr const char *Overview = R"(run a PTX kernel on an OpenCL device

  FILE is PTX, NVPTX IR, or a .spv file with its reflection. Give one VALUE for
  each of the kernel's parameters:

    u32:7  s64:-1  f32:2.5   a number: u8 u16 u32 u64 s8 s16 s32 s64 f16 f32 f64
    bytes:0100000002000000   a struct, as hex bytes in memory order
    f32[1024]                a buffer of zeros
    u32[4]:1,2,0xff          a buffer with these values, then zeros
    @x.npy                   a buffer from a NumPy file

  The exit status is 1 if the kernel was not run, and 2 if it trapped, failed an
  assertion or deadlocked.
)";

static cl::OptionCategory RunFlags("Launch options");
static cl::opt<std::string> InputFile(cl::Positional, cl::desc("FILE"),
                                      cl::cat(RunFlags));
static cl::list<std::string> ValueTexts(cl::Positional, cl::desc("VALUE..."),
                                        cl::cat(RunFlags));
static cl::opt<std::string>
    KernelName("kernel", cl::value_desc("NAME"), cl::cat(RunFlags),
               cl::desc("The kernel to run, if there are several"));
static cl::opt<std::string>
    GridText("grid", cl::value_desc("X,Y,Z"), cl::init("1"), cl::cat(RunFlags),
             cl::desc("Blocks in the grid (default 1)"));
static cl::opt<std::string>
    BlockText("block", cl::value_desc("X,Y,Z"), cl::init("1"),
              cl::cat(RunFlags), cl::desc("Threads in a block (default 1)"));
static cl::opt<unsigned> SharedBytes("shared", cl::value_desc("BYTES"),
                                     cl::cat(RunFlags),
                                     cl::desc("Dynamic shared memory"));
static cl::list<std::string>
    GlobalTexts("global", cl::value_desc("NAME=VALUE"), cl::cat(RunFlags),
                cl::desc("Write a module variable before the launch"));
static cl::opt<std::string> PlatformText(
    "platform", cl::value_desc("TEXT"), cl::cat(RunFlags),
    cl::desc("Part of the platform's name or vendor, such as pocl or intel"));
static cl::opt<std::string>
    DeviceText("device", cl::value_desc("TEXT"), cl::cat(RunFlags),
               cl::desc("Part of the device's name or vendor"));
static cl::opt<bool> ListDevices(
    "list-devices", cl::cat(RunFlags),
    cl::desc("List the devices that take SPIR-V, with their features"));
static cl::opt<std::string> ReflectionFile(
    "reflect", cl::value_desc("FILE"), cl::cat(RunFlags),
    cl::desc("The reflection of a .spv file (default: the .json beside it)"));
static cl::opt<std::string> OutDir(
    "out-dir", cl::value_desc("DIR"), cl::cat(RunFlags),
    cl::desc("Write each buffer as DIR/argN.npy, instead of printing it"));
static cl::opt<bool> Hex("hex", cl::cat(RunFlags),
                         cl::desc("Print the bits of each element"));
static cl::opt<unsigned> Repeat(
    "repeat", cl::value_desc("N"), cl::init(1), cl::cat(RunFlags),
    cl::desc("Launch N times, each with fresh buffers, and report the time"));

static constexpr int KernelFailed = 2;
static const ExitOnError ExitOnErr("ptx-run: error: ");

/// The value of \p Result, or an exit with an error about \p Subject.
template <typename T> static T require(Expected<T> Result, StringRef Subject) {
  if (!Result)
    ExitOnErr(createFileError(Subject, Result.takeError()));
  return std::move(*Result);
}

static Expected<Dim3> parseExtent(StringRef Text) {
  SmallVector<StringRef> Parts;
  Text.split(Parts, ',');
  Parts.resize(std::max<size_t>(Parts.size(), 3), "1");
  Dim3 Extent;
  if (Parts.size() > 3 || Parts[0].getAsInteger(10, Extent.X) ||
      Parts[1].getAsInteger(10, Extent.Y) ||
      Parts[2].getAsInteger(10, Extent.Z))
    return createStringError("expected X, X,Y or X,Y,Z");
  return Extent;
}

static std::unique_ptr<MemoryBuffer> readFile(StringRef Path) {
  return require(readInput(Path), Path);
}

static bool hasAllGlobals(const Translation &Module) {
  Reflection Info = ExitOnErr(Reflection::parse(Module.Reflection));
  return all_of(GlobalTexts, [&](StringRef Text) {
    return Info.hasVariable(Text.split('=').first);
  });
}

static bool isSPIRV(const MemoryBuffer &Input) {
  return Input.getBuffer().starts_with("\x03\x02\x23\x07");
}

static std::string reflectionPath() {
  SmallString<128> Beside(InputFile);
  sys::path::replace_extension(Beside, "json");
  return ReflectionFile.empty() ? Beside.str().str()
                                : ReflectionFile.getValue();
}

/// The translator may take an offset for the pointer, but the values show that
/// it is none. A null may be either.
static std::vector<ParameterOverride> numbersAmong(ArrayRef<HostValue> Values) {
  std::vector<ParameterOverride> Numbers;
  for (auto [Index, Value] : enumerate(Values))
    if (!Value.IsBuffer && Value.Size == sizeof(uint64_t) &&
        Value.Bytes.find_first_not_of('\0') != std::string::npos)
      Numbers.push_back({.Index = unsigned(Index), .IsPointer = false});
  return Numbers;
}

/// \p Input as SPIR-V for \p D and \p Values, with its reflection.
static Translation loadModule(const MemoryBuffer &Input, const Device &D,
                              ArrayRef<HostValue> Values) {
  TranslateOptions Options;
  Options.Device = D.info().Best;
  Options.Device.SpareSharedBytes = D.info().spareSharedBytes(SharedBytes);
  Options.Parameters = numbersAmong(Values);
  ExitOnErr(applyFlags(Options));
  if (isSPIRV(Input)) {
    std::string JSON = readFile(reflectionPath())->getBuffer().str();
    require(Reflection::parse(JSON), reflectionPath());
    return {.Succeeded = true,
            .Output = Input.getBuffer().str(),
            .Reflection = JSON};
  }
  if (!ReflectionFile.empty())
    ExitOnErr(createStringError("--reflect is only for a .spv file"));

  if (!KernelName.empty()) {
    Options.Kernels = {KernelName};
    Translation Alone = translate(Input.getMemBufferRef(), Options);
    if (!Alone.Succeeded || hasAllGlobals(Alone))
      return Alone;
    // --global may name a variable that this kernel does not reach.
    Options.Kernels.clear();
    Options.KeepGoing = true;
  }
  return translate(Input.getMemBufferRef(), Options);
}

static void writeGlobals(Program &P, MutableArrayRef<HostValue> Values) {
  for (auto [Text, Value] : zip(GlobalTexts, Values)) {
    StringRef Name = StringRef(Text).split('=').first;
    ExitOnErr(P.reflection().checkWrite(Name, Value.Size));
    Value.Bytes.resize(Value.Size);
    ExitOnErr(P.writeVariable(Name, Value.Bytes));
  }
}

/// The kernel's arguments. Each buffer among them is made anew in \p Buffers.
static std::vector<KernelArg> makeArguments(const Device &D,
                                            ArrayRef<HostValue> Values,
                                            MutableArrayRef<Buffer> Buffers) {
  std::vector<KernelArg> Arguments;
  for (auto [Value, Memory] : zip(Values, Buffers)) {
    if (Value.IsBuffer) {
      Memory = {};
      Memory = ExitOnErr(D.allocate(Value.Size));
      ExitOnErr(Memory.write(Value.Bytes));
    }
    Arguments.push_back(Value.IsBuffer ? Memory : KernelArg(Value.Bytes));
  }
  return Arguments;
}

/// On a CPU device a kernel's stray access is a signal to this process.
static void explainFaults() {
  struct sigaction Action = {};
  Action.sa_flags = SA_RESETHAND | SA_ONSTACK;
  Action.sa_handler = [](int Signal) {
    constexpr StringLiteral Message =
        "ptx-run: error: a memory fault during the launch; does the kernel "
        "stay inside its buffers?\n";
    std::ignore = write(STDERR_FILENO, Message.data(), Message.size());
    raise(Signal);
  };
  sigaction(SIGSEGV, &Action, nullptr);
  sigaction(SIGBUS, &Action, nullptr);
}

static std::vector<std::string> inputPaths(const MemoryBuffer &Input,
                                           ArrayRef<HostValue> Values,
                                           ArrayRef<HostValue> Globals) {
  std::vector<std::string> Paths = {InputFile};
  if (isSPIRV(Input))
    Paths.push_back(reflectionPath());
  for (const HostValue &Value : concat<const HostValue>(Values, Globals))
    if (!Value.File.empty())
      Paths.push_back(Value.File);
  return Paths;
}

static void reportTimes(MutableArrayRef<double> Seconds) {
  sort(Seconds);
  errs() << format("%zu launches: fastest %.3f ms, median %.3f ms\n",
                   Seconds.size(), Seconds.front() * 1e3,
                   Seconds[Seconds.size() / 2] * 1e3);
}

static StringRef explain(Status Failure) {
  switch (Failure) {
  case Status::Ok:
    break;
  case Status::Trap:
    return "the kernel trapped";
  case Status::Breakpoint:
    return "the kernel reached a breakpoint";
  case Status::Assertion:
    return "an assertion failed";
  case Status::Deadlock:
    return "deadlock: the threads of a block wait for each other";
  case Status::StackOverflow:
    return "stack overflow; raise --stack-size";
  case Status::InvalidCall:
    return "an indirect call's target is not a function of that type";
  case Status::MissingSharedSize:
    return "the launch did not give the size of dynamic shared memory";
  }
  return "the kernel failed";
}

static int reportStatus(Program &P) {
  Status Result = ExitOnErr(P.takeStatus());
  if (Result == Status::Ok)
    return EXIT_SUCCESS;
  outs().flush();
  WithColor::error(errs(), "ptx-run")
      << explain(Result) << " (status " << uint32_t(Result) << ")\n";
  return KernelFailed;
}

static int run() {
  Launch Shape{require(parseExtent(GridText), "--grid=" + GridText),
               require(parseExtent(BlockText), "--block=" + BlockText),
               SharedBytes};
  std::vector<HostValue> Values, Globals;
  for (StringRef Text : ValueTexts)
    Values.push_back(require(HostValue::parse(Text.ltrim()), Text.ltrim()));
  for (StringRef Text : GlobalTexts)
    Globals.push_back(require(HostValue::parse(Text.split('=').second), Text));
  std::unique_ptr<MemoryBuffer> Input = readFile(InputFile);

  Device D = ExitOnErr(Device::open(PlatformText, DeviceText));
  Translation Module = loadModule(*Input, D, Values);
  for (const Diagnostic &Message : Module.Diagnostics)
    if (Message.Level != Severity::Remark)
      Message.print(errs());
  if (!Module.Succeeded)
    return EXIT_FAILURE;
  // A stored module and its reflection may not belong together.
  ExitOnError ExitOnModuleErr = ExitOnErr;
  if (isSPIRV(*Input))
    ExitOnModuleErr.setBanner("ptx-run: error: '" + InputFile + "' with '" +
                              reflectionPath() + "': ");
  Program P =
      ExitOnModuleErr(Program::build(D, Module.Output, Module.Reflection));
  const KernelInfo &Kernel = ExitOnModuleErr(P.reflection().kernel(KernelName));

  for (StringRef Warning : P.exceededLimits(Kernel, Shape))
    WithColor::warning(errs(), "ptx-run") << Warning << '\n';
  ExitOnErr(
      prepareResults(Values, OutDir, inputPaths(*Input, Values, Globals)));

  writeGlobals(P, Globals);
  explainFaults();
  std::vector<Buffer> Buffers(Values.size());
  std::vector<double> Seconds;
  while (Seconds.size() != Repeat)
    Seconds.push_back(ExitOnModuleErr(
        P.launch(Kernel.Name, Shape, makeArguments(D, Values, Buffers))));
  // What the kernel printed comes first.
  fflush(stdout);
  ExitOnErr(OutDir.empty() ? printResults(Values, Buffers, Hex)
                           : saveResults(Values, Buffers, OutDir));
  if (Repeat.getNumOccurrences())
    reportTimes(Seconds);
  return reportStatus(P);
}

int main(int Argc, char **Argv) {
  // LLVM would take @x.npy for a file of more arguments; a space hides it.
  BumpPtrAllocator Arena;
  for (char *&Word : MutableArrayRef(Argv, Argc))
    if (*Word == '@')
      Word =
          const_cast<char *>(StringSaver(Arena).save(Twine(" ") + Word).data());
  if (!parseCommandLine(Argc, Argv, RunFlags, OptionScope::Kernels, Overview))
    return EXIT_FAILURE;
  if (ListDevices) {
    for (const DeviceInfo &Info : Device::list())
      outs() << Info.Platform << ": " << Info.Name
             << " (--driver=" << nameOf(Info.Best.RunsOn)
             << ") (--features=" << Info.Best.str() << ")\n";
    return EXIT_SUCCESS;
  }
  if (InputFile.empty())
    ExitOnErr(createStringError("no input file; see --help"));
  if (Repeat == 0)
    ExitOnErr(createStringError("--repeat must be at least 1"));
  return run();
}
