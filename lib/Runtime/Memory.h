//===- Memory.h - Memory as the driver gives it -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_RUNTIME_MEMORY_H
#define PTX2SPV_LIB_RUNTIME_MEMORY_H

#include "OpenCL.h"
#include "ptx2spv/Runtime/Context.h"

namespace ptx2spv::runtime {

/// One allocation of the driver's.
struct Slab {
  /// Made up, for MemoryKind::Buffers.
  Address Start = 0;
  uint64_t Size = 0;
  /// Null for SVM and USM.
  cl_mem Object = nullptr;
};

/// An address, and the slab that it is in.
struct Place {
  Address At = 0;
  Slab In;

  uint64_t offset() const { return At - In.Start; }
  void *pointer() const { return llvm::bit_cast<void *>(At); }
};

using MemoryObject = Handle<cl_mem, clReleaseMemObject>;

/// What a cl_mem is aligned to, and the offset of a sub-buffer must be.
inline uint64_t bufferAlignment(cl_device_id Device) {
  return query<cl_uint>(Device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
}

/// The OpenCL calls for one MemoryKind. Copies and fills are only queued.
class Memory {
public:
  static std::unique_ptr<Memory> create(MemoryKind Kind, cl_context CL,
                                        cl_device_id Device);
  virtual ~Memory() = default;

  /// Nothing if there is no room. One thread at a time may call it.
  virtual std::optional<Slab> allocate(uint64_t Size, Access By) = 0;
  virtual void release(const Slab &S) = 0;

  virtual cl_int write(cl_command_queue Q, const Place &To, const void *From,
                       size_t Bytes) = 0;
  virtual cl_int read(cl_command_queue Q, void *To, const Place &From,
                      size_t Bytes) = 0;
  virtual cl_int copy(cl_command_queue Q, const Place &To, const Place &From,
                      size_t Bytes) = 0;
  virtual cl_int fill(cl_command_queue Q, const Place &To,
                      llvm::StringRef Pattern, size_t Bytes) = 0;

  /// Passes a pointer. What is added to \p Kept must outlive the queuing of the
  /// launch.
  virtual llvm::Error pass(cl_kernel K, unsigned Index, const Place &Pointer,
                           llvm::SmallVectorImpl<MemoryObject> &Kept) = 0;
  /// Lets \p K reach the slabs at \p Starts through pointers in memory.
  virtual cl_int expose(cl_kernel K, llvm::ArrayRef<Address> Starts) = 0;
  /// Whether a launch then needs all of those, even ones that it never reaches.
  virtual bool holdsExposed() const { return true; }
};

} // namespace ptx2spv::runtime

#endif // PTX2SPV_LIB_RUNTIME_MEMORY_H
