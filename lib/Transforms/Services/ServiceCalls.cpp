//===- ServiceCalls.cpp - Calls to CUDA's device runtime ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ServiceCalls.h"
#include "ptx2spv/IR/Refusal.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"

using namespace llvm;
using namespace ptx2spv;

static bool takes(const Function &F, ArrayRef<unsigned> Bits) {
  const DataLayout &Layout = F.getParent()->getDataLayout();
  return F.arg_size() >= Bits.size() &&
         all_of(zip_first(Bits, F.args()), [&](auto Pair) {
           auto &[Width, A] = Pair;
           return A.getType()->isIntOrPtrTy() && !A.hasByValAttr() &&
                  Layout.getTypeSizeInBits(A.getType()) == Width;
         });
}

bool ptx2spv::replaceServiceCalls(
    Module &M, StringRef Name, ArrayRef<unsigned> Bits,
    function_ref<Value *(IRBuilderBase &, ArrayRef<Value *>)> Lower) {
  Function *Service = M.getFunction(Name);
  if (!Service || !Service->isDeclaration())
    return false;
  for (CallInst *Call : callsOf(*Service)) {
    if (Call->getCalledFunction() != Service)
      continue;
    auto Mismatch = [&] {
      refuse(*Call, "'" + Name + "' is not declared as CUDA declares it");
      return true;
    };
    if (!takes(*Service, Bits))
      return Mismatch();
    IRBuilder<> B(Call);
    SmallVector<Value *> Arguments;
    for (auto [Width, Argument] : zip_first(Bits, Call->args()))
      Arguments.push_back(
          B.CreateBitOrPointerCast(Argument, B.getIntNTy(Width)));
    Value *Result = Lower(B, Arguments);
    if (!Call->use_empty()) {
      if (!CastInst::isBitOrNoopPointerCastable(
              Result->getType(), Call->getType(), M.getDataLayout()))
        return Mismatch();
      Call->replaceAllUsesWith(
          B.CreateBitOrPointerCast(Result, Call->getType()));
    }
    Call->eraseFromParent();
  }
  if (Service->use_empty())
    Service->eraseFromParent();
  return true;
}
