//===- Launches.cpp - Each way to launch a kernel -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// `kernel<<<grid, block>>>(x)` pushes the configuration, evaluates x, and calls
// a stub that pops the configuration and launches. Evaluating x may launch
// another kernel, hence the stack.
//
//===----------------------------------------------------------------------===//

#include "CallDriver.h"
#include "Calls.h"
#include "Registry.h"
#include <algorithm>
#include <memory>
#include <vector>

using namespace ptx2spv::cudart;

/// Whether any kernel could be launched with this shape.
static bool fitsDevice(dim3 Grid, dim3 Block) {
  auto Fits = [](unsigned long long Size, cudaDeviceAttr Attribute) {
    int Limit;
    return Size && !callDriver(cuDeviceGetAttribute, &Limit, Attribute, 0) &&
           Size <= unsigned(Limit);
  };
  return Fits(Grid.x, cudaDevAttrMaxGridDimX) &&
         Fits(Grid.y, cudaDevAttrMaxGridDimY) &&
         Fits(Grid.z, cudaDevAttrMaxGridDimZ) &&
         Fits(Block.x, cudaDevAttrMaxBlockDimX) &&
         Fits(Block.y, cudaDevAttrMaxBlockDimY) &&
         Fits(Block.z, cudaDevAttrMaxBlockDimZ) &&
         Fits(Block.x * Block.y * Block.z, cudaDevAttrMaxThreadsPerBlock);
}

static CUlaunchConfig forDriver(const cudaLaunchConfig_t &Config) {
  dim3 Grid = Config.gridDim, Block = Config.blockDim;
  return {Grid.x,
          Grid.y,
          Grid.z,
          Block.x,
          Block.y,
          Block.z,
          unsigned(std::min<size_t>(Config.dynamicSmemBytes, UINT_MAX)),
          orDefault(Config.stream),
          toDriver<CUlaunchAttribute *>(Config.attrs),
          Config.numAttrs};
}

static Status launch(const cudaLaunchConfig_t &Config, const void *Kernel,
                     void **Arguments, void **Extra = nullptr) {
  CUfunction Function;
  if (Status S = findFunction(Function, Kernel))
    return S;
  CUlaunchConfig Launch = forDriver(Config);
  Status Result = cuLaunchKernelEx(&Launch, Function, Arguments, Extra);
  if (Result.code() == cudaErrorInvalidValue &&
      !fitsDevice(Config.gridDim, Config.blockDim))
    return cudaErrorInvalidConfiguration;
  return Result;
}

Status impl::cudaLaunchKernel(const void *Kernel, dim3 Grid, dim3 Block,
                              void **Arguments, size_t SharedSize,
                              cudaStream_t Stream) {
  return launch({Grid, Block, SharedSize, Stream}, Kernel, Arguments);
}

Status impl::cudaLaunchKernelExC(const cudaLaunchConfig_t *Config,
                                 const void *Kernel, void **Arguments) {
  return Config ? launch(*Config, Kernel, Arguments) : cudaErrorInvalidValue;
}

Status impl::cudaLaunchCooperativeKernel(const void *Kernel, dim3 Grid,
                                         dim3 Block, void **Arguments,
                                         size_t SharedSize,
                                         cudaStream_t Stream) {
  cudaLaunchAttribute Together = {.id = cudaLaunchAttributeCooperative};
  Together.val.cooperative = 1;
  return launch({Grid, Block, SharedSize, Stream, &Together, 1}, Kernel,
                Arguments);
}

static Status askOfClusters(decltype(cuOccupancyMaxActiveClusters) *Ask,
                            int *Answer, const void *Kernel,
                            const cudaLaunchConfig_t *Config) {
  if (!Config)
    return cudaErrorInvalidValue;
  CUfunction Function;
  if (Status S = findFunction(Function, Kernel))
    return S;
  CUlaunchConfig Launch = forDriver(*Config);
  return Ask(Answer, Function, &Launch);
}

