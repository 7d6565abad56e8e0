//===- TensorCopies.cpp - Copies through a tensor map ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// In every mode a copy is a number of rows of equal length, which follow each
// other in shared memory. The modes differ only in where each row is in the
// tensor. Rows are copied in *chunks*, of 16 bytes of shared memory.
//
// Each routine returns the bytes of the tensor that its box covers, or 0 if the
// map is invalid or asks for a layout that the manual does not describe.
//
//===----------------------------------------------------------------------===//

#include "Arithmetic/Formats.h"
#include "Swizzles.h"
#include "ptx2spv/DeviceLib/Tensors.h"
#include "ptx2spv/Support/TensorMap.h"

using namespace ptx2spv;
using namespace ptx2spv::device;
using Type = TensorMap::Type;

namespace {
using Words = uint32_t __attribute__((ext_vector_type(4)));
using Reach = uint64_t __attribute__((ext_vector_type(4)));
/// Five coordinates, and then the three offsets of im2col.
using Point = int32_t __attribute__((ext_vector_type(8)));

constexpr unsigned MaxRank = TensorMap::MaxRank;
constexpr uint32_t NaNs = 0x7ff77ff7; // In every format.

/// The bytes of a tensor that one chunk stands for.
struct Stretch {
  GLOBAL uint8_t *Start;
  /// Those that are within the tensor.
  uint32_t Begin, End;

  bool isWholeVector() const {
    return End - Begin == 16 && uint64_t(Start) % 16 == 0;
  }
};

class Box {
public:
  Box(const TensorMap &Map, Point At, uint32_t Rank, TensorMode Mode)
      : Map(Map), At(At), Rank(Rank), Mode(Mode) {}

  /// Calls `Visit(Chunk, Stretch, IsFlipped)`. \p Phase has the low bits of the
  /// address of \p Shared.
  template <typename VisitT>
  uint32_t forEachChunk(SHARED uint8_t *Shared, uint32_t Phase,
                        VisitT Visit) const;

  const TensorMap Map;

private:
  bool isSupported() const;
  uint32_t countOf(unsigned Dimension) const {
    return (Map.Box[Dimension] + Map.Steps[Dimension] - 1) /
           Map.Steps[Dimension];
  }
  uint32_t rows() const;
  int32_t tileCoordinate(unsigned Dimension, uint32_t &Row) const;
  int32_t pixelCoordinate(unsigned Dimension, uint32_t &Row) const;
  uint64_t addressOf(uint32_t Row) const;
  Swizzle swizzle() const;

  Point At;
  uint32_t Rank;
  TensorMode Mode;
};
} // namespace

INLINE bool Box::isSupported() const {
  bool HasSteps = true;
#pragma unroll
  for (unsigned D = 1; D != MaxRank; ++D)
    HasSteps &= D >= Rank || Map.Steps[D];
  return HasSteps && Map.LastDimension + 1U == Rank && !Map.Interleave &&
         Map.rowBytes() % 16 == 0 && At[0] * Map.elementBits() % 8 == 0 &&
         Map.Swizzling <= TensorMap::Swizzle::Span128 &&
         (Map.Swizzling == TensorMap::Swizzle::None ||
          Map.rowBytes() == Map.swizzleSpan());
}

INLINE uint32_t Box::rows() const {
  if (Mode != TensorMode::Tile)
    return Mode == TensorMode::FourRows ? 4 : Map.Box[1];
  uint32_t Rows = 1;
#pragma unroll
  for (unsigned D = 1; D != MaxRank; ++D)
    if (D < Rank)
      Rows *= countOf(D);
  return Rows;
}

// These two leave in Row what carries into the next dimension.

INLINE int32_t Box::tileCoordinate(unsigned Dimension, uint32_t &Row) const {
  uint32_t Index = Row % countOf(Dimension);
  Row /= countOf(Dimension);
  return At[Dimension] + (Index * Map.Steps[Dimension]);
}

