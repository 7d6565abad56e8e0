//===- TextureTest.cpp - Arrays, textures and surfaces --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fixture.h"
#include <array>
#include <bit>

using Shape = CUDA_ARRAY3D_DESCRIPTOR;

static constexpr CUarray_format Word = CU_AD_FORMAT_UNSIGNED_INT32;
static constexpr unsigned Layered = CUDA_ARRAY3D_LAYERED,
                          Cube = CUDA_ARRAY3D_CUBEMAP,
                          Writable = CUDA_ARRAY3D_SURFACE_LDST;

static const std::string Kernels = Preamble + R"(
.global .texref line;
.global .texref image = {filter_mode = linear, addr_mode_0 = clamp_to_border};
.global .surfref canvas;
.global .b8 ordinary[320];

// Thread i reads layer i / 8 at level i % 8.
.entry levels(.param .u64 texture, .param .u64 out) {
  .reg .b64 %texture, %out; .reg .b32 %i, %layer, %level, %r<4>;
  ld.param.u64 %texture, [texture]; ld.param.u64 %out, [out];
  mov.u32 %i, %tid.x; mad.wide.u32 %out, %i, 4, %out;
  shr.u32 %layer, %i, 3; and.b32 %level, %i, 7; cvt.rn.f32.u32 %level, %level;
  mov.f32 %r0, 0.9;
  tex.level.a2d.v4.u32.f32 {%r0, %r1, %r2, %r3},
      [%texture, {%layer, %r0, %r0, %r0}], %level;
  st.global.u32 [%out], %r0;
}
// out[i] = line[i], and canvas[i] = image at (i, 0.5)
.entry referenced(.param .u64 out) {
  .reg .b64 %out; .reg .b32 %i, %x, %y, %r<4>;
  ld.param.u64 %out, [out];
  mov.u32 %i, %tid.x; mad.wide.u32 %out, %i, 4, %out;
  tex.1d.v4.u32.s32 {%r0, %r1, %r2, %r3}, [line, {%i}];
  st.global.u32 [%out], %r0;
  cvt.rn.f32.u32 %x, %i; mov.f32 %y, 0.5; shl.b32 %i, %i, 2;
  tex.2d.v4.f32.f32 {%r0, %r1, %r2, %r3}, [image, {%x, %y}];
  sust.b.1d.b32.zero [canvas, {%i}], {%r0};
}
)";

static Words counting(size_t Count, uint32_t First = 0) {
  Words Result(Count);
  std::iota(Result.begin(), Result.end(), First);
  return Result;
}

class TextureTest : public DriverTest {
protected:
  void SetUp() override {
    DriverTest::SetUp();
    OK(cuModuleLoadData(&Module, Kernels.c_str()));
  }

  static CUarray array(const Shape &Wanted) {
    CUarray Result = nullptr;
    OK(cuArray3DCreate(&Result, &Wanted));
    return Result;
  }
  static CUresult tryArray(const Shape &Wanted) {
    CUarray Result = nullptr;
    return cuArray3DCreate(&Result, &Wanted);
  }
  static Shape shapeOf(CUarray A) {
    Shape Result = {};
    OK(cuArray3DGetDescriptor(&Result, A));
    return Result;
  }
  static CUarray level(CUmipmappedArray Of, unsigned Index) {
    CUarray Result = nullptr;
    OK(cuMipmappedArrayGetLevel(&Result, Of, Index));
    return Result;
  }
  static CUdeviceptr upload(const Words &From) {
    CUdeviceptr Result = 0;
    OK(cuMemAlloc(&Result, 4 * From.size()));
    OK(cuMemcpyHtoD(Result, From.data(), 4 * From.size()));
    return Result;
  }
  /// A box as large as \p A, whose texels are words, with nothing on its sides.
  static CUDA_MEMCPY3D boxFor(CUarray A) {
    Shape S = shapeOf(A);
    size_t Pitch = 4 * S.Width, Rows = std::max<size_t>(S.Height, 1);
    return {.srcPitch = Pitch,
            .srcHeight = Rows,
            .dstPitch = Pitch,
            .dstHeight = Rows,
            .WidthInBytes = Pitch,
            .Height = Rows,
            .Depth = std::max<size_t>(S.Depth, 1)};
  }
  static void fill(CUarray A, const Words &From) {
    CUDA_MEMCPY3D Box = boxFor(A);
    Box.srcMemoryType = CU_MEMORYTYPE_HOST;
    Box.srcHost = From.data();
    Box.dstMemoryType = CU_MEMORYTYPE_ARRAY;
    Box.dstArray = A;
    OK(cuMemcpy3D(&Box));
  }
  static Words contents(CUarray A) {
    CUDA_MEMCPY3D Box = boxFor(A);
    Words Result(Box.WidthInBytes / 4 * Box.Height * Box.Depth);
    Box.srcMemoryType = CU_MEMORYTYPE_ARRAY;
    Box.srcArray = A;
    Box.dstMemoryType = CU_MEMORYTYPE_HOST;
    Box.dstHost = Result.data();
    OK(cuMemcpy3D(&Box));
    return Result;
  }
  CUtexref reference(const char *Name) const {
    CUtexref Result = nullptr;
    OK(cuModuleGetTexRef(&Result, Module, Name));
    return Result;
  }
  CUresult referenced(CUdeviceptr Out, CUstream In = nullptr) const {
    void *Arguments[] = {&Out};
    return launch(function("referenced"), Threads, In, Arguments);
  }
};

