//===- Warpgroups.h - wgmma -------------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_MATRIX_WARPGROUPS_H
#define PTX2SPV_LIB_TRANSFORMS_MATRIX_WARPGROUPS_H

#include "llvm/IR/PassManager.h"

namespace ptx2spv::matrix {

/// Leaves of `wgmma` only products of 8, 16 or 32 columns, each of which is one
/// warp's: its descriptor of A starts at that warp's 16 rows. Invalidates \p AM
/// if it changes anything.
bool splitWarpgroups(llvm::Module &M, llvm::ModuleAnalysisManager &AM,
                     bool Linkable);

} // namespace ptx2spv::matrix

#endif // PTX2SPV_LIB_TRANSFORMS_MATRIX_WARPGROUPS_H
