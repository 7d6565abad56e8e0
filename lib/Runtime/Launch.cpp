//===- Launch.cpp - Which launches are allowed ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenCL.h"
#include "ptx2spv/Runtime/Program.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::runtime;

static constexpr uint64_t MaxBlockThreads = TargetEnv::MaxBlockThreads;

static Error checkShape(const KernelInfo &Kernel, const Launch &Shape) {
  uint64_t Threads = Shape.Block.volume();
  if (Threads == 0 || Shape.Grid.volume() == 0)
    return createStringError("the grid and the block cannot be empty");
  if (Kernel.RequiredBlock && Shape.Block != *Kernel.RequiredBlock)
    return createStringError("'" + Kernel.Name + "' requires a block of " +
                             Kernel.RequiredBlock->str() + ", not " +
                             Shape.Block.str());
  uint64_t Limit = MaxBlockThreads;
  if (Kernel.MaxBlock)
    Limit = std::min(Limit, Kernel.MaxBlock->volume());
  if (Threads > Limit)
    return createStringError("'" + Kernel.Name + "' allows at most " +
                             Twine(Limit) + " threads in a block, not " +
                             Twine(Threads));
  if (!isUInt<31>(Shape.Grid.X) || !isUInt<16>(Shape.Grid.Y) ||
      !isUInt<16>(Shape.Grid.Z))
    return createStringError("a grid is at most 2147483647,65535,65535");
  return Error::success();
}

static std::string describeParameter(const ParameterInfo &Parameter) {
  std::string Result = Parameter.isPointer()
                           ? "a pointer"
                           : std::to_string(Parameter.Size) + " bytes";
  return Parameter.Name.empty() ? Result : Result + " (" + Parameter.Name + ")";
}

Error Program::checkLaunch(const KernelInfo &Kernel, const Launch &Shape,
                           ArrayRef<KernelArg> Arguments) {
  if (Arguments.size() != Kernel.Parameters.size()) {
    std::string List;
    for (auto [Index, Parameter] : enumerate(Kernel.Parameters))
      List +=
          "\n  " + std::to_string(Index) + ": " + describeParameter(Parameter);
    return createStringError(
        "'" + Kernel.Name + "' takes " + Twine(Kernel.Parameters.size()) +
        " values, but was given " + Twine(Arguments.size()) + List);
  }
  for (auto [Index, Parameter, Given] : enumerate(Kernel.Parameters, Arguments))
    if (Given.bytes().size() != Parameter.Size)
      return createStringError(
          "parameter " + Twine(Index) + " of '" + Kernel.Name + "' is " +
          describeParameter(Parameter) + ", but was given " +
          Twine(Given.bytes().size()) + " bytes");
  return checkShape(Kernel, Shape);
}

std::vector<std::string> Program::exceededLimits(const KernelInfo &Kernel,
                                                 const Launch &Shape) const {
  std::vector<std::string> Warnings;
  auto Compare = [&](const Twine &What, uint64_t Bytes, cl_device_info Key) {
    auto Limit = query<uint64_t>(Owner.Ctx->Id, Key);
    if (Bytes > Limit)
      Warnings.push_back((What + " " + Twine(Bytes) +
                          " bytes, but the device reports a limit of " +
                          Twine(Limit))
                             .str());
  };
  uint64_t ParameterBytes = 0;
  for (const ParameterInfo &Parameter : Kernel.Parameters)
    ParameterBytes += Parameter.Size;
  Compare("the parameters take", ParameterBytes, CL_DEVICE_MAX_PARAMETER_SIZE);
  Compare("shared memory takes",
          Kernel.SharedBytes + (Kernel.DynamicShared ? Shape.SharedBytes : 0),
          CL_DEVICE_LOCAL_MEM_SIZE);
  for (const VariableInfo &Variable : Info.Variables)
    Compare("'" + Variable.Name + "' takes", Variable.Size,
            CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE);
  return Warnings;
}
