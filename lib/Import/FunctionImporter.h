//===- FunctionImporter.h - A function's instructions -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Most instructions need no code here: the checker has said which operands are
// read and written and as what, so their values go to expand() or into a PTX
// call. The rest, which name labels, symbols or the carry flag, are members.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_IMPORT_FUNCTIONIMPORTER_H
#define PTX2SPV_LIB_IMPORT_FUNCTIONIMPORTER_H

#include "Expand.h"
#include "ModuleImporter.h"
#include "RegisterFile.h"

namespace ptx2spv {

class FunctionImporter {
public:
  FunctionImporter(ModuleImporter &Symbols, const ptx::Function &Source,
                   llvm::Function &F);

  /// Fills the empty function.
  void importBody(Locations Wanted);

  // Inline PTX is imported a statement at a time, into a function that exists.
  llvm::IRBuilderBase &builder() { return B; }
  RegisterFile &registers() { return Registers; }
  unsigned slotOf(unsigned Register) const { return FirstSlot[Register]; }
  /// Imports from \p Begin up to \p End, with the labels at both. The builder
  /// has no block afterwards if the end cannot be reached.
  void importRange(unsigned Begin, unsigned End);

private:
  // FunctionImporter.cpp
  /// Gives what follows the place of the statement being imported.
  void locate();
  void import(const ptx::Instruction &I);
  void importUnguarded(const ptx::Instruction &I);
  void importByTable(const ptx::Instruction &I, const ptx::Operation &Op);
  void importStoreWithGaps(const ptx::Instruction &I);
  bool checkSupported(const ptx::Instruction &I);
  /// Reports that \p What is valid, but that \p Feature are not supported. The
  /// caller leaves it out, and the import goes on.
  void omit(llvm::SMLoc Loc, const llvm::Twine &What,
            const llvm::Twine &Feature);

  // Operands.cpp
  llvm::Type *typeOf(const ptx::Operand &O);
  unsigned countValues(const ptx::Operand &O) const;
  llvm::Value *read(const ptx::Operand &O) { return read(O, typeOf(O)); }
  llvm::Value *read(const ptx::Operand &O, llvm::Type *T, unsigned Element = 0);
  void readAll(const ptx::Operand &O,
               llvm::SmallVectorImpl<llvm::Value *> &Out);
  void write(const ptx::Operand &O, llvm::Value *V, unsigned Element = 0);
  /// Writes the first of \p Vs to \p O, and drops them.
  void writeAll(const ptx::Operand &O, Arguments &Vs);
  unsigned slotOf(const ptx::Operand &O, unsigned Element) const;

  // Addresses.cpp
  /// A pointer to the symbol, in the address space where it lives.
  llvm::Value *storageOf(const ptx::Symbol &S, llvm::SMLoc Use);
  /// The pointer that `mov` gives for a Symbol or Address operand.
  llvm::Value *takeAddress(const ptx::Operand &O);
  llvm::Value *pointerTo(const ptx::Operand &Address, bool IsKernelParameter);
  /// An address in tensor memory is a lane and a column, so it stays an i32.
  llvm::Value *tensorAddress(const ptx::Operand &Address);
  llvm::Value *offset(llvm::Value *Pointer, const ptx::Operand &O);
  void importCvta(const ptx::Instruction &I);
  void importStack(const ptx::Instruction &I);

  // Moves.cpp
  void importMov(const ptx::Instruction &I);

  // Carry.cpp
  void importWithCarry(const ptx::Instruction &I);

  // ControlFlow.cpp
  void findBranchTargets();
  llvm::BasicBlock *addBlock();
  llvm::BasicBlock *blockOf(const ptx::Operand &Label);
  void importBranch(const ptx::Instruction &I);
  void importIndexedBranch(const ptx::Instruction &I);
  void importExit();

  // Calls.cpp
  void receiveParameters();
  llvm::Value *readResult(const ptx::Variable &V);
  bool importParameterAccess(const ptx::Instruction &I);
  void importCall(const ptx::Instruction &I);
  llvm::Value *passArgument(const ptx::Operand &O, const ptx::Variable &Formal);
  void takeResult(const ptx::Operand &O, llvm::Value *V);
  void importReturn(llvm::SMLoc Loc);

  ModuleImporter &Symbols;
  const ptx::Function &Source;
  llvm::Function &F;
  llvm::IRBuilder<> B;
  RegisterFile Registers;
  /// A vector register has a slot for each element.
  std::vector<unsigned> FirstSlot;
  unsigned CarryFlag = 0;
  /// The block that starts at each instruction, where a branch leads there.
  std::vector<llvm::BasicBlock *> BlockAt;
  /// The memory of `.local` and `.param` variables.
  llvm::DenseMap<const ptx::Symbol *, llvm::Value *> Storage;
  /// Inline PTX has no line: it keeps the location of its call.
  ptx::SourceLine Line;
  /// The statement being imported, until it has been located.
  llvm::SMLoc Unlocated;
  bool LocatesAll = true;
  /// The range being imported.
  unsigned RangeBegin = 0, RangeEnd = 0;
  /// Each unsupported feature is reported once a function.
  llvm::SmallVector<std::string, 0> Refused;
};

} // namespace ptx2spv

#endif // PTX2SPV_LIB_IMPORT_FUNCTIONIMPORTER_H
