//===- OptionTable.cpp - Options as text ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Support/OptionTable.h"
#include "ptx2spv/Support/TargetNames.h"
#include "ptx2spv/Support/TextureDescriptor.h"

using namespace llvm;
using namespace ptx2spv;

static constexpr Named<Stage> StageNames[] = {
    {"ptx", Stage::PTX},
    {"nvvm", Stage::NVVM},
    {"llvm", Stage::LLVM},
    {"spirv", Stage::SPIRV},
    {"spirv-text", Stage::SPIRVText},
};

static constexpr Named<TensorCores> GPUNames[] = {
    {"sm_70", TensorCores::SM70},   {"sm_80", TensorCores::SM80},
    {"sm_89", TensorCores::SM89},   {"sm_90", TensorCores::SM90},
    {"sm_100", TensorCores::SM100},
};

static constexpr Named<KernelABI> ABINames[] = {
    {"plain", KernelABI::Plain},
    {"context", KernelABI::Context},
};

static Error parseThreads(StringRef Name, StringRef Text, uint32_t &Threads) {
  if (Text.getAsInteger(10, Threads) || Threads == 0 ||
      Threads > TargetEnv::MaxBlockThreads)
    return createStringError("'" + Name + "' takes a number from 1 to " +
                             Twine(TargetEnv::MaxBlockThreads) + ", not '" +
                             Text + "'");
  return Error::success();
}

static Error fixBlock(TranslateOptions &Options, StringRef Text) {
  Options.FixedBlock = Dim3::parse(Text);
  if (!Options.FixedBlock || Options.FixedBlock->volume() == 0 ||
      Options.FixedBlock->volume() > TargetEnv::MaxBlockThreads)
    return createStringError("'fixed-block' takes X, X,Y or X,Y,Z, with 1 to " +
                             Twine(TargetEnv::MaxBlockThreads) +
                             " threads in all, not '" + Text + "'");
  return Error::success();
}

static Error setCluster(TranslateOptions &Options, StringRef Text) {
  Options.Cluster = Dim3::parse(Text);
  if (!Options.Cluster || Options.Cluster->volume() == 0 ||
      Options.Cluster->volume() > MaxClusterBlocks)
    return createStringError("'cluster' takes X, X,Y or X,Y,Z, with 1 to " +
                             Twine(MaxClusterBlocks) + " blocks in all, not '" +
                             Text + "'");
  return Error::success();
}

static Error setTensorCores(TranslateOptions &Options, StringRef Name) {
  if (Name == "sm_86" || Name == "sm_87")
    return createStringError(
        "for " + Name +
        ", give 'tensor-cores' the GPU sm_80, which rounds alike");
  return lookUp(GPUNames, "GPU", Name).moveInto(Options.RoundsAs);
}

static Error addOverride(TranslateOptions &Options, StringRef Text) {
  auto [Target, Kind] = Text.rsplit('=');
  ParameterOverride Override;
  if (Target.contains(':')) {
    Override.Kernel = Target.rsplit(':').first;
    Target = Target.rsplit(':').second;
  }
  Override.IsPointer = Kind == "pointer";
  if (Target.getAsInteger(10, Override.Index) ||
      (!Override.IsPointer && Kind != "integer"))
    return createStringError("'" + Text +
                             "' is not [KERNEL:]INDEX=pointer or "
                             "[KERNEL:]INDEX=integer");
  Options.Parameters.push_back(std::move(Override));
  return Error::success();
}

static bool isValid(TextureMode Mode) {
  auto IsSize = [](uint32_t N) { return is_contained({1U, 2U, 4U}, N); };
  return IsSize(Mode.channels()) && IsSize(Mode.channelBytes()) &&
         Mode.encoding() <= Encoding::SRGB &&
         all_of(seq(3U), [&](unsigned Axis) {
           return Mode.addressMode(Axis) <= AddressMode::Border;
         });
}

