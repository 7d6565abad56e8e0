//===- Flags.h - The command line of the tools ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TOOLS_COMMON_FLAGS_H
#define PTX2SPV_TOOLS_COMMON_FLAGS_H

#include "ptx2spv/Support/OptionTable.h"
#include "llvm/Support/CommandLine.h"

namespace ptx2spv {

/// Parses the command line, which may have the flags of \p Category and those
/// of the option table up to \p Widest. `--help` shows only these, and
/// `--version` our own. False after printing an error.
bool parseCommandLine(int Argc, char **Argv, llvm::cl::OptionCategory &Category,
                      OptionScope Widest, llvm::StringRef Overview);

/// Applies the table's flags that were given, and leaves the rest of \p
/// Options.
llvm::Error applyFlags(TranslateOptions &Options);

/// The same flags, as words for applyOption().
std::vector<std::string> flagsAsWords();

/// `--check` and `--check=LIST`.
class CheckFlag : public llvm::cl::opt<std::string> {
public:
  explicit CheckFlag(llvm::cl::OptionCategory &Category);

  llvm::Expected<CheckLevel> level() const;
};

/// The files that the command line took more arguments from, with `@FILE`.
llvm::ArrayRef<std::string> responseFiles();

} // namespace ptx2spv

#endif // PTX2SPV_TOOLS_COMMON_FLAGS_H
