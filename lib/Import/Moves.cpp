//===- Moves.cpp - mov, with packing and unpacking ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FunctionImporter.h"

using namespace llvm;
using namespace ptx2spv;

void FunctionImporter::importMov(const ptx::Instruction &I) {
  const ptx::Operand &To = I.Operands[0];
  const ptx::Operand &From = I.Operands[1];
  unsigned Sources = countValues(From);
  unsigned Destinations = countValues(To);
  unsigned Bits = bitsOf(I.Op.type());

  // A copy keeps the type that the value has, and so needs no cast.
  if (Sources == 1 && Destinations == 1 &&
      From.OperandKind == ptx::Operand::Kind::Register && !From.Value &&
      !From.Negated)
    return write(To, Registers.read(slotOf(From, 0), typeOf(From)));

  SmallVector<Value *, 4> Parts;
  readAll(From, Parts);
  Type *Whole = B.getIntNTy(Bits);
  if (Sources > Destinations) {
    unsigned PartBits = Bits / Sources;
    Value *Packed = nullptr;
    for (auto [Index, Part] : enumerate(Parts)) {
      Value *Wide =
          B.CreateZExt(reinterpret(B, Part, B.getIntNTy(PartBits)), Whole);
      Packed = Index ? B.CreateOr(Packed, B.CreateShl(Wide, Index * PartBits))
                     : Wide;
    }
    return write(To, Packed);
  }
  if (Sources < Destinations) {
    unsigned PartBits = Bits / Destinations;
    Value *Packed = reinterpret(B, Parts.pop_back_val(), Whole);
    for (unsigned Index : seq(Destinations)) {
      const ptx::Operand &Part = To.Elements.empty() ? To : To.Elements[Index];
      if (Part.OperandKind == ptx::Operand::Kind::Sink)
        continue;
      Value *Low = Index ? B.CreateLShr(Packed, Index * PartBits) : Packed;
      write(Part, B.CreateTrunc(Low, B.getIntNTy(PartBits)),
            To.Elements.empty() ? Index : 0);
    }
    return;
  }
  Arguments Unwritten = Parts;
  writeAll(To, Unwritten);
}
