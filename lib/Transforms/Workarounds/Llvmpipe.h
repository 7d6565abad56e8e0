//===- Llvmpipe.h - Workarounds that only Mesa on a CPU gets ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_WORKAROUNDS_LLVMPIPE_H
#define PTX2SPV_LIB_TRANSFORMS_WORKAROUNDS_LLVMPIPE_H

#include "ptx2spv/Support/TargetEnv.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/IR/IRBuilder.h"

namespace ptx2spv {

/// Like TargetEnv::has(), for a workaround that would slow other devices down
/// too much. An unknown driver gets it only for a CPU that lacks denormals, as
/// another version of llvmpipe is.
inline bool isLlvmpipeWith(Quirk Q, const TargetEnv &Device) {
  return Device.has(Q) && (Device.RunsOn == DeviceDriver::Llvmpipe ||
                           (Device.CheapBarriers && Device.SoftDenormals));
}

/// Replaces \p I by what \p Compute makes of its first \p Arity operands. A
/// vector is done lane by lane, since comparing one gives a type that we lack.
inline void
replaceEachLane(llvm::Instruction &I, unsigned Arity,
                llvm::function_ref<llvm::Value *(llvm::IRBuilder<> &,
                                                 llvm::ArrayRef<llvm::Value *>)>
                    Compute) {
  llvm::IRBuilder<> B(&I);
  auto *Vector = llvm::dyn_cast<llvm::FixedVectorType>(I.getType());
  llvm::Value *Result = llvm::PoisonValue::get(I.getType());
  for (unsigned Lane : llvm::seq(Vector ? Vector->getNumElements() : 1)) {
    llvm::SmallVector<llvm::Value *, 3> Operands;
    for (llvm::Value *V : llvm::make_range(I.op_begin(), I.op_begin() + Arity))
      Operands.push_back(Vector ? B.CreateExtractElement(V, Lane) : V);
    llvm::Value *Part = Compute(B, Operands);
    Result = Vector ? B.CreateInsertElement(Result, Part, Lane) : Part;
  }
  I.replaceAllUsesWith(Result);
  I.eraseFromParent();
}

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_WORKAROUNDS_LLVMPIPE_H
