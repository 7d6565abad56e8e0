// The layouts and signatures that are CUDA 12's own.
//
// REQUIRES: device
// RUN: ptx-cc -DCUDART_VERSION=12090 -l:libcudart.so.12 %s -o %t
// RUN: ptx-exec %{device} %t

#include "Inputs/expect.h"

__global__ void add(int *To) { atomicAdd(To, 1); }

static int attribute(cudaDeviceAttr Attribute) {
  int Value;
  OK(cudaDeviceGetAttribute(&Value, Attribute, 0));
  return Value;
}

int main() {
  int Version;
  OK(cudaRuntimeGetVersion(&Version));
  EQUAL(Version, 12090);

  cudaDeviceProp Device;
  OK(cudaGetDeviceProperties(&Device, 0));
  EQUAL(Device.major * 10 + Device.minor, 89);
  EQUAL(Device.clockRate, attribute(cudaDevAttrClockRate));
  EQUAL(Device.multiProcessorCount, attribute(cudaDevAttrMultiProcessorCount));
  EQUAL(Device.memoryPoolsSupported, 1);

  int *Total;
  OK(cudaMallocManaged(&Total, sizeof(int)));
  *Total = 1;
  OK(cudaMemAdvise(Total, 4, cudaMemAdviseSetAccessedBy, cudaCpuDeviceId));
  OK(cudaMemPrefetchAsync(Total, 4, 0));

  struct {
    cudaPointerAttributes Attributes;
    long After = -1;
  } Guarded;
  OK(cudaPointerGetAttributes(&Guarded.Attributes, Total));
  EQUAL(Guarded.Attributes.type, cudaMemoryTypeManaged);
  EQUAL(Guarded.After, -1);

  cudaStream_t Stream;
  cudaStreamCaptureStatus Status;
  cudaGraph_t Graph;
  const cudaGraphNode_t *Leaves;
  size_t Count;
  OK(cudaStreamCreate(&Stream));

  // A batch says which of its copies is wrong.
  int *Pair = zeros<int>(2), Values[] = {7, 8};
  int *Targets[] = {Pair + 1, nullptr}, *Sources[] = {Values, Values + 1};
  size_t Sizes[] = {4, 4}, Failed;
  cudaMemcpyAttributes Hint = {cudaMemcpySrcAccessOrderStream};
  FAILS(cudaMemcpyBatchAsync(Targets, Sources, Sizes, 2, Hint, &Failed, Stream),
        cudaErrorInvalidValue);
  EQUAL(Failed, 1);
  OK(cudaMemcpyBatchAsync(Targets, Sources, Sizes, 1, Hint, &Failed, Stream));
  cudaMemcpy3DBatchOp Box = {{cudaMemcpyOperandTypePointer, {{Values + 1}}},
                             {cudaMemcpyOperandTypePointer, {{Pair}}},
                             {4, 1, 1},
                             cudaMemcpySrcAccessOrderStream};
  OK(cudaMemcpy3DBatchAsync(1, &Box, &Failed, 0, Stream));
  EQUAL(fetch(Pair) * 10 + fetch(Pair + 1), 87);

  OK(cudaStreamBeginCapture(Stream, cudaStreamCaptureModeGlobal));
  add<<<1, 32, 0, Stream>>>(Total);
  OK(cudaStreamGetCaptureInfo(Stream, &Status, 0, &Graph, &Leaves, &Count));
  EQUAL(Count, 1);
  cudaGraphNode_t Kernel = *Leaves, Empty, From, To;
  OK(cudaStreamEndCapture(Stream, &Graph));

  cudaGraphNodeParams Params = {cudaGraphNodeTypeEmpty};
  OK(cudaGraphAddNode(&Empty, Graph, &Kernel, 1, &Params));
  OK(cudaGraphRemoveDependencies(Graph, &Kernel, &Empty, 1));
  OK(cudaGraphAddDependencies(Graph, &Empty, &Kernel, 1));
  OK(cudaGraphGetEdges(Graph, &From, &To, &Count));
  EXPECT(From == Empty && To == Kernel);

  cudaGraphExec_t Exec;
  OK(cudaGraphInstantiate(&Exec, Graph));
  OK(cudaGraphLaunch(Exec, Stream));
  OK(cudaThreadSynchronize());
  EQUAL(*Total, 33);
}