TEST_F(TextureTest, ChecksTheShapesOfArrays) {
  size_t Widest = attribute(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_WIDTH);
  size_t Deepest =
      attribute(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_DEPTH_ALTERNATE);
  EXPECT_EQ(Widest, 131072U);
  for (Shape Valid : {Shape{Widest, 0, 0, Word, 4},
                      {1, 1, Deepest, CU_AD_FORMAT_HALF, 2},
                      {3, 0, 2048, Word, 1, Layered | Writable},
                      {3, 3, 12, CU_AD_FORMAT_SNORM_INT16X2, 2, Layered | Cube},
                      {3, 2, 0, Word, 1, CUDA_ARRAY3D_TEXTURE_GATHER}}) {
    Shape Got = shapeOf(array(Valid));
    EXPECT_EQ(std::tie(Got.Width, Got.Height, Got.Depth, Got.Format, Got.Flags),
              std::tie(Valid.Width, Valid.Height, Valid.Depth, Valid.Format,
                       Valid.Flags));
  }
  for (Shape Invalid : {Shape{0, 1, 0, Word, 1},
                        {Widest + 1, 0, 0, Word, 1},
                        {Widest, 0, 0, Word, 1, Writable},
                        {1, 1, Deepest, Word, 1, Writable},
                        {4, 0, 4, Word, 1},
                        {4, 4, 0, Word, 3},
                        {4, 4, 0, CUarray_format(7), 1},
                        {4, 4, 0, CU_AD_FORMAT_UNORM_INT8X4, 1},
                        {4, 4, 0, Word, 1, Layered},
                        {4, 4, 2049, Word, 1, Layered},
                        {4, 5, 6, Word, 1, Cube},
                        {4, 4, 12, Word, 1, Cube},
                        {4, 4, 8, Word, 1, Layered | Cube},
                        {4, 4, 4, Word, 1, CUDA_ARRAY3D_TEXTURE_GATHER},
                        {4, 4, 0, Word, 1, 0x200}})
    FAILS(tryArray(Invalid), INVALID_VALUE) << Invalid.Width << Invalid.Depth;
  FAILS(tryArray({16384, 16384, 16384, Word, 4}), OUT_OF_MEMORY);

  testing::internal::CaptureStderr();
  for (Shape Refused : {Shape{4, 4, 0, CU_AD_FORMAT_BC7_UNORM, 4},
                        {4, 4, 0, CU_AD_FORMAT_NV12, 3},
                        {4, 4, 0, Word, 1, CUDA_ARRAY3D_SPARSE},
                        {4, 4, 0, Word, 1, CUDA_ARRAY3D_DEFERRED_MAPPING}})
    FAILS(tryArray(Refused), NOT_SUPPORTED);
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "ptx2spv: a block-compressed format is not supported\n"
            "ptx2spv: a video format is not supported\n"
            "ptx2spv: a sparse array is not supported\n"
            "ptx2spv: an array with deferred mapping is not supported\n");

  CUmipmappedArray Chain;
  Shape Volume = {20, 3, 9, Word, 1};
  OK(cuMipmappedArrayCreate(&Chain, &Volume, 99));
  CUarray Second = level(Chain, 2), Absent;
  Shape Got = shapeOf(Second);
  EXPECT_EQ(std::tie(Got.Width, Got.Height, Got.Depth), std::tuple(5U, 1U, 2U));
  EXPECT_EQ(shapeOf(level(Chain, 4)).Width, 1U);
  FAILS(cuMipmappedArrayGetLevel(&Absent, Chain, 5), INVALID_VALUE);
  FAILS(cuArrayDestroy(Second), INVALID_VALUE);
  OK(cuMipmappedArrayDestroy(Chain));
  FAILS(cuArray3DGetDescriptor(&Got, Second), INVALID_HANDLE);
}

