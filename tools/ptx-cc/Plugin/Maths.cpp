//===- Maths.cpp - Maths that LLVM cannot give the device -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Clang's `__builtin_sinf` and its kind, which the host's C++ library uses,
// become LLVM's own operations. The NVPTX target crashes on most, and computes
// `frem` inexactly, so they become calls of libdevice:
//
//   frem float %x, %y   ->   call float @__nv_fmodf(float %x, float %y)
//
//===----------------------------------------------------------------------===//

#include "Plugin.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace ptx2spv;

/// The name in C of what \p I computes, or empty if the target can do it.
static StringRef missingFunction(const Instruction &I) {
  if (I.getOpcode() == Instruction::FRem)
    return "fmod";
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (!Call)
    return "";
  StringRef Name =
      Intrinsic::getBaseName(Call->getIntrinsicID()).split('.').second;
  return is_contained({"sin", "cos", "tan", "asin", "acos", "atan", "sinh",
                       "cosh", "tanh", "exp", "exp2", "exp10", "log", "log2",
                       "log10", "pow", "powi", "ldexp"},
                      Name)
             ? Name
             : "";
}

bool cc::callLibdevice(Module &M) {
  bool Changed = false;
  for (Function &F : M) {
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      Type *Ty = I.getType();
      StringRef Name = missingFunction(I);
      if (Name.empty() || !(Ty->isFloatTy() || Ty->isDoubleTy()))
        continue;
      auto *Call = dyn_cast<CallInst>(&I);
      SmallVector<Value *, 2> Operands(Call ? Call->args() : I.operands());
      SmallVector<Type *, 2> Types;
      for (Value *Operand : Operands)
        Types.push_back(Operand->getType());
      FunctionCallee Callee = M.getOrInsertFunction(
          ("__nv_" + Name + (Ty->isFloatTy() ? "f" : "")).str(),
          FunctionType::get(Ty, Types, /*isVarArg=*/false));
      I.replaceAllUsesWith(IRBuilder<>(&I).CreateCall(Callee, Operands));
      I.eraseFromParent();
      Changed = true;
    }
  }
  return Changed;
}
