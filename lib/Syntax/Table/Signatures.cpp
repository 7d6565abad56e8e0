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
  if (Power == 0)
    return T;
  if (isSigned(T))
    return T == Type::S16 ? Type::S32 : Type::S64;
  return T == Type::U16 ? Type::U32 : Type::U64;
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
  }
  return S;
}

static std::vector<Signature> expand(ArrayRef<OperandPattern> Patterns,
                                     const Operation &Op);

/// The shapes that \p P may have, apart from being absent.
static std::vector<OperandShape> alternatives(const OperandPattern &P,
                                              const Operation &Op) {
  if (P.Elements.empty())
    return {fillIn(P, Op)};
  std::vector<OperandShape> Shapes;
  for (Signature &Elements : expand(P.Elements, Op)) {
    if (P.Shape.ShapeKind == Kind::Pair && Elements.size() == 1)
      Shapes.push_back(std::move(Elements.front()));
    else
      Shapes.emplace_back(P.Shape).Elements = std::move(Elements);
  }
  return Shapes;
}

static std::vector<Signature> expand(ArrayRef<OperandPattern> Patterns,
                                     const Operation &Op) {
  WordSet Present = setOf(wordsOf(Op));
  std::vector<Signature> Lists(1);
  Lists.front().reserve(Patterns.size());
  for (const OperandPattern &P : Patterns) {
    if (!P.When.holds(Present))
      continue;
    if (P.Elements.empty() && !P.IsOptional) {
      for (Signature &List : Lists)
        List.push_back(fillIn(P, Op));
      continue;
    }
    std::vector<OperandShape> Shapes = alternatives(P, Op);
    std::vector<Signature> Longer;
    if (P.IsOptional)
      Longer = Lists;
    for (const OperandShape &S : Shapes)
      for (const Signature &List : Lists)
        Longer.emplace_back(List).push_back(S);
    Lists = std::move(Longer);
  }
  return Lists;
}

std::vector<Signature> signatures(const Operation &Op) {
  if (Op.opcode() == Opcode::Call)
    return {};
  return expand(Op.form().Operands, Op);
}

} // namespace ptx2spv::ptx
