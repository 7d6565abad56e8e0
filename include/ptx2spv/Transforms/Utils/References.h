//===- References.h - Which symbols name which ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TRANSFORMS_UTILS_REFERENCES_H
#define PTX2SPV_TRANSFORMS_UTILS_REFERENCES_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"

namespace llvm {
class Constant;
class Module;
} // namespace llvm

namespace ptx2spv {

/// For each function and constant, the symbols and constants that it names.
class References {
public:
  explicit References(llvm::Module &M);

  /// Adds to \p Found all that its members lead to, in code or initialisers.
  void addReached(llvm::SetVector<llvm::Constant *> &Found) const;

private:
  llvm::DenseMap<llvm::Constant *, llvm::SmallVector<llvm::Constant *>> NamedBy;
};

/// Erases what no kernel, host or export reaches.
enum class Unreached { Functions, FunctionsAndVariables };
bool eraseUnreached(llvm::Module &M, bool KeepExports, Unreached What);

} // namespace ptx2spv

#endif // PTX2SPV_TRANSFORMS_UTILS_REFERENCES_H
