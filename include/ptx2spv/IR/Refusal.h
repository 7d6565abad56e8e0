//===- Refusal.h - Reporting what cannot be translated ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_IR_REFUSAL_H
#define PTX2SPV_IR_REFUSAL_H

#include "llvm/IR/Module.h"

namespace ptx2spv {

/// Reports, as an LLVM error, that something cannot be translated right.
void refuse(llvm::Instruction &I, const llvm::Twine &Message);
void refuse(llvm::GlobalObject &G, const llvm::Twine &Message);
void refuse(llvm::Module &M, const llvm::Twine &Message);
void warn(llvm::Instruction &I, const llvm::Twine &Message);

/// Whether anything in \p M has been refused.
bool isRefused(const llvm::Module &M);

} // namespace ptx2spv

#endif // PTX2SPV_IR_REFUSAL_H
