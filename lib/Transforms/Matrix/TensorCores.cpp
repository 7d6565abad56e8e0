//===- TensorCores.cpp - Sums as one GPU rounds them ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A tensor core adds its terms in blocks. Each product is exact, and its
// exponent is the sum of its factors'. The products of a block and the
// accumulator are cut towards zero at a fixed distance below the largest
// exponent among them, and added exactly. That sum, cut to f32 or rounded to
// f16, is the accumulator of the next block.
//
// The sizes are those that Khattak and Mikaitis measured.
//
//===----------------------------------------------------------------------===//

#include "Product.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "ptx2spv/Import/PTXCall.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::matrix;

namespace {
struct Core {
  /// The terms of a block, if they have 16 bits.
  unsigned Block;
  /// The bits that a term keeps below the block's exponent.
  int Fraction;
  /// The least exponent of a block, for a result in f32 and in f16.
  int FloorOfF32, FloorOfF16;
  /// The significant bits of a result in f32.
  int Digits = 24;
};

class BlockSum {
public:
  BlockSum(IRBuilderBase &B, const LaneView &View, const Product &P, Core Unit)
      : B(B), View(View), P(P), Unit(Unit), TypeOfA(P.MatrixA.Type),
        TypeOfB(P.MatrixB.Type) {}

  Values fromC();
  Values asHalves();

private:
  Values addBlocks(Values Sums, ptx::Type TypeOfSums, unsigned Block);
  Values addBlock(ArrayRef<Value *> Sums, ptx::Type TypeOfSums, unsigned Begin,
                  unsigned End);
  Value *total(Value *Sum, Value *Top);
  Value *unitOf(Value *Top) {
    return B.CreateSub(Top, B.getInt32(Unit.Fraction));
  }

  IRBuilderBase &B;
  const LaneView &View;
  const Product &P;
  Core Unit;
  /// The formats in which the core takes the factors.
  ptx::Type TypeOfA, TypeOfB;
  function_ref<Value *(Value *)> ColumnOf;
};
} // namespace

static constexpr int NoFloor = -256;
static constexpr Core Volta = {4, 23, NoFloor, NoFloor};
static constexpr Core Ampere = {8, 24, -132, -20};
static constexpr Core AdaFP8 = {8, 13, -132, -20, /*Digits=*/14};
static constexpr Core Hopper = {16, 25, -133, -21};
static constexpr Core WarpgroupFP8 = {16, 13, -133, -21, /*Digits=*/14};

/// The exponent that the subnormal numbers of \p T count as having.
static int leastExponent(ptx::Type T) {
  switch (T) {
  case ptx::Type::E4m3:
    return -6;
  case ptx::Type::E5m2:
  case ptx::Type::F16:
    return -14;
  default:
    return -126;
  }
}

Value *BlockSum::total(Value *Sum, Value *Top) {
  bool IsHalf = P.MatrixD.Type == ptx::Type::F16;
  Value *Total = callDeviceLib(B, "tensor_total", B.getFloatTy(),
                               {Sum, Top, unitOf(Top),
                                B.getInt32(IsHalf ? 24 : Unit.Digits),
                                /*ToOdd=*/B.getInt1(IsHalf)});
  if (!IsHalf)
    return Total;
  // What rounds to zero is +0.
  Value *Bits = roundToHalf(B, Total);
  Bits = B.CreateSelect(B.CreateICmpEQ(Bits, B.getInt16(0x8000)), B.getInt16(0),
                        Bits);
  return widen(B, ptx::Type::F16, Bits);
}

Values BlockSum::addBlock(ArrayRef<Value *> Sums, ptx::Type TypeOfSums,
                          unsigned Begin, unsigned End) {
  auto Align = [&](Value *Top, Value *X, ptx::Type OfX, Value *Y,
                   ptx::Type OfY) {
    return callDeviceLib(B, "tensor_align", B.getInt32Ty(),
                         {Top, X, B.getInt32(leastExponent(OfX)), Y,
                          B.getInt32(leastExponent(OfY))});
  };
  // The accumulator is one more term.
  Value *One = ConstantFP::get(B.getFloatTy(), 1);
  Value *Floor = B.getInt32(P.MatrixD.Type == ptx::Type::F16 ? Unit.FloorOfF16
                                                             : Unit.FloorOfF32);
  Values Tops;
  for (Value *Sum : Sums)
    Tops.push_back(Align(Floor, Sum, TypeOfSums, One, TypeOfSums));
  Tops = P.foldTerms(
      B, View, Begin, End, Tops,
      [&](unsigned, Value *X, Value *Y, Value *Top) {
        return Align(Top, X, TypeOfA, Y, TypeOfB);
      },
      ColumnOf);

  auto Add = [&](unsigned Element, Value *X, Value *Y, Value *Sum) -> Value * {
    return callDeviceLib(B, "tensor_add", B.getInt64Ty(),
                         {Sum, X, Y, unitOf(Tops[Element])});
  };
  Values Exact;
  for (auto [Element, Sum] : enumerate(Sums))
    Exact.push_back(Add(Element, Sum, One, B.getInt64(0)));
  Exact = P.foldTerms(B, View, Begin, End, Exact, Add, ColumnOf);
  for (auto [Sum, Top] : zip_equal(Exact, Tops))
    Sum = total(Sum, Top);
  return Exact;
}

