//===- SharedLayout.h - Where shared variables go ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_MEMORY_SHAREDLAYOUT_H
#define PTX2SPV_LIB_TRANSFORMS_MEMORY_SHAREDLAYOUT_H

#include "ptx2spv/Transforms/Utils/Frames.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Module.h"

namespace ptx2spv {

/// Places the shared variables of a module in one block for each kernel. A
/// block holds only what its kernel reaches, so a function that reaches a
/// variable is first copied for each kernel that calls it.
class SharedLayout {
public:
  struct Block {
    /// Where the static variables end, and dynamic shared memory starts.
    uint64_t Size = 0;
    /// The widest access; programs assume it of any dynamic array.
    llvm::Align Alignment{16};
    bool IsDynamic = false;

    /// Devices ignore larger alignments, and promise none for an argument.
    bool needsRealignment() const { return IsDynamic || Alignment > 16; }
    /// Never 0, and enough for a word around each byte, as atomics need.
    uint64_t allocatedBytes() const {
      return needsRealignment() ? Size + Alignment.value() - 1
                                : llvm::alignTo(std::max<uint64_t>(Size, 1), 4);
    }
  };

  explicit SharedLayout(llvm::ArrayRef<llvm::GlobalVariable *> Variables);

  Block blockOf(const llvm::Function &Kernel) const {
    return Blocks.lookup(&Kernel);
  }
  uint64_t offsetOf(const llvm::GlobalVariable &Variable,
                    const llvm::Function &User) const;

private:
  void placeBeforeOrigin(llvm::ArrayRef<llvm::GlobalVariable *> Variables);
  void place(const llvm::GlobalVariable &Variable,
             const llvm::Function &Kernel);

  llvm::DenseMap<const llvm::Function *, const llvm::Function *> KernelOf;
  llvm::DenseMap<const llvm::Function *, Block> Blocks;
  llvm::DenseMap<
      std::pair<const llvm::GlobalVariable *, const llvm::Function *>, uint64_t>
      StaticOffsets;
};

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_MEMORY_SHAREDLAYOUT_H
