//===- LateRoutines.h - Library calls that Legalize adds --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_LEGALIZE_LATEROUTINES_H
#define PTX2SPV_LIB_TRANSFORMS_LEGALIZE_LATEROUTINES_H

#include "llvm/IR/Module.h"

namespace ptx2spv {

/// Links the device library, and does for the new routines what the stages so
/// far have done for the others.
void linkLate(llvm::Module &M);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_LEGALIZE_LATEROUTINES_H
