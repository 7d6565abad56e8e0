// Runs sum.cu, translated to sum.spv, on the first OpenCL device.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

static void check(cl_int Code, const char *Step) {
  if (Code == CL_SUCCESS)
    return;
  fprintf(stderr, "error: %s failed with OpenCL error %d\n", Step, Code);
  exit(1);
}

static cl_kernel loadKernel(cl_context Context) {
  static char Module[1 << 16];
  FILE *File = fopen("sum.spv", "rb");
  if (!File) {
    perror("error: sum.spv");
    exit(1);
  }
  size_t Size = fread(Module, 1, sizeof Module, File);
  fclose(File);

  cl_int Error;
  cl_program Program = clCreateProgramWithIL(Context, Module, Size, &Error);
  check(Error, "loading the module");
  check(clBuildProgram(Program, 0, NULL, "", NULL, NULL), "building it");
  cl_kernel Kernel = clCreateKernel(Program, "sum", &Error);
  check(Error, "finding the kernel");
  return Kernel;
}

static cl_mem makeBuffer(cl_context Context, void *Data, size_t Size) {
  cl_int Error;
  cl_mem Buffer =
      clCreateBuffer(Context, CL_MEM_COPY_HOST_PTR, Size, Data, &Error);
  check(Error, "making a buffer");
  return Buffer;
}

int main(void) {
  cl_platform_id Platform;
  cl_device_id Device;
  cl_int Error;
  check(clGetPlatformIDs(1, &Platform, NULL), "finding a platform");
  check(clGetDeviceIDs(Platform, CL_DEVICE_TYPE_ALL, 1, &Device, NULL),
        "finding a device");
  cl_context Context = clCreateContext(NULL, 1, &Device, NULL, NULL, &Error);
  check(Error, "making a context");
  cl_command_queue Queue =
      clCreateCommandQueueWithProperties(Context, Device, NULL, &Error);
  check(Error, "making a queue");
  cl_kernel Kernel = loadKernel(Context);

  cl_int Numbers[100], Count = 100, Total = 0;
  for (int I = 0; I != Count; ++I)
    Numbers[I] = I + 1;
  cl_mem In = makeBuffer(Context, Numbers, sizeof Numbers);
  cl_mem Out = makeBuffer(Context, &Total, sizeof Total);

  // The reflection gives the kinds: pointer, value, pointer.
  check(clSetKernelArg(Kernel, 0, sizeof(cl_mem), &In), "passing in");
  check(clSetKernelArg(Kernel, 1, sizeof Count, &Count), "passing n");
  check(clSetKernelArg(Kernel, 2, sizeof(cl_mem), &Out), "passing total");

  // CUDA's sum<<<2, 64>>>. OpenCL's global size counts threads, not blocks.
  size_t Block = 64, Threads = 2 * Block;
  check(clEnqueueNDRangeKernel(Queue, Kernel, 1, NULL, &Threads, &Block, 0,
                               NULL, NULL),
        "launching");
  check(clEnqueueReadBuffer(Queue, Out, CL_TRUE, 0, sizeof Total, &Total, 0,
                            NULL, NULL),
        "reading the total");
  printf("%d\n", Total);
  return 0;
}
