#include "ptx2spv/Driver/Translate.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

int main() {
  auto Input = llvm::MemoryBuffer::getSTDIN();
  if (!Input)
    return 1;
  ptx2spv::TranslateOptions Options;
  Options.Device = llvm::cantFail(ptx2spv::Features::parse("f16"));
  ptx2spv::Translation Result =
      ptx2spv::translate((*Input)->getMemBufferRef(), Options);
  for (const ptx2spv::Diagnostic &Message : Result.Diagnostics)
    Message.print(llvm::errs());
  llvm::outs() << Result.Reflection;
  return Result.Succeeded ? 0 : 1;
}
