//===- Origins.h - The object that an address is computed from --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_CHECKS_ORIGINS_H
#define PTX2SPV_LIB_TRANSFORMS_CHECKS_ORIGINS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Function.h"

namespace ptx2spv::checks {

/// Whether a value depends on an unknown one of 64 bits, which may be an
/// address or the distance to another object.
enum class Reach {
  Near,
  /// Only on a multiple of one, as an index gives.
  Scaled,
  Anywhere
};

/// What a number or a pointer is made of.
struct Origin {
  /// A variable, or a kernel's pointer or struct, that it is an offset from.
  llvm::Value *Object = nullptr;
  /// It depends on objects in some other way, and then has no Object.
  bool IsMixed = false;
  Reach Goes = Reach::Near;

  bool operator==(const Origin &) const = default;
};

/// The origins of the values that a function has when this is made.
class Origins {
public:
  explicit Origins(llvm::Function &F);

  Origin of(llvm::Value *V) const;

private:
  /// Nothing for what is undefined, or has not been reached yet.
  std::optional<Origin> find(llvm::Value *V) const;
  std::optional<Origin> compute(llvm::User &U) const;
  std::optional<Origin> choose(llvm::User &U) const;

  llvm::DenseMap<llvm::Value *, Origin> Known;
};

} // namespace ptx2spv::checks

#endif // PTX2SPV_LIB_TRANSFORMS_CHECKS_ORIGINS_H
