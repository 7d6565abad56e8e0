//===- SourcePositions.cpp - From PTX lines to .loc lines -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Locations point into the PTX throughout the lowering, so that a refusal can
// show its line. Only the finished module is pointed at the original source.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Import/Import.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include <map>

using namespace llvm;
using namespace ptx2spv;

namespace {
/// What holds from a place in the PTX on. Without a file, the PTX's own lines.
struct Origin {
  DIFile *File = nullptr;
  unsigned Line = 0;
  unsigned Column = 0;
};
using OriginsByPlace = std::map<std::pair<unsigned, unsigned>, Origin>;
} // namespace

static void collect(const ptx::Module &Source, const SourceMgr &Sources,
                    LLVMContext &Context, StringMap<OriginsByPlace> &Origins) {
  DenseMap<uint64_t, DIFile *> Files;
  for (const ptx::SourceFile &File : Source.Files)
    Files[File.Index] = DIFile::get(Context, File.Name, "");

  for (const auto *S : Source.Symbols) {
    const auto *F = dyn_cast<ptx::Function>(S);
    if (!F || !F->HasBody)
      continue;
    unsigned Buffer = Sources.FindBufferContainingLoc(F->Loc);
    OriginsByPlace &InFile =
        Origins[Sources.getMemoryBuffer(Buffer)->getBufferIdentifier()];
    InFile[Sources.getLineAndColumn(F->Loc, Buffer)] = {};
    for (const ptx::SourcePosition &P : F->SourcePositions)
      if (P.Position < F->Instructions.size())
        InFile[Sources.getLineAndColumn(F->Instructions[P.Position].Loc,
                                        Buffer)] = {Files.lookup(P.File),
                                                    P.Line, P.Column};
  }
}

void ptx2spv::applySourcePositions(Module &M,
                                   ArrayRef<const ptx::Module *> Modules,
                                   const SourceMgr &Sources) {
  LLVMContext &Context = M.getContext();
  StringMap<OriginsByPlace> Origins;
  for (const ptx::Module *Source : Modules)
    collect(*Source, Sources, Context, Origins);

  for (Function &F : M)
    for (Instruction &I : instructions(F)) {
      DILocation *Loc = I.getDebugLoc();
      if (!Loc)
        continue;
      const OriginsByPlace &InFile = Origins[Loc->getFilename()];
      auto Next = InFile.upper_bound({Loc->getLine(), Loc->getColumn()});
      if (Next == InFile.begin())
        continue;
      if (const Origin &O = std::prev(Next)->second; O.File)
        I.setDebugLoc(DILocation::get(
            Context, O.Line, O.Column,
            DILexicalBlock::get(Context, Loc->getScope(), O.File, 0, 0),
            Loc->getInlinedAt()));
    }
}
