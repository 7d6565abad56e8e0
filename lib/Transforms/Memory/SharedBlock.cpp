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
// part. Functions get it as a last parameter too: on PoCL, one that names a
// Workgroup variable sees different memory than its kernel does.
//
//===----------------------------------------------------------------------===//

#include "Passes.h"
#include "Rewriting.h"
#include "SharedLayout.h"
#include "ptx2spv/Support/ABI.h"
#include "ptx2spv/Support/NVVM.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace ptx2spv;

namespace {
/// Rewrites one function in terms of the start of its block.
class OffsetRewriter {
public:
  OffsetRewriter(Function &F, Value &Base)
      : F(F), Base(Base), B(F.getContext()) {}
  void run(ArrayRef<Instruction *> Users);

private:
  Value *pointerAt(Value *Offset);
  Value *offsetOf(Value *Pointer, Type *Ty);

  Function &F;
  Value &Base;
  InstructionBuilder B;
  DenseMap<Value *, Value *> Pointers;
};
} // namespace

static bool isShared(const Value *V) {
  return V->getType()->isPointerTy() &&
         V->getType()->getPointerAddressSpace() == nvvm::Shared;
}

static bool isSharedVariable(const Value *V) {
  return isa<GlobalVariable>(V) && isShared(V);
}

/// Whether \p I turns a shared address into a number, or back.
static bool convertsAddress(const Instruction &I) {
  return (isa<IntToPtrInst, LoadInst>(I) && isShared(&I)) ||
         (isa<PtrToIntInst, StoreInst>(I) && isShared(I.getOperand(0)));
}

Value *OffsetRewriter::pointerAt(Value *Offset) {
  // Only 32 bits count, and as a signed index they may wrap below zero when a
  // displacement brings them back.
  if (isa<ZExtInst, SExtInst>(Offset) &&
      cast<CastInst>(Offset)->getSrcTy()->isIntegerTy(32))
    Offset = cast<CastInst>(Offset)->getOperand(0);
  if (auto *C = dyn_cast<ConstantInt>(Offset); C && C->isZero())
    return &Base;
  Value *&Pointer = Pointers[Offset];
  if (!Pointer) {
    IRBuilderBase::InsertPointGuard Guard(B);
    moveAfterDefinition(B, isa<Instruction>(Offset) ? *Offset : Base, F);
    Value *Index = IRBuilder<>(&*B.GetInsertPoint())
                       .CreateZExtOrTrunc(Offset, B.getInt32Ty());
    Pointer = B.CreatePtrAdd(&Base, Index);
  }
  return Pointer;
}

Value *OffsetRewriter::offsetOf(Value *Pointer, Type *Ty) {
  IRBuilder<> Folding(&*B.GetInsertPoint());
  Value *Offset = nullptr;
  auto Add = [&](Value *Term) {
    Term = Folding.CreateSExtOrTrunc(Term, Ty);
    Offset = Offset ? Folding.CreateAdd(Term, Offset) : Term;
  };
  // A long chain is cheaper as a difference, and unreachable code may loop.
  for (unsigned Step = 0; Step != 4 && Pointer != &Base; ++Step) {
    auto *GEP = dyn_cast<GetElementPtrInst>(Pointer);
    if (!GEP)
      break;
    Add(emitGEPOffset(&Folding, F.getDataLayout(), GEP,
                      /*NoAssumptions=*/true));
    Pointer = GEP->getPointerOperand();
  }
  if (Pointer != &Base) {
    Value *Address = B.CreatePtrToInt(Pointer, B.getInt64Ty());
    Add(B.CreateSub(Address, B.CreatePtrToInt(&Base, B.getInt64Ty())));
  }
  return Offset ? Offset : Constant::getNullValue(Ty);
}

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
  InstructionBuilder B(F.getContext());
  moveToEntry(B, F);
  for (Instruction &I : instructions(F))
    for (Use &U : I.operands()) {
      if (!isSharedVariable(U))
        continue;
      uint64_t Offset = Layout.offsetOf(*cast<GlobalVariable>(U), F);
      if (isa<PtrToIntInst>(I))
        replaceAndFold(I, ConstantInt::get(I.getType(), Offset));
      U = B.CreateIntToPtr(B.getInt32(Offset), U->getType());
    }
}

void OffsetRewriter::run(ArrayRef<Instruction *> Users) {
  // In memory, too, an address is an offset.
  Type *Stored = F.getDataLayout().getIntPtrType(Base.getType());
  for (Instruction *I : Users) {
    if (isa<IntToPtrInst>(I) && isShared(I)) {
      I->replaceAllUsesWith(pointerAt(I->getOperand(0)));
    } else if (isa<LoadInst>(I) && isShared(I)) {
      B.SetInsertPoint(I);
      Instruction *Load = B.Insert(I->clone());
      Load->mutateType(Stored);
      Load->dropUnknownNonDebugMetadata();
      I->replaceAllUsesWith(pointerAt(Load));
      cast<LoadInst>(I)->setVolatile(false);
    }
  }
  for (Instruction *I : Users) {
    if (!isa<PtrToIntInst, StoreInst>(I) || !isShared(I->getOperand(0)))
      continue;
    B.SetInsertPoint(I);
    if (isa<StoreInst>(I))
      I->setOperand(0, offsetOf(I->getOperand(0), Stored));
    else if (!I->use_empty())
      I->replaceAllUsesWith(offsetOf(I->getOperand(0), I->getType()));
  }
}

