//===- LoweringFlags.h - The flags that both tools take ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TOOLS_COMMON_LOWERINGFLAGS_H
#define PTX2SPV_TOOLS_COMMON_LOWERINGFLAGS_H

#include "ptx2spv/Support/Options.h"
#include "llvm/Support/CommandLine.h"

namespace ptx2spv {

llvm::cl::OptionCategory &loweringCategory();

/// Fills \p Options from the command line. The features stay as they are
/// unless `--features` was given.
llvm::Error applyLoweringFlags(LoweringOptions &Options);

/// Parses the command line, with `--help` showing only \p Category and the
/// lowering flags, and `--version` our own. False after printing an error.
bool parseCommandLine(int Argc, char **Argv, llvm::cl::OptionCategory &Category,
                      llvm::StringRef Overview);

/// The files that the command line took more arguments from, with `@FILE`.
llvm::ArrayRef<std::string> responseFiles();

} // namespace ptx2spv

#endif // PTX2SPV_TOOLS_COMMON_LOWERINGFLAGS_H
