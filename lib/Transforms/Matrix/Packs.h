//===- Packs.h - A fragment's registers as one vector -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A device saves and restores each value that lives across a barrier, and its
// compiler takes time for each pair of a value and a barrier. So a fragment
// goes from one matrix instruction to the next as one value.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_MATRIX_PACKS_H
#define PTX2SPV_LIB_TRANSFORMS_MATRIX_PACKS_H

#include "ptx2spv/Import/PTXCall.h"

namespace ptx2spv::matrix {

/// A vector of \p Registers, or the only one.
llvm::Value *pack(llvm::IRBuilderBase &B,
                  llvm::ArrayRef<llvm::Value *> Registers);
llvm::Type *packedType(llvm::Type *Register, unsigned Count);
Values unpack(llvm::IRBuilderBase &B, llvm::Value *Packed);

/// Where an argument of \p Calls packs what was unpacked, perhaps in another
/// block, makes it the vector that was.
void keepPacked(llvm::ArrayRef<llvm::CallInst *> Calls);

} // namespace ptx2spv::matrix

#endif // PTX2SPV_LIB_TRANSFORMS_MATRIX_PACKS_H
