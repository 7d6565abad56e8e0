//===- Occupancy.cpp - How many blocks a GPU would hold -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Programs choose their launches by these figures, so they are those of the GPU
// that the device passes for. The runtime can keep any such grid resident.
//
//===----------------------------------------------------------------------===//

#include "Module.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::cuda;

static int blocksOf(const Function &F, int Threads, size_t DynamicBytes) {
  const Architecture &GPU = device().limits();
  if (Threads > F.maxThreads() ||
      DynamicBytes > size_t(F.maxDynamicSharedBytes()))
    return 0;
  size_t Shared =
      F.staticSharedBytes() + DynamicBytes + GPU.reservedSharedBytes();
  return std::min<size_t>({size_t(GPU.Blocks),
                           GPU.Threads / alignTo(Threads, GPU.WarpSize),
                           GPU.SharedBytes / std::max<size_t>(Shared, 1)});
}

/// A CPU may have fewer cores than a cluster needs multiprocessors.
uint64_t cuda::Function::residentBlocks(const runtime::Launch &Shape) const {
  uint64_t Blocks = uint64_t(device().info().ComputeUnits) *
                    blocksOf(*this, Shape.Block.volume(), Shape.SharedBytes);
  uint64_t Cluster = Shape.Cluster.value_or(Dim3()).volume();
  return Blocks ? std::max(alignDown(Blocks, Cluster), Cluster) : 0;
}

static CUresult countWithFlags(int &Blocks, Function &F, int Threads,
                               size_t DynamicBytes, unsigned Flags) {
  if (Threads <= 0 || Flags > CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE)
    return CUDA_ERROR_INVALID_VALUE;
  if (CUresult R = F.load())
    return R;
  return give(Blocks, blocksOf(F, Threads, DynamicBytes));
}
EXPORT(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, countWithFlags)

static CUresult countBlocks(int &Blocks, Function &F, int Threads,
                            size_t DynamicBytes) {
  return countWithFlags(Blocks, F, Threads, DynamicBytes, 0);
}
EXPORT(cuOccupancyMaxActiveBlocksPerMultiprocessor, countBlocks)

static CUresult chooseWithFlags(int &Grid, int &Block, Function &F,
                                CUoccupancyB2DSize BytesFor,
                                size_t DynamicBytes, int Limit,
                                unsigned Flags) {
  if (Limit < 0 || Flags > CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE)
    return CUDA_ERROR_INVALID_VALUE;
  if (CUresult R = F.load())
    return R;
  int Best = 0;
  Grid = Block = 0;
  for (int Threads = std::min(Limit ? Limit : INT_MAX, F.maxThreads());
       Threads > 0; Threads = alignDown(Threads - 1, Architecture::WarpSize)) {
    size_t Bytes = BytesFor ? Locked::without([&] { return BytesFor(Threads); })
                            : DynamicBytes;
    if (int Blocks = blocksOf(F, Threads, Bytes); Blocks * Threads > Best) {
      Best = Blocks * Threads;
      Block = Threads;
      Grid = Blocks * device().info().ComputeUnits;
    }
  }
  return CUDA_SUCCESS;
}
EXPORT(cuOccupancyMaxPotentialBlockSizeWithFlags, chooseWithFlags)

static CUresult chooseBlock(int &Grid, int &Block, Function &F,
                            CUoccupancyB2DSize BytesFor, size_t DynamicBytes,
                            int Limit) {
  return chooseWithFlags(Grid, Block, F, BytesFor, DynamicBytes, Limit, 0);
}
EXPORT(cuOccupancyMaxPotentialBlockSize, chooseBlock)

static CUresult getAvailableBytes(size_t &Bytes, Function &F, int Blocks,
                                  int Threads) {
  int Most = 0;
  if (CUresult R = countBlocks(Most, F, Threads, 0))
    return R;
  if (Blocks <= 0 || Blocks > Most)
    return CUDA_ERROR_INVALID_VALUE;
  const Architecture &GPU = device().limits();
  return give(Bytes, std::min(GPU.SharedBytes / Blocks - F.staticSharedBytes() -
                                  GPU.reservedSharedBytes(),
                              F.maxDynamicSharedBytes()));
}
EXPORT(cuOccupancyAvailableDynamicSMemPerBlock, getAvailableBytes)

static CUresult readShape(runtime::Launch &Shape, Function &F,
                          const CUlaunchConfig &C) {
  Shape = {{}, {C.blockDimX, C.blockDimY, C.blockDimZ}, C.sharedMemBytes};
  if ((C.numAttrs && !C.attrs) || !Shape.Block.volume() ||
      !isUInt<31>(Shape.Block.volume()))
    return CUDA_ERROR_INVALID_VALUE;
  for (const CUlaunchAttribute &Attribute : ArrayRef(C.attrs, C.numAttrs))
    applyAttribute(Shape, Attribute);
  return F.load();
}

static CUresult countClusters(int &Clusters, Function &F,
                              const CUlaunchConfig &Config) {
  runtime::Launch Shape;
  if (CUresult R = readShape(Shape, F, Config))
    return R;
  if (CUresult R = F.settleCluster(Shape))
    return R;
  return Shape.Cluster
             ? give(Clusters, F.residentBlocks(Shape) / Shape.Cluster->volume())
             : CUDA_ERROR_INVALID_CLUSTER_SIZE;
}
EXPORT(cuOccupancyMaxActiveClusters, countClusters)

static CUresult chooseCluster(int &Blocks, Function &F,
                              const CUlaunchConfig &Config) {
  runtime::Launch Shape;
  if (CUresult R = readShape(Shape, F, Config))
    return R;
  Shape.Cluster.reset();
  std::optional<Dim3> Required = F.requiredCluster();
  return give(Blocks, !F.residentBlocks(Shape) ? 0
                      : Required               ? Required->volume()
                                               : F.maxClusterBlocks());
}
EXPORT(cuOccupancyMaxPotentialClusterSize, chooseCluster)
