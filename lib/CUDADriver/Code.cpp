//===- Code.cpp - The PTX of a module, a library or a link ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Code.h"
#include "llvm/Support/Path.h"
#include <dlfcn.h>

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::cuda;
using std::chrono::steady_clock;

void **JitOptions::valueOf(CUjit_option Name) const {
  auto Found = find(Names, Name);
  return Found == Names.end() ? nullptr : Values + (Found - Names.begin());
}

CUresult JitOptions::take(unsigned Count, CUjit_option *GivenNames,
                          void **GivenValues) {
  if (Count && (!GivenNames || !GivenValues))
    return CUDA_ERROR_INVALID_VALUE;
  Names.assign(GivenNames, GivenNames + Count);
  Values = GivenValues;
  Start = steady_clock::now();
  if (void **Symbols = valueOf(CU_JIT_GLOBAL_SYMBOL_COUNT); Symbols && *Symbols)
    return unsupported("CU_JIT_GLOBAL_SYMBOL_NAMES");
  // Each report overwrites these with the length of its log.
  for (CUjit_option Size :
       {CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES})
    if (void **Given = valueOf(Size))
      Sizes[Size] = uint32_t(bit_cast<uintptr_t>(*Given));
  return CUDA_SUCCESS;
}

void JitOptions::writeLog(CUjit_option Buffer, CUjit_option Size,
                          StringRef Text) const {
  void **To = valueOf(Buffer);
  auto Room = Sizes.find(Size);
  if (!To || !*To || Room == Sizes.end() || !Room->second)
    return;
  Text = Text.take_front(Room->second - 1);
  *copy(Text, static_cast<char *>(*To)) = '\0';
  *valueOf(Size) = bit_cast<void *>(Text.size());
}

CUresult JitOptions::report(Error E) const {
  std::string Message;
  CUresult Result = codeOf(std::move(E), &Message);
  writeLog(CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, "");
  writeLog(CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
           Message);
  if (void **To = valueOf(CU_JIT_WALL_TIME)) {
    std::chrono::duration<float, std::milli> Time = steady_clock::now() - Start;
    *To = bit_cast<void *>(uintptr_t(bit_cast<uint32_t>(Time.count())));
  }
  return Result;
}

Error Code::add(MemoryBufferRef Image) {
  Expected<image::Sources> Found =
      Locked::without([&] { return image::extractPTX(Image, device().SM); });
  if (!Found)
    return Found.takeError();
  move(*Found, std::back_inserter(Files));
  return Error::success();
}

/// For messages: the program or library that \p Image is compiled into, if any.
static StringRef nameOf(StringRef Image) {
  Dl_info Holder;
  return image::isBinary(Image) && dladdr(Image.data(), &Holder)
             ? sys::path::filename(Holder.dli_fname)
             : "<module>";
}

Error Code::addAt(const void *Image) {
  if (!Image)
    return runtime::fail(runtime::ErrorCode::InvalidValue, "there is no image");
  for (StringRef Part : image::imagesAt(Image))
    if (Error E = add({Part, nameOf(Part)}))
      return E;
  return Error::success();
}

Error Code::addFile(StringRef Path) {
  auto File = MemoryBuffer::getFile(Path);
  return File ? add(**File) : errorCodeToError(File.getError());
}

Expected<runtime::Program> Code::parse(size_t HeapBytes) const {
  TranslateOptions Options = device().Options;
  Options.HeapSize = HeapBytes;
  return Locked::without([&, Kept = Files] {
    SmallVector<MemoryBufferRef> Sources;
    for (const auto &File : Kept)
      Sources.push_back(*File);
    return runtime::Program::load(device().Runtime, Sources, Options);
  });
}

std::string Code::toFatbin() const {
  return image::writeFatbin(to_vector(
      map_range(Files, [](const auto &File) { return File->getBuffer(); })));
}

bool Code::mentions(StringRef Word) const {
  return any_of(Files, [&](const auto &File) {
    return File->getBuffer().contains(Word);
  });
}
