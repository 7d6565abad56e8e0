//===- Product.cpp - The matrices of a product ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Product.h"
#include "ptx2spv/Import/PTXCall.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::matrix;
using ptx::Mod;
using ptx::Opcode;

/// Single bits are taken a register at a time.
static Shape shapeOf(const ptx::Operation &Op) {
  Shape S = Shape::of(Op);
  S.K /= Op.has(Mod::Popc) ? 32 : 1;
  return S;
}

Product::Product(const ptx::Operation &Op)
    : Op(Op), Sparse(Op.hasAny(Mod::Sp, Mod::SpOrderedMetadata)),
      Size(shapeOf(Op)), Terms(Sparse ? Size.K / 2 : Size.K),
      MatrixA(multiplicand(true)), MatrixB(multiplicand(false)),
      MatrixC(accumulator(3)), MatrixD(accumulator(0)) {}

/// The types are those of D, A, B and C; wmma leaves out `.f16.f16`.
ptx::Type Product::typeOf(unsigned Index) const {
  bool IsMultiplicand = Index == 1 || Index == 2;
  if (Op.types().size() == 2)
    return IsMultiplicand ? ptx::Type::F16 : Op.type(Index != 0);
  return Op.type(Index) == ptx::Type::B1 ? ptx::Type::B32 : Op.type(Index);
}

bool Product::isQuad() const {
  return Op.has(Mod::M8n8k4) && typeOf(1) == ptx::Type::F16;
}

Operand Product::multiplicand(bool IsA) const {
  auto Layouts = to_vector(make_filter_range(
      Op.modifiers(), [](Mod M) { return M == Mod::Row || M == Mod::Col; }));
  bool RowMajor = Layouts[IsA ? 0 : 1] == Mod::Row;
  if (IsA) {
    Pattern Quad = RowMajor ? Pattern::QuadRowA : Pattern::QuadColumnA;
    return {typeOf(1), isQuad() ? Quad : Pattern::A, Size.M, Terms};
  }
  Pattern Quad = RowMajor ? Pattern::QuadRowB : Pattern::QuadColumnB;
  return {typeOf(2), isQuad() ? Quad : Pattern::B, Size.K, Size.N};
}

Operand Product::accumulator(unsigned TypeIndex) const {
  ptx::Type Type = typeOf(TypeIndex);
  Pattern Quad = Type == ptx::Type::F16 ? Pattern::QuadHalfAccumulator
                                        : Pattern::QuadFloatAccumulator;
  return {Type, isQuad() ? Quad : Pattern::Accumulator, Size.M, Size.N};
}

Value *matrix::widen(IRBuilderBase &B, ptx::Type Type, Value *Bits) {
  llvm::Type *Float = Bits->getType()->getWithNewType(B.getFloatTy());
  switch (Type) {
  case ptx::Type::E4m3:
  case ptx::Type::E5m2:
    Bits = emitPTX(
        B,
        {Opcode::Cvt,
         {Mod::Rn, ptx::Type::F16x2,
          Type == ptx::Type::E4m3 ? ptx::Type::E4m3x2 : ptx::Type::E5m2x2}},
        B.CreateZExt(Bits, B.getInt16Ty()));
    Bits = B.CreateTrunc(Bits, B.getInt16Ty());
    [[fallthrough]];
  case ptx::Type::F16:
    return emitPTX(B, {Opcode::Cvt, {ptx::Type::F32, ptx::Type::F16}}, Bits);
  case ptx::Type::Bf16:
    Bits = B.CreateZExt(Bits, Bits->getType()->getWithNewBitWidth(32));
    return B.CreateBitCast(B.CreateShl(Bits, 16), Float);
  case ptx::Type::Tf32:
    // The low 13 bits are not part of the number.
    return B.CreateBitCast(B.CreateAnd(Bits, 0xffffe000), Float);
  case ptx::Type::F32:
  case ptx::Type::F64:
    return B.CreateBitCast(Bits, valueType(B.getContext(), Type));
  case ptx::Type::S4:
    return B.CreateAShr(B.CreateShl(Bits, 28), 28);
  default:
    return B.CreateIntCast(Bits, B.getInt32Ty(), isSigned(Type));
  }
}

Value *matrix::roundToHalf(IRBuilderBase &B, Value *V) {
  return emitPTX(B, {Opcode::Cvt, {Mod::Rn, ptx::Type::F16, ptx::Type::F32}},
                 V);
}

