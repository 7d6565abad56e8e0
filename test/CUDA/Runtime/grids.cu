// Cooperative launches and clusters, and grids that wait for the host.
//
// REQUIRES: device
// RUN: ptx-cc -arch=sm_90 %s -o %t
// RUN: %{each-exec} --sm=90 --deadlock-after=1 %t

#include "Inputs/expect.h"
#include <chrono>
#include <cooperative_groups.h>
#include <thread>

constexpr int Threads = 256;

/// Every thread counts, and then sees that all have.
__global__ void census(int *Counts) {
  auto Grid = cooperative_groups::this_grid();
  atomicAdd(&Counts[0], 1);
  Grid.sync();
  atomicAdd(&Counts[1], Counts[0] == int(Grid.size()));
}

__global__ void clusterSize(int *Size) {
  asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(*Size));
}

__global__ void await(volatile int *Flag, int *Seen) {
  while (!*Flag)
    ;
  *Seen = *Flag;
}

static void testCooperative() {
  int Each, Processors, *Counts = zeros<int>(2);
  OK(cudaDeviceGetAttribute(&Each, cudaDevAttrCooperativeLaunch, 0));
  EQUAL(Each, 1);
  OK(cudaDeviceGetAttribute(&Processors, cudaDevAttrMultiProcessorCount, 0));
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&Each, census, Threads, 0));
  int Blocks = Each * Processors;
  void *Arguments[] = {&Counts};
  FAILS(cudaLaunchCooperativeKernel(census, Blocks + 1, Threads, Arguments),
        cudaErrorCooperativeLaunchTooLarge);
  OK(cudaLaunchCooperativeKernel(census, Blocks, Threads, Arguments));
  EQUAL(fetch(Counts + 1), Blocks * Threads);

  // A node stays cooperative when its parameters are replaced.
  cudaStream_t Stream;
  cudaGraph_t Graph;
  cudaGraphNode_t Node;
  cudaGraphExec_t Exec;
  cudaKernelNodeParams Parameters;
  size_t Count = 1;
  OK(cudaStreamCreate(&Stream));
  OK(cudaStreamBeginCapture(Stream, cudaStreamCaptureModeGlobal));
  OK(cudaLaunchCooperativeKernel(census, 2, Threads, Arguments, 0, Stream));
  OK(cudaStreamEndCapture(Stream, &Graph));
  OK(cudaGraphGetNodes(Graph, &Node, &Count));
  OK(cudaGraphKernelNodeGetParams(Node, &Parameters));
  Parameters.gridDim = 5;
  OK(cudaGraphKernelNodeSetParams(Node, &Parameters));
  OK(cudaGraphInstantiate(&Exec, Graph));
  OK(cudaMemset(Counts, 0, 2 * sizeof(int)));
  OK(cudaGraphLaunch(Exec, Stream));
  EQUAL(fetch(Counts + 1), 5 * Threads);
}

static void testClusters() {
  int Answer, *Size = zeros<int>(1);
  cudaLaunchAttribute Cluster = {cudaLaunchAttributeClusterDimension};
  Cluster.val.clusterDim = {4, 4, 1};
  cudaLaunchConfig_t Config = {dim3(12, 4), 32, 0, 0, &Cluster, 1};
  OK(cudaOccupancyMaxPotentialClusterSize(&Answer, clusterSize, &Config));
  EQUAL(Answer, 8);
  FAILS(cudaLaunchKernelEx(&Config, clusterSize, Size), cudaErrorInvalidClusterSize);
  OK(cudaFuncSetAttribute(clusterSize, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
  OK(cudaOccupancyMaxActiveClusters(&Answer, clusterSize, &Config));
  EXPECT(Answer >= 1);
  OK(cudaLaunchKernelEx(&Config, clusterSize, Size));
  EQUAL(fetch(Size), 16);
  Config.gridDim.x = 10;
  FAILS(cudaLaunchKernelEx(&Config, clusterSize, Size), cudaErrorInvalidClusterSize);

  OK(cudaFuncSetAttribute(clusterSize, cudaFuncAttributeRequiredClusterWidth, 3));
  OK(cudaFuncSetAttribute(clusterSize, cudaFuncAttributeRequiredClusterHeight, 1));
  OK(cudaFuncSetAttribute(clusterSize, cudaFuncAttributeRequiredClusterDepth, 1));
  clusterSize<<<6, 32>>>(Size);
  EQUAL(fetch(Size), 3);
}

/// The host may take as long as it likes, unless it is waiting too.
static void testWaitingForTheHost() {
  int *Flag, *Seen = zeros<int>(1);
  OK(cudaMallocHost(&Flag, sizeof(int)));
  *Flag = 0;
  await<<<3, 32>>>(Flag, Seen);
  std::this_thread::sleep_for(std::chrono::milliseconds(1500));
  *Flag = 42;
  EQUAL(fetch(Seen), 42);

  *Flag = 0;
  await<<<3, 32>>>(Flag, Seen);
  EQUAL(cudaDeviceSynchronize(), cudaErrorLaunchTimeout);
}

int main() {
  testCooperative();
  testClusters();
  testWaitingForTheHost();
}
