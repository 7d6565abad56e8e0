//===- Aggregates.h - Walking structs and arrays ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TRANSFORMS_UTILS_AGGREGATES_H
#define PTX2SPV_TRANSFORMS_UTILS_AGGREGATES_H

#include "llvm/IR/IRBuilder.h"

namespace ptx2spv {

inline uint64_t memberCount(llvm::Type *Aggregate) {
  return Aggregate->isArrayTy() ? Aggregate->getArrayNumElements()
                                : Aggregate->getStructNumElements();
}

inline llvm::Type *memberType(llvm::Type *Aggregate, unsigned Index) {
  return Aggregate->getContainedType(Aggregate->isArrayTy() ? 0 : Index);
}

/// The bytes before a member of a struct, an array or a vector of whole bytes.
uint64_t memberOffset(llvm::Type *Aggregate, unsigned Index,
                      const llvm::DataLayout &DL);

/// A part of a value that is not taken apart any further.
struct Leaf {
  /// The indices that lead to it; none if it is the whole value.
  llvm::ArrayRef<unsigned> Path;
  llvm::Type *Ty;
  uint64_t Offset;
};

/// Chooses the aggregates to take apart. Null chooses all.
using AggregateFilter = llvm::function_ref<bool(llvm::Type *)>;

/// Builds a value of type \p Ty from what \p Make gives for each leaf.
llvm::Value *assemble(llvm::IRBuilderBase &B, llvm::Type *Ty,
                      llvm::function_ref<llvm::Value *(const Leaf &)> Make,
                      AggregateFilter IsTakenApart = nullptr);

/// Gives \p Take each leaf of \p V.
void disassemble(llvm::IRBuilderBase &B, llvm::Value *V,
                 llvm::function_ref<void(llvm::Value *, const Leaf &)> Take,
                 AggregateFilter IsTakenApart = nullptr);

/// Emits \p Access, a load or a store, again as one for each leaf, and erases
/// it. Returns the new ones.
llvm::SmallVector<llvm::Instruction *>
splitAccess(llvm::Instruction &Access, AggregateFilter IsTakenApart = nullptr);

/// Makes a struct value, as the intrinsics with two results return.
llvm::Value *createStruct(llvm::IRBuilderBase &B, llvm::Type *Ty,
                          llvm::ArrayRef<llvm::Value *> Members);

} // namespace ptx2spv

#endif // PTX2SPV_TRANSFORMS_UTILS_AGGREGATES_H
