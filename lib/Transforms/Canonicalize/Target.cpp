//===- Target.cpp - Check that the module is for 64-bit NVPTX -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A module without a triple is taken to be NVPTX. It gets our data layout, in
// which all pointers have 64 bits: admitModule() has left no others in memory.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/LLVMVersion.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Support/TargetNames.h"
#include "ptx2spv/Transforms/Passes.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/TypeFinder.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace ptx2spv;

static bool holdsWideInteger(Type *Ty) {
  return (Ty->isIntegerTy() && Ty->getIntegerBitWidth() > 128) ||
         (Ty->isAggregateType() && any_of(Ty->subtypes(), holdsWideInteger));
}

/// LLVM 22 aligns integers of more than 128 bits to 32 bytes, and we to 16.
static void checkWideIntegers(Module &M) {
  const DataLayout &Theirs = M.getDataLayout();
  if (Theirs.getABIIntegerTypeAlignment(256) <= 16)
    return;
  DataLayout Ours(nvvm::DataLayout);
  TypeFinder Structs;
  Structs.run(M, /*onlyNamed=*/false);
  auto Moves = [&](Type *Ty) {
    if (!holdsWideInteger(Ty) || !Ty->isSized())
      return false;
    auto *Struct = dyn_cast<StructType>(Ty);
    return Theirs.getTypeAllocSize(Ty) != Ours.getTypeAllocSize(Ty) ||
           (Struct && Theirs.getStructLayout(Struct)->getMemberOffsets() !=
                          Ours.getStructLayout(Struct)->getMemberOffsets());
  };
  auto Steps = [&](Instruction &I) {
    auto *GEP = dyn_cast<GetElementPtrInst>(&I);
    return GEP && Moves(GEP->getSourceElementType());
  };
  if (any_of(Structs, Moves) ||
      any_of(M, [&](Function &F) { return any_of(instructions(F), Steps); }) ||
      any_of(M.globals(), [&](auto &V) { return Moves(V.getValueType()); }))
    refuse(M, "padding for integers of more than 128 bits is not supported");
}

bool TargetPass::lower(Module &M, ModuleAnalysisManager &) {
  const DataLayout &DL = M.getDataLayout();
  Triple Target = tripleOf(M);
  if (!Target.str().empty() && !Target.isNVPTX())
    refuse(M, "the module is for '" + Target.str() + "', not for '" +
                  nvvm::Triple + "'");
  else if (Target.getArch() == Triple::nvptx || DL.getPointerSizeInBits() != 64)
    refuse(M, "32-bit addressing is not supported; compile for '" +
                  nvvm::Triple + "'");
  else if (DL.isBigEndian())
    refuse(M, "the module's data layout is big-endian, and NVPTX is not");
  else if (!StringRef(M.getModuleInlineAsm()).trim().empty())
    refuse(M, "inline assembly outside a function is not supported");
  checkWideIntegers(M);
  if (isRefused(M))
    return false;
  setTriple(M, nvvm::Triple);
  M.setDataLayout(nvvm::DataLayout);
  if (Options.Device.IndependentSubGroups)
    marks::IndependentSubGroups.set(M);
  if (Options.Device.RunsOn != DeviceDriver::Any)
    marks::OnlyDriver.set(M, capabilityOf(Options.Device.RunsOn));
  if (Options.FastMath)
    marks::FastMath.set(M);
  return true;
}
