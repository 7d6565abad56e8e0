//===- Admit.h - IR that we did not make ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TRANSFORMS_ADMIT_H
#define PTX2SPV_TRANSFORMS_ADMIT_H

#include "llvm/ADT/StringMap.h"
#include <string>

namespace llvm {
class Module;
} // namespace llvm

namespace ptx2spv {

/// Makes \p M, which is valid IR from anywhere, fit for passes that trust their
/// own markers. False after a refusal, which the module's context is told of.
///
/// Given \p Unfit, a function that is at fault does not refuse the module. It
/// is listed there by its name, with the reason, and may be emptied.
bool admitModule(llvm::Module &M,
                 llvm::StringMap<std::string> *Unfit = nullptr);

} // namespace ptx2spv

#endif // PTX2SPV_TRANSFORMS_ADMIT_H
