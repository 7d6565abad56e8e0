//===- Product.cpp - The matrices of a product ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Product.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Transforms/Utils/SharedMemory.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::matrix;
using ptx::Mod;
using ptx::Opcode;

/// Single bits are taken a register at a time.
static Shape shapeOf(const ptx::Operation &Op) {
  Shape S = Shape::of(Op);
  S.K /= Op.has(Mod::Popc) ? 32 : 1;
  S.M /= Op.opcode() == Opcode::Wgmma ? 4 : 1;
  return S;
}

static bool isSparse(const ptx::Operation &Op) {
  return Op.hasAny(Mod::Sp, Mod::SpOrderedMetadata);
}

/// The types are those of D, A, B and C; wmma leaves out `.f16.f16`, and wgmma
/// that of C.
static ptx::Type typeOf(const ptx::Operation &Op, Role Name) {
  if (Op.types().size() == 2)
    return Name == Role::D   ? Op.type(0)
           : Name == Role::C ? Op.type(1)
                             : ptx::Type::F16;
  ptx::Type Type = Op.type(Name == Role::A                             ? 1
                           : Name == Role::B                           ? 2
                           : Name == Role::C && Op.types().size() != 3 ? 3
                                                                       : 0);
  return Type == ptx::Type::B1 ? ptx::Type::B32 : Type;
}

static bool isQuad(const ptx::Operation &Op) {
  return Op.has(Mod::M8n8k4) && typeOf(Op, Role::A) == ptx::Type::F16;
}

static int64_t literal(const PTXCall &Call, Role R) {
  return Call.has(R) ? cast<ConstantInt>(Call.operand(R))->getSExtValue() : 0;
}

Operand Operand::multiplicand(const PTXCall &Call, Role Name) {
  const ptx::Operation &Op = Call.Op;
  bool IsA = Name == Role::A;
  Pattern Order = IsA ? Pattern::A : Pattern::B;
  if (isQuad(Op)) {
    auto Layouts = to_vector(make_filter_range(
        Op.modifiers(), [](Mod M) { return M == Mod::Row || M == Mod::Col; }));
    bool RowMajor = Layouts[IsA ? 0 : 1] == Mod::Row;
    Order = IsA ? (RowMajor ? Pattern::QuadRowA : Pattern::QuadColumnA)
                : (RowMajor ? Pattern::QuadRowB : Pattern::QuadColumnB);
  }
  ptx::Type Type = typeOf(Op, Name);
  unsigned Bits =
      Op.hasAny(Mod::KindF8f6f4, Mod::KindMxf8f6f4) ? 8 : bitsOf(Type);
  auto [M, N, K] = shapeOf(Op);
  Operand Result(Name, Type, Order,
                 IsA ? Layout(Order, M, isSparse(Op) ? K / 2 : K, Bits)
                     : Layout(Order, K, N, Bits));
  Result.InShared = Op.opcode() == Opcode::Wgmma && Call.span(Name).Count == 1;
  Result.Transposed = literal(Call, IsA ? Role::TransposeA : Role::TransposeB);
  return Result;
}

/// How the device library is told of a place in a matrix.
Values Operand::locate(IRBuilderBase &B, Value *Descriptor, Position At) const {
  auto [Line, Along] = At;
  if ((Name == Role::B) != Transposed)
    std::swap(Line, Along);
  return {Descriptor, B.getInt1(Transposed), Line,
          B.CreateMul(Along, B.getInt32(bitsOf(Type) / 8))};
}

static Value *callPure(IRBuilderBase &B, StringRef Name, llvm::Type *Result,
                       ArrayRef<Value *> Arguments) {
  CallInst *Call = callDeviceLib(B, Name, Result, Arguments);
  Call->setDoesNotAccessMemory();
  Call->setDoesNotThrow();
  Call->addFnAttr(Attribute::WillReturn);
  return Call;
}

Value *Operand::partFrom(IRBuilderBase &B, Value *Descriptor,
                         Position At) const {
  return callPure(B, "matrix_part", B.getInt64Ty(), locate(B, Descriptor, At));
}

Value *Operand::address(IRBuilderBase &B, const LaneView &View,
                        Position At) const {
  if (!InShared)
    return B.CreateGEP(B.getIntNTy(Cells.elementBits()),
                       View.Fragments.at(Name), Cells.cell(B, At));
  Value *Origin = readSharedOrigin(B);
  Values Arguments = locate(B, View.Operands.at(Name).front(), At);
  Arguments.push_back(Origin);
  Value *Offset = callPure(B, "matrix_offset", B.getInt32Ty(), Arguments);
  return sharedPointer(B, B.CreateAdd(Origin, Offset));
}