TEST_F(TextureTest, CopiesBoxes) {
  CUarray From = array({5, 4, 3, Word, 1}), To = array({3, 2, 2, Word, 1});
  fill(From, counting(60));
  fill(To, Words(12));
  CUDA_MEMCPY3D Box = {.srcXInBytes = 12,
                       .srcY = 2,
                       .srcZ = 1,
                       .srcMemoryType = CU_MEMORYTYPE_ARRAY,
                       .srcArray = From,
                       .dstXInBytes = 4,
                       .dstY = 1,
                       .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                       .dstArray = To,
                       .WidthInBytes = 8,
                       .Height = 1,
                       .Depth = 2};
  CUstream S = stream();
  CUgraphExec Graph =
      instantiate(capture(S, [&] { OK(cuMemcpy3DAsync(&Box, S)); }));
  EXPECT_EQ(contents(To), Words(12));
  OK(cuGraphLaunch(Graph, S));
  OK(cuStreamSynchronize(S));
  EXPECT_EQ(contents(To), Words({0, 0, 0, 0, 33, 34, 0, 0, 0, 0, 53, 54}));

  // The padding of a row, and the next row, are not in the array.
  using Member = size_t CUDA_MEMCPY3D::*;
  for (auto [Field, Value] :
       {std::pair<Member, size_t>{&CUDA_MEMCPY3D::srcXInBytes, 16},
        {&CUDA_MEMCPY3D::srcXInBytes, 2},
        {&CUDA_MEMCPY3D::dstY, 2},
        {&CUDA_MEMCPY3D::dstZ, 1},
        {&CUDA_MEMCPY3D::srcZ, SIZE_MAX},
        {&CUDA_MEMCPY3D::srcLOD, 1}}) {
    CUDA_MEMCPY3D Bad = Box;
    Bad.*Field = Value;
    FAILS(cuMemcpy3D(&Bad), INVALID_VALUE) << Value;
  }

  // A batch counts in texels.
  CUDA_MEMCPY3D_BATCH_OP Op = {
      {CU_MEMCPY_OPERAND_TYPE_ARRAY, {.array = {From, {1, 2, 1}}}},
      {CU_MEMCPY_OPERAND_TYPE_POINTER, {.ptr = {Data, 3}}},
      {2, 2, 2},
      CU_MEMCPY_SRC_ACCESS_ORDER_STREAM};
  OK(cuMemcpy3DBatchAsync(1, &Op, 0, S));
  OK(cuStreamSynchronize(S));
  EXPECT_EQ(read(Data, 12),
            Words({31, 32, 1, 36, 37, 1, 51, 52, 1, 56, 57, 1}));
  Op.dst = {CU_MEMCPY_OPERAND_TYPE_ARRAY,
            {.array = {array({9, 9, 9, Word, 2})}}};
  FAILS(cuMemcpy3DBatchAsync(1, &Op, 0, S), INVALID_VALUE);

  OK(cuArrayDestroy(From));
  FAILS(cuGraphLaunch(Graph, S), INVALID_VALUE);
  FAILS(cuArrayDestroy(From), INVALID_HANDLE);
}

