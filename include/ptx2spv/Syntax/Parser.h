//===- Parser.h - Text to checked PTX ---------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_SYNTAX_PARSER_H
#define PTX2SPV_SYNTAX_PARSER_H

#include "ptx2spv/Support/DiagnosticEngine.h"
#include "ptx2spv/Syntax/AST.h"
#include <memory>

namespace ptx2spv::ptx {

/// The newest `.version` that the instruction table covers: 9.4.
inline constexpr unsigned NewestVersion = 94;

/// An instruction takes about ten times as much memory as its text, so a large
/// module may drop each body once it is checked. It cannot be printed then.
enum class Bodies { Keep, Drop };

/// Parses and checks \p Source, which \p Diags keeps a copy of for the module
/// to point into. Returns null after reporting errors.
std::unique_ptr<Module> parse(llvm::MemoryBufferRef Source,
                              DiagnosticEngine &Diags,
                              Bodies Policy = Bodies::Keep);

/// Reads dropped bodies again. It leaves their modules alone, so each thread
/// may have one.
class BodyReader {
public:
  BodyReader();
  ~BodyReader();

  /// \p F with its body, which lives as long as this reader. Null only if
  /// the parser is at fault, since it has taken that body before.
  const Function *read(const Function &F);

private:
  struct State;
  std::unique_ptr<State> Reader;
};

/// Resolves each module's external, weak and common symbols among all of them.
/// Symbols that nothing defines stay as they are. False after an error.
bool link(llvm::ArrayRef<Module *> Modules, DiagnosticEngine &Diags);

/// Prints PTX that means the same, and that prints as itself.
void print(const Module &M, llvm::raw_ostream &OS);

} // namespace ptx2spv::ptx

#endif // PTX2SPV_SYNTAX_PARSER_H
