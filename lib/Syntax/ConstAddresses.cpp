//===- ConstAddresses.cpp - Unknown .const addresses ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The lowering recognises a `.const` address of unknown origin by comparing it
// with every `.const` variable, so a kernel that has one needs them all. Most
// kernels only index a table, and should not pay for the others:
//
//   mov.u64 %a, table;  add.u64 %a, %a, %i;  ld.const.u32 %r, [%a];
//
//===----------------------------------------------------------------------===//

#include "BodySummary.h"
#include "llvm/ADT/BitVector.h"

using namespace llvm;

namespace ptx2spv::ptx {

namespace {
/// The registers that only ever hold a `.const` variable's address, whole, plus
/// some offset.
class PlainAddresses {
public:
  explicit PlainAddresses(const Function &F);

  bool contains(const Operand &O) const;

private:
  bool givesOne(const Instruction &I) const;
  bool remove(const Operand &Destination);

  BitVector Registers;
};
} // namespace

bool PlainAddresses::contains(const Operand &O) const {
  if (O.OperandKind == Operand::Kind::Address)
    return !O.Elements.empty() && contains(O.Elements[0]);
  if (O.OperandKind == Operand::Kind::Register)
    return Registers[O.Index];
  const auto *V = dyn_cast_if_present<Variable>(O.Target);
  return V && V->StateSpace == Space::Const;
}

bool PlainAddresses::givesOne(const Instruction &I) const {
  auto Has = [&](unsigned Index) { return contains(I.Operands[Index]); };
  switch (I.Op.opcode()) {
  case Opcode::Mov:
    return Has(1);
  case Opcode::Add:
    return Has(1) || Has(2);
  case Opcode::Mad:
    return Has(3);
  case Opcode::Selp:
    return Has(1) && Has(2);
  default:
    return false;
  }
}

bool PlainAddresses::remove(const Operand &O) {
  bool Changed = O.OperandKind == Operand::Kind::Register && O.IsDestination &&
                 Registers[O.Index];
  if (Changed)
    Registers.reset(O.Index);
  for (const Operand &Element : O.Elements)
    Changed |= remove(Element);
  return Changed;
}

PlainAddresses::PlainAddresses(const Function &F)
    : Registers(F.Registers.size()) {
  for (auto [Index, R] : enumerate(F.Registers))
    Registers[Index] = R.VectorWidth == 1 && bitsOf(R.ElementType) == 64;
  for (const Variable *Parameter : F.Parameters)
    if (Parameter->StateSpace == Space::Reg)
      Registers.reset(Parameter->RegisterIndex);

  // Each round follows the other values around one more loop.
  constexpr unsigned MaxRounds = 8;
  for (unsigned Round = 0; Round != MaxRounds; ++Round) {
    bool Changed = false;
    for (const Instruction &I : F.Instructions)
      if (!I.Operands.empty() && !givesOne(I))
        Changed |= remove(I.Operands[0]);
    if (!Changed)
      return;
  }
  Registers.reset();
}

bool usesConstAddress(const Function &F) {
  std::optional<PlainAddresses> Plain;
  for (const Instruction &I : F.Instructions) {
    Opcode Code = I.Op.opcode();
    if (Code == Opcode::Isspacep &&
        is_contained({Space::Const, Space::Global}, I.Op.space()))
      return true;
    if ((Code != Opcode::Ld && Code != Opcode::Cvta) ||
        I.Op.space() != Space::Const)
      continue;
    if (!Plain)
      Plain.emplace(F);
    if (!Plain->contains(I.Operands[1]))
      return true;
  }
  return false;
}

} // namespace ptx2spv::ptx