static Error addTexture(TranslateOptions &Options, StringRef Text) {
  auto [Place, Mode] = Text.split('=');
  auto [Index, Offset] = Place.split('+');
  KnownTexture Known;
  if (Index.getAsInteger(10, Known.Parameter) ||
      (Index != Place && Offset.getAsInteger(0, Known.Offset)) ||
      Mode.getAsInteger(0, Known.Mode))
    return createStringError("'" + Text +
                             "' is not INDEX=MODE or INDEX+OFFSET=MODE");
  if (!isValid({Known.Mode}))
    return createStringError("'" + Mode + "' is not the mode of a texture");
  Options.Textures.push_back(Known);
  return Error::success();
}

static Error parseSize(StringRef Name, StringRef Text, auto &Size) {
  if (Text.getAsInteger(0, Size))
    return createStringError("'" + Name + "' takes a number of bytes, not '" +
                             Text + "'");
  return Error::success();
}

template <auto Member, auto Value = true>
static Error set(TranslateOptions &Options, StringRef) {
  Options.*Member = Value;
  return Error::success();
}

ArrayRef<OptionInfo> ptx2spv::optionTable() {
  using enum OptionScope;
  using Options = TranslateOptions;
  static const OptionInfo Table[] = {
      {"O0", "", Kernels, "Translate fastest",
       set<&Options::Optimize, OptLevel::O0>},
      {"O1", "", Kernels,
       "Make addresses easy for the device's compiler (default)",
       set<&Options::Optimize, OptLevel::O1>},
      {"O2", "", Kernels, "Also run LLVM's scalar clean-ups",
       set<&Options::Optimize, OptLevel::O2>},
      {"features", "list", Kernels,
       "What the device has, for speed only: any of " + namesIn(FeatureNames),
       [](Options &O, StringRef List) {
         return Features::parse(List).moveInto<Features>(O.Device);
       }},
      {"driver", "name", Kernels,
       "Work around only this driver's quirks: one of " + namesIn(DriverNames),
       [](Options &O, StringRef Name) {
         return lookUp(DriverNames, "driver", Name).moveInto(O.Device.RunsOn);
       }},
      {"no-quirk", "name", Kernels,
       "Do not work around this quirk, to test a driver (repeatable)",
       [](Options &O, StringRef Name) -> Error {
         Expected<Quirk> Found = lookUp(QuirkNames, "quirk", Name);
         if (Found)
           O.Device.ignore(*Found);
         return Found.takeError();
       }},
      {"max-block", "threads", Kernels,
       "The most threads that a block will have; 1024 by default",
       [](Options &O, StringRef N) {
         return parseThreads("max-block", N, O.Device.BlockLimit);
       }},
      {"fixed-block", "x,y,z", Kernels,
       "The only shape of block that will be launched", fixBlock},
      {"cluster", "x,y,z", Kernels,
       "The shape of clusters, where the kernel does not fix it", setCluster},
      {"max-work-group", "work-items", Kernels,
       "The device's limit, past which a work-item runs several threads",
       [](Options &O, StringRef N) {
         return parseThreads("max-work-group", N, O.Device.WorkGroupLimit);
       }},
      {"soft-denormals", "", Kernels,
       "Compute subnormal f32 numbers in software, for a device without them",
       [](Options &O, StringRef) -> Error {
         O.Device.SoftDenormals = true;
         return Error::success();
       }},
      {"ftz", "", Kernels,
       "Flush subnormal f32 numbers to zero, as nvcc -ftz=true does",
       set<&Options::FlushToZero>},
      {"abi", "name", Kernels,
       "Where variables, the status and the heap are: one of " +
           namesIn(ABINames),
       [](Options &O, StringRef Name) {
         return lookUp(ABINames, "ABI", Name).moveInto(O.ABI);
       }},
      {"shared-in-buffer", "", Kernels,
       "Keep shared memory in a buffer; needs --abi=context",
       set<&Options::SharedInBuffer>},
      {"private-in-buffer", "", Kernels, "Keep private memory in a buffer too",
       set<&Options::PrivateInBuffer>},
      {"resident", "", Kernels,
       "Keep both in buffers, where a block can wait for other blocks",
       set<&Options::Resident>},
      {"spare-shared", "bytes", Kernels,
       "Shared memory that matrices, and loops that poll, may each take for "
       "speed",
       [](Options &O, StringRef Size) {
         return parseSize("spare-shared", Size, O.Device.SpareSharedBytes);
       }},
      {"param", "[kernel:]index=pointer|integer", Kernels,
       "Decide whether a 64-bit kernel parameter is a pointer", addOverride},
      {"texture-mode", "index[+offset]=mode", Translation,
       "The only mode that the handle in a parameter will have, for speed",
       addTexture},
      {"fast-math", "", Kernels,
       "Ignore .ftz, and use the device's own division, square root and NaNs",
       set<&Options::FastMath>},
      {"tensor-cores", "gpu", Kernels,
       "Round matrix products as this GPU does: one of " + namesIn(GPUNames),
       setTensorCores},
      {"force-resumable", "", Kernels,
       "Use the resumable form wherever threads cooperate",
       set<&Options::ForceResumable>},
      {"line-info", "", Kernels, "Keep line information",
       set<&Options::LineInfo>, /*Flag=*/"g"},
      {"stack-size", "bytes", Kernels,
       "Each thread's stack for recursion and alloca",
       [](Options &O, StringRef Size) {
         return parseSize("stack-size", Size, O.StackSize);
       }},
      {"heap-size", "bytes", Kernels, "The heap for malloc",
       [](Options &O, StringRef Size) {
         return parseSize("heap-size", Size, O.HeapSize);
       }},

      {"linkable", "", Module,
       "Import undefined symbols and export the visible ones",
       set<&Options::Linkable>},

      {"emit", "stage", Translation,
       "What to write, spirv by default: one of " + namesIn(StageNames),
       [](Options &O, StringRef Name) {
         return lookUp(StageNames, "stage", Name).moveInto(O.Emit);
       }},
      {"kernel", "name", Translation,
       "Translate only this kernel and what it reaches (repeatable)",
       [](Options &O, StringRef Name) -> Error {
         O.Kernels.emplace_back(Name);
         return Error::success();
       }},
      {"keep-going", "", Translation,
       "Leave out the kernels that cannot be translated",
       set<&Options::KeepGoing>},
      {"validate", "", Translation, "Check the result with SPIRV-Tools",
       set<&Options::Validate>},
      {"in-process", "", Translation,
       "Trust LLVM IR: use no child process, and no limit on memory or time",
       set<&Options::InProcess>},
      {"threads", "threads", Translation,
       "How many threads to use; all cores by default",
       [](Options &O, StringRef N) -> Error {
         if (N.getAsInteger(10, O.Threads))
           return createStringError("'" + N + "' is not a number of threads");
         return Error::success();
       },
       /*Flag=*/"j"},
  };
  return Table;
}

static Error applyWord(TranslateOptions &Options, StringRef Word,
                       OptionScope Widest) {
  if (Word.empty())
    return Error::success();
  for (auto [Name, Flag] : FeatureNames)
    if (Word == Name) {
      Options.Device.*Flag = true;
      return Error::success();
    }
  auto [Name, Value] = Word.split('=');
  bool HasValue = Name != Word;
  for (const OptionInfo &Option : optionTable())
    if (Option.Name == Name && Option.ValueName.empty() != HasValue &&
        Option.Scope <= Widest)
      return Option.Apply(Options, Value);
  return createStringError("unknown parameter '" + Word + "'");
}

Error ptx2spv::applyOption(TranslateOptions &Options, StringRef Word) {
  return applyWord(Options, Word, OptionScope::Translation);
}

Error ptx2spv::applyLoweringOption(LoweringOptions &Options, StringRef Word) {
  TranslateOptions All{Options};
  Error E = applyWord(All, Word, OptionScope::Module);
  Options = All;
  return E;
}
