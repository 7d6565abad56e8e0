//===- OptionTable.h - Options as text --------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One table describes each option. The words of the C API, the parameters of
// the plugin and the flags of the tools are all made from it.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_SUPPORT_OPTIONTABLE_H
#define PTX2SPV_SUPPORT_OPTIONTABLE_H

#include "ptx2spv/Support/Options.h"
#include "llvm/ADT/ArrayRef.h"

namespace ptx2spv {

/// What an option decides. Whoever takes a scope takes those before it too.
enum class OptionScope {
  /// The code of the kernels. ptx-run takes only these.
  Kernels,
  /// The rest of LoweringOptions, which the plugin takes.
  Module,
  /// The rest of TranslateOptions.
  Translation
};

struct OptionInfo {
  /// As a word, the option is `NAME` or `NAME=VALUE`.
  llvm::StringRef Name;
  /// What the help calls the value. Empty if there is none.
  llvm::StringRef ValueName;
  OptionScope Scope;
  std::string Help;
  llvm::Error (*Apply)(TranslateOptions &Options, llvm::StringRef Value);
  /// Its name on a command line.
  llvm::StringRef Flag = Name;
};

llvm::ArrayRef<OptionInfo> optionTable();

/// Applies one word, such as `fast-math`, `stack-size=64` or a feature's name.
llvm::Error applyOption(TranslateOptions &Options, llvm::StringRef Word);
/// The same, but it knows only the words that are about the lowering.
llvm::Error applyLoweringOption(LoweringOptions &Options, llvm::StringRef Word);

} // namespace ptx2spv

#endif // PTX2SPV_SUPPORT_OPTIONTABLE_H
