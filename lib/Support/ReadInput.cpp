//===- ReadInput.cpp - Reading a file within the limit --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Support/ReadInput.h"
#include "ptx2spv/Support/Limits.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"

using namespace llvm;
using namespace ptx2spv;

std::string ptx2spv::inputSizeMessage() {
  return "this file is larger than the limit of " +
         std::to_string(limits::InputSize >> 20) +
         " MiB; split it, and pass the parts together";
}

/// LLVM's own functions read a pipe to its end, however far away that is.
static Expected<std::unique_ptr<MemoryBuffer>> readStream(sys::fs::file_t File,
                                                          StringRef Name) {
  constexpr size_t Chunk = 64 << 10;
  SmallVector<char, 0> Bytes;
  while (Bytes.size() <= limits::InputSize) {
    size_t Size = Bytes.size();
    Bytes.resize_for_overwrite(Size + Chunk);
    Expected<size_t> Read =
        sys::fs::readNativeFile(File, MutableArrayRef(Bytes).drop_front(Size));
    if (!Read)
      return Read.takeError();
    Bytes.truncate(Size + *Read);
    if (!*Read)
      return std::make_unique<SmallVectorMemoryBuffer>(std::move(Bytes), Name);
  }
  return createStringError(inputSizeMessage());
}

Expected<std::unique_ptr<MemoryBuffer>> ptx2spv::readInput(StringRef Path) {
  if (Path == "-")
    return readStream(sys::fs::getStdinHandle(), "<stdin>");
  if (uint64_t Size;
      !sys::fs::file_size(Path, Size) && Size > limits::InputSize)
    return createStringError(inputSizeMessage());
  Expected<sys::fs::file_t> File = sys::fs::openNativeFileForRead(Path);
  if (!File)
    return File.takeError();
  auto Close = make_scope_exit([&] { sys::fs::closeFile(*File); });
  return readStream(*File, Path);
}
