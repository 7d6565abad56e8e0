//===- Inputs.cpp - Edge values and random values -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Uniformly random bits almost never tie, cancel or land on a limit. So a value
// is drawn from shapes that do, and often from the operands before it.
//
//===----------------------------------------------------------------------===//

#include "Case.h"
#include "Oracle/Real.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::conformance;
using oracle::Format;
using oracle::lowBits;

static std::vector<uint64_t> edgeValues(const oracle::Type &T) {
  std::vector<uint64_t> Edges;
  if (const Format *F = T.Float; F && !F->isFixedPoint()) {
    uint64_t LeastNormal = 1ULL << F->FractionBits,
             One = F->bias() * LeastNormal;
    // The last four are infinity and a signalling and two quiet NaNs.
    for (uint64_t Code :
         {0UL, 1UL, LeastNormal - 1, LeastNormal, One - LeastNormal, One - 1,
          One, One + 1, One + LeastNormal / 2, F->largest(), F->largest() + 1,
          F->largest() + 2, F->largest() + 1 + LeastNormal / 2,
          F->signBit() - 1})
      Edges.insert(Edges.end(), {Code, Code | F->signBit()});
    return Edges;
  }
  uint64_t Top = 1ULL << (T.Width - 1);
  return {0,  1,  2,   15,  16,  17,      31,  32,      33,    63,
          64, 65, 255, 256, 257, Top - 1, Top, Top + 1, ~1ULL, ~0ULL};
}

/// Random high bits, and then nearly nothing, nearly half, or nearly all.
static uint64_t drawPattern(unsigned Width, Random &Dice) {
  if (Width == 0 || Dice() % 3 == 0)
    return Dice() & lowBits(Width);
  unsigned Low = Dice() % Width;
  uint64_t High = Dice() % 4 == 0 ? Dice() % 2 - 1 : Dice();
  uint64_t Bits = (High << 1 | Dice() % 2) << Low;
  return (Dice() % 2 ? Bits + Dice() % 3 - 1 : Bits) & lowBits(Width);
}

static uint64_t drawFloat(const Format &F, Random &Dice) {
  int Bias = F.bias(), Precision = F.FractionBits + 1;
  // Where results are ordinary, where an operand or a product underflows or
  // overflows, where a narrower type does, and among the NaNs.
  const std::pair<int, int> Regions[] = {{0, 4},
                                         {0, 4},
                                         {0, 32},
                                         {48, 20},
                                         {-Bias, Precision},
                                         {Bias, 3},
                                         {-Bias / 2, Precision},
                                         {Bias / 2, 3},
                                         {-135, 18},
                                         {-127, 0},
                                         {127, 2},
                                         {Bias + 1, 0},
                                         {0, Bias}};
  auto [Centre, Radius] = pick(Dice, Regions);
  uint64_t Exponent = Bias + Centre - Radius + Dice() % (2 * Radius + 1);
  if (Exponent > lowBits(F.ExponentBits))
    Exponent = Centre < 0 ? 0 : Dice() & lowBits(F.ExponentBits);
  uint64_t Sign = Dice() % 2 * F.signBit();
  return Sign | Exponent << F.FractionBits | drawPattern(F.FractionBits, Dice);
}

static uint64_t drawLane(const oracle::Type &T, Random &Dice) {
  if (Dice() % 16 == 0)
    return pick(Dice, edgeValues(T));
  if (T.Float && !T.Float->isFixedPoint())
    return drawFloat(*T.Float, Dice);
  if (Dice() % 4 == 0)
    return Dice() % 80 - 8;
  unsigned Width = Dice() % 2 ? T.Width : 1 + Dice() % T.Width;
  uint64_t Bits = drawPattern(Width, Dice);
  return Dice() % 4 == 0 ? ~Bits : Bits;
}

static uint64_t pack(const oracle::Type &T,
                     function_ref<uint64_t(unsigned)> Lane) {
  uint64_t Packed = 0;
  for (unsigned Index = 0; Index < T.Lanes; ++Index)
    Packed |= T.lane(Lane(Index), 0) << Index * T.Width;
  return Packed;
}

uint64_t conformance::drawValue(const oracle::Type &T, Random &Dice) {
  return pack(T, [&](unsigned) {
    return Dice() % 2 ? pick(Dice, edgeValues(T)) : drawLane(T, Dice);
  });
}

/// A lane close to the operand before, or for a third operand to the product of
/// the first two, in either sign and perhaps scaled by some ulps' worth.
static uint64_t drawRelated(ArrayRef<Operand> Inputs, ArrayRef<uint64_t> Row,
                            unsigned Lane, Random &Dice) {
  const oracle::Type &T = Inputs[Row.size()].Type;
  auto Earlier = [&](size_t Index) {
    return Inputs[Index].Type.lane(Row[Index], Lane);
  };
  uint64_t Bits = Earlier(Row.size() - 1);
  if (T.Float && Row.size() == 2 && Inputs[0].Type.Float &&
      Inputs[1].Type.Float)
    Bits = T.Float->encode(oracle::Real::of(
        MPFR_RNDN, mpfr_mul, Inputs[0].Type.Float->decode(Earlier(0)),
        Inputs[1].Type.Float->decode(Earlier(1))));
  if (T.Float && Dice() % 2) {
    unsigned Precision = T.Float->FractionBits + 1;
    Bits += (Dice() % (4 * Precision + 5) - 2 * Precision - 2)
            << T.Float->FractionBits;
  }
  Bits += Dice() % 2 ? 0 : Dice() % 5 - 2;
  return Dice() % 2 ? Bits : T.Float ? Bits ^ T.Float->signBit() : ~Bits;
}

