// Arrays and their copies, and each device function of textures and surfaces.
//
// REQUIRES: device
// RUN: ptx-cc %s -o %t
// RUN: %{each-exec} %t
// RUN: ptx-cc -DCUDART_VERSION=12090 -l:libcudart.so.12 %s -o %t
// RUN: ptx-exec %{device} %t

#include "Inputs/expect.h"
#include <algorithm>
#include <cstring>
#include <numeric>
#include <vector>

using Ints = std::vector<int>;

constexpr int Threads = 64;
constexpr unsigned Layered = cudaArrayLayered, Cube = cudaArrayCubemap,
                   Writable = cudaArraySurfaceLoadStore;

static size_t atLeastOne(size_t Size) { return Size ? Size : 1; }

template <class T>
static cudaArray_t arrayOf(cudaExtent Size, unsigned Flags = 0) {
  cudaChannelFormatDesc Format = cudaCreateChannelDesc<T>();
  cudaArray_t Array;
  OK(cudaMalloc3DArray(&Array, &Format, Size, Flags));
  return Array;
}

/// Makes \p Texels as large as \p Array, and copies it in or out.
template <class T>
static void transfer(cudaArray_t Array, std::vector<T> &Texels, bool In) {
  cudaMemcpy3DParms Copy = {};
  cudaExtent &Size = Copy.extent;
  OK(cudaArrayGetInfo(nullptr, &Size, nullptr, Array));
  Size = {Size.width, atLeastOne(Size.height), atLeastOne(Size.depth)};
  Texels.resize(Size.width * Size.height * Size.depth);
  (In ? Copy.dstArray : Copy.srcArray) = Array;
  (In ? Copy.srcPtr : Copy.dstPtr) = make_cudaPitchedPtr(
      Texels.data(), Size.width * sizeof(T), Size.width, Size.height);
  // The side of the array is corrected.
  Copy.kind = cudaMemcpyHostToHost;
  OK(cudaMemcpy3D(&Copy));
}

template <class T>
static cudaArray_t filled(cudaArray_t Array, std::vector<T> Texels) {
  transfer(Array, Texels, true);
  return Array;
}

template <class T = int> static std::vector<T> contents(cudaArray_t Array) {
  std::vector<T> Texels;
  transfer(Array, Texels, false);
  return Texels;
}

static Ints counting(int Count, int First = 0) {
  Ints Result(Count);
  std::iota(Result.begin(), Result.end(), First);
  return Result;
}

static cudaResourceDesc resourceOf(cudaArray_t Array) {
  cudaResourceDesc Resource = {cudaResourceTypeArray};
  Resource.res.array.array = Array;
  return Resource;
}

static cudaTextureObject_t textureOf(cudaResourceDesc Resource,
                                     cudaTextureDesc How = {}) {
  cudaTextureObject_t Texture;
  OK(cudaCreateTextureObject(&Texture, &Resource, &How, nullptr));
  return Texture;
}

static bool operator==(cudaChannelFormatDesc A, cudaChannelFormatDesc B) {
  return !std::memcmp(&A, &B, sizeof(A));
}

