//===- Signatures.cpp - The operand lists of an operation -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Form.h"

using namespace llvm;

namespace ptx2spv::ptx {

using Kind = OperandShape::Kind;

static Type scale(Type T, int Power) {
  if (Power < 0)
    return bitType(bitsOf(T) >> -Power);
  return Power ? integerType(2 * bitsOf(T), isSigned(T)) : T;
}

/// The type of a register that holds part of a matrix of \p T.
static Type containerOf(Type T) {
  return T == Type::F32 || T == Type::F64 ? T : Type::B32;
}

static OperandShape fillIn(const OperandPattern &P, const Operation &Op) {
  OperandShape S = P.Shape;
  if (P.Index && S.ShapeKind == Kind::Address)
    S.AddressSpace = Op.space(*P.Index);
  else if (P.Index)
    S.ValueType = scale(Op.type(*P.Index), P.Scale);
  if (S.MayBeVariable && P.Index)
    S.AddressSpace = Op.space();

  if (const Length *L = P.ComputedLength) {
    S.Length = L->Compute(Op, S.ValueType);
    if (L->IsFragment)
      S.ValueType = containerOf(S.ValueType);
    if (L->IsScalarAlone && S.Length == 1) {
      S.ShapeKind = Kind::Value;
      S.MayBeSink = false;
    }
    // Only a store of 256 bits may have gaps.
    if (!S.IsDestination && S.Length * bitsOf(S.ValueType) != 256)
      S.MayBeSink = false;
  }
  return S;
}

/// Has \p IsThere decide on each optional operand, in order.
static Signature expand(ArrayRef<OperandPattern> Patterns, const Operation &Op,
                        const WordSet &Written, function_ref<bool()> IsThere) {
  Signature List;
  List.reserve(Patterns.size());
  for (const OperandPattern &P : Patterns) {
    if (!P.When.holds(Written) || (P.IsOptional && !IsThere()))
      continue;
    Signature Elements = expand(P.Elements, Op, Written, IsThere);
    if (P.Shape.ShapeKind == Kind::Pair && Elements.size() == 1)
      List.push_back(std::move(Elements.front()));
    else
      List.emplace_back(fillIn(P, Op)).Elements = std::move(Elements);
  }
  return List;
}

static unsigned countOptional(ArrayRef<OperandPattern> Patterns,
                              const WordSet &Written) {
  unsigned Count = 0;
  for (const OperandPattern &P : Patterns)
    if (P.When.holds(Written))
      Count += P.IsOptional + countOptional(P.Elements, Written);
  return Count;
}

Signature Operation::operands() const {
  unsigned Next = 0;
  return expand(Entry->Operands, *this, setOf(wordsOf(*this)),
                [&] { return Present >> Next++ & 1; });
}

SmallVector<Operation, 2> Operation::withEachOperandList() const {
  SmallVector<Operation, 2> All(
      1 << countOptional(Entry->Operands, setOf(wordsOf(*this))), *this);
  for (auto [Bits, Op] : enumerate(All))
    Op.Present = Bits;
  return All;
}

} // namespace ptx2spv::ptx