/// A lane that makes a product, a quotient or, as a third operand, an addend
/// come within an ulp or two of the least normal number.
static uint64_t drawNearUnderflow(ArrayRef<Operand> Inputs,
                                  ArrayRef<uint64_t> Row, unsigned Lane,
                                  Random &Dice) {
  const Format &F = *Inputs[Row.size()].Type.Float;
  oracle::Real Least = F.decode(1ULL << F.FractionBits);
  if (Row.size() > 1)
    return Dice() % 2 * F.signBit() + (Dice() % 2 << F.FractionBits);
  oracle::Real First =
      Inputs[0].Type.Float->decode(Inputs[0].Type.lane(Row[0], Lane));
  return F.encode(Dice() % 2
                      ? oracle::Real::of(MPFR_RNDN, mpfr_div, Least, First)
                      : oracle::Real::of(MPFR_RNDN, mpfr_div, First, Least)) +
         Dice() % 3 - 1;
}

/// Makes the combination numbered \p Sample, if \p Samples can hold them all.
static bool enumerateRow(ArrayRef<Operand> Inputs, unsigned Sample,
                         unsigned Samples, SmallVectorImpl<uint64_t> &Row) {
  unsigned Lanes = Inputs[0].Type.Lanes, Bits = 0, LaneBits = 0;
  for (const Operand &Input : Inputs) {
    Bits += Input.bits();
    LaneBits += Input.Type.Lanes == Lanes ? Input.Type.Width : 64;
  }
  bool Whole = Bits <= Log2_32(Samples);
  if (!Whole && LaneBits > Log2_32(Samples * Lanes))
    return false;
  // Otherwise the lanes share the combinations of one lane among them.
  unsigned Shift = 0;
  for (const Operand &Input : Inputs) {
    Row.push_back(Whole ? Sample >> Shift & lowBits(Input.bits())
                        : pack(Input.Type, [&](unsigned Lane) {
                            return (Sample * (2 * Lane + 1) % Samples +
                                    Lane * Samples) >>
                                   Shift;
                          }));
    Shift += Whole ? Input.bits() : Input.Type.Width;
  }
  return true;
}

/// The first samples, up to three quarters, are combinations of edge values:
/// all of them if they fit.
static void drawRow(ArrayRef<Operand> Inputs,
                    ArrayRef<std::vector<uint64_t>> Edges, unsigned Sample,
                    unsigned Samples, SmallVectorImpl<uint64_t> &Row,
                    Random &Dice) {
  uint64_t Combinations = 1;
  for (const auto &Values : Edges)
    Combinations = SaturatingMultiply<uint64_t>(Combinations, Values.size());
  bool AllFit = Combinations <= Samples * 3 / 4;
  bool OnEdge = Sample < (AllFit ? Combinations : Samples / 4);
  for (auto [Input, Values] : zip(Inputs, Edges)) {
    const oracle::Type &T = Input.Type;
    Row.push_back(pack(T, [&, &Values = Values](unsigned Lane) {
      if (OnEdge)
        return AllFit && Lane == 0 ? Values[Sample % Values.size()]
                                   : pick(Dice, Values);
      if (Row.empty() || Inputs[Row.size() - 1].Type.Lanes <= Lane ||
          Inputs[0].Type.Lanes <= Lane || Dice() % 2)
        return drawLane(T, Dice);
      return T.Float && Inputs[0].Type.Float && Dice() % 3 == 0
                 ? drawNearUnderflow(Inputs, Row, Lane, Dice)
                 : drawRelated(Inputs, Row, Lane, Dice);
    }));
    Sample /= Values.size();
  }
}

std::vector<uint64_t> conformance::drawColumns(ArrayRef<Operand> Inputs,
                                               unsigned Samples, Random &Dice) {
  std::vector<std::vector<uint64_t>> Edges;
  for (const Operand &Input : Inputs)
    Edges.push_back(Input.bits() == 1 ? std::vector<uint64_t>{0, 1}
                                      : edgeValues(Input.Type));

  std::vector<uint64_t> Columns(Inputs.size() * Samples);
  for (unsigned Sample = 0; Sample < Samples; ++Sample) {
    SmallVector<uint64_t, 16> Row;
    if (!enumerateRow(Inputs, Sample, Samples, Row))
      drawRow(Inputs, Edges, Sample, Samples, Row, Dice);
    for (auto [Index, Input] : enumerate(Inputs))
      Columns[Index * Samples + Sample] =
          Row[Index] | (Dice() & ~lowBits(Input.bits()));
  }
  return Columns;
}