TEST_F(TextureTest, CopiesLinesAndRectangles) {
  CUarray A = array({6, 0, 0, Word, 1}), B = array({6, 0, 0, Word, 1});
  CUstream S = stream(0);
  Words Host = counting(6, 10);
  OK(cuMemcpyHtoAAsync(A, 0, Host.data(), 24, S));
  OK(cuMemcpyDtoA(B, 0, Data, 24));
  OK(cuMemcpyHtoA(B, 20, Host.data(), 4));
  OK(cuMemcpyAtoA(B, 4, A, 12, 8));
  OK(cuMemcpyAtoHAsync(Host.data(), B, 0, 24, S));
  EXPECT_EQ(Host, Words({1, 13, 14, 1, 1, 10}));
  OK(cuMemcpyAtoD(Data + 4, A, 16, 8));
  EXPECT_EQ(read(Data, 4), Words({1, 14, 15, 1}));
  FAILS(cuMemcpyAtoH(Host.data(), A, 4, 24), INVALID_VALUE);
  FAILS(cuMemcpyAtoD(Data + 2, A, 0, 4), INVALID_VALUE);
  FAILS(cuMemcpyAtoA(array({6, 0, 0, Word, 2}), 0, A, 0, 8), INVALID_VALUE);
  FAILS(cuMemcpyHtoA(nullptr, 0, Host.data(), 4), INVALID_VALUE);

  // So many rows take another path on a CPU.
  CUDA_ARRAY_DESCRIPTOR Flat = {3, 20, Word, 1};
  OK(cuArrayCreate(&A, &Flat));
  CUDA_MEMCPY2D Rows = {.srcXInBytes = 4,
                        .srcMemoryType = CU_MEMORYTYPE_DEVICE,
                        .srcDevice = upload(counting(61)),
                        .srcPitch = 12,
                        .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                        .dstArray = A,
                        .WidthInBytes = 12,
                        .Height = 20};
  OK(cuMemcpy2D(&Rows));
  EXPECT_EQ(contents(A), counting(60, 1));
  Flat = {};
  OK(cuArrayGetDescriptor(&Flat, A));
  EXPECT_EQ(Flat.Height, 20U);
}

TEST_F(TextureTest, ViewsSomeLevelsAndLayers) {
  CUDA_RESOURCE_DESC Resource = {CU_RESOURCE_TYPE_MIPMAPPED_ARRAY};
  CUmipmappedArray &Chain = Resource.res.mipmap.hMipmappedArray;
  Shape Whole = {16, 8, 5, CU_AD_FORMAT_UNSIGNED_INT8, 4, Layered};
  OK(cuMipmappedArrayCreate(&Chain, &Whole, 5));
  // Each texel tells its level and layer.
  for (unsigned Level = 0; Level != 5; ++Level) {
    size_t Count = (16 >> Level) * std::max(8 >> Level, 1);
    Words Texels;
    for (unsigned Layer = 0; Layer != 5; ++Layer)
      Texels.insert(Texels.end(), Count, 1000 * Level + Layer);
    fill(level(Chain, Level), Texels);
  }
  CUDA_TEXTURE_DESC How = {.flags = CU_TRSF_NORMALIZED_COORDINATES,
                           .maxMipmapLevelClamp = 9};
  CUDA_RESOURCE_VIEW_DESC View = {
      CU_RES_VIEW_FORMAT_UINT_1X32, 16, 8, 5, 1, 3, 2, 3};
  CUtexObject Texture;
  OK(cuTexObjectCreate(&Texture, &Resource, &How, &View));
  void *Arguments[] = {&Texture, &Data};
  OK(launch(function("levels"), Threads, nullptr, Arguments));
  Words Wanted;
  for (unsigned I = 0; I != Threads; ++I)
    Wanted.push_back(1000 * std::min(1 + I % 8, 3U) + std::min(2 + I / 8, 3U));
  EXPECT_EQ(read(Data), Wanted);

  CUDA_RESOURCE_VIEW_DESC Got;
  OK(cuTexObjectGetResourceViewDesc(&Got, Texture));
  EXPECT_EQ(Got.firstLayer, 2U);
  FAILS(cuSurfObjectDestroy(Texture), INVALID_VALUE);
  {
    // Neither of these waits for other work.
    Gate Busy(stream());
    OK(cuTexObjectDestroy(Texture));
    FAILS(cuTexObjectDestroy(Texture), INVALID_VALUE);
    OK(cuTexObjectCreate(&Texture, &Resource, &How, nullptr));
  }
  FAILS(cuTexObjectGetResourceViewDesc(&Got, Texture), INVALID_VALUE);

  for (CUDA_RESOURCE_VIEW_DESC Bad :
       {CUDA_RESOURCE_VIEW_DESC{CU_RES_VIEW_FORMAT_UINT_2X32, 16, 8, 5},
        {View.format, 8, 8, 5},
        {View.format, 16, 8, 5, 0, 5},
        {View.format, 16, 8, 5, 2, 1},
        {View.format, 16, 8, 5, 0, 0, 0, 5}})
    FAILS(cuTexObjectCreate(&Texture, &Resource, &How, &Bad), INVALID_VALUE);
  for (unsigned Flags : {0U, How.flags | CU_TRSF_SEAMLESS_CUBEMAP, 0x102U}) {
    How.flags = Flags;
    FAILS(cuTexObjectCreate(&Texture, &Resource, &How, nullptr), INVALID_VALUE);
  }
  FAILS(cuSurfObjectCreate(&Texture, &Resource), INVALID_VALUE);
}