static void testFormats() {
  using Format = cudaChannelFormatDesc;
  const Format Valid[][2] = {
      {cudaCreateChannelDesc<char2>(),
       {8, 8, 0, 0, cudaChannelFormatKindSigned}},
      {cudaCreateChannelDesc<ushort4>(),
       {16, 16, 16, 16, cudaChannelFormatKindUnsigned}},
      {cudaCreateChannelDesc<float1>(),
       {32, 0, 0, 0, cudaChannelFormatKindFloat}},
      {cudaCreateChannelDescHalf2(),
       {16, 16, 0, 0, cudaChannelFormatKindFloat}},
      {cudaCreateChannelDesc<cudaChannelFormatKindUnsignedNormalized8X4>(),
       {8, 8, 8, 8, cudaChannelFormatKindUnsignedNormalized8X4}},
      {cudaCreateChannelDesc<cudaChannelFormatKindSignedNormalized16X2>(),
       {16, 16, 0, 0, cudaChannelFormatKindSignedNormalized16X2}}};
  cudaArray_t Array;
  for (const Format *Pair : Valid) {
    Format Got;
    OK(cudaMallocArray(&Array, Pair, 3, 2));
    OK(cudaGetChannelDesc(&Got, Array));
    EXPECT(Pair[0] == Pair[1] && Got == Pair[1]);
    OK(cudaFreeArray(Array));
  }
  FAILS(cudaFreeArray(Array), cudaErrorInvalidValue);
  OK(cudaFreeArray(nullptr));
  for (Format Bad : {cudaCreateChannelDesc<float3>(),
                     cudaCreateChannelDesc<double>(),
                     {8, 8, 8, 0, cudaChannelFormatKindUnsigned},
                     {8, 16, 0, 0, cudaChannelFormatKindUnsigned},
                     {8, 0, 0, 0, cudaChannelFormatKindFloat},
                     {8, 0, 0, 0, cudaChannelFormatKindUnsignedNormalized8X2}})
    FAILS(cudaMallocArray(&Array, &Bad, 4), cudaErrorInvalidChannelDescriptor);
  Format Blocks = {8, 8, 8, 8, cudaChannelFormatKindUnsignedBlockCompressed3};
  FAILS(cudaMallocArray(&Array, &Blocks, 4, 4), cudaErrorNotSupported);

  cudaDeviceProp Device;
  size_t Widest;
  OK(cudaGetDeviceProperties(&Device, 0));
  OK(cudaDeviceGetTexture1DLinearMaxWidth(&Widest, Valid[0], 0));
  EQUAL(Widest, 1 << 28);
  EQUAL(Device.maxTexture2DLinear[2], 2097120);
  EQUAL(Device.maxSurfaceCubemapLayered[1], 2046);
}

static void testCopies() {
  constexpr auto In = cudaMemcpyHostToDevice, Out = cudaMemcpyDeviceToHost;
  cudaArray_t A = filled(arrayOf<int>({3, 4, 0}), Ints());
  cudaArray_t B = filled(arrayOf<int>({5, 2, 0}), Ints());
  Ints Host = counting(12, 1), Got(4);

  // These run on from row to row.
  OK(cudaMemcpyToArray(A, 8, 0, Host.data(), 36, In));
  EXPECT(contents(A) == Ints({0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0}));
  OK(cudaMemcpyArrayToArray(B, 4, 0, A, 0, 1, 32));
  EXPECT(contents(B) == Ints({0, 2, 3, 4, 5, 6, 7, 8, 9, 0}));
  OK(cudaMemcpyFromArrayAsync(Got.data(), B, 12, 0, 16, cudaMemcpyDefault));
  OK(cudaDeviceSynchronize());
  EXPECT(Got == Ints({4, 5, 6, 7}));
  FAILS(cudaMemcpyToArray(A, 4, 0, Host.data(), 48, In), cudaErrorInvalidValue);

  OK(cudaMemcpy2DToArrayAsync(B, 12, 0, Host.data(), 40, 8, 2, In));
  OK(cudaMemcpy2DArrayToArray(A, 0, 2, B, 8, 0, 8, 2));
  EXPECT(contents(A) == Ints({0, 0, 1, 2, 3, 4, 3, 1, 7, 8, 11, 0}));
  OK(cudaMemcpy2DFromArray(Got.data(), 8, A, 4, 2, 8, 2, Out));
  EXPECT(Got == Ints({1, 7, 11, 0}));
  FAILS(cudaMemcpy2DFromArray(Got.data(), 4, A, 0, 0, 8, 2, Out),
        cudaErrorInvalidPitchValue);
  FAILS(cudaMemcpy2DFromArray(Got.data(), 8, A, 8, 0, 8, 2, Out),
        cudaErrorInvalidValue);
  FAILS(cudaMemcpy2DFromArray(Got.data(), 8, A, 0, 0, 8, 2, In),
        cudaErrorInvalidMemcpyDirection);
  FAILS(cudaMemcpy2DToArray(nullptr, 0, 0, Got.data(), 8, 8, 1, In),
        cudaErrorInvalidValue);

  // A box counts elements, but for the place in memory.
  cudaMemcpy3DParms Copy = {nullptr,   {4, 0, 0}, {Host.data(), 16, 4, 3},
                            B,         {3, 1, 0}, {},
                            {2, 1, 1}, In},
                    Again;
  cudaGraph_t Graph;
  cudaGraphNode_t Node;
  cudaGraphExec_t Exec;
  OK(cudaGraphCreate(&Graph, 0));
  OK(cudaGraphAddMemcpyNode(&Node, Graph, nullptr, 0, &Copy));
  OK(cudaGraphMemcpyNodeGetParams(Node, &Again));
  EXPECT(Again.dstArray == B && !Again.dstPtr.ptr && Again.kind == In);
  EXPECT(Again.srcPos.x == 4 && Again.dstPos.x == 3 && Again.extent.width == 2);
  OK(cudaGraphInstantiate(&Exec, Graph, 0));
  OK(cudaGraphLaunch(Exec, 0));
  EXPECT(contents(B) == Ints({0, 2, 3, 1, 2, 6, 7, 8, 2, 3}));
  Copy.srcArray = A;
  FAILS(cudaMemcpy3D(&Copy), cudaErrorInvalidValue);
  Copy.srcArray = arrayOf<short>({9, 9, 0});
  Copy.srcPtr = {};
  FAILS(cudaMemcpy3D(&Copy), cudaErrorInvalidValue);
}

