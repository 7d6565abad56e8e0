//===- Annotations.h - The symbols that NVVM annotates ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_IR_ANNOTATIONS_H
#define PTX2SPV_IR_ANNOTATIONS_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"

namespace ptx2spv {

/// The symbols that `!nvvm.annotations` gives \p Key.
llvm::SetVector<llvm::GlobalObject *> annotatedAs(llvm::Module &M,
                                                  llvm::StringRef Key);

} // namespace ptx2spv

#endif // PTX2SPV_IR_ANNOTATIONS_H
