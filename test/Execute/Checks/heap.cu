// The blocks of malloc have their own bounds, and are not reused at once.
//
// RUN: ptx-cc -ptx -lineinfo %s -o %t.ptx
// RUN: %{each-device-fails} ptx-run %t.ptx --check --kernel=mistakes --block=64 'u32[64]' s32:1 \
// RUN:   | FileCheck %s --implicit-check-not=error
// RUN: %{each-device} ptx-run %t.ptx --check --kernel=fills --heap-size=1024 'u32[2]' | FileCheck %s --check-prefix=FILLS

// CHECK: arg0: 0 0 0 0 0 0{{( 7){58}$}}
extern "C" __global__ void mistakes(unsigned *Out, int One) {
  unsigned T = threadIdx.x;
  auto *volatile Block = (volatile unsigned *)malloc(T == 1 ? 20 : 32);
  Block[0] = 7;
  // CHECK: heap.cu:[[@LINE+2]]: error: 4-byte store just past the end of a 32-byte block from malloc{{$}}
  if (T == 0)
    Block[8 * One] = 1;
  // CHECK: heap.cu:[[@LINE+2]]: error: 4-byte load just past the end of a 20-byte block from malloc{{$}}
  if (T == 1)
    Out[1] = Block[5 * One];
  // CHECK: heap.cu:[[@LINE+2]]: error: 2-byte store just before the start of a 32-byte block
  if (T == 2)
    ((volatile short *)Block)[-One] = 3;
  unsigned Value = Block[0];
  // CHECK: heap.cu:[[@LINE+1]]: error: free of an address at byte 16 of a 32-byte block from malloc{{$}}
  free((void *)(Block + (T == 3 ? 4 : 0)));
  void *volatile Next = malloc(32);
  // CHECK: heap.cu:[[@LINE+2]]: error: 4-byte load at byte 4 of a 32-byte block from malloc that was freed
  if (T == 4)
    Value += Block[One];
  // CHECK: heap.cu:[[@LINE+1]]: error: free of an address at byte 0 of a 32-byte block from malloc that was freed
  free(T == 5 ? (void *)Block : Next);
  Out[T] = Value;
  // CHECK: error: the checker found an illegal address
}

// The heap holds as much as it does without the checker, again and again.
// FILLS: arg0: 16 16{{$}}
extern "C" __global__ void fills(unsigned *Out) {
  void *volatile Blocks[20];
  for (unsigned Round = 0; Round != 2; ++Round) {
    unsigned Count = 0;
    while (Count != 20 && (Blocks[Count] = malloc(64)))
      ((volatile char *)Blocks[Count++])[63] = 1;
    Out[Round] = Count;
    while (Count)
      free(Blocks[--Count]);
  }
}