/// Textures of ints with two levels. A texel is its index, plus 1000 in the
/// second level.
struct Geometries {
  cudaTextureObject_t Line, Lines, Plane, Planes, Volume, Box, Boxes;
};

static cudaTextureObject_t twoLevels(cudaExtent Size, unsigned Flags = 0) {
  cudaChannelFormatDesc Format = cudaCreateChannelDesc<int>();
  cudaResourceDesc Resource = {cudaResourceTypeMipmappedArray};
  OK(cudaMallocMipmappedArray(&Resource.res.mipmap.mipmap, &Format, Size, 2,
                              Flags));
  for (int Index : {0, 1}) {
    cudaArray_t Level;
    OK(cudaGetMipmappedArrayLevel(&Level, Resource.res.mipmap.mipmap, Index));
    filled(Level, counting(1000, 1000 * Index));
  }
  cudaTextureDesc How = {
      {cudaAddressModeClamp, cudaAddressModeClamp, cudaAddressModeClamp}};
  How.normalizedCoords = 1;
  How.maxMipmapLevelClamp = 1;
  return textureOf(Resource, How);
}

// Only the last member of a gradient is large enough to reach the second level.
__global__ void sampleGeometries(Geometries G, int (*Out)[21]) {
  int I = threadIdx.x, Layer = I % 2;
  float X = (I % 4 + 0.5f) / 4, Y = (I / 4 % 4 + 0.5f) / 4,
        Z = (I / 16 + 0.5f) / 4;
  // This direction meets the face -y there.
  float U = 2 * X - 1, W = 1 - 2 * Y;
  float2 None2 = {}, Step2 = {0, 0.5f};
  float4 None4 = {}, Step4 = {0, 0, 2, 0};
  int Results[] = {
      tex1D<int>(G.Line, X),
      tex1DLod<int>(G.Line, X, 1),
      tex1DGrad<int>(G.Line, X, 0, 0.5f),
      tex1DLayered<int>(G.Lines, X, Layer),
      tex1DLayeredLod<int>(G.Lines, X, Layer, 1),
      tex1DLayeredGrad<int>(G.Lines, X, Layer, 0.5f, 0),
      tex2D<int>(G.Plane, X, Y),
      tex2DLod<int>(G.Plane, X, Y, 1),
      tex2DGrad<int>(G.Plane, X, Y, None2, Step2),
      tex2DLayered<int>(G.Planes, X, Y, Layer),
      tex2DLayeredLod<int>(G.Planes, X, Y, Layer, 1),
      tex2DLayeredGrad<int>(G.Planes, X, Y, Layer, Step2, None2),
      tex3D<int>(G.Volume, X, Y, Z),
      tex3DLod<int>(G.Volume, X, Y, Z, 1),
      tex3DGrad<int>(G.Volume, X, Y, Z, None4, Step4),
      texCubemap<int>(G.Box, U, -1, W),
      texCubemapLod<int>(G.Box, U, -1, W, 1),
      texCubemapGrad<int>(G.Box, U, -1, W, Step4, None4),
      texCubemapLayered<int>(G.Boxes, U, -1, W, Layer),
      texCubemapLayeredLod<int>(G.Boxes, U, -1, W, Layer, 1),
      texCubemapLayeredGrad<int>(G.Boxes, U, -1, W, Layer, None4, Step4)};
  memcpy(Out[I], Results, sizeof(Results));
}

