//===- Program.cpp - Launching translated kernels -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Runtime/Program.h"
#include "OpenCL.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::runtime;

struct Program::Objects {
  Handle<cl_program, clReleaseProgram> CL;
  StringMap<Handle<cl_kernel, clReleaseKernel>> Kernels;

  Expected<cl_kernel> kernel(const std::string &Name) {
    auto &Kernel = Kernels[Name];
    cl_int Code = CL_SUCCESS;
    if (!Kernel)
      Kernel.reset(clCreateKernel(CL.get(), Name.c_str(), &Code));
    if (Error E = check(Code, "clCreateKernel of '" + Name + "'"))
      return E;
    return Kernel.get();
  }
};

Expected<Program> Program::build(const Device &D, StringRef SPIRV,
                                 StringRef ReflectionJSON) {
  return create(D, SPIRV, /*SourceFlags=*/nullptr, ReflectionJSON);
}

Expected<Program> Program::buildSource(const Device &D, StringRef Source,
                                       const std::string &Flags,
                                       StringRef ReflectionJSON) {
  return create(D, Source, Flags.c_str(), ReflectionJSON);
}

Expected<Program> Program::create(const Device &D, StringRef Text,
                                  const char *SourceFlags,
                                  StringRef ReflectionJSON) {
  Program Result;
  Result.Owner = D;
  if (Error E = Reflection::parse(ReflectionJSON).moveInto(Result.Info))
    return E;
  for (StringRef Requirement : Result.Info.Requires)
    if (!D.info().Capabilities.contains(Requirement))
      return createStringError("the module requires " + Requirement +
                               ", which '" + D.info().Name + "' lacks");

  cl_int Code = CL_SUCCESS;
  Result.Built = std::make_shared<Objects>();
  const char *Start = Text.data();
  size_t Size = Text.size();
  cl_context Owner = D.Ctx->CL.get();
  Result.Built->CL.reset(
      SourceFlags ? clCreateProgramWithSource(Owner, 1, &Start, &Size, &Code)
                  : clCreateProgramWithIL(Owner, Start, Size, &Code));
  if (Error E = check(Code, SourceFlags ? "clCreateProgramWithSource"
                                        : "clCreateProgramWithIL"))
    return E;
  cl_program CL = Result.Built->CL.get();
  const char *Flags =
      is_contained(Result.Info.Requires, capability::RoundedDivideSqrt)
          ? "-cl-fp32-correctly-rounded-divide-sqrt"
          : "";
  if (Error E = check(clBuildProgram(CL, 1, &D.Ctx->Id,
                                     SourceFlags ? SourceFlags : Flags, nullptr,
                                     nullptr),
                      "clBuildProgram")) {
    std::string Log =
        queryText(clGetProgramBuildInfo, CL, D.Ctx->Id, CL_PROGRAM_BUILD_LOG);
    return createStringError(toString(std::move(E)) +
                             "; the device's build log:\n" +
                             StringRef(Log).trim());
  }
  return Result;
}

/// Only a device that shares all of the host's memory takes any number as an
/// SVM pointer.
static Error checkPointers(cl_device_id Device, const KernelInfo &Kernel,
                           ArrayRef<KernelArg> Arguments) {
  for (auto [Index, Parameter, Given] : enumerate(Kernel.Parameters, Arguments))
    if (Parameter.isPointer() && !Given.isBuffer() &&
        support::endian::read64le(Given.bytes().data()) &&
        !(query<cl_device_svm_capabilities>(Device,
                                            CL_DEVICE_SVM_CAPABILITIES) &
          CL_DEVICE_SVM_FINE_GRAIN_SYSTEM))
      return createStringError(
          "parameter " + Twine(Index) + " of '" + Kernel.Name +
          "' is a pointer, for which this device takes no number; translate "
          "with --param=" +
          Twine(Index) + "=integer");
  return Error::success();
}

static Error setArguments(cl_kernel CL, const KernelInfo &Kernel,
                          const Launch &Shape, ArrayRef<KernelArg> Arguments) {
  for (auto [Index, Parameter, Given] :
       enumerate(Kernel.Parameters, Arguments)) {
    StringRef Bytes = Given.bytes();
    cl_int Code =
        Parameter.isPointer()
            ? clSetKernelArgSVMPointer(
                  CL, Index,
                  bit_cast<void *>(support::endian::read64le(Bytes.data())))
            : clSetKernelArg(CL, Index, Bytes.size(), Bytes.data());
    if (Error E = check(Code, "setting parameter " + Twine(Index)))
      return E;
  }
  if (!Kernel.DynamicShared)
    return Error::success();
  // Intel's CPU runtime takes this from its stack, which must stay aligned.
  size_t LocalBytes = alignTo(Kernel.SharedBytes + Shape.SharedBytes, 128);
  return check(clSetKernelArg(CL, Arguments.size(), LocalBytes, nullptr),
               "sizing shared memory");
}

