//===- KernelState.cpp - Fitting a kernel to a launch ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Most launches run the one translation that the program's options give. Where
// a launch is past a limit of the device, or its values show that a parameter
// is of the other kind or is a texture, the kernel is translated again for
// that.
//
//===----------------------------------------------------------------------===//

#include "KernelState.h"
#include "CheckedLaunches.h"
#include "ProgramState.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::runtime;

/// Refuses a launch that CUDA would refuse.
static Error checkShape(const KernelInfo &Kernel, const Launch &Shape) {
  auto Refuse = [](const Twine &Why) {
    return fail(ErrorCode::InvalidLaunch, Why);
  };
  uint64_t Threads = Shape.Block.volume();
  if (Threads == 0 || Shape.Grid.volume() == 0)
    return Refuse("the grid and the block cannot be empty");
  if (Kernel.RequiredBlock && Shape.Block != *Kernel.RequiredBlock)
    return Refuse("'" + Kernel.Name + "' requires a block of " +
                  Kernel.RequiredBlock->str() + ", not " + Shape.Block.str());
  uint64_t Limit = TargetEnv::MaxBlockThreads;
  if (Kernel.MaxBlock)
    Limit = std::min(Limit, Kernel.MaxBlock->volume());
  if (Threads > Limit)
    return Refuse("'" + Kernel.Name + "' allows at most " + Twine(Limit) +
                  " threads in a block, not " + Twine(Threads));
  if (!isUInt<31>(Shape.Grid.X) || !isUInt<16>(Shape.Grid.Y) ||
      !isUInt<16>(Shape.Grid.Z))
    return Refuse("a grid is at most 2147483647,65535,65535");
  Dim3 Cluster = Shape.Cluster.value_or(Kernel.Cluster.value_or(Dim3()));
  if (Kernel.Cluster.value_or(Cluster) != Cluster)
    return Refuse("'" + Kernel.Name + "' requires a cluster of " +
                  Kernel.Cluster->str() + ", not " + Cluster.str());
  if (!Cluster.volume() || Cluster.volume() > MaxClusterBlocks)
    return Refuse("a cluster has 1 to " + Twine(MaxClusterBlocks) + " blocks");
  if (!Shape.Grid.isMultipleOf(Cluster))
    return Refuse("a grid of " + Shape.Grid.str() +
                  " is not made of whole clusters of " + Cluster.str());
  // Shared addresses have 32 bits, and may be taken for signed.
  if (!isUInt<31>(
          SaturatingAdd<uint64_t>(Kernel.SharedBytes, Shape.SharedBytes)))
    return Refuse("a block's shared memory must be less than 2 GiB");
  return Error::success();
}

static std::string describeParameter(const ParameterInfo &Parameter) {
  std::string Result = Parameter.isPointer()
                           ? "a pointer"
                           : std::to_string(Parameter.Size) + " bytes";
  return Parameter.Name.empty() ? Result : Result + " (" + Parameter.Name + ")";
}

static Error checkArguments(const KernelInfo &Kernel,
                            ArrayRef<KernelArg> Arguments) {
  if (Arguments.size() != Kernel.Parameters.size()) {
    std::string List;
    for (auto [Index, Parameter] : enumerate(Kernel.Parameters))
      List +=
          "\n  " + std::to_string(Index) + ": " + describeParameter(Parameter);
    return fail(ErrorCode::InvalidValue,
                "'" + Kernel.Name + "' takes " +
                    Twine(Kernel.Parameters.size()) +
                    (Kernel.Parameters.size() == 1 ? " value" : " values") +
                    ", but was given " + Twine(Arguments.size()) + List);
  }
  for (auto [Index, Parameter, Given] : enumerate(Kernel.Parameters, Arguments))
    if (Given.bytes().size() != Parameter.Size)
      return fail(ErrorCode::InvalidValue,
                  "parameter " + Twine(Index) + " of '" + Kernel.Name +
                      "' is " + describeParameter(Parameter) +
                      ", but was given " + Twine(Given.bytes().size()) +
                      " bytes");
  return Error::success();
}

/// A pointer cannot hold a number. A value can hold an address, if the device
/// has any. A null may be either.
static std::vector<unsigned> findFlipped(const ContextState &Owner,
                                         const KernelInfo &Kernel,
                                         ArrayRef<KernelArg> Arguments) {
  std::vector<unsigned> Flipped;
  for (auto [Index, Parameter, Given] : enumerate(Kernel.Parameters, Arguments))
    if (Parameter.Size == sizeof(Address) && numberIn(Given.bytes()) &&
        (Parameter.isPointer() || !Owner.hasAddresses()) &&
        Owner.Buffers.locate(numberIn(Given.bytes())).has_value() !=
            Parameter.isPointer())
      Flipped.push_back(Index);
  return Flipped;
}

