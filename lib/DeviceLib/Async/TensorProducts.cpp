//===- TensorProducts.cpp - Products in tensor memory ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One thread computes a block's whole share of `tcgen05.mma`, whose shape and
// types are known only at run time. It decodes some rows of A, and multiplies
// them by one column of B after another.
//
// A matrix of fewer than 128 rows either uses only 16 of every 32 lanes, or is
// cut into *parts* of fewer columns, which lie below each other. Each part has
// its own copy of whatever else is in tensor memory.
//
//===----------------------------------------------------------------------===//

#include "Arithmetic/TensorCores.h"
#include "Swizzles.h"
#include "TensorMemory.h"

using namespace ptx2spv;
using namespace ptx2spv::device;
using namespace ptx2spv::device::tmem;

namespace {
/// Every layout keeps this many rows in consecutive lanes.
constexpr unsigned Group = 16;
using Floats [[gnu::aligned(16)]] =
    float __attribute__((ext_vector_type(Group)));
using Integers [[gnu::aligned(16)]] =
    int32_t __attribute__((ext_vector_type(Group)));
using LaneMask = uint32_t __attribute__((ext_vector_type(4)));

enum class Kind { F16, TF32, F8F6F4, I8, ScaledF8F6F4, ScaledF4 };

/// The fields of the instruction descriptor that all kinds have.
struct Shape {
  uint32_t field(unsigned First, unsigned Width) const {
    return Instruction >> First & ((1U << Width) - 1);
  }
  bool transposesA() const { return field(15, 1); }
  bool transposesB() const { return field(16, 1); }
  uint32_t n() const { return 8 * field(17, 6); }
  uint32_t m() const { return 16 * field(24, 5); }

  uint32_t Instruction;
};

struct Operands : Shape {
  SHARED uint32_t *Memory;
  /// The shared memory that has A, and that which has each half of B.
  const SHARED uint8_t *Own, *Even, *Odd;
  uint32_t Origin, Flags;
  uint32_t D, Metadata, ScaleA, ScaleB;
  uint64_t A, B, ZeroColumns;
  LaneMask Disabled;
  bool AddsD;
  uint32_t ShiftOfD;
};

/// \p AsGPU rounds as sm_100 does.
template <Kind K, bool AsGPU> class Product : Operands {
public:
  explicit Product(const Operands &Given);
  bool isSupported() const;
  void run() const;

private:
  static constexpr bool IsScaled = K >= Kind::ScaledF8F6F4;
  static constexpr bool HasBytes = K == Kind::F8F6F4 || K == Kind::ScaledF8F6F4;
  /// What an element takes in memory, with its padding.
  static constexpr unsigned Bits = K == Kind::TF32       ? 32
                                   : K == Kind::F16      ? 16
                                   : K == Kind::ScaledF4 ? 4
                                                         : 8;
  /// The columns of A as it is stored.
  static constexpr unsigned Terms = 256 / Bits;
  static constexpr unsigned RowsAtOnce = 1024 / Terms;

  /// The factors of one element of D, or of the first in a group of rows. Those
  /// of A are RowsAtOnce apart.
  struct Factors {
    const float *X, *Y;
    uint32_t Lane, Row;
    /// The column within its part.
    uint32_t Column;
  };

  // The other fields of the instruction descriptor.
  uint32_t selector() const { return Bits >= 16 ? field(0, 2) : 0; }
  bool saturates() const { return field(3, 1); }
  uint32_t typeOfD() const { return field(4, 2); }
  bool givesHalves() const { return !IsScaled && typeOfD() == 0; }
  uint32_t typeOfA() const { return field(7, 3); }
  uint32_t typeOfB() const { return field(10, 3); }
  bool isNegated() const { return field(13, 1) != field(14, 1); }
  bool scalesAreE4M3() const { return !field(23, 1); }
  uint32_t firstScaleOfA() const { return field(29, 2); }
  uint32_t firstScaleOfB() const { return field(4, 2); }

  static uint32_t widthOf(uint32_t Type) {
    return !HasBytes || Type < 3 ? Bits : Type == 5 ? 4 : 6;
  }
  bool hasTypesOfKind() const;
  static float decode(uint32_t Type, uint32_t Code);
  uint32_t laneOf(uint32_t Part, uint32_t Row) const {
    return IsHalfHeight ? (Row / Group * 32) + (Row % Group)
                        : (Part * Rows) + Row;
  }
  float readShared(const SHARED uint8_t *Shared, uint64_t Descriptor,
                   bool Transposed, uint32_t Type, uint32_t Index,
                   uint32_t Term) const;
  float readA(uint32_t Part, uint32_t Row, uint32_t Term) const;
  bool isZeroColumn(uint32_t Part, uint32_t Column) const;
  void readB(uint32_t Part, uint32_t Column, float *To) const;
  uint32_t rowOfB(uint32_t Lane, uint32_t Term) const;
  uint32_t scaleAt(uint32_t Address, uint32_t Lane, uint32_t Index,
                   uint32_t Byte) const;
  Floats sum(const Factors &F, uint32_t Begin, uint32_t End) const;
  Floats sumScaled(const Factors &F) const;
  float sumAsGPU(const Factors &F, float Addend) const;
  uint32_t element(const Factors &F, float Sum, uint32_t Old) const;
  void addGroup(Factors F) const;

  /// The rows that this block has.
  uint32_t Rows;
  bool IsHalfHeight;
  uint32_t Parts;
  float ScaleOfD;
};
} // namespace

