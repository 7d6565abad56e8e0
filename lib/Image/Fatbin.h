//===- Fatbin.h - Versions of one file's device code ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_IMAGE_FATBIN_H
#define PTX2SPV_LIB_IMAGE_FATBIN_H

#include "ptx2spv/Image/Image.h"

namespace ptx2spv::image {

inline constexpr llvm::StringLiteral FatbinMagic = "\x50\xed\x55\xba";

/// What a compiler registers, as it is in the host's memory.
struct FatbinWrapper {
  static constexpr uint32_t Signature = 0x466243b1;
  /// The version of the wrapper that the device linker makes.
  static constexpr uint32_t Linked = 2;

  uint32_t Magic;
  uint32_t Version;
  const char *Image;
  /// If Linked, the fatbins that Image was made from, and then a null.
  const char *const *Parts;
};

struct FatbinEntry {
  enum Kind : uint16_t { PTX = 1, Cubin = 2, LTO = 8 };
  enum Compression { None, LZ4, Zstd, Unknown };

  Kind Holds;
  Architecture Target;
  /// Of the source file. It is often empty.
  llvm::StringRef Name;
  Compression Packing;
  llvm::StringRef Payload;
  uint64_t UnpackedSize;

  /// The caller has checked that UnpackedSize bytes are affordable.
  llvm::Expected<std::string> unpack() const;
};

struct Fatbin {
  /// Reads the fatbin that \p Bytes start with.
  static llvm::Expected<Fatbin> read(llvm::StringRef Bytes);

  /// How far the fatbin at \p Start reaches, according to its header.
  static uint64_t sizeAt(const char *Start);

  /// The entries of that kind that suit \p Wanted best, one for each file.
  std::vector<const FatbinEntry *> choose(FatbinEntry::Kind Kind,
                                          Architecture Wanted) const;

  uint64_t Size = 0;
  std::vector<FatbinEntry> Entries;
};

} // namespace ptx2spv::image

#endif // PTX2SPV_LIB_IMAGE_FATBIN_H
