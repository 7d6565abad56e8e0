//===- ModuleTest.cpp - Modules, libraries, linking and launches ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fixture.h"

using ModuleTest = DriverTest;

TEST_F(ModuleTest, LaunchesInEachSpelling) {
  struct {
    uint8_t Term;
    CUdeviceptr At;
    uint32_t Factor;
  } Packed = {1, Data, 2};
  size_t Size = sizeof(Packed);
  void *Extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &Packed,
                   CU_LAUNCH_PARAM_BUFFER_SIZE, &Size, CU_LAUNCH_PARAM_END};
  OK(cuLaunchKernel(Affine, 1, 1, 1, Threads, 1, 1, 0, nullptr, nullptr,
                    Extra));
  CUlaunchConfig Config = {1, 1, 1, Threads, 1, 1};
  OK(cuLaunchKernelEx(&Config, Affine, nullptr, Extra));
  OK(cuFuncSetBlockShape(Affine, Threads, 1, 1));
  OK(cuParamSetv(Affine, 0, &Packed, 16));
  OK(cuParamSeti(Affine, 16, 10));
  OK(cuParamSetSize(Affine, 20));
  OK(cuLaunchGrid(Affine, 1, 1));

  Size = 19;
  FAILS(cuLaunchKernelEx(&Config, Affine, nullptr, Extra), INVALID_VALUE);
  FAILS(launch(Affine), INVALID_VALUE);
  CUlaunchAttribute Together = {CU_LAUNCH_ATTRIBUTE_COOPERATIVE};
  Together.value.cooperative = 1;
  Config.attrs = &Together;
  Config.numAttrs = 1;
  Config.gridDimX = 1 << 24;
  FAILS(cuLaunchKernelEx(&Config, Affine, nullptr, Extra),
        COOPERATIVE_LAUNCH_TOO_LARGE);
  EXPECT_EQ(read(Data), all(71));
}

TEST_F(ModuleTest, HasTheLimitsOfAGPU) {
  CUfunction Tiled = function("tiled");
  auto Get = [&](CUfunction_attribute Which) {
    int Value = -1;
    OK(cuFuncGetAttribute(&Value, Which, Tiled));
    return Value;
  };
  EXPECT_EQ(Get(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK), 128);
  EXPECT_EQ(Get(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES), 4000);
  EXPECT_EQ(Get(CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES), 12);
  EXPECT_EQ(Get(CU_FUNC_ATTRIBUTE_PTX_VERSION), 80);
  FAILS(launch(Tiled, 160), INVALID_VALUE);
  OK(launch(Tiled, 32, nullptr, nullptr, 49152 - 4000));
  FAILS(launch(Tiled, 32, nullptr, nullptr, 49152 - 3999), INVALID_VALUE);
  constexpr auto Dynamic = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
  FAILS(cuFuncSetAttribute(Tiled, Dynamic, 99 << 10), INVALID_VALUE);
  OK(cuFuncSetAttribute(Tiled, Dynamic, 60000));
  OK(launch(Tiled, 32, nullptr, nullptr, 60000));

  int Blocks, Block;
  OK(cuOccupancyMaxActiveBlocksPerMultiprocessor(&Blocks, Tiled, 128, 0));
  EXPECT_EQ(Blocks, 12);
  OK(cuOccupancyMaxActiveBlocksPerMultiprocessor(&Blocks, Tiled, 128, 28000));
  EXPECT_EQ(Blocks, 3);
  OK(cuOccupancyMaxPotentialBlockSize(&Blocks, &Block, Affine, nullptr, 0, 0));
  EXPECT_EQ(Block, 768);
}

TEST_F(ModuleTest, ALibraryHasVariablesInEachContext) {
  CUlibrary Library;
  CUkernel Bump;
  OK(cuLibraryLoadData(&Library, Sample.c_str(), nullptr, nullptr, 0, nullptr,
                       nullptr, 0));
  FAILS(cuLibraryGetKernel(&Bump, Library, "absent"), NOT_FOUND);
  OK(cuLibraryGetKernel(&Bump, Library, "bump"));
  auto CountAfter = [&](unsigned Block) {
    CUdeviceptr Count;
    OK(launch(reinterpret_cast<CUfunction>(Bump), Block));
    OK(cuLibraryGetGlobal(&Count, nullptr, Library, "count"));
    return read(Count, 1)[0];
  };
  EXPECT_EQ(CountAfter(2), 42U);
  CUstream OfFirst = stream(CU_STREAM_DEFAULT);
  CUcontext Other;
  OK(cuCtxCreate(&Other, 0, 0));
  // The stream decides where a kernel runs.
  OK(launch(reinterpret_cast<CUfunction>(Bump), 10, OfFirst));
  EXPECT_EQ(CountAfter(5), 45U);
  OK(cuCtxDestroy(Other));
  EXPECT_EQ(CountAfter(1), 53U);
  FAILS(cuLibraryGetManaged(nullptr, nullptr, Library, "count"), NOT_FOUND);
  OK(cuLibraryUnload(Library));
  FAILS(launch(reinterpret_cast<CUfunction>(Bump)), INVALID_HANDLE);
}

