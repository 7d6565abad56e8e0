//===- Memory.cpp - Memory as the driver gives it -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Memory.h"
#include "llvm/Support/Alignment.h"
#include <dlfcn.h>

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::runtime;

// cl_ext_buffer_device_address is newer than most distributions' headers.
static constexpr cl_mem_properties PrivateAddressProperty = 0x5000;
static constexpr cl_mem_info DeviceAddressQuery = 0x5001;
static constexpr cl_kernel_exec_info DevicePointersInfo = 0x5002;

namespace {

/// A function of an extension, which converts to a pointer of any type.
struct Extension {
  Extension(cl_device_id Device, const char *Name) {
    // Once PoCL is loaded, its own function of this name comes before that of
    // an ICD loader that came by dlopen, and knows no other platform.
    auto *Find = bit_cast<decltype(&clGetExtensionFunctionAddressForPlatform)>(
        dlsym(RTLD_NEXT, "clGetExtensionFunctionAddressForPlatform"));
    if (!Find)
      Find = clGetExtensionFunctionAddressForPlatform;
    Function = Find(query<cl_platform_id>(Device, CL_DEVICE_PLATFORM), Name);
  }
  template <typename T> operator T *() const {
    return reinterpret_cast<T *>(Function);
  }
  void *Function;
};

/// Memory that OpenCL names by its address.
class PointerMemory : public Memory {
public:
  cl_int write(cl_command_queue Q, const Place &To, const void *From,
               size_t Bytes) final {
    return Copy(Q, CL_FALSE, To.pointer(), From, Bytes, 0, nullptr, nullptr);
  }
  cl_int read(cl_command_queue Q, void *To, const Place &From,
              size_t Bytes) final {
    return Copy(Q, CL_FALSE, To, From.pointer(), Bytes, 0, nullptr, nullptr);
  }
  cl_int copy(cl_command_queue Q, const Place &To, const Place &From,
              size_t Bytes) final {
    return write(Q, To, From.pointer(), Bytes);
  }
  cl_int fill(cl_command_queue Q, const Place &To, StringRef Pattern,
              size_t Bytes) final {
    return Fill(Q, To.pointer(), Pattern.data(), Pattern.size(), Bytes, 0,
                nullptr, nullptr);
  }
  Error pass(cl_kernel K, unsigned Index, const Place &Pointer,
             SmallVectorImpl<MemoryObject> &) final {
    return check(Pass(K, Index, Pointer.pointer()),
                 "setting parameter " + Twine(Index));
  }

protected:
  static std::optional<Slab> slabAt(void *Start, uint64_t Size) {
    if (!Start)
      return std::nullopt;
    return Slab{bit_cast<Address>(Start), Size};
  }

  decltype(&clEnqueueSVMMemcpy) Copy = clEnqueueSVMMemcpy;
  decltype(&clEnqueueSVMMemFill) Fill = clEnqueueSVMMemFill;
  decltype(&clSetKernelArgSVMPointer) Pass = clSetKernelArgSVMPointer;
};

class SVM : public PointerMemory {
public:
  SVM(cl_context CL, cl_device_id Device)
      : CL(CL),
        HasFineGrain(query<cl_bitfield>(Device, CL_DEVICE_SVM_CAPABILITIES) &
                     CL_DEVICE_SVM_FINE_GRAIN_BUFFER) {}

  std::optional<Slab> allocate(uint64_t Size, Access By) override {
    cl_svm_mem_flags Flags = CL_MEM_READ_WRITE;
    if (By == Access::HostToo && HasFineGrain)
      Flags |= CL_MEM_SVM_FINE_GRAIN_BUFFER;
    return slabAt(clSVMAlloc(CL, Flags, Size, 0), Size);
  }
  void release(const Slab &S) override {
    clSVMFree(CL, bit_cast<void *>(S.Start));
  }
  cl_int expose(cl_kernel K, ArrayRef<Address> Starts) override {
    return clSetKernelExecInfo(K, CL_KERNEL_EXEC_INFO_SVM_PTRS,
                               Starts.size() * sizeof(Address), Starts.data());
  }

private:
  cl_context CL;
  /// Without it, only a CPU shares buffers, and there all are the host's.
  bool HasFineGrain;
};

class USM : public PointerMemory {
public:
  USM(cl_context CL, cl_device_id Device)
      : CL(CL), Device(Device),
        Allocate(Extension(Device, "clDeviceMemAllocINTEL")),
        AllocateOnHost(Extension(Device, "clHostMemAllocINTEL")),
        Free(Extension(Device, "clMemFreeINTEL")) {
    Copy = Extension(Device, "clEnqueueMemcpyINTEL");
    Fill = Extension(Device, "clEnqueueMemFillINTEL");
    Pass = Extension(Device, "clSetKernelArgMemPointerINTEL");
  }