TEST_F(TextureTest, ChecksLinearMemory) {
  auto Try = [](CUDA_RESOURCE_DESC Resource) {
    CUtexObject Texture;
    CUDA_TEXTURE_DESC How = {};
    return cuTexObjectCreate(&Texture, &Resource, &How, nullptr);
  };
  auto Line = [&](CUdeviceptr Start, size_t Size) {
    return Try({CU_RESOURCE_TYPE_LINEAR, {.linear = {Start, Word, 1, Size}}});
  };
  auto Rows = [&](size_t Width, size_t Height, size_t Pitch) {
    return Try({CU_RESOURCE_TYPE_PITCH2D,
                {.pitch2D = {Data, Word, 1, Width, Height, Pitch}}});
  };
  size_t Most;
  OK(cuDeviceGetTexture1DLinearMaxWidth(&Most, Word, 1, 0));
  OK(Line(Data, Bytes));
  FAILS(Line(Data, 4 * Most + 4), INVALID_VALUE);
  FAILS(Line(Data + 16, 4), INVALID_VALUE);
  FAILS(Line(0, 4), INVALID_VALUE);
  OK(Rows(8, 8, 32));
  FAILS(Rows(8, 9, 32), INVALID_VALUE);
  FAILS(Rows(9, 2, 32), INVALID_VALUE);
  FAILS(Rows(4, 2, 16), INVALID_VALUE);
  FAILS(Rows(0, 2, 32), INVALID_VALUE);
}

TEST_F(TextureTest, GivesEachLaunchItsOwnBinding) {
  CUtexref Line = reference("line");
  OK(cuTexRefSetFormat(Line, Word, 1));
  auto Bind = [&](CUdeviceptr To) {
    OK(cuTexRefSetAddress(nullptr, Line, To, Bytes));
  };
  CUdeviceptr In[3], Out[5];
  for (unsigned I = 0; I != 3; ++I)
    In[I] = upload(counting(Threads, 100 * I));
  for (CUdeviceptr &Each : Out)
    Each = upload(all(7));
  OK(referenced(Data));
  EXPECT_EQ(read(Data), all(0));

  CUstream Held = stream(), Free = stream(), Third = stream();
  Bind(In[2]);
  CUgraphExec Graph =
      instantiate(capture(Third, [&] { OK(referenced(Out[4], Third)); }));
  {
    Gate Late(Held);
    Bind(In[0]);
    OK(referenced(Out[0], Held));
    OK(referenced(Out[1], Free));
    OK(cuStreamSynchronize(Free));
    // This needs a write that is held up, and the next must not overtake it.
    Bind(In[1]);
    OK(referenced(Out[2], Third));
    OK(cuGraphLaunch(Graph, Third));
    OK(referenced(Out[3], Free));
  }
  OK(cuCtxSynchronize());
  uint32_t Firsts[] = {0, 0, 100, 100, 200};
  for (unsigned I = 0; I != 5; ++I)
    EXPECT_EQ(read(Out[I]), counting(Threads, Firsts[I])) << I;

  // Launches that agree do not wait for each other. One that does not, does.
  Gate Late(Held);
  OK(referenced(Out[0], Held));
  OK(referenced(Out[1], Free));
  OK(cuStreamSynchronize(Free));
  Bind(In[2]);
  OK(referenced(Out[1], Free));
  FAILS(cuStreamQuery(Free), NOT_READY);
  Late.open();
  OK(cuCtxSynchronize());
  EXPECT_EQ(read(Out[0]), counting(Threads, 100));
  EXPECT_EQ(read(Out[1]), counting(Threads, 200));
}

