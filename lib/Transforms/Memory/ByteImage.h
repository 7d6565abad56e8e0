//===- ByteImage.h - A constant as bytes ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_MEMORY_BYTEIMAGE_H
#define PTX2SPV_LIB_TRANSFORMS_MEMORY_BYTEIMAGE_H

#include "ptx2spv/Support/TargetEnv.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DataLayout.h"
#include <string>
#include <vector>

namespace ptx2spv {

/// The bytes of an initialiser. Long runs of zeros take no memory.
class ByteImage {
public:
  /// Bytes that should hold those of an address from FirstByte on, and hold the
  /// same ones of Placeholder.
  struct Slot {
    uint64_t Offset;
    llvm::Constant *Address;
    unsigned Size = 8, FirstByte = 0;
  };
  struct Run {
    uint64_t Offset;
    std::string Bytes;
    uint64_t end() const { return Offset + Bytes.size(); }
  };

  /// Each half is unlikely to be a value that a program stores.
  static constexpr uint64_t Placeholder = 0xd1ce5107'a5c3e96bULL;

  /// With Quirk::SlowInitializers, longer initialisers need wide elements.
  static constexpr uint64_t MaxNarrowBytes = 1024;

  /// Fails if \p C holds something that is neither bytes nor those of an
  /// address.
  static std::optional<ByteImage> of(llvm::Constant &C,
                                     const llvm::DataLayout &DL);

  /// What lies between them is zero.
  llvm::ArrayRef<Run> runs() const { return Runs; }
  llvm::ArrayRef<Slot> slots() const { return Slots; }

  /// The four bytes at \p Offset.
  uint32_t wordAt(uint64_t Offset) const;

  /// The first \p Size bytes, in types that SPIR-V can initialise.
  llvm::Constant *toConstant(llvm::LLVMContext &Context, uint64_t Size,
                             const TargetEnv &Device) const;

private:
  bool append(uint64_t Offset, llvm::Constant &C, const llvm::DataLayout &DL);
  void append(uint64_t Offset, const llvm::APInt &Bits);
  void append(uint64_t Offset, llvm::StringRef Bytes);

  /// Both in the order of their offsets.
  std::vector<Run> Runs;
  std::vector<Slot> Slots;
};

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_MEMORY_BYTEIMAGE_H
