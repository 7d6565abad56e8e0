//===- Allocations.h - Whether an address is in anything at all -*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_CHECKS_ALLOCATIONS_H
#define PTX2SPV_LIB_TRANSFORMS_CHECKS_ALLOCATIONS_H

#include "Variables.h"
#include "ptx2spv/Support/Options.h"
#include "llvm/ADT/MapVector.h"

namespace ptx2spv::checks {

/// Each pointer that a kernel is given, and the bytes that it leads to.
using ExtentMap = llvm::MapVector<llvm::Value *, llvm::Value *>;

/// The generic address that \p Pointer stands for, as an i64.
llvm::Value *genericAddress(llvm::IRBuilderBase &B, llvm::Value *Pointer);

/// The slow checks of one kernel, for addresses whose object is not known.
class Allocations {
public:
  Allocations(llvm::Function &Kernel, Variables &Named,
              const ExtentMap &Extents, const LoweringOptions &Options)
      : Kernel(Kernel), Named(Named), Extents(Extents), Options(Options) {}

  /// Whether the \p Bytes at \p Pointer, which are not 0, are in one
  /// allocation, in one shared variable or in the thread's frame.
  llvm::Value *hold(llvm::IRBuilderBase &B, llvm::Value *Pointer,
                    llvm::Value *Bytes);
  /// Whether \p Address is one that `malloc` has given, and is not freed.
  llvm::Value *haveBlockAt(llvm::IRBuilderBase &B, llvm::Value *Address);

private:
  llvm::Value *ask(llvm::IRBuilderBase &B, llvm::StringRef Question,
                   llvm::ArrayRef<llvm::Value *> Arguments);
  llvm::Value *createList();

  llvm::Function &Kernel;
  Variables &Named;
  const ExtentMap &Extents;
  const LoweringOptions &Options;
  llvm::Value *List = nullptr;
};

} // namespace ptx2spv::checks

#endif // PTX2SPV_LIB_TRANSFORMS_CHECKS_ALLOCATIONS_H
