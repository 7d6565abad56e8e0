//===- Symbols.cpp - Plain functions and variables ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Leaves the kinds of symbol that Import makes: no lists such as `llvm.used`,
// no variadic functions, no variables in the generic address space, and nothing
// that no kernel or host can reach.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/Incomplete.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/References.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/Variables.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/IPO/ExpandVariadics.h"

using namespace llvm;
using namespace ptx2spv;

/// Whether LLVM's pass would get \p Call wrong, or end the process over it.
static bool defeatsExpansion(CallBase &Call) {
  if (auto *Callee = dyn_cast<Function>(Call.getCalledOperand());
      Callee && Callee->isVarArg() && !Call.getCalledFunction())
    return true;
  return Call.getFunctionType()->isVarArg() &&
         (!isa<CallInst>(Call) || Call.isMustTailCall() ||
          Call.getCallingConv() != CallingConv::C);
}

static void expandVariadics(Module &M, ModuleAnalysisManager &AM) {
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I); Call && defeatsExpansion(*Call))
        refuse(I, "this kind of variadic call is not supported");
  if (!isRefused(M))
    ExpandVariadicsPass(ExpandVariadicsMode::Lowering).run(M, AM);
}

/// On NVPTX the list is a pointer into the arguments, each of which has its
/// natural alignment.
static void expandNextArgument(VAArgInst &Next) {
  IRBuilder<> B(&Next);
  const DataLayout &DL = Next.getDataLayout();
  Type *Ty = Next.getType();
  Value *List = Next.getPointerOperand();
  Value *End = B.CreateLoad(B.getPtrTy(), List);
  Value *Padding =
      B.CreateAnd(B.CreateNeg(B.CreatePtrToInt(End, B.getInt64Ty())),
                  DL.getABITypeAlign(Ty).value() - 1);
  Value *Start = B.CreatePtrAdd(End, Padding);
  B.CreateStore(B.CreatePtrAdd(Start, B.getInt64(DL.getTypeAllocSize(Ty))),
                List);
  replaceInstruction(Next, B.CreateLoad(Ty, Start));
}

static void expandArgumentReads(Module &M) {
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (auto *Next = dyn_cast<VAArgInst>(&I); Next && I.getType()->isSized())
        expandNextArgument(*Next);
}

static void refuseThreadLocal(GlobalObject &Variable) {
  refuseAndGoOn(Variable, "thread-local variables are not supported");
  Variable.setThreadLocal(false);
  for (User *U : SmallVector<User *>(Variable.users()))
    if (auto *Call = dyn_cast<IntrinsicInst>(U);
        Call && Call->getIntrinsicID() == Intrinsic::threadlocal_address)
      replaceInstruction(*Call, &Variable);
}

bool SymbolsPass::lower(Module &M, ModuleAnalysisManager &AM) {
  for (GlobalVariable &Variable : make_early_inc_range(M.globals()))
    if (Variable.getName().starts_with("llvm.") && Variable.use_empty())
      Variable.eraseFromParent();
  eraseUnreached(M, Options.Linkable, Unreached::FunctionsAndVariables);

  for (GlobalObject &Symbol : M.global_objects()) {
    Symbol.setComdat(nullptr);
    if (Symbol.hasAvailableExternallyLinkage())
      Symbol.setLinkage(GlobalValue::InternalLinkage);
    // The Khronos translator would take it for a built-in, without a check.
    if (Symbol.getName().contains("__spirv_"))
      refuse(Symbol, "the name '" + Symbol.getName() + "' is reserved");
    if (Symbol.isThreadLocal())
      refuseThreadLocal(Symbol);
  }
  placeGenericVariables(M);
  bool HasVariadic =
      any_of(M, [](Function &F) { return F.isVarArg() && !F.isDeclaration(); });
  // An exported function may be given another module's list.
  if (HasVariadic || Options.Linkable)
    expandArgumentReads(M);
  if (HasVariadic)
    expandVariadics(M, AM);
  return true;
}
