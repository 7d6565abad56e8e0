"""trial.py version|build|run: tries trial.cl on the first OpenCL device, without any of ptx2spv."""

import sys
from ctypes import CDLL, byref, c_char_p, c_int, c_size_t, c_uint64, c_void_p, create_string_buffer, sizeof
from pathlib import Path

CL_DEVICE_TYPE_ALL = c_uint64(0xFFFFFFFF)
CL_DRIVER_VERSION = 0x102D
CL_MEM_READ_WRITE = c_uint64(1)
opencl = CDLL("libOpenCL.so.1")


def call(name: str, *arguments: object) -> None:
    if status := opencl[name](*arguments):
        sys.exit(f"{name} gave {status}")


def create(name: str, *arguments: object) -> c_void_p:
    function, status = opencl[name], c_int()
    function.restype = c_void_p
    created = function(*arguments, byref(status))
    if status.value:
        sys.exit(f"{name} gave {status.value}")
    return c_void_p(created)


def main() -> None:
    action = sys.argv[1]
    platform, device = c_void_p(), c_void_p()
    call("clGetPlatformIDs", 1, byref(platform), None)
    call("clGetDeviceIDs", platform, CL_DEVICE_TYPE_ALL, 1, byref(device), None)
    if action == "version":
        version = create_string_buffer(256)
        call("clGetDeviceInfo", device, CL_DRIVER_VERSION, c_size_t(sizeof(version)), version, None)
        print(version.value.decode())
        return

    context = create("clCreateContext", None, 1, byref(device), None, None)
    source = c_char_p(Path(__file__).with_suffix(".cl").read_bytes())
    program = create("clCreateProgramWithSource", context, 1, byref(source), None)
    call("clBuildProgram", program, 0, None, None, None, None)
    kernel = create("clCreateKernel", program, b"trial")

    numbers = (c_int * 3)(5, 8, 2)
    size = c_size_t(sizeof(numbers))
    buffer = create("clCreateBuffer", context, CL_MEM_READ_WRITE, size, None)
    queue = create("clCreateCommandQueueWithProperties", context, device, None)
    # Even with --build-only, ptx-run writes buffers.
    call("clEnqueueWriteBuffer", queue, buffer, False, c_size_t(0), size, numbers, 0, None, None)
    call("clFinish", queue)
    if action == "build":
        return

    call("clSetKernelArg", kernel, 0, c_size_t(sizeof(buffer)), byref(buffer))
    call("clEnqueueNDRangeKernel", queue, kernel, 1, None, byref(c_size_t(1)), None, 0, None, None)
    call("clEnqueueReadBuffer", queue, buffer, True, c_size_t(0), size, numbers, 0, None, None)
    if numbers[0] != 42:
        sys.exit(f"5 * 8 + 2 gave {numbers[0]}")


if __name__ == "__main__":
    main()
