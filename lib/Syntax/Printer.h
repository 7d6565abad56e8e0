//===- Printer.h - A checked module as text ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_SYNTAX_PRINTER_H
#define PTX2SPV_LIB_SYNTAX_PRINTER_H

#include "ptx2spv/Syntax/AST.h"
#include "llvm/Support/raw_ostream.h"

namespace ptx2spv::ptx {

class Printer {
public:
  Printer(const Module &M, llvm::raw_ostream &OS) : M(M), OS(OS) {}
  void printModule();

private:
  void printText(llvm::StringRef Text, bool KeepLines = false);
  void printDeclaration(const Symbol &S);
  void printLinkage(const Symbol &S);
  void printVariable(const Variable &V);
  void printInitialList(const Variable &V, llvm::ArrayRef<uint64_t> Extents,
                        uint64_t &Offset);
  void printInitialValue(const Variable &V, uint64_t &Offset);
  void printRelocation(const Relocation &R);
  void printSignature(const Function &F);
  void printHeader(const Function &F);
  void printFunction(const Function &F);
  void printDirective(const Directive &D);
  void printLabel(const Label &L);
  void printInstruction(const Instruction &I);
  void printOperands(llvm::ArrayRef<Operand> Operands,
                     const char *Separator = ", ");
  void printOperand(const Operand &O);
  void printAddress(const Operand &O);
  void printOffset(int64_t Offset);
  void printFloat(uint64_t Bits, bool IsSingle);
  void indent() { OS.indent(2 * Depth); }

  const Module &M;
  llvm::raw_ostream &OS;
  const Function *Current = nullptr;
  unsigned Depth = 0;
  /// Those of the variable being printed that are still to come.
  llvm::ArrayRef<Relocation> Relocations;
};

} // namespace ptx2spv::ptx

#endif // PTX2SPV_LIB_SYNTAX_PRINTER_H
