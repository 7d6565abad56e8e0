// Intel's sub-groups end with each row of a 40x4 or 10x7 block, so they are not
// warps there. Each warp of the block reports its lanes and their ids' sum.
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// RUN: %{each-device} %{each-strategy} %t.ptx --block=10,7 'u32[6]' | FileCheck %s --check-prefix=ODD
// RUN: ptx-run %{device} --features=sub-groups %t.ptx --block=40,4 'u32[10]' | FileCheck %s --check-prefix=WIDE
// RUN: ptx-run %{device} --features=sub-groups %t.ptx --block=31,2 'u32[4]' | FileCheck %s --check-prefix=NARROW
// ODD: arg0: 32 496 32 1520 6 399{{$}}
// WIDE: arg0: 32 496 32 1520 32 2544 32 3568 32 4592{{$}}
// NARROW: arg0: 32 496 30 1395{{$}}

#include "Inputs/warp.h"

KERNEL shapes(unsigned *Out) {
  unsigned Lanes = __builtin_popcount(__nvvm_vote_ballot_sync(Full, true));
  unsigned Sum = __nvvm_redux_sync_add(thread(), Full);
  if (lane() == 0) {
    Out[thread() / 32 * 2] = Lanes;
    Out[thread() / 32 * 2 + 1] = Sum;
  }
}