  std::optional<Slab> allocate(uint64_t Size, Access By) override {
    return slabAt(By == Access::HostToo
                      ? AllocateOnHost(CL, nullptr, Size, 0, nullptr)
                      : Allocate(CL, Device, nullptr, Size, 0, nullptr),
                  Size);
  }
  void release(const Slab &S) override { Free(CL, bit_cast<void *>(S.Start)); }
  /// Intel's CPU runtime refuses a launch that lists what is also an argument.
  cl_int expose(cl_kernel K, ArrayRef<Address>) override {
    cl_bool Yes = CL_TRUE;
    for (cl_kernel_exec_info Kind :
         {CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL,
          CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL})
      if (cl_int Code = clSetKernelExecInfo(K, Kind, sizeof(Yes), &Yes))
        return Code;
    return CL_SUCCESS;
  }
  bool holdsExposed() const override { return false; }

private:
  cl_context CL;
  cl_device_id Device;
  clDeviceMemAllocINTEL_fn Allocate;
  clHostMemAllocINTEL_fn AllocateOnHost;
  clMemFreeINTEL_fn Free;
};

/// Memory that OpenCL names by a cl_mem and an offset.
class ObjectMemory : public Memory {
public:
  void release(const Slab &S) final { clReleaseMemObject(S.Object); }
  cl_int write(cl_command_queue Q, const Place &To, const void *From,
               size_t Bytes) final {
    return clEnqueueWriteBuffer(Q, To.In.Object, CL_FALSE, To.offset(), Bytes,
                                From, 0, nullptr, nullptr);
  }
  cl_int read(cl_command_queue Q, void *To, const Place &From,
              size_t Bytes) final {
    return clEnqueueReadBuffer(Q, From.In.Object, CL_FALSE, From.offset(),
                               Bytes, To, 0, nullptr, nullptr);
  }
  cl_int copy(cl_command_queue Q, const Place &To, const Place &From,
              size_t Bytes) final {
    return clEnqueueCopyBuffer(Q, From.In.Object, To.In.Object, From.offset(),
                               To.offset(), Bytes, 0, nullptr, nullptr);
  }
  cl_int fill(cl_command_queue Q, const Place &To, StringRef Pattern,
              size_t Bytes) final {
    return clEnqueueFillBuffer(Q, To.In.Object, Pattern.data(), Pattern.size(),
                               To.offset(), Bytes, 0, nullptr, nullptr);
  }
};

class AddressedBuffers : public ObjectMemory {
public:
  AddressedBuffers(cl_context CL, cl_device_id Device)
      : CL(CL), Pass(Extension(Device, "clSetKernelArgDevicePointerEXT")) {}

  std::optional<Slab> allocate(uint64_t Size, Access) override {
    const cl_mem_properties Properties[] = {PrivateAddressProperty, CL_TRUE, 0};
    MemoryObject Object(clCreateBufferWithProperties(
        CL, Properties, CL_MEM_READ_WRITE, Size, nullptr, nullptr));
    Address Start = 0;
    if (!Object || clGetMemObjectInfo(Object.get(), DeviceAddressQuery,
                                      sizeof(Start), &Start, nullptr))
      return std::nullopt;
    return Slab{Start, Size, Object.release()};
  }
  Error pass(cl_kernel K, unsigned Index, const Place &Pointer,
             SmallVectorImpl<MemoryObject> &) override {
    return check(Pointer.At ? Pass(K, Index, Pointer.At)
                            : clSetKernelArg(K, Index, sizeof(cl_mem), nullptr),
                 "setting parameter " + Twine(Index));
  }
  cl_int expose(cl_kernel K, ArrayRef<Address> Starts) override {
    return clSetKernelExecInfo(K, DevicePointersInfo,
                               Starts.size() * sizeof(Address), Starts.data());
  }

private:
  cl_context CL;
  cl_int (*Pass)(cl_kernel, cl_uint, cl_ulong);
};

class PlainBuffers : public ObjectMemory {
public:
  PlainBuffers(cl_context CL, cl_device_id Device)
      : CL(CL), Step(bufferAlignment(Device)) {}

  std::optional<Slab> allocate(uint64_t Size, Access) override {
    cl_mem Object =
        clCreateBuffer(CL, CL_MEM_READ_WRITE, Size, nullptr, nullptr);
    if (!Object)
      return std::nullopt;
    return Slab{std::exchange(Next, alignTo(Next + Size + 1, 1 << 16)), Size,
                Object};
  }
  Error pass(cl_kernel K, unsigned Index, const Place &Pointer,
             SmallVectorImpl<MemoryObject> &Kept) override;
  cl_int expose(cl_kernel, ArrayRef<Address>) override { return CL_SUCCESS; }
  bool holdsExposed() const override { return false; }

private:
  cl_context CL;
  uint64_t Step;
  /// No host has such an address, and few programs such a number.
  Address Next = 0x5d1e'c700'0000'0000;
};

} // namespace

Error PlainBuffers::pass(cl_kernel K, unsigned Index, const Place &Pointer,
                         SmallVectorImpl<MemoryObject> &Kept) {
  cl_mem Object = Pointer.In.Object;
  if (uint64_t Offset = Pointer.offset()) {
    if (Offset % Step)
      return fail(ErrorCode::Unsupported,
                  "parameter " + Twine(Index) + " points " + Twine(Offset) +
                      " bytes into a buffer, but without device addresses it "
                      "must be at a multiple of " +
                      Twine(Step));
    cl_buffer_region Rest = {Offset, Pointer.In.Size - Offset};
    cl_int Code = CL_SUCCESS;
    Object = clCreateSubBuffer(Object, 0, CL_BUFFER_CREATE_TYPE_REGION, &Rest,
                               &Code);
    if (Error E = check(Code, "clCreateSubBuffer"))
      return E;
    Kept.emplace_back(Object);
  }
  return check(clSetKernelArg(K, Index, sizeof(cl_mem),
                              static_cast<const void *>(&Object)),
               "setting parameter " + Twine(Index));
}

std::unique_ptr<Memory> Memory::create(MemoryKind Kind, cl_context CL,
                                       cl_device_id Device) {
  switch (Kind) {
  case MemoryKind::SVM:
    return std::make_unique<SVM>(CL, Device);
  case MemoryKind::USM:
    return std::make_unique<USM>(CL, Device);
  case MemoryKind::Addresses:
    return std::make_unique<AddressedBuffers>(CL, Device);
  case MemoryKind::Buffers:
    break;
  }
  return std::make_unique<PlainBuffers>(CL, Device);
}
