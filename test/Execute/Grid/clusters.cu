// Clusters of several blocks.
// RUN: %{clang_cuda sm_90} -O2 -S %s -o %t.ptx
//
// RUN: %{each-device} ptx-run %t.ptx --kernel=registers --grid=4,4,2 --cluster=2,4,2 'u32[32]' \
// RUN:   | FileCheck %s --check-prefix=REGISTERS
// RUN: %{each-device} ptx-run %t.ptx --kernel=exchange --grid=6,2 --cluster=3,2 --block=96 'u32[12]' \
// RUN:   | FileCheck %s --check-prefix=EXCHANGE
// RUN: %{each-device} ptx-run %t.ptx --kernel=broadcast --grid=8 --cluster=4 --block=64 \
// RUN:   'u32[8]:1,2,3,4,50,60,70,80' 'u32[8]' | FileCheck %s --check-prefix=BROADCAST
// RUN: %{each-device} ptx-run %t.ptx --kernel=ring --grid=16 --cluster=16 --block=32 'u32[16]' \
// RUN:   | FileCheck %s --check-prefix=RING
//
// RUN: not ptx-run %{device} %t.ptx --kernel=ring --grid=5 --cluster=2 'u32[5]' 2>&1 | FileCheck %s --check-prefix=UNEVEN
// UNEVEN: a grid of 5,1,1 is not made of whole clusters of 2,1,1
// RUN: not ptx-run %t.ptx --kernel=ring --grid=17 --cluster=17 'u32[17]' 2>&1 | FileCheck %s --check-prefix=LARGE
// LARGE: with 1 to 16 blocks in all
// RUN: not ptx-run %{device} %t.ptx --kernel=ring --grid=2 --cluster=2 --shared=9000000 'u32[2]' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=SHARED
// SHARED: less than 8 MiB of shared memory
//
// A host that knows nothing of clusters gets a status, and no wrong result.
// RUN: ptx2spv %t.ptx --kernel=exchange --cluster=2 -o %t.spv --reflect=%t.json
// RUN: grep '"needs_runtime": true' %t.json
// RUN: not ptx-run %{device} %t.spv --grid=2 --block=96 'u32[2]' 2>&1 | FileCheck %s --check-prefix=STORED
// STORED: must be translated with --abi=context --resident

#define READ(Name)                                                             \
  ({                                                                           \
    unsigned Value;                                                            \
    asm("mov.u32 %0, %%" Name ";" : "=r"(Value));                              \
    Value;                                                                     \
  })

static __device__ void syncCluster() {
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

static __device__ unsigned addressOf(void *Shared) {
  return (unsigned long)(__attribute__((address_space(3))) void *)Shared;
}

static __device__ unsigned inBlock(void *Shared, unsigned Rank) {
  unsigned Address;
  asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(Address) : "r"(addressOf(Shared)), "r"(Rank));
  return Address;
}

static __device__ void waitFor(void *Barrier) {
  for (unsigned Done = 0; !Done;)
    asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.acquire.cluster.shared.b64 p, [%1], 0;"
                 "selp.u32 %0, 1, 0, p; }"
                 : "=r"(Done) : "r"(addressOf(Barrier)) : "memory");
}

// The digits are the cluster, the place along z, y and x, and the rank.
// REGISTERS: arg0: 0 101 100000 100101 1002 1103 101002 101103 {{.*}} 13014 13115 113014 113115{{$}}
extern "C" __global__ void registers(unsigned *Out) {
  unsigned Block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  bool HasShape = READ("cluster_nctarank") == 16 && READ("cluster_nctaid.y") == 4 &&
                  READ("nclusterid.x") == 2 && READ("nclusterid.z") == 1;
  Out[Block] = !HasShape ? 7
                         : READ("clusterid.x") * 100000 + READ("cluster_ctaid.z") * 10000 +
                               READ("cluster_ctaid.y") * 1000 + READ("cluster_ctaid.x") * 100 +
                               READ("cluster_ctarank");
}

