// Warp intrinsics, cooperative groups and atomics.

// RUN: ptx-cc %s -o %t
// RUN: %{each-exec} %t | FileCheck %s

// CHECK:      warps: 15 of 15 right
// CHECK-NEXT: groups: 29 of 29 right
// CHECK-NEXT: atomics: 16 of 16 right

#include "Inputs/harness.cuh"
#include <algorithm>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

#define INPUTS                                                                 \
  int Lane = Thread % 32;                                                      \
  u64 Mine = mix(Thread)

/// Combines the values of the threads from First to Last.
template <class T, class Fn> static T fold(int First, int Last, Fn Combine) {
  T Result = mix(First);
  while (First++ != Last)
    Result = Combine(Result, T(mix(First)));
  return Result;
}
#define FOLD(T, Size, Result)                                                  \
  fold<T>(Thread & -Size, Thread | (Size - 1), [](T P, T Q) { return Result; })

#define WARPS(T)                                                               \
  T(__shfl_sync(~0u, Mine, 3, 8), mix((Thread & -8) + 3))                      \
  T(__shfl_up_sync(~0u, int(Mine), 2, 16),                                     \
    int(mix(Thread - 2 * (Lane % 16 > 1))))                                    \
  T(__shfl_down_sync(~0u, Thread + 0.5, 5), Thread + 5 * (Lane < 27) + 0.5)    \
  T(__shfl_xor_sync(~0u, float(Thread), 9), float(Thread ^ 9))                 \
  T(__ballot_sync(~0u, Lane % 4 == 1), 0x22222222)                             \
  T(__all_sync(~0u, Thread != 40), int(Thread / 32 != 1))                      \
  T(__any_sync(~0u, Thread == 40), int(Thread / 32 == 1))                      \
  T(__match_any_sync(~0u, u64(Lane / 8) << 40), 0xffu << (Lane & -8))          \
  T(matchesAll(Thread / 48), u32(Thread / 32 % 3 != 1))                        \
  T(__reduce_add_sync(~0u, int(Mine)), FOLD(u32, 32, P + Q))                   \
  T(__reduce_min_sync(~0u, int(Mine)), FOLD(int, 32, std::min(P, Q)))          \
  T(__reduce_max_sync(~0u, u32(Mine)), FOLD(u32, 32, std::max(P, Q)))          \
  T(__reduce_xor_sync(~0u, u32(Mine)), FOLD(u32, 32, P ^ Q))                   \
  T(__syncthreads_count(Lane == 1), BlockSize / 32)                            \
  T(__syncthreads_or(Thread == 3) != 0, Thread < BlockSize)
__device__ u32 matchesAll(int Value) {
  int Same;
  return __match_all_sync(~0u, Value, &Same) == ~0u && Same;
}
DEFINE_TEST(warps, INPUTS, WARPS)

/// Takes any kind of group.
__device__ u32 firstOf(const cg::thread_group &Group, int Thread) {
  __shared__ u32 Shared[BlockSize];
  __syncthreads();
  Shared[Thread % BlockSize] = Thread;
  Group.sync();
  return Shared[Thread % BlockSize - Group.thread_rank()] * 1000 + Group.size();
}

