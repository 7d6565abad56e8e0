//===- Target.cpp - Check that the module is for 64-bit NVPTX -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A module without a triple is taken to be NVPTX. Pointers into shared,
// constant and local memory may be 32 bits wide in the input; ours are all 64.
//
//===----------------------------------------------------------------------===//

#include "ShortPointers.h"
#include "ptx2spv/IR/LLVMVersion.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Support/TargetNames.h"
#include "ptx2spv/Transforms/Passes.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace ptx2spv;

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
  else if (DL.getStringRepresentation() != nvvm::DataLayout)
    storeShortPointersAsIntegers(M);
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
