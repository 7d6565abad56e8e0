//===- LLVMDiagnostics.h - The passes' messages, as ours --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_DRIVER_LLVMDIAGNOSTICS_H
#define PTX2SPV_LIB_DRIVER_LLVMDIAGNOSTICS_H

#include "ptx2spv/Support/DiagnosticEngine.h"
#include "llvm/IR/LLVMContext.h"

namespace ptx2spv {

/// Sends what is reported in \p Context to \p Diags. A message without a
/// location is put down to \p File.
void forwardDiagnostics(llvm::LLVMContext &Context, DiagnosticEngine &Diags,
                        llvm::StringRef File);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_DRIVER_LLVMDIAGNOSTICS_H