static Function &addBlockParameter(Function &F) {
  SmallVector<Type *> Types(F.getFunctionType()->params());
  Types.push_back(PointerType::get(F.getContext(), nvvm::Shared));
  Function &New =
      changeSignature(F, FunctionType::get(F.getReturnType(), Types, false));
  std::prev(New.arg_end())->setName("shared");
  return New;
}

static Value *realign(Function &Kernel, Value *Start, Align Alignment) {
  InstructionBuilder B(Kernel.getContext());
  moveToEntry(B, Kernel);
  Value *Address = B.CreatePtrToInt(Start, B.getInt64Ty());
  return B.CreatePtrAdd(
      Start, B.CreateAnd(B.CreateNeg(Address), Alignment.value() - 1), "block");
}

static Value *defineBlock(Function &Kernel, SharedLayout::Block Block) {
  uint64_t Bytes = Block.allocatedBytes();
  if (!isInt<32>(Bytes))
    refuse(Kernel, "the shared variables take 2 GB or more");
  Kernel.addFnAttr(abi::SharedBytesAttr, utostr(Bytes));
  Value *Start;
  if (Block.IsDynamic) {
    Kernel.addFnAttr(abi::DynamicSharedAttr);
    Start = std::prev(Kernel.arg_end());
  } else {
    Type *Ty = ArrayType::get(Type::getInt8Ty(Kernel.getContext()), Bytes);
    auto *Variable = new GlobalVariable(
        *Kernel.getParent(), Ty, /*isConstant=*/false,
        GlobalValue::InternalLinkage, UndefValue::get(Ty), "__ptx2spv_shared",
        nullptr, GlobalValue::NotThreadLocal, nvvm::Shared);
    Variable->setAlignment(Align(16));
    Start = Variable;
  }
  return Block.needsRealignment() ? realign(Kernel, Start, Block.Alignment)
                                  : Start;
}

static void passBlock(CallInst &Call, Function &Callee, Value *Base) {
  SmallVector<Value *> Arguments(Call.args());
  Arguments.push_back(Base);
  CallInst *New = CallInst::Create(&Callee, Arguments, "", Call.getIterator());
  New->setAttributes(Call.getAttributes());
  New->setCallingConv(Call.getCallingConv());
  New->copyMetadata(Call);
  Call.replaceAllUsesWith(New);
  Call.eraseFromParent();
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
      if (convertsAddress(I))
        C.Conversions.push_back(&I);
    if (!C.Conversions.empty())
      Direct.push_back(&F);
    Clients.push_back(std::move(C));
  }
  SetVector<Function *> Callers = functionsReaching(Direct);
  erase_if(Clients, [&](const Client &C) {
    return C.Conversions.empty() && !Callers.contains(C.F);
  });
  return Clients;
}

bool SharedBlockPass::lower(Module &M, ModuleAnalysisManager &) {
  SmallVector<GlobalVariable *> Variables;
  for (GlobalVariable &Variable : M.globals())
    if (isShared(&Variable))
      Variables.push_back(&Variable);
  SharedLayout Layout(Variables);
  for (Function *F : functionsReaching(to_vector_of<Value *>(Variables)))
    resolveVariables(*F, Layout);
  for (GlobalVariable *Variable : Variables)
    if (Variable->use_empty())
      Variable->eraseFromParent();
    else
      refuse(*Variable, "a shared address cannot be part of a constant");

  std::vector<Client> Clients = findClients(M, Layout);
  for (Client &C : Clients)
    if (!isKernel(*C.F) && (C.F->hasAddressTaken() || C.F->isVarArg() ||
                            (Options.Linkable && !C.F->hasLocalLinkage())))
      refuse(*C.F, "a function that uses shared memory cannot be exported, "
                   "variadic or called through a pointer");
  if (isRefused(M))
    return true;

  DenseMap<Function *, Value *> Bases;
  for (Client &C : Clients) {
    if (!isKernel(*C.F) || C.Block.IsDynamic)
      C.F = &addBlockParameter(*C.F);
    Value *Base =
        isKernel(*C.F) ? defineBlock(*C.F, C.Block) : std::prev(C.F->arg_end());
    Bases[C.F] = Base;
    OffsetRewriter(*C.F, *Base).run(C.Conversions);
  }
  for (Client &C : Clients)
    for (User *U : to_vector(C.F->users()))
      if (auto *Call = dyn_cast<CallInst>(U))
        passBlock(*Call, *C.F, Bases.lookup(Call->getFunction()));
  for (Client &C : Clients)
    removeDeadInstructions(*C.F);
  return !Variables.empty() || !Clients.empty();
}