Values BlockSum::addBlocks(Values Sums, ptx::Type TypeOfSums, unsigned Block) {
  for (unsigned K = 0; K < P.Terms; K += Block)
    Sums = addBlock(Sums, K ? P.MatrixD.Type : TypeOfSums, K,
                    std::min(K + Block, P.Terms));
  return Sums;
}

Values BlockSum::fromC() {
  return addBlocks(P.readC(B, View), P.MatrixC.Type,
                   Unit.Block * 16 / bitsOf(TypeOfA));
}

static Values addC(IRBuilderBase &B, const LaneView &View, const Product &P,
                   Values Sums) {
  Values Addends = P.readC(B, View);
  for (auto [Sum, Addend] : zip_equal(Sums, Addends))
    Sum = B.CreateFAdd(Sum, Addend);
  return Sums;
}

/// Factors of 8 bits become halves, and make two blocks: the first two of every
/// four terms, and the rest. C is added last.
Values BlockSum::asHalves() {
  TypeOfA = TypeOfB = ptx::Type::F16;
  unsigned Half = P.Terms / 2;
  auto Interleave = [&](Value *Term) {
    Value *Pair = B.CreateShl(B.CreateAnd(Term, Half - 2), 1);
    Value *Side = B.CreateShl(B.CreateLShr(Term, Log2_32(Half)), 1);
    return B.CreateOr({Pair, Side, B.CreateAnd(Term, 1)});
  };
  ColumnOf = Interleave;
  Values Zeros(P.MatrixD.Cells.elements(), ConstantFP::getZero(B.getFloatTy()));
  return addC(B, View, P, addBlocks(Zeros, P.MatrixD.Type, Half));
}

/// After Volta, `m8n8k4` is ordinary arithmetic, with C added last.
static Values sumWithoutCores(IRBuilderBase &B, const LaneView &View,
                              const Product &P) {
  Values Zeros(P.MatrixD.Cells.elements(), ConstantFP::getZero(B.getFloatTy()));
  return addC(B, View, P,
              P.foldTerms(B, View, 0, P.Terms, Zeros,
                          [&](unsigned, Value *X, Value *Y, Value *Sum) {
                            return B.CreateFAdd(Sum, B.CreateFMul(X, Y));
                          }));
}

bool matrix::hasTensorCores(const Product &P, TensorCores GPU) {
  if (P.Op.opcode() == ptx::Opcode::Wgmma)
    return GPU == TensorCores::SM90;
  // Only sm_120 has these.
  for (ptx::Type Type : P.Op.types())
    if (is_contained({ptx::Type::E3m2, ptx::Type::E2m3, ptx::Type::E2m1,
                      ptx::Type::Ue8m0},
                     Type))
      return false;
  ptx::Type Type = P.MatrixA.Type;
  return Type == ptx::Type::F16 ||
         GPU >= (bitsOf(Type) == 8 ? TensorCores::SM89 : TensorCores::SM80);
}

Values matrix::sumAsTensorCores(IRBuilderBase &B, const LaneView &View,
                                const Product &P, TensorCores GPU) {
  if (GPU == TensorCores::SM70)
    return BlockSum(B, View, P, Volta).fromC();
  if (P.isQuad())
    return sumWithoutCores(B, View, P);
  bool IsFP8 = bitsOf(P.MatrixA.Type) == 8;
  if (GPU < TensorCores::SM90)
    return BlockSum(B, View, P, IsFP8 ? AdaFP8 : Ampere).fromC();
  if (IsFP8 && P.Op.opcode() == ptx::Opcode::Wgmma)
    return BlockSum(B, View, P, WarpgroupFP8).fromC();
  BlockSum Sum(B, View, P, Hopper);
  return IsFP8 ? Sum.asHalves() : Sum.fromC();
}
