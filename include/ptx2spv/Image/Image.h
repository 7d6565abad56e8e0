//===- Image.h - The PTX inside CUDA's binaries -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_IMAGE_IMAGE_H
#define PTX2SPV_IMAGE_IMAGE_H

// An image is PTX, a fatbin, a cubin, or a host's program, library or object
// that holds fatbins. Its bytes are not trusted.
#ifndef PTX2SPV_IMAGE_IMAGE_H
#define PTX2SPV_IMAGE_IMAGE_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include <vector>

namespace ptx2spv::image {

/// Every Error of this library is one of these.
class ImageError : public llvm::ErrorInfo<ImageError> {
public:
  enum Cause {
    Damaged,
    /// It is sound, but has only machine code or LTO-IR.
    NoPTX,
  };

  ImageError(Cause Why, const llvm::Twine &Message)
      : Why(Why), Message(Message.str()) {}

  void log(llvm::raw_ostream &OS) const override { OS << Message; }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  static char ID;
  Cause Why;
  /// It names the image, and says how to build one that works.
  std::string Message;
};

/// The images at \p Start, which CUDA's API gives without a size: text that
/// ends in a NUL, a fatbin, a cubin, or the wrapper that a compiler registers.
/// There are several only for a wrapper of separately compiled code, and they
/// make one module.
std::vector<llvm::StringRef> imagesAt(const void *Start);

using Sources = std::vector<std::unique_ptr<llvm::MemoryBuffer>>;

/// A copy of the PTX of each file that was compiled into \p Image. Of several
/// versions it takes the newest that a GPU of \p SM, such as 89, would run, or
/// else the oldest. Text gives itself.
llvm::Expected<Sources> extractPTX(llvm::MemoryBufferRef Image, unsigned SM);

/// A fatbin from which extractPTX() gives back each of \p PTX.
std::string writeFatbin(llvm::ArrayRef<llvm::StringRef> PTX);

} // namespace ptx2spv::image

#endif // PTX2SPV_IMAGE_IMAGE_H

#endif // PTX2SPV_IMAGE_IMAGE_H
