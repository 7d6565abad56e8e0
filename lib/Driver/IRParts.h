//===- IRParts.h - Copying a part out of a module of IR ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_DRIVER_IRPARTS_H
#define PTX2SPV_LIB_DRIVER_IRPARTS_H

#include "ptx2spv/Layout/ModulePart.h"
#include "llvm/IR/Module.h"
#include <mutex>

namespace ptx2spv {

/// Each part takes time for its own size, not for that of the module.
class IRParts {
public:
  /// \p Whole has been admitted and laid out.
  explicit IRParts(llvm::Module &Whole);

  /// Many threads may call this, each with its own \p Context.
  llvm::Expected<std::unique_ptr<llvm::Module>>
  copy(const ModulePart &Part, llvm::LLVMContext &Context) const;

private:
  std::string bitcodeOf(const ModulePart &Part) const;

  llvm::Module &Whole;
  mutable std::mutex UsingWhole;
  llvm::DenseMap<const llvm::GlobalObject *,
                 llvm::SmallVector<llvm::MDNode *, 1>>
      Annotations;
};

} // namespace ptx2spv

#endif // PTX2SPV_LIB_DRIVER_IRPARTS_H
