// Each kind of memory, copy and fill.
//
// REQUIRES: device
// RUN: ptx-cc %s -o %t
// RUN: %{each-exec} %t

#include "Inputs/expect.h"
#include <cstring>
#include <numeric>
#include <vector>

constexpr int N = 256;

__constant__ int Taps[4] = {1, 2, 3, 4};
__device__ int Sums[N];
__managed__ int Bias = 5;

__global__ void combine(const int *Plain, int *Mapped, const int *Managed) {
  int I = threadIdx.x;
  Sums[I] = Plain[I] * Taps[I % 4] + Mapped[I] + Managed[I] + Bias;
  Mapped[I] = -I;
}

static cudaPointerAttributes attributesOf(const void *Pointer) {
  cudaPointerAttributes Attributes;
  OK(cudaPointerGetAttributes(&Attributes, Pointer));
  return Attributes;
}

static void testKindsAndSymbols() {
  int *Plain = zeros<int>(N), *Pinned, *Mapped, *Managed, Host[N];
  OK(cudaHostAlloc(&Pinned, sizeof(Host), cudaHostAllocMapped));
  OK(cudaHostGetDevicePointer(&Mapped, Pinned, 0));
  OK(cudaMallocManaged(&Managed, sizeof(Host)));
  EQUAL(attributesOf(Plain + 9).type, cudaMemoryTypeDevice);
  EXPECT(attributesOf(Plain + 9).devicePointer == Plain + 9);
  EQUAL(attributesOf(Plain).device, 0);
  EQUAL(attributesOf(Pinned).type, cudaMemoryTypeHost);
  EXPECT(attributesOf(Pinned).hostPointer == Pinned);
  EQUAL(attributesOf(Managed).type, cudaMemoryTypeManaged);
  int IsReadMostly = 0, Preferred = 0;
  void *Answer = &Preferred;
  size_t Room = sizeof(int);
  cudaMemRangeAttribute Asked = cudaMemRangeAttributePreferredLocation;
  OK(cudaMemAdvise(Managed, 4, cudaMemAdviseSetReadMostly, {}));
  OK(cudaMemRangeGetAttribute(&IsReadMostly, Room,
                              cudaMemRangeAttributeReadMostly, Managed, 4));
  OK(cudaMemRangeGetAttributes(&Answer, &Room, &Asked, 1, Managed, 4));
  EXPECT(IsReadMostly == 1 && Preferred == cudaInvalidDeviceId);
  EQUAL(attributesOf(&Bias).type, cudaMemoryTypeManaged);
  EQUAL(attributesOf(Host).type, cudaMemoryTypeUnregistered);

  std::iota(Host, Host + N, 0);
  std::iota(Pinned, Pinned + N, 1000);
  std::iota(Managed, Managed + N, 20000);
  OK(cudaMemcpy(Plain, Host, sizeof(Host), cudaMemcpyDefault));
  OK(cudaMemPrefetchAsync(Managed, sizeof(Host), {cudaMemLocationTypeDevice},
                          0));
  int Seven = 7;
  OK(cudaMemcpyToSymbol(Taps, &Seven, sizeof(int), 2 * sizeof(int)));
  EQUAL(Bias, 5);
  OK(cudaMemcpyToSymbol(Bias, &Seven, sizeof(int)));
  EQUAL(Bias++, 7);
  combine<<<1, N>>>(Plain, Mapped, Managed);
  OK(cudaMemcpyFromSymbol(Host, Sums, sizeof(Host)));
  for (int I = 0; I < N; ++I) {
    EQUAL(Host[I], I * (I % 4 == 2 ? 7 : I % 4 + 1) + 21008 + 2 * I);
    EQUAL(Pinned[I], -I);
  }

  void *Address;
  size_t Size;
  OK(cudaGetSymbolAddress(&Address, Sums));
  OK(cudaGetSymbolSize(&Size, Sums));
  EQUAL(fetch(static_cast<int *>(Address) + 3), Host[3]);
  EQUAL(Size, sizeof(Host));
  FAILS(cudaGetSymbolSize(&Size, Host), cudaErrorInvalidSymbol);
  FAILS(cudaGetSymbolSize(&Size, combine), cudaErrorInvalidSymbol);
  FAILS(cudaMemcpyToSymbol(Taps, Host, 8, 12), cudaErrorInvalidValue);
  FAILS(cudaMemcpyToSymbol(Taps, Host, 8, -4), cudaErrorInvalidValue);
  FAILS(cudaMemcpyToSymbol(Taps, Host, 4, 0, cudaMemcpyDeviceToHost),
        cudaErrorInvalidMemcpyDirection);
  FAILS(cudaMemcpy(Plain, Host, 4, cudaMemcpyKind(5)),
        cudaErrorInvalidMemcpyDirection);
  FAILS(cudaMemcpy(Host, Plain, 4, cudaMemcpyHostToDevice),
        cudaErrorInvalidValue);

  OK(cudaFreeHost(Pinned));
  OK(cudaFree(Managed));
  OK(cudaFree(Plain));
  FAILS(cudaFree(Plain), cudaErrorInvalidValue);
}

