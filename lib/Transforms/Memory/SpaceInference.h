//===- SpaceInference.h - The space that an address is in -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_MEMORY_SPACEINFERENCE_H
#define PTX2SPV_LIB_TRANSFORMS_MEMORY_SPACEINFERENCE_H

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/Value.h"

namespace ptx2spv {

/// An NVPTX address space for each value.
using SpaceMap = llvm::MapVector<llvm::Value *, unsigned>;

/// The space of a value that is not known to be an address in one space.
inline constexpr unsigned NoSpace = ~0U;

/// Extends \p Origins to the values whose inputs are all addresses in one
/// space, around loops too. \p IsInput says which operands an instruction takes
/// its address from. Global and generic addresses mix, and give generic ones.
/// An undefined input fits any space, and so does null where \p FitsNull says.
SpaceMap inferSpaces(SpaceMap Origins,
                     llvm::function_ref<bool(const llvm::Use &)> IsInput,
                     llvm::function_ref<bool(unsigned Space)> FitsNull);

/// Whether \p U is an operand that a phi, select or freeze may yield.
bool isChoice(const llvm::Use &U);

/// Whether an address in one of these spaces is the same number in the other.
bool haveSameAddresses(unsigned Space, unsigned Other);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_MEMORY_SPACEINFERENCE_H
