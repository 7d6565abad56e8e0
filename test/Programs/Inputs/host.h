//===- host.h - The CUDA that programs use, on the host ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each program includes this, so it includes nothing.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TEST_PROGRAMS_HOST_H
#define PTX2SPV_TEST_PROGRAMS_HOST_H

// NOLINTBEGIN: the names are CUDA's.

// Blocks run one after another, so shared memory is an ordinary variable.
#define __shared__
#define __constant__
#define __device__
#define __global__
#define __noinline__
#define memcpy __builtin_memcpy
#define memset __builtin_memset

struct dim3 {
  unsigned x, y, z;
};
extern dim3 threadIdx, blockIdx;

unsigned __syncthreads_count(bool Counts);
inline void __syncthreads() { __syncthreads_count(false); }
inline void __barrier_sync(unsigned) { __syncthreads(); }

unsigned __ballot_sync(unsigned Lanes, bool Vote);
unsigned __match_any_sync(unsigned Lanes, unsigned Value);
unsigned __reduce_add_sync(unsigned Lanes, unsigned Value);
unsigned __shfl_sync(unsigned Lanes, unsigned Value, unsigned Source);
unsigned __shfl_xor_sync(unsigned Lanes, unsigned Value, unsigned Step);
unsigned __shfl_down_sync(unsigned Lanes, unsigned Value, unsigned Step);
unsigned __shfl_up_sync(unsigned Lanes, unsigned Value, unsigned Step);
inline void __syncwarp(unsigned Lanes) { __ballot_sync(Lanes, false); }
inline bool __any_sync(unsigned Lanes, bool Vote) {
  return __ballot_sync(Lanes, Vote);
}

inline unsigned atomicAdd(unsigned *Total, unsigned Value) {
  return (*Total += Value) - Value;
}

// NOLINTEND

/// Runs each thread up to its next meeting, in rising or falling order. A race
/// is likely to make the two orders give different answers.
void launch(void (*Kernel)(), unsigned Blocks, dim3 Shape, bool Backwards);

/// Prints as ptx-run does.
void printBuffer(unsigned Parameter, const unsigned *Words, unsigned Length);

#endif // PTX2SPV_TEST_PROGRAMS_HOST_H
