//===- Image.h - The PTX inside CUDA's binaries -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An image is PTX, a fatbin, a cubin, or a host's program, library or object
// that holds fatbins. Its bytes are not trusted.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_IMAGE_IMAGE_H
#define PTX2SPV_IMAGE_IMAGE_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include <optional>
#include <vector>

namespace ptx2spv::image {

/// Bytes of PTX and cubins that are unpacked from one image. Each of those is
/// also held to limits::InputSize.
inline constexpr uint64_t MaxUnpackedBytes = uint64_t(2) << 30;
/// Files of PTX in one image.
inline constexpr unsigned MaxFiles = 1 << 16;

/// Every Error of this library is one of these.
class ImageError : public llvm::ErrorInfo<ImageError> {
public:
  enum Cause {
    /// Or in a form that is not supported, or past a limit.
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

/// What code was compiled for, such as sm_89 or sm_90a.
struct Architecture {
  enum Reach {
    /// It also runs on every later GPU.
    Portable,
    /// The suffix `f`: on later GPUs of the same major version.
    Family,
    /// The suffix `a`: on this GPU alone.
    Specific,
  };

  unsigned SM = 0;
  Reach RunsOn = Portable;

  /// Takes `90a`, `sm_90a` or `compute_90a`.
  static std::optional<Architecture> parse(llvm::StringRef Text);
  std::string str() const;
  bool runsOn(unsigned GPU) const;
  bool operator==(const Architecture &) const = default;
};

/// Whether \p Bytes start as a fatbin, an ELF file or an archive does.
bool isBinary(llvm::StringRef Bytes);

/// The images at \p Start, which CUDA's API gives without a size: text that
/// ends in a NUL, a fatbin, a cubin, or the wrapper that a compiler registers.
/// There are several only for a wrapper of separately compiled code, and they
/// make one module. There is always one, which may be empty.
std::vector<llvm::StringRef> imagesAt(const void *Start);

using Sources = std::vector<std::unique_ptr<llvm::MemoryBuffer>>;

/// A copy of the PTX of each file that was compiled into \p Image. Of several
/// versions it takes the newest that a GPU of \p SM, such as 89, would run, or
/// else the oldest. Text gives itself.
llvm::Expected<Sources> extractPTX(llvm::MemoryBufferRef Image, unsigned SM);

struct Contents {
  /// The files of a module are to be linked, and share no name with another
  /// module. If there are several files, their names end in `#1`, `#2` and so
  /// on, in this order. No module is empty, and there is at least one.
  std::vector<Sources> Modules;
  /// If some files were left out for lack of PTX, says so.
  std::string Warning;
};

/// As extractPTX(), but keeps apart what CUDA would load apart, and prefers a
/// version that is exactly \p Wanted.
llvm::Expected<Contents> extractModules(llvm::MemoryBufferRef Image,
                                        Architecture Wanted);

/// A fatbin from which extractPTX() gives back each of \p PTX.
std::string writeFatbin(llvm::ArrayRef<llvm::StringRef> PTX);

} // namespace ptx2spv::image

#endif // PTX2SPV_IMAGE_IMAGE_H