Value *Operand::fetch(IRBuilderBase &B, const LaneView &View,
                      Position At) const {
  Value *Bits =
      InShared ? B.CreateLoad(B.getIntNTy(bitsOf(Type)), address(B, View, At))
               : Cells.fetch(B, View.Fragments.at(Name), At, View.Lane);
  // Four bits that have a byte to themselves are in its middle.
  if (Cells.elementBits() != bitsOf(Type))
    Bits = B.CreateLShr(Bits, 2);
  return widen(B, Type, Bits);
}

Product::Product(const PTXCall &Call)
    : Op(Call.Op), Sparse(isSparse(Op)), Size(shapeOf(Op)),
      Terms(Sparse ? Size.K / 2 : Size.K),
      MatrixA(Operand::multiplicand(Call, Role::A)),
      MatrixB(Operand::multiplicand(Call, Role::B)),
      MatrixC(accumulator(Role::C)), MatrixD(accumulator(Role::D)),
      Negated(literal(Call, Role::NegateA) != literal(Call, Role::NegateB)) {}

bool Product::isQuad() const { return ::isQuad(Op); }

Operand Product::accumulator(Role Name) const {
  ptx::Type Type = typeOf(Op, Name);
  Pattern Order = !isQuad()                ? Pattern::Accumulator
                  : Type == ptx::Type::F16 ? Pattern::QuadHalfAccumulator
                                           : Pattern::QuadFloatAccumulator;
  return {Name, Type, Order, Layout(Order, Size.M, Size.N, bitsOf(Type))};
}

Value *matrix::widen(IRBuilderBase &B, ptx::Type Type, Value *Bits) {
  llvm::Type *Float = Bits->getType()->getWithNewType(B.getFloatTy());
  switch (Type) {
  case ptx::Type::E3m2:
  case ptx::Type::E2m3:
  case ptx::Type::E2m1:
    return callPure(B, ("decode_" + spelling(Type)).str(), Float,
                    B.CreateZExt(Bits, B.getInt32Ty()));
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
  for (unsigned I : seq(MatrixD.Cells.elements())) {
    Value *Element =
        MatrixC.Order == MatrixD.Order
            ? widen(B, MatrixC.Type, unpackElement(B, MatrixC.Cells, Own, I))
            : MatrixC.fetch(B, View, MatrixD.Cells.position(B, View.Lane, I));
    if (View.Operands.contains(Role::AddD))
      Element = B.CreateSelect(View.Operands.at(Role::AddD).front(), Element,
                               Constant::getNullValue(Element->getType()));
    Elements.push_back(Element);
  }
  return Elements;
}

/// The metadata has a 2-bit index for each unit of A that is stored: two of
/// every four. A unit is a byte of the narrow types and 16 bits of the wide
/// ones, so it can be two elements, or half of one.
Value *Product::rowOfB(IRBuilderBase &B, const LaneView &View,
                       Position InA) const {
  if (!Sparse)
    return InA.Column;
  unsigned Bits = MatrixA.Cells.elementBits(), UnitBits = Bits >= 16 ? 16 : 8;
  unsigned Units = Terms * Bits / UnitBits;
  Layout Metadata(Bits >= 16 ? Pattern::WideMetadata : Pattern::NarrowMetadata,
                  Size.M, Units, 2);
  // Of each four lanes, the selector picks the one or two that have metadata.
  Value *Holder = B.CreateMul(View.Operands.at(Role::Selector).front(),
                              B.getInt32(Units / 8));

  Value *Bit = B.CreateMul(InA.Column, B.getInt32(Bits));
  Value *Stored = B.CreateLShr(Bit, Log2_32(UnitBits));
  Value *Unit = Metadata.fetch(B, View.Fragments.at(Role::Metadata),
                               {InA.Row, Stored}, Holder);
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

  // Elements of D share rows and columns, so each factor is fetched once.
  SmallDenseMap<Value *, std::pair<Value *, Value *>> FromA;
  SmallDenseMap<std::pair<Value *, Value *>, Value *> FromB;
  Values Next;
  for (auto [I, State] : enumerate(States)) {
    auto [Down, Across] = MatrixD.Cells.position(B, B.getInt32(0), I);
    auto &[X, Row] = FromA[Down];
    if (!X) {
      Position InA{B.CreateOr(Origin.Row, Down), Column};
      X = MatrixA.fetch(B, View, InA);
      if (Negated)
        X = B.CreateFNeg(X);
      Row = rowOfB(B, View, InA);
    }
    Value *&Y = FromB[{Row, Across}];
    if (!Y)
      Y = MatrixB.fetch(B, View, {Row, B.CreateOr(Origin.Column, Across)});
    State->addIncoming(Next.emplace_back(Take(I, X, Y, State)), Loop);
  }
  Value *NextTerm = B.CreateAdd(Term, B.getInt32(1));
  Term->addIncoming(NextTerm, Loop);
  B.CreateCondBr(B.CreateICmpEQ(NextTerm, B.getInt32(End)), Done, Loop);
  B.SetInsertPoint(Done);
  return Next;
}
