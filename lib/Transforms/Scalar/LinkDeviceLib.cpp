//===- LinkDeviceLib.cpp - Link the device library ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Defines the library functions that the passes so far have called. It follows
// the arithmetic passes, which would otherwise rewrite the library's own
// divisions into calls to the library.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Variables.h"

using namespace llvm;
using namespace ptx2spv;

bool LinkDeviceLibPass::lower(Module &M, ModuleAnalysisManager &) {
  if (!linkDeviceLib(M))
    return false;
  placeGenericVariables(M);
  return true;
}
