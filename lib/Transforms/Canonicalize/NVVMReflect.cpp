//===- NVVMReflect.cpp - Answer __nvvm_reflect ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Libraries ask which GPU they are compiled for, and may hold code for others
// that cannot be translated. The answers are those that llc gives, and the
// branches that they decide are removed:
//
//   __nvvm_reflect("__CUDA_ARCH")   ->   800, in a function for sm_80
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/References.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace ptx2spv;

/// Clang's default.
static constexpr unsigned DefaultArchitecture = 52;

static uint64_t answer(StringRef Question, Function &F, bool Flushes) {
  if (Question == "__CUDA_FTZ") {
    auto *Flag = mdconst::dyn_extract_or_null<ConstantInt>(
        F.getParent()->getModuleFlag("nvvm-reflect-ftz"));
    return Flushes ? 1 : Flag ? Flag->getLimitedValue() : 0;
  }
  if (Question != "__CUDA_ARCH")
    return 0;
  StringRef CPU = F.getFnAttribute("target-cpu").getValueAsString();
  unsigned Architecture = 0;
  if (!CPU.consume_front("sm_") || CPU.consumeInteger(10, Architecture))
    Architecture = DefaultArchitecture;
  return 10 * Architecture;
}

static void replaceQuestion(CallInst &Call, bool Flushes) {
  Value *Text = Call.arg_size() == 1 ? Call.getArgOperand(0) : nullptr;
  if (auto *Cast = dyn_cast_or_null<IntrinsicInst>(Text);
      Cast && Cast->getCalledFunction()->getName().starts_with(
                  "llvm.nvvm.ptr.constant.to.gen"))
    Text = Cast->getArgOperand(0);
  StringRef Question;
  if (!Text || !Text->getType()->isPointerTy() ||
      !Call.getType()->isIntegerTy() ||
      !getConstantStringInfo(Text->stripPointerCasts(), Question))
    return refuse(Call, "__nvvm_reflect takes one string literal");
  replaceInstruction(
      Call, ConstantInt::get(Call.getType(),
                             answer(Question, *Call.getFunction(), Flushes)));
}

bool NVVMReflectPass::lower(Module &M, ModuleAnalysisManager &) {
  SmallSetVector<CallInst *, 8> Calls;
  SmallSetVector<Function *, 8> Callers;
  for (StringRef Name :
       {"__nvvm_reflect", "__nvvm_reflect_ocl", "llvm.nvvm.reflect"})
    if (Function *Reflect = M.getFunction(Name);
        Reflect && Reflect->isDeclaration())
      for (CallInst *Call : callsOf(*Reflect)) {
        Calls.insert(Call);
        Callers.insert(Call->getFunction());
      }
  for (CallInst *Call : Calls)
    replaceQuestion(*Call, Options.FlushToZero);

  // A branch that goes may leave a phi of one constant, which decides another.
  for (Function *F : Callers)
    for (bool Again = true; std::exchange(Again, false);) {
      EliminateUnreachableBlocks(*F);
      for (BasicBlock &Block : *F) {
        Again |= SimplifyInstructionsInBlock(&Block);
        Again |= ConstantFoldTerminator(&Block);
      }
    }
  if (!Callers.empty())
    eraseUnreached(M, Options.Linkable, Unreached::FunctionsAndVariables);
  return !Callers.empty();
}
