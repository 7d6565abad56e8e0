//===- Handle.h - A texture, sampler or surface operand ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_TEXTURES_HANDLE_H
#define PTX2SPV_LIB_TRANSFORMS_TEXTURES_HANDLE_H

#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Support/Options.h"
#include "ptx2spv/Support/Status.h"
#include "ptx2spv/Support/TextureDescriptor.h"

namespace ptx2spv {

/// Emits reads of the descriptor that an operand points to.
class Handle {
public:
  Handle(llvm::IRBuilderBase &B, llvm::Value *Operand,
         const LoweringOptions &Options);

  llvm::Value *descriptor() const { return Descriptor; }
  /// A constant if the options give it.
  llvm::Value *mode() const;
  llvm::Value *has(TextureMode::Flag F) const;
  /// The word at an offset in the descriptor.
  llvm::Value *field(size_t Offset) const;

private:
  llvm::IRBuilderBase &B;
  llvm::Value *Descriptor;
  std::optional<uint32_t> KnownMode;
};

/// The coordinates of an instruction, in any geometry. What it lacks is 0.
struct Coordinates {
  explicit Coordinates(const PTXCall &Call);

  /// The first \p Dimensions of \p Vector, and zeros to make three.
  Values pad(Values Vector, llvm::Type *Ty) const;

  unsigned Dimensions;
  Values Point;
  llvm::Value *Layer;
};

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_TEXTURES_HANDLE_H
