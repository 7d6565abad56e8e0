//===- Demand.h - How much of a load a thread uses --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_CHECKS_DEMAND_H
#define PTX2SPV_LIB_TRANSFORMS_CHECKS_DEMAND_H

#include "Accesses.h"

namespace ptx2spv::checks {

/// A compiler may load shared memory that the program does not read: the rest
/// of a vector, or a word that a condition then discards. That is no race.
class Demand {
public:
  /// It has to see the load before any check is added near it. The plain
  /// accesses in \p AsAtomic order others too.
  Demand(llvm::LoadInst &Load,
         const llvm::DenseSet<llvm::Instruction *> &AsAtomic);

  /// Visits the part of \p A that each use needs, with \p B where that is
  /// known. Nothing that orders accesses lies between there and the load.
  void forEachUse(llvm::IRBuilderBase &B, const Access &A,
                  llvm::function_ref<void(const Access &)> Visit) const;

private:
  struct Need {
    llvm::Instruction *KnownAt;
    /// The value is used only if each of these has its truth value.
    llvm::SmallVector<std::pair<llvm::Value *, bool>, 1> Conditions = {};

    bool operator==(const Need &) const = default;
  };

  void findParts();
  bool isUndisturbedUpTo(llvm::Instruction &Last) const;
  void follow(llvm::Instruction &Carrier, const Need &SoFar, unsigned &Budget);

  llvm::LoadInst *Load;
  const llvm::DenseSet<llvm::Instruction *> *AsAtomic;
  /// The offset and size of each run of bytes that is used.
  llvm::SmallVector<std::pair<uint64_t, uint64_t>, 1> Parts;
  llvm::SmallVector<Need, 1> Needs;
};

} // namespace ptx2spv::checks

#endif // PTX2SPV_LIB_TRANSFORMS_CHECKS_DEMAND_H
