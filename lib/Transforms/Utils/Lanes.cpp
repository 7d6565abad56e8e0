//===- Lanes.cpp - A vector operation, lane by lane -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Utils/Lanes.h"

using namespace llvm;

Value *ptx2spv::mapLanes(IRBuilderBase &B, Instruction &I,
                         function_ref<Value *(ArrayRef<Value *>)> Lane) {
  auto *Call = dyn_cast<CallInst>(&I);
  SmallVector<Value *> Operands(Call ? Call->args() : I.operands());
  auto *Ty = dyn_cast<FixedVectorType>(I.getType());
  if (!Ty)
    return Lane(Operands);
  Value *Result = PoisonValue::get(Ty);
  for (unsigned Index : seq(Ty->getNumElements())) {
    SmallVector<Value *> X;
    for (Value *Operand : Operands)
      X.push_back(B.CreateExtractElement(Operand, B.getInt32(Index)));
    Result = B.CreateInsertElement(Result, Lane(X), B.getInt32(Index));
  }
  return Result;
}
