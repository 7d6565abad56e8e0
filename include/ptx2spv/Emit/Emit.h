//===- Emit.h - Lowered IR to SPIR-V ----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_EMIT_EMIT_H
#define PTX2SPV_EMIT_EMIT_H

#include "ptx2spv/Support/Reflection.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include <string>

namespace ptx2spv {

/// Writes a lowered module through the Khronos translator, which spoils it.
llvm::Expected<std::string> emitSPIRV(llvm::Module &M);

llvm::Error validateSPIRV(llvm::StringRef Binary);
llvm::Expected<std::string> disassembleSPIRV(llvm::StringRef Binary);

/// The reflection of a lowered module or shard.
Reflection reflect(llvm::Module &M);

} // namespace ptx2spv

#endif // PTX2SPV_EMIT_EMIT_H
