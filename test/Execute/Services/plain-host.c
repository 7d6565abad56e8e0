// What a kernel prints, a failed assertion included, needs nothing of the host
// but the launch.
//
// RUN: %clang_cuda -O2 -S %S/Inputs/prints.cu -o %t.ptx
// RUN: ptx2spv %t.ptx -o %t.spv
// RUN: %cc %s %opencl -o %t.exe
// RUN: %{each-device} --skip-rusticl=module-variables \
// RUN:   %t.exe %t.spv | FileCheck %s

// CHECK:      5000000000 is large
// CHECK-NEXT: [   42]
// CHECK-NEXT: prints.cu:7: test: block: [0,0,0], thread: [0,0,0] Assertion `false` failed.

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <string.h>

static int launch(cl_device_id Device, const char *Path) {
  static char Binary[1 << 20];
  size_t Size = fread(Binary, 1, sizeof Binary, fopen(Path, "rb")), One = 1;
  cl_context Context = clCreateContext(NULL, 1, &Device, NULL, NULL, NULL);
  cl_command_queue Queue =
      clCreateCommandQueueWithProperties(Context, Device, NULL, NULL);
  cl_program Program = clCreateProgramWithIL(Context, Binary, Size, NULL);
  return clBuildProgram(Program, 1, &Device, NULL, NULL, NULL) ||
         clEnqueueNDRangeKernel(Queue, clCreateKernel(Program, "test", NULL), 1,
                                NULL, &One, &One, 0, NULL, NULL) ||
         clFinish(Queue);
}

// The arguments are the file, and --platform=VENDOR.
int main(int Count, char **Arguments) {
  cl_platform_id Platforms[16];
  cl_uint Found = 0;
  clGetPlatformIDs(16, Platforms, &Found);
  for (cl_uint I = 0; Count == 3 && I != Found; ++I) {
    char Vendor[256];
    cl_device_id Device;
    clGetPlatformInfo(Platforms[I], CL_PLATFORM_VENDOR, sizeof Vendor, Vendor,
                      NULL);
    if (strcasestr(Vendor, strchr(Arguments[2], '=') + 1) &&
        !clGetDeviceIDs(Platforms[I], CL_DEVICE_TYPE_ALL, 1, &Device, NULL))
      return launch(Device, Arguments[1]);
  }
  return 1;
}
