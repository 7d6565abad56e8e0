//===- Bits.cpp - Bit fields, permutations and dot products ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device.h"

using namespace ptx2spv::device;

template <typename T> constexpr uint32_t Width = sizeof(T) * 8;

/// The low \p Count bits set; all of them for any larger count.
template <typename T> static T lowMask(uint32_t Count) {
  return Count < Width<T> ? (T(1) << Count) - 1 : ~T(0);
}

/// A position or a length, of which only the 32-bit forms take the low byte.
template <typename T> static uint32_t fieldCount(uint32_t Count) {
  return Width<T> == 32 ? Count & 0xff : min(Count, Width<T>);
}

template <typename T>
static T extractField(T A, uint32_t Start, uint32_t Length, bool Signed) {
  Start = fieldCount<T>(Start);
  Length = fieldCount<T>(Length);
  bool Negative =
      Signed && Length != 0 && (A >> min(Start + Length - 1, Width<T> - 1) & 1);
  // A negative field is the complement of the same field of the complement.
  T Fill = Negative ? ~T(0) : 0;
  T Shifted = Start < Width<T> ? (A ^ Fill) >> Start : 0;
  return (Shifted & lowMask<T>(Length)) ^ Fill;
}

template <typename T>
static T insertField(T Field, T Into, uint32_t Start, uint32_t Length) {
  Start = fieldCount<T>(Start);
  if (Start >= Width<T>)
    return Into;
  T Mask = lowMask<T>(fieldCount<T>(Length)) << Start;
  return (Into & ~Mask) | (Field << Start & Mask);
}

#define BIT_FIELDS(T, Suffix)                                                  \
  DEVICE_FUNCTION(T, bfe_##Suffix)                                             \
  (T A, uint32_t Start, uint32_t Length, bool Signed) {                        \
    return extractField(A, Start, Length, Signed);                             \
  }                                                                            \
  DEVICE_FUNCTION(T, bfi_##Suffix)                                             \
  (T Field, T Into, uint32_t Start, uint32_t Length) {                         \
    return insertField(Field, Into, Start, Length);                            \
  }

BIT_FIELDS(uint32_t, b32)
BIT_FIELDS(uint64_t, b64)

/// The position of the Offset-th set bit of Mask, counted from Base.
DEVICE_FUNCTION(uint32_t, fns)(uint32_t Mask, uint32_t Base, int32_t Offset) {
  constexpr uint32_t NotFound = ~0U;
  if (Offset == 0)
    return Base < 32 && (Mask >> Base & 1) ? Base : NotFound;
  int32_t Step = Offset > 0 ? 1 : -1;
  for (uint32_t Position = Base; Position < 32; Position += Step) {
    if (Mask >> Position & 1)
      Offset -= Step;
    if (Offset == 0)
      return Position;
  }
  return NotFound;
}

DEVICE_FUNCTION(uint32_t, prmt)(uint32_t A, uint32_t B, uint32_t Selectors) {
  uint32_t Result = 0;
#pragma unroll
  for (int Index = 0; Index < 4; ++Index) {
    uint32_t Selector = Selectors >> 4 * Index;
    uint32_t Byte = (Selector & 4 ? B : A) >> 8 * (Selector & 3) & 0xff;
    Result |= (Selector & 8 ? (Byte >> 7) * 0xff : Byte) << 8 * Index;
  }
  return Result;
}

/// The sum of products of the \p Count elements of \p A with bytes of \p B.
template <int Count>
static uint32_t dotProduct(uint32_t A, uint32_t B, bool SignedA, bool SignedB) {
  auto Element = [](uint32_t Word, int Index, int Bits, bool Signed) {
    uint32_t Top = Word << (32 - Bits * (Index + 1));
    return Signed ? uint32_t(int32_t(Top) >> (32 - Bits)) : Top >> (32 - Bits);
  };
  uint32_t Sum = 0;
#pragma unroll
  for (int Index = 0; Index < Count; ++Index)
    Sum +=
        Element(A, Index, 32 / Count, SignedA) * Element(B, Index, 8, SignedB);
  return Sum;
}

DEVICE_FUNCTION(uint32_t, dp4)(uint32_t A, uint32_t B, bool SignedA,
                               bool SignedB) {
  return dotProduct<4>(A, B, SignedA, SignedB);
}

DEVICE_FUNCTION(uint32_t, dp2)(uint32_t A, uint32_t B, bool SignedA,
                               bool SignedB) {
  return dotProduct<2>(A, B, SignedA, SignedB);
}

/// One half of the carry-less product.
DEVICE_FUNCTION(uint64_t, clmul)(uint64_t A, uint64_t B, bool High) {
  uint64_t Product = 0;
  for (int Bit = 0; Bit < 64; ++Bit)
    if (A >> Bit & 1)
      Product ^= High ? B >> 1 >> (63 - Bit) : B << Bit;
  return Product;
}