#define METHOD(...)                                                            \
  template <Kind K, bool AsGPU>                                                \
  [[gnu::always_inline]] inline __VA_ARGS__ Product<K, AsGPU>::

METHOD() Product(const Operands &Given) : Operands(Given) {
  Rows = Flags & ForPair ? m() / 2 : m();
  IsHalfHeight = Rows == 64 &&
                 (Flags & ForPair ? Flags & Sparse : ~Flags & WeightStationary);
  Parts = IsHalfHeight || Rows == Lanes ? 1 : Rows == 64 ? 2 : 4;
  ScaleOfD = powerOfTwo<float>(-int(ShiftOfD));
}

METHOD(bool) hasTypesOfKind() const {
  // A bit for each valid code.
  constexpr uint32_t OfFactors = HasBytes              ? 0b111011
                                 : K == Kind::TF32     ? 0b100
                                 : K == Kind::ScaledF4 ? 0b10
                                                       : 0b11;
  constexpr uint32_t OfD = K == Kind::I8     ? 0b100
                           : K == Kind::TF32 ? 0b10
                                             : 0b11;
  return OfFactors >> typeOfA() & OfFactors >> typeOfB() & 1 &&
         (IsScaled || OfD >> typeOfD() & 1);
}

METHOD(bool) isSupported() const {
  // The bits that later GPUs have given a meaning.
  uint32_t Reserved = K == Kind::ScaledF4 ? 0x87001048
                      : IsScaled          ? 0x87000048
                                          : 0x20800040;
  bool HasHeight =
      Rows == Lanes || Rows == 64 || (Rows == 32 && Flags & WeightStationary);
  return !(Instruction & Reserved) && hasTypesOfKind() && HasHeight && n() &&
         n() <= 256 && MatrixDescriptor(B, false).isSupported() &&
         (Flags & AInTensorMemory || MatrixDescriptor(A, false).isSupported());
}

/// An f32 holds every integer that a sum of 8-bit products can come to.
METHOD(float) decode(uint32_t Type, uint32_t Code) {
  if (K == Kind::TF32)
    return fromBits(Code & 0xffffe000);
  if (K == Kind::F16)
    return Type ? fromBits(Code << 16) : F16::decode(Code);
  if (K == Kind::I8)
    return Type ? int8_t(Code) : uint8_t(Code);
  if (K == Kind::ScaledF4 || Type == 5)
    return E2M1::decode(Code);
  if (Type < 3)
    return Type ? E5M2::decode(Code) : E4M3::decode(Code);
  return Type == 3 ? E2M3::decode(Code) : E3M2::decode(Code);
}