TEST_F(TextureTest, BindsAVariableThatIsNotAligned) {
  CUtexref Line = reference("line");
  CUdeviceptr Variable;
  size_t Size, Offset;
  OK(cuModuleGetGlobal(&Variable, &Size, Module, "ordinary"));
  OK(cuMemcpyHtoD(Variable, counting(Size / 4, 1).data(), Size));
  OK(cuTexRefSetAddress(&Offset, Line, Variable, Size));
  OK(cuTexRefSetFormat(Line, Word, 1));
  ASSERT_NE(Offset, 0U);
  CUdeviceptr Out = upload(Words(128));
  void *Arguments[] = {&Out};
  OK(launch(function("referenced"), 128, nullptr, Arguments));
  EXPECT_EQ(read(Out + Offset, 64), counting(64, 1));
}

TEST_F(TextureTest, RefusesAReferenceThatDoesNotSuitItsTexels) {
  CUtexref Image = reference("image");
  CUmipmappedArray Chain;
  Shape Floats = {4, 4, 0, CU_AD_FORMAT_FLOAT, 1};
  OK(cuMipmappedArrayCreate(&Chain, &Floats, 2));
  OK(cuTexRefSetMipmappedArray(Image, Chain, CU_TRSA_OVERRIDE_FORMAT));
  FAILS(referenced(Data), NOT_SUPPORTED);
  OK(cuTexRefSetFlags(Image, CU_TRSF_NORMALIZED_COORDINATES));
  OK(referenced(Data));
  OK(cuTexRefSetFormat(Image, CU_AD_FORMAT_FLOAT, 2));
  FAILS(referenced(Data), NOT_SUPPORTED);
}

