//===- ScalarInstructions.cpp - Arithmetic and conversions ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Replaces each PTX call that computes on its operands alone:
//
//   %d = call float asm "add.rz.ftz.f32 $0, $1, $2;"(float %a, float 1.0)
//
// becomes
//
//   %0 = call float @__ptx2spv_flush_f32(float %a)
//   %1 = call float @__ptx2spv_directed_add_f32(float %0, float 1.0, i32 Zero)
//   %d = call float @__ptx2spv_flush_f32(float %1)
//
// What takes more than a few instructions is a call into the device library.
// That keeps the module small; the device's compiler inlines the call and folds
// its constant arguments.
//
//===----------------------------------------------------------------------===//

#include "ScalarBuilder.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::scalar;

static constexpr Values (*Families[])(ScalarBuilder &) = {
    lowerConversion,
    lowerApproximation,
    lowerFloatArithmetic,
    lowerIntegerArithmetic,
    lowerBitManipulation,
    lowerComparison,
    lowerVideo};

static std::optional<Values> lowerCall(const PTXCall &Call,
                                       const LoweringOptions &Options) {
  if (!Call.Op.isPure())
    return std::nullopt;
  ScalarBuilder B(Call, Options);
  for (auto *Lower : Families)
    if (Values Results = Lower(B); !Results.empty())
      return Results;
  return std::nullopt;
}

bool ScalarInstructionsPass::lower(Module &M, ModuleAnalysisManager &AM) {
  return replacePTXCalls(RareInstructions::of(M, AM).ptxCalls(),
                         [&](IRBuilderBase &, const PTXCall &Call) {
                           return lowerCall(Call, Options);
                         });
}