static void testGeometries() {
  Geometries G = {twoLevels({4, 0, 0}),
                  twoLevels({4, 0, 2}, Layered),
                  twoLevels({4, 4, 0}),
                  twoLevels({4, 4, 2}, Layered),
                  twoLevels({4, 4, 4}),
                  twoLevels({4, 4, 6}, Cube),
                  twoLevels({4, 4, 12}, Layered | Cube)};
  auto *Out = zeros<int[21]>(Threads);
  sampleGeometries<<<1, Threads>>>(G, Out);
  for (int I = 0; I != Threads; ++I)
    for (int Form = 0; Form != 21; ++Form) {
      int Level = Form % 3 != 0, Side = 4 >> Level, Layer = I % 2;
      int X = I % 4 >> Level, Y = I / 4 % 4 >> Level, Z = I / 16 >> Level;
      int Rows[] = {0,
                    Layer,
                    Y,
                    Layer * Side + Y,
                    Z * Side + Y,
                    3 * Side + Y,
                    (6 * Layer + 3) * Side + Y};
      EQUAL(fetch(&Out[I][Form]), 1000 * Level + Rows[Form / 3] * Side + X);
    }
}

struct Modes {
  cudaTextureObject_t Linear, Pitched, Mirrored, Colour, Halves;
};

struct Samples {
  int Signed, Gathered[4];
  float Blend, Border, Mirrored, Light, Alpha, Half;
  bool IsResident;
};

__global__ void sampleModes(Modes M, Samples *Out) {
  Samples &S = Out[threadIdx.x];
  float X = threadIdx.x;
  char2 Pair;
  tex1Dfetch(&Pair, M.Linear, threadIdx.x);
  S.Signed = Pair.y;
  S.Blend = tex2D<float>(M.Pitched, 0.5f + X / 64, 1.5f, &S.IsResident);
  S.Border = tex2D<float1>(M.Pitched, -1 - X, 0.5f).x;
  S.Mirrored = tex1D<float>(M.Mirrored, (X + 0.5f) / 2);
  float4 Colour = tex1D<float4>(M.Colour, 0.5f);
  S.Light = Colour.z;
  S.Alpha = Colour.w;
  S.Half = tex2D<float2>(M.Halves, 0, 0).y;
  float4 Corners = tex2Dgather<float4>(M.Halves, 1, 1, threadIdx.x % 2);
  S.Gathered[0] = Corners.x;
  S.Gathered[1] = Corners.y;
  S.Gathered[2] = Corners.z;
  S.Gathered[3] = Corners.w;
}

