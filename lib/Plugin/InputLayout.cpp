//===- InputLayout.cpp - The data layout that llc has replaced ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// llc gives a module its target's data layout while it parses, and tells the
// target nothing of the module's own. But the sizes and offsets in the code
// follow from that one, so it is read from the file again.
//
//===----------------------------------------------------------------------===//

#include "Plugin.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/IR/Refusal.h"
#include "ptx2spv/Transforms/Admit.h"
#include "ptx2spv/Transforms/ShortPointers.h"
#include "llvm/AsmParser/LLLexer.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace ptx2spv;

static std::optional<std::string> layoutInBitcode(MemoryBufferRef File) {
  LLVMContext Context;
  std::optional<std::unique_ptr<Module>> M = expectedToOptional(
      getLazyBitcodeModule(File, Context, /*ShouldLazyLoadMetadata=*/true));
  return M ? std::optional((*M)->getDataLayoutStr()) : std::nullopt;
}

/// Only the triple and the source's name may come before the layout.
static std::optional<std::string> layoutInText(MemoryBufferRef File) {
  LLVMContext Context;
  SourceMgr Sources;
  Sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(File), {});
  SMDiagnostic Ignored;
  LLLexer Lexer(File.getBuffer(), Sources, Ignored, Context);
  std::string Layout;
  while (is_contained({lltok::kw_target, lltok::kw_source_filename},
                      Lexer.Lex())) {
    bool IsLayout = Lexer.getKind() == lltok::kw_target &&
                    Lexer.Lex() == lltok::kw_datalayout;
    if (Lexer.Lex() != lltok::equal || Lexer.Lex() != lltok::StringConstant)
      return std::nullopt;
    if (IsLayout)
      Layout = Lexer.getStrVal();
  }
  // llc has emptied an input that is also its output.
  if (is_contained({lltok::Eof, lltok::Error}, Lexer.getKind()))
    return std::nullopt;
  return Layout;
}

static std::optional<std::string> layoutInFile(StringRef Name) {
  if (Name == "<stdin>" || !sys::fs::is_regular_file(Name))
    return std::nullopt;
  ErrorOr<std::unique_ptr<MemoryBuffer>> File = MemoryBuffer::getFile(Name);
  if (!File)
    return std::nullopt;
  return identify_magic((*File)->getBuffer()) == file_magic::bitcode
             ? layoutInBitcode(**File)
             : layoutInText(**File);
}

/// Admits \p M only if it means the same in each layout that NVPTX has had.
static bool admitWithUnknownLayout(Module &M) {
  // The lowering refuses a module to which this alignment makes a difference.
  M.setDataLayout((nvvm::DataLayout + "-i256:256").str());
  if (!admitModule(M))
    return false;
  DataLayout Shortest(
      (nvvm::DataLayout + "-p3:32:32-p4:32:32-p5:32:32-p6:32:32-p7:32:32")
          .str());
  if (storeShortPointersAsIntegers(M, Shortest, [](auto &, auto &) {}))
    refuse(M, "the module keeps shared, constant or local pointers in memory, "
              "and llc has dropped the data layout that gives their size; "
              "give llc a regular file, other than its output");
  return !isRefused(M);
}

bool ptx2spv::admitWithOwnLayout(Module &M) {
  std::optional<std::string> Text = layoutInFile(M.getModuleIdentifier());
  if (!Text)
    return admitWithUnknownLayout(M);
  Expected<DataLayout> Own = DataLayout::parse(*Text);
  if (!Own) {
    refuse(M, "invalid data layout: " + toString(Own.takeError()));
    return false;
  }
  M.setDataLayout(*Own);
  return admitModule(M);
}
