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
//===----------------------------------------------------------------------===//

#include "HiddenArguments.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Support/Reflection.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/Grid.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/Signatures.h"
#include "ptx2spv/Transforms/Utils/Variables.h"

using namespace llvm;
using namespace ptx2spv;

void ptx2spv::markHidden(Function &Kernel, HiddenArgument Argument) {
  marks::HiddenArguments.set(Kernel,
                             marks::HiddenArguments.get(Kernel).value_or(0) |
                                 1 << unsigned(Argument));
}

void ptx2spv::passDown(HiddenArgument Argument, Type *Ty,
                       const FunctionSet &Reaching) {
  SmallVector<Function *> Changed;
  for (Function *F : Reaching)
    Changed.push_back(&appendParameter(*F, Ty, HiddenNames[size_t(Argument)]));
  for (Function *F : Changed) {
    passLastArgument(*F,
                     [](Function &Caller) { return &lastParameter(Caller); });
    if (isKernel(*F))
      markHidden(*F, Argument);
  }
}

SmallVector<CallInst *> ptx2spv::callsOfBuiltin(Module &M, StringRef Builtin) {
  SmallVector<CallInst *> Reads;
  for (Function &F : M)
    if (spirv::builtinName(F) == Builtin)
      append_range(Reads, callsOf(F));
  return Reads;
}

void ptx2spv::passToReaders(Module &M, HiddenArgument Argument) {
  SmallVector<CallInst *> Reads = callsOfBuiltin(M, builtinFor(Argument));
  if (Reads.empty())
    return;
  Function *Placeholder = Reads.front()->getCalledFunction();
  Type *Pointer = PointerType::get(M.getContext(), spirv::Global);
  passDown(Argument, isBuffer(Argument) ? Pointer : Reads.front()->getType(),
           functionsReaching(Reads));
  for (CallInst *Read : Reads) {
    Value *Given = &lastParameter(*Read->getFunction());
    // With plain buffers, a pointer that has been a number may reach nothing.
    for (User *U : make_early_inc_range(Read->users()))
      if (isa<IntToPtrInst>(U) && U->getType() == Given->getType())
        replaceInstruction(*cast<Instruction>(U), Given);
    replaceInstruction(*Read, IRBuilder<>(Read).CreateBitOrPointerCast(
                                  Given, Read->getType()));
  }
  Placeholder->eraseFromParent();
}

static void moveInto(HiddenArgument Buffer,
                     ArrayRef<GlobalVariable *> Variables) {
  if (Variables.empty())
    return;
  passDown(Buffer, Variables.front()->getType(), functionsReaching(Variables));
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

bool HiddenArgumentsPass::lower(Module &M, ModuleAnalysisManager &) {
  if (Options.ABI != KernelABI::Context) {
    if (Options.hasSharedBuffer())
      refuse(M, "shared or private memory in a buffer needs --abi=context");
    return false;
  }
  SmallVector<GlobalVariable *> InContext, InOutput;
  for (GlobalVariable &Variable : M.globals())
    if (marks::ContextOffset.get(Variable))
      InContext.push_back(&Variable);
    else if (Variable.getName() == OutputVariable)
      InOutput.push_back(&Variable);
  moveInto(HiddenArgument::Context, InContext);
  moveInto(HiddenArgument::Output, InOutput);

  if (Options.hasSharedBuffer())
    moveBlocksToBuffers(M, Options.hasPrivateBuffer());
  using enum HiddenArgument;
  for (HiddenArgument Argument :
       {Workspace, GridId, Progress, Pass, Ranges, DynamicBytes})
    passToReaders(M, Argument);
  if (Options.Resident)
    for (Function &F : make_filter_range(M, isKernel))
      marks::Resident.set(F);
  return true;
}