Status impl::cudaOccupancyMaxActiveClusters(int *Clusters, const void *Kernel,
                                            const cudaLaunchConfig_t *Config) {
  return askOfClusters(cuOccupancyMaxActiveClusters, Clusters, Kernel, Config);
}

Status
impl::cudaOccupancyMaxPotentialClusterSize(int *Blocks, const void *Kernel,
                                           const cudaLaunchConfig_t *Config) {
  return askOfClusters(cuOccupancyMaxPotentialClusterSize, Blocks, Kernel,
                       Config);
}

/// nvcc's stubs call this once, drop the error, and give the handle only to
/// __cudaLaunchKernel. So the lookup waits for the launch, which can report.
Status impl::__cudaGetKernel(cudaKernel_t *Handle, const void *Kernel) {
  *Handle = static_cast<cudaKernel_t>(const_cast<void *>(Kernel));
  return cudaSuccess;
}

//===----------------------------------------------------------------------===//
// The stack of configurations
//===----------------------------------------------------------------------===//

namespace {
struct PendingLaunch {
  cudaLaunchConfig_t Config;
  PendingLaunch *Outer;
  /// What cudaSetupArgument was given.
  std::vector<char> Arguments;
};
} // namespace

/// This has no destructor, so that a global's destructor can still launch.
static thread_local PendingLaunch *Innermost = nullptr;

static std::unique_ptr<PendingLaunch> pop() {
  std::unique_ptr<PendingLaunch> Popped(Innermost);
  if (Popped)
    Innermost = Popped->Outer;
  return Popped;
}

Status impl::cudaConfigureCall(dim3 Grid, dim3 Block, size_t SharedSize,
                               cudaStream_t Stream) {
  Innermost = new PendingLaunch{{Grid, Block, SharedSize, Stream}, Innermost};
  return cudaSuccess;
}

unsigned __cudaPushCallConfiguration(dim3 Grid, dim3 Block, size_t SharedSize,
                                     cudaStream_t Stream) {
  return impl::cudaConfigureCall(Grid, Block, SharedSize, Stream).code();
}

Status impl::__cudaPopCallConfiguration(dim3 *Grid, dim3 *Block,
                                        size_t *SharedSize, void *Stream) {
  // Clang's stubs launch even after an error, so give them an empty grid.
  std::unique_ptr<PendingLaunch> Pending = pop();
  cudaLaunchConfig_t Config = Pending ? Pending->Config : cudaLaunchConfig_t{0};
  *Grid = Config.gridDim;
  *Block = Config.blockDim;
  *SharedSize = Config.dynamicSmemBytes;
  *static_cast<cudaStream_t *>(Stream) = Config.stream;
  return Pending ? cudaSuccess : cudaErrorMissingConfiguration;
}

Status impl::cudaSetupArgument(const void *Argument, size_t Size,
                               size_t Offset) {
  if (!Innermost)
    return cudaErrorMissingConfiguration;
  constexpr size_t Limit = 32764; // PTX's, for all of a kernel's parameters.
  if (!Argument || Size > Limit || Offset > Limit - Size)
    return cudaErrorInvalidValue;
  std::vector<char> &Bytes = Innermost->Arguments;
  Bytes.resize(std::max(Bytes.size(), Offset + Size));
  std::copy_n(static_cast<const char *>(Argument), Size, Bytes.data() + Offset);
  return cudaSuccess;
}

Status impl::cudaLaunch(const void *Kernel) {
  // Pop first, so that no failure leaves the configuration behind.
  std::unique_ptr<PendingLaunch> Pending = pop();
  if (!Pending)
    return cudaErrorMissingConfiguration;
  if (Status S = enterContext())
    return S;
  size_t Size = Pending->Arguments.size();
  void *Extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, Pending->Arguments.data(),
                   CU_LAUNCH_PARAM_BUFFER_SIZE, &Size, CU_LAUNCH_PARAM_END};
  return launch(Pending->Config, Kernel, nullptr, Size ? Extra : nullptr);
}