static void testModes() {
  Modes M;
  std::vector<char2> Pairs;
  for (int I = 0; I != 60; ++I)
    Pairs.push_back(make_char2(I, -I));
  cudaResourceDesc Resource = {cudaResourceTypeLinear};
  Resource.res.linear = {zeros<char2>(Threads), cudaCreateChannelDesc<char2>(),
                         120};
  OK(cudaMemcpy(Resource.res.linear.devPtr, Pairs.data(), 120,
                cudaMemcpyDefault));
  // Linear memory ignores the filter.
  M.Linear = textureOf(Resource, {{}, cudaFilterModeLinear});

  float Rows[16] = {};
  Rows[8] = 10;
  Rows[9] = 74;
  Resource = {cudaResourceTypePitch2D};
  Resource.res.pitch2D = {zeros<float>(16), cudaCreateChannelDesc<float>(), 2,
                          2, 32};
  OK(cudaMemcpy(Resource.res.pitch2D.devPtr, Rows, sizeof(Rows),
                cudaMemcpyDefault));
  cudaTextureDesc How = {{cudaAddressModeBorder, cudaAddressModeClamp},
                         cudaFilterModeLinear};
  How.borderColor[0] = -5;
  M.Pitched = textureOf(Resource, How);
  Resource = {};
  How = {};
  OK(cudaGetTextureObjectResourceDesc(&Resource, M.Pitched));
  OK(cudaGetTextureObjectTextureDesc(&How, M.Pitched));
  EXPECT(Resource.resType == cudaResourceTypePitch2D &&
         Resource.res.pitch2D.pitchInBytes == 32);
  EXPECT(Resource.res.pitch2D.desc == cudaCreateChannelDesc<float>());
  EXPECT(How.addressMode[0] == cudaAddressModeBorder &&
         How.borderColor[0] == -5);
  EXPECT(How.readMode == cudaReadModeElementType && !How.normalizedCoords);

  How = {{cudaAddressModeMirror},
         cudaFilterModePoint,
         cudaReadModeNormalizedFloat};
  How.normalizedCoords = 1;
  M.Mirrored = textureOf(
      resourceOf(filled<short>(arrayOf<short>({2, 0, 0}), {-32767, 32767})),
      How);
  How = {{}, cudaFilterModeLinear, cudaReadModeNormalizedFloat, /*sRGB=*/1};
  Resource =
      resourceOf(filled<uchar4>(arrayOf<uchar4>({1, 0, 0}), {{0, 0, 128, 51}}));
  M.Colour = textureOf(Resource, How);
  How.readMode = cudaReadModeElementType;
  cudaTextureObject_t Refused;
  FAILS(cudaCreateTextureObject(&Refused, &Resource, &How, nullptr),
        cudaErrorInvalidFilterSetting);

  // The halves 1 to 8, seen through a view.
  Resource = resourceOf(
      filled<unsigned>(arrayOf<unsigned>({2, 2, 0}, cudaArrayTextureGather),
                       {0x40003c00, 0x44004200, 0x46004500, 0x48004700}));
  cudaResourceViewDesc View = {cudaResViewFormatHalf2, 2, 2};
  How = {};
  OK(cudaCreateTextureObject(&M.Halves, &Resource, &How, &View));
  View = {};
  OK(cudaGetTextureObjectResourceViewDesc(&View, M.Halves));
  EXPECT(View.format == cudaResViewFormatHalf2 && View.height == 2);

  Samples *Out = zeros<Samples>(Threads);
  sampleModes<<<1, Threads>>>(M, Out);
  for (int I = 0; I != Threads; ++I) {
    Samples S = fetch(Out + I);
    EQUAL(S.Signed, I < 60 ? -I : 0);
    EXPECT(S.Blend == 10 + I && S.IsResident && S.Border == -5);
    EXPECT(S.Mirrored == ((I + 1) / 2 % 2 ? 1 : -1));
    EXPECT(S.Light > 0.2158f && S.Light < 0.2160f && S.Alpha == 0.2f);
    EXPECT(S.Half == 2);
    int C = I % 2;
    EXPECT(Ints(S.Gathered, S.Gathered + 4) ==
           Ints({5 + C, 7 + C, 3 + C, 1 + C}));
  }
  OK(cudaDestroyTextureObject(M.Halves));
  FAILS(cudaGetTextureObjectTextureDesc(&How, M.Halves), cudaErrorInvalidValue);
}

