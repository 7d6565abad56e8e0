//===- Fraction.cpp - modf from simpler operations ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Utils/Legalize.h"

using namespace llvm;
using namespace ptx2spv;

std::pair<Value *, Value *> ptx2spv::splitFraction(IRBuilderBase &B, Value *X) {
  Value *Whole = B.CreateUnaryIntrinsic(Intrinsic::trunc, X);
  // An infinity has no fraction.
  Value *IsWhole = B.CreateFCmpOEQ(X, Whole);
  Value *Fraction = B.CreateSelect(IsWhole, ConstantFP::getZero(X->getType()),
                                   B.CreateFSub(X, Whole));
  return {B.CreateCopySign(Fraction, X), Whole};
}