// Each thread reads the next block's tile through a generic pointer, and adds
// what it finds to a word of the block before: the total of rank r is 96 times
// the number of rank r + 2.
// EXCHANGE: arg0: 288 384 480 9888 9984 10080 576 96 192 10176 9696 9792{{$}}
extern "C" __global__ void exchange(unsigned *Out) {
  __shared__ unsigned Tile[96], Total;
  unsigned Rank = READ("cluster_ctarank"), Count = READ("cluster_nctarank");
  Tile[threadIdx.x] = 100 * READ("clusterid.x") + Rank + 1 + threadIdx.x;
  Total = 0;
  syncCluster();
  unsigned *Next, Owner, IsOwn;
  asm("mapa.u64 %0, %1, %2;" : "=l"(Next) : "l"(Tile), "r"((Rank + 1) % Count));
  asm("getctarank.u64 %0, %1;" : "=r"(Owner) : "l"(Next));
  asm("{ .reg .pred p; isspacep.shared p, %1; selp.u32 %0, 1, 0, p; }" : "=r"(IsOwn) : "l"(Next));
  unsigned Found = Next[95 - threadIdx.x] - (95 - threadIdx.x);
  if (Owner == (Rank + 1) % Count && !IsOwn)
    asm volatile("red.relaxed.cluster.shared::cluster.add.u32 [%0], %1;"
                 :: "r"(inBlock(&Total, (Rank + Count - 1) % Count)), "r"(Found) : "memory");
  syncCluster();
  Out[blockIdx.y * gridDim.x + blockIdx.x] = Total;
}

// The last block of a cluster copies four words to ranks 0, 1 and 3.
// BROADCAST: arg1: 1 2 0 4 50 60 0 80{{$}}
extern "C" __global__ void broadcast(const unsigned *In, unsigned *Out) {
  __shared__ __attribute__((aligned(16))) unsigned Words[4];
  __shared__ unsigned long Barrier;
  unsigned Rank = READ("cluster_ctarank");
  if (threadIdx.x == 0) {
    Words[Rank] = 0;
    asm volatile("mbarrier.init.shared.b64 [%0], 1;"
                 "mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;"
                 :: "r"(addressOf(&Barrier)), "r"(Rank == 2 ? 0 : 16) : "memory");
  }
  syncCluster();
  if (Rank == 3 && threadIdx.x == 33)
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster"
                 " [%0], [%1], 16, [%2], %3;"
                 :: "r"(addressOf(Words)), "l"(In + blockIdx.x - 3), "r"(addressOf(&Barrier)),
                    "h"((unsigned short)0b1011) : "memory");
  waitFor(&Barrier);
  Out[blockIdx.x] = Words[Rank];
  syncCluster();
}

// A token goes from the last block down to the first, with only remote stores
// and arrivals.
// RING: arg0: 120 120 119 117 114 110 105 99 92 84 75 65 54 42 29 15{{$}}
extern "C" __global__ void ring(unsigned *Out) {
  __shared__ unsigned Token;
  __shared__ unsigned long Barrier;
  unsigned Rank = READ("cluster_ctarank");
  if (threadIdx.x == 0) {
    Token = 0;
    asm volatile("mbarrier.init.shared.b64 [%0], 32;" :: "r"(addressOf(&Barrier)) : "memory");
  }
  syncCluster();
  if (Rank + 1 != READ("cluster_nctarank"))
    waitFor(&Barrier);
  Out[blockIdx.x] = Token + Rank;
  if (Rank)
    asm volatile("st.shared::cluster.u32 [%0], %1;"
                 "mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%2];"
                 :: "r"(inBlock(&Token, Rank - 1)), "r"(Token + Rank), "r"(inBlock(&Barrier, Rank - 1))
                 : "memory");
  syncCluster();
}
