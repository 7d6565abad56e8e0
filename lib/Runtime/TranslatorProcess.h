//===- TranslatorProcess.h - A running 'ptx2spv -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_RUNTIME_TRANSLATORPROCESS_H
#define PTX2SPV_LIB_RUNTIME_TRANSLATORPROCESS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem/UniqueID.h"

namespace ptx2spv::runtime {

/// The server ends when its socket is closed.
class TranslatorProcess {
public:
  TranslatorProcess() = default;
  TranslatorProcess(const TranslatorProcess &) = delete;
  ~TranslatorProcess() { stop(); }

  llvm::Error start(const std::string &Program,
                    llvm::ArrayRef<std::string> Environment);
  void stop();
  /// False too in a fork of the process that started it, and if the user's
  /// program has closed the socket.
  bool isRunning() const;
  int socket() const { return Socket; }

private:
  bool hasSocket() const;

  int Socket = -1;
  llvm::sys::fs::UniqueID SocketId = {0, 0};
  pid_t Starter = 0;
};

} // namespace ptx2spv::runtime

#endif // PTX2SPV_LIB_RUNTIME_TRANSLATORPROCESS_H
