//===- Coverage.cpp - Forms that no executed test covers ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Coverage.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::conformance;

/// Adds the words of \p Text, comments aside, that are mnemonics.
static void collectMnemonics(StringRef Text, StringSet<> &Mnemonics) {
  for (StringRef Line : split(Text, '\n')) {
    SmallVector<StringRef> Words;
    SplitString(Line.split("//").first, Words, " \t;,{}()\"\\");
    for (StringRef Word : Words)
      if (std::optional<ptx::Operation> Op = ptx::Operation::parse(Word))
        Mnemonics.insert(Op->str());
  }
}

static Error collectExecuted(StringRef Folder, bool AllRun,
                             StringSet<> &Mnemonics) {
  std::error_code Failure;
  for (sys::fs::recursive_directory_iterator File(Folder, Failure), End;
       !Failure && File != End; File.increment(Failure)) {
    if (!is_contained({".ptx", ".cu", ".ll"},
                      sys::path::extension(File->path())))
      continue;
    auto Contents = MemoryBuffer::getFile(File->path());
    if (!Contents)
      return createFileError(File->path(), Contents.getError());
    StringRef Text = (*Contents)->getBuffer();
    if (AllRun || Text.contains("%{each-device") || Text.contains("%{device}"))
      collectMnemonics(Text, Mnemonics);
  }
  return Failure ? createFileError(Folder, Failure) : Error::success();
}

Expected<std::vector<std::string>>
conformance::findUncoveredForms(ArrayRef<Case> Cases, StringRef TestFolder,
                                StringRef GeneratedFolder) {
  StringSet<> Executed;
  if (Error E = collectExecuted(TestFolder, /*AllRun=*/false, Executed))
    return E;
  if (!GeneratedFolder.empty())
    if (Error E = collectExecuted(GeneratedFolder, /*AllRun=*/true, Executed))
      return E;
  DenseSet<const ptx::Form *> HasCase;
  for (const Case &C : Cases)
    HasCase.insert(&C.Op.form());

  std::vector<std::string> Uncovered;
  for (const ptx::Form *Form : ptx::allForms()) {
    if (HasCase.contains(Form))
      continue;
    std::string Example;
    bool Covered = false;
    ptx::forEachOperation(*Form, [&](const ptx::Operation &Op) {
      if (Op.support() != ptx::Support::Translated)
        return;
      Covered |= Executed.contains(Op.str());
      if (Example.empty())
        Example = Op.str();
    });
    if (!Example.empty() && !Covered)
      Uncovered.push_back(Example);
  }
  return Uncovered;
}
