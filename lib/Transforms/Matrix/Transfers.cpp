//===- Transfers.cpp - Loading, storing and transposing matrices ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A lane knows from its layout which elements are its own, and accesses only
// those. For wmma their addresses follow from the operands. For ldmatrix and
// stmatrix each row's address is in another lane, so addresses are posted.
//
//===----------------------------------------------------------------------===//

#include "Collective.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Transforms/Utils/SharedMemory.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::matrix;
using ptx::Mod;

Value *matrix::packRegister(IRBuilderBase &B, ArrayRef<Value *> Elements) {
  if (Elements.size() == 1)
    return Elements.front();
  Value *Register = B.CreateZExt(Elements.front(), B.getInt32Ty());
  for (size_t I = 1; I != Elements.size(); ++I)
    Register = B.CreateOr(Register,
                          B.CreateShl(B.CreateZExt(Elements[I], B.getInt32Ty()),
                                      I * 32 / Elements.size()));
  return Register;
}

Value *matrix::unpackElement(IRBuilderBase &B, const Layout &L,
                             ArrayRef<Value *> Registers, unsigned Index) {
  unsigned Bits = L.elementBits();
  Value *Register = B.CreateBitCast(Registers[Index / L.elementsPerRegister()],
                                    B.getIntNTy(std::max(Bits, 32U)));
  if (unsigned Shift = Index % L.elementsPerRegister() * Bits)
    Register = B.CreateLShr(Register, Shift);
  return B.CreateTrunc(Register, B.getIntNTy(Bits));
}

namespace {

/// A matrix in memory, as one lane accesses it.
struct Storage {
  const Layout &L;
  /// Whether the elements of a register are neighbours in memory.
  bool Contiguous;
  /// Where an element is, by its position from the lane's first. Those are
  /// constants, so that the device sees few different addresses.
  function_ref<Value *(Position)> AddressOf;

  Values load(IRBuilderBase &B) const;
  void store(IRBuilderBase &B, ArrayRef<Value *> Registers) const;
};

} // namespace

Values Storage::load(IRBuilderBase &B) const {
  unsigned Packed = L.elementsPerRegister();
  unsigned Step = Contiguous ? Packed : 1;
  Values Registers;
  for (unsigned First = 0; First != L.elements(); First += Packed) {
    Values Parts;
    for (unsigned I = First; I != First + Packed; I += Step)
      Parts.push_back(B.CreateLoad(B.getIntNTy(Step * L.elementBits()),
                                   AddressOf(L.position(B, B.getInt32(0), I))));
    Registers.push_back(packRegister(B, Parts));
  }
  return Registers;
}

void Storage::store(IRBuilderBase &B, ArrayRef<Value *> Registers) const {
  unsigned Step = Contiguous ? L.elementsPerRegister() : 1;
  for (unsigned I = 0; I != L.elements(); I += Step) {
    Value *Part =
        Contiguous ? Registers[I / Step] : unpackElement(B, L, Registers, I);
    B.CreateStore(Part, AddressOf(L.position(B, B.getInt32(0), I)));
  }
}

static Collective describeWmma(const PTXCall &Call) {
  const ptx::Operation &Op = Call.Op;
  auto [M, N, K] = Shape::of(Op);
  bool IsA = Op.has(Mod::A), IsB = Op.has(Mod::B);
  bool IsStore = Op.has(Mod::Store), RowMajor = Op.has(Mod::Row);
  unsigned Rows = IsB ? K : M, Columns = IsA ? K : N;
  Layout L(IsA   ? Pattern::A
           : IsB ? Pattern::B
                 : Pattern::Accumulator,
           Rows, Columns, bitsOf(Op.type()));

  auto Compute = [=](IRBuilderBase &B, const LaneView &View) -> Values {
    Value *Stride = View.Operands.contains(Role::Stride)
                        ? View.Operands.at(Role::Stride).front()
                        : B.getInt32(RowMajor ? Columns : Rows);
    Stride = B.CreateZExt(Stride, B.getInt64Ty());
    auto Advance = [&](Value *From, Position At) {
      Value *Major = B.CreateZExt(At.Row, Stride->getType());
      Value *Minor = B.CreateZExt(At.Column, Stride->getType());
      if (!RowMajor)
        std::swap(Major, Minor);
      Value *Index = B.CreateAdd(B.CreateMul(Major, Stride), Minor);
      unsigned Bits = L.elementBits();
      if (Bits < 8)
        Index = B.CreateLShr(Index, Log2_32(8 / Bits));
      return B.CreateGEP(B.getIntNTy(std::max(Bits, 8U)), From, Index);
    };
    Value *First = Advance(View.Operands.at(Role::Address).front(),
                           L.position(B, View.Lane, 0));
    auto AddressOf = [&](Position At) { return Advance(First, At); };
    Storage Matrix{L, /*Contiguous=*/RowMajor != IsB, AddressOf};
    if (IsStore) {
      Matrix.store(B, View.Operands.at(Role::B));
      return {};
    }
    return Matrix.load(B);
  };
  // An `.f16` fragment always has eight registers, and repeats to fill them.
  return {.Memory =
              IsStore ? Collective::Access::Write : Collective::Access::Read,
          .Results = IsStore ? 0 : L.registers(),
          .Compute = Compute};
}

