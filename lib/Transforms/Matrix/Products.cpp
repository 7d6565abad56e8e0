//===- Products.cpp - mma, mma.sp and wmma.mma ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The lanes post A and B, and each computes the elements of D that it holds:
//
//   for k in 0..K:  for each own (row, column):  sum += A[row, k] * B[k,
//   column]
//
// A sparse A is a dense matrix of half the columns, and its metadata says which
// row of B each of those meets.
//
// The manual leaves the order and the rounding of the sum open. Here it starts
// from C, takes k upwards, and is fused and in at least single precision.
//
//===----------------------------------------------------------------------===//

#include "Collective.h"
#include "ptx2spv/Import/PTXCall.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::matrix;
using ptx::Mod;
using ptx::Opcode;

namespace {

struct Operand {
  ptx::Type Type;
  Pattern Order;
  Layout Cells;

  Operand(ptx::Type Type, Pattern Order, unsigned Rows, unsigned Columns)
      : Type(Type), Order(Order), Cells(Order, Rows, Columns, bitsOf(Type)) {}
};

class Product {
public:
  explicit Product(const ptx::Operation &Op);

  SmallVector<Collective::Fragment, 4> posted() const;
  Values operator()(IRBuilderBase &B, const LaneView &View) const;

private:
  bool isQuad() const;
  ptx::Type typeOf(unsigned Index) const;
  Operand multiplicand(bool IsA) const;
  Operand accumulator(unsigned TypeIndex) const;

  Values readC(IRBuilderBase &B, const LaneView &View) const;
  Value *rowOfB(IRBuilderBase &B, const LaneView &View, Position InA) const;
  Values addTerms(IRBuilderBase &B, const LaneView &View, Position Origin,
                  Value *K, ArrayRef<PHINode *> Sums) const;
  Value *multiplyAdd(IRBuilderBase &B, Value *X, Value *Y, Value *Sum) const;
  Values sumRange(IRBuilderBase &B, const LaneView &View, unsigned Begin,
                  unsigned End, ArrayRef<Value *> Starts) const;
  Values integerResults(IRBuilderBase &B, const LaneView &View) const;
  Values floatResults(IRBuilderBase &B, const LaneView &View) const;

  ptx::Operation Op;
  bool Sparse;
  Shape Size;
  /// The columns of A as it is stored.
  unsigned Terms;
  Operand MatrixA, MatrixB, MatrixC, MatrixD;
};

} // namespace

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

/// A and B; then the metadata, or a C whose elements are not where D's are.
SmallVector<Collective::Fragment, 4> Product::posted() const {
  SmallVector<Collective::Fragment, 4> Posted{
      {Role::A, MatrixA.Cells.registers()},
      {Role::B, MatrixB.Cells.registers()}};
  if (Sparse)
    Posted.push_back({Role::Metadata});
  else if (MatrixC.Order != MatrixD.Order)
    Posted.push_back({Role::C, MatrixC.Cells.registers()});
  return Posted;
}

/// Makes the \p Bits of an element an i32, a float or a double.
static Value *widen(IRBuilderBase &B, ptx::Type Type, Value *Bits) {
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
    return B.CreateBitCast(B.CreateShl(B.CreateZExt(Bits, B.getInt32Ty()), 16),
                           B.getFloatTy());
  case ptx::Type::Tf32:
    // The low 13 bits are not part of the number.
    return B.CreateBitCast(B.CreateAnd(Bits, 0xffffe000), B.getFloatTy());
  case ptx::Type::F32:
  case ptx::Type::F64:
    return B.CreateBitCast(Bits, valueType(B.getContext(), Type));
  case ptx::Type::S4:
    return B.CreateAShr(B.CreateShl(Bits, 28), 28);
  default:
    return B.CreateIntCast(Bits, B.getInt32Ty(), isSigned(Type));
  }
}

/// The elements of C at the places of this lane's elements of D.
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

Value *Product::multiplyAdd(IRBuilderBase &B, Value *X, Value *Y,
                            Value *Sum) const {
  if (Op.has(Mod::Popc)) {
    Value *Bits = Op.has(Mod::Xor) ? B.CreateXor(X, Y) : B.CreateAnd(X, Y);
    return B.CreateAdd(Sum, B.CreateUnaryIntrinsic(Intrinsic::ctpop, Bits));
  }
  if (Sum->getType()->isIntegerTy())
    return B.CreateAdd(Sum, B.CreateMul(X, Y));
  for (Mod Rounding : {Mod::Rz, Mod::Rm, Mod::Rp})
    if (Op.has(Rounding))
      return emitPTX(B, {Opcode::Fma, {Rounding, ptx::Type::F64}}, {X, Y, Sum});
  return B.CreateIntrinsic(Intrinsic::fma, Sum->getType(), {X, Y, Sum});
}

