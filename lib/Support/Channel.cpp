//===- Channel.cpp - Messages over a socket -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Support/Channel.h"
#include "llvm/Support/Errno.h"
#include <sys/socket.h>

using namespace llvm;

template <typename ByteT>
static bool moveAll(auto Move, int Socket, ByteT *Bytes, size_t Size) {
  while (Size) {
    ssize_t Done =
        sys::RetryAfterSignal(-1, Move, Socket, Bytes, Size, MSG_NOSIGNAL);
    if (Done <= 0)
      return false;
    Bytes += Done;
    Size -= Done;
  }
  return true;
}

static bool moveSize(auto Move, int Socket, uint64_t &Size) {
  return moveAll(Move, Socket, reinterpret_cast<char *>(&Size), sizeof(Size));
}

bool ptx2spv::sendMessage(int Socket, ArrayRef<StringRef> Parts) {
  auto SendSize = [&](uint64_t Size) { return moveSize(send, Socket, Size); };
  return SendSize(Parts.size()) && all_of(Parts, [&](StringRef Part) {
           return SendSize(Part.size()) &&
                  moveAll(send, Socket, Part.data(), Part.size());
         });
}

std::optional<std::vector<std::string>> ptx2spv::receiveMessage(int Socket) {
  uint64_t Count = 0, Size = 0;
  if (!moveSize(recv, Socket, Count))
    return std::nullopt;
  std::vector<std::string> Parts;
  while (Parts.size() != Count)
    if (!moveSize(recv, Socket, Size) ||
        !moveAll(recv, Socket, Parts.emplace_back(Size, 0).data(), Size))
      return std::nullopt;
  return Parts;
}