METHOD(float)
readShared(const SHARED uint8_t *Shared, uint64_t Descriptor, bool Transposed,
           uint32_t Type, uint32_t Index, uint32_t Term) const {
  uint32_t Line = Transposed ? Term : Index, Along = Transposed ? Index : Term;
  uint32_t Offset = MatrixDescriptor(Descriptor, Transposed)
                        .offset(Origin, Line, Along * Bits / 8);
  if (widthOf(Type) != Bits)
    return decode(Type, paddedElement(Shared + (Offset & ~15U), Along % 16,
                                      widthOf(Type)));
  uint32_t Word = *(const SHARED uint32_t *)(Shared + (Offset & ~3U));
  return decode(Type, Word >> Along * Bits % 32);
}

METHOD(float) readA(uint32_t Part, uint32_t Row, uint32_t Term) const {
  if (!(Flags & AInTensorMemory))
    return readShared(Own, A, transposesA(), typeOfA(), Row, Term);
  uint32_t Word = cell(Memory, A, laneOf(Part, Row), Term * Bits / 32);
  uint32_t Padding = HasBytes ? placeInByte(widthOf(typeOfA())) : 0;
  return decode(typeOfA(), Word >> ((Term * Bits % 32) + Padding));
}

/// Runs of used columns alternate with runs of zeros, afresh in each part.
METHOD(bool) isZeroColumn(uint32_t Part, uint32_t Column) const {
  if (!(ZeroColumns >> 39 & 1))
    return false;
  uint32_t Zeros = uint8_t(ZeroColumns >> 40) + 1;
  uint32_t Used = uint8_t(ZeroColumns >> 48) + 1;
  bool StartsWithZeros = ZeroColumns >> (32 + Part) & 1;
  Column += uint8_t(ZeroColumns >> (8 * Part)) + (StartsWithZeros ? 0 : Zeros);
  return Column % (Zeros + Used) < Zeros;
}

METHOD(void) readB(uint32_t Part, uint32_t Column, float *To) const {
  bool IsZero = isZeroColumn(Part, Column);
  Column += (Part * (n() / Parts)) + uint32_t(ZeroColumns >> 56 & 63);
  bool InOdd = Flags & ForPair && Column >= n() / 2;
  Column -= InOdd ? n() / 2 : 0;
  for (uint32_t I = 0; I != (Flags & Sparse ? 2 * Terms : Terms); ++I)
    To[I] = IsZero ? 0
                   : readShared(InOdd ? Odd : Even, B, transposesB(), typeOfB(),
                                Column, I);
}

/// As for `mma.sp`, the metadata has two bits for each unit of A that is
/// stored. For the wide types, rows that are eight apart share two cells.
METHOD(uint32_t) rowOfB(uint32_t Lane, uint32_t Term) const {
  if (!(Flags & Sparse))
    return Term;
  constexpr unsigned UnitBits = Bits >= 16 ? 16 : 8;
  uint32_t Stored = Term * Bits / UnitBits;
  uint32_t Index =
      Bits >= 16
          ? cell(Memory, Metadata, (Lane & ~8U) | (Stored & 8), selector()) >>
                2 * ((Stored % 8) + (Lane & 8))
          : cell(Memory, Metadata, Lane, Stored / 16) >> 2 * (Stored % 16);
  uint32_t Place = (Stored / 2 * 4) + (Index & 3);
  return ((Place * UnitBits) + (Term * Bits % UnitBits)) / Bits;
}

/// Each 32 lanes have all the scale factors, 32 to a column.
METHOD(uint32_t)
scaleAt(uint32_t Address, uint32_t Lane, uint32_t Index, uint32_t Byte) const {
  uint32_t Word =
      cell(Memory, Address, (Lane & ~31U) + (Index % 32), Index / 32);
  return uint8_t(Word >> 8 * (Byte % 4));
}

