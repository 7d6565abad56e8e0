//===- Channel.h - Messages over a socket -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_SUPPORT_CHANNEL_H
#define PTX2SPV_SUPPORT_CHANNEL_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace ptx2spv {

/// Sends a list of strings as one message. False if the other end has gone,
/// which raises no signal.
bool sendMessage(int Socket, llvm::ArrayRef<llvm::StringRef> Parts);

/// Waits for the next message. Nothing if the other end has gone.
std::optional<std::vector<std::string>> receiveMessage(int Socket);

} // namespace ptx2spv

#endif // PTX2SPV_SUPPORT_CHANNEL_H
