//===- Literals.cpp - Whether a string literal is really one --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A name such as `$str` only suggests a literal. To see that nothing writes to
// it, its address is followed through each function that names it: in order
// within a basic block, and along any path between blocks.
//
// A compiler merges all locals into one array, so the frame is taken as a
// whole, with one exception. `printf` gets the address of a `%s` in the frame,
// and its arguments are an object of their own, which no other local's address
// leads to.
//
//===----------------------------------------------------------------------===//

#include "BodySummary.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Sequence.h"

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

struct Value {
  Origins From = 0;
  /// Set if it is certain to be the address of this local, plus Offset.
  const Symbol *Local = nullptr;
  uint64_t Offset = 0;

  bool operator==(const Value &) const = default;
  Value plus(uint64_t More) const {
    return {From, Local, Local ? Offset + More : 0};
  }
};

/// A `.param` variable, or else the index of a register.
using Holder = std::pair<const Symbol *, unsigned>;

class AddressFlow {
public:
  AddressFlow(const Function &F, ArrayRef<const Symbol *> Literals);

  static Origins bitOf(size_t Literal) { return Origins(2) << Literal % 63; }

  /// What may be written to, here or by code that gets its address.
  Origins Escaped = 0;

private:
  static constexpr uint64_t WordSize = 8;

  Origins release(const Value &V, uint64_t Size = 1);
  Value get(Holder H) const;
  void set(Holder H, Value V, bool Replaces);
  Value read(const Operand &O);
  Value readArgument(const Operand &O);
  void write(const Operand &O, const Value &V, bool Replaces);
  void load(const Instruction &I);
  void store(const Instruction &I);
  void keepStores(const Value &PrintfArguments = {});
  void call(const Instruction &I);
  std::optional<Value> copiedBy(const Instruction &I);
  void visit(const Instruction &I);
  void endBlock();

  const Function &F;
  DenseMap<const Symbol *, Origins> Bits;
  /// What this block has assigned, and what any block leaves behind.
  DenseMap<Holder, Value> InBlock, BetweenBlocks;
  DenseSet<const Symbol *> AddressedParameters;

  Origins InFrame = 0;
  /// The words of locals that are read, or whose addresses we lost track of.
  DenseSet<std::pair<const Symbol *, uint64_t>> Exposed;
  /// Stores to the frame that may yet turn out to be arguments of a `printf`.
  struct Store {
    Value Place;
    uint64_t Size;
    Origins Stored;
  };
  SmallVector<Store> Stores;
  bool Changed = true;
};
} // namespace

static const Variable *variableIn(const Operand &O, Space S) {
  const auto *V = dyn_cast_if_present<Variable>(O.Target);
  return V && V->StateSpace == S ? V : nullptr;
}

static const Variable *parameterAt(const Operand &Address) {
  return Address.Elements.empty()
             ? nullptr
             : variableIn(Address.Elements[0], Space::Param);
}

static uint64_t accessedBytes(const Instruction &I) {
  return divideCeil(bitsOf(I.Op.type()), 8) * std::max(I.Op.vectorWidth(), 1U);
}

/// For a use of \p V through which the \p Size bytes there may be read.
Origins AddressFlow::release(const Value &V, uint64_t Size) {
  if (V.Local)
    for (uint64_t Word : seq(divideCeil(V.Offset % WordSize + Size, WordSize)))
      Changed |= Exposed.insert({V.Local, V.Offset / WordSize + Word}).second;
  return V.From;
}

Value AddressFlow::get(Holder H) const {
  auto Assigned = InBlock.find(H);
  return Assigned != InBlock.end() ? Assigned->second : BetweenBlocks.lookup(H);
}

void AddressFlow::set(Holder H, Value V, bool Replaces) {
  if (AddressedParameters.contains(H.first)) {
    Escaped |= release(V);
    V = {};
  } else if (!Replaces) {
    V = {release(get(H)) | release(V)};
  }
  InBlock[H] = V;
}

Value AddressFlow::read(const Operand &O) {
  if (O.OperandKind == Operand::Kind::Register)
    return get({nullptr, O.Index}).plus(O.Value);
  if (variableIn(O, Space::Param))
    Changed |= AddressedParameters.insert(O.Target).second;
  if (const Variable *V = variableIn(O, Space::Local); V && V->InFunction)
    return {Frame, V, O.Value};
  if (O.Target)
    return {Bits.lookup(O.Target)};
  if (O.OperandKind == Operand::Kind::Address && O.Elements.size() == 1)
    return read(O.Elements[0]).plus(O.Value);
  Origins All = 0;
  for (const Operand &Element : O.Elements)
    All |= release(read(Element));
  return {All};
}

Value AddressFlow::readArgument(const Operand &O) {
  return variableIn(O, Space::Param) ? get({O.Target, 0}) : read(O);
}

void AddressFlow::write(const Operand &O, const Value &V, bool Replaces) {
  if (O.OperandKind == Operand::Kind::Register) {
    const Register &R = F.Registers[O.Index];
    if (R.ElementType != Type::Pred)
      set({nullptr, O.Index}, V, Replaces && R.VectorWidth == 1);
  } else if (variableIn(O, Space::Param)) {
    set({O.Target, 0}, V, Replaces);
  }
  for (const Operand &Element : O.Elements)
    write(Element, {release(V)}, Replaces);
}

void AddressFlow::load(const Instruction &I) {
  Origins Loaded = 0;
  if (const Variable *Parameter = parameterAt(I.Operands[1]))
    Loaded = release(get({Parameter, 0}));
  else if (release(read(I.Operands[1]), accessedBytes(I)) & Frame)
    Loaded = InFrame;
  write(I.Operands[0], {Loaded}, !I.Guard);
}