/// The filter moves from its given place to the upper corner, and then starts
/// again at the lower one.
INLINE int32_t Box::pixelCoordinate(unsigned Dimension, uint32_t &Row) const {
  if (Dimension == MaxRank - 1 || Dimension == Rank - 1)
    return At[Dimension] + Row;
  int32_t Step = Map.Steps[Dimension], Lower = Map.Lower[Dimension - 1];
  int32_t Last = Map.Sizes[Dimension] - 1 + Map.Upper[Dimension - 1];
  auto PlacesFrom = [&](int32_t First) -> uint32_t {
    return (max(Last - First, 0) / Step) + 1;
  };
  int32_t Offset = At[MaxRank + Dimension - 1];
  uint32_t Index = Row, Ahead = PlacesFrom(At[Dimension]);
  Row = 0;
  if (Index < Ahead)
    return At[Dimension] + (Index * Step) + Offset;
  Row = 1 + ((Index - Ahead) / PlacesFrom(Lower));
  return Lower + ((Index - Ahead) % PlacesFrom(Lower) * Step) + Offset;
}

/// 0 if the row is outside the tensor.
INLINE uint64_t Box::addressOf(uint32_t Row) const {
  uint64_t Address = Map.Address;
  bool IsInside = true;
#pragma unroll
  for (unsigned D = 1; D != MaxRank; ++D) {
    if (D >= Rank)
      continue;
    int32_t Coordinate = Mode == TensorMode::Tile     ? tileCoordinate(D, Row)
                         : Mode == TensorMode::Im2col ? pixelCoordinate(D, Row)
                         : Row < 2 ? (Row == 0 ? At[1] : At[2])
                                   : (Row == 2 ? At[3] : At[4]);
    IsInside &= Coordinate >= 0 && uint32_t(Coordinate) < Map.Sizes[D];
    Address += uint32_t(Coordinate) * Map.Strides[D - 1];
  }
  return IsInside ? Address : 0;
}

INLINE Swizzle Box::swizzle() const {
  uint32_t SpanLog = 4 + uint32_t(Map.Swizzling);
  if (Map.Swizzling != TensorMap::Swizzle::Span128 ||
      Map.Atomicity == TensorMap::Atom::Bytes16)
    return {SpanLog, 4};
  return {SpanLog, Map.Atomicity == TensorMap::Atom::Bytes64 ? 6U : 5U};
}

template <typename VisitT>
INLINE uint32_t Box::forEachChunk(SHARED uint8_t *Shared, uint32_t Phase,
                                  VisitT Visit) const {
  if (!isSupported() || Phase % 16)
    return 0;
  uint32_t Bits = Map.elementBits(), Rows = rows();
  uint32_t Chunks = Map.rowBytes() / 16;
  int64_t Bytes = Map.isPadded() ? 2 * Bits : 16;
  int64_t First = int64_t(At[0]) * Bits / 8;
  int64_t Length = uint64_t(Map.Sizes[0]) * Bits / 8;
  bool Flips = Map.Swizzling == TensorMap::Swizzle::Span128 &&
               Map.Atomicity == TensorMap::Atom::Bytes32Flipped;
  Swizzle Order = swizzle();
  uint32_t Next = Phase;
  for (uint32_t Row = 0; Row != Rows; ++Row) {
    uint64_t Address = addressOf(Row);
    for (uint32_t Chunk = 0; Chunk != Chunks; ++Chunk, Next += 16) {
      int64_t From = First + (Chunk * Bytes);
      auto Clamp = [&](int64_t Byte) -> uint32_t {
        return Address ? min(max(Byte - From, int64_t(0)), Bytes) : 0;
      };
      Visit(
          (SHARED Words *)(Shared + int32_t(Order.apply(Next) - Phase)),
          Stretch{(GLOBAL uint8_t *)(Address + From), Clamp(0), Clamp(Length)},
          Flips && Next >> Swizzle::LineLog & 1);
    }
  }
  return Rows * Chunks * Bytes;
}

