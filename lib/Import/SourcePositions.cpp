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
#include "ptx2spv/Layout/ModulePart.h"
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

static StringMap<OriginsByPlace> findOrigins(const ModulePart &Part,
                                             const SourceMgr &Sources,
                                             LLVMContext &Context) {
  StringMap<OriginsByPlace> Origins;
  DenseMap<const ptx::Module *, DenseMap<uint64_t, DIFile *>> FilesOf;
  for (const LayoutSymbol *S : Part.members()) {
    const auto *F = dyn_cast_if_present<ptx::Function>(S->Source);
    if (!F || !F->HasBody)
      continue;
    DenseMap<uint64_t, DIFile *> &Files = FilesOf[F->Parent];
    if (Files.empty())
      for (const ptx::SourceFile &File : F->Parent->Files)
        Files[File.Index] = DIFile::get(Context, File.Name, "");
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
  return Origins;
}

void ptx2spv::applySourcePositions(Module &M, const ModulePart &Part,
                                   const SourceMgr &Sources) {
  LLVMContext &Context = M.getContext();
  StringMap<OriginsByPlace> Origins = findOrigins(Part, Sources, Context);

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
