//===- Literals.h - Finding the strings that printf is given ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_SERVICES_LITERALS_H
#define PTX2SPV_LIB_TRANSFORMS_SERVICES_LITERALS_H

#include "llvm/IR/Instruction.h"
#include <optional>
#include <string>

namespace ptx2spv {

/// The text at \p Address, an integer or a pointer, if it cannot change.
std::optional<std::string> findLiteral(llvm::Value *Address,
                                       const llvm::DataLayout &Layout);

/// The 64-bit value that was stored at \p Offset from \p Buffer on the way to
/// \p Before; null if that is not evident.
llvm::Value *findStored(llvm::Value *Buffer, int64_t Offset,
                        llvm::Instruction &Before);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_SERVICES_LITERALS_H
