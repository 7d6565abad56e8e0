//===- Incomplete.h - Going on after a refusal ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A refusal stops the passes, since they rely on each other. But where what is
// refused can simply be left out, they go on, so that the user hears of all
// that blocks a kernel. The module is then *incomplete*, and the last check
// refuses it.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_IR_INCOMPLETE_H
#define PTX2SPV_IR_INCOMPLETE_H

#include "llvm/IR/Module.h"

namespace ptx2spv {

/// Like refuse(), for a caller that leaves IR which the later passes can take.
void refuseAndGoOn(llvm::Instruction &I, const llvm::Twine &Message);
void refuseAndGoOn(llvm::GlobalObject &G, const llvm::Twine &Message);

/// For a caller that has reported the error itself.
void markIncomplete(llvm::Module &M);

void refuseIfIncomplete(llvm::Module &M);

} // namespace ptx2spv

#endif // PTX2SPV_IR_INCOMPLETE_H