TEST_F(TextureTest, BindsReferences) {
  CUtexref Line = reference("line"), Image = reference("image"), Own;
  CUsurfref Canvas;
  EXPECT_EQ(reference("line"), Line);
  for (const char *Name : {"canvas", "ordinary", "absent"})
    FAILS(cuModuleGetTexRef(&Own, Module, Name), NOT_FOUND);
  FAILS(cuModuleGetSurfRef(&Canvas, Module, "line"), NOT_FOUND);
  OK(cuModuleGetSurfRef(&Canvas, Module, "canvas"));

  // The format comes after the address, which is not aligned.
  CUdeviceptr Pairs = upload({0x20001, 0x40003, 0x60005, 0x80007}), Start;
  size_t Offset;
  FAILS(cuTexRefSetAddress(nullptr, Line, Pairs + 4, 8), INVALID_VALUE);
  OK(cuTexRefSetAddress(&Offset, Line, Pairs + 4, 8));
  EXPECT_EQ(Offset, 4U);
  OK(cuTexRefSetFormat(Line, CU_AD_FORMAT_UNSIGNED_INT16, 1));
  OK(cuTexRefSetFlags(Line, CU_TRSF_READ_AS_INTEGER));
  OK(cuTexRefGetAddress(&Start, Line));
  EXPECT_EQ(Start, Pairs);

  auto Floats = [](std::array<float, 4> Values) {
    auto Bits = std::bit_cast<std::array<uint32_t, 4>>(Values);
    return Words(Bits.begin(), Bits.end());
  };
  CUarray Source = array({2, 1, 0, CU_AD_FORMAT_FLOAT, 1}), Got;
  CUarray Target = array({4, 0, 0, Word, 1, Writable});
  fill(Source, Floats({10, 30}));
  FAILS(cuTexRefGetArray(&Got, Image), INVALID_VALUE);
  FAILS(cuTexRefSetArray(Image, Source, 0), INVALID_VALUE);
  OK(cuTexRefSetArray(Image, Source, CU_TRSA_OVERRIDE_FORMAT));
  FAILS(cuSurfRefSetArray(Canvas, Source, 0), INVALID_VALUE);
  OK(cuSurfRefSetArray(Canvas, Target, 0));
  OK(cuSurfRefGetArray(&Got, Canvas));
  EXPECT_EQ(Got, Target);
  float Border[4] = {2};
  OK(cuTexRefSetBorderColor(Image, Border));
  OK(cuParamSetTexRef(function("referenced"), CU_PARAM_TR_DEFAULT, Image));
  OK(referenced(Data));
  EXPECT_EQ(read(Data, 8), Words({1, 2, 3, 4, 5, 6, 0, 0}));
  EXPECT_EQ(contents(Target), Floats({6, 20, 16, 2}));

  CUDA_ARRAY_DESCRIPTOR Rows = {3, 1, CU_AD_FORMAT_FLOAT, 1};
  OK(cuTexRefSetAddress2D(Image, &Rows, upload(Floats({1, 2, 3, 4})), 32));
  OK(cuTexRefSetFilterMode(Image, CU_TR_FILTER_MODE_POINT));
  OK(cuTexRefSetAddressMode(Image, 0, CU_TR_ADDRESS_MODE_CLAMP));
  OK(cuTexRefSetAddress(nullptr, Line, 0, 0));
  OK(referenced(Data));
  EXPECT_EQ(read(Data), all(0));
  EXPECT_EQ(contents(Target), Floats({1, 2, 3, 3}));
  FAILS(cuTexRefSetAddressMode(Image, 3, CU_TR_ADDRESS_MODE_CLAMP),
        INVALID_VALUE);
  FAILS(cuTexRefSetFlags(Image, 4), INVALID_VALUE);
  FAILS(cuTexRefDestroy(Image), INVALID_VALUE);

  OK(cuTexRefCreate(&Own));
  CUmipmappedArray Chain, Bound;
  Shape Halves = {4, 4, 0, CU_AD_FORMAT_HALF, 2};
  OK(cuMipmappedArrayCreate(&Chain, &Halves, 2));
  OK(cuTexRefSetMipmappedArray(Own, Chain, CU_TRSA_OVERRIDE_FORMAT));
  OK(cuTexRefSetMipmapFilterMode(Own, CU_TR_FILTER_MODE_LINEAR));
  OK(cuTexRefSetMipmapLevelBias(Own, 0.5));
  OK(cuTexRefSetMipmapLevelClamp(Own, 1, 2));
  OK(cuTexRefSetMaxAnisotropy(Own, 4));
  CUarray_format Format;
  CUfilter_mode Filter;
  int Channels, Anisotropy;
  float Bias, Least, Most;
  OK(cuTexRefGetMipmappedArray(&Bound, Own));
  OK(cuTexRefGetFormat(&Format, &Channels, Own));
  OK(cuTexRefGetMipmapFilterMode(&Filter, Own));
  OK(cuTexRefGetMipmapLevelBias(&Bias, Own));
  OK(cuTexRefGetMipmapLevelClamp(&Least, &Most, Own));
  OK(cuTexRefGetMaxAnisotropy(&Anisotropy, Own));
  EXPECT_EQ(
      std::tie(Bound, Format, Channels, Filter, Bias, Least, Most, Anisotropy),
      std::tuple(Chain, Halves.Format, 2, CU_TR_FILTER_MODE_LINEAR, 0.5f, 1.0f,
                 2.0f, 4));
  OK(cuTexRefDestroy(Own));
  OK(cuModuleUnload(Module));
  for (CUtexref Ended : {Own, Image})
    FAILS(cuTexRefSetFlags(Ended, 0), INVALID_VALUE);
}

TEST_F(TextureTest, EndsWithItsContext) {
  auto FreeBytes = [] {
    size_t Free = 0;
    OK(cuMemGetInfo(&Free, nullptr));
    return Free;
  };
  CUarray Kept = array({4, 0, 0, Word, 1});
  size_t Before = FreeBytes();
  CUcontext Other;
  OK(cuCtxCreate(&Other, 0, 0));
  Shape Large = {1024, 1024, 0, Word, 1};
  CUDA_RESOURCE_DESC Resource = {CU_RESOURCE_TYPE_ARRAY,
                                 {.array = {array(Large)}}};
  CUmipmappedArray Chain;
  CUsurfObject Surface;
  CUtexref Own;
  OK(cuMipmappedArrayCreate(&Chain, &Large, 3));
  OK(cuSurfObjectCreate(&Surface, &Resource));
  OK(cuTexRefCreate(&Own));
  EXPECT_GE(Before - FreeBytes(), 9U << 20);
  OK(cuCtxDestroy(Other));
  EXPECT_EQ(FreeBytes(), Before);
  FAILS(cuArrayDestroy(Resource.res.array.hArray), INVALID_HANDLE);
  FAILS(cuMipmappedArrayDestroy(Chain), INVALID_HANDLE);
  FAILS(cuSurfObjectDestroy(Surface), INVALID_VALUE);
  FAILS(cuTexRefDestroy(Own), INVALID_VALUE);
  OK(cuArrayDestroy(Kept));
}
