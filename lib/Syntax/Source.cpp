//===- Source.cpp - From a file's bytes to PTX text -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Source.h"
#include "Lexer.h"
#include "ptx2spv/Support/Limits.h"
#include "ptx2spv/Support/ReadInput.h"
#include "ptx2spv/Syntax/AST.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace ptx2spv::ptx {

/// Names the files that people pass by mistake, and the way out. Returns null
/// for anything else.
static const char *explainBinary(StringRef Bytes) {
  if (hasUTF16ByteOrderMark(ArrayRef(Bytes.data(), Bytes.size())) ||
      (Bytes.size() >= 4 && !Bytes[0] != !Bytes[1] && !Bytes[0] == !Bytes[2] &&
       !Bytes[1] == !Bytes[3]))
    return "this file is UTF-16; save it as UTF-8, or convert it with "
           "'iconv -f UTF-16 -t UTF-8'";
  if (Bytes.starts_with("\177ELF"))
    return "this is a cubin or another ELF file, not PTX; compile with "
           "'nvcc -ptx', or extract embedded PTX with 'cuobjdump -xptx all'";
  if (Bytes.starts_with("\x50\xed\x55\xba"))
    return "this is a fatbin, not PTX; extract its PTX with "
           "'cuobjdump -xptx all'";
  if (Bytes.starts_with("\x03\x02\x23\x07"))
    return "this is SPIR-V already, not PTX";
  return nullptr;
}

static const char *explainText(StringRef Text) {
  Token First;
  Lexer(Text).lex(First);
  if (First.is(Token::DotWord))
    return nullptr;
  if (First.is(Token::End))
    return "this file is empty; a PTX module starts with '.version' and "
           "'.target'";
  if (Text.contains("Fatbin ptx code:") || Text.contains("Fatbin elf code:"))
    return "this is the output of 'cuobjdump', with its banners; "
           "'cuobjdump -xptx all' writes each module to a PTX file of its own";
  if (!Text.contains(".version") &&
      (Text.contains("__global__") || Text.contains("__device__")))
    return "this is CUDA source, not PTX; compile it with 'nvcc -ptx' or "
           "'clang++ --cuda-device-only -S'";
  return nullptr;
}

/// Lines are counted by their LF, so a CR that stands alone becomes one.
static void replaceLoneCarriageReturns(MutableArrayRef<char> Text) {
  StringRef View(Text.data(), Text.size());
  for (size_t I = View.find('\r'); I != StringRef::npos;
       I = View.find('\r', I + 1))
    if (!View.drop_front(I).starts_with("\r\n"))
      Text[I] = '\n';
}

std::optional<StringRef> loadSource(MemoryBufferRef File,
                                    DiagnosticEngine &Diags) {
  auto Refuse = [&](const Twine &Message) {
    Diags.report({Severity::Error, File.getBufferIdentifier().str(), 1, 1,
                  Message.str()});
    return std::nullopt;
  };

  StringRef Bytes = File.getBuffer();
  if (const char *Problem = explainBinary(Bytes))
    return Refuse(Problem);
  if (Bytes.size() > limits::InputSize)
    return Refuse(inputSizeMessage());

  Bytes.consume_front("\xef\xbb\xbf");
  // NVRTC ends its text with a NUL, after which editors add a newline.
  Bytes = Bytes.rtrim(StringRef("\0\r\n", 3));
  auto Copy = WritableMemoryBuffer::getNewUninitMemBuffer(
      Bytes.size(), File.getBufferIdentifier());
  if (!Copy)
    return Refuse("there is not enough memory to read this file");
  copy(Bytes, Copy->getBufferStart());
  replaceLoneCarriageReturns(Copy->getBuffer());

  StringRef Text(Copy->getBufferStart(), Copy->getBufferSize());
  if (const char *Problem = explainText(Text))
    return Refuse(Problem);
  Diags.sources().AddNewSourceBuffer(std::move(Copy), SMLoc());
  return Text;
}

void SourceLine::advanceTo(SMLoc Loc) {
  StringRef Passed(Position, Loc.getPointer() - Position);
  Position = Passed.end();
  size_t Last = Passed.rfind('\n');
  if (Last == StringRef::npos)
    return;
  Start = Passed.data() + Last + 1;
  // A 32-bit count vectorises much better than StringRef::count() does.
  unsigned Breaks = 0;
  for (char C : Passed)
    Breaks += C == '\n';
  Number += Breaks;
}

} // namespace ptx2spv::ptx
