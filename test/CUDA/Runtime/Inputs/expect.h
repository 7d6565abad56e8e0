// What the tests of the runtime API assert with. A failure ends the program.

#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

inline void expectEqual(long long Got, long long Wanted, const char *Text,
                        int Line) {
  if (Got == Wanted)
    return;
  std::fprintf(stderr, "line %d: %s is %lld, not %lld\n", Line, Text, Got,
               Wanted);
  std::_Exit(1);
}

#define EQUAL(Got, Wanted) expectEqual(Got, Wanted, #Got, __LINE__)
#define EXPECT(Condition) EQUAL(bool(Condition), true)
#define OK(Call) EQUAL(Call, cudaSuccess)

/// The call returns the error, and leaves it as the last.
#define FAILS(Call, Error)                                                     \
  (EQUAL(Call, Error), EQUAL(cudaGetLastError(), Error))

template <class T> T fetch(const T *OnDevice) {
  T Value;
  OK(cudaMemcpy(&Value, OnDevice, sizeof(T), cudaMemcpyDeviceToHost));
  return Value;
}

template <class T> T *zeros(size_t Count) {
  T *OnDevice;
  OK(cudaMalloc(&OnDevice, Count * sizeof(T)));
  OK(cudaMemset(OnDevice, 0, Count * sizeof(T)));
  return OnDevice;
}
