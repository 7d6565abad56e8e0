//===- nvvm-intrinsics.cpp - Call every NVVM intrinsic --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Prints a module with one function for each `llvm.nvvm.*` intrinsic whose name
// matches the first argument and not the second. The function calls it with its
// own parameters.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/NVVM.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace ptx2spv;

static SmallVector<Type *> overloadsOf(StringRef Name, LLVMContext &Context) {
  if (Name.contains("matrix") || Name.contains("wmma") ||
      Name.contains("atomic.load"))
    return {PointerType::get(Context, nvvm::Shared)};
  return {Name.contains(".f") ? Type::getFloatTy(Context)
                              : Type::getInt32Ty(Context),
          PointerType::get(Context, nvvm::Generic)};
}

static void addCaller(Module &M, Intrinsic::ID ID, StringRef Name) {
  SmallVector<Type *> Overloads;
  if (Intrinsic::isOverloaded(ID))
    Overloads = overloadsOf(Name, M.getContext());
  Function *Callee = Intrinsic::getDeclaration(&M, ID, Overloads);
  std::string Identifier = ("call_" + Name).str();
  std::replace(Identifier.begin(), Identifier.end(), '.', '_');
  Function *F = Function::Create(Callee->getFunctionType(),
                                 Function::ExternalLinkage, Identifier, M);
  IRBuilder<> B(BasicBlock::Create(M.getContext(), "", F));
  SmallVector<Value *> Arguments;
  for (Argument &A : F->args())
    if (Callee->hasParamAttribute(A.getArgNo(), Attribute::ImmArg))
      Arguments.push_back(ConstantInt::get(A.getType(), 32));
    else
      Arguments.push_back(&A);
  Value *Result = B.CreateCall(Callee, Arguments);
  if (Result->getType()->isVoidTy())
    B.CreateRetVoid();
  else
    B.CreateRet(Result);
}

int main(int Count, char **Arguments) {
  if (Count != 3)
    return 1;
  Regex Wanted(Arguments[1]), Unwanted(Arguments[2]);
  LLVMContext Context;
  Module M("", Context);
  M.setTargetTriple(nvvm::Triple);
  for (Intrinsic::ID ID : seq<Intrinsic::ID>(1, Intrinsic::num_intrinsics))
    if (StringRef Name = Intrinsic::getBaseName(ID);
        Name.consume_front("llvm.nvvm.") && Wanted.match(Name) &&
        !Unwanted.match(Name))
      addCaller(M, ID, Name);
  outs() << M;
}
