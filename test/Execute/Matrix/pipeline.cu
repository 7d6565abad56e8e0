// A product in the manner of Hopper and Blackwell. One thread feeds a ring of buffers through tensor maps, and meets
// the warpgroup that multiplies only at mbarriers. Each block prints how many of its elements are right.
//
// DEFINE: %{compile} = %{clang_cuda sm_90a} -O2 -S %s -o -
// DEFINE: %{launch} = --grid=2 --block=256 'u32[2]'
//
// RUN: %{compile} -DBLOCKS=1 > %t.alone.ptx
// RUN: %{each-device} ptx-run %t.alone.ptx %{launch} | FileCheck %s
//
// Each block of a cluster loads half of B for both.
// RUN: %{compile} -DBLOCKS=2 > %t.multicast.ptx
// RUN: ptx-run %{device} %t.multicast.ptx %{launch} --cluster=2 | FileCheck %s
//
// Each block of a pair keeps half of B, and the first multiplies for both.
// RUN: %{compile} -DBLOCKS=2 -DPAIR | sed 's/^.target sm_90a/.target sm_100a/; s/^.version .*/.version 8.7/' > %t.pair.ptx
// RUN: ptx-run %{device} %t.pair.ptx %{launch} --cluster=2 | FileCheck %s
//
// CHECK: arg0: 2048 2048{{$}}

#define PTX(...) asm volatile(__VA_ARGS__ : "memory")

#ifdef PAIR
constexpr int Rows = 128, Columns = 16;
#else
constexpr int Rows = 64, Columns = 32;
#endif
constexpr int Depth = 64, Steps = 5, K = Depth * Steps, Stages = 2;

struct Stage {
  __align__(1024) short A[Rows][Depth];
  __align__(1024) short B[Columns][Depth];
};

/// The rows of a block's tensor are those of its A, and then the columns of B.
static __device__ int element(int Block, int Row, int Term) {
  unsigned Seed = (Row < Rows ? Row + 1000 * (Block + 1) : Row) * K + Term;
  return int(Seed * Seed * 2654435761U >> 28) - 8;
}

static __device__ unsigned addressOf(const void *Shared) {
  return (unsigned long)(__attribute__((address_space(3))) const void *)Shared;
}

static __device__ unsigned inBlock(const void *Shared, unsigned Rank) {
  unsigned Address;
  asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(Address) : "r"(addressOf(Shared)), "r"(Rank));
  return Address;
}

static __device__ void meet() {
  if (BLOCKS == 1)
    __syncthreads();
  else
    PTX("barrier.cluster.arrive; barrier.cluster.wait;" ::);
}

static __device__ void waitFor(const void *Barrier, int Round) {
  for (unsigned Done = 0; !Done;)
    PTX("{ .reg .pred p; mbarrier.try_wait.parity.acquire.cluster.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
        : "=r"(Done) : "r"(addressOf(Barrier)), "r"(Round & 1));
}

static __device__ void describe(char *Map, const short *Tensor, int BoxRows) {
  PTX("tensormap.replace.tile.global_address.b1024.b64 [%0], %1;"
      "tensormap.replace.tile.rank.b1024.b32 [%0], 1;"
      "tensormap.replace.tile.elemtype.b1024.b32 [%0], 10;"
      "tensormap.replace.tile.swizzle_mode.b1024.b32 [%0], 3;"
      "tensormap.replace.tile.global_dim.b1024.b32 [%0], 0, %2;"
      "tensormap.replace.tile.global_dim.b1024.b32 [%0], 1, %3;"
      "tensormap.replace.tile.global_stride.b1024.b64 [%0], 0, %4;"
      "tensormap.replace.tile.box_dim.b1024.b32 [%0], 0, %5;"
      "tensormap.replace.tile.box_dim.b1024.b32 [%0], 1, %6;"
      "tensormap.replace.tile.element_stride.b1024.b32 [%0], 0, 1;"
      "tensormap.replace.tile.element_stride.b1024.b32 [%0], 1, 1;"
      "fence.proxy.tensormap::generic.release.gpu;"
      "fence.proxy.tensormap::generic.acquire.gpu [%0], 128;"
      :: "l"(Map), "l"(Tensor), "n"(K), "n"(Rows + Columns), "n"(2 * K), "n"(Depth), "r"(BoxRows));
}

