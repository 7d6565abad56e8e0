//===- clang.h - The CUDA functions that programs use, for Clang ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv-cuda/prelude.h"

#define __noinline__ __attribute__((noinline))
#define memcpy __builtin_memcpy
#define memset __builtin_memset
#define atomicAdd(P, V) (unsigned)__nvvm_atom_add_gen_i((int *)(P), V)
#define __barrier_sync __nvvm_barrier_sync
#define __syncthreads_count __nvvm_bar0_popc
#define __syncwarp __nvvm_bar_warp_sync
#define __ballot_sync __nvvm_vote_ballot_sync
#define __any_sync __nvvm_vote_any_sync
#define __match_any_sync __nvvm_match_any_sync_i32
#define __reduce_add_sync(Lanes, V) __nvvm_redux_sync_add(V, Lanes)
#define __shfl_sync(Lanes, V, L) __nvvm_shfl_sync_idx_i32(Lanes, V, L, 31)
#define __shfl_xor_sync(Lanes, V, L) __nvvm_shfl_sync_bfly_i32(Lanes, V, L, 31)
#define __shfl_down_sync(Lanes, V, L) __nvvm_shfl_sync_down_i32(Lanes, V, L, 31)
#define __shfl_up_sync(Lanes, V, L) __nvvm_shfl_sync_up_i32(Lanes, V, L, 0)
