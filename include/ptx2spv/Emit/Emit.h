//===- Emit.h - Lowered IR to SPIR-V ----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_EMIT_EMIT_H
#define PTX2SPV_EMIT_EMIT_H

#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include <string>

namespace ptx2spv {

/// Writes a lowered module through the Khronos translator, which spoils it.
llvm::Expected<std::string> emitSPIRV(llvm::Module &M);

llvm::Error validateSPIRV(llvm::StringRef Binary);
llvm::Expected<std::string> disassembleSPIRV(llvm::StringRef Binary);

/// The reflection of a lowered module, as JSON. \p Skipped names the kernels
/// that were left out, each with the reason.
std::string
reflect(const llvm::Module &M,
        llvm::ArrayRef<std::pair<std::string, std::string>> Skipped = {});

} // namespace ptx2spv

#endif // PTX2SPV_EMIT_EMIT_H
