//===- LaterOperations.cpp - What LLVM 20 to 22 added to the IR -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Such operations are rewritten with those of LLVM 19, which the passes know.
// They are matched by their names, since not every build has their numbers.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/LLVMVersion.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Aggregates.h"
#include "ptx2spv/Transforms/Utils/Legalize.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace ptx2spv;

/// `minimum` or `maximum`, where a number wins over a NaN.
static Value *extremeNumber(IRBuilderBase &B, Intrinsic::ID Extreme, Value *X,
                            Value *Y) {
  Value *First = B.CreateSelect(B.CreateFCmpUNO(X, X), Y, X);
  return B.CreateBinaryIntrinsic(Extreme, First,
                                 B.CreateSelect(B.CreateFCmpUNO(Y, Y), X, Y));
}

static Value *rewriteIntrinsic(IRBuilderBase &B, IntrinsicInst &Call) {
  StringRef Name = Intrinsic::getBaseName(Call.getIntrinsicID());
  Value *X = Call.arg_empty() ? nullptr : Call.getArgOperand(0);
  if (Name == "llvm.minimumnum")
    return extremeNumber(B, Intrinsic::minimum, X, Call.getArgOperand(1));
  if (Name == "llvm.maximumnum")
    return extremeNumber(B, Intrinsic::maximum, X, Call.getArgOperand(1));
  if (Name == "llvm.modf") {
    auto [Fraction, Whole] = splitFraction(B, X);
    return createStruct(B, Call.getType(), {Fraction, Whole});
  }
  if (Name == "llvm.sincos")
    return createStruct(B, Call.getType(),
                        {B.CreateUnaryIntrinsic(Intrinsic::sin, X),
                         B.CreateUnaryIntrinsic(Intrinsic::cos, X)});
  return Name == "llvm.fake.use" ? &Call : nullptr;
}

bool LaterOperationsPass::lower(Module &M, ModuleAnalysisManager &) {
  if (LLVMRelease < 20)
    return false;
  bool Changed = expandIntrinsics(M, rewriteIntrinsic);
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (I.isCast() && StringRef(I.getOpcodeName()) == "ptrtoaddr") {
        replaceInstruction(
            I, IRBuilder<>(&I).CreatePtrToInt(I.getOperand(0), I.getType()));
        Changed = true;
      }
  return Changed;
}
