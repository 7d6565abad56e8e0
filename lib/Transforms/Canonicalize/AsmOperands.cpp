//===- AsmOperands.cpp - One-element vectors in inline PTX ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Triton and XLA give inline PTX a `<1 x i16>` for one register. It gets the
// element instead.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Aggregates.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/Types.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;
using namespace ptx2spv;

/// \p Ty with each one-element vector replaced by its element.
static Type *withoutSingletons(Type *Ty) {
  if (auto *Struct = dyn_cast<StructType>(Ty))
    return StructType::get(
        Ty->getContext(),
        to_vector(map_range(Struct->elements(), withoutSingletons)),
        Struct->isPacked());
  auto *Vector = dyn_cast<FixedVectorType>(Ty);
  return Vector && Vector->getNumElements() == 1 ? Ty->getScalarType() : Ty;
}

static bool isAssemblyWithSingletons(Instruction &I) {
  auto *Call = dyn_cast<CallInst>(&I);
  return Call && Call->isInlineAsm() &&
         any_of(Call->getFunctionType()->subtypes(), [](Type *Ty) {
           return isOddVector(Ty) || any_of(Ty->subtypes(), isOddVector);
         });
}

bool AsmOperandsPass::lower(Module &M, ModuleAnalysisManager &AM) {
  SmallVector<Instruction *> Calls =
      RareInstructions::of(M, AM).select(isAssemblyWithSingletons);
  for (Instruction *I : Calls) {
    auto *Call = cast<CallInst>(I);
    IRBuilder<> B(Call);
    SmallVector<Value *> Arguments(Call->args());
    SmallVector<Type *> Types;
    for (Value *&V : Arguments) {
      if (V->getType()->isVectorTy() &&
          withoutSingletons(V->getType()) != V->getType())
        V = B.CreateExtractElement(V, uint64_t(0));
      Types.push_back(V->getType());
    }
    auto *Old = cast<InlineAsm>(Call->getCalledOperand());
    auto *Ty = FunctionType::get(withoutSingletons(Call->getType()), Types,
                                 /*isVarArg=*/false);
    Value *Result = B.CreateCall(InlineAsm::get(Ty, Old->getAsmString(),
                                                Old->getConstraintString(),
                                                Old->hasSideEffects()),
                                 Arguments);
    if (Result->getType() != Call->getType())
      Result = assemble(B, Call->getType(), [&](const Leaf &L) {
        Value *V =
            L.Path.empty() ? Result : B.CreateExtractValue(Result, L.Path);
        return V->getType() == L.Ty
                   ? V
                   : B.CreateInsertElement(L.Ty, V, uint64_t(0));
      });
    replaceInstruction(*Call, Result);
  }
  return !Calls.empty();
}
