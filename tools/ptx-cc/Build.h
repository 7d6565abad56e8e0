//===- Build.h - The commands that make a product ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TOOLS_PTX_CC_BUILD_H
#define PTX2SPV_TOOLS_PTX_CC_BUILD_H

#include "Installation.h"
#include "Request.h"

namespace ptx2spv::cc {

/// A command failed, and has said why itself.
class CommandFailed : public llvm::ErrorInfo<CommandFailed> {
public:
  explicit CommandFailed(int Status) : Status(Status) {}
  void log(llvm::raw_ostream &OS) const override {
    OS << "exit status " << Status;
  }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  static char ID;
  int Status;
};

/// Makes what \p R asks for, and runs it if that is asked too.
llvm::Error build(const Request &R, const Installation &Tools);

} // namespace ptx2spv::cc

#endif // PTX2SPV_TOOLS_PTX_CC_BUILD_H
