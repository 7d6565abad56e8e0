//===- Types.h - The types that devices have --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TRANSFORMS_UTILS_TYPES_H
#define PTX2SPV_TRANSFORMS_UTILS_TYPES_H

#include "llvm/IR/DerivedTypes.h"

namespace ptx2spv {

/// An integer whose width is not 1, 8, 16, 32 or 64.
inline bool isOddInteger(llvm::Type *Ty) {
  if (!Ty->isIntegerTy())
    return false;
  unsigned Width = Ty->getIntegerBitWidth();
  return Width != 32 && Width != 64 && Width != 1 && Width != 16 && Width != 8;
}

/// The types that nearly all values have, and that no pass needs to look at.
inline bool isPlainType(llvm::Type *Ty) {
  if (Ty->isIntegerTy())
    return !isOddInteger(Ty);
  return Ty->isFloatTy() || Ty->isVoidTy() || Ty->isDoubleTy() ||
         Ty->isLabelTy() || Ty->isPointerTy();
}

/// A vector of a length that SPIR-V lacks, or of booleans, pointers or odd
/// integers.
inline bool isOddVector(llvm::Type *Ty) {
  auto *Vector = llvm::dyn_cast<llvm::FixedVectorType>(Ty);
  if (!Vector)
    return false;
  llvm::Type *Element = Vector->getElementType();
  return !llvm::is_contained({2U, 3U, 4U, 8U, 16U}, Vector->getNumElements()) ||
         Element->isIntegerTy(1) || Element->isPointerTy() ||
         isOddInteger(Element);
}

/// The Khronos translator gives a value of such a type two SPIR-V types.
inline bool isPointerArray(llvm::Type *Ty) {
  return Ty->isArrayTy() && Ty->getArrayElementType()->isPointerTy();
}

/// A SPIR-V instruction has fewer than 65,536 words.
inline constexpr uint64_t MaxPlainElements = 32768;

/// Whether \p Ty is a number that every device has, or an array of those that
/// one SPIR-V instruction can initialise.
inline bool isPlainData(llvm::Type *Ty) {
  for (; Ty->isArrayTy(); Ty = Ty->getArrayElementType())
    if (Ty->getArrayNumElements() == 0 ||
        Ty->getArrayNumElements() > MaxPlainElements)
      return false;
  return Ty->isFloatTy() ||
         (Ty->isIntegerTy() && !Ty->isIntegerTy(1) && !isOddInteger(Ty));
}

} // namespace ptx2spv

#endif // PTX2SPV_TRANSFORMS_UTILS_TYPES_H
