// Device code comes and goes with its shared library. Globals may use the
// runtime as they are made and destroyed, and work may be in flight at exit.
//
// REQUIRES: device
// RUN: ptx-cc -DLIBRARY -shared -fPIC %s -o %t.so
// RUN: ptx-cc %s -o %t -ldl
// RUN: %{each-exec} %t %t.so | FileCheck %s

#include "Inputs/expect.h"
#include <dlfcn.h>

/// The library's instance has the program's address, or its own.
template <int Step> __global__ void add(int *To) { atomicAdd(To, Step); }

#ifdef LIBRARY
static __device__ int Count = 100;

extern "C" int bump() {
  void *Address;
  OK(cudaGetSymbolAddress(&Address, Count));
  add<1><<<1, 32>>>(static_cast<int *>(Address));
  return fetch(static_cast<int *>(Address));
}
#else
/// The runtime may have shut down by the time that it is destroyed.
static struct Buffer {
  Buffer() : Data(zeros<int>(1)) { add<1><<<1, 32>>>(Data); }
  ~Buffer() {
    add<1><<<1, 32>>>(Data);
    cudaError_t Error = cudaFree(Data);
    EXPECT(Error == cudaSuccess || Error == cudaErrorCudartUnloading);
    std::puts("destroyed");
  }
  int *Data;
} Global;

int main(int, char **Argv) {
  for (int Round = 0; Round < 2; ++Round) {
    void *Library = dlopen(Argv[1], RTLD_NOW);
    EXPECT(Library);
    auto *Bump = reinterpret_cast<int (*)()>(dlsym(Library, "bump"));
    EQUAL(Bump(), 132);
    EQUAL(Bump(), 164);
    EQUAL(dlclose(Library), 0);
  }
  add<1><<<1, 32>>>(Global.Data);
  EQUAL(fetch(Global.Data), 64);
  add<1><<<1000, 32>>>(Global.Data);
  // CHECK: destroyed
}
#endif