Expected<double> Program::enqueue(const KernelInfo &Kernel, const Launch &Shape,
                                  ArrayRef<KernelArg> Arguments) {
  cl_kernel CL = nullptr;
  if (Error E = Built->kernel(Kernel.Name).moveInto(CL))
    return E;
  if (Error E = setArguments(CL, Kernel, Shape, Arguments))
    return E;
  Context &Ctx = *Owner.Ctx;
  if (ArrayRef<void *> Live = Ctx.Allocations.getArrayRef(); !Live.empty())
    if (Error E = check(clSetKernelExecInfo(CL, CL_KERNEL_EXEC_INFO_SVM_PTRS,
                                            Live.size() * sizeof(void *),
                                            Live.data()),
                        "clSetKernelExecInfo"))
      return E;

  Dim3 Group = Kernel.WorkGroup.value_or(Shape.Block);
  const size_t Local[] = {Group.X, Group.Y, Group.Z};
  const size_t Global[] = {Shape.Grid.X * Local[0], Shape.Grid.Y * Local[1],
                           Shape.Grid.Z * Local[2]};
  const size_t Offset[] = {
      Kernel.ReadsDynamicSize ? Kernel.SharedBytes + Shape.SharedBytes : 0, 0,
      0};
  cl_event Event = nullptr;
  if (Error E = check(clEnqueueNDRangeKernel(Ctx.Queue.get(), CL, 3, Offset,
                                             Global, Local, 0, nullptr, &Event),
                      "launching '" + Kernel.Name + "'"))
    return E;
  Handle<cl_event, clReleaseEvent> Release(Event);
  if (Error E =
          check(clWaitForEvents(1, &Event), "running '" + Kernel.Name + "'"))
    return E;

  cl_ulong Start = 0, End = 0;
  clGetEventProfilingInfo(Event, CL_PROFILING_COMMAND_START, sizeof(Start),
                          &Start, nullptr);
  clGetEventProfilingInfo(Event, CL_PROFILING_COMMAND_END, sizeof(End), &End,
                          nullptr);
  return double(End - Start) * 1e-9;
}

Expected<double> Program::launch(StringRef Name, const Launch &Shape,
                                 ArrayRef<KernelArg> Arguments) {
  Expected<const KernelInfo &> Kernel = Info.kernel(Name);
  if (!Kernel)
    return Kernel.takeError();
  if (Error E = checkLaunch(*Kernel, Shape, Arguments))
    return E;
  if (Error E = checkPointers(Owner.Ctx->Id, *Kernel, Arguments))
    return E;
  if (Owner.info().IsCPU &&
      Kernel->PrivateBytes > WorkerPrivateBytes / Shape.Block.volume())
    return createStringError("a block's threads have " +
                             Twine(Kernel->PrivateBytes) +
                             " private bytes each, but a CPU device has " +
                             Twine(WorkerPrivateBytes) + " for all of them");
  return enqueue(*Kernel, Shape, Arguments);
}

Error Program::copyVariable(const VariableInfo &Variable, const Buffer &Bytes,
                            bool Write) {
  if (Bytes.size() == 0)
    return Error::success();
  const KernelInfo Copy{
      .Name = Info.VariableKernel,
      .Parameters = {{}, {}, {.Kind = ParameterKind::Pointer}, {}}};
  // PoCL compiles a kernel again for each block size, so there is only one.
  Launch Shape{.Grid = {uint32_t(Bytes.size())}};
  if (!isUInt<32>(Bytes.size()))
    return createStringError("'" + Variable.Name + "' is too large to copy");
  return enqueue(
             Copy, Shape,
             {uint32_t(Variable.Index), uint64_t(0), Bytes, uint32_t(Write)})
      .takeError();
}

Expected<std::vector<char>> Program::readVariable(StringRef Name) {
  Expected<const VariableInfo &> Variable = Info.variable(Name);
  if (!Variable)
    return Variable.takeError();
  Buffer Staging;
  if (Error E = Owner.allocate(Variable->Size).moveInto(Staging))
    return E;
  if (Error E = copyVariable(*Variable, Staging, /*Write=*/false))
    return E;
  return Staging.read();
}

Error Program::writeVariable(StringRef Name, StringRef Bytes) {
  if (Error E = Info.checkWrite(Name, Bytes.size()))
    return E;
  Buffer Staging;
  if (Error E = Owner.upload(Bytes).moveInto(Staging))
    return E;
  return copyVariable(cantFail(Info.variable(Name)), Staging, /*Write=*/true);
}

Expected<Status> Program::takeStatus() {
  // A module that cannot fail has no such variable.
  if (!Info.hasVariable(StatusVariable))
    return Status::Ok;
  std::vector<char> Bytes;
  if (Error E = readVariable(StatusVariable).moveInto(Bytes))
    return E;
  Bytes.resize(sizeof(Status));
  auto Result = Status(support::endian::read32le(Bytes.data()));
  if (Result != Status::Ok)
    if (Error E = writeVariable(StatusVariable, std::string(Bytes.size(), 0)))
      return E;
  return Result;
}
