// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// RUN: %clang_cuda -O2 -S -emit-llvm %s -o %t.ll
// RUN: %{each-device} ptx-run %t.ptx --kernel=spend --heap-size=4800 'u32[7]' | FileCheck %s --check-prefix=SPEND
// RUN: %{each-device} ptx-run --abi=plain %t.ptx --kernel=spend --heap-size=4800 'u32[7]' | FileCheck %s --check-prefix=SPEND
// RUN: %{each-device} ptx-run %t.ll --kernel=share --grid=16 --block=64 'u32[2]' | FileCheck %s --check-prefix=SHARE
// RUN: %{each-device} ptx-run --abi=plain %t.ll --kernel=share --grid=16 --block=64 'u32[2]' | FileCheck %s --check-prefix=SHARE

extern "C" __device__ void *malloc(unsigned long);
extern "C" __device__ void free(void *);

// Keeps the compiler from pairing the calls up and removing them.
static __device__ char *allocate(unsigned long Bytes) {
  void *volatile Address = malloc(Bytes);
  return static_cast<char *>(Address);
}

extern "C" __global__ void spend(unsigned *Out) {
  char *Blocks[101];
  unsigned Count = 0;
  while (Count != 101 && (Blocks[Count] = allocate(33)))
    Out[1] |= reinterpret_cast<unsigned long>(Blocks[Count++]) % 16;
  // Every byte is handed out, aligned to 16.
  // SPEND: arg0: 100 0
  Out[0] = Count;

  // Two holes are not one, until what is between them is freed.
  // SPEND-SAME: 0 1
  free(Blocks[10]);
  free(Blocks[12]);
  Out[2] = allocate(96) != nullptr;
  free(Blocks[11]);
  Out[3] = allocate(144) == Blocks[10];

  // SPEND-SAME: 0 0 1{{$}}
  Blocks[11] = Blocks[12] = nullptr;
  for (unsigned I = 0; I != Count; ++I)
    free(Blocks[I]);
  Out[4] = allocate(4801) != nullptr;
  Out[5] = allocate(~0UL) != nullptr;
  Out[6] = allocate(4800) != nullptr;
}

// Threads allocate, in all, several times the default heap. No allocation fails, and none overlap.
// SHARE: arg0: 40960 0{{$}}
extern "C" __global__ void share(unsigned *Out) {
  unsigned Thread = blockIdx.x * blockDim.x + threadIdx.x;
  for (unsigned Round = 0; Round != 40; ++Round) {
    unsigned Words = 1 + (Thread * 37 + Round * 101) % 400;
    auto *Block = reinterpret_cast<volatile unsigned *>(allocate(4 * Words));
    for (unsigned I = 0; Block && I != Words; ++I)
      Block[I] = Thread;
    __syncthreads();
    int Damaged = 0;
    for (unsigned I = 0; Block && I != Words; ++I)
      Damaged |= Block[I] != Thread;
    __nvvm_atom_add_gen_i(reinterpret_cast<int *>(Out), Block != nullptr);
    __nvvm_atom_add_gen_i(reinterpret_cast<int *>(Out + 1), Damaged);
    free(const_cast<unsigned *>(Block));
  }
}
