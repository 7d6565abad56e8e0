//===- Literals.cpp - Whether a string literal is really one --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A name such as `$str` only suggests a literal. To see that nothing writes to
// it, its address is followed through the registers and the frame of each
// function that names it, whatever the order of the instructions. The frame
// counts because `printf` takes the address of a `%s` there.
//
//===----------------------------------------------------------------------===//

#include "BodySummary.h"
#include "llvm/ADT/DenseMap.h"

using namespace llvm;

namespace ptx2spv::ptx {

bool Variable::looksLikeLiteral() const {
  // Those of nvcc, Clang and Triton.
  static constexpr StringLiteral Prefixes[] = {
      "$str",          "_$_str",        "__unnamed_",     "__PRETTY_FUNCTION__",
      "printfFormat_", "printfPrefix_", "assertMessage_", "assertFile_",
      "assertFunc_"};
  return Link == Linkage::Internal && !IsManaged && Relocations.empty() &&
         is_contained({Space::Global, Space::Const}, StateSpace) &&
         any_of(Prefixes,
                [&](StringRef Prefix) { return Name.starts_with(Prefix); });
}

namespace {
/// What a value may be an address in: a bit for the frame, and one for each
/// literal. Too many literals share their bits.
using Origins = uint64_t;
constexpr Origins Frame = 1;

class AddressFlow {
public:
  AddressFlow(const Function &F, ArrayRef<const Symbol *> Literals);

  static Origins bitOf(size_t Literal) { return Origins(2) << Literal % 63; }

  /// What may be written to, here or by code that gets its address.
  Origins Escaped = 0;

private:
  void add(Origins &To, Origins More) {
    Changed |= (More & ~To) != 0;
    To |= More;
  }
  Origins read(const Operand &O);
  void write(const Operand &O, Origins Value);
  void access(const Operand &Address, const Operand &Data, bool IsLoad);
  void call(const Instruction &I);
  void visit(const Instruction &I);

  const Function &F;
  DenseMap<const Symbol *, Origins> Bits;
  std::vector<Origins> InRegisters;
  DenseMap<const Symbol *, Origins> InParameters;
  Origins InFrame = 0;
  bool Changed = true;
};
} // namespace

static bool isIn(const Operand &O, Space S) {
  const auto *V = dyn_cast_if_present<Variable>(O.Target);
  return V && V->StateSpace == S;
}

Origins AddressFlow::read(const Operand &O) {
  if (O.OperandKind == Operand::Kind::Register)
    return InRegisters[O.Index];
  if (isIn(O, Space::Param)) {
    // With its address taken, it is part of the frame.
    add(InFrame, InParameters[O.Target]);
    add(InParameters[O.Target], InFrame);
    return Frame;
  }
  if (O.Target)
    return isIn(O, Space::Local) ? Frame : Bits.lookup(O.Target);
  Origins All = 0;
  for (const Operand &Element : O.Elements)
    All |= read(Element);
  return All;
}

void AddressFlow::write(const Operand &O, Origins Value) {
  if (O.OperandKind == Operand::Kind::Register && O.IsDestination &&
      F.Registers[O.Index].ElementType != Type::Pred)
    add(InRegisters[O.Index], Value);
  for (const Operand &Element : O.Elements)
    write(Element, Value);
}

void AddressFlow::access(const Operand &Address, const Operand &Data,
                         bool IsLoad) {
  Origins *Contents = nullptr;
  Origins Stored = IsLoad ? 0 : read(Data);
  if (!Address.Elements.empty() && isIn(Address.Elements[0], Space::Param)) {
    Contents = &InParameters[Address.Elements[0].Target];
  } else {
    Origins Place = read(Address);
    if (!IsLoad)
      Escaped |= Place & ~Frame;
    if (Place & Frame)
      Contents = &InFrame;
  }
  if (!IsLoad)
    add(Contents ? *Contents : Escaped, Stored);
  else if (Contents)
    write(Data, *Contents);
}

void AddressFlow::call(const Instruction &I) {
  const Symbol *Callee = I.Operands[1].Target;
  if (Callee && Callee->Link == Linkage::Extern &&
      is_contained({"vprintf", "__assertfail", "__assert_fail"}, Callee->Name))
    return;
  for (const Operand &Argument : I.Operands[2].Elements)
    Escaped |= isIn(Argument, Space::Param) ? InParameters[Argument.Target]
                                            : read(Argument);
}

void AddressFlow::visit(const Instruction &I) {
  Opcode Code = I.Op.opcode();
  if (Code == Opcode::Call)
    return call(I);
  if (Code == Opcode::Ld || Code == Opcode::Ldu)
    return access(I.Operands[1], I.Operands[0], /*IsLoad=*/true);
  if (Code == Opcode::St)
    return access(I.Operands[0], I.Operands[1], /*IsLoad=*/false);

  Origins Sources = 0;
  bool Accesses = false;
  for (const Operand &O : I.Operands) {
    Sources |= O.IsDestination ? 0 : read(O);
    Accesses |= O.OperandKind == Operand::Kind::Address &&
                Code != Opcode::Mov && Code != Opcode::Cvta;
  }
  if (Accesses)
    Escaped |= Sources;
  else if (Sources)
    for (const Operand &O : I.Operands)
      write(O, Sources);
}

AddressFlow::AddressFlow(const Function &F, ArrayRef<const Symbol *> Literals)
    : F(F), InRegisters(F.Registers.size()) {
  for (auto [Index, Literal] : enumerate(Literals))
    Bits[Literal] = bitOf(Index);
  // Each round follows an address around one more loop.
  constexpr unsigned MaxRounds = 16;
  for (unsigned Round = 0; Changed && Round != MaxRounds; ++Round) {
    Changed = false;
    for (const Instruction &I : F.Instructions)
      visit(I);
  }
  for (const Variable *Result : F.Results)
    Escaped |= Result->StateSpace == Space::Reg
                   ? InRegisters[Result->RegisterIndex]
                   : InParameters[Result];
  if (Escaped & Frame)
    Escaped |= InFrame;
  if (Changed)
    Escaped = ~Origins(0);
}

void BodySummary::addLiterals(const Function &F) {
  SmallVector<const Symbol *> Literals;
  copy_if(F.Mentions, std::back_inserter(Literals), [](const Symbol *S) {
    const auto *V = dyn_cast<Variable>(S);
    return V && V->looksLikeLiteral();
  });
  if (Literals.empty())
    return;
  AddressFlow Flow(F, Literals);
  for (auto [Index, Literal] : enumerate(Literals))
    if (Flow.Escaped & AddressFlow::bitOf(Index))
      Escapes.insert(Literal);
}

} // namespace ptx2spv::ptx
