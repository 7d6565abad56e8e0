//===- Subnormals.h - Where subnormals matter -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// On a device without CL_FP_DENORM, any f32 operation may take a subnormal
// operand for a zero of either sign, and may give such a zero for a result
// below 2^-126. Only moving a number leaves it intact for sure.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TRANSFORMS_UTILS_SUBNORMALS_H
#define PTX2SPV_TRANSFORMS_UTILS_SUBNORMALS_H

#include "llvm/IR/IRBuilder.h"

namespace ptx2spv {

/// Whether \p F is one of the library's routines that are right on any device.
bool isFlushProof(const llvm::Function &F);

/// Records that the result of \p Call is never subnormal, and returns it.
llvm::CallInst *markFlushed(llvm::CallInst *Call);
bool isFlushed(const llvm::Value &V);

/// OpenCL's name for the function that \p I computes, whether as an intrinsic
/// or as a built-in; empty for anything else.
llvm::StringRef mathFunctionOf(const llvm::Instruction &I);

/// Whether that function treats a subnormal number as it does any small one of
/// the same sign, and never gives one.
bool ignoresSizeOfTiny(llvm::StringRef Function);

/// `copysign` of two f32 scalars, in integers.
llvm::Value *copySignBit(llvm::IRBuilderBase &B, llvm::Value *Magnitude,
                         llvm::Value *Sign);

/// Finds the instructions of a function whose results flushing could change.
class SubnormalAnalysis {
public:
  bool dependsOnSubnormals(const llvm::Instruction &I);

private:
  /// What is known of each finite f32 in a value.
  struct Facts {
    /// It is a multiple of two to this power. Rounding keeps that so.
    int Grain = -149;
    bool MayBeSubnormal = true;

    static Facts ofGrain(int Grain);
    Facts either(Facts Other) const;
  };

  Facts factsOf(const llvm::Value *V);
  Facts derive(const llvm::Value &V);
  Facts deriveCall(const llvm::CallInst &Call);

  llvm::DenseMap<const llvm::Value *, Facts> Known;
  unsigned Depth = 0;
};

} // namespace ptx2spv

#endif // PTX2SPV_TRANSFORMS_UTILS_SUBNORMALS_H
