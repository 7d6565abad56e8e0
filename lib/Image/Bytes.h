//===- Bytes.h - Checked reads of untrusted bytes ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_IMAGE_BYTES_H
#define PTX2SPV_LIB_IMAGE_BYTES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace ptx2spv::image {

inline llvm::Error damaged(const llvm::Twine &Problem) {
  return llvm::createStringError("it is damaged: " + Problem);
}

/// \p Count records at \p Offset of \p Bytes. An error calls them \p What.
template <typename T>
llvm::Expected<llvm::ArrayRef<T>> readArray(llvm::StringRef Bytes,
                                            uint64_t Offset, uint64_t Count,
                                            const llvm::Twine &What) {
  static_assert(alignof(T) == 1);
  if (Offset > Bytes.size() || Count > (Bytes.size() - Offset) / sizeof(T))
    return damaged(What + " is cut short");
  return llvm::ArrayRef(reinterpret_cast<const T *>(Bytes.data() + Offset),
                        Count);
}

template <typename T>
llvm::Expected<const T &> readRecord(llvm::StringRef Bytes, uint64_t Offset,
                                     const llvm::Twine &What) {
  llvm::Expected<llvm::ArrayRef<T>> One = readArray<T>(Bytes, Offset, 1, What);
  if (!One)
    return One.takeError();
  return One->front();
}

inline llvm::Expected<llvm::StringRef> readBytes(llvm::StringRef Bytes,
                                                 uint64_t Offset, uint64_t Size,
                                                 const llvm::Twine &What) {
  if (llvm::Error E = readArray<char>(Bytes, Offset, Size, What).takeError())
    return E;
  return Bytes.substr(Offset, Size);
}

/// As many whole records as \p Bytes has.
template <typename T> llvm::ArrayRef<T> asRecords(llvm::StringRef Bytes) {
  return cantFail(readArray<T>(Bytes, 0, Bytes.size() / sizeof(T), ""));
}

} // namespace ptx2spv::image

#endif // PTX2SPV_LIB_IMAGE_BYTES_H
