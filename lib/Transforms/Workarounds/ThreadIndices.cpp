//===- ThreadIndices.cpp - Thread indices that may be cut to 32 bits ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The vectoriser of Intel's CPU runtime takes
//
//   ashr (shl %local_id, N), 32
//
// for the index itself, whatever N is. Its optimiser makes that shape out of a
// 64-bit multiple of the index that is cut to 32 bits and widened again, as an
// address in a window is, even across calls and memory. So where a kernel may
// do that, the index is a sum with a zero that no compiler can see is one.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace ptx2spv;

static bool dropsHighHalf(const Instruction &I) {
  return (isa<TruncInst, BitCastInst>(I) ||
          I.getOpcode() == Instruction::AShr) &&
         I.getOperand(0)->getType()->isIntOrIntVectorTy(64) &&
         spirv::calledBuiltin(*I.getOperand(0)).empty() &&
         !(isa<Argument>(I.getOperand(0)) && isKernel(*I.getFunction()));
}

/// No thread reads what such a function writes, and so none widens it.
static bool onlyReports(Function &F) {
  return !F.use_empty() && all_of(callsOf(F), [](CallInst *Call) {
    return marks::LastReport.isOn(*Call);
  });
}

static void disguise(Instruction &Read) {
  IRBuilder<> B(Read.getNextNode());
  Value *Sum = B.CreateAdd(&Read, spirv::createOpaqueZero(B, Read.getType()));
  Read.replaceUsesWithIf(Sum, [&](Use &U) { return U.getUser() != Sum; });
}

bool ThreadIndicesPass::lower(Module &M, ModuleAnalysisManager &) {
  if (!Options.Device.has(Quirk::CutIndices))
    return false;
  preserveCFG();
  SmallVector<Function *> Cutting;
  SmallVector<Instruction *> Reads;
  for (Function &F : M) {
    if (any_of(instructions(F), dropsHighHalf) && !onlyReports(F))
      Cutting.push_back(&F);
    if (spirv::builtinName(F) == "BuiltInLocalInvocationId")
      for (User *Read : F.users())
        Reads.push_back(cast<Instruction>(Read));
  }
  FunctionSet MayCut = functionsReaching(Cutting);
  // What a function's callers do with its result is not its to know.
  erase_if(Reads, [&](Instruction *Read) {
    Function *F = Read->getFunction();
    return isKernel(*F) && !MayCut.contains(F);
  });
  for (Instruction *Read : Reads)
    disguise(*Read);
  return !Reads.empty();
}
