//===- Value.h - Values on the command line ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TOOLS_PTX_RUN_VALUE_H
#define PTX2SPV_TOOLS_PTX_RUN_VALUE_H

#include "ptx2spv/Support/TextureDescriptor.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>

namespace ptx2spv {

struct ElementType {
  enum KindTy : uint8_t { Unsigned, Signed, Float, BFloat, Complex };
  /// Empty for a type that only NumPy files have.
  llvm::StringRef Name = "u8";
  /// NumPy's name, without the byte order.
  llvm::StringRef Code = "u1";
  KindTy Kind = Unsigned;
  unsigned Bytes = 1;

  static llvm::ArrayRef<ElementType> all();
};

/// A scalar, a struct, or a buffer, which may hold the texels of a texture.
struct HostValue {
  ElementType Type;
  bool IsBuffer = false;
  /// A buffer's dimensions.
  llvm::SmallVector<uint64_t, 2> Shape;
  uint64_t Size = 0;
  /// The first bytes; the rest are zero.
  std::string Bytes;
  /// Where they were read from, if from a file.
  std::string File;
  std::optional<TextureDescriptor> Texture;
  /// What it is printed and saved as after the launch; empty if it is not.
  std::string ResultName;

  bool isSurface() const {
    return Texture && Texture->Kind == HandleKind::Surface;
  }

  /// Parses `u32:7`, `bytes:0a0b`, `f32[4]`, `f32[4]:1,2`, `@file.npy` or
  /// `texture,linear:@file.npy`.
  static llvm::Expected<HostValue> parse(llvm::StringRef Text);
};

/// Prints each element after a space: as a number, or as its bits.
void printElements(llvm::raw_ostream &OS, ElementType Type,
                   llvm::StringRef Bytes, bool Hex);

} // namespace ptx2spv

#endif // PTX2SPV_TOOLS_PTX_RUN_VALUE_H
