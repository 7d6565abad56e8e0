//===- Variables.h - The variables that a checked kernel reaches *- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_CHECKS_VARIABLES_H
#define PTX2SPV_LIB_TRANSFORMS_CHECKS_VARIABLES_H

#include "ptx2spv/Support/Checks.h"
#include "ptx2spv/Support/Dim3.h"
#include "ptx2spv/Transforms/Utils/SeparateKernels.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"

namespace ptx2spv::checks {

/// Whether the \p Bytes at \p Offset are among the first \p Size. The three are
/// unsigned and of one type. It is false for 0 bytes.
llvm::Value *fits(llvm::IRBuilderBase &B, llvm::Value *Offset,
                  llvm::Value *Bytes, llvm::Value *Size);
/// \p Bytes as an i32, or the most that there are if it is more.
llvm::Value *narrowBytes(llvm::IRBuilderBase &B, llvm::Value *Bytes);
/// The launch's dynamic shared memory, as an i32.
llvm::Value *readDynamicBytes(llvm::IRBuilderBase &B);

/// The shared ones are given *places*: they are counted one after another, with
/// the dynamic memory last, and without the scratch that later passes add.
class Variables {
public:
  explicit Variables(const KernelFunctions &Own);

  llvm::ArrayRef<llvm::GlobalVariable *> globals() const {
    return Globals.getArrayRef();
  }
  /// In the order of their places.
  llvm::ArrayRef<CheckedObject> shared() const { return Described; }
  /// Null unless all the shared memory is one variable.
  llvm::GlobalVariable *onlyShared() const {
    return Described.size() != 1 ? nullptr
           : Static.empty()      ? Dynamic
                                 : Static.front();
  }
  /// How many places there are in this launch.
  llvm::Value *countPlaces(llvm::IRBuilderBase &B) const;
  /// Whether a shared address may name another block.
  bool spansBlocks() const { return Cluster.volume() > 1; }

  /// The place of the \p Bytes at the 32-bit shared \p Address, in whichever
  /// block that names; or race::NoPlace unless they are in one variable.
  llvm::Value *findPlace(llvm::IRBuilderBase &B, llvm::Value *Address,
                         llvm::Value *Bytes);
  /// Whether \p Address is in the thread's own block.
  llvm::Value *isInOwnBlock(llvm::IRBuilderBase &B, llvm::Value *Address) const;

private:
  void addNamedBy(llvm::Value &V);
  llvm::Function *defineFinder(llvm::Module &M) const;

  Dim3 Cluster;
  llvm::SetVector<llvm::GlobalVariable *> Globals, Static;
  /// Any one of those that start the dynamic memory.
  llvm::GlobalVariable *Dynamic = nullptr;
  /// Whether it uses the memory that CUDA reserves for its own libraries.
  bool UsesReserved = false;
  std::vector<CheckedObject> Described;
  llvm::Function *Finder = nullptr;
};

} // namespace ptx2spv::checks

#endif // PTX2SPV_LIB_TRANSFORMS_CHECKS_VARIABLES_H
