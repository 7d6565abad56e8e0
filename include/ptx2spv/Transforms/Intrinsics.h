//===- Intrinsics.h - Instructions as NVVM intrinsics -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TRANSFORMS_INTRINSICS_H
#define PTX2SPV_TRANSFORMS_INTRINSICS_H

namespace llvm {
class Module;
} // namespace llvm

namespace ptx2spv {

/// Replaces each PTX call that has one with the `llvm.nvvm.*` intrinsic of the
/// same meaning, as far as llc can select it for sm_90.
void raiseToIntrinsics(llvm::Module &M);

} // namespace ptx2spv

#endif // PTX2SPV_TRANSFORMS_INTRINSICS_H
