"""context_host.py NAME --platform=TEXT: launches one block of NAME.spv with plain OpenCL calls and buffers."""

import json
import struct
import sys
from ctypes import CDLL, byref, c_size_t, c_uint, c_uint64, c_void_p, create_string_buffer, sizeof
from pathlib import Path

VENDOR, NAME, ALL_DEVICES, COPY_HOST_PTR = 0x903, 0x902, 0xFFFFFFFF, 32
cl = CDLL("libOpenCL.so.1")


def call(name, *arguments):
    code = getattr(cl, name)(*arguments)
    assert code == 0, f"{name}: {code}"


def create(name, *arguments):
    function = getattr(cl, name)
    function.restype = c_void_p
    return c_void_p(function(*arguments, None))


def find_device(wanted):
    platforms, count, device, text = (c_void_p * 16)(), c_uint(), c_void_p(), create_string_buffer(256)
    call("clGetPlatformIDs", 16, platforms, byref(count))
    for platform in map(c_void_p, platforms[: count.value]):
        for key in (VENDOR, NAME):
            call("clGetPlatformInfo", platform, key, c_size_t(256), text, None)
            if wanted in text.value.decode().lower():
                call("clGetDeviceIDs", platform, c_uint64(ALL_DEVICES), 1, byref(device), None)
                return device
    sys.exit(f"no platform is {wanted}")


reflection = json.loads(Path(sys.argv[1] + ".json").read_text())
spirv = Path(sys.argv[1] + ".spv").read_bytes()
(info,) = reflection["kernels"]
print("version", reflection["abi_version"], "requires", reflection["requires"])
print("hidden", info["hidden"])

device = find_device(sys.argv[2].removeprefix("--platform="))
context = create("clCreateContext", None, 1, byref(device), None, None)
queue = create("clCreateCommandQueueWithProperties", context, device, None)
program = create("clCreateProgramWithIL", context, spirv, c_size_t(len(spirv)))
call("clBuildProgram", program, 1, byref(device), None, None, None)
kernel = create("clCreateKernel", program, info["name"].encode())

image = bytearray(reflection["context"]["size"])
for data in reflection["context"]["data"]:
    initial = bytes.fromhex(data["bytes"])
    image[data["offset"] : data["offset"] + len(initial)] = initial
contents = {"context": bytes(image), "output": struct.pack("<III256x", 0, 256, 0)}
buffers = {
    name: create("clCreateBuffer", context, c_uint64(COPY_HOST_PTR), c_size_t(len(content)), content)
    for name, content in contents.items()
}
for index, argument in enumerate([c_uint(63), *(buffers[name] for name in info["hidden"])]):
    call("clSetKernelArg", kernel, index, c_size_t(sizeof(argument)), byref(argument))
threads = c_size_t(64)
call("clEnqueueNDRangeKernel", queue, kernel, 1, None, byref(threads), byref(threads), 0, None, None)


def read(name):
    result = create_string_buffer(len(contents[name]))
    call("clEnqueueReadBuffer", queue, buffers[name], 1, c_size_t(0), c_size_t(len(result)), result, 0, None, None)
    return result.raw


used, _, lost, size, kind = struct.unpack_from("<5I", output := read("output"))
assert (used, lost) == (size, 0)
pattern, rest = output[20 : 12 + size].split(b"\0", 1)
text, rest = rest[8:].split(b"\0", 1)
print("record", kind, pattern.decode(), text.decode(), *struct.unpack_from("<i", rest))

state = read("context")
total = next(variable for variable in reflection["variables"] if variable["name"] == "total")
print("status", *struct.unpack_from("<I", state), "total", *struct.unpack_from("<I", state, total["offset"]))
