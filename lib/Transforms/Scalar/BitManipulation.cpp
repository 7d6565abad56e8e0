//===- BitManipulation.cpp - Bit fields, permutations and logic -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Positions and lengths are mostly constants. Those forms become plain shifts
// and masks, which the analyses of addresses and of uniformity see through.
//
//===----------------------------------------------------------------------===//

#include "ScalarBuilder.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "ptx2spv/Import/PTXCall.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::scalar;

/// A constant field that is not empty and lies within \p V, as start and width.
static std::optional<std::pair<unsigned, unsigned>>
constantField(Value *V, Value *Start, Value *Length) {
  auto *From = dyn_cast<ConstantInt>(Start),
       *Width = dyn_cast<ConstantInt>(Length);
  if (!From || !Width || Width->isZero() ||
      From->getZExtValue() + Width->getZExtValue() >
          V->getType()->getIntegerBitWidth())
    return std::nullopt;
  return std::pair(From->getZExtValue(), Width->getZExtValue());
}

static Value *extract(ScalarBuilder &B, Value *V, Value *Start, Value *Length) {
  bool Signed = isSigned(B.Op.type());
  if (auto Field = constantField(V, Start, Length))
    return B.extractField(V, Field->first, Field->second, Signed);
  return B.callTyped("bfe", {V, Start, Length, B.getInt1(Signed)});
}

static Value *insert(ScalarBuilder &B, Value *V, Value *Into, Value *Start,
                     Value *Length) {
  if (auto Field = constantField(V, Start, Length))
    return B.insertField(Into, V, Field->first, Field->second);
  return B.callTyped("bfi", {V, Into, Start, Length});
}

/// A count under `.wrap` or `.clamp`.
static Value *limitCount(ScalarBuilder &B, Role Count) {
  return B.Op.has(Mod::Wrap)
             ? B.CreateAnd(B.operand(Count), 31)
             : B.CreateBinaryIntrinsic(Intrinsic::umin, B.operand(Count),
                                       B.getInt32(32));
}

static Value *findBit(ScalarBuilder &B) {
  Value *V = B.operand(Role::A);
  unsigned Top = bitsOf(B.Op.type()) - 1;
  if (isSigned(B.Op.type()))
    V = B.CreateXor(V, B.CreateAShr(V, Top));
  Value *Zeros =
      B.CreateTrunc(B.CreateBinaryIntrinsic(Intrinsic::ctlz, V, B.getFalse()),
                    B.getInt32Ty());
  if (!B.Op.has(Mod::Shiftamt))
    return B.CreateSub(B.getInt32(Top), Zeros);
  return B.CreateSelect(B.CreateIsNull(V), B.getInt32(~0U), Zeros);
}

static Value *permute(ScalarBuilder &B) {
  // A mode is four sets of selectors, of which the operand chooses one.
  static constexpr std::pair<Mod, uint64_t> Modes[] = {
      {Mod::F4e, 0x6543'5432'4321'3210}, {Mod::B4e, 0x0123'7012'6701'5670},
      {Mod::Rc8, 0x3333'2222'1111'0000}, {Mod::Ecl, 0x3333'3222'3211'3210},
      {Mod::Ecr, 0x3210'2210'1110'0000}, {Mod::Rc16, 0x3232'1010'3232'1010}};
  Value *Selectors = B.operand(Role::C);
  for (auto [Mode, Sets] : Modes) {
    if (!B.Op.has(Mode))
      continue;
    Value *Shift =
        B.CreateZExt(B.CreateShl(B.CreateAnd(Selectors, 3), 4), B.getInt64Ty());
    Selectors =
        B.CreateTrunc(B.CreateLShr(B.getInt64(Sets), Shift), B.getInt32Ty());
  }
  return callDeviceLib(B, "prmt", B.getInt32Ty(),
                       {B.operand(Role::A), B.operand(Role::B), Selectors});
}

/// The function of \p Inputs with this truth table, by cases on the first.
static Value *expandTable(ScalarBuilder &B, unsigned Table,
                          ArrayRef<Value *> Inputs) {
  if (Inputs.empty())
    return B.getInt32(Table ? ~0U : 0);
  unsigned Half = 1U << (Inputs.size() - 1), Always = maxUIntN(Half);
  unsigned IfClear = Table & Always, IfSet = Table >> Half;
  Value *First = Inputs[0];
  auto Rest = [&](unsigned Part) {
    return expandTable(B, Part, Inputs.drop_front());
  };
  if (IfClear == IfSet)
    return Rest(IfSet);
  if (IfClear == 0)
    return IfSet == Always ? First : B.CreateAnd(First, Rest(IfSet));
  if (IfSet == Always)
    return B.CreateOr(First, Rest(IfClear));
  Value *Flipped = expandTable(B, (IfClear ^ IfSet) << Half, Inputs);
  return B.CreateXor(Flipped, Rest(IfClear));
}

static Values lookUp(ScalarBuilder &B) {
  auto *Table = cast<ConstantInt>(B.operand(Role::Table));
  Value *Result = expandTable(B, Table->getZExtValue() & 0xff, B.Sources);
  if (!B.Op.hasAny(Mod::And, Mod::Or))
    return {Result};
  Value *Flag =
      B.CreateBinOp(B.Op.has(Mod::And) ? Instruction::And : Instruction::Or,
                    B.CreateIsNotNull(Result), B.operand(Role::E));
  return {Result, Flag};
}

Values scalar::lowerBitManipulation(ScalarBuilder &B) {
  Value *Start = B.operand(Role::Start), *Length = B.operand(Role::Length);
  switch (B.Op.opcode()) {
  case Opcode::Bfe:
    return {extract(B, B.operand(Role::A), Start, Length)};
  case Opcode::Szext:
    return {
        extract(B, B.operand(Role::A), B.getInt32(0), limitCount(B, Role::B))};
  case Opcode::Bfi:
    return {insert(B, B.operand(Role::A), B.operand(Role::B), Start, Length)};
  case Opcode::Bmsk:
    Start = limitCount(B, Role::A);
    return {insert(B, B.getInt32(~0U), B.getInt32(0), Start,
                   limitCount(B, Role::B))};
  case Opcode::Bfind:
    return {findBit(B)};
  case Opcode::Fns:
    return {callDeviceLib(B, "fns", B.getInt32Ty(),
                          {B.operand(Role::Mask), B.operand(Role::Base),
                           B.operand(Role::Offset)})};
  case Opcode::Prmt:
    return {permute(B)};
  case Opcode::Lop3:
    return lookUp(B);
  default:
    return {};
  }
}
