// An OpenCL program that knows only docs/abi.md: it passes cl_mem buffers and a
// struct, sizes dynamic shared memory, and reads and writes variables.
// RUN: ptx2spv %S/Inputs/plain-host.ptx -o %t.spv --reflect=%t.json
// RUN: %cc %s %opencl -o %t.exe
// RUN: %python %S/Inputs/abi_facts.py %t.json > %t.facts
// RUN: %{each-device} --skip-rusticl=module-variables \
// RUN:   %t.exe %t.spv %t.facts | FileCheck %s

// CHECK:      factor starts as 2
// CHECK-NEXT: 41 31 21 11 81 71 61 51{{$}}
// CHECK-NEXT: launches 1, status 0, dynamic bytes 16
// CHECK-NEXT: launches 2, status 7, dynamic bytes 0
// CHECK-NEXT: launches 3, status 1, dynamic bytes 16
// CHECK-NEXT: past the end: 10 99

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cl_int Error;
static cl_context Context;
static cl_command_queue Queue;
static cl_kernel Copy;

static void check(cl_int Code, int Line) {
  if (Code == CL_SUCCESS)
    return;
  fprintf(stderr, "line %d: OpenCL error %d\n", Line, Code);
  exit(1);
}
#define CHECKED(Call) check(Call, __LINE__)

static cl_device_id findDevice(const char *Wanted) {
  cl_platform_id Platforms[16];
  cl_uint Count;
  CHECKED(clGetPlatformIDs(16, Platforms, &Count));
  for (cl_uint I = 0; I != Count; ++I) {
    char Vendor[256];
    cl_device_id Device;
    CHECKED(clGetPlatformInfo(Platforms[I], CL_PLATFORM_VENDOR, sizeof Vendor,
                              Vendor, NULL));
    if (strcasestr(Vendor, Wanted) &&
        !clGetDeviceIDs(Platforms[I], CL_DEVICE_TYPE_ALL, 1, &Device, NULL))
      return Device;
  }
  CHECKED(CL_DEVICE_NOT_FOUND);
  return NULL;
}

static cl_mem makeBuffer(size_t Size, void *Data) {
  cl_mem Buffer =
      clCreateBuffer(Context, CL_MEM_COPY_HOST_PTR, Size, Data, &Error);
  CHECKED(Error);
  return Buffer;
}

static void copyVariable(cl_uint Index, void *Data, size_t Size,
                         cl_uint Write) {
  cl_ulong Offset = 0;
  cl_mem Buffer = makeBuffer(Size, Data);
  CHECKED(clSetKernelArg(Copy, 0, sizeof Index, &Index));
  CHECKED(clSetKernelArg(Copy, 1, sizeof Offset, &Offset));
  CHECKED(clSetKernelArg(Copy, 2, sizeof Buffer, &Buffer));
  CHECKED(clSetKernelArg(Copy, 3, sizeof Write, &Write));
  CHECKED(
      clEnqueueNDRangeKernel(Queue, Copy, 1, NULL, &Size, NULL, 0, NULL, NULL));
  CHECKED(clEnqueueReadBuffer(Queue, Buffer, CL_TRUE, 0, Size, Data, 0, NULL,
                              NULL));
  CHECKED(clReleaseMemObject(Buffer));
}

static cl_uint readVariable(cl_uint Index) {
  cl_uint Value = 0;
  copyVariable(Index, &Value, sizeof Value, 0);
  return Value;
}

static void writeVariable(cl_uint Index, cl_uint Value) {
  copyVariable(Index, &Value, sizeof Value, 1);
}

// The arguments are the module, its facts, and --platform=NAME.
int main(int Count, char **Arguments) {
  static char Module[1 << 20];
  size_t Size = fread(Module, 1, sizeof Module, fopen(Arguments[1], "rb"));
  size_t SharedBytes;
  cl_uint Factor, Launches, Seen, Status;
  if (fscanf(fopen(Arguments[2], "r"), "%zu %u %u %u %u", &SharedBytes, &Factor,
             &Launches, &Seen, &Status) != 5)
    return 1;

  cl_device_id Device = findDevice(strchr(Arguments[3], '=') + 1);
  Context = clCreateContext(NULL, 1, &Device, NULL, NULL, &Error);
  CHECKED(Error);
  Queue = clCreateCommandQueueWithProperties(Context, Device, NULL, &Error);
  CHECKED(Error);
  cl_program Program = clCreateProgramWithIL(Context, Module, Size, &Error);
  CHECKED(Error);
  CHECKED(clBuildProgram(Program, 1, &Device, NULL, NULL, NULL));
  Copy = clCreateKernel(Program, "__ptx2spv_copy", &Error);
  CHECKED(Error);
  cl_kernel Kernel = clCreateKernel(Program, "reverse", &Error);
  CHECKED(Error);

  printf("factor starts as %u\n", readVariable(Factor));
  writeVariable(Factor, 10);

  cl_uint Data[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  struct {
    cl_uint Addend, Traps;
  } Settings = {1, 0};
  cl_mem In = makeBuffer(sizeof Data, Data), Out = makeBuffer(sizeof Data, Data);
  size_t Block = 4, Threads = 2 * Block, Local = SharedBytes + 4 * Block;
  CHECKED(clSetKernelArg(Kernel, 0, sizeof Out, &Out));
  CHECKED(clSetKernelArg(Kernel, 1, sizeof In, &In));
  CHECKED(clSetKernelArg(Kernel, 3, (Local + 127) / 128 * 128, NULL));

  // The second launch leaves out the offset, and the third one traps.
  for (int Launch = 0; Launch != 3; ++Launch) {
    Settings.Traps = Launch == 2;
    CHECKED(clSetKernelArg(Kernel, 2, sizeof Settings, &Settings));
    CHECKED(clEnqueueNDRangeKernel(Queue, Kernel, 1, Launch == 1 ? NULL : &Local,
                                   &Threads, &Block, 0, NULL, NULL));
    CHECKED(clEnqueueReadBuffer(Queue, Out, CL_TRUE, 0, sizeof Data, Data, 0,
                                NULL, NULL));
    for (int I = 0; Launch == 0 && I != 8; ++I)
      printf("%u%c", Data[I], I == 7 ? '\n' : ' ');
    printf("launches %u, status %u, dynamic bytes %u\n",
           readVariable(Launches) / 8, readVariable(Status), readVariable(Seen));
    writeVariable(Status, 0);
  }

  cl_uint TooMuch[2] = {99, 99};
  copyVariable(Factor, TooMuch, sizeof TooMuch, 0);
  printf("past the end: %u %u\n", TooMuch[0], TooMuch[1]);
}