void AddressFlow::store(const Instruction &I) {
  Value Data = read(I.Operands[1]);
  uint64_t Size = accessedBytes(I);
  if (const Variable *Parameter = parameterAt(I.Operands[0]))
    return set({Parameter, 0}, Data, !I.Guard && Size == Parameter->Size);
  Value Place = read(I.Operands[0]);
  Origins Stored = release(Data);
  // A place that only may be in the frame may also be anywhere else.
  if (!Place.Local)
    Escaped |= (Place.From & ~Frame) | Stored;
  else if (Stored)
    Stores.push_back({Place, Size, Stored});
}

/// Adds the recent stores to the frame, but for those that only `printf` reads.
void AddressFlow::keepStores(const Value &PrintfArguments) {
  constexpr uint64_t MaxArgumentBytes = 32 * WordSize;
  uint64_t Start = PrintfArguments.Offset;
  for (const Store &S : Stores) {
    uint64_t Distance = S.Place.Offset - Start;
    bool IsOnlyPrinted =
        S.Place.Local == PrintfArguments.Local && Distance < MaxArgumentBytes &&
        none_of(
            seq(divideCeil(Start % WordSize + Distance + S.Size, WordSize)),
            [&](uint64_t Word) {
              return Exposed.contains({S.Place.Local, Start / WordSize + Word});
            });
    if (IsOnlyPrinted)
      continue;
    Changed |= (S.Stored & ~InFrame) != 0;
    InFrame |= S.Stored;
  }
  Stores.clear();
}

void AddressFlow::call(const Instruction &I) {
  const Symbol *Callee = I.Operands[1].Target;
  StringRef Service =
      Callee && Callee->Link == Linkage::Extern ? Callee->Name : "";
  ArrayRef<Operand> Arguments = I.Operands[2].Elements;
  if (Service == "vprintf" && Arguments.size() == 2)
    keepStores(readArgument(Arguments[1]));
  else if (Service != "__assertfail" && Service != "__assert_fail")
    for (const Operand &Argument : Arguments)
      Escaped |= release(readArgument(Argument));
  write(I.Operands[0], {}, !I.Guard);
}

/// The result of \p I, if that is its operand plus a constant.
std::optional<Value> AddressFlow::copiedBy(const Instruction &I) {
  Opcode Code = I.Op.opcode();
  if (Code == Opcode::Mov || Code == Opcode::Cvta)
    return read(I.Operands[1]);
  if ((Code != Opcode::Add && Code != Opcode::Or) ||
      I.Operands[2].OperandKind != Operand::Kind::Integer)
    return std::nullopt;
  Value V = read(I.Operands[1]);
  uint64_t Term = I.Operands[2].Value;
  // LLVM adds to an aligned address with `or`.
  if (Code == Opcode::Or && V.Local &&
      (Term >= cast<Variable>(V.Local)->Alignment || Term & V.Offset))
    return std::nullopt;
  return V.plus(Term);
}

void AddressFlow::visit(const Instruction &I) {
  Opcode Code = I.Op.opcode();
  if (Code == Opcode::Call)
    return call(I);
  if (Code == Opcode::Ld || Code == Opcode::Ldu)
    return load(I);
  if (Code == Opcode::St)
    return store(I);
  if (is_contained({Opcode::Bra, Opcode::Brx, Opcode::Ret}, Code))
    return endBlock();
  if (std::optional<Value> Copy = copiedBy(I))
    return write(I.Operands[0], *Copy, !I.Guard);

  Origins Sources = 0;
  bool Accesses = false;
  for (const Operand &O : I.Operands) {
    Sources |= O.IsDestination ? 0 : release(read(O));
    Accesses |= O.OperandKind == Operand::Kind::Address;
  }
  if (Accesses)
    Escaped |= std::exchange(Sources, 0);
  for (const Operand &O : I.Operands)
    if (O.IsDestination)
      write(O, {Sources}, !I.Guard);
}

void AddressFlow::endBlock() {
  keepStores();
  for (const auto &[H, V] : InBlock) {
    auto [Entry, IsNew] = BetweenBlocks.try_emplace(H, V);
    Value &Known = Entry->second;
    Value Either = Known == V ? V : Value{release(Known) | release(V)};
    Changed |= IsNew || Either != Known;
    Known = Either;
  }
  InBlock.clear();
}

static Holder holderOf(const Variable *Parameter) {
  return Parameter->StateSpace == Space::Reg
             ? Holder(nullptr, Parameter->RegisterIndex)
             : Holder(Parameter, 0);
}

AddressFlow::AddressFlow(const Function &F, ArrayRef<const Symbol *> Literals)
    : F(F) {
  for (auto [Index, Literal] : enumerate(Literals))
    Bits[Literal] = bitOf(Index);
  for (const Variable *Parameter : F.Parameters)
    BetweenBlocks.try_emplace(holderOf(Parameter));
  BitVector IsLabelled(F.Instructions.size() + 1);
  for (const Label &L : F.Labels)
    if (L.LabelKind == Label::Kind::Code)
      IsLabelled.set(L.Position);

  // Each round follows an address around one more loop.
  constexpr unsigned MaxRounds = 16;
  for (unsigned Round = 0; Changed && Round != MaxRounds; ++Round) {
    Changed = false;
    for (auto [Position, I] : enumerate(F.Instructions)) {
      if (IsLabelled[Position])
        endBlock();
      visit(I);
    }
    endBlock();
    for (const Variable *Result : F.Results)
      Escaped |= release(get(holderOf(Result)));
  }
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
