//===- ptx-run.cpp - Run a PTX kernel on an OpenCL device -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Flags.h"
#include "Inputs.h"
#include "KernelNames.h"
#include "Results.h"
#include "Textures.h"
#include "ptx2spv/Runtime/Queue.h"
#include "ptx2spv/Runtime/Texture.h"
#include "ptx2spv/Support/ReadInput.h"
#include "ptx2spv/Support/TargetNames.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/WithColor.h"
#include <csignal>
#include <pthread.h>
#include <set>
#include <unistd.h>

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::runtime;

static constexpr const char *Overview = R"(run a PTX kernel on an OpenCL device

  FILE is PTX, NVPTX IR, a fatbin, a cubin, a CUDA program, library or object,
  or a .spv file with its reflection. Give one VALUE for each of the kernel's
  parameters:

    u32:7  s64:-1  f32:2.5   a number: u8 to u64, s8 to s64, f16 bf16 f32 f64
    bytes:0100000002000000   a struct, as hex bytes in memory order
    f32[1024]                a buffer of zeros
    u32[4]:1,2,0xff          a buffer with these values, then zeros
    @x.npy                   a buffer from a NumPy file
    texture,linear:@x.npy    a texture of any such buffer, with its properties
    surface:f32[8,8]         a surface

  The exit status is 1 if the kernel was not run, and 2 if it trapped, failed an
  assertion or a check, or deadlocked.
)";

static cl::OptionCategory RunFlags("Launch options");
static cl::opt<std::string> InputFile(cl::Positional, cl::desc("FILE"),
                                      cl::cat(RunFlags));
static cl::list<std::string> ValueTexts(cl::Positional, cl::desc("VALUE..."),
                                        cl::cat(RunFlags));
static cl::opt<std::string>
    KernelName("kernel", cl::value_desc("NAME"), cl::cat(RunFlags),
               cl::desc("The kernel to run, by its source or mangled name"));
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
static cl::opt<std::string> MemoryName(
    "memory", cl::value_desc("KIND"), cl::cat(RunFlags),
    cl::desc("svm, usm, addresses or buffers (default: the device's best)"));
static cl::opt<uint32_t>
    OutputBytes("printf-buffer", cl::value_desc("BYTES"), cl::cat(RunFlags),
                cl::init(ContextOptions().OutputBytes),
                cl::desc("Room for what a launch prints (default 64 MiB)"));
static cl::opt<bool> ShowStatistics(
    "compiled", cl::cat(RunFlags),
    cl::desc("Report how much was compiled, and not found in the cache"));
static cl::opt<bool> Cooperative(
    "cooperative", cl::cat(RunFlags),
    cl::desc("Run all blocks together, so that a grid can synchronise"));
static cl::opt<bool> BuildOnly(
    "build-only", cl::cat(RunFlags),
    cl::desc("Have the device build the kernel for this launch, and stop"));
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
static CheckFlag Check(RunFlags);

static constexpr int KernelFailed = 2;
static const ExitOnError ExitOnErr("ptx-run: error: ");

/// The value of \p Result, or an exit with an error about \p Subject.
template <typename T> static T require(Expected<T> Result, StringRef Subject) {
  if (!Result)
    ExitOnErr(createFileError(Subject, Result.takeError()));
  return std::move(*Result);
}

/// Exits on \p Failure. The translator's messages say by themselves where they
/// are.
static void requireTranslated(Error Failure, const ExitOnError &Exit) {
  Exit(handleErrors(std::move(Failure),
                    [](std::unique_ptr<RuntimeError> E) -> Error {
                      if (E->Diagnostics.empty())
                        return Error(std::move(E));
                      for (const Diagnostic &Message : E->Diagnostics)
                        Message.print(errs());
                      std::exit(EXIT_FAILURE);
                    }));
}

template <typename T>
static T requireTranslated(Expected<T> Result, const ExitOnError &Exit) {
  requireTranslated(Result.takeError(), Exit);
  return cantFail(std::move(Result));
}

static Dim3 parseExtent(const cl::opt<std::string> &Flag) {
  std::optional<Dim3> Extent = Dim3::parse(Flag);
  if (!Extent)
    ExitOnErr(createFileError("--" + Flag.ArgStr + "=" + Flag,
                              createStringError("expected X, X,Y or X,Y,Z")));
  return *Extent;
}

static std::unique_ptr<MemoryBuffer> readFile(StringRef Path) {
  return require(readInput(Path), Path);
}

