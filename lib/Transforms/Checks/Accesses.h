//===- Accesses.h - The memory that an instruction touches ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_CHECKS_ACCESSES_H
#define PTX2SPV_LIB_TRANSFORMS_CHECKS_ACCESSES_H

#include "ptx2spv/DeviceLib/Checks.h"
#include "ptx2spv/Import/PTXCall.h"

namespace ptx2spv::checks {

using device::race::Strength;

/// Consecutive bytes that one thread reads or writes.
struct Access {
  llvm::Instruction *By;
  /// A noun for messages.
  llvm::StringRef Action;
  llvm::Value *Pointer;
  /// An i64. If it is 0, nothing is asked of the pointer.
  llvm::Value *Bytes;
  llvm::Align Alignment;
  bool Writes = false;
  Strength Is = Strength::Plain;
  /// The operand that the pointer is computed from.
  llvm::Value *Operand = Pointer;
  /// Whether it is not known just which bytes are touched.
  bool IsVague = false;

  unsigned space() const {
    return Pointer->getType()->getPointerAddressSpace();
  }
};

/// Visits the accesses of \p I, with \p B just before it. Code that computes
/// them is added there, after whatever \p Visit has added for earlier ones.
void forEachAccess(llvm::IRBuilderBase &B, llvm::Instruction &I,
                   llvm::function_ref<void(const Access &)> Visit);

/// The access of one of LLVM's loads, stores or atomics.
Access simpleAccess(llvm::Instruction &I);

/// Whether \p I is a barrier, or exchanges values among lanes.
bool isMeeting(llvm::Instruction &I);

/// Whether the lanes of a warp make the accesses of \p Op together, so that any
/// of them may touch what another names.
bool isCollective(const ptx::Operation &Op);

} // namespace ptx2spv::checks

#endif // PTX2SPV_LIB_TRANSFORMS_CHECKS_ACCESSES_H
