//===- Places.h - Whose word a block waits at -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_THREADS_PLACES_H
#define PTX2SPV_LIB_TRANSFORMS_THREADS_PLACES_H

#include "llvm/IR/CycleInfo.h"

namespace ptx2spv {

/// What a block's place in an array rises with.
enum class Place {
  /// Nothing that tells which blocks have the places below it.
  Unordered,
  /// The block's id.
  ById,
  /// A number that the block has drawn from a counter.
  ByTicket,
};

/// The place that \p Address is at, or has walked down from in one of \p Loops.
Place placeOf(llvm::Value *Address, const llvm::CycleInfo &Loops);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_THREADS_PLACES_H