/// The module of the input that has the kernel to run.
static InputModule readModule() {
  InputModules Input = ExitOnErr(readModules(InputFile));
  if (!Input.Warning.empty())
    WithColor::warning(errs(), "ptx-run") << Input.Warning << '\n';
  if (Input.Modules.size() == 1)
    return Input.Modules.front();
  return ExitOnErr(
      Input.choose(ExitOnErr(findKernel(KernelName, Input.kernelNames()))));
}

static bool isSPIRV(const InputModule &Input) {
  return Input.Files.front()->getBuffer().starts_with("\x03\x02\x23\x07");
}

static std::string reflectionPath() {
  SmallString<128> Beside(InputFile);
  sys::path::replace_extension(Beside, "json");
  return ReflectionFile.empty() ? Beside.str().str()
                                : ReflectionFile.getValue();
}

/// A module that cannot be translated again keeps its private memory on the
/// stacks of a CPU runtime's threads, which start with the default size. This
/// is address space for the most that CUDA allows: 1,024 times 512 KiB.
static void raiseDefaultStack() {
  pthread_attr_t Attributes;
  pthread_attr_init(&Attributes);
  pthread_attr_setstacksize(&Attributes, size_t(684) << 20);
  pthread_setattr_default_np(&Attributes);
  pthread_attr_destroy(&Attributes);
}

/// The checker's reports are added to \p Reports.
static Context openDevice(std::string &Reports) {
  ContextOptions Options = {.Platform = PlatformText,
                            .Device = DeviceText,
                            .OutputBytes = OutputBytes,
                            // Nothing but the kernel writes to its memory.
                            .DeadlockSeconds = 0,
                            .Check = ExitOnErr(Check.level()),
                            .MarginBytes = 1 << 20};
  Options.Report = [&Reports](const std::string &Text) { Reports += Text; };
  if (MemoryName.getNumOccurrences())
    Options.Memory = ExitOnErr(lookUp(MemoryNames, "memory kind", MemoryName));
  // A kernel may be translated more than once, with the same warnings.
  Options.Warn = [Told = std::set<std::string>()](const Diagnostic &D) mutable {
    if (!Told.insert(utostr(D.Line) + ":" + D.Message).second)
      return;
    if (D.File.empty())
      WithColor::warning(errs(), "ptx-run") << D.Message << '\n';
    else
      D.print(errs());
  };
  return ExitOnErr(Context::open(std::move(Options)));
}

/// \p Input as a program, and the name there of the kernel to run.
static std::pair<Program, std::string>
load(const Context &C, const InputModule &Input, const ExitOnError &Exit) {
  TranslateOptions Options = C.defaults();
  ExitOnErr(applyFlags(Options));
  auto Load = [&](KernelABI ABI) {
    Options.ABI = ABI;
    return requireTranslated(Program::load(C, Input.refs(), Options), Exit);
  };
  if (isSPIRV(Input)) {
    std::string JSON = readFile(reflectionPath())->getBuffer().str();
    require(Reflection::parse(JSON), reflectionPath());
    Program P =
        Exit(Program::loadSPIRV(C, Input.Files.front()->getBuffer(), JSON));
    return {P, Exit(findKernel(KernelName, P.kernelNames()))};
  }
  if (!ReflectionFile.empty())
    ExitOnErr(createStringError("--reflect is only for a .spv file"));

  bool IsPlain = Options.ABI == KernelABI::Plain;
  // An override may give a source name, which only the loaded module explains.
  std::vector<ParameterOverride> Overrides = Options.Parameters;
  erase_if(Options.Parameters, [](auto &O) { return !O.Kernel.empty(); });
  bool NamesKernels = Options.Parameters.size() != Overrides.size();
  Program P = Load(KernelABI::Context);
  std::string Name = Exit(findKernel(KernelName, P.kernelNames()));
  for (ParameterOverride &Override : Overrides)
    if (!Override.Kernel.empty())
      Override.Kernel = Exit(findKernel(Override.Kernel, P.kernelNames()));
  Options.Parameters = std::move(Overrides);
  if (!IsPlain)
    return {NamesKernels ? Load(KernelABI::Context) : P, Name};
  // --global may name a variable that this kernel does not reach.
  Options.KeepGoing = !GlobalTexts.empty();
  if (!Options.KeepGoing)
    Options.Kernels = {Name};
  return {Load(KernelABI::Plain), Name};
}

/// Makes \p Memory anew for the texels of \p Value, and describes them.
static TextureDescriptor uploadTexels(const Context &C, const HostValue &Value,
                                      Buffer &Memory) {
  TextureDescriptor D = *Value.Texture;
  Memory = {};
  Memory = ExitOnErr(C.zeros(packImages(D, 0)));
  ExitOnErr(Memory.write(padRows(Value)));
  packImages(D, Memory.address());
  return D;
}

