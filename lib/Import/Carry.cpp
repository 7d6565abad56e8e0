//===- Carry.cpp - Extended-precision arithmetic --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The carry flag is one more predicate register. The GPU subtracts by adding
// the complement, so after a subtraction the flag says that nothing was
// borrowed.
//
//===----------------------------------------------------------------------===//

#include "FunctionImporter.h"

using namespace llvm;
using namespace ptx2spv;
using ptx::Opcode;

void FunctionImporter::importWithCarry(const ptx::Instruction &I) {
  Opcode Name = I.Op.opcode();
  Value *X = read(I.Operands[1]);
  Value *Y = read(I.Operands[2]);
  if (Name == Opcode::Mad || Name == Opcode::Madc) {
    X = multiply(B, I.Op, X, Y);
    Y = read(I.Operands[3]);
  }

  bool Subtracts = Name == Opcode::Sub || Name == Opcode::Subc;
  bool SetsFlag = I.Op.has(ptx::Mod::Cc);
  Value *Wrapped = nullptr;
  auto Accumulate = [&](Value *Term) {
    Value *Sum = Subtracts ? B.CreateSub(X, Term) : B.CreateAdd(X, Term);
    if (SetsFlag) {
      Value *Now = B.CreateICmpULT(Subtracts ? X : Sum, Term);
      Wrapped = Wrapped ? B.CreateOr(Wrapped, Now) : Now;
    }
    X = Sum;
  };
  auto NotIfBorrow = [&](Value *V) { return Subtracts ? B.CreateNot(V) : V; };

  Accumulate(Y);
  if (Name == Opcode::Addc || Name == Opcode::Subc || Name == Opcode::Madc)
    Accumulate(B.CreateZExt(
        NotIfBorrow(Registers.read(CarryFlag, B.getInt1Ty())), X->getType()));
  write(I.Operands[0], X);
  if (SetsFlag)
    Registers.write(CarryFlag, NotIfBorrow(Wrapped));
}