/// For the checker: the lowest address of the tensor that a copy touches, the
/// bytes from there to the highest, and the bytes that it has in shared memory.
DEVICE_FUNCTION([[gnu::noinline]] Reach, check_tensor)
(const TensorMap *Map, Point At, uint32_t Rank, TensorMode Mode) {
  uint64_t Low = ~uint64_t(0), High = 0, Chunks = 0;
  Box(*Map, At, Rank, Mode)
      .forEachChunk(nullptr, 0, [&](SHARED Words *, Stretch Part, bool) {
        ++Chunks;
        if (Part.Begin == Part.End)
          return;
        Low = min(Low, uint64_t(Part.Start) + Part.Begin);
        High = max(High, uint64_t(Part.Start) + Part.End);
      });
  return {Low, High ? High - Low : 0, 16 * Chunks, 0};
}

static uint32_t roundToTF32(uint32_t Bits) {
  bool IsFinite = ~Bits & 0x7f800000;
  return IsFinite ? (Bits + nearestEvenIncrement(Bits, 13)) & ~0x1fffU : Bits;
}

DEVICE_FUNCTION([[gnu::noinline]] uint32_t, tensor_load)
(const TensorMap *Map, Point At, uint32_t Rank, TensorMode Mode,
 SHARED uint8_t *To, uint32_t Phase) {
  Box B(*Map, At, Rank, Mode);
  bool Rounds =
      B.Map.Element == Type::TF32 || B.Map.Element == Type::TF32Flushed;
  Words Fill = B.Map.FillsWithNaN ? NaNs : 0;
  return B.forEachChunk(To, Phase,
                        [&](SHARED Words *Chunk, Stretch From, bool IsFlipped) {
                          if (From.isWholeVector()) {
                            *Chunk = *(GLOBAL Words *)From.Start;
                          } else {
                            *Chunk = Fill;
                            for (uint32_t I = From.Begin; I < From.End; ++I)
                              ((SHARED uint8_t *)Chunk)[I] = From.Start[I];
                          }
                          if (Rounds)
                            for (uint32_t I = 0; I != 4; ++I)
                              ((SHARED uint32_t *)Chunk)[I] =
                                  roundToTF32(((SHARED uint32_t *)Chunk)[I]);
                          if (IsFlipped)
                            *Chunk = Chunk->zwxy;
                        });
}

/// Byte \p Index of the 12 that the low six bits of 16 \p Elements make up.
static uint8_t packedByte(const SHARED uint8_t *Elements, uint32_t Index) {
  uint32_t First = Index * 8 / 6;
  uint32_t Two = (Elements[First] & 63) | (Elements[First + 1] & 63) << 6;
  return Two >> Index * 8 % 6;
}

DEVICE_FUNCTION([[gnu::noinline]] uint32_t, tensor_store)
(const TensorMap *Map, Point At, uint32_t Rank, TensorMode Mode,
 SHARED uint8_t *From, uint32_t Phase) {
  Box B(*Map, At, Rank, Mode);
  if (B.Map.Element == Type::Padded4)
    return 0;
  return B.forEachChunk(
      From, Phase, [&](SHARED Words *Chunk, Stretch To, bool IsFlipped) {
        if (To.isWholeVector() && !IsFlipped) {
          *(GLOBAL Words *)To.Start = *Chunk;
          return;
        }
        auto *Bytes = (SHARED uint8_t *)Chunk;
        for (uint32_t I = To.Begin; I < To.End; ++I)
          To.Start[I] = B.Map.isPadded() ? packedByte(Bytes, I)
                                         : Bytes[IsFlipped ? I ^ 8 : I];
      });
}

static bool hasReduction(Type Element, TensorReduction Op) {
  using enum TensorReduction;
  switch (Element) {
  case Type::U32:
    return true;
  case Type::S32:
  case Type::U64:
  case Type::S64:
    return Op != Inc && Op != Dec;
  case Type::F16:
  case Type::BF16:
    return Op <= Max;
  case Type::F32:
  case Type::F32Flushed:
  case Type::TF32:
  case Type::TF32Flushed:
    return Op == Add;
  default:
    return false;
  }
}

