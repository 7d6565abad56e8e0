//===- RareInstructions.cpp - What most passes look for -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Transforms/Utils/Types.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

static bool isPlainInMemory(Type *Ty) {
  return isPlainType(Ty) && !Ty->isIntegerTy(1);
}

bool ptx2spv::isCommon(Instruction &I) {
  switch (I.getOpcode()) {
  case Instruction::Br:
    return true;
  case Instruction::Load:
    return cast<LoadInst>(I).isSimple() && isPlainInMemory(I.getType());
  case Instruction::Store: {
    auto &Store = cast<StoreInst>(I);
    return Store.isSimple() &&
           isPlainInMemory(Store.getValueOperand()->getType());
  }
  case Instruction::GetElementPtr: {
    auto &GEP = cast<GetElementPtrInst>(I);
    return GEP.getNumIndices() == 1 && I.getType()->isPointerTy() &&
           isPlainInMemory(GEP.getSourceElementType()) &&
           isPlainType(GEP.getOperand(1)->getType());
  }
  case Instruction::ICmp:
  case Instruction::FCmp:
    return isPlainType(cast<CmpInst>(I).getOperand(0)->getType());
  case Instruction::UDiv:
  case Instruction::SDiv:
  case Instruction::FDiv:
  case Instruction::URem:
  case Instruction::SRem:
  case Instruction::FRem:
  case Instruction::FPToSI:
  case Instruction::FPToUI:
    return false;
  default:
    if (auto *Cast = dyn_cast<CastInst>(&I))
      return isPlainType(Cast->getSrcTy()) && isPlainType(I.getType());
    return isa<BinaryOperator, UnaryOperator, PHINode, SelectInst>(I) &&
           isPlainType(I.getType());
  }
}

RareInstructions::RareInstructions(Module &M) {
  for (Function &F : M)
    for (BasicBlock &Block : F)
      for (Instruction &I : Block)
        if (!isCommon(I))
          Rare.push_back(&I);
}

ArrayRef<PTXCall> RareInstructions::ptxCalls() const {
  if (PTXCalls)
    return *PTXCalls;
  PTXCalls.emplace();
  PTXCallMatcher Matcher;
  for (Instruction *I : Rare)
    if (std::optional<PTXCall> Call = Matcher.match(*I))
      PTXCalls->push_back(std::move(*Call));
  return *PTXCalls;
}

namespace {
struct RareInstructionsAnalysis : AnalysisInfoMixin<RareInstructionsAnalysis> {
  using Result = RareInstructions;
  static inline AnalysisKey Key;
  static RareInstructions run(Module &M, ModuleAnalysisManager &) {
    return RareInstructions(M);
  }
};
} // namespace

const RareInstructions &RareInstructions::of(Module &M,
                                             ModuleAnalysisManager &AM) {
  // The manager may be that of any program which runs one of our passes.
  AM.registerPass([] { return RareInstructionsAnalysis(); });
  return AM.getResult<RareInstructionsAnalysis>(M);
}
