//===- GraphTest.cpp - Graphs, by capture and by hand ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fixture.h"
#include <fstream>

using GraphTest = DriverTest;

TEST_F(GraphTest, CapturesAForkAndAJoin) {
  CUstream Main = stream(), Side = stream();
  CUevent Fork = event(), Join = event();
  auto Work = [&](uint32_t Factor) {
    OK(affine(Data, 1, 1, Main));
    OK(cuEventRecord(Fork, Main));
    OK(cuStreamWaitEvent(Side, Fork, 0));
    OK(affine(Data, Factor, 0, Side));
    OK(cuEventRecord(Join, Side));
    OK(launch(function("bump"), 1, Main));
    OK(cuStreamWaitEvent(Main, Join, 0));
    OK(affine(Data, 1, 3, Main));
  };
  CUgraph Graph = capture(Main, [&] { Work(2); });
  size_t Edges = 0;
  OK(cuGraphGetEdges(Graph, nullptr, nullptr, nullptr, &Edges));
  EXPECT_EQ(Edges, 4U);
  CUgraphExec Exec = instantiate(Graph);
  OK(cuGraphDestroy(Graph));
  EXPECT_EQ(read(Data), all(1));
  OK(cuGraphLaunch(Exec, nullptr));
  EXPECT_EQ(read(Data), all(7));

  CUgraphExecUpdateResultInfo Outcome;
  FAILS(cuGraphExecUpdate(Exec, capture(Main, [] {}), &Outcome),
        GRAPH_EXEC_UPDATE_FAILURE);
  EXPECT_EQ(Outcome.result, CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED);
  OK(cuGraphExecUpdate(Exec, capture(Main, [&] { Work(10); }), &Outcome));
  {
    // The second launch waits for the first, though in another stream.
    Gate Held(Main);
    OK(affine(Data, 0, 0, Main));
    OK(cuGraphLaunch(Exec, Main));
    OK(cuGraphLaunch(Exec, Side));
  }
  OK(cuStreamSynchronize(Side));
  EXPECT_EQ(read(Data), all(143));
}

TEST_F(GraphTest, AMistakeSpoilsACapture) {
  CUstream Main = stream(CU_STREAM_DEFAULT), Side = stream();
  CUevent Fork = event();
  auto EndAfter = [&](const std::function<void()> &Mistake) {
    OK(cuStreamBeginCapture(Main, CU_STREAM_CAPTURE_MODE_GLOBAL));
    Mistake();
    CUgraph Graph;
    CUresult Result = cuStreamEndCapture(Main, &Graph);
    EXPECT_EQ(Graph, nullptr);
    return Result;
  };
  CUdeviceptr More;
  for (const std::function<void()> &Mistake :
       std::vector<std::function<void()>>{
           [&] {
             FAILS(cuStreamSynchronize(Main), STREAM_CAPTURE_UNSUPPORTED);
           },
           [&] { FAILS(cuMemAlloc(&More, 4), STREAM_CAPTURE_UNSUPPORTED); },
           [&] { FAILS(affine(Data, 2, 0), STREAM_CAPTURE_IMPLICIT); }})
    FAILS(EndAfter(Mistake), STREAM_CAPTURE_INVALIDATED);
  auto LeaveAFork = [&] {
    OK(cuEventRecord(Fork, Main));
    OK(cuStreamWaitEvent(Side, Fork, 0));
    OK(affine(Data, 2, 0, Side));
  };
  FAILS(EndAfter(LeaveAFork), STREAM_CAPTURE_UNJOINED);
  OK(affine(Data, 1, 1, Side));
  OK(cuCtxSynchronize());
  EXPECT_EQ(read(Data), all(2));
}

