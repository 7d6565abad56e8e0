// What the programs that compare the device with the host have in common.

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

using u32 = uint32_t;
using u64 = unsigned long long;
using s64 = long long;

#define BOTH __host__ __device__ inline

constexpr int Threads = 1024, BlockSize = 128;

inline void check(cudaError_t Status) {
  if (Status != cudaSuccess) {
    printf("%s\n", cudaGetErrorName(Status));
    exit(1);
  }
}

template <class To, class From> BOTH To as(From Value) {
  static_assert(sizeof(To) == sizeof(From), "");
  To Result;
  memcpy((void *)&Result, &Value, sizeof(To));
  return Result;
}

template <class T> BOTH u64 bitsOf(T Value) {
  u64 Bits = 0;
  memcpy(&Bits, &Value, sizeof(T));
  return Bits;
}

BOTH u64 mix(u64 Seed) {
  Seed = (Seed + 1) * 0x9e3779b97f4a7c15;
  Seed = (Seed ^ Seed >> 31) * 0xbf58476d1ce4e5b9;
  return Seed ^ Seed >> 29;
}

/// Gives each thread a column, in which it stores a result to a row.
struct Column {
  __device__ Column(u64 *Table)
      : Thread(blockIdx.x * BlockSize + threadIdx.y * blockDim.x + threadIdx.x),
        Next(Table + Thread) {}
  template <class T> __device__ void add(T Value) {
    *Next = bitsOf(Value);
    Next += Threads;
  }
  int Thread;
  u64 *Next;
};

inline std::vector<u64> run(void (*Kernel)(u64 *), int Rows) {
  std::vector<u64> Table(Rows * Threads);
  u64 *OnDevice;
  check(cudaMalloc(&OnDevice, 8 * Table.size()));
  Kernel<<<Threads / BlockSize, dim3(16, BlockSize / 16)>>>(OnDevice);
  check(cudaGetLastError());
  check(
      cudaMemcpy(Table.data(), OnDevice, 8 * Table.size(), cudaMemcpyDefault));
  check(cudaFree(OnDevice));
  return Table;
}

/// Prints the first thread of each row that is wrong, and counts the rows that
/// are right.
struct Verdict {
  void note(int Row, int Thread, const char *Text, bool Right, u64 Got,
            u64 Wanted) {
    if (Row >= int(Wrong.size()))
      Wrong.resize(Row + 1);
    if (!Right && !Wrong[Row]++)
      printf("%s: thread %d has %llx, not %llx\n", Text, Thread, Got, Wanted);
  }
  ~Verdict() {
    int Right = 0;
    for (int Count : Wrong)
      Right += !Count;
    printf("%d of %zu right\n", Right, Wrong.size());
  }
  std::vector<int> Wrong;
};

// A program defines INPUTS, which declares variables from `Thread`, and CASES,
// which applies its parameter to a device's expression and the host's equal.
#define COUNT_CASE(...) +1
#define STORE_CASE(Device, ...) Out.add(Device);
#define COMPARE_CASE(Device, ...)                                              \
  {                                                                            \
    u64 Got = Table[Row * Threads + Thread], Wanted = bitsOf(__VA_ARGS__);     \
    Rows.note(Row++, Thread, #Device, Got == Wanted, Got, Wanted);             \
  }
#define DEFINE_TEST(Name, INPUTS, CASES)                                       \
  __global__ void Name##Kernel(u64 *Table) {                                   \
    Column Out(Table);                                                         \
    int Thread = Out.Thread;                                                   \
    INPUTS;                                                                    \
    CASES(STORE_CASE)                                                          \
  }                                                                            \
  static void Name() {                                                         \
    std::vector<u64> Table = run(Name##Kernel, 0 CASES(COUNT_CASE));           \
    printf(#Name ": ");                                                        \
    Verdict Rows;                                                              \
    for (int Thread = 0; Thread < Threads; ++Thread) {                         \
      INPUTS;                                                                  \
      int Row = 0;                                                             \
      CASES(COMPARE_CASE)                                                      \
    }                                                                          \
  }
