//===- StreamTest.cpp - Streams, events and host functions ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fixture.h"
#include <thread>

using StreamTest = DriverTest;

TEST_F(StreamTest, OneStreamDoesNotWaitForAnother) {
  CUstream Held = stream(CU_STREAM_DEFAULT), Free = stream(CU_STREAM_DEFAULT);
  CUevent Done = event();
  Gate G(Held);
  OK(affine(Data, 10, 0, Held));
  OK(cuEventRecord(Done, Held));
  OK(affine(Data, 1, 2, Free));
  OK(cuStreamSynchronize(Free));
  OK(cuStreamQuery(Free));
  FAILS(cuStreamQuery(Held), NOT_READY);
  FAILS(cuStreamQuery(nullptr), NOT_READY);
  FAILS(cuEventQuery(Done), NOT_READY);
  G.open();
  OK(cuEventSynchronize(Done));
  OK(cuStreamQuery(Held));
  EXPECT_EQ(read(Data), all(30));
}

TEST_F(StreamTest, TheLegacyStreamOrdersBlockingStreams) {
  CUstream Before = stream(CU_STREAM_DEFAULT), Apart = stream();
  Gate G(Before);
  OK(affine(Data, 2, 0, Before));
  OK(affine(Data, 1, 3));
  OK(affine(Data, 5, 0, CU_STREAM_PER_THREAD));
  OK(affine(Data, 1, 1, Apart));
  OK(cuStreamSynchronize(Apart));
  G.open();
  EXPECT_EQ(read(Data), all(((1 + 1) * 2 + 3) * 5));
}

TEST_F(StreamTest, AnEventIsWhereItWasLastRecorded) {
  CUstream First = stream(), Second = stream();
  CUevent Start = event(), Point = event();
  float Milliseconds = -1;
  FAILS(cuEventElapsedTime(&Milliseconds, Start, Point), INVALID_HANDLE);
  OK(cuEventRecord(Start, First));
  Gate G(First);
  OK(affine(Data, 2, 0, First));
  OK(cuEventRecord(Point, First));
  OK(cuStreamWaitEvent(Second, Point, 0));
  OK(affine(Data, 1, 3, Second));
  OK(cuEventRecord(Point, Second));
  FAILS(cuEventElapsedTime(&Milliseconds, Start, Point), NOT_READY);
  OK(cuStreamDestroy(Second));
  G.open();
  OK(cuCtxSynchronize());
  OK(cuEventElapsedTime(&Milliseconds, Start, Point));
  EXPECT_GT(Milliseconds, 0);
  EXPECT_EQ(read(Data), all(5));
  FAILS(cuStreamQuery(Second), INVALID_HANDLE);
}

TEST_F(StreamTest, AHostFunctionCannotCallTheDriver) {
  CUresult Result = CUDA_SUCCESS;
  OK(cuLaunchHostFunc(
      nullptr,
      [](void *To) { *static_cast<CUresult *>(To) = cuCtxSynchronize(); },
      &Result));
  OK(cuCtxSynchronize());
  FAILS(Result, NOT_PERMITTED);
}

TEST_F(StreamTest, ServesManyThreads) {
  std::vector<std::jthread> Workers;
  for (uint32_t Id = 0; Id < 8; ++Id)
    Workers.emplace_back([this, Id] {
      OK(cuCtxSetCurrent(Context));
      for (unsigned Turn = 0; Turn < 40; ++Turn) {
        CUstream S = Id % 2 ? CU_STREAM_PER_THREAD : stream(Turn % 2);
        CUevent Done = event();
        CUdeviceptr Own;
        OK(cuMemAllocAsync(&Own, Bytes, S));
        OK(cuMemcpyHtoDAsync(Own, all(Id).data(), Bytes, S));
        OK(affine(Own, 3, Turn, S));
        OK(launch(function("bump"), 1, S));
        OK(cuLaunchHostFunc(S, [](void *) {}, nullptr));
        OK(cuEventRecord(Done, S));
        OK(cuEventSynchronize(Done));
        EXPECT_EQ(read(Own), all(3 * Id + Turn));
        OK(Turn % 3 ? cuMemFreeAsync(Own, S) : cuMemFree(Own));
        OK(cuEventDestroy(Done));
        if (S != CU_STREAM_PER_THREAD)
          OK(cuStreamDestroy(S));
      }
    });
  Workers.clear();
  CUdeviceptr Count;
  OK(cuModuleGetGlobal(&Count, nullptr, Module, "count"));
  EXPECT_EQ(read(Count, 1), Words{40 + 8 * 40});
}
