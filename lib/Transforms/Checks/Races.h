//===- Races.h - Checks for races in shared memory --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_CHECKS_RACES_H
#define PTX2SPV_LIB_TRANSFORMS_CHECKS_RACES_H

#include "Demand.h"
#include "Sites.h"
#include "Variables.h"
#include <bitset>

namespace ptx2spv::checks {

/// The checks for races in one kernel. DeviceLib/Checks/Races.cpp makes them.
class Races {
public:
  /// It has to see the functions before anything is added to them.
  Races(const KernelFunctions &Own, Sites &Table, Variables &Named);

  // Call these three for each instruction, in this order. They leave \p B
  // anywhere.
  void prepare(llvm::IRBuilderBase &B, llvm::Instruction &I);
  void check(llvm::IRBuilderBase &B, Access A);
  void synchronize(llvm::IRBuilderBase &B, llvm::Instruction &I);

  /// Has the kernel clear its state first, and describes that in \p Info.
  void finish(CheckInfo &Info);

private:
  void findAtomicIdioms(llvm::Function &F);
  void watch(llvm::IRBuilderBase &B, const Access &A, uint32_t Site);
  llvm::Value *call(llvm::IRBuilderBase &B, const llvm::Twine &Routine,
                    llvm::ArrayRef<llvm::Value *> Arguments = {},
                    llvm::Type *Result = nullptr);
  void meet(llvm::IRBuilderBase &B, llvm::Instruction &I, llvm::StringRef Scope,
            llvm::ArrayRef<llvm::Value *> Arguments = {});
  void meetInWarp(llvm::IRBuilderBase &B, llvm::Instruction &I,
                  llvm::Value *Lanes);
  void meetAsWarp(llvm::IRBuilderBase &B);
  void passBarrier(llvm::IRBuilderBase &B, const PTXCall &Barrier);
  void useMBarrier(llvm::IRBuilderBase &B, const PTXCall &Call);
  void useAtomic(llvm::IRBuilderBase &B, const Access &A);
  llvm::Value *channelOf(llvm::IRBuilderBase &B, llvm::Value *Pointer,
                         llvm::Value *Phase);

  llvm::Function &Kernel;
  Sites &Table;
  Variables &Named;
  llvm::GlobalVariable *State;
  /// The barriers that are sometimes for only a part of the block.
  std::bitset<16> Counted;
  /// Plain accesses that are a part of an atomic update.
  llvm::DenseSet<llvm::Instruction *> AsAtomic;
  llvm::DenseMap<llvm::Instruction *, Demand> Demands;
  /// The most bytes that no access divides.
  llvm::Align CellSize = llvm::Align(4);
  /// The releases of words, which are of no use unless something acquires.
  llvm::SmallVector<llvm::Instruction *> Releases;
  bool Acquires = false;
};

} // namespace ptx2spv::checks

#endif // PTX2SPV_LIB_TRANSFORMS_CHECKS_RACES_H