static std::vector<KnownTexture> findTextures(ContextState &Owner,
                                              const KernelInfo &Kernel,
                                              ArrayRef<KernelArg> Arguments) {
  std::vector<KnownTexture> Found;
  if (!is_contained(Kernel.Emulated, EmulatedTextures))
    return Found;
  std::scoped_lock Lock(Owner.TexturesMutex);
  for (auto [Index, Given] : enumerate(Arguments))
    for (uint32_t At = 0; At + sizeof(Address) <= Given.bytes().size();
         At += sizeof(Address))
      if (auto Known = Owner.Textures.find(numberIn(Given.bytes().substr(At)));
          Known != Owner.Textures.end())
        Found.push_back({unsigned(Index), At, Known->second});
  return Found;
}

Expected<Variant &> KernelState::variant(const Adaptation &How) {
  if (auto Known = Variants.find(How); Known != Variants.end())
    return Known->second;

  TranslateOptions Options = Program.options();
  for (unsigned Index : How.Flipped)
    Options.Parameters.push_back(
        {.Index = Index,
         .IsPointer = !Variants.at({}).Info.Parameters[Index].isPointer()});
  Options.Textures = How.Textures;
  if (How.Block)
    Options.FixedBlock = How.Block;
  if (How.Cluster)
    Options.Cluster = How.Cluster;
  if (How.WorkGroupLimit)
    Options.Device.WorkGroupLimit = How.WorkGroupLimit;
  if (How.StackBytes)
    Options.StackSize = How.StackBytes;
  if (How.WithoutSpare)
    Options.Device.SpareSharedBytes = 0;
  Options.SharedInBuffer |= How.SharedInBuffer;
  Options.PrivateInBuffer |= How.PrivateInBuffer;
  Options.Resident |= How.Resident;
  Options.Check.PointsToStarts = !How.PointsInside;

  auto Progress = Program.Owner->compiling(Name);
  Expected<std::shared_ptr<Executable>> Code = Program.codeOf(Name, Options);
  if (!Code)
    return Code.takeError();
  const KernelInfo &Info = *(*Code)->Info.kernel(Name);
  return Variants.try_emplace(How, std::move(*Code), Info).first->second;
}

static bool fitsPrivateMemory(const Variant &V, const Launch &Shape) {
  return V.takes(HiddenArgument::Private) ||
         V.privateBytes(Shape) <= V.Code->Owner.Info.PrivateBytes;
}

/// Our scratch is smallest with a known block and nothing spent on speed. If
/// that is still too much for the device, shared memory goes to a buffer.
Error KernelState::fitMemory(Adaptation &How, const Launch &Shape) {
  Adaptation Frugal = How;
  Frugal.Block = Shape.Block;
  Frugal.WithoutSpare = true;
  for (const Adaptation *Tried : {&How, &Frugal}) {
    Expected<Variant &> V = variant(*Tried);
    if (!V)
      return V.takeError();
    if (!fitsPrivateMemory(*V, Shape)) {
      How.PrivateInBuffer = true;
      return Error::success();
    }
    if (V->Info.SharedInBuffer ||
        V->sharedBytes(Shape) <= Program.Owner->Info.LocalBytes) {
      How = *Tried;
      return Error::success();
    }
  }
  How.SharedInBuffer = true;
  return Error::success();
}

/// A driver may allow a larger work-group once it knows the size. Otherwise a
/// work-item runs several threads, which may lower the limit again.
Expected<Variant &> KernelState::fitBlock(Adaptation How, const Launch &Shape) {
  if (Shape.Block.volume() > Program.options().Device.WorkGroupLimit)
    How.Block = Shape.Block;
  while (true) {
    Adaptation Fitted = How;
    if (Error E = fitMemory(Fitted, Shape))
      return E;
    Expected<Variant &> V = variant(Fitted);
    if (!V)
      return V;
    if (Error E = V->build())
      return E;
    uint64_t Items = V->Info.WorkGroup.value_or(Shape.Block).volume();
    if (Items <= std::max<uint64_t>(V->workGroupLimit(), 1))
      return V;
    if (V->Info.RequiredBlock)
      How.WorkGroupLimit = std::max<uint64_t>(V->workGroupLimit(), 1);
    How.Block = Shape.Block;
  }
}

/// Whether blocks of this launch may wait for others that have not started.
static bool mustBeResident(const KernelInfo &Kernel, const Launch &Shape) {
  // Devices start the rows of a grid in any order, and a kernel may number its
  // blocks by columns.
  return Kernel.NeedsRuntime || Kernel.WaitsFor == WaitsForAnyBlock ||
         (Kernel.LooksBack && Shape.Grid.volume() != Shape.Grid.X) ||
         (Shape.Cooperative && !Kernel.WaitsFor.empty());
}

/// A kernel that merely may wait is left to try.
static Error checkResident(const KernelInfo &Kernel, const Launch &Shape) {
  // The bits above these name a block.
  if (Kernel.NeedsRuntime &&
      !isUInt<23>(Kernel.SharedBytes + Shape.SharedBytes))
    return fail(
        ErrorCode::InvalidLaunch,
        "a block of a cluster must have less than 8 MiB of shared memory");
  if (Kernel.Resident || !(Kernel.NeedsRuntime || Shape.Cooperative) ||
      !mustBeResident(Kernel, Shape))
    return Error::success();
  return fail(ErrorCode::Unsupported,
              "the blocks of '" + Kernel.Name +
                  "' work together, so it must be translated with "
                  "--abi=context --resident");
}

