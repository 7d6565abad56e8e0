//===- AddressBits.h - Which integers may hold addresses --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_MEMORY_ADDRESSBITS_H
#define PTX2SPV_LIB_TRANSFORMS_MEMORY_ADDRESSBITS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Function.h"

namespace ptx2spv {

/// Finds the integers of a function that may have been computed from an
/// address. The others are plain offsets: adding one to a pointer cannot lead
/// to another object. Shared addresses count as offsets, which they are.
class AddressBits {
public:
  explicit AddressBits(llvm::Function &F);

  bool isOffset(const llvm::Value *V) const { return !Held.lookup(V); }
  /// False for what is left of an address after it was cut to 32 bits.
  bool mayBeWhole(const llvm::Value *V) const { return Held.lookup(V) & Whole; }

private:
  enum : uint8_t {
    /// May depend on all 64 bits of an address, perhaps one made elsewhere.
    Whole = 1,
    /// Depends on an address that this function took.
    Taken = 2,
  };
  static uint8_t introducedBy(const llvm::Instruction &I);
  static uint8_t keptBy(const llvm::Instruction &I);

  llvm::DenseMap<const llvm::Value *, uint8_t> Held;
};

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_MEMORY_ADDRESSBITS_H