TEST_F(ModuleTest, LinksAndLogs) {
  std::string Caller = Preamble + R"(
    .extern .func (.param .b32 r) answer();
    .visible .global .attribute(.managed) .u32 result;
    .visible .entry ask() {
      .param .b32 r; .reg .b32 %x;
      call (r), answer; ld.param.b32 %x, [r]; st.global.u32 [result], %x;
    })";
  std::string Callee =
      Preamble +
      ".visible .func (.param .b32 r) answer() { st.param.b32 [r], 42; }";
  char Log[200];
  CUjit_option Names[] = {CU_JIT_ERROR_LOG_BUFFER,
                          CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *Values[] = {Log, std::bit_cast<void *>(sizeof(Log))};
  CUlinkState Link;
  OK(cuLinkCreate(2, Names, Values, &Link));
  for (std::string *Unit : {&Caller, &Callee})
    OK(cuLinkAddData(Link, CU_JIT_INPUT_PTX, Unit->data(), Unit->size() + 1,
                     "unit", 0, nullptr, nullptr));
  void *Image;
  OK(cuLinkComplete(Link, &Image, nullptr));
  OK(cuModuleLoadData(&Module, Image));
  OK(cuLinkDestroy(Link));
  CUdeviceptr Result;
  OK(cuModuleGetGlobal(&Result, nullptr, Module, "result"));
  OK(launch(function("ask")));
  OK(cuCtxSynchronize());
  EXPECT_EQ(*std::bit_cast<uint32_t *>(Result), 42U);

  Values[1] = std::bit_cast<void *>(sizeof(Log));
  FAILS(cuModuleLoadDataEx(&Module, (Preamble + "nonsense").c_str(), 2, Names,
                           Values),
        INVALID_PTX);
  EXPECT_NE(strstr(Log, ":4:1: error"), nullptr) << Log;
  FAILS(cuModuleLoad(&Module, "/absent.ptx"), FILE_NOT_FOUND);
}

TEST_F(ModuleTest, ARefusedKernelLeavesTheOthers) {
  OK(cuModuleLoadData(
      &Module, (Sample + ".entry counted() { .reg .b32 %r; mov.u32 %r, %pm0; "
                         "st.global.u32 [count], %r; }")
                   .c_str()));
  testing::internal::CaptureStderr();
  FAILS(launch(function("counted")), NOT_SUPPORTED);
  EXPECT_NE(testing::internal::GetCapturedStderr().find("%pm0"),
            std::string::npos);
  OK(launch(function("bump")));
  OK(cuCtxSynchronize());
}

using HeapTest = DriverTest;

TEST_F(HeapTest, GrowsUntilItIsUsed) {
  OK(cuModuleLoadData(&Module, (Preamble + R"(
    .extern .func (.param .b64 r) malloc(.param .b64 n);
    .entry take(.param .u64 out) {
      .param .b64 r, n; .reg .b64 %p, %out;
      st.param.b64 [n], 12000000; call (r), malloc, (n);
      ld.param.b64 %p, [r]; ld.param.u64 %out, [out]; st.global.u64 [%out], %p;
    })")
                                   .c_str()));
  CUfunction Take = function("take");
  OK(cuCtxSetLimit(CU_LIMIT_MALLOC_HEAP_SIZE, 16 << 20));
  void *Arguments[] = {&Data};
  OK(launch(Take, 1, nullptr, Arguments));
  EXPECT_NE(read(Data, 2), Words(2));
  OK(launch(Take, 1, nullptr, Arguments));
  EXPECT_EQ(read(Data, 2), Words(2));
  FAILS(cuCtxSetLimit(CU_LIMIT_MALLOC_HEAP_SIZE, 32 << 20), INVALID_VALUE);
}