TEST_F(GraphTest, RunsNodesInTheOrderOfTheirEdges) {
  CUgraph Graph, Outer;
  OK(cuGraphCreate(&Graph, 0));
  uint8_t Term = 1;
  uint32_t Factor = 2;
  void *Arguments[] = {&Term, &Data, &Factor};
  CUDA_KERNEL_NODE_PARAMS Launch = {Affine, 1, 1, 1,        Threads,
                                    1,      1, 0, Arguments};
  CUDA_MEMSET_NODE_PARAMS Fill = {Data, 0, 5, 4, Threads, 1};
  CUgraphNode Kernel, Filler, Child;
  OK(cuGraphAddKernelNode(&Kernel, Graph, nullptr, 0, &Launch));
  OK(cuGraphAddMemsetNode(&Filler, Graph, nullptr, 0, &Fill, Context));
  CUgraphNode From[] = {Filler, Kernel}, To[] = {Kernel, Kernel};
  FAILS(cuGraphAddDependencies(Graph, From, To, nullptr, 2), INVALID_VALUE);
  OK(cuGraphAddDependencies(Graph, From, To, nullptr, 1));
  Factor = 3;
  CUgraphExec Exec = instantiate(Graph);
  OK(cuGraphLaunch(Exec, nullptr));
  EXPECT_EQ(read(Data), all(11));

  OK(cuGraphExecKernelNodeSetParams(Exec, Kernel, &Launch));
  OK(cuGraphNodeSetEnabled(Exec, Filler, false));
  OK(cuGraphLaunch(Exec, nullptr));
  EXPECT_EQ(read(Data), all(34));
  CUstream S = stream();
  CUgraph Captured = capture(S, [&] { OK(cuGraphLaunch(Exec, S)); });
  OK(cuGraphLaunch(instantiate(Captured), nullptr));
  EXPECT_EQ(read(Data), all(103));
  OK(cuGraphKernelNodeGetParams(Kernel, &Launch));
  EXPECT_EQ(*static_cast<uint32_t *>(Launch.kernelParams[2]), 2U);
  FAILS(cuGraphMemsetNodeGetParams(Kernel, &Fill), INVALID_VALUE);

  OK(cuGraphCreate(&Outer, 0));
  OK(cuGraphAddChildGraphNode(&Child, Outer, nullptr, 0, Graph));
  OK(cuGraphAddDependencies(Graph, &Kernel, &Filler, nullptr, 1));
  FAILS(cuGraphInstantiate(&Exec, Graph, 0), INVALID_VALUE);
  Exec = instantiate(Outer);
  FAILS(cuGraphExecChildGraphNodeSetParams(Exec, Child, Graph), INVALID_VALUE);
  OK(cuGraphLaunch(Exec, nullptr));
  EXPECT_EQ(read(Data), all(11));
}

TEST_F(GraphTest, OwnsItsMemory) {
  CUstream S = stream();
  CUdeviceptr Scratch, Result;
  CUgraph Graph = capture(S, [&] {
    OK(cuMemAllocAsync(&Scratch, Bytes, S));
    OK(cuMemAllocAsync(&Result, Bytes, S));
    OK(cuMemcpyDtoDAsync(Scratch, Data, Bytes, S));
    OK(affine(Scratch, 4, 4, S));
    OK(cuMemcpyDtoDAsync(Result, Scratch, Bytes, S));
    OK(cuMemFreeAsync(Scratch, S));
  });
  CUgraphNode Again;
  FAILS(cuGraphAddMemFreeNode(&Again, Graph, nullptr, 0, Scratch),
        INVALID_VALUE);
  OK(cuGraphExecDestroy(instantiate(Graph)));
  CUgraphExec Exec = instantiate(Graph), Second;
  FAILS(cuGraphInstantiate(&Second, Graph, 0), INVALID_VALUE);
  OK(cuGraphLaunch(Exec, nullptr));
  FAILS(cuGraphLaunch(Exec, nullptr), INVALID_VALUE);
  OK(cuMemFree(Result));
  OK(cuGraphLaunch(Exec, nullptr));
  OK(cuGraphExecDestroy(Exec));
  OK(cuGraphDestroy(Graph));
  EXPECT_EQ(read(Result), all(8));
  OK(cuMemFree(Result));
}

TEST_F(GraphTest, KeepsAUserObjectUntilItsLastLaunchEnds) {
  static std::atomic<bool> IsDestroyed, WasAliveInLaunch;
  IsDestroyed = WasAliveInLaunch = false;
  CUhostFn Destroy = [](void *) {
    IsDestroyed = true;
    IsDestroyed.notify_all();
  };
  CUuserObject Object = nullptr;
  FAILS(cuUserObjectCreate(&Object, nullptr, Destroy, 1, 0), INVALID_VALUE);
  OK(cuUserObjectCreate(&Object, nullptr, Destroy, 1,
                        CU_USER_OBJECT_NO_DESTRUCTOR_SYNC));
  CUstream S = stream();
  CUgraph Graph = capture(S, [&] {
    OK(cuLaunchHostFunc(
        S, [](void *) { WasAliveInLaunch = !IsDestroyed; }, nullptr));
  });
  OK(cuUserObjectRetain(Object, 1));
  FAILS(cuGraphRetainUserObject(Graph, Object, 3, CU_GRAPH_USER_OBJECT_MOVE),
        INVALID_VALUE);
  OK(cuGraphRetainUserObject(Graph, Object, 2, CU_GRAPH_USER_OBJECT_MOVE));
  FAILS(cuUserObjectRelease(Object, 1), INVALID_VALUE);
  CUgraphExec Exec = instantiate(Graph);
  OK(cuGraphReleaseUserObject(Graph, Object, 2));
  FAILS(cuGraphReleaseUserObject(Graph, Object, 1), INVALID_VALUE);
  {
    Gate Held(S);
    OK(cuGraphLaunch(Exec, S));
    OK(cuGraphExecDestroy(Exec));
    EXPECT_EQ(read(Data), all(1));
  }
  EXPECT_TRUE(WasAliveInLaunch);
  IsDestroyed.wait(false);
  FAILS(cuUserObjectRetain(Object, 1), INVALID_VALUE);
}

