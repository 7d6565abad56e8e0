// Objects, libraries and archives that Clang and the system's tools make. Each
// of the two files has a static kernel and a variable of the same name.

// REQUIRES: device
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{flags} =
// DEFINE: %{compile} = %clang_cuda -O1 -S %s -o device.ptx %{flags} && \
// DEFINE:   %clang_cuda --cuda-host-only -fPIC -c %s %{flags} \
// DEFINE:   -Xclang -fcuda-include-gpubinary -Xclang device.ptx

// REDEFINE: %{flags} = -DFILE=1
// RUN: %{compile} -o one.o
// REDEFINE: %{flags} = -DFILE=2
// RUN: %{compile} -o two.o
// RUN: %cc -shared one.o two.o -o both.so
// RUN: llvm-ar rc --format=gnu gnu.a one.o two.o
// RUN: llvm-ar rc --format=bsd bsd.a one.o two.o

// RUN: ptx-run %{device} both.so --kernel=only_second 'u32[1]' | grep -x 'arg0: 200'
// RUN: ptx-run %{device} gnu.a --kernel=twin --module=1 'u32[1]' | grep -x 'arg0: 10'
// RUN: ptx-run %{device} bsd.a --kernel=twin --module=2 'u32[1]' | grep -x 'arg0: 20'
// RUN: not ptx-run bsd.a --kernel=twin 'u32[1]' 2>&1 | FileCheck %s
// CHECK:      error: several modules of 'bsd.a' have '_ZL4twinPj'; choose one with --module=N:
// CHECK-NEXT:   bsd.a(one.o)#1: _ZL4twinPj{{$}}
// CHECK-NEXT:   bsd.a(two.o)#2: {{.*}}_Z11only_secondPj

extern "C" int cudaConfigureCall(int, int, unsigned long = 0, void * = nullptr);
extern "C" int cudaSetupArgument(const void *, unsigned long, unsigned long);
extern "C" int cudaLaunch(const void *);

static __device__ volatile unsigned Value = 10 * FILE;

static __global__ void twin(unsigned *Out) {
  // These are no kernels.
  asm volatile("// .entry _Z11only_secondPj\n"
               "/* .entry _Z11only_secondPj */");
  *Out = Value;
}

#if FILE == 2
__global__ void only_second(unsigned *Out) { *Out = 10 * Value; }
#endif

[[gnu::used]] static void launch() { twin<<<1, 1>>>(nullptr); }
