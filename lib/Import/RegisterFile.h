//===- RegisterFile.h - PTX registers as SSA values -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Most registers are written and read within one run of code that has a single
// entry, and there a register is just its latest value. Only one that is read
// before it is written in some run gets a stack slot, and those are promoted
// at the end.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_IMPORT_REGISTERFILE_H
#define PTX2SPV_LIB_IMPORT_REGISTERFILE_H

#include "llvm/IR/IRBuilder.h"
#include <vector>

namespace ptx2spv {

class RegisterFile {
public:
  RegisterFile(llvm::Function &F, llvm::IRBuilderBase &B) : F(F), B(B) {}

  /// Adds a register, and returns its number.
  unsigned add(unsigned Bits);
  unsigned bits(unsigned Register) const { return Slots[Register].Bits; }

  /// Starts a run at the builder's block, which may be entered from anywhere.
  void beginRun();

  /// The value, in whichever type of the register's width it has. A value that
  /// must be loaded gets the type \p Hint, if that is of the right width.
  llvm::Value *read(unsigned Register, llvm::Type *Hint);
  void write(unsigned Register, llvm::Value *V);

  /// Starts to note the writes that a guard may skip.
  void beginGuarded() { Guarded = true; }
  /// Joins each of them with the value before, through \p Join(New, Old).
  void endGuarded(
      llvm::function_ref<llvm::Value *(llvm::Value *, llvm::Value *)> Join);

  /// Memory in the entry block. It becomes SSA values too if its uses allow.
  llvm::AllocaInst *allocate(llvm::Type *T, llvm::Align Alignment);

  /// Stores the values that other runs read. Every block needs its terminator.
  void storeLiveValues();
  /// Then turns the stack slots into SSA values. False if that would take too
  /// many.
  bool promote();

private:
  struct Slot {
    unsigned Bits = 0;
    /// Latest is valid only during this run.
    unsigned Run = 0;
    llvm::Value *Latest = nullptr;
    llvm::AllocaInst *Home = nullptr;
    /// One more than the index of its last entry in Writes.
    unsigned LastWrite = 0;
  };
  /// A register's value at the end of a block.
  struct Write {
    unsigned Register;
    llvm::Value *Written;
    llvm::BasicBlock *Block;
  };

  llvm::Function &F;
  llvm::IRBuilderBase &B;
  std::vector<Slot> Slots;
  std::vector<Write> Writes;
  llvm::SmallVector<llvm::AllocaInst *> Allocas;
  llvm::BasicBlock *RunStart = nullptr;
  unsigned Run = 0;
  bool Guarded = false;
  llvm::SmallVector<std::pair<unsigned, llvm::Value *>> GuardedWrites;
};

} // namespace ptx2spv

#endif // PTX2SPV_LIB_IMPORT_REGISTERFILE_H
