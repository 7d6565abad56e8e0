//===- Fixture.h - A context with a small module ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TEST_CUDA_DRIVER_FIXTURE_H
#define PTX2SPV_TEST_CUDA_DRIVER_FIXTURE_H

#include <algorithm>
#include <atomic>
#include <cuda.h>
#include <functional>
#include <gtest/gtest.h>
#include <numeric>

#define OK(CALL) EXPECT_EQ(CALL, CUDA_SUCCESS)
#define FAILS(CALL, WHY) EXPECT_EQ(CALL, CUDA_ERROR_##WHY)

using Words = std::vector<uint32_t>;

inline const std::string Preamble =
    ".version 8.0\n.target sm_80\n.address_size 64\n";

inline const std::string Sample = Preamble + R"(
.visible .global .u32 count = 40;
.visible .const .u32 table[3] = {7, 8, 9};

// data[i] = data[i] * factor + term
.entry affine(.param .u8 term, .param .u64 data, .param .u32 factor) {
  .reg .b64 %at; .reg .b32 %i, %x, %factor, %term;
  ld.param.u64 %at, [data]; ld.param.u32 %factor, [factor];
  ld.param.u8 %term, [term];
  mov.u32 %i, %tid.x; mad.wide.u32 %at, %i, 4, %at;
  ld.global.u32 %x, [%at]; mad.lo.u32 %x, %x, %factor, %term;
  st.global.u32 [%at], %x;
}
.entry bump() { red.global.add.u32 [count], 1; }
.entry stop() { trap; }
.entry tiled() .maxntid 128 {
  .shared .align 4 .b8 tile[4000]; .reg .b32 %x;
  st.volatile.shared.u32 [tile], 1;
  mov.u32 %x, %tid.x; shfl.sync.idx.b32 %x, %x, 0, 31, -1;
  st.global.u32 [count], %x;
}
)";

/// Holds a stream up until it is opened.
class Gate {
public:
  explicit Gate(CUstream Stream) : Stream(Stream) {
    OK(cuLaunchHostFunc(
        Stream,
        [](void *Self) { static_cast<Gate *>(Self)->IsOpen.wait(false); },
        this));
  }
  ~Gate() {
    open();
    OK(cuStreamSynchronize(Stream));
  }
  void open() {
    IsOpen = true;
    IsOpen.notify_all();
  }

private:
  CUstream Stream;
  std::atomic<bool> IsOpen = false;
};

class DriverTest : public testing::Test {
protected:
  static constexpr unsigned Threads = 64, Bytes = 4 * Threads;

  void SetUp() override {
    ASSERT_EQ(cuInit(0), CUDA_SUCCESS);
    ASSERT_EQ(cuCtxCreate(&Context, 0, 0), CUDA_SUCCESS);
    OK(cuModuleLoadData(&Module, Sample.c_str()));
    OK(cuMemAlloc(&Data, Bytes));
    OK(cuMemsetD32(Data, 1, Threads));
    Affine = function("affine");
  }
  void TearDown() override { OK(cuCtxDestroy(Context)); }

  CUfunction function(const char *Name) const {
    CUfunction Result = nullptr;
    OK(cuModuleGetFunction(&Result, Module, Name));
    return Result;
  }
  static CUstream stream(unsigned Flags = CU_STREAM_NON_BLOCKING) {
    CUstream Result = nullptr;
    OK(cuStreamCreate(&Result, Flags));
    return Result;
  }
  static CUevent event(unsigned Flags = 0) {
    CUevent Result = nullptr;
    OK(cuEventCreate(&Result, Flags));
    return Result;
  }
  static CUresult launch(CUfunction F, unsigned Block = 1,
                         CUstream In = nullptr, void **Arguments = nullptr,
                         unsigned Shared = 0) {
    return cuLaunchKernel(F, 1, 1, 1, Block, 1, 1, Shared, In, Arguments,
                          nullptr);
  }
  CUresult affine(CUdeviceptr At, uint32_t Factor, uint8_t Term,
                  CUstream In = nullptr) const {
    void *Arguments[] = {&Term, &At, &Factor};
    return launch(Affine, Threads, In, Arguments);
  }
  static CUgraph capture(CUstream S, const std::function<void()> &Work) {
    CUgraph Graph = nullptr;
    OK(cuStreamBeginCapture(S, CU_STREAM_CAPTURE_MODE_GLOBAL));
    Work();
    OK(cuStreamEndCapture(S, &Graph));
    return Graph;
  }
  static CUgraphExec instantiate(CUgraph Graph, unsigned Flags = 0) {
    CUgraphExec Result = nullptr;
    OK(cuGraphInstantiate(&Result, Graph, Flags));
    return Result;
  }
  static Words read(CUdeviceptr From, size_t Count = Threads) {
    Words Result(Count);
    OK(cuMemcpyDtoH(Result.data(), From, 4 * Count));
    return Result;
  }
  static Words all(uint32_t Value) { return Words(Threads, Value); }
  static int attribute(CUdevice_attribute Which) {
    int Value = -1;
    OK(cuDeviceGetAttribute(&Value, Which, 0));
    return Value;
  }

  CUcontext Context = nullptr;
  CUmodule Module = nullptr;
  CUfunction Affine = nullptr;
  CUdeviceptr Data = 0;
};

#endif // PTX2SPV_TEST_CUDA_DRIVER_FIXTURE_H