/// Rows of 128 bytes with their swizzle.
static __device__ unsigned long descriptorOf(const short *Start) {
  return (addressOf(Start) & 0x3ffff) >> 4 | 1UL << 16 | 64UL << 32 | 1UL << 62;
}

#define LOAD "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"

static __device__ void produce(Stage &S, const long *Full, const char *Maps, int Step, int Rank) {
  constexpr int Half = Columns / BLOCKS;
#ifdef PAIR
  if (Rank == 0)
    PTX("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" :: "r"(addressOf(Full)), "n"(4 * Depth * (Rows + Half)));
  PTX(LOAD ".cta_group::2 [%0], [%1, {%2, 0}], [%3];"
      :: "r"(addressOf(S.A)), "l"(Maps), "r"(Step * Depth), "r"(inBlock(Full, 0)));
  PTX(LOAD ".multicast::cluster.cta_group::2 [%0], [%1, {%2, %3}], [%4], %5;"
      :: "r"(addressOf(S.B)), "l"(Maps + 128), "r"(Step * Depth), "r"(Rows + Rank * Half), "r"(inBlock(Full, 0)),
         "h"(short(1 << Rank)));
#else
  PTX("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" :: "r"(addressOf(Full)), "n"(sizeof(S)));
  PTX(LOAD " [%0], [%1, {%2, 0}], [%3];" :: "r"(addressOf(S.A)), "l"(Maps), "r"(Step * Depth), "r"(addressOf(Full)));
  if (BLOCKS == 1)
    PTX(LOAD " [%0], [%1, {%2, %3}], [%4];"
        :: "r"(addressOf(S.B)), "l"(Maps + 128), "r"(Step * Depth), "n"(Rows), "r"(addressOf(Full)));
  else
    PTX(LOAD ".multicast::cluster [%0], [%1, {%2, %3}], [%4], 3;"
        :: "r"(addressOf(S.B[Rank * Half])), "l"(Maps + 128), "r"(Step * Depth), "r"(Rows + Rank * Half),
           "r"(addressOf(Full)));
#endif
}

#define SIXTEEN "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15}"
#define FOUR(I) "+f"(D[I]), "+f"(D[I + 1]), "+f"(D[I + 2]), "+f"(D[I + 3])
#define SUMS FOUR(0), FOUR(4), FOUR(8), FOUR(12)

__device__ __align__(128) char AllMaps[2][256];
__device__ __align__(16) short Tensors[2][(Rows + Columns) * K];

