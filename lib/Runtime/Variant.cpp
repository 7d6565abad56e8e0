//===- Variant.cpp - One form of a kernel, ready to launch ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Variant.h"
#include "ptx2spv/DeviceLib/Checks.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::runtime;

Error Variant::build() {
  if (CL)
    return Error::success();
  uint64_t ParameterBytes = 0;
  for (const ParameterInfo &Parameter : Info.Parameters)
    ParameterBytes += Parameter.Size;
  Code->Owner.warnIfPast(CL_DEVICE_MAX_PARAMETER_SIZE, ParameterBytes,
                         "the parameters take");
  auto Progress = Code->Owner.compiling(Info.Name);
  if (Error E = Code->createKernel(Info.Name).moveInto(CL))
    return E;
  size_t Limit = TargetEnv::MaxBlockThreads;
  clGetKernelWorkGroupInfo(CL.get(), Code->Owner.Id, CL_KERNEL_WORK_GROUP_SIZE,
                           sizeof(Limit), &Limit, nullptr);
  // Intel's CPU runtime lowers it to fit a stack whose size it only guesses.
  const DeviceInfo &Device = Code->Owner.Info;
  WorkGroupLimit = Device.IsCPU ? Device.Best.WorkGroupLimit : Limit;
  return Error::success();
}

/// What the checks for races keep after the dynamic shared memory.
static uint64_t raceStateBytes(const KernelInfo &Info, const Launch &Shape) {
  if (!Info.Checks || Info.Checks->Watched.empty())
    return 0;
  uint64_t Places =
      CheckInfo::placesOf(Info.Checks->Watched) + Shape.SharedBytes;
  return sizeof(uint64_t) +
         device::race::stateBytes(divideCeil(Shape.Block.volume(), WarpSize),
                                  Places, Info.Checks->CellShift);
}

uint64_t Variant::sharedBytes(const Launch &Shape) const {
  if (!Info.DynamicShared)
    return Info.SharedBytes;
  // Intel's CPU runtime takes this from its stack, which must stay aligned.
  return alignTo(
      Info.SharedBytes + Shape.SharedBytes + raceStateBytes(Info, Shape), 128);
}

/// With the margin that the device has room for.
uint64_t Variant::localBytes(const Launch &Shape) const {
  const ContextState &Owner = Code->Owner;
  uint64_t Needed = sharedBytes(Shape);
  uint64_t Margin = Owner.Info.IsCPU ? Owner.Options.MarginBytes : 0;
  return std::max(
      Needed, alignDown(std::min(Needed + Margin, Owner.Info.LocalBytes), 128));
}

Error Variant::passPointer(unsigned Index, Address At, Objects &Kept) {
  ContextState &Owner = Code->Owner;
  std::optional<Place> Found = Owner.Buffers.locate(At);
  if (Found || !At)
    return Owner.Driver->pass(CL.get(), Index, Found.value_or(Place()), Kept);
  // Only a device that shares all of the host's memory takes any number.
  if (!(query<cl_device_svm_capabilities>(Owner.Id,
                                          CL_DEVICE_SVM_CAPABILITIES) &
        CL_DEVICE_SVM_FINE_GRAIN_SYSTEM))
    return fail(ErrorCode::InvalidValue,
                "parameter " + Twine(Index) + " of '" + Info.Name +
                    "' is a pointer, for which this device takes no number; "
                    "translate with --param=" +
                    Twine(Index) + "=integer");
  return check(clSetKernelArgSVMPointer(CL.get(), Index, bit_cast<void *>(At)),
               "setting parameter " + Twine(Index));
}

Error Variant::passValue(unsigned Index, StringRef Bytes) {
  ContextState &Owner = Code->Owner;
  if (!Owner.hasAddresses())
    for (StringRef Rest = Bytes; Rest.size() >= sizeof(Address);
         Rest = Rest.drop_front(sizeof(Address)))
      if (Owner.Buffers.locate(numberIn(Rest)))
        return Owner.lacksAddresses("parameter " + Twine(Index) + " of '" +
                                    Info.Name + "' holds an address");
  return check(clSetKernelArg(CL.get(), Index, Bytes.size(), Bytes.data()),
               "setting parameter " + Twine(Index));
}