#define BLOCK cg::this_thread_block()
#define TILE(Size) cg::tiled_partition<Size>(BLOCK)
#define ODD cg::binary_partition(TILE(32), Lane % 2 != 0)
// The ones survive only if lanes 0 and 16 are added first.
#define TERM (Lane % 16 ? 1.f : Lane ? -1e30f : 1e30f)
#define GROUPS(T)                                                              \
  T(BLOCK.thread_rank(), Thread % BlockSize)                                   \
  T(cg::this_grid().thread_rank(), Thread)                                     \
  T(cg::this_grid().size(), Threads)                                           \
  T(firstOf(BLOCK, Thread), (Thread & -BlockSize) * 1000 + BlockSize)          \
  T(firstOf(TILE(8), Thread), (Thread & -8) * 1000 + 8)                        \
  T(firstOf(cg::tiled_partition(BLOCK, 16), Thread),                           \
    (Thread & -16) * 1000 + 16)                                                \
  T(TILE(8).meta_group_rank(), Thread % BlockSize / 8)                         \
  T(cg::tiled_partition<4>(TILE(16)).meta_group_rank(), Lane % 16 / 4)         \
  T(cg::tiled_partition<4>(TILE(16)).meta_group_size(), 4)                     \
  T(TILE(4).shfl(Mine, 1), mix((Thread & -4) + 1))                             \
  T(TILE(8).shfl_down(make_int3(1, 2, Thread), 1).z, Thread + (Lane % 8 < 7))  \
  T(TILE(8).ballot(Lane % 4 == 1), 0x22)                                       \
  T(TILE(8).any(Lane == 9), int(Lane / 8 == 1))                                \
  T(TILE(16).match_any(Lane / 4), 0xf << (Lane & 12))                          \
  T(cg::reduce(TILE(16), Mine, cg::plus<u64>()), FOLD(u64, 16, P + Q))         \
  T(cg::reduce(TILE(8), int(Mine), cg::less<int>()),                           \
    FOLD(int, 8, std::min(P, Q)))                                              \
  T(cg::inclusive_scan(TILE(32), Lane), Lane * (Lane + 1) / 2)                 \
  T(cg::exclusive_scan(TILE(8), 3), Lane % 8 * 3)                              \
  T(ODD.thread_rank(), Lane / 2)                                               \
  T(ODD.meta_group_rank(), Lane % 2)                                           \
  T(ODD.shfl(Lane, 2), 4 + Lane % 2)                                           \
  T(ODD.shfl_up(Lane, 1), Lane - 2 * (Lane > 1))                               \
  T(ODD.shfl_down(Lane, 1), Lane + 2 * (Lane < 30))                            \
  T(ODD.ballot(Lane < 8), 0xf)                                                 \
  T(cg::reduce(ODD, Lane, cg::plus<int>()), Lane % 2 ? 256 : 240)              \
  T(cg::reduce(cg::binary_partition(TILE(32), true), TERM, cg::plus<float>()), \
    30.f)                                                                      \
  T(cg::tiled_partition(ODD, 4).shfl(Lane, 0), Lane & 25)                      \
  T(cg::labeled_partition(TILE(32), Lane % 3).size(),                          \
    Lane % 3 == 2 ? 10 : 11)                                                   \
  T(cg::labeled_partition(TILE(32), Lane % 3).meta_group_rank(), Lane % 3)
DEFINE_TEST(groups, INPUTS, GROUPS)

/// Has the whole block update one variable.
template <class T, class Fn> __device__ T update(T Start, Fn Update) {
  __shared__ T Shared;
  __syncthreads();
  if (threadIdx.x == 0 && threadIdx.y == 0)
    Shared = Start;
  __syncthreads();
  Update(&Shared);
  __syncthreads();
  return Shared;
}
#define UPDATE(T, Start, Function, ...)                                        \
  update<T>(Start, [&](T *Address) { Function(Address, __VA_ARGS__); })

#define ATOMICS(T)                                                             \
  T(UPDATE(int, 5, atomicSub, 2), 5 - 2 * BlockSize)                           \
  T(UPDATE(u64, 0, atomicAdd_system, Mine), FOLD(u64, BlockSize, P + Q))       \
  T(UPDATE(float, 0, atomicAdd_block, 0.5f), BlockSize / 2.f)                  \
  T(UPDATE(double, 0, atomicAdd, 0.25), BlockSize / 4.)                        \
  T(UPDATE(u32, 0, atomicMax_block, Mine),                                     \
    FOLD(u32, BlockSize, std::max(P, Q)))                                      \
  T(UPDATE(int, 0, atomicMin_system, Mine),                                    \
    FOLD(int, BlockSize, std::min(P, Q)))                                      \
  T(UPDATE(s64, 0, atomicMax, Mine), FOLD(s64, BlockSize, std::max(P, Q)))     \
  T(UPDATE(u64, -1, atomicMin, Mine), FOLD(u64, BlockSize, std::min(P, Q)))    \
  T(UPDATE(u32, 0, atomicXor, Mine), FOLD(u32, BlockSize, P ^ Q))              \
  T(UPDATE(u64, 0, atomicOr, 2ull << Lane), 0x1fffffffe)                       \
  T(UPDATE(int, -1, atomicAnd, ~(1 << Lane / 2)), 0xffff0000)                  \
  T(UPDATE(u32, 0, atomicInc, 9), BlockSize % 10)                              \
  T(UPDATE(u32, 0, atomicDec, 9), 10 - BlockSize % 10)                         \
  T(UPDATE(float, 0, atomicExch, 1.5f), 1.5f)                                  \
  T(UPDATE(int, 7, atomicCAS, Lane, 100 + Lane), 107)                          \
  T(UPDATE(unsigned short, 7, atomicCAS, Lane, 100 + Lane), 107)
DEFINE_TEST(atomics, INPUTS, ATOMICS)

int main() {
  warps();
  groups();
  atomics();
}