Values Product::readC(IRBuilderBase &B, const LaneView &View) const {
  Values Own = View.Operands.lookup(Role::C);
  Values Elements;
  for (unsigned I : seq(MatrixD.Cells.elements()))
    Elements.push_back(
        widen(B, MatrixC.Type,
              MatrixC.Order == MatrixD.Order
                  ? unpackElement(B, MatrixC.Cells, Own, I)
                  : MatrixC.Cells.fetch(B, View.Fragments[2],
                                        MatrixD.Cells.position(B, View.Lane, I),
                                        View.Lane)));
  return Elements;
}

/// The metadata has a 2-bit index for each unit of A that is stored: two of
/// every four. A unit is a byte of the narrow types and 16 bits of the wide
/// ones, so it can be two elements, or half of one.
Value *Product::rowOfB(IRBuilderBase &B, const LaneView &View,
                       Position InA) const {
  if (!Sparse)
    return InA.Column;
  unsigned Bits = bitsOf(MatrixA.Type), UnitBits = Bits >= 16 ? 16 : 8;
  unsigned Units = Terms * Bits / UnitBits;
  Layout Metadata(Bits >= 16 ? Pattern::WideMetadata : Pattern::NarrowMetadata,
                  Size.M, Units, 2);
  // Of each four lanes, the selector picks the one or two that have metadata.
  Value *Holder = B.CreateMul(View.Operands.at(Role::Selector).front(),
                              B.getInt32(Units / 8));

  Value *Bit = B.CreateMul(InA.Column, B.getInt32(Bits));
  Value *Stored = B.CreateLShr(Bit, Log2_32(UnitBits));
  Value *Unit = Metadata.fetch(B, View.Fragments[2], {InA.Row, Stored}, Holder);
  Unit = B.CreateOr(Unit, B.CreateShl(B.CreateLShr(Stored, 1), 2));
  Bit = B.CreateAnd(Bit, UnitBits - 1);
  Bit = B.CreateOr(Bit, B.CreateShl(Unit, Log2_32(UnitBits)));
  return B.CreateLShr(Bit, Log2_32(Bits));
}

Values Product::foldTerms(IRBuilderBase &B, const LaneView &View,
                          unsigned Begin, unsigned End,
                          ArrayRef<Value *> Starts, Step Take,
                          function_ref<Value *(Value *)> ColumnOf) const {
  Position Origin = MatrixD.Cells.position(B, View.Lane, 0);
  BasicBlock *Entry = B.GetInsertBlock();
  BasicBlock *Loop =
      BasicBlock::Create(Entry->getContext(), "term", Entry->getParent());
  BasicBlock *Done =
      BasicBlock::Create(Entry->getContext(), "done", Entry->getParent());
  B.CreateBr(Loop);

  B.SetInsertPoint(Loop);
  auto StartAt = [&](Value *Start) {
    PHINode *Phi = B.CreatePHI(Start->getType(), 2);
    Phi->addIncoming(Start, Entry);
    return Phi;
  };
  PHINode *Term = StartAt(B.getInt32(Begin));
  SmallVector<PHINode *> States(map_range(Starts, StartAt));
  Value *Column = ColumnOf ? ColumnOf(Term) : Term;

  auto Fetch = [&](const Operand &O, Value *Fragments, Position At) {
    return widen(B, O.Type, O.Cells.fetch(B, Fragments, At, View.Lane));
  };
  // Elements of D share rows and columns, so each factor is fetched once.
  SmallDenseMap<Value *, std::pair<Value *, Value *>> FromA;
  SmallDenseMap<std::pair<Value *, Value *>, Value *> FromB;
  Values Next;
  for (auto [I, State] : enumerate(States)) {
    auto [Down, Across] = MatrixD.Cells.position(B, B.getInt32(0), I);
    auto &[X, Row] = FromA[Down];
    if (!X) {
      Position InA{B.CreateOr(Origin.Row, Down), Column};
      X = Fetch(MatrixA, View.Fragments[0], InA);
      Row = rowOfB(B, View, InA);
    }
    Value *&Y = FromB[{Row, Across}];
    if (!Y)
      Y = Fetch(MatrixB, View.Fragments[1],
                {Row, B.CreateOr(Origin.Column, Across)});
    State->addIncoming(Next.emplace_back(Take(I, X, Y, State)), Loop);
  }
  Value *NextTerm = B.CreateAdd(Term, B.getInt32(1));
  Term->addIncoming(NextTerm, Loop);
  B.CreateCondBr(B.CreateICmpEQ(NextTerm, B.getInt32(End)), Done, Loop);
  B.SetInsertPoint(Done);
  return Next;
}