Error Variant::passExtras(const Launch &Shape, const LaunchExtras &Extras,
                          Objects &Kept) {
  unsigned Index = Info.Parameters.size();
  for (uint64_t Extent : Extras.Extents)
    if (Error E = passValue(Index++, KernelArg(Extent).bytes()))
      return E;
  if (Info.DynamicShared)
    if (Error E = Info.SharedInBuffer
                      ? passPointer(Index++, Extras.Shared, Kept)
                      : check(clSetKernelArg(CL.get(), Index++,
                                             localBytes(Shape), nullptr),
                              "sizing shared memory"))
      return E;
  const uint64_t Values[] = {
      Extras.Context,   Extras.Output,    sharedBytes(Shape), Extras.FirstBlock,
      Shape.Grid.X,     Shape.Grid.Y,     Shape.Grid.Z,       Extras.Private,
      Extras.Workspace, Extras.GridId,    Extras.Progress,    Extras.Pass,
      Extras.Ranges,    Shape.SharedBytes};
  static_assert(std::size(Values) == std::size(HiddenNames));
  for (HiddenArgument Argument : Info.Hidden) {
    uint64_t Value = Values[size_t(Argument)];
    if (Error E = isBuffer(Argument)
                      ? passPointer(Index++, Value, Kept)
                      : passValue(Index++, KernelArg(Value).bytes()))
      return E;
  }
  return Error::success();
}

bool Variant::reachesUnnamedMemory(ArrayRef<KernelArg> Arguments) const {
  // With the plain ABI, nothing says what a kernel cannot reach.
  if (!Code->Info.Context || usesStoredPointers())
    return true;
  return any_of(zip(Info.Parameters, Arguments), [&](const auto &Pair) {
    const auto &[Parameter, Given] = Pair;
    return !Parameter.isPointer() && Parameter.Size == sizeof(Address) &&
           Code->Owner.Buffers.locate(numberIn(Given.bytes()));
  });
}

Error Variant::enqueue(cl_command_queue Queue, const Launch &Shape,
                       ArrayRef<KernelArg> Arguments,
                       const LaunchExtras &Extras, cl_event *Done) {
  std::scoped_lock Lock(Launching);
  SmallVector<MemoryObject> Kept;
  for (auto [Index, Parameter, Given] : enumerate(Info.Parameters, Arguments))
    if (Error E = Parameter.isPointer()
                      ? passPointer(Index, numberIn(Given.bytes()), Kept)
                      : passValue(Index, Given.bytes()))
      return E;
  if (Error E = passExtras(Shape, Extras, Kept))
    return E;

  Dim3 Group = Info.WorkGroup.value_or(Shape.Block);
  Dim3 Groups =
      Info.SharedInBuffer ? Dim3{uint32_t(Extras.Blocks)} : Shape.Grid;
  const size_t Local[] = {Group.X, Group.Y, Group.Z};
  const size_t Global[] = {Groups.X * Local[0], Groups.Y * Local[1],
                           Groups.Z * Local[2]};
  const size_t Offset[] = {
      Info.ReadsDynamicSize ? Info.SharedBytes + Shape.SharedBytes : 0, 0, 0};
  auto Launch = [&] {
    return check(clEnqueueNDRangeKernel(Queue, CL.get(), 3, Offset, Global,
                                        Local, 0, nullptr, Done),
                 "launching '" + Twine(Info.Name) + "'");
  };
  // A kernel that has a list of slabs must keep it up to date.
  if (ExposedSlabs || reachesUnnamedMemory(Arguments))
    return Code->Owner.Buffers.exposeTo(CL.get(), ExposedSlabs, Launch);
  return Launch();
}
