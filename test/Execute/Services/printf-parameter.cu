// A string in a buffer needs no device addresses, unless memory points to it.
// RUN: %clang_cuda -O2 -S %s -o %t.ptx
// DEFINE: %{run} = ptx-run %t.ptx --memory=buffers 'u8[8]:104,105'
// RUN: %{each-device} %{run} --kernel=direct | FileCheck %s
// CHECK: <hi> <i>
// RUN: not %{run} %{device} --kernel=stored 2>&1 | FileCheck %s --check-prefix=STORED
// STORED: 'stored' uses stored pointers

// Output that is lost is an error, or a warning if it had no room.
// RUN: not bash -c "%{run} %{device} --kernel=direct --out-dir=%t.out > /dev/full" 2>&1 | FileCheck %s --check-prefix=FULL
// FULL: error: what the kernel printed could not be written to standard output
// RUN: %{run} %{device} --kernel=direct --printf-buffer=8 2>&1 | FileCheck %s --check-prefix=ROOM
// ROOM: the output of 1 call of printf did not fit

extern "C" __device__ int printf(const char *, ...);

extern "C" __global__ void direct(const char *Text) {
  printf("<%s> <%s>\n", Text, Text + 1);
}

extern "C" __global__ void stored(const char **Texts) {
  printf("<%s>\n", *Texts);
}