METHOD(Floats) sum(const Factors &F, uint32_t Begin, uint32_t End) const {
  Floats Sums = 0;
  if (Flags & Sparse) {
    for (uint32_t Term = Begin; Term != End; ++Term) {
      alignas(16) float Y[Group];
      for (uint32_t I = 0; I != Group; ++I)
        Y[I] = F.Y[rowOfB(F.Lane + I, Term)];
      Sums += *(const Floats *)(F.X + (Term * RowsAtOnce)) * *(Floats *)Y;
    }
    return Sums;
  }
  for (uint32_t First = Begin; First != End; First += 8)
#pragma unroll
    for (uint32_t Term = 0; Term != 8; ++Term)
      Sums += *(const Floats *)(F.X + ((First + Term) * RowsAtOnce)) *
              F.Y[First + Term];
  return Sums;
}

/// All the terms are one block; see Matrix/TensorCores.cpp.
METHOD(float) sumAsGPU(const Factors &F, float Addend) const {
  constexpr int Fraction = 25;
  auto Least = [](bool IsHalf) { return IsHalf ? -14 : -126; };
  int LeastOfD = Least(givesHalves());
  int32_t Top = tensor::alignTerm(givesHalves() ? -21 : -133, Addend, LeastOfD,
                                  1, LeastOfD);
  for (uint32_t Term = 0; Term != Terms; ++Term)
    Top = tensor::alignTerm(Top, F.X[Term * RowsAtOnce], Least(!typeOfA()),
                            F.Y[rowOfB(F.Lane, Term)], Least(!typeOfB()));
  int64_t Sum = tensor::addTerm(0, Addend, 1, Top - Fraction);
  for (uint32_t Term = 0; Term != Terms; ++Term)
    Sum = tensor::addTerm(Sum, F.X[Term * RowsAtOnce],
                          F.Y[rowOfB(F.Lane, Term)], Top - Fraction);
  return tensor::total(Sum, Top, Top - Fraction, 24, /*ToOdd=*/givesHalves());
}

METHOD(Floats) sumScaled(const Factors &F) const {
  uint32_t Length = Flags & FourScales ? 16 : 32;
  Floats Totals = 0;
  for (uint32_t Block = 0; Block * Length != Terms; ++Block) {
    alignas(16) float Sums[Group];
    *(Floats *)Sums = sum(F, Block * Length, (Block + 1) * Length);
    uint32_t OfB = scaleAt(ScaleB, F.Lane, F.Column, firstScaleOfB() + Block);
    for (uint32_t I = 0; I != Group; ++I)
      Sums[I] = tensor::scale(
          Sums[I], scaleAt(ScaleA, F.Lane, F.Row + I, firstScaleOfA() + Block),
          OfB, scalesAreE4M3());
    Totals += *(Floats *)Sums;
  }
  return Totals;
}

METHOD(uint32_t) element(const Factors &F, float Sum, uint32_t Old) const {
  if (K == Kind::I8)
    return saturates()
               ? __builtin_elementwise_add_sat(int32_t(Sum), int32_t(Old))
               : int32_t(Sum) + Old;
  float Addend = ScaleOfD * (givesHalves() ? F16::decode(Old) : fromBits(Old));
  Sum = AsGPU ? sumAsGPU(F, Addend) : Sum + Addend;
  if (!givesHalves())
    return isNaN(Sum) ? 0x7fffffff : bitsOf(Sum);
  uint32_t Half = F16::encode(Sum, Rounding::NearestEven, false, 0);
  return AsGPU && Half == F16::SignBit ? 0 : Half;
}

/// Computes the elements of one column in a group of rows.
METHOD(void) addGroup(Factors F) const {
  SHARED uint32_t *Cells = &cell(Memory, D, F.Lane, F.Column);
  uint32_t First = ((D >> LaneShift) + F.Lane) % Lanes;
  uint32_t Word = First < 64 ? (First < 32 ? Disabled.x : Disabled.y)
                             : (First < 96 ? Disabled.z : Disabled.w);
  uint32_t Skipped = uint16_t(Word >> First % 32);
  Floats Sums = AsGPU ? Floats(0) : IsScaled ? sumScaled(F) : sum(F, 0, Terms);
  if (K == Kind::I8 || AsGPU || Skipped || givesHalves()) {
    alignas(16) float Each[Group];
    *(Floats *)Each = Sums;
    for (uint32_t I = 0; I != Group; ++I, ++F.X, ++F.Lane)
      if (!(Skipped >> I & 1))
        Cells[I] = element(F, Each[I], AddsD ? Cells[I] : 0);
    return;
  }

  // The same, for the commonest products.
  if (AddsD)
    Sums += ScaleOfD * *(SHARED Floats *)Cells;
  Integers Results = bitCast<Integers>(Sums);
  Integers IsNaN = (0x7f800000 - (Results & 0x7fffffff)) >> 31;
  *(SHARED Integers *)Cells = (Results | IsNaN) ^ (IsNaN << 31);
}

