//===- CacheHints.h - Accesses that bypass the nearest cache ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// `ld.cg`, `st.cg` and `st.wt` see and show what other blocks write, as
// volatile accesses do, but most code uses them only for speed. They are
// imported as volatile, with a mark that lets a pass take that back.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_IMPORT_CACHEHINTS_H
#define PTX2SPV_IMPORT_CACHEHINTS_H

#include "llvm/IR/Instruction.h"
#include "llvm/IR/Metadata.h"

namespace ptx2spv {

inline constexpr llvm::StringLiteral CacheHintMarker = "ptx2spv.cache-hint";

inline void markCacheHint(llvm::Instruction &Access) {
  Access.setMetadata(CacheHintMarker,
                     llvm::MDNode::get(Access.getContext(), {}));
}

/// Whether \p I is volatile only because of its cache operator.
inline bool isCacheHint(const llvm::Instruction &I) {
  return I.isVolatile() && I.hasMetadata(CacheHintMarker);
}

} // namespace ptx2spv

#endif // PTX2SPV_IMPORT_CACHEHINTS_H
