//===- NamePattern.h - Families of function names ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One pattern describes a family of names, and the text that each stands for:
//
//   "{add|mul}.{rn|rz}{.ftz|}.{f=f32|d=f64}"  with  "$1.$2$3.$4"
//
// turns `mul.rz.ftz.f` into `mul.rz.ftz.f32`. A choice `name=text` stands for
// other text than its own, and `*` matches up to the next dot.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_CANONICALIZE_NAMEPATTERN_H
#define PTX2SPV_LIB_TRANSFORMS_CANONICALIZE_NAMEPATTERN_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <optional>

namespace ptx2spv {

class NameMatch {
public:
  static std::optional<NameMatch> match(llvm::StringRef Pattern,
                                        llvm::StringRef Name);

  /// Replaces `$1`, `$2`, ... with what was chosen.
  std::string substitute(llvm::StringRef Text) const;

private:
  bool matchRest(llvm::StringRef Pattern, llvm::StringRef Name);

  llvm::SmallVector<llvm::StringRef, 6> Choices;
};

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_CANONICALIZE_NAMEPATTERN_H