TEST_F(GraphTest, ACopyThatWaitsCannotBeCaptured) {
  CUresult (*Download)(void *, CUdeviceptr, size_t) = nullptr;
  OK(cuGetProcAddress("cuMemcpyDtoH", reinterpret_cast<void **>(&Download),
                      CUDA_VERSION,
                      CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM, nullptr));
  OK(cuStreamBeginCapture(CU_STREAM_PER_THREAD, CU_STREAM_CAPTURE_MODE_GLOBAL));
  uint32_t Word;
  FAILS(Download(&Word, Data, 4), STREAM_CAPTURE_UNSUPPORTED);
  CUgraph Graph;
  FAILS(cuStreamEndCapture(CU_STREAM_PER_THREAD, &Graph),
        STREAM_CAPTURE_INVALIDATED);
}

TEST_F(GraphTest, ACapturedEventKeepsNoMemory) {
  CUstream S = stream();
  CUdeviceptr Scratch;
  OK(cuGraphDestroy(capture(S, [&] {
    OK(cuMemAllocAsync(&Scratch, Bytes, S));
    OK(cuEventRecord(event(), S));
  })));
  FAILS(cuMemGetAddressRange(nullptr, nullptr, Scratch), NOT_FOUND);
}

TEST_F(GraphTest, KeepsTheAttributesOfKernels) {
  CUstream S = stream();
  CUgraph Graph = capture(S, [&] {
    CUlaunchAttribute Urgent = {.id = CU_LAUNCH_ATTRIBUTE_PRIORITY,
                                .value = {.priority = -3}};
    CUlaunchConfig Config = {1, 1, 1, 1, 1, 1, 0, S, &Urgent, 1};
    OK(cuLaunchKernelEx(&Config, function("bump"), nullptr, nullptr));
    OK(launch(function("bump"), 1, S));
    OK(cuMemsetD32Async(Data, 0, 1, S));
  });
  auto PriorityOf = [](CUgraphNode N) {
    CUkernelNodeAttrValue Value = {.priority = 1};
    OK(cuGraphKernelNodeGetAttribute(N, CU_LAUNCH_ATTRIBUTE_PRIORITY, &Value));
    return Value.priority;
  };
  CUgraphNode Nodes[3], Copy;
  size_t Count = 3;
  OK(cuGraphGetNodes(Graph, Nodes, &Count));
  EXPECT_EQ(PriorityOf(Nodes[1]), 0);
  OK(cuGraphKernelNodeCopyAttributes(Nodes[1], Nodes[0]));
  OK(cuGraphClone(&Graph, Graph));
  OK(cuGraphNodeFindInClone(&Copy, Nodes[1], Graph));
  EXPECT_EQ(PriorityOf(Copy), -3);

  CUkernelNodeAttrValue One = {.priority = 1};
  OK(cuGraphKernelNodeSetAttribute(Copy, CU_LAUNCH_ATTRIBUTE_PRIORITY, &One));
  EXPECT_EQ(PriorityOf(Copy), 1);
  FAILS(cuGraphKernelNodeSetAttribute(
            Copy, CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE, &One),
        NOT_SUPPORTED);
  FAILS(cuGraphKernelNodeSetAttribute(Nodes[2], CU_LAUNCH_ATTRIBUTE_PRIORITY,
                                      &One),
        INVALID_VALUE);
}

TEST_F(GraphTest, IsDrawnForGraphviz) {
  CUstream S = stream();
  CUgraph Inner = capture(S, [&] { OK(affine(Data, 2, 0, S)); });
  uint32_t Word;
  CUgraph Graph = capture(S, [&] {
    OK(cuGraphLaunch(instantiate(Inner), S));
    OK(cuMemcpyDtoHAsync(&Word, Data, 4, S));
  });
  std::string Path = testing::TempDir() + std::to_string(getpid()) + ".dot";
  OK(cuGraphDebugDotPrint(Graph, Path.c_str(),
                          CU_GRAPH_DEBUG_DOT_FLAGS_KERNEL_NODE_PARAMS));
  std::string Text;
  std::getline(std::ifstream(Path), Text, '\0');
  std::remove(Path.c_str());
  EXPECT_EQ(Text, R"(digraph {
subgraph cluster_0 {
label="";
graph_0_node_0 [label="0: GRAPH"];
graph_0_node_1 [label="1: MEMCPY\nDtoH"];
subgraph cluster_1 {
label="node 0";
graph_1_node_0 [label="0: KERNEL\naffine\n<<<(1,1,1), (64,1,1), 0>>>"];
}
graph_0_node_0 -> graph_0_node_1;
}
}
)");
  FAILS(cuGraphDebugDotPrint(Graph, "/dev/full", 0), OPERATING_SYSTEM);
}