/// The limits that only another translation could get around.
static Error checkFixed(Variant &V, const Launch &Shape) {
  if (Shape.Cluster && Shape.Cluster != V.Info.Cluster)
    return fail(ErrorCode::Unsupported,
                "'" + V.Info.Name + "' was not translated with --cluster=" +
                    Shape.Cluster->str());
  if (Error E = checkResident(V.Info, Shape))
    return E;
  if (!fitsPrivateMemory(V, Shape))
    return fail(ErrorCode::Unsupported,
                "a block's threads have " + Twine(V.Info.PrivateBytes) +
                    " private bytes each, but a CPU device has " +
                    Twine(V.Code->Owner.Info.PrivateBytes) +
                    " for all of them");
  if (!V.Info.SharedInBuffer)
    V.Code->Owner.warnIfPast(CL_DEVICE_LOCAL_MEM_SIZE,
                             V.Info.SharedBytes +
                                 (V.Info.DynamicShared ? Shape.SharedBytes : 0),
                             "shared memory takes");
  if (Error E = V.build())
    return E;
  if (V.Info.WorkGroup.value_or(Shape.Block).volume() <= V.workGroupLimit())
    return Error::success();
  return fail(
      ErrorCode::Unsupported,
      "this device runs at most " + Twine(V.workGroupLimit()) +
          " work-items of '" + V.Info.Name +
          "' in a group; translate with --fixed-block=" + Shape.Block.str() +
          " --max-work-group=" + Twine(V.workGroupLimit()));
}

static Error checkAddresses(const Variant &V) {
  ContextState &Owner = V.Code->Owner;
  if (!Owner.hasAddresses() && V.usesStoredPointers())
    return Owner.lacksAddresses("'" + V.Info.Name + "' uses stored pointers");
  return Error::success();
}

Expected<const Variant &> KernelState::usual() {
  std::scoped_lock Lock(Mutex);
  Expected<Variant &> Usual = variant({});
  if (!Usual)
    return Usual.takeError();
  return *Usual;
}

/// A kernel that reads the size may be ready for 0, and the checker has a
/// better report.
void KernelState::warnOfMissingShared(const KernelInfo &Usual,
                                      const Launch &Shape) {
  if (Usual.DynamicShared && !Shape.SharedBytes && !Usual.SharedInBuffer &&
      !Usual.ReadsDynamicSize && !Usual.Checks &&
      !std::exchange(HasWarnedOfShared, true))
    Program.Owner->warn("'" + demangle(Name) +
                        "' uses dynamic shared memory, but its launch gives "
                        "it 0 bytes");
}

Expected<Variant &> KernelState::prepare(const Launch &Shape,
                                         ArrayRef<KernelArg> Arguments) {
  std::scoped_lock Lock(Mutex);
  Expected<Variant &> V = variant({});
  if (!V)
    return V;
  if (Error E = checkArguments(V->Info, Arguments))
    return E;
  if (Error E = checkShape(V->Info, Shape))
    return E;
  warnOfMissingShared(V->Info, Shape);
  if (!Program.canTranslate()) {
    if (Error E = checkAddresses(*V))
      return E;
    if (Error E = checkFixed(*V, Shape))
      return E;
    return V;
  }

  Adaptation How = {findFlipped(V->Code->Owner, V->Info, Arguments),
                    findTextures(V->Code->Owner, V->Info, Arguments)};
  if (Shape.StackBytes > Program.options().StackSize)
    How.StackBytes = Shape.StackBytes;
  if (!V->Info.Cluster)
    How.Cluster = Shape.Cluster;
  // The modes of several handles have more combinations than are worth
  // building.
  constexpr unsigned MostVariants = 64;
  if (Variants.size() >= MostVariants && !Variants.contains(How))
    How.Textures.clear();
  // What is refused is not built first.
  if (!(V = variant(How)))
    return V;
  How.PointsInside =
      V->Info.Checks && !pointsToStarts(V->Code->Owner, V->Info, Arguments);
  How.Resident = V->Code->Info.Context && mustBeResident(V->Info, Shape);
  if (!(V = variant(How)))
    return V;
  if (Error E = checkResident(V->Info, Shape))
    return E;
  if (Error E = checkAddresses(*V))
    return E;
  return fitBlock(std::move(How), Shape);
}

Expected<const KernelInfo &> Kernel::info() const {
  Expected<const Variant &> Usual = State->usual();
  if (!Usual)
    return Usual.takeError();
  return Usual->Info;
}

Expected<const Reflection &> Kernel::reflection() const {
  Expected<const Variant &> Usual = State->usual();
  if (!Usual)
    return Usual.takeError();
  return Usual->Code->Info;
}

Error Kernel::prepare(const Launch &Shape,
                      ArrayRef<KernelArg> Arguments) const {
  return State->prepare(Shape, Arguments).takeError();
}
