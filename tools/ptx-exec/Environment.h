//===- Environment.h - What ptx-exec sets for its command -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TOOLS_PTX_EXEC_ENVIRONMENT_H
#define PTX2SPV_TOOLS_PTX_EXEC_ENVIRONMENT_H

#include "llvm/Support/Error.h"

namespace ptx2spv {

void setVariable(const char *Name, const llvm::Twine &Value);

/// Makes \p Item the end of the list in the variable \p Name.
void appendToVariable(const char *Name, llvm::StringRef Item, char Separator);

/// Sets what makes the loader, the linker and each client of CUDA use the
/// libraries that were built or installed with this program.
llvm::Error useOurLibraries(const char *Argv0);

} // namespace ptx2spv

#endif // PTX2SPV_TOOLS_PTX_EXEC_ENVIRONMENT_H
