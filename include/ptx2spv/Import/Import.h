//===- Import.h - Checked PTX to NVPTX IR -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_IMPORT_IMPORT_H
#define PTX2SPV_IMPORT_IMPORT_H

#include "ptx2spv/Support/DiagnosticEngine.h"
#include "ptx2spv/Syntax/AST.h"
#include "llvm/IR/Module.h"
#include <memory>

namespace ptx2spv {

struct CheckInfo;

class ModulePart;

/// Which instructions get their place in the PTX as their debug location.
enum class Locations {
  /// All but branches and LLVM's own arithmetic, which no message ever names.
  ForMessages,
  All,
};

/// Imports a part of PTX modules that are linked. After reporting errors,
/// returns null or a module that is incomplete; see IR/Incomplete.h.
std::unique_ptr<llvm::Module>
importPTX(const ModulePart &Part, llvm::LLVMContext &Context,
          DiagnosticEngine &Diags, Locations Wanted = Locations::ForMessages);

/// Replaces each place in the PTX with the one that its `.loc` names, in \p M,
/// which was imported from \p Part.
void applySourcePositions(llvm::Module &M, const ModulePart &Part,
                          const llvm::SourceMgr &Sources);
/// The same for the lines of \p Checks, with the calls that each is inlined at.
void applySourcePositions(CheckInfo &Checks, const ModulePart &Part,
                          const llvm::SourceMgr &Sources);

} // namespace ptx2spv

#endif // PTX2SPV_IMPORT_IMPORT_H