static void writeGlobals(const Context &C, const Program &P,
                         ArrayRef<HostValue> Values,
                         MutableArrayRef<Buffer> Buffers) {
  for (auto [Text, Value, Memory] : zip(GlobalTexts, Values, Buffers)) {
    std::string Name = ExitOnErr(
        findVariable(StringRef(Text).split('=').first, P.variableNames()));
    uint64_t Size = requireTranslated(P.variableSize(Name), ExitOnErr);
    if (Value.Texture) {
      if (Size != sizeof(TextureDescriptor))
        ExitOnErr(
            createStringError("'" + Name + "' is not a .texref or a .surfref"));
      ExitOnErr(checkTexture(C, *Value.Texture));
      ExitOnErr(P.writeVariable(Name, bytesOf(uploadTexels(C, Value, Memory))));
      continue;
    }
    if (Value.Size > Size)
      ExitOnErr(createStringError("'" + Name + "' has " + Twine(Size) +
                                  " bytes, but was given " +
                                  Twine(Value.Size)));
    std::string Bytes = Value.Bytes;
    Bytes.resize(Value.Size);
    ExitOnErr(P.writeVariable(Name, Bytes));
  }
}

/// The kernel's arguments. Each buffer among them is made anew in \p Buffers,
/// and each texture in \p Textures.
static std::vector<KernelArg> makeArguments(const Context &C,
                                            ArrayRef<HostValue> Values,
                                            MutableArrayRef<Buffer> Buffers,
                                            std::vector<Texture> &Textures) {
  std::vector<KernelArg> Arguments;
  Textures.clear();
  for (auto [Value, Memory] : zip(Values, Buffers)) {
    if (Value.Texture) {
      Textures.push_back(
          ExitOnErr(Texture::create(C, uploadTexels(C, Value, Memory))));
      Arguments.emplace_back(Textures.back().handle());
    } else if (Value.IsBuffer) {
      Memory = {};
      Memory = ExitOnErr(C.zeros(Value.Size));
      ExitOnErr(Memory.write(Value.Bytes));
      Arguments.emplace_back(Memory);
    } else {
      Arguments.emplace_back(Value.Bytes);
    }
  }
  return Arguments;
}

/// On a CPU device a kernel's stray access is a signal to this process.
static void explainFaults() {
  struct sigaction Action = {};
  Action.sa_flags = SA_RESETHAND | SA_ONSTACK;
  Action.sa_handler = [](int Signal) {
    constexpr StringLiteral Message =
        "ptx-run: error: a memory fault during the launch; --check finds an "
        "access that is outside its memory or misaligned\n";
    std::ignore = write(STDERR_FILENO, Message.data(), Message.size());
    raise(Signal);
  };
  sigaction(SIGSEGV, &Action, nullptr);
  sigaction(SIGBUS, &Action, nullptr);
}