static void testNothing() {
  void *Pointer = &Pointer;
  OK(cudaMalloc(&Pointer, 0));
  EXPECT(!Pointer);
  OK(cudaMemcpy(Pointer, Pointer, 0, cudaMemcpyHostToDevice));
  OK(cudaMemset(Pointer, 1, 0));
  OK(cudaFree(Pointer));
  OK(cudaFreeHost(Pointer));
  FAILS(cudaMalloc(&Pointer, size_t(1) << 50), cudaErrorMemoryAllocation);
  FAILS(cudaMalloc(nullptr, 4), cudaErrorInvalidValue);
}

static void testPitched() {
  constexpr size_t W = 10, H = 6, D = 4;
  cudaPitchedPtr Box;
  OK(cudaMalloc3D(&Box, make_cudaExtent(W, H, D)));
  EXPECT(Box.pitch >= W && Box.xsize == W && Box.ysize == H);
  OK(cudaMemset3D(Box, 1, make_cudaExtent(W, H, D)));
  OK(cudaMemset3DAsync(Box, 2, make_cudaExtent(4, 3, 2)));
  OK(cudaMemset2D(Box.ptr, Box.pitch, 0x103, 2, 2));

  char Patch[2][3] = {{4, 5, 6}, {7, 8, 9}}, All[D][H][W];
  cudaMemcpy3DParms Copy = {};
  Copy.srcPtr = make_cudaPitchedPtr(Patch, 3, 3, 2);
  Copy.dstPtr = Box;
  Copy.dstPos = make_cudaPos(5, 4, 3);
  Copy.extent = make_cudaExtent(3, 2, 1);
  Copy.kind = cudaMemcpyHostToDevice;
  OK(cudaMemcpy3D(&Copy));
  OK(cudaMemcpy2D(All, W, Box.ptr, Box.pitch, W, H * D,
                  cudaMemcpyDeviceToHost));
  for (int Z = 0; Z < D; ++Z)
    for (int Y = 0; Y < H; ++Y)
      for (int X = 0; X < W; ++X)
        EQUAL(All[Z][Y][X], Z == 3 && Y >= 4 && X >= 5 && X < 8
                                ? Patch[Y - 4][X - 5]
                            : Z == 0 && Y < 2 && X < 2 ? 3
                            : Z < 2 && Y < 3 && X < 4  ? 2
                                                       : 1);

  FAILS(cudaMemcpy2D(All, W - 1, Box.ptr, Box.pitch, W, 2, cudaMemcpyDefault),
        cudaErrorInvalidPitchValue);
  FAILS(cudaMemset3D(Box, 0, make_cudaExtent(W, H + 1, 2)),
        cudaErrorInvalidValue);
  OK(cudaFree(Box.ptr));
}