/// Up to four 8x8 matrices, taken as one above the other. Lane N gives the
/// address of row N.
static Collective describeRows(const PTXCall &Call) {
  bool IsStore = Call.Op.opcode() == ptx::Opcode::Stmatrix;
  bool Transposed = Call.Op.has(Mod::Trans);
  unsigned Count = Call.span(IsStore ? Role::B : Role::D).Count;
  Layout L(Pattern::A, 8 * Count, 8, 16);

  auto Compute = [=](IRBuilderBase &B, const LaneView &View) -> Values {
    auto Transpose = [&](Position At) -> Position {
      if (!Transposed)
        return At;
      return {B.CreateOr(B.CreateAnd(At.Row, ~7U), At.Column),
              B.CreateAnd(At.Row, 7)};
    };
    Type *Word = B.getInt32Ty(), *Half = B.getInt16Ty();
    Position First = Transpose(L.position(B, View.Lane, 0));
    Value *Rows =
        B.CreateGEP(Word, View.Fragments.at(Role::Address), First.Row);
    auto AddressOf = [&](Position At) {
      At = Transpose(At);
      Value *Start = B.CreateLoad(Word, B.CreateGEP(Word, Rows, At.Row));
      return B.CreateGEP(Half, sharedPointer(B, Start), First.Column);
    };
    Storage Matrix{L, /*Contiguous=*/!Transposed, AddressOf};
    if (!IsStore)
      return Matrix.load(B);
    Matrix.store(B, View.Operands.at(Role::B));
    return {};
  };
  return {.Posted = {{Role::Address}},
          .Memory =
              IsStore ? Collective::Access::Write : Collective::Access::Read,
          .Results = IsStore ? 0 : Count,
          .Compute = Compute};
}

/// Matrices whose rows are 16 elements in 16 bytes. Each element gets a byte of
/// a register, even if in memory it has fewer bits and the row is padded.
static Collective describeByteRows(const PTXCall &Call) {
  const ptx::Operation &Op = Call.Op;
  bool IsStore = Op.opcode() == ptx::Opcode::Stmatrix;
  bool Transposed = Op.has(Mod::Trans);
  unsigned Count = Call.span(IsStore ? Role::B : Role::D).Count;
  unsigned Bits = Op.has(Mod::B4x16P64) ? 4 : Op.has(Mod::B6x16P32) ? 6 : 8;
  Pattern Order = IsStore ? Pattern::Accumulator : Pattern::A;
  Layout L = Transposed ? Layout(Order, 16, 8 * Count, 8)
                        : Layout(Order, 8 * Count, 16, 8);

  auto Compute = [=](IRBuilderBase &B, const LaneView &View) {
    Type *Word = B.getInt32Ty(), *Byte = B.getInt8Ty();
    Values Elements, Registers;
    for (unsigned I : seq(L.elements())) {
      auto [Row, Column] = L.position(B, View.Lane, I);
      if (Transposed)
        std::swap(Row, Column);
      Value *Start = B.CreateLoad(
          Word, B.CreateGEP(Word, View.Fragments.at(Role::Address), Row));
      Value *Bit = B.CreateMul(Column, B.getInt32(Bits));
      Value *At = B.CreatePtrAdd(sharedPointer(B, Start), B.CreateLShr(Bit, 3));
      if (IsStore) {
        B.CreateStore(unpackElement(B, L, View.Operands.at(Role::B), I), At);
        continue;
      }
      Value *Element = B.CreateZExt(B.CreateLoad(Byte, At), Word);
      if (Bits == 6) {
        Value *Next = B.CreateLoad(Byte, B.CreateConstGEP1_32(Byte, At, 1));
        Element = B.CreateOr(Element, B.CreateShl(B.CreateZExt(Next, Word), 8));
      }
      Elements.push_back(B.CreateAnd(B.CreateLShr(Element, B.CreateAnd(Bit, 7)),
                                     maskTrailingOnes<uint32_t>(Bits)));
      if (Elements.size() == L.elementsPerRegister())
        Registers.push_back(packRegister(B, std::exchange(Elements, {})));
    }
    return Registers;
  };
  return {.Posted = {{Role::Address}},
          .Memory =
              IsStore ? Collective::Access::Write : Collective::Access::Read,
          .Results = IsStore ? 0 : Count,
          .Compute = Compute};
}

static Values transpose(IRBuilderBase &B, const LaneView &View) {
  Layout L(Pattern::A, 8, 8, 16);
  Values Elements;
  for (unsigned I : seq(L.elements())) {
    auto [Row, Column] = L.position(B, View.Lane, I);
    Elements.push_back(
        L.fetch(B, View.Fragments.at(Role::A), {Column, Row}, View.Lane));
  }
  return {packRegister(B, Elements)};
}

Collective matrix::describeTransfer(const PTXCall &Call) {
  switch (Call.Op.opcode()) {
  case ptx::Opcode::Wmma:
    return describeWmma(Call);
  case ptx::Opcode::Movmatrix:
    return {.Posted = {{Role::A}}, .Results = 1, .Compute = transpose};
  default:
    return Call.Op.has(Mod::M8n8) ? describeRows(Call) : describeByteRows(Call);
  }
}