METHOD(void) run() const {
  alignas(16) float X[Terms * RowsAtOnce], Y[2 * Terms];
  uint32_t Count = min(Rows, RowsAtOnce), Sign = uint32_t(isNegated()) << 31;
  for (uint32_t Part = 0; Part != Parts; ++Part)
    for (uint32_t First = 0; First != Rows; First += Count) {
      for (uint32_t Row = 0; Row != Count; ++Row)
        for (uint32_t Term = 0; Term != Terms; ++Term)
          X[(Term * RowsAtOnce) + Row] =
              fromBits(bitsOf(readA(Part, First + Row, Term)) ^ Sign);
      for (uint32_t Column = 0; Column != n() / Parts; ++Column) {
        readB(Part, Column, Y);
        for (uint32_t Row = 0; Row != Count; Row += Group)
          addGroup(
              {X + Row, Y, laneOf(Part, First + Row), First + Row, Column});
      }
    }
}

/// Returns false if a descriptor is invalid, or is for a later GPU.
#define PRODUCT(Name, ...)                                                     \
  DEVICE_FUNCTION([[gnu::noinline]] bool, tensor_product_##Name)               \
  (SHARED uint32_t *Memory, const SHARED uint8_t *Own,                         \
   const SHARED uint8_t *Even, const SHARED uint8_t *Odd, uint32_t Origin,     \
   uint32_t Flags, uint32_t Instruction, uint32_t D, uint32_t Metadata,        \
   uint32_t ScaleA, uint32_t ScaleB, uint64_t A, uint64_t B,                   \
   uint64_t ZeroColumns, LaneMask Disabled, bool AddsD, uint32_t ShiftOfD) {   \
    Product<__VA_ARGS__> P({{Instruction},                                     \
                            Memory,                                            \
                            Own,                                               \
                            Even,                                              \
                            Odd,                                               \
                            Origin,                                            \
                            Flags,                                             \
                            D,                                                 \
                            Metadata,                                          \
                            ScaleA,                                            \
                            ScaleB,                                            \
                            A,                                                 \
                            B,                                                 \
                            ZeroColumns,                                       \
                            Disabled,                                          \
                            AddsD,                                             \
                            ShiftOfD});                                        \
    if (!P.isSupported())                                                      \
      return false;                                                            \
    P.run();                                                                   \
    return true;                                                               \
  }

PRODUCT(f16, Kind::F16, false)
PRODUCT(tf32, Kind::TF32, false)
PRODUCT(f8f6f4, Kind::F8F6F4, false)
PRODUCT(i8, Kind::I8, false)
PRODUCT(mxf8f6f4, Kind::ScaledF8F6F4, false)
PRODUCT(mxf4, Kind::ScaledF4, false)
PRODUCT(f16_as_gpu, Kind::F16, true)
PRODUCT(tf32_as_gpu, Kind::TF32, true)

/// For the checker: the extent of one block's share of A or of B.
DEVICE_FUNCTION(Extent, check_factor)
(uint64_t Descriptor, uint32_t Origin, uint32_t RowBytes, uint32_t Width,
 uint32_t Instruction, bool IsA, uint32_t Blocks) {
  Shape S{Instruction};
  return MatrixDescriptor(Descriptor, IsA ? S.transposesA() : S.transposesB())
      .extent(Origin, (IsA ? S.m() : S.n()) / Blocks, RowBytes, Width);
}