// Each surface has 64 texels or a few more, and the last 64 are written.
__global__ void update(Geometries G, int *Edges) {
  int I = threadIdx.x, X = I % 4, Y = I / 4 % 4, Z = I / 16;
  surf1Dwrite<signed char>(-surf1Dread<signed char>(G.Line, I), G.Line, I);
  short Short;
  surf1DLayeredread(&Short, G.Lines, 2 * X, I / 4);
  surf1DLayeredwrite(short(-Short), G.Lines, 2 * X, I / 4);
  char4 Bytes = surf2Dread<char4>(G.Plane, 4 * X, I / 4);
  surf2Dwrite(make_char4(Bytes.w, Bytes.z, Bytes.y, Bytes.x), G.Plane, 4 * X,
              I / 4);
  surf2DLayeredwrite(surf2DLayeredread<long long>(G.Planes, 8 * X, Y, Z) << 32,
                     G.Planes, 8 * X, Y, Z);
  int4 Four = surf3Dread<int4>(G.Volume, 16 * X, Y, Z);
  surf3Dwrite(make_int4(Four.w, Four.z, Four.y, Four.x), G.Volume, 16 * X, Y,
              Z);
  surfCubemapwrite(-surfCubemapread<int>(G.Box, 4 * X, Y, 2 + Z), G.Box, 4 * X,
                   Y, 2 + Z);
  surfCubemapLayeredwrite(
      -surfCubemapLayeredread<int>(G.Boxes, 4 * X, Y, 8 + Z), G.Boxes, 4 * X, Y,
      8 + Z);
  surfCubemapwrite(77, G.Box, 4 * X, -1 - Y, 0, cudaBoundaryModeZero);
  Edges[I] = surfCubemapread<int>(
      G.Box, 4 * I, 1, 0, I % 2 ? cudaBoundaryModeClamp : cudaBoundaryModeZero);
}

__global__ void overstep(cudaSurfaceObject_t Surface) {
  surf1Dwrite('x', Surface, 64);
}

static void testSurfaces() {
  Ints Count = counting(192);
  std::vector<int4> Fours;
  for (int I : Count)
    Fours.push_back({I, 1, 2, 3});
  cudaArray_t Arrays[] = {
      filled<char>(arrayOf<char>({64, 0, 0}, Writable),
                   {Count.begin(), Count.end()}),
      filled<short>(arrayOf<short>({4, 0, 16}, Writable | Layered),
                    {Count.begin(), Count.end()}),
      filled(arrayOf<int>({4, 16, 0}, Writable), Count),
      filled<long long>(arrayOf<int2>({4, 4, 4}, Writable | Layered),
                        {Count.begin(), Count.end()}),
      filled(arrayOf<int4>({4, 4, 4}, Writable), Fours),
      filled(arrayOf<int>({4, 4, 6}, Writable | Cube), Count),
      filled(arrayOf<int>({4, 4, 12}, Writable | Layered | Cube), Count)};
  cudaSurfaceObject_t S[7];
  cudaResourceDesc Resource;
  for (int I = 0; I != 7; ++I)
    OK(cudaCreateSurfaceObject(S + I, &(Resource = resourceOf(Arrays[I]))));
  OK(cudaGetSurfaceObjectResourceDesc(&Resource, S[1]));
  EXPECT(Resource.res.array.array == Arrays[1]);
  FAILS(cudaCreateSurfaceObject(S, &(Resource = resourceOf(nullptr))),
        cudaErrorInvalidResourceHandle);

  int *Edges = zeros<int>(Threads);
  update<<<1, Threads>>>({S[0], S[1], S[2], S[3], S[4], S[5], S[6]}, Edges);
  for (int I = 0; I != Threads; ++I) {
    EQUAL(contents<signed char>(Arrays[0])[I], -I);
    EQUAL(contents<short>(Arrays[1])[I], -I);
    EQUAL(contents(Arrays[2])[I], I << 24);
    EQUAL(contents<long long>(Arrays[3])[I], (long long)I << 32);
    int4 Four = contents<int4>(Arrays[4])[I];
    EXPECT(Four.x == 3 && Four.y == 2 && Four.z == 1 && Four.w == I);
    EQUAL(contents(Arrays[5])[I], I < 32 ? I : -I);
    EQUAL(contents(Arrays[6])[96 + I], I < 32 ? 96 + I : -96 - I);
    EQUAL(fetch(Edges + I), I < 4 ? 4 + I : I % 2 ? 7 : 0);
  }
  OK(cudaDestroySurfaceObject(S[1]));

  overstep<<<1, 1>>>(S[0]);
  EQUAL(cudaDeviceSynchronize(), cudaErrorLaunchFailure);
}

int main() {
  testFormats();
  testCopies();
  testGeometries();
  testModes();
  testSurfaces();
}
