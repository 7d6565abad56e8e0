//===- Frames.h - Keeping values across a jump ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Recursion and waiting threads both become a switch that jumps to the middle
// of a function. The values that were live there no longer dominate their uses,
// and have to wait in memory.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TRANSFORMS_UTILS_FRAMES_H
#define PTX2SPV_TRANSFORMS_UTILS_FRAMES_H

#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"

namespace ptx2spv {

/// The size of a piece of private memory, as it grows.
struct FrameLayout {
  uint64_t Size = 0;
  llvm::Align Alignment;

  /// Returns the offset of the new bytes.
  uint64_t add(uint64_t Bytes, llvm::Align At) {
    uint64_t Offset = alignTo(Size, At);
    Size = Offset + Bytes;
    Alignment = std::max(Alignment, At);
    return Offset;
  }
};

/// The local address of a thread's frame. It is far from 0, as on a GPU, so
/// that a loop may step below its array.
inline constexpr uint64_t FrameStart = 1 << 24;
/// A built-in that gives the bytes from there on as an i64, once they are
/// known.
inline constexpr llvm::StringLiteral FrameSizeBuiltin = "FrameSize";

/// The block at whose end, for a phi, or else within which \p U happens.
llvm::BasicBlock *blockOf(const llvm::Use &U);

/// Emits a value that stands for one that was kept.
using Restorer = std::function<llvm::Value *(llvm::IRBuilderBase &)>;

/// Replaces \p Uses with what \p Restore emits at the start of their blocks.
void restoreUses(llvm::ArrayRef<llvm::Use *> Uses, const Restorer &Restore);

/// Finds the instructions of \p Blocks that do not dominate all their uses. Has
/// \p Keep store each, with a builder just after it, and restores those uses.
void spillLostValues(
    llvm::ArrayRef<llvm::BasicBlock *> Blocks,
    const llvm::DominatorTree &Dominators,
    llvm::function_ref<Restorer(llvm::IRBuilderBase &, llvm::Instruction &,
                                llvm::ArrayRef<llvm::Use *> Lost)>
        Keep);

} // namespace ptx2spv

#endif // PTX2SPV_TRANSFORMS_UTILS_FRAMES_H
