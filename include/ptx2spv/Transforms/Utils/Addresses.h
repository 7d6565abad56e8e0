//===- Addresses.h - What is done with an address ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TRANSFORMS_UTILS_ADDRESSES_H
#define PTX2SPV_TRANSFORMS_UTILS_ADDRESSES_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/Instructions.h"

namespace ptx2spv {

/// What a load, a store or an atomic accesses; null for anything else.
llvm::Value *addressOf(llvm::Instruction &I);
/// The type of the value that such an instruction accesses.
llvm::Type *accessedType(const llvm::Instruction &I);

/// Whether \p U is an address that a load, store, atomic, memory intrinsic or
/// `printf` accesses. Those take a pointer to any space.
bool isAccessedAddress(const llvm::Use &U);

/// Whether the variable or by-value parameter \p Object may be written, other
/// than by the uses that are \p Ignored.
bool mayBeWritten(const llvm::Value &Object,
                  llvm::function_ref<bool(const llvm::Use &)> Ignored = {});

/// Splits an address into its origin and a constant, in whichever form and
/// space it is written.
std::pair<llvm::Value *, int64_t> splitAddress(llvm::Value *V,
                                               const llvm::DataLayout &Layout);

} // namespace ptx2spv

#endif // PTX2SPV_TRANSFORMS_UTILS_ADDRESSES_H
