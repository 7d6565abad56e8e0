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
#include "ptx2spv/Support/Checks.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include <deque>
#include <map>

using namespace llvm;
using namespace ptx2spv;

namespace {
/// What a `.loc` says.
struct Origin {
  StringRef File;
  unsigned Line, Column;
  const Origin *InlinedAt;
};

class Origins {
public:
  Origins(const ModulePart &Part, const SourceMgr &Sources);

  /// Null if no `.loc` holds at this place in the PTX.
  const Origin *find(StringRef File, unsigned Line, unsigned Column);

private:
  void add(const ptx::Function &F, const SourceMgr &Sources);

  std::deque<Origin> All;
  DenseMap<const ptx::Module *, DenseMap<uint64_t, StringRef>> FileNames;
  /// What holds from each line and column on.
  StringMap<std::map<std::pair<unsigned, unsigned>, const Origin *>> ByPlace;
};
} // namespace

Origins::Origins(const ModulePart &Part, const SourceMgr &Sources) {
  for (const LayoutSymbol *S : Part.members())
    if (const auto *F = dyn_cast_if_present<ptx::Function>(S->Source);
        F && F->HasBody)
      add(*F, Sources);
}

void Origins::add(const ptx::Function &F, const SourceMgr &Sources) {
  DenseMap<uint64_t, StringRef> &Names = FileNames[F.Parent];
  if (Names.empty())
    for (const ptx::SourceFile &File : F.Parent->Files)
      Names[File.Index] = File.Name;

  std::map<ptx::SourcePoint, const Origin *> Latest;
  auto Create = [&](ptx::SourcePoint P, const Origin *InlinedAt) {
    return Latest[P] = &All.emplace_back(
               Origin{Names.lookup(P.File), P.Line, P.Column, InlinedAt});
  };
  auto FindCall = [&](ptx::SourcePoint P) {
    return Latest.contains(P) ? Latest[P] : Create(P, nullptr);
  };
  unsigned Buffer = Sources.FindBufferContainingLoc(F.Loc);
  auto &InFile =
      ByPlace[Sources.getMemoryBuffer(Buffer)->getBufferIdentifier()];
  InFile[Sources.getLineAndColumn(F.Loc, Buffer)] = nullptr;
  for (const ptx::SourcePosition &P : F.SourcePositions) {
    const Origin *O = Create(P, P.InlinedAt ? FindCall(*P.InlinedAt) : nullptr);
    if (P.Position < F.Instructions.size())
      InFile[Sources.getLineAndColumn(F.Instructions[P.Position].Loc, Buffer)] =
          Names.contains(P.File) ? O : nullptr;
  }
}

const Origin *Origins::find(StringRef File, unsigned Line, unsigned Column) {
  const auto &InFile = ByPlace[File];
  auto Next = InFile.upper_bound({Line, Column});
  return Next == InFile.begin() ? nullptr : std::prev(Next)->second;
}

void ptx2spv::applySourcePositions(Module &M, const ModulePart &Part,
                                   const SourceMgr &Sources) {
  LLVMContext &Context = M.getContext();
  Origins Known(Part, Sources);
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (DILocation *Loc = I.getDebugLoc())
        if (const Origin *O = Known.find(Loc->getFilename(), Loc->getLine(),
                                         Loc->getColumn()))
          I.setDebugLoc(DILocation::get(
              Context, O->Line, O->Column,
              DILexicalBlock::get(Context, Loc->getScope(),
                                  DIFile::get(Context, O->File, ""), 0, 0),
              Loc->getInlinedAt()));
}

void ptx2spv::applySourcePositions(CheckInfo &Checks, const ModulePart &Part,
                                   const SourceMgr &Sources) {
  Origins Known(Part, Sources);
  for (CheckSite &Site : Checks.Sites) {
    if (Site.Lines.empty())
      continue;
    const auto &[File, Line, Column] = Site.Lines.front();
    std::vector<SourceLine> Lines;
    // Compilers give line 0 to what they have merged from several lines.
    for (const Origin *O = Known.find(File, Line, Column); O; O = O->InlinedAt)
      if (O->Line)
        Lines.push_back({O->File.str(), O->Line, O->Column});
    Site.IsInPTX = Lines.empty();
    if (!Site.IsInPTX)
      Site.Lines = std::move(Lines);
  }
}