static void testBatchesAndPeers() {
  cudaStream_t Stream;
  OK(cudaStreamCreate(&Stream));
  char *Grid = zeros<char>(16), Got[17] = {};
  char *To[] = {Grid, Grid + 8};
  const char *From[] = {"abcdefgh", "ijklmnop"};
  const size_t Sizes[] = {8, 8};
  cudaMemcpyAttributes Hint = {cudaMemcpySrcAccessOrderDuringApiCall};
  OK(cudaMemcpyBatchAsync(To, From, Sizes, 2, Hint, Stream));
  FAILS(cudaMemcpyBatchAsync(To, From, Sizes, 2, Hint, cudaStreamLegacy),
        cudaErrorInvalidValue);

  cudaMemcpy3DBatchOp Square = {};
  Square.src = {cudaMemcpyOperandTypePointer, {{(void *)"1234"}}};
  Square.dst = {cudaMemcpyOperandTypePointer, {{Grid + 5, 4}}};
  Square.extent = make_cudaExtent(2, 2, 1);
  Square.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
  OK(cudaMemcpy3DBatchAsync(1, &Square, 0, Stream));

  // The first column goes to the last, and then everything to the host.
  cudaMemcpy3DPeerParms Peers = {};
  Peers.srcPtr = Peers.dstPtr = make_cudaPitchedPtr(Grid, 4, 4, 2);
  Peers.dstPos = make_cudaPos(3, 0, 0);
  Peers.extent = make_cudaExtent(1, 2, 2);
  OK(cudaMemcpy3DPeerAsync(&Peers, Stream));
  Peers.dstPtr.ptr = Got;
  Peers.dstPos.x = 0;
  Peers.extent.width = 4;
  OK(cudaMemcpy3DPeer(&Peers));
  EQUAL(std::strcmp(Got, "abcae12ei34imnom"), 0);
  Peers.srcDevice = 1;
  FAILS(cudaMemcpy3DPeer(&Peers), cudaErrorInvalidDevice);
}

static void testPools() {
  cudaMemPoolProps Properties = {cudaMemAllocationTypePinned};
  Properties.location.type = cudaMemLocationTypeDevice;
  cudaMemPool_t Pool;
  cudaStream_t Stream;
  OK(cudaMemPoolCreate(&Pool, &Properties));
  OK(cudaStreamCreateWithFlags(&Stream, cudaStreamNonBlocking));

  cudaMemPool_t Default, Current;
  OK(cudaDeviceGetDefaultMemPool(&Default, 0));
  OK(cudaMemGetMemPool(&Current, &Properties.location, Properties.allocType));
  EXPECT(Current == Default && Default != Pool);

  int *From, *To, Got = 0;
  OK(cudaMallocAsync(&From, sizeof(int), Stream));
  OK(cudaMallocAsync(&To, 4096, Pool, Stream));
  unsigned long long Used;
  OK(cudaMemPoolGetAttribute(Pool, cudaMemPoolAttrUsedMemCurrent, &Used));
  EXPECT(Used >= 4096);
  OK(cudaMemsetAsync(From, 1, sizeof(int), Stream));
  OK(cudaMemcpyAsync(To, From, sizeof(int), cudaMemcpyDeviceToDevice, Stream));
  OK(cudaMemcpyAsync(&Got, To, sizeof(int), cudaMemcpyDeviceToHost, Stream));
  OK(cudaFreeAsync(From, Stream));
  OK(cudaFreeAsync(To, Stream));
  OK(cudaStreamSynchronize(Stream));
  EQUAL(Got, 0x01010101);
  OK(cudaStreamDestroy(Stream));
  OK(cudaMemPoolDestroy(Pool));
}

static void testManagedAfterReset() {
  OK(cudaDeviceReset());
  EQUAL(Bias++, 5);
  int *Zeros = zeros<int>(N), Sum;
  combine<<<1, N>>>(Zeros, Zeros, Zeros);
  OK(cudaMemcpyFromSymbol(&Sum, Sums, sizeof(Sum)));
  EQUAL(Sum, 6);
}

int main() {
  testKindsAndSymbols();
  testNothing();
  testPitched();
  testBatchesAndPeers();
  testPools();
  testManagedAfterReset();
}
