//===- Operands.cpp - Reading and writing operands ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FunctionImporter.h"
#include "ptx2spv/Import/RegisterRead.h"

using namespace llvm;
using namespace ptx2spv;
using Kind = ptx::Operand::Kind;

Type *FunctionImporter::typeOf(const ptx::Operand &O) {
  return exactType(F.getContext(), O.ValueType);
}

unsigned FunctionImporter::countValues(const ptx::Operand &O) const {
  if (O.OperandKind == Kind::Pair)
    return countValues(O.Elements[0]) + countValues(O.Elements[1]);
  if (O.OperandKind == Kind::Vector)
    return O.Elements.size();
  if (O.OperandKind == Kind::Sink)
    return std::max(O.Index, 1u);
  if (O.Component != ptx::Operand::Whole)
    return 1;
  if (O.OperandKind == Kind::Register)
    return Source.Registers[O.Index].VectorWidth;
  if (O.OperandKind == Kind::Special)
    return describe(SpecialRegister(O.Index)).VectorWidth;
  return 1;
}

unsigned FunctionImporter::slotOf(const ptx::Operand &O,
                                  unsigned Element) const {
  return FirstSlot[O.Index] +
         (O.Component == ptx::Operand::Whole ? Element : O.Component);
}

/// A float literal is rounded to the size of its use.
static Constant *floatLiteral(const ptx::Operand &O, Type *T) {
  APFloat Number = O.OperandKind == Kind::Float32
                       ? APFloat(APFloat::IEEEsingle(), APInt(32, O.Value))
                       : APFloat(APFloat::IEEEdouble(), APInt(64, O.Value));
  const fltSemantics *Format = &Number.getSemantics();
  if (O.ValueType == ptx::Type::Bf16)
    Format = &APFloat::BFloat();
  else if (T->getPrimitiveSizeInBits() == 16)
    Format = &APFloat::IEEEhalf();
  else if (T->getPrimitiveSizeInBits() == 32)
    Format = &APFloat::IEEEsingle();
  else if (T->isDoubleTy())
    Format = &APFloat::IEEEdouble();
  // Converting to the same format would quieten a signalling NaN.
  if (bool Inexact = false; Format != &Number.getSemantics())
    Number.convert(*Format, APFloat::rmNearestTiesToEven, &Inexact);
  return ConstantFP::get(T->getContext(), Number);
}

Value *FunctionImporter::read(const ptx::Operand &O, Type *T,
                              unsigned Element) {
  Value *V = nullptr;
  switch (O.OperandKind) {
  case Kind::Register:
    V = Registers.read(slotOf(O, Element), T);
    if (O.Value) {
      V = reinterpret(B, V, B.getIntNTy(Registers.bits(slotOf(O, Element))));
      V = B.CreateAdd(V, ConstantInt::get(V->getType(), O.Value));
    }
    break;
  case Kind::Special:
    locate();
    V = readSpecialRegister(
        B, {SpecialRegister(O.Index),
            RegisterRead::Axis(
                O.Component == ptx::Operand::Whole ? Element : O.Component)});
    break;
  case Kind::Integer:
    if (T->isIntegerTy(1))
      V = B.getInt1(O.Value);
    else
      V = ConstantInt::get(T->isIntegerTy() ? T : B.getInt64Ty(), O.Value);
    break;
  case Kind::Float32:
  case Kind::Float64:
    V = floatLiteral(O, T);
    break;
  case Kind::Symbol:
  case Kind::Address:
    locate();
    V = B.CreatePtrToInt(takeAddress(O), B.getInt64Ty());
    break;
  default:
    omit(O.Loc, "this operand", "labels and '_' as values");
    return Constant::getNullValue(T);
  }
  V = reinterpret(B, V, T);
  return O.Negated && T->isIntegerTy(1) ? B.CreateNot(V) : V;
}

void FunctionImporter::readAll(const ptx::Operand &O,
                               SmallVectorImpl<Value *> &Out) {
  if (O.IsTuple) {
    for (const ptx::Operand &Element : O.Elements)
      readAll(Element, Out);
    return;
  }
  bool HasElements = O.OperandKind == Kind::Vector;
  for (unsigned I : seq(countValues(O)))
    Out.push_back(HasElements ? read(O.Elements[I]) : read(O, typeOf(O), I));
}

void FunctionImporter::write(const ptx::Operand &O, Value *V,
                             unsigned Element) {
  if (O.OperandKind == Kind::Sink)
    return;
  unsigned Slot = slotOf(O, Element);
  unsigned Bits = Registers.bits(Slot);
  // A register that is wider than the instruction's type is filled by its sign.
  if (V->getType()->getPrimitiveSizeInBits() != Bits)
    V = reinterpret(B, V, B.getIntNTy(Bits), isSigned(O.ValueType));
  Registers.write(Slot, V);
}

void FunctionImporter::writeAll(const ptx::Operand &O, Arguments &Vs) {
  if (O.OperandKind == Kind::Pair) {
    for (const ptx::Operand &Half : O.Elements)
      writeAll(Half, Vs);
    return;
  }
  unsigned Count = countValues(O);
  for (unsigned I : seq(Count)) {
    const ptx::Operand &Part = O.Elements.empty() ? O : O.Elements[I];
    write(Part, reinterpret(B, Vs[I], typeOf(Part)),
          O.Elements.empty() ? I : 0);
  }
  Vs = Vs.drop_front(Count);
}
