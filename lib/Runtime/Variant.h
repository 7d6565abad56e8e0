//===- Variant.h - One form of a kernel, ready to launch --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_RUNTIME_VARIANT_H
#define PTX2SPV_LIB_RUNTIME_VARIANT_H

#include "Executable.h"
#include "ptx2spv/Runtime/Queue.h"
#include "llvm/Support/Endian.h"

namespace ptx2spv::runtime {

/// What a launch passes besides the user's arguments. See docs/abi.md.
struct LaunchExtras {
  Address Context = 0;
  Address Output = 0;
  /// With `shared_in_buffer`: the buffers, and the blocks that they are for.
  Address Shared = 0;
  Address Private = 0;
  uint64_t FirstBlock = 0;
  uint64_t Blocks = 0;
  Address Workspace = 0;
  uint64_t GridId = 0;
  /// For a resident grid.
  Address Progress = 0;
  uint64_t Pass = 0;
  /// For the checker.
  Address Ranges = 0;
  std::vector<uint64_t> Extents;
};

/// The number in the first eight bytes of an argument.
inline uint64_t numberIn(llvm::StringRef Bytes) {
  return llvm::support::endian::read64le(Bytes.data());
}

class Variant {
public:
  /// \p Info must live as long as \p Code.
  Variant(std::shared_ptr<Executable> Code, const KernelInfo &Info)
      : Code(std::move(Code)), Info(Info),
        CanFail(this->Code->Info.variable(StatusVariable)) {}

  /// Has the device compile it, unless it has. One thread at a time may call
  /// this, and the rest need it to have succeeded.
  llvm::Error build();
  /// The most work-items that a work-group of it may have.
  uint64_t workGroupLimit() const { return WorkGroupLimit; }

  /// The shared memory of one block, as OpenCL is asked for it.
  uint64_t sharedBytes(const Launch &Shape) const;
  /// The private memory of all its threads.
  uint64_t privateBytes(const Launch &Shape) const {
    return llvm::SaturatingMultiply(
        Info.PrivateBytes, Info.WorkGroup.value_or(Shape.Block).volume());
  }
  /// Whether it is known to use addresses that it is not passed as pointers.
  bool usesStoredPointers() const {
    const std::optional<ContextInfo> &Image = Code->Info.Context;
    return Info.StoredPointers || (Image && !Image->Addresses.empty());
  }
  bool takes(HiddenArgument Argument) const {
    return llvm::is_contained(Info.Hidden, Argument);
  }

  /// \p Done may be null.
  llvm::Error enqueue(cl_command_queue Queue, const Launch &Shape,
                      llvm::ArrayRef<KernelArg> Arguments,
                      const LaunchExtras &Extras, cl_event *Done);

  const std::shared_ptr<Executable> Code;
  const KernelInfo &Info;
  const bool CanFail;

private:
  using Objects = llvm::SmallVectorImpl<MemoryObject>;

  uint64_t localBytes(const Launch &Shape) const;
  bool reachesUnnamedMemory(llvm::ArrayRef<KernelArg> Arguments) const;
  llvm::Error passPointer(unsigned Index, Address At, Objects &Kept);
  llvm::Error passValue(unsigned Index, llvm::StringRef Bytes);
  llvm::Error passExtras(const Launch &Shape, const LaunchExtras &Extras,
                         Objects &Kept);

  Executable::KernelObject CL;
  uint64_t WorkGroupLimit = 0;
  /// OpenCL keeps the arguments in the kernel, until it is queued.
  std::mutex Launching;
  uint64_t ExposedSlabs = 0;
};

} // namespace ptx2spv::runtime

#endif // PTX2SPV_LIB_RUNTIME_VARIANT_H
