//===- CallTargets.h - The functions that a call lists ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_SYNTAX_CALLTARGETS_H
#define PTX2SPV_SYNTAX_CALLTARGETS_H

#include "ptx2spv/Syntax/AST.h"
#include "llvm/ADT/SmallVector.h"

namespace ptx2spv::ptx {

/// The device functions in the `.calltargets` or the call table that \p Call,
/// in
/// \p F, names. It can reach no others. Empty if it has no such list.
llvm::SmallVector<const Function *> listedTargets(const Function &F,
                                                  const Instruction &Call);

} // namespace ptx2spv::ptx

#endif // PTX2SPV_SYNTAX_CALLTARGETS_H
