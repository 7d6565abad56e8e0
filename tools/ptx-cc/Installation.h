//===- Installation.h - Where Clang and our own files are -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TOOLS_PTX_CC_INSTALLATION_H
#define PTX2SPV_TOOLS_PTX_CC_INSTALLATION_H

#include "llvm/Support/Error.h"

namespace ptx2spv::cc {

struct Installation {
  /// Looks around the running program. \p Clang, unless empty, is the user's
  /// choice.
  static llvm::Expected<Installation> find(const char *Argv0,
                                           llvm::StringRef Clang);

  std::string Clang;
  std::string Headers;
  std::string Libraries;
  std::string Plugin;
  /// The folder of a C++ library that came with Clang, or empty.
  std::string CXXLibrary;
};

} // namespace ptx2spv::cc

#endif // PTX2SPV_TOOLS_PTX_CC_INSTALLATION_H
