//===- LineInfo.cpp - Line information, or none ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The Khronos translator writes most of LLVM's debug information in a form that
// spirv-val rejects. So we keep only each instruction's file, line and column,
// under new scopes of the few kinds that come out valid:
//
// - A function needs a declaration, and a type that lists nothing.
// - Another file needs a lexical block, not LLVM's lighter DILexicalBlockFile.
// - A change of scope is an instruction, which may not come before a phi or a
//   variable.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Passes.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

namespace {
struct Position {
  Instruction *I;
  DILocation *Old;
};
struct FunctionLines {
  Function *F;
  DIFile *File;
  unsigned Line;
  SmallVector<Position, 0> Positions;
};
} // namespace

static std::optional<FunctionLines> collectLines(Function &F) {
  FunctionLines Lines{&F, nullptr, 0, {}};
  if (DISubprogram *Old = F.getSubprogram()) {
    Lines.File = Old->getFile();
    Lines.Line = Old->getLine();
  }
  for (Instruction &I : instructions(F)) {
    DILocation *Old = I.getDebugLoc();
    if (Old && !Lines.File)
      Lines.File = Old->getFile();
    if (!isa<PHINode, AllocaInst>(I))
      Lines.Positions.push_back({&I, Old && Old->getFile() ? Old : nullptr});
  }
  if (!Lines.File || F.isDeclaration())
    return std::nullopt;
  return Lines;
}

static void attachLines(DIBuilder &Builder, const FunctionLines &Lines) {
  LLVMContext &Context = Lines.F->getContext();
  auto Describe = [&](DISubprogram::DISPFlags Flags,
                      DISubprogram *Declaration) {
    return Builder.createFunction(
        Lines.File, Lines.F->getName(), /*LinkageName=*/"", Lines.File,
        Lines.Line,
        Builder.createSubroutineType(Builder.getOrCreateTypeArray({})),
        Lines.Line, DINode::FlagZero, Flags, /*TParams=*/nullptr, Declaration);
  };
  DISubprogram *Scope = Describe(DISubprogram::SPFlagDefinition,
                                 Describe(DISubprogram::SPFlagZero, nullptr));
  Lines.F->setSubprogram(Scope);

  SmallDenseMap<DIFile *, DILocalScope *> ScopeOfFile = {{Lines.File, Scope}};
  // What we added belongs to the line before it.
  DILocation *Current = DILocation::get(Context, Lines.Line, 0, Scope);
  for (auto [I, Old] : Lines.Positions) {
    if (Old) {
      DILocalScope *&InFile = ScopeOfFile[Old->getFile()];
      if (!InFile)
        InFile = Builder.createLexicalBlock(Scope, Old->getFile(), 0, 0);
      Current =
          DILocation::get(Context, Old->getLine(), Old->getColumn(), InFile);
    }
    I->setDebugLoc(Current);
  }
}

bool LineInfoPass::lower(Module &M, ModuleAnalysisManager &) {
  SmallVector<FunctionLines, 0> Functions;
  if (Options.LineInfo)
    for (Function &F : M)
      if (std::optional<FunctionLines> Lines = collectLines(F))
        Functions.push_back(std::move(*Lines));
  bool Changed = StripDebugInfo(M);
  if (Functions.empty())
    return Changed;

  DIBuilder Builder(M);
  Builder.createCompileUnit(dwarf::DW_LANG_OpenCL, Functions[0].File, "ptx2spv",
                            /*isOptimized=*/true, /*Flags=*/"", /*RV=*/0,
                            /*SplitName=*/"", DICompileUnit::LineTablesOnly);
  for (const FunctionLines &Lines : Functions)
    attachLines(Builder, Lines);
  Builder.finalize();
  if (!M.getModuleFlag("Debug Info Version"))
    M.addModuleFlag(Module::Warning, "Debug Info Version",
                    DEBUG_METADATA_VERSION);
  return true;
}
