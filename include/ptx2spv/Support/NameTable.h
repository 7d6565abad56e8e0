//===- NameTable.h - Values that users choose by name -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_SUPPORT_NAMETABLE_H
#define PTX2SPV_SUPPORT_NAMETABLE_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Error.h"

namespace ptx2spv {

template <typename T> using Named = std::pair<llvm::StringLiteral, T>;

std::string namesIn(const auto &Table) {
  return llvm::join(llvm::to_vector(llvm::make_first_range(Table)), ", ");
}

/// \p What is the kind of thing that \p Table lists.
template <typename T, size_t N>
llvm::Expected<T> lookUp(const Named<T> (&Table)[N], llvm::StringRef What,
                         llvm::StringRef Name) {
  for (auto [Known, Value] : Table)
    if (Name == Known)
      return Value;
  return llvm::createStringError("unknown " + What + " '" + Name + "'; the " +
                                 What + "s are " + namesIn(Table));
}

} // namespace ptx2spv

#endif // PTX2SPV_SUPPORT_NAMETABLE_H
