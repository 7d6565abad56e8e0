// Graphs, by capture and by hand.
//
// REQUIRES: device
// RUN: ptx-cc %s -o %t
// RUN: ptx-exec %{device} %t %t.dot
// RUN: FileCheck %s --input-file=%t.dot
// CHECK: KERNEL\n{{.*}}scale{{.*}}priority -3

#include "Inputs/expect.h"
#include <future>

constexpr int N = 64;
constexpr size_t Bytes = N * sizeof(int);

__device__ int Offset;

__global__ void scale(int *Data, int Factor) {
  Data[threadIdx.x] = Data[threadIdx.x] * Factor + Offset + threadIdx.x;
}

static cudaStream_t Stream;
static int *Data, *Host;

static void expectRun(cudaGraphExec_t Exec, int Base) {
  OK(cudaGraphLaunch(Exec, Stream));
  OK(cudaStreamSynchronize(Stream));
  for (int I = 0; I < N; ++I)
    EQUAL(Host[I], Base + I);
}

static cudaGraph_t capture(int Factor) {
  cudaGraph_t Graph;
  cudaStreamCaptureStatus Status;
  OK(cudaStreamBeginCapture(Stream, cudaStreamCaptureModeGlobal));
  OK(cudaMemsetAsync(Data, 1, Bytes, Stream));
  scale<<<1, N, 0, Stream>>>(Data, Factor);
  OK(cudaMemcpyAsync(Host, Data, Bytes, cudaMemcpyDeviceToHost, Stream));
  OK(cudaStreamGetCaptureInfo(Stream, &Status));
  EQUAL(Status, cudaStreamCaptureStatusActive);
  OK(cudaStreamEndCapture(Stream, &Graph));
  return Graph;
}

static void testCapture() {
  cudaGraph_t Graph = capture(2);
  cudaGraphExec_t Exec;
  OK(cudaGraphInstantiate(&Exec, Graph));
  expectRun(Exec, 0x02020202);

  cudaGraphExecUpdateResultInfo Update;
  OK(cudaGraphExecUpdate(Exec, capture(3), &Update));
  expectRun(Exec, 0x03030303);

  // A captured kernel is known by its address on the host.
  cudaGraphNode_t Root, Next;
  cudaKernelNodeParams Kernel;
  size_t Count = 1;
  OK(cudaGraphGetRootNodes(Graph, &Root, &Count));
  OK(cudaGraphNodeGetDependentNodes(Root, &Next, nullptr, &Count));
  OK(cudaGraphKernelNodeGetParams(Next, &Kernel));
  EXPECT(Kernel.func == (void *)scale && Kernel.blockDim.x == N);
  EQUAL(*static_cast<int *>(Kernel.kernelParams[1]), 2);
  OK(cudaGraphExecDestroy(Exec));
  OK(cudaGraphDestroy(Graph));
}

static void testByHand() {
  cudaGraph_t Graph;
  cudaGraphNode_t First[2], Run, Copy, Notify;
  int Factor = 5, Thousand = 1000, Calls = 0;
  void *Arguments[] = {&Data, &Factor};
  cudaMemsetParams Fill = {Data, 0, 300, sizeof(int), N, 1};
  cudaKernelNodeParams Kernel = {(void *)scale, 1, N, 0, Arguments};
  cudaHostNodeParams Count = {[](void *To) { ++*(int *)To; }, &Calls};
  OK(cudaGraphCreate(&Graph, 0));
  OK(cudaGraphAddMemsetNode(&First[0], Graph, nullptr, 0, &Fill));
  OK(cudaGraphAddMemcpyNodeToSymbol(&First[1], Graph, nullptr, 0, Offset,
                                    &Thousand, 4, 0, cudaMemcpyHostToDevice));
  OK(cudaGraphAddKernelNode(&Run, Graph, First, 2, &Kernel));
  OK(cudaGraphAddMemcpyNode1D(&Copy, Graph, &Run, 1, Host, Data, Bytes,
                              cudaMemcpyDeviceToHost));
  OK(cudaGraphAddHostNode(&Notify, Graph, &Copy, 1, &Count));

  cudaMemcpy3DParms Read;
  OK(cudaGraphMemcpyNodeGetParams(Copy, &Read));
  EXPECT(Read.dstPtr.ptr == Host && Read.srcPtr.ptr == Data);
  EXPECT(Read.extent.width == Bytes && Read.kind == cudaMemcpyDeviceToHost);

  cudaGraphExec_t Exec;
  Factor = 7;
  OK(cudaGraphInstantiate(&Exec, Graph, nullptr, nullptr, 0));
  expectRun(Exec, 2500);
  OK(cudaGraphExecKernelNodeSetParams(Exec, Run, &Kernel));
  expectRun(Exec, 3100);
  Fill.value = 2;
  OK(cudaGraphExecMemsetNodeSetParams(Exec, First[0], &Fill));
  OK(cudaGraphExecMemcpyNodeSetParamsToSymbol(Exec, First[1], Offset, &Factor,
                                              4, 0, cudaMemcpyHostToDevice));
  expectRun(Exec, 21);
  EQUAL(Calls, 3);

  Kernel.func = &Calls;
  FAILS(cudaGraphKernelNodeSetParams(Run, &Kernel),
        cudaErrorInvalidDeviceFunction);
}

