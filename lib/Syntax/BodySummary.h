//===- BodySummary.h - What a body means to other functions -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The module's layout needs these facts about every function, also when only
// one kernel is translated. So they are noted while the body is at hand.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_SYNTAX_BODYSUMMARY_H
#define PTX2SPV_LIB_SYNTAX_BODYSUMMARY_H

#include "ptx2spv/Syntax/AST.h"
#include "llvm/ADT/SetVector.h"

namespace ptx2spv::ptx {

/// Collects the fields of Function that have these names.
struct BodySummary {
  llvm::SmallSetVector<const Symbol *, 4> Escapes;
  llvm::SmallVector<uint64_t> IndirectCalls;

  void addFunctionAddresses(const Function &F);
  void addLiterals(const Function &F);
};

/// Whether \p F has a `.const` address of unknown origin, or asks if one is
/// such.
bool usesConstAddress(const Function &F);

} // namespace ptx2spv::ptx

#endif // PTX2SPV_LIB_SYNTAX_BODYSUMMARY_H
