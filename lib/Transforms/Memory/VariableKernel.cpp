//===- VariableKernel.cpp - How hosts reach variables ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// OpenCL has no call that reads or writes a module's variables, so the module
// gets a kernel that does:
//
//   kernel void __ptx2spv_copy(uint index, ulong offset, global uchar *buffer,
//                              uint write) {
//     switch (index) { case 0: variable = &first; size = 4; break; ... }
//     if (offset + id < size)
//       write ? variable[offset + id] = buffer[id]
//             : buffer[id] = variable[offset + id];
//   }
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Support/Status.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace ptx2spv;

/// Modules that are linked later must not define the same kernel.
static std::string kernelName(const Module &M, bool Linkable) {
  std::string Name = "__ptx2spv_copy";
  if (!Linkable)
    return Name;
  std::string Definitions;
  for (const GlobalObject &Object : M.global_objects())
    if (!Object.isDeclaration())
      Definitions += (Object.getName() + " ").str();
  return Name + "_" + utohexstr(xxh3_64bits(Definitions));
}

static void defineKernel(Module &M, StringRef Name,
                         ArrayRef<GlobalVariable *> Variables) {
  LLVMContext &Context = M.getContext();
  InstructionBuilder B(Context);
  Type *Pointer = B.getPtrTy(nvvm::Global), *Byte = B.getInt8Ty();
  Function *Kernel = Function::Create(
      FunctionType::get(
          B.getVoidTy(),
          {B.getInt32Ty(), B.getInt64Ty(), Pointer, B.getInt32Ty()}, false),
      Function::ExternalLinkage, Name, M);
  Kernel->setCallingConv(CallingConv::PTX_Kernel);
  marks::VariableKernel.set(*Kernel);
  Value *Index = Kernel->getArg(0), *Offset = Kernel->getArg(1),
        *Buffer = Kernel->getArg(2), *Write = Kernel->getArg(3);

  BasicBlock *Entry = BasicBlock::Create(Context, "", Kernel);
  BasicBlock *Found = BasicBlock::Create(Context, "", Kernel);
  BasicBlock *Copy = BasicBlock::Create(Context, "", Kernel);
  BasicBlock *Done = BasicBlock::Create(Context, "", Kernel);

  B.SetInsertPoint(Entry);
  SwitchInst *Switch = B.CreateSwitch(Index, Done, Variables.size());
  B.SetInsertPoint(Found);
  PHINode *Start = B.CreatePHI(Pointer, Variables.size());
  PHINode *Size = B.CreatePHI(B.getInt64Ty(), Variables.size());
  for (GlobalVariable *Variable : Variables) {
    uint64_t Bytes =
        M.getDataLayout().getTypeAllocSize(Variable->getValueType());
    marks::VariableSize.set(*Variable, Bytes);
    BasicBlock *Case = BasicBlock::Create(Context, "", Kernel, Found);
    Switch->addCase(B.getInt32(*marks::VariableIndex.get(*Variable)), Case);
    B.SetInsertPoint(Case);
    Start->addIncoming(B.CreateAddrSpaceCast(Variable, Pointer), Case);
    Size->addIncoming(B.getInt64(Bytes), Case);
    B.CreateBr(Found);
  }

  B.SetInsertPoint(Found);
  Value *Id = spirv::readBuiltin(B, "GlobalInvocationId", 0U);
  Value *Position = B.CreateAdd(Offset, Id);
  Value *StartsInside = B.CreateICmpULT(Offset, Size);
  B.CreateCondBr(B.CreateAnd(StartsInside, B.CreateICmpULT(Position, Size)),
                 Copy, Done);

  B.SetInsertPoint(Copy);
  Value *InVariable = B.CreatePtrAdd(Start, Position);
  Value *InBuffer = B.CreatePtrAdd(Buffer, Id);
  Value *Writes = B.CreateIsNotNull(Write);
  Value *Data =
      B.CreateLoad(Byte, B.CreateSelect(Writes, InBuffer, InVariable));
  B.CreateStore(Data, B.CreateSelect(Writes, InVariable, InBuffer));
  B.CreateBr(Done);

  B.SetInsertPoint(Done);
  B.CreateRetVoid();
}

bool VariableKernelPass::lower(Module &M, ModuleAnalysisManager &) {
  GlobalVariable *Status = M.getNamedGlobal(StatusVariable);
  if (Status) {
    marks::CanFail.set(M);
    Status->setLinkage(GlobalValue::InternalLinkage);
    marks::VariableIndex.set(*Status, marks::StatusIndex.get(M).value_or(0));
  }
  if (marks::OmitsVariableKernel.isOn(M) || Options.ABI != KernelABI::Plain)
    return Status;
  SmallVector<GlobalVariable *> Variables;
  for (GlobalVariable &Variable : M.globals())
    if (marks::VariableIndex.get(Variable))
      Variables.push_back(&Variable);
  if (Variables.empty())
    return false;

  defineKernel(M, kernelName(M, Options.Linkable), Variables);
  return true;
}
