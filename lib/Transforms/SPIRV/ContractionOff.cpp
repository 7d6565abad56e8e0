//===- ContractionOff.cpp - Forbid contraction in every kernel ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Without this execution mode a device may merge or fold any float operations.
// The Khronos translator gives it to each kernel that reaches a float addition
// or an imported function, and a second one would be invalid. So this asks for
// it in the others.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace ptx2spv;

static bool makesTranslatorForbid(Function &F) {
  if (F.isDeclaration())
    return !F.isIntrinsic() && spirv::builtinName(F).empty();
  return any_of(instructions(F), [](Instruction &I) {
    return I.getOpcode() == Instruction::FAdd ||
           I.getOpcode() == Instruction::FSub;
  });
}

static void forbidContraction(Function &Kernel) {
  constexpr unsigned ContractionOff = 31;
  LLVMContext &Context = Kernel.getContext();
  Metadata *Mode[] = {ValueAsMetadata::get(&Kernel),
                      ValueAsMetadata::get(ConstantInt::get(
                          Type::getInt32Ty(Context), ContractionOff))};
  Kernel.getParent()
      ->getOrInsertNamedMetadata("spirv.ExecutionMode")
      ->addOperand(MDNode::get(Context, Mode));
}

bool ContractionOffPass::lower(Module &M, ModuleAnalysisManager &) {
  FunctionSet Forbidden = functionsReaching(
      make_pointer_range(make_filter_range(M, makesTranslatorForbid)));
  for (Function &F : M)
    if (isKernel(F) && !Forbidden.contains(&F))
      forbidContraction(F);
  return true;
}
