//===- CompoundAccesses.cpp - Accesses that are several -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each masked load, store, gather and scatter becomes a guarded access for each
// lane. An atomic update of a vector or a 16-bit float that PTX lacks becomes a
// loop, while its arithmetic can still be lowered like the input's own.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/AtomicBuilder.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Transforms/Scalar/ScalarizeMaskedMemIntrin.h"

using namespace llvm;
using namespace ptx2spv;

static bool isMaskedAccess(Instruction &I) {
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call &&
         Call->getCalledFunction()->getName().starts_with("llvm.masked.");
}

static void expandMaskedAccesses(Function &F) {
  // With the analyses of `opt`, LLVM's pass would leave what NVPTX can do.
  FunctionAnalysisManager Targetless;
  Targetless.registerPass([] { return PassInstrumentationAnalysis(); });
  Targetless.registerPass([] { return TargetIRAnalysis(); });
  Targetless.registerPass([] { return DominatorTreeAnalysis(); });
  ScalarizeMaskedMemIntrinPass().run(F, Targetless);
}

static bool needsLoop(Instruction &I) {
  auto *Update = dyn_cast<AtomicRMWInst>(&I);
  if (!Update || !Update->isFloatingPointOperation())
    return false;
  Type *Ty = I.getType();
  uint64_t Bits = Ty->getPrimitiveSizeInBits();
  bool OfHalves = Ty->getScalarType()->is16bitFPTy();
  bool IsInPTX = OfHalves && Update->getOperation() == AtomicRMWInst::FAdd &&
                 Bits == (Ty->isVectorTy() ? 32 : 16);
  return (OfHalves || Ty->isVectorTy()) && !IsInPTX && Bits <= 128 &&
         Bits <= 8 * Update->getAlign().value();
}

/// LLVM updates a vector as a whole, where PTX takes each element by itself.
static void expandToLoop(AtomicRMWInst &Update) {
  IRBuilder<> B(&Update);
  AtomicBuilder Atomic(B, Update.getPointerOperand(), Update.getOrdering(),
                       scopeOf(Update));
  replaceInstruction(Update, Atomic.updateInLoop(Update.getOperation(),
                                                 Update.getValOperand()));
}

bool CompoundAccessesPass::lower(Module &M, ModuleAnalysisManager &AM) {
  const RareInstructions &All = RareInstructions::of(M, AM);
  SetVector<Function *> Masking;
  for (Instruction *Access : All.select(isMaskedAccess))
    Masking.insert(Access->getFunction());
  SmallVector<Instruction *> Updates = All.select(needsLoop);
  // Splitting a block moves what follows, so this order moves the least.
  for (Instruction *Update : reverse(Updates))
    expandToLoop(*cast<AtomicRMWInst>(Update));
  for (Function *F : Masking)
    expandMaskedAccesses(*F);
  return !Masking.empty() || !Updates.empty();
}
