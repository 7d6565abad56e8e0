//===- ScalarSignatures.cpp - Parameters and results are scalars ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// OpenCL C passes structs through memory, so devices rarely see one as a value.
// Intel's GPU compiler aborts on a function that takes an array, and its CPU
// runtime on some that return a struct. So for every driver we do as Clang
// does:
//
//   %r = call {i32, i1} @f([2 x i32] %a)
//
// becomes, with each aggregate stored and loaded member by member,
//
//   store %a, ptr %argument
//   call void @f(ptr %argument, ptr %result)
//   %r = load ptr %result
//
// Other modules know the signatures that a linkable module shares with them.
// Those keep their aggregates, with an array as the only member of a struct.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Aggregates.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/Legalize.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/Signatures.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

static Type *wrapped(Type *Ty) {
  return Ty->isArrayTy() ? StructType::get(Ty->getContext(), Ty, false) : Ty;
}

static void wrapArrays(Function &F) {
  FunctionType *Old = F.getFunctionType();
  auto *Ty = FunctionType::get(wrapped(Old->getReturnType()),
                               map_to_vector(Old->params(), wrapped), false);
  if (Ty != Old)
    convertSignature(F, Ty, [](IRBuilderBase &B, Value *V, Type *To) {
      return To->isArrayTy() ? B.CreateExtractValue(V, 0)
                             : createStruct(B, To, V);
    });
}

static AllocaInst *createTemporary(Function &F, Type *Ty) {
  const DataLayout &DL = F.getDataLayout();
  Type *Bytes = ArrayType::get(Type::getInt8Ty(F.getContext()),
                               std::max<uint64_t>(DL.getTypeAllocSize(Ty), 1));
  return new AllocaInst(Bytes, spirv::Private, nullptr, DL.getABITypeAlign(Ty),
                        "", F.getEntryBlock().begin());
}

/// Stores an aggregate to make a pointer, and loads from one to make that.
static Value *throughMemory(IRBuilderBase &B, Value *V, Type *To) {
  if (!To->isPointerTy())
    return B.CreateLoad(To, V);
  Value *Memory =
      createTemporary(*B.GetInsertBlock()->getParent(), V->getType());
  B.CreateStore(V, Memory);
  return Memory;
}

static void returnThroughMemory(Function &Old, Type *Pointer) {
  Type *Result = Old.getReturnType();
  SmallVector<Type *> Parameters(Old.getFunctionType()->params());
  Parameters.push_back(Pointer);
  IRBuilder<> B(Old.getContext());
  Function &F =
      changeSignature(Old, FunctionType::get(B.getVoidTy(), Parameters, false));
  for (BasicBlock &Block : F)
    if (auto *Return = dyn_cast<ReturnInst>(Block.getTerminator())) {
      B.SetInsertPoint(Return);
      B.CreateStore(Return->getReturnValue(), &lastParameter(F));
      replaceInstruction(*Return, B.CreateRetVoid());
    }
  for (CallInst *Call : callsOf(F)) {
    Value *Memory = createTemporary(*Call->getFunction(), Result);
    B.SetInsertPoint(Call->getNextNode());
    Call->replaceAllUsesWith(B.CreateLoad(Result, Memory));
    appendArguments(*Call, Memory);
  }
}

/// The library's functions may claim to touch no memory, which ends here.
static void dropClaimsOfPurity(Function &F) {
  for (auto Claim : {Attribute::Memory, Attribute::Speculatable})
    F.removeFnAttr(Claim);
  for (CallInst *Call : callsOf(F)) {
    Call->removeFnAttr(Attribute::Memory);
    Call->setTailCall(false);
  }
}

static void passThroughMemory(Function &Old) {
  dropClaimsOfPurity(Old);
  Type *Pointer = PointerType::get(Old.getContext(), spirv::Private);
  SmallVector<Type *> Parameters;
  for (Type *Ty : Old.getFunctionType()->params())
    Parameters.push_back(Ty->isAggregateType() ? Pointer : Ty);
  Function &F = convertSignature(
      Old, FunctionType::get(Old.getReturnType(), Parameters, false),
      throughMemory);
  if (F.getReturnType()->isAggregateType())
    returnThroughMemory(F, Pointer);
}

bool ScalarSignaturesPass::lower(Module &M, ModuleAnalysisManager &) {
  auto IsAggregate = [](Type *Ty) { return Ty->isAggregateType(); };
  SmallVector<Function *> Functions;
  for (Function &F : M)
    if (!isKernel(F) && !F.isIntrinsic() && !F.isVarArg() &&
        spirv::builtinName(F).empty() &&
        any_of(F.getFunctionType()->subtypes(), IsAggregate))
      Functions.push_back(&F);
  if (Functions.empty())
    return false;

  for (Function *F : Functions) {
    if (hasOnlyKnownCallers(*F, Options.Linkable))
      passThroughMemory(*F);
    else if (!F->hasAddressTaken())
      wrapArrays(*F);
  }
  flattenMemoryTypes(M, RareInstructions(M), Flatten::AllAggregates);
  return true;
}