extern "C" __global__ __launch_bounds__(256) void pipeline(unsigned *Right) {
  __shared__ Stage Ring[Stages];
  __shared__ long Full[Stages], Empty[Stages], Finished;
  __shared__ unsigned Sums;
  int Thread = threadIdx.x, Rank = blockIdx.x % BLOCKS, Own = Thread - 128;
  char *Maps = AllMaps[blockIdx.x];
  short *Tensor = Tensors[blockIdx.x];
  for (int I = Thread; I < (Rows + Columns) * K; I += 256)
    Tensor[I] = __builtin_bit_cast(unsigned, float(element(blockIdx.x, I / K, I % K))) >> 16;
  PTX("fence.proxy.async;" ::);
  if (Thread == 0) {
    describe(Maps, Tensor, Rows);
    describe(Maps + 128, Tensor, Columns / BLOCKS);
    for (int I = 0; I != Stages; ++I)
      PTX("mbarrier.init.shared.b64 [%0], 1; mbarrier.init.shared.b64 [%1], %2;"
          :: "r"(addressOf(Full + I)), "r"(addressOf(Empty + I)), "n"(Rows == 64 ? BLOCKS : 1));
    PTX("mbarrier.init.shared.b64 [%0], 1;" :: "r"(addressOf(&Finished)));
  }
#ifdef PAIR
  if (Thread < 32)
    PTX("tcgen05.alloc.cta_group::2.sync.aligned.b32 [%0], 32;" :: "l"(&Sums));
#endif
  meet();

  if (Thread == 0)
    for (int Step = 0; Step != Steps; ++Step) {
      waitFor(Empty + Step % Stages, Step / Stages - 1);
      produce(Ring[Step % Stages], Full + Step % Stages, Maps, Step, Rank);
    }
  if (Own >= 0) {
    float D[16] = {};
#ifdef PAIR
#define COMMIT "tcgen05.commit.cta_group::2.mbarrier::arrive::one"
    constexpr unsigned Instruction = 1 << 4 | 1 << 7 | 1 << 10 | Columns / 8 << 17 | 2 * Rows / 16 << 24;
    if (Own == 0 && Rank == 0) {
      for (int Step = 0; Step != Steps; ++Step) {
        Stage &S = Ring[Step % Stages];
        waitFor(Full + Step % Stages, Step / Stages);
#pragma nounroll
        for (int Term = 0; Term != Depth; Term += 16)
          PTX("{ .reg .pred p; setp.ne.u32 p, %4, 0; tcgen05.mma.cta_group::2.kind::f16 [%0], %1, %2, %3, p; }"
              :: "r"(Sums), "l"(descriptorOf(S.A[0] + Term) | 1UL << 46), "l"(descriptorOf(S.B[0] + Term) | 1UL << 46),
                 "r"(Instruction), "r"(Step + Term));
        PTX(COMMIT ".shared::cluster.multicast::cluster.b64 [%0], 3;" :: "r"(addressOf(Empty + Step % Stages)));
      }
      PTX(COMMIT ".multicast::cluster.b64 [%0], 3;" :: "l"(&Finished));
    }
    waitFor(&Finished, 0);
    PTX("tcgen05.ld.sync.aligned.32x32b.x16.b32 " SIXTEEN ", [%16]; tcgen05.wait::ld.sync.aligned;"
        : SUMS : "r"(Sums + (Own / 32 * 32 << 16)));
#else
#pragma nounroll
    for (int Step = 0; Step != Steps; ++Step) {
      Stage &S = Ring[Step % Stages];
      waitFor(Full + Step % Stages, Step / Stages);
      PTX("wgmma.fence.sync.aligned;" ::);
#pragma nounroll
      for (int Term = 0; Term != Depth; Term += 16)
        PTX("wgmma.mma_async.sync.aligned.m64n32k16.f32.bf16.bf16 " SIXTEEN ", %16, %17, 1, 1, 1, 0, 0;"
            : SUMS : "l"(descriptorOf(S.A[0] + Term)), "l"(descriptorOf(S.B[0] + Term)));
      PTX("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" ::);
      // One thread speaks for the whole warpgroup.
      if (BLOCKS == 1 && Own == 0)
        PTX("mbarrier.arrive.shared.b64 _, [%0];" :: "r"(addressOf(Empty + Step % Stages)));
      if (BLOCKS == 2 && Own < 2)
        PTX("mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%0];" :: "r"(inBlock(Empty + Step % Stages, Own)));
    }
#endif
#pragma nounroll
    for (int I = 0; I != 16; ++I) {
      int Row = Rows == 128 ? Own : Own / 32 * 16 + Own % 32 / 4 + I / 2 % 2 * 8;
      int Column = Rows == 128 ? I : I / 4 * 8 + Own % 4 * 2 + I % 2, Sum = 0;
#pragma nounroll
      for (int Term = 0; Term != K; ++Term)
        Sum += element(blockIdx.x, Row, Term) * element(blockIdx.x, Rows + Column, Term);
      __nvvm_atom_add_gen_i((int *)Right + blockIdx.x, D[I] == float(Sum));
    }
  }
  meet();
#ifdef PAIR
  if (Thread < 32)
    PTX("tcgen05.dealloc.cta_group::2.sync.aligned.b32 %0, 32;" :: "r"(Sums));
#endif
}
