//===- ThreadVariables.cpp - Local variables at module scope --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each thread has its own copy of such a variable, which SPIR-V for OpenCL
// cannot declare. So each kernel allocates it, and hands its address down:
//
//   @v = addrspace(5) global i32          define @f(ptr addrspace(5) %v)
//   define @f() { ... @v ... }      ->    define @k() { %v = alloca i32
//   define @k() { call @f() }                           call @f(%v) }
//
//===----------------------------------------------------------------------===//

#include "../Memory/Rewriting.h"
#include "../Memory/Signatures.h"
#include "Passes.h"
#include "ptx2spv/Support/NVVM.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;
using namespace ptx2spv;

static Value *allocate(Function &Kernel, GlobalVariable &Variable) {
  IRBuilder<> B(&Kernel.getEntryBlock().front());
  AllocaInst *Copy = B.CreateAlloca(Variable.getValueType());
  Copy->setAlignment(Variable.getAlign().value_or(Copy->getAlign()));
  moveToEntry(B, Kernel);
  if (!isa<UndefValue>(Variable.getInitializer()))
    B.CreateAlignedStore(Variable.getInitializer(), Copy, Copy->getAlign());
  return B.CreateAddrSpaceCast(Copy, Variable.getType());
}

static void moveToKernels(GlobalVariable &Variable, bool Linkable) {
  convertUsersOfConstantsToInstructions(&Variable);
  Variable.removeDeadConstantUsers();
  if (!all_of(Variable.users(), IsaPred<Instruction>))
    return refuse(Variable, "a local address cannot be part of a constant");
  if (Variable.isDeclaration() && !Variable.use_empty())
    return refuse(Variable, "a local variable must be defined in the module");

  SmallVector<Function *, 0> Users = functionsReaching(&Variable).takeVector();
  for (Function *F : Users)
    if (!isKernel(*F) && !hasOnlyKnownCallers(*F, Linkable))
      return refuse(*F, "a function that uses the local variable '" +
                            Variable.getName() + "' cannot be exported");

  DenseMap<Function *, Value *> Addresses;
  for (Function *&F : Users) {
    if (!isKernel(*F))
      F = &appendParameter(*F, Variable.getType(), Variable.getName());
    Addresses[F] = isKernel(*F) ? allocate(*F, Variable) : &lastParameter(*F);
  }
  auto AddressIn = [&](Function &F) { return Addresses.lookup(&F); };
  for (Function *F : Users)
    passLastArgument(*F, AddressIn);
  for (Use &U : make_early_inc_range(Variable.uses()))
    U = AddressIn(*cast<Instruction>(U.getUser())->getFunction());
  Variable.eraseFromParent();
}

bool ThreadVariablesPass::lower(Module &M, ModuleAnalysisManager &) {
  bool Changed = false;
  for (GlobalVariable &Variable : make_early_inc_range(M.globals()))
    if (Variable.getAddressSpace() == nvvm::Local) {
      moveToKernels(Variable, Options.Linkable);
      Changed = true;
    }
  return Changed;
}
