//===- Hints.cpp - Remove what only advises the optimiser -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Most hints need an extension in SPIR-V, or have no counterpart at all. None
// changes a result:
//
//   %c = call i1 @llvm.expect.i1(i1 %x, i1 true)   ->   %x
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Utils/Legalize.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "llvm/Analysis/MemoryBuiltins.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

static Value *dropHint(IRBuilderBase &B, IntrinsicInst &Call) {
  switch (Call.getIntrinsicID()) {
  case Intrinsic::annotation:
  case Intrinsic::arithmetic_fence:
  case Intrinsic::expect:
  case Intrinsic::expect_with_probability:
  case Intrinsic::launder_invariant_group:
  case Intrinsic::ptr_annotation:
  case Intrinsic::ssa_copy:
  case Intrinsic::strip_invariant_group:
    return Call.getArgOperand(0);
  case Intrinsic::is_constant:
    return B.getInt1(isa<ConstantData>(Call.getArgOperand(0)));
  case Intrinsic::objectsize:
    return lowerObjectSizeCall(&Call, Call.getDataLayout(), /*TLI=*/nullptr,
                               /*MustSucceed=*/true);
  case Intrinsic::invariant_start:
    return PoisonValue::get(Call.getType());
  case Intrinsic::assume:
  case Intrinsic::dbg_assign:
  case Intrinsic::dbg_declare:
  case Intrinsic::dbg_label:
  case Intrinsic::dbg_value:
  case Intrinsic::donothing:
  case Intrinsic::experimental_noalias_scope_decl:
  case Intrinsic::invariant_end:
  case Intrinsic::lifetime_end:
  case Intrinsic::lifetime_start:
  case Intrinsic::prefetch:
  case Intrinsic::pseudoprobe:
  case Intrinsic::sideeffect:
  case Intrinsic::var_annotation:
    return &Call;
  default:
    return nullptr;
  }
}

bool ptx2spv::dropHints(Module &M) { return expandIntrinsics(M, dropHint); }
