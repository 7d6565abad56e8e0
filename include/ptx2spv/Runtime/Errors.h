//===- Errors.h - Why a call of the runtime failed --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_RUNTIME_ERRORS_H
#define PTX2SPV_RUNTIME_ERRORS_H

#include "ptx2spv/Support/Diagnostics.h"
#include "ptx2spv/Support/Status.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace ptx2spv::runtime {

enum class ErrorCode {
  NoDevice,
  /// An argument is wrong: a size, an address, a kernel's parameter.
  InvalidValue,
  /// CUDA would refuse this grid or block too.
  InvalidLaunch,
  /// No kernel or variable has that name.
  NotFound,
  OutOfMemory,
  /// The translator refused a module or a kernel, or failed on it.
  Refused,
  /// The device lacks what a kernel needs.
  Unsupported,
  /// The OpenCL driver or its compiler failed.
  DriverFailed,
  /// A kernel set the status.
  KernelFailed,
};

/// Every Error of the runtime is one of these.
class RuntimeError : public llvm::ErrorInfo<RuntimeError> {
public:
  RuntimeError(ErrorCode Code, const llvm::Twine &Message)
      : Code(Code), Message(Message.str()) {}
  explicit RuntimeError(std::vector<Diagnostic> Refusals);
  explicit RuntimeError(Status Failure);

  void log(llvm::raw_ostream &OS) const override { OS << Message; }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  static char ID;
  ErrorCode Code;
  std::string Message;
  /// With ErrorCode::Refused, the messages of the translator.
  std::vector<Diagnostic> Diagnostics;
  /// With ErrorCode::KernelFailed, why.
  Status Failure = Status::Ok;
};

inline llvm::Error fail(ErrorCode Code, const llvm::Twine &Message) {
  return llvm::make_error<RuntimeError>(Code, Message);
}

} // namespace ptx2spv::runtime

#endif // PTX2SPV_RUNTIME_ERRORS_H