template <typename T>
static T combineIntegers(TensorReduction Op, bool IsSigned, T A, T B) {
  T Sign = T(IsSigned) << ((8 * sizeof(T)) - 1);
  switch (Op) {
  case TensorReduction::Add:
    return A + B;
  case TensorReduction::Min:
    return min(A ^ Sign, B ^ Sign) ^ Sign;
  case TensorReduction::Max:
    return max(A ^ Sign, B ^ Sign) ^ Sign;
  case TensorReduction::Inc:
    return A >= B ? 0 : A + 1;
  case TensorReduction::Dec:
    return A == 0 || A > B ? B : A - 1;
  case TensorReduction::And:
    return A & B;
  case TensorReduction::Or:
    return A | B;
  default:
    return A ^ B;
  }
}

static float combineFloats(TensorReduction Op, float A, float B) {
  if (Op == TensorReduction::Add)
    return A + B;
  if (isNaN(A) || isNaN(B))
    return isNaN(A) ? B : A;
  bool IsLess = A == B ? signBit(A) : A < B;
  return IsLess == (Op == TensorReduction::Min) ? A : B;
}

/// Takes elements of up to 32 bits, and ignores the bits above them.
static uint32_t combine(TensorReduction Op, Type Element, uint32_t A,
                        uint32_t B) {
  if (Element == Type::U32 || Element == Type::S32)
    return combineIntegers(Op, Element == Type::S32, A, B);
  if (Element == Type::F16)
    return F16::encode(combineFloats(Op, F16::decode(A), F16::decode(B)),
                       Rounding::NearestEven, false, 0);
  if (Element == Type::BF16)
    return BF16::encode(combineFloats(Op, fromBits(A << 16), fromBits(B << 16)),
                        Rounding::NearestEven, false, 0);
  float Sum = Element == Type::F32 || Element == Type::TF32
                  ? fromBits(A) + fromBits(B)
                  : flush(flush(fromBits(A)) + flush(fromBits(B)));
  return isNaN(Sum) ? 0x7fffffff : bitsOf(Sum);
}

template <typename T, typename ChangeT>
static void update(GLOBAL T *Word, ChangeT Change) {
  T Old = __scoped_atomic_load_n(Word, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
  while (!__scoped_atomic_compare_exchange_n(Word, &Old, Change(Old), false,
                                             __ATOMIC_RELAXED, __ATOMIC_RELAXED,
                                             __MEMORY_SCOPE_DEVICE))
    ;
}

static void reduce(TensorReduction Op, Type Element, uint32_t Bytes,
                   GLOBAL uint8_t *To, const SHARED uint8_t *From) {
  if (Bytes == 8) {
    update((GLOBAL uint64_t *)To, [&](uint64_t Old) {
      return combineIntegers(Op, Element == Type::S64, Old,
                             *(const SHARED uint64_t *)From);
    });
    return;
  }
  uint32_t Operand = Bytes == 2 ? *(const SHARED uint16_t *)From
                                : *(const SHARED uint32_t *)From;
  uint32_t Within = uint64_t(To) % 4, Shift = 8 * Within;
  uint32_t Kept = Bytes == 2 ? ~(0xffffU << Shift) : 0;
  update((GLOBAL uint32_t *)(To - Within), [&](uint32_t Old) {
    return (Old & Kept) | combine(Op, Element, Old >> Shift, Operand) << Shift;
  });
}

DEVICE_FUNCTION([[gnu::noinline]] uint32_t, tensor_reduce)
(const TensorMap *Map, Point At, uint32_t Rank, TensorMode Mode,
 SHARED uint8_t *From, uint32_t Phase, TensorReduction Op) {
  Box B(*Map, At, Rank, Mode);
  uint32_t Bytes = B.Map.elementBits() / 8;
  // These take any type as bits.
  Type Element = Op >= TensorReduction::And && Bytes >= 4
                     ? (Bytes == 4 ? Type::U32 : Type::U64)
                     : B.Map.Element;
  if (!hasReduction(Element, Op))
    return 0;
  return B.forEachChunk(
      From, Phase, [&](SHARED Words *Chunk, Stretch To, bool IsFlipped) {
        for (uint32_t I = To.Begin; I < To.End; I += Bytes)
          reduce(Op, Element, Bytes, To.Start + I,
                 (SHARED uint8_t *)Chunk + (IsFlipped ? I ^ 8 : I));
      });
}
