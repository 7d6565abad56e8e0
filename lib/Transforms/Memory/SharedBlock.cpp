//===- SharedBlock.cpp - One block of shared memory -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// PTX keeps shared addresses in 32 bits and does arithmetic on them, so they
// cannot be a device's pointers. Each kernel gets one block of local memory,
// and an address is an offset into it:
//
//   %a = ptrtoint ptr addrspace(3) @tile to i32
//   %p = inttoptr i32 %b to ptr addrspace(3)
//
// becomes, with @tile at offset 64 and so %a replaced by 64,
//
//   %p = getelementptr i8, ptr addrspace(3) %block, i32 %b
//
// The block is a variable, or the kernel's last parameter if it has a dynamic
// part. Functions get it as a last parameter too, as in OpenCL C, where only a
// kernel can name a Workgroup variable.
//
//===----------------------------------------------------------------------===//

#include "SharedAddresses.h"
#include "SharedLayout.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/DeadInstructions.h"
#include "ptx2spv/Transforms/Utils/Frames.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/Signatures.h"
#include "ptx2spv/Transforms/Utils/Variables.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace ptx2spv;

/// Replaces \p Old, and folds what that makes constant. Erases nothing.
static void replaceAndFold(Instruction &Old, Value *New) {
  SmallVector<Instruction *> Worklist;
  auto Replace = [&](Instruction &I, Value *With) {
    if (isa<Constant>(With))
      for (User *U : I.users())
        if (U->getType()->isIntegerTy() && isa<BinaryOperator, CastInst>(U))
          Worklist.push_back(cast<Instruction>(U));
    I.replaceAllUsesWith(With);
  };
  Replace(Old, New);
  while (!Worklist.empty()) {
    Instruction *I = Worklist.pop_back_val();
    if (Value *Simpler = simplifyInstruction(I, I->getDataLayout()))
      Replace(*I, Simpler);
  }
}

/// Turns each variable that \p F names into `inttoptr` of its offset.
static void resolveVariables(Function &F, const SharedLayout &Layout) {
  InstructionBuilder B(&startOf(F));
  for (Instruction &I : instructions(F))
    for (Use &U : I.operands()) {
      if (!isa<GlobalVariable>(U) || !isShared(U))
        continue;
      uint64_t Offset = Layout.offsetOf(*cast<GlobalVariable>(U), F);
      if (isa<PtrToIntInst>(I))
        replaceAndFold(I, ConstantInt::get(I.getType(), Offset));
      U = B.CreateIntToPtr(B.getInt32(Offset), U->getType());
    }
}

static Value *realign(Function &Kernel, Value *Start, Align Alignment) {
  InstructionBuilder B(&startOf(Kernel));
  Value *Address = B.CreatePtrToInt(Start, B.getInt64Ty());
  return B.CreatePtrAdd(
      Start, B.CreateAnd(B.CreateNeg(Address), Alignment.value() - 1), "block");
}

static Value *defineBlock(Function &Kernel, SharedLayout::Block Block) {
  uint64_t Bytes = Block.allocatedBytes();
  if (!isInt<32>(Bytes))
    refuse(Kernel, "the shared variables take 2 GB or more");
  marks::SharedBytes.set(Kernel, Bytes);
  Value *Start;
  if (Block.IsDynamic) {
    marks::DynamicShared.set(Kernel);
    Start = &lastParameter(Kernel);
  } else {
    Type *Ty = ArrayType::get(Type::getInt8Ty(Kernel.getContext()), Bytes);
    // Drivers know by Clang's naming that each work-group needs its own.
    Start = createVariable(*Kernel.getParent(), Kernel.getName() + ".shared",
                           Ty, nvvm::Shared, Align(16));
  }
  // The blocks of a cluster must stay one stride apart.
  return Block.needsRealignment() && !marks::NeedsRuntime.isOn(Kernel)
             ? realign(Kernel, Start, Block.Alignment)
             : Start;
}

namespace {
/// A function that needs the block, for itself or for those that it calls.
struct Client {
  Function *F;
  SharedLayout::Block Block;
  SmallVector<Instruction *, 0> Conversions;
};
} // namespace

static std::vector<Client> findClients(Module &M, const SharedLayout &Layout) {
  std::vector<Client> Clients;
  SmallVector<Value *> Direct;
  for (Function &F : M) {
    Client C{&F, Layout.blockOf(F), {}};
    for (Instruction &I : instructions(F))
      if (convertsSharedAddress(I))
        C.Conversions.push_back(&I);
    if (!C.Conversions.empty())
      Direct.push_back(&F);
    Clients.push_back(std::move(C));
  }
  FunctionSet Needing = functionsReaching(Direct);
  erase_if(Clients, [&](const Client &C) { return !Needing.contains(C.F); });
  return Clients;
}

bool SharedBlockPass::lower(Module &M, ModuleAnalysisManager &AM) {
  bool Split = exposeStoredSharedPointers(RareInstructions::of(M, AM));
  SmallVector<GlobalVariable *> Variables;
  for (GlobalVariable &Variable : M.globals())
    if (isShared(&Variable))
      Variables.push_back(&Variable);
  for (GlobalVariable *Variable : Variables)
    if (Options.Linkable && Variable->isDeclaration() &&
        !M.getDataLayout().getTypeAllocSize(Variable->getValueType()).isZero())
      refuse(*Variable, "a linkable module cannot import a shared variable");
  SharedLayout Layout(Variables);
  for (Function *F : functionsReaching(Variables))
    resolveVariables(*F, Layout);
  for (GlobalVariable *Variable : Variables)
    if (Variable->use_empty())
      Variable->eraseFromParent();
    else
      refuse(*Variable, "a shared address cannot be part of a constant");

  std::vector<Client> Clients = findClients(M, Layout);
  for (Client &C : Clients)
    if (!isKernel(*C.F) && !hasOnlyKnownCallers(*C.F, Options.Linkable))
      refuse(*C.F, "a function that uses shared memory cannot be exported, "
                   "variadic or called through a pointer");
  if (isRefused(M))
    return true;

  DenseMap<Function *, Value *> Bases;
  for (Client &C : Clients) {
    C.Block.IsDynamic |= Options.hasSharedBuffer();
    if (!isKernel(*C.F) || C.Block.IsDynamic)
      C.F = &appendParameter(
          *C.F, PointerType::get(M.getContext(), nvvm::Shared), "shared");
    Value *Base =
        isKernel(*C.F) ? defineBlock(*C.F, C.Block) : &lastParameter(*C.F);
    Bases[C.F] = Base;
    rewriteSharedAddresses(*C.F, *Base, C.Conversions);
  }
  for (Client &C : Clients)
    passLastArgument(*C.F,
                     [&](Function &Caller) { return Bases.lookup(&Caller); });
  for (Client &C : Clients)
    removeDeadInstructions(*C.F);
  return Split || !Variables.empty() || !Clients.empty();
}
