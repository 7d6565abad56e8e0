//===- StreamTest.cpp - Streams, events and host functions ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fixture.h"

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

TEST_F(StreamTest, ABlockingStreamIsBusyWhileTheLegacyStreamIs) {
  CUstream Blocking = stream(CU_STREAM_DEFAULT), Apart = stream();
  Gate G(nullptr);
  FAILS(cuStreamQuery(Blocking), NOT_READY);
  OK(cuStreamQuery(Apart));
  G.open();
  OK(cuStreamSynchronize(Blocking));
  OK(cuStreamQuery(nullptr));
}

TEST_F(StreamTest, APrefetchInTheLegacyStreamOrdersOthers) {
  CUstream First = stream(CU_STREAM_DEFAULT),
           Second = stream(CU_STREAM_DEFAULT);
  CUdeviceptr Managed;
  OK(cuMemAllocManaged(&Managed, Bytes, CU_MEM_ATTACH_GLOBAL));
  Gate G(First);
  OK(affine(Data, 2, 0, First));
  OK(cuMemPrefetchAsync(Managed, Bytes, {CU_MEM_LOCATION_TYPE_HOST}, 0,
                        nullptr));
  FAILS(cuStreamQuery(Second), NOT_READY);
  OK(affine(Data, 1, 3, Second));
  G.open();
  EXPECT_EQ(read(Data), all(5));
}

/// It hangs if any of these waits for the stream that is held.
TEST_F(StreamTest, CleaningUpWaitsForNoOtherStream) {
  CUstream Held = stream(), S = stream();
  CUmodule Talker;
  CUfunction Talk;
  OK(cuModuleLoadData(&Talker, (Preamble + R"(
    .extern .func (.param .b32 r) vprintf(.param .b64 f, .param .b64 a);
    .global .b8 empty[1];
    .entry talk(.param .u32 fails) {
      .param .b64 f, a; .param .b32 r; .reg .b64 %f; .reg .b32 %x; .reg .pred %p;
      cvta.global.u64 %f, empty; st.param.b64 [f], %f; st.param.b64 [a], 0;
      call (r), vprintf, (f, a);
      ld.param.u32 %x, [fails]; setp.ne.u32 %p, %x, 0; @%p trap;
    })")
                                   .c_str()));
  OK(cuModuleGetFunction(&Talk, Talker, "talk"));

  Gate G(Held);
  uint32_t Fails = 0;
  void *Arguments[] = {&Fails};
  OK(launch(Talk, 1, S, Arguments));
  OK(cuModuleUnload(Talker));
  for (unsigned Turn = 0; Turn < 2; ++Turn) {
    OK(affine(Data, 2, 0, S));
    OK(cuStreamSynchronize(S));
  }
  OK(cuStreamDestroy(S));

  CUdeviceptr Pooled;
  OK(cuMemAllocAsync(&Pooled, Bytes, S = stream()));
  OK(cuMemFree(Pooled));
  OK(cuGraphDestroy(capture(S, [&] { OK(cuMemAllocAsync(&Pooled, 4, S)); })));
  EXPECT_EQ(read(Data), all(4));
}