static void testAnyType() {
  cudaGraph_t Graph;
  cudaGraphNode_t Last = nullptr;
  OK(cudaGraphCreate(&Graph, 0));
  auto Append = [&](cudaGraphNodeParams &Params) {
    cudaGraphNode_t Before = Last;
    OK(cudaGraphAddNode(&Last, Graph, &Before, nullptr, !!Before, &Params));
  };

  cudaGraphNodeParams Allocate = {cudaGraphNodeTypeMemAlloc};
  Allocate.alloc.poolProps.allocType = cudaMemAllocationTypePinned;
  Allocate.alloc.poolProps.location.type = cudaMemLocationTypeDevice;
  Allocate.alloc.bytesize = Bytes;
  Append(Allocate);
  void *Scratch = Allocate.alloc.dptr;

  cudaGraphNodeParams Fill = {cudaGraphNodeTypeMemset};
  Fill.memset = {Scratch, 0, 11, sizeof(int), N, 1};
  Append(Fill);

  int Factor = 3;
  void *Arguments[] = {&Scratch, &Factor};
  cudaGraphNodeParams Run = {cudaGraphNodeTypeKernel};
  Run.kernel = {(void *)scale, 1, N, 0, Arguments};
  Append(Run);

  cudaGraphNodeParams Copy = {cudaGraphNodeTypeMemcpy};
  Copy.memcpy.copyParams.srcPtr = make_cudaPitchedPtr(Scratch, Bytes, N, 1);
  Copy.memcpy.copyParams.dstPtr = make_cudaPitchedPtr(Host, Bytes, N, 1);
  Copy.memcpy.copyParams.extent = make_cudaExtent(Bytes, 1, 1);
  Copy.memcpy.copyParams.kind = cudaMemcpyDefault;
  Append(Copy);

  cudaGraphNodeParams Free = {cudaGraphNodeTypeMemFree};
  Free.free.dptr = Scratch;
  Append(Free);

  cudaGraphExec_t Exec;
  cudaGraphInstantiateParams How = {};
  OK(cudaGraphInstantiateWithParams(&Exec, Graph, &How));
  expectRun(Exec, 40);
}

/// An executable graph keeps what its graph owned.
static void testUserObjects() {
  // This ends the wait when it is destroyed.
  auto *Owned = new std::promise<void>;
  std::future<void> Gone = Owned->get_future();
  cudaUserObject_t Object;
  cudaGraph_t Graph = capture(1);
  cudaGraphExec_t Exec;
  OK(cudaUserObjectCreate(&Object, Owned, 1, cudaUserObjectNoDestructorSync));
  OK(cudaUserObjectRetain(Object, 2));
  OK(cudaGraphRetainUserObject(Graph, Object, 2, cudaGraphUserObjectMove));
  OK(cudaUserObjectRelease(Object));
  OK(cudaGraphReleaseUserObject(Graph, Object));
  OK(cudaGraphInstantiate(&Exec, Graph));
  OK(cudaGraphDestroy(Graph));
  EXPECT(Gone.wait_for(std::chrono::milliseconds(20)) ==
         std::future_status::timeout);
  OK(cudaGraphExecDestroy(Exec));
  EXPECT(Gone.wait_for(std::chrono::minutes(1)) == std::future_status::ready);
}

static void testAttributes(const char *DotPath) {
  cudaGraph_t Graph;
  cudaGraphNode_t From, To;
  int Factor = 1;
  void *Arguments[] = {&Data, &Factor};
  cudaKernelNodeParams Kernel = {(void *)scale, 1, N, 0, Arguments};
  OK(cudaGraphCreate(&Graph, 0));
  OK(cudaGraphAddKernelNode(&From, Graph, nullptr, 0, &Kernel));
  OK(cudaGraphAddKernelNode(&To, Graph, nullptr, 0, &Kernel));
  cudaKernelNodeAttrValue Given = {}, Got = {};
  Given.priority = -3;
  OK(cudaGraphKernelNodeSetAttribute(From, cudaKernelNodeAttributePriority,
                                     &Given));
  OK(cudaGraphKernelNodeCopyAttributes(To, From));
  OK(cudaGraphKernelNodeGetAttribute(To, cudaKernelNodeAttributePriority,
                                     &Got));
  EQUAL(Got.priority, -3);
  OK(cudaGraphDebugDotPrint(Graph, DotPath, cudaGraphDebugDotFlagsVerbose));
  OK(cudaCtxResetPersistingL2Cache());
}

int main(int, char **Arguments) {
  OK(cudaStreamCreate(&Stream));
  OK(cudaMalloc(&Data, Bytes));
  OK(cudaMallocHost(&Host, Bytes));
  testCapture();
  testByHand();
  testAnyType();
  testUserObjects();
  testAttributes(Arguments[1]);
}
