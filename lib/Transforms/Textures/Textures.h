//===- Textures.h - The parts of the pass -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_TEXTURES_TEXTURES_H
#define PTX2SPV_LIB_TRANSFORMS_TEXTURES_TEXTURES_H

#include "Handle.h"

namespace ptx2spv {

/// Lowers `tex` and `tld4`.
class FetchLowering {
public:
  explicit FetchLowering(const LoweringOptions &Options) : Options(Options) {}

  Values lower(llvm::IRBuilderBase &B, const PTXCall &Call);
  /// Keeps devices from inlining the sampler into a function with many fetches.
  void shareSamplers();

private:
  const LoweringOptions &Options;
  llvm::SmallVector<llvm::CallInst *> SamplerCalls;
};

/// `suld`, `sust` and `sured`.
Values lowerSurfaceAccess(llvm::IRBuilderBase &B, const PTXCall &Call,
                          const LoweringOptions &Options);

/// `txq`, `suq` and `istypep`.
Values lowerQuery(llvm::IRBuilderBase &B, const PTXCall &Call,
                  const LoweringOptions &Options);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_TEXTURES_TEXTURES_H
