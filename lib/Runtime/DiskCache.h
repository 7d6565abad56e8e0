//===- DiskCache.h - What has been compiled, kept between runs --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The cache only ever saves time, so none of its failures is an error. Each
// entry is a file, which starts with a checksum and appears by a rename. So
// processes need no lock, and an entry is either whole or absent.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_RUNTIME_DISKCACHE_H
#define PTX2SPV_LIB_RUNTIME_DISKCACHE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace ptx2spv::runtime {

/// A name that stands for \p Parts.
std::string digest(llvm::ArrayRef<llvm::StringRef> Parts);

class DiskCache {
public:
  /// With an empty \p Folder, nothing is kept.
  DiskCache(std::string Folder, uint64_t MaxBytes)
      : Folder(std::move(Folder)), MaxBytes(MaxBytes) {}

  bool isOn() const { return !Folder.empty() && MaxBytes; }
  /// \p Key is a digest().
  std::optional<std::string> get(llvm::StringRef Key) const;
  void put(llvm::StringRef Key, llvm::StringRef Bytes) const;

private:
  std::string pathOf(llvm::StringRef Key) const;
  void trim() const;

  std::string Folder;
  uint64_t MaxBytes;
};

} // namespace ptx2spv::runtime

#endif // PTX2SPV_LIB_RUNTIME_DISKCACHE_H
