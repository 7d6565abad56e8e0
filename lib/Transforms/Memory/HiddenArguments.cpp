//===- HiddenArguments.cpp - What the context ABI passes ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Variables become places in the buffer that each kernel is given:
//
//   store i32 1, ptr addrspace(1) @x
//     =>  store i32 1, ptr addrspace(1) (getelementptr i8, %context, 16)
//
// Shared memory can go to a buffer too. That has room for only so many blocks,
// so the host launches a grid in parts, each a row of work-groups, and says
// which block is the first and what the whole grid is.
//
//===----------------------------------------------------------------------===//

#include "Renumbering.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Support/Reflection.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/Signatures.h"
#include "ptx2spv/Transforms/Utils/Variables.h"

using namespace llvm;
using namespace ptx2spv;

/// Makes \p Argument the last parameter of each function that reaches \p Users.
static void passDown(HiddenArgument Argument, Type *Ty, const auto &Users) {
  SmallVector<Function *> Changed;
  for (Function *F : functionsReaching(Users))
    Changed.push_back(&appendParameter(*F, Ty, HiddenNames[size_t(Argument)]));
  for (Function *F : Changed) {
    passLastArgument(*F,
                     [](Function &Caller) { return &lastParameter(Caller); });
    if (isKernel(*F))
      marks::HiddenArguments.set(*F,
                                 marks::HiddenArguments.get(*F).value_or(0) |
                                     1 << unsigned(Argument));
  }
}

static void moveInto(HiddenArgument Buffer,
                     ArrayRef<GlobalVariable *> Variables) {
  if (Variables.empty())
    return;
  passDown(Buffer, Variables.front()->getType(), Variables);
  for (GlobalVariable *Variable : Variables) {
    uint64_t Offset = marks::ContextOffset.get(*Variable).value_or(0);
    DenseMap<Function *, Value *> Addresses;
    for (Use &U : make_early_inc_range(Variable->uses())) {
      Function &F = *cast<Instruction>(U.getUser())->getFunction();
      Value *&Address = Addresses[&F];
      if (!Address) {
        IRBuilder<> B(&startOf(F));
        Address = B.CreateInBoundsPtrAdd(&lastParameter(F), B.getInt64(Offset));
      }
      U = Address;
    }
    Variable->eraseFromParent();
  }
}

static SmallVector<CallInst *> readsOf(Module &M, StringRef Builtin) {
  SmallVector<CallInst *> Reads;
  for (Function &F : M)
    if (spirv::builtinName(F) == Builtin)
      append_range(Reads, callsOf(F));
  return Reads;
}

static unsigned dimensionOf(const CallInst &Read) {
  return cast<ConstantInt>(Read.getArgOperand(0))->getZExtValue();
}

/// Gives each work-group its own stretch of the buffer.
static void offsetSharedBuffers(Module &M) {
  auto Kernels = [&] { return make_filter_range(M, isKernel); };
  SmallVector<Function *> Sharing;
  for (Function &F : Kernels()) {
    marks::SharedInBuffer.set(F);
    if (marks::DynamicShared.isOn(F))
      Sharing.push_back(&F);
  }
  passDown(HiddenArgument::SharedStride, Type::getInt64Ty(M.getContext()),
           Sharing);
  for (Function &F : Kernels()) {
    if (!marks::DynamicShared.isOn(F))
      continue;
    Argument *Buffer =
        F.getArg(F.arg_size() - popcount(*marks::HiddenArguments.get(F)) - 1);
    IRBuilder<> B(&startOf(F));
    Value *Own = B.CreatePtrAdd(
        Buffer, B.CreateMul(spirv::readBuiltin(B, "WorkgroupId", 0U),
                            &lastParameter(F)));
    Buffer->replaceUsesWithIf(Own, [&](Use &U) { return U.getUser() != Own; });
  }
}

/// \p BlockIds are the reads that mean a block, and not a work-group.
static void takeGridFromHost(Module &M, ArrayRef<CallInst *> BlockIds) {
  Type *Number = Type::getInt64Ty(M.getContext());
  passDown(HiddenArgument::FirstBlock, Number, BlockIds);
  for (CallInst *Read : BlockIds) {
    IRBuilder<> B(Read);
    Value *Id = B.CreateAdd(spirv::readBuiltin(B, "WorkgroupId", 0U),
                            &lastParameter(*Read->getFunction()));
    unsigned Dimension = dimensionOf(*Read);
    for (unsigned Lower : seq(Dimension))
      Id = B.CreateUDiv(Id, spirv::readBuiltin(B, "NumWorkgroups", Lower));
    replaceInstruction(
        *Read,
        B.CreateURem(Id, spirv::readBuiltin(B, "NumWorkgroups", Dimension)));
  }
  for (unsigned Dimension : seq(3U)) {
    SmallVector<CallInst *> Reads = readsOf(M, "BuiltInNumWorkgroups");
    erase_if(Reads, [&](CallInst *R) { return dimensionOf(*R) != Dimension; });
    passDown(HiddenArgument(unsigned(HiddenArgument::GridX) + Dimension),
             Number, Reads);
    for (CallInst *Read : Reads)
      replaceInstruction(*Read, &lastParameter(*Read->getFunction()));
  }
}

bool HiddenArgumentsPass::lower(Module &M, ModuleAnalysisManager &) {
  if (Options.ABI != KernelABI::Context) {
    if (Options.SharedInBuffer)
      refuse(M, "shared memory in a buffer needs --abi=context");
    return false;
  }
  SmallVector<GlobalVariable *> InContext, Output;
  for (GlobalVariable &Variable : M.globals())
    if (marks::ContextOffset.get(Variable))
      InContext.push_back(&Variable);
    else if (Variable.getName() == OutputVariable)
      Output.push_back(&Variable);
  moveInto(HiddenArgument::Context, InContext);
  moveInto(HiddenArgument::Output, Output);

  if (Options.SharedInBuffer) {
    renumberSpaces(M, [](unsigned Space) {
      return Space == spirv::Local ? spirv::Global : Space;
    });
    SmallVector<CallInst *> BlockIds = readsOf(M, "BuiltInWorkgroupId");
    offsetSharedBuffers(M);
    takeGridFromHost(M, BlockIds);
  }
  return true;
}
