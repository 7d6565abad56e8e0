//===- ModuleImporter.h - Symbols, imported as they are reached -*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_IMPORT_MODULEIMPORTER_H
#define PTX2SPV_LIB_IMPORT_MODULEIMPORTER_H

#include "ptx2spv/Import/Import.h"
#include "ptx2spv/Support/DiagnosticEngine.h"
#include "ptx2spv/Syntax/Parser.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/Module.h"
#include <deque>

namespace ptx2spv {

struct LayoutSymbol;

/// The NVPTX address space. Parameters have generic addresses.
unsigned addressSpaceOf(ptx::Space S);

/// Whether a parameter or result is a block of bytes, and not one value.
bool isAggregate(const ptx::Variable &V);

/// The type of a parameter's or result's value; an array for an aggregate.
llvm::Type *parameterType(llvm::LLVMContext &Context, const ptx::Variable &V);

llvm::FunctionType *signatureOf(llvm::LLVMContext &Context,
                                const ptx::Function &F);
llvm::AttributeList attributesOf(llvm::LLVMContext &Context,
                                 const ptx::Function &F);

class ModuleImporter {
public:
  /// Inline PTX has no \p Part: its symbols are its function's own.
  ModuleImporter(llvm::Module &M, DiagnosticEngine &Diags, Locations Wanted,
                 const ModulePart *Part = nullptr)
      : M(M), Diags(Diags), Wanted(Wanted), Part(Part) {}

  /// The function or variable, which is declared now and defined later.
  llvm::Constant *get(const ptx::Symbol &S);

  void importPart();
  /// Defines whatever has been asked for.
  void defineReached();

  /// Reports an error that names the kernel being imported.
  void refuse(llvm::SMLoc Loc, const llvm::Twine &Message);
  /// The same, for something without which the IR is still valid.
  void omit(llvm::SMLoc Loc, const llvm::Twine &Message);
  /// Whether nothing has been refused but by omit().
  bool canGoOn() const { return CanGoOn; }

private:
  void report(llvm::SMLoc Loc, const llvm::Twine &Message);
  llvm::Function *declare(const ptx::Function &F);
  llvm::GlobalVariable *declare(const ptx::Variable &V);
  void define(const ptx::Function &Source, llvm::Function &F);
  void define(const ptx::Variable &V, llvm::GlobalVariable &G);
  llvm::Constant *addressIn(const ptx::Variable &V, const ptx::Relocation &R);
  void name(llvm::GlobalValue &G, const ptx::Symbol &S, bool IsDefined);
  bool isDefinedHere(const ptx::Function &F) const;
  void describeVariables();

  llvm::Module &M;
  DiagnosticEngine &Diags;
  Locations Wanted;
  const ModulePart *Part;
  std::optional<llvm::DIBuilder> Debug;
  ptx::BodyReader Bodies;
  llvm::DenseMap<const ptx::Symbol *, llvm::GlobalObject *> Imported;
  std::deque<const ptx::Symbol *> Undefined;
  const ptx::Symbol *Defining = nullptr;
  const ptx::Function *Kernel = nullptr;
  /// Each with its symbol in the layout, or else with its function's.
  std::vector<std::pair<const LayoutSymbol *, llvm::GlobalVariable *>>
      Variables;
  unsigned NameSuffix = 0;
  bool CanGoOn = true;
};

} // namespace ptx2spv

#endif // PTX2SPV_LIB_IMPORT_MODULEIMPORTER_H