static std::vector<std::string> inputPaths(const InputModule &Input,
                                           ArrayRef<HostValue> Values) {
  std::vector<std::string> Paths = {InputFile};
  if (isSPIRV(Input))
    Paths.push_back(reflectionPath());
  for (const HostValue &Value : Values)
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

static void reportStatistics(const Context &C) {
  if (Statistics Done = C.statistics(); ShowStatistics)
    errs() << "parses: " << Done.Parses
           << ", translations: " << Done.Translations
           << ", builds: " << Done.Builds << '\n';
}

/// The values of the parameters, and then those of variables.
static std::vector<HostValue> parseValues() {
  std::vector<HostValue> Values;
  for (auto [Index, Given] : enumerate(ValueTexts)) {
    StringRef Text = StringRef(Given).ltrim();
    HostValue &V = Values.emplace_back(require(HostValue::parse(Text), Text));
    if (V.IsBuffer && (!V.Texture || V.isSurface()))
      V.ResultName = "arg" + utostr(Index);
  }
  for (StringRef Text : GlobalTexts) {
    auto [Name, Value] = Text.split('=');
    HostValue &V = Values.emplace_back(require(HostValue::parse(Value), Text));
    if (V.isSurface())
      V.ResultName = Name;
  }
  return Values;
}

static int run() {
  Launch Shape{parseExtent(GridText), parseExtent(BlockText), SharedBytes};
  std::vector<HostValue> Values = parseValues();
  InputModule Input = readModule();

  TranslateOptions Asked;
  Asked.ABI = KernelABI::Context;
  ExitOnErr(applyFlags(Asked));
  Shape.Cluster = Asked.Cluster;
  Shape.Cooperative = Cooperative;
  if (isSPIRV(Input) || Asked.ABI == KernelABI::Plain) {
    if (Check.getNumOccurrences())
      ExitOnErr(createStringError(
          isSPIRV(Input) ? "--check needs PTX or LLVM IR, and not a .spv file"
                         : "--check cannot be used with --abi=plain"));
    raiseDefaultStack();
  }
  std::string Reports;
  Context C = openDevice(Reports);
  // A stored module and its reflection may not belong together.
  ExitOnError ExitOnModuleErr = ExitOnErr;
  if (isSPIRV(Input))
    ExitOnModuleErr.setBanner("ptx-run: error: '" + InputFile + "' with '" +
                              reflectionPath() + "': ");
  auto [P, Name] = load(C, Input, ExitOnModuleErr);
  Kernel K = ExitOnModuleErr(P.kernel(Name));
  requireTranslated<const KernelInfo &>(K.info(), ExitOnModuleErr);
  std::vector<Buffer> Buffers(Values.size());
  std::vector<Texture> Textures;
  size_t Count = ValueTexts.size();
  auto Arguments = [&] {
    return makeArguments(C, ArrayRef(Values).take_front(Count), Buffers,
                         Textures);
  };
  if (BuildOnly) {
    requireTranslated(K.prepare(Shape, Arguments()), ExitOnModuleErr);
    reportStatistics(C);
    return EXIT_SUCCESS;
  }
  ExitOnErr(prepareResults(Values, OutDir, inputPaths(Input, Values)));

  writeGlobals(C, P, ArrayRef(Values).drop_front(Count),
               MutableArrayRef(Buffers).drop_front(Count));
  explainFaults();
  std::vector<double> Seconds;
  Queue Q = ExitOnErr(Queue::create(C));
  std::string Failure;
  while (Seconds.size() != Repeat && Failure.empty())
    Seconds.push_back(
        requireTranslated(handleExpected(
                              Q.run(K, Shape, Arguments()),
                              []() -> Expected<double> { return 0.0; },
                              [&](std::unique_ptr<RuntimeError> E) -> Error {
                                if (E->Code != ErrorCode::KernelFailed)
                                  return Error(std::move(E));
                                Failure = E->Message;
                                return Error::success();
                              }),
                          ExitOnModuleErr));
  // What the kernel printed comes first.
  ExitOnErr(flushKernelOutput());
  ExitOnErr(OutDir.empty() ? printResults(Values, Buffers, Hex)
                           : saveResults(Values, Buffers, OutDir));
  reportStatistics(C);
  if (!Failure.empty()) {
    errs() << Reports;
    WithColor::error(errs(), "ptx-run") << Failure << '\n';
    return KernelFailed;
  }
  if (Repeat.getNumOccurrences())
    reportTimes(Seconds);
  return EXIT_SUCCESS;
}

static void printDevice(const DeviceInfo &Info) {
  outs() << Info.Platform << ": " << Info.Name
         << " (--driver=" << nameOf(Info.Best.RunsOn)
         << ") (--features=" << Info.Best.str() << ")";
  if (Info.Best.SoftDenormals)
    outs() << " (--soft-denormals)";
  if (Info.Best.WorkGroupLimit < TargetEnv::MaxBlockThreads)
    outs() << " (--max-work-group=" << Info.Best.WorkGroupLimit << ")";
  outs() << '\n';
}

int main(int Argc, char **Argv) {
  // LLVM would take @x.npy for a file of more arguments; a space hides it.
  BumpPtrAllocator Arena;
  for (char *&Word : MutableArrayRef(Argv, Argc))
    if (*Word == '@')
      Word =
          const_cast<char *>(StringSaver(Arena).save(Twine(" ") + Word).data());
  addInputFlags(RunFlags);
  if (!parseCommandLine(Argc, Argv, RunFlags, OptionScope::Kernels, Overview))
    return EXIT_FAILURE;
  if (ListDevices) {
    std::vector<DeviceInfo> Devices = listDevices();
    for_each(Devices, printDevice);
    if (Devices.empty())
      WithColor::warning(errs(), "ptx-run") << explainNoDevices() << '\n';
    return EXIT_SUCCESS;
  }
  if (InputFile.empty())
    ExitOnErr(createStringError("no input file; see --help"));
  if (Repeat == 0)
    ExitOnErr(createStringError("--repeat must be at least 1"));
  return run();
}
