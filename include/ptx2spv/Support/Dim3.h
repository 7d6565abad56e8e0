//===- Dim3.h - The extent of a grid or a block -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_SUPPORT_DIM3_H
#define PTX2SPV_SUPPORT_DIM3_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/MathExtras.h"
#include <optional>

namespace ptx2spv {

struct Dim3 {
  uint32_t X = 1, Y = 1, Z = 1;

  uint32_t operator[](unsigned Axis) const {
    return Axis == 0 ? X : Axis == 1 ? Y : Z;
  }
  bool isMultipleOf(Dim3 Part) const {
    return X % Part.X == 0 && Y % Part.Y == 0 && Z % Part.Z == 0;
  }
  uint64_t volume() const {
    return llvm::SaturatingMultiply<uint64_t>(uint64_t(X) * Y, Z);
  }
  /// As in `16,4,1`.
  std::string str() const {
    return (llvm::Twine(X) + "," + llvm::Twine(Y) + "," + llvm::Twine(Z)).str();
  }
  /// Reads `X`, `X,Y` or `X,Y,Z`.
  static std::optional<Dim3> parse(llvm::StringRef Text) {
    llvm::SmallVector<llvm::StringRef> Parts;
    Text.split(Parts, ',');
    Parts.resize(std::max<size_t>(Parts.size(), 3), "1");
    Dim3 Extent;
    if (Parts.size() > 3 || Parts[0].getAsInteger(10, Extent.X) ||
        Parts[1].getAsInteger(10, Extent.Y) ||
        Parts[2].getAsInteger(10, Extent.Z))
      return std::nullopt;
    return Extent;
  }
  auto operator<=>(const Dim3 &) const = default;
};

/// The most blocks that any GPU allows in a cluster.
inline constexpr unsigned MaxClusterBlocks = 16;

} // namespace ptx2spv

#endif // PTX2SPV_SUPPORT_DIM3_H