/// One round of the loop. Elements of D share rows and columns, so each element
/// of A and B is fetched once.
Values Product::addTerms(IRBuilderBase &B, const LaneView &View,
                         Position Origin, Value *K,
                         ArrayRef<PHINode *> Sums) const {
  auto Fetch = [&](const Operand &O, Value *Fragments, Position At) {
    return widen(B, O.Type, O.Cells.fetch(B, Fragments, At, View.Lane));
  };
  SmallDenseMap<Value *, std::pair<Value *, Value *>> FromA;
  SmallDenseMap<std::pair<Value *, Value *>, Value *> FromB;
  Values Next;
  for (auto [I, Sum] : enumerate(Sums)) {
    auto [Down, Across] = MatrixD.Cells.position(B, B.getInt32(0), I);
    auto &[X, Row] = FromA[Down];
    if (!X) {
      Position InA{B.CreateOr(Origin.Row, Down), K};
      X = Fetch(MatrixA, View.Fragments[0], InA);
      Row = rowOfB(B, View, InA);
    }
    Value *&Y = FromB[{Row, Across}];
    if (!Y)
      Y = Fetch(MatrixB, View.Fragments[1],
                {Row, B.CreateOr(Origin.Column, Across)});
    Next.push_back(multiplyAdd(B, X, Y, Sum));
  }
  return Next;
}

/// Adds to \p Starts the terms from \p Begin up to \p End, in a loop.
Values Product::sumRange(IRBuilderBase &B, const LaneView &View, unsigned Begin,
                         unsigned End, ArrayRef<Value *> Starts) const {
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
  PHINode *K = StartAt(B.getInt32(Begin));
  SmallVector<PHINode *> Sums(map_range(Starts, StartAt));
  Values Elements = addTerms(B, View, Origin, K, Sums);
  for (auto [Sum, Next] : zip_equal(Sums, Elements))
    Sum->addIncoming(Next, Loop);
  Value *NextK = B.CreateAdd(K, B.getInt32(1));
  K->addIncoming(NextK, Loop);
  B.CreateCondBr(B.CreateICmpEQ(NextK, B.getInt32(End)), Done, Loop);
  B.SetInsertPoint(Done);
  return Elements;
}

/// Products alone cannot overflow. With `.satfinite`, the GPU clamps the total
/// after each block of them.
Values Product::integerResults(IRBuilderBase &B, const LaneView &View) const {
  bool Clamps = Op.has(Mod::Satfinite);
  unsigned Block =
      Clamps && Op.has(Mod::M16n8k32) && !Sparse && bitsOf(MatrixA.Type) == 8
          ? Terms / 2
          : Terms;
  Values Totals = readC(B, View), Zeros(Totals.size(), B.getInt32(0));
  for (unsigned K = 0; K < Terms; K += Block)
    for (auto [Total, Sum] :
         zip_equal(Totals, sumRange(B, View, K, K + Block, Zeros)))
      Total = Clamps ? B.CreateBinaryIntrinsic(Intrinsic::sadd_sat, Sum, Total)
                     : B.CreateAdd(Sum, Total);
  return Totals;
}

/// `.satfinite` makes an infinity the largest number, and a NaN +0.
static Value *makeFinite(IRBuilderBase &B, Value *Sum, bool IsHalf) {
  Type *Ty = Sum->getType();
  double Largest = IsHalf ? 0x1.ffcp15 : 0x1.fffffep127;
  Value *Clamped =
      B.CreateMinNum(B.CreateMaxNum(Sum, ConstantFP::get(Ty, -Largest)),
                     ConstantFP::get(Ty, Largest));
  return B.CreateSelect(B.CreateFCmpUNO(Sum, Sum), ConstantFP::getZero(Ty),
                        Clamped);
}

Values Product::floatResults(IRBuilderBase &B, const LaneView &View) const {
  bool IsHalf = MatrixD.Type == ptx::Type::F16;
  Values Sums = sumRange(B, View, 0, Terms, readC(B, View));
  for (Value *&Sum : Sums) {
    if (Op.has(Mod::Satfinite))
      Sum = makeFinite(B, Sum, IsHalf);
    if (IsHalf)
      Sum = emitPTX(B, {Opcode::Cvt, {Mod::Rn, ptx::Type::F16, ptx::Type::F32}},
                    Sum);
  }
  return Sums;
}

Values Product::operator()(IRBuilderBase &B, const LaneView &View) const {
  Values Elements =
      isFloat(MatrixD.Type) ? floatResults(B, View) : integerResults(B, View);
  Values Registers;
  unsigned Packed = MatrixD.Cells.elementsPerRegister();
  for (unsigned I : seq(MatrixD.Cells.registers()))
    Registers.push_back(
        packRegister(B, ArrayRef(Elements).slice(I * Packed, Packed)));
  return Registers;
}

Collective matrix::describeProduct(const PTXCall &Call) {
  Product P(Call.Op);
  return {P.posted(), Collective::Access::None, P};
}
