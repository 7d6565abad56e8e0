//===- LateRoutines.cpp - Library calls that Legalize adds ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LateRoutines.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/Legalize.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

void ptx2spv::linkLate(Module &M) {
  if (!linkDeviceLib(M))
    return;
  dropHints(M);
  for (Function &F : M)
    if (!F.isIntrinsic() && !isKernel(F)) {
      F.setCallingConv(CallingConv::SPIR_FUNC);
      for (CallInst *Call : callsOf(F))
        Call->setCallingConv(CallingConv::SPIR_FUNC);
    }
}
