//===- Layout.cpp - Which lane holds which element ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Layout.h"
#include "ptx2spv/DeviceLib/Protocol.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::matrix;

namespace {

enum Axis : uint8_t { Row, Column };

/// Where the next bits of a row or column come from.
enum Source : uint8_t {
  /// One bit of the lane's number.
  Lane0,
  Lane1,
  Lane2,
  Lane3,
  Lane4,
  /// The next bit of the element's index in the fragment.
  Next,
  /// The bits of that index that select within a register.
  Packed,
  /// As many of its next bits as the row or column still needs.
  Rest,
  End,
};

struct Step {
  Axis To = Row;
  Source From = End;
};

} // namespace

/// In the order of Pattern. A step does nothing once its axis has all its bits,
/// so one line serves every shape and type. `wmma` leaves its layouts open, and
/// uses the first three.
// clang-format off
static constexpr Step Patterns[][10] = {
  // A
  {{Column, Packed}, {Column, Lane0}, {Column, Lane1},
   {Row, Lane2}, {Row, Lane3}, {Row, Lane4}, {Row, Rest}, {Column, Rest}},
  // B
  {{Row, Packed}, {Row, Lane0}, {Row, Lane1}, {Row, Rest},
   {Column, Lane2}, {Column, Lane3}, {Column, Lane4}, {Column, Rest}},
  // Accumulator
  {{Column, Next}, {Column, Lane0}, {Column, Lane1},
   {Row, Lane2}, {Row, Lane3}, {Row, Lane4}, {Row, Rest}, {Column, Rest}},
  // WideMetadata
  {{Column, Next}, {Column, Next}, {Column, Next}, {Column, Lane0},
   {Row, Lane2}, {Row, Lane3}, {Row, Lane4}, {Row, Next}},
  // NarrowMetadata
  {{Column, Packed}, {Column, Lane1},
   {Row, Lane2}, {Row, Lane3}, {Row, Lane4}, {Row, Lane0}},
  // QuadRowA
  {{Column, Rest}, {Row, Lane0}, {Row, Lane1}, {Row, Lane4}},
  // QuadColumnA
  {{Row, Next}, {Row, Next}, {Row, Lane4}, {Column, Lane0}, {Column, Lane1}},
  // QuadRowB
  {{Column, Next}, {Column, Next}, {Column, Lane4}, {Row, Lane0}, {Row, Lane1}},
  // QuadColumnB
  {{Row, Rest}, {Column, Lane0}, {Column, Lane1}, {Column, Lane4}},
  // QuadHalfAccumulator
  {{Column, Rest}, {Row, Lane0}, {Row, Lane1}, {Row, Lane4}},
  // QuadFloatAccumulator
  {{Column, Next}, {Row, Lane0}, {Row, Next}, {Row, Lane4},
   {Column, Lane1}, {Column, Next}},
};
// clang-format on

Layout::Layout(Pattern P, unsigned Rows, unsigned Columns, unsigned ElementBits)
    : ElementBits(ElementBits), LaneShift(Log2_32(elementsPerRegister())) {
  auto PlaceOf = [&](Source From) {
    if (From <= Lane4)
      return LaneShift + From;
    unsigned Bit = IndexBits++;
    return Bit < LaneShift ? Bit : Bit + Log2_32(WarpSize);
  };
  for (auto [To, From] : Patterns[unsigned(P)]) {
    if (From == End)
      break;
    SmallVectorImpl<unsigned> &Bits = To == Row ? RowBits : ColumnBits;
    unsigned Missing = Log2_32(To == Row ? Rows : Columns) - Bits.size();
    unsigned Count = From == Rest ? Missing : From == Packed ? LaneShift : 1;
    for (Count = std::min(Count, Missing); Count; --Count)
      Bits.push_back(PlaceOf(From));
  }
}

enum class Direction { IntoCell, OutOfCell };

/// Moves the bits of a coordinate to or from their \p Places in a cell. Those
/// that go the same distance go together.
static Value *moveBits(IRBuilderBase &B, Value *V, ArrayRef<unsigned> Places,
                       Direction Way) {
  SmallMapVector<int, uint32_t, 4> Masks;
  for (auto [Bit, Place] : enumerate(Places)) {
    int From = int(Bit), To = int(Place);
    if (Way == Direction::OutOfCell)
      std::swap(From, To);
    Masks[To - From] |= 1U << From;
  }
  Value *Moved = nullptr;
  for (auto [Distance, Mask] : Masks) {
    Value *Part = B.CreateAnd(V, Mask);
    if (Distance)
      Part = Distance > 0 ? B.CreateShl(Part, Distance)
                          : B.CreateLShr(Part, -Distance);
    Moved = Moved ? B.CreateOr(Moved, Part) : Part;
  }
  return Moved;
}

Position Layout::position(IRBuilderBase &B, Value *Lane,
                          unsigned Element) const {
  unsigned Within = Element % elementsPerRegister();
  Value *Cell = B.CreateOr(B.CreateShl(Lane, LaneShift),
                           ((Element - Within) * WarpSize) + Within);
  return {moveBits(B, Cell, RowBits, Direction::OutOfCell),
          moveBits(B, Cell, ColumnBits, Direction::OutOfCell)};
}

Value *Layout::cell(IRBuilderBase &B, Position At) const {
  Value *OfRow = moveBits(B, At.Row, RowBits, Direction::IntoCell);
  return B.CreateOr(OfRow,
                    moveBits(B, At.Column, ColumnBits, Direction::IntoCell));
}

Value *Layout::fetch(IRBuilderBase &B, Value *Fragments, Position At,
                     Value *Lane) const {
  Value *Cell = cell(B, At);
  uint32_t Open = (WarpSize - 1) << LaneShift;
  for (unsigned Place : concat<const unsigned>(RowBits, ColumnBits))
    Open &= ~(1U << Place);
  if (Open)
    Cell = B.CreateOr(Cell, B.CreateAnd(B.CreateShl(Lane, LaneShift), Open));

  auto Load = [&](Type *Ty, Value *Index) {
    return B.CreateLoad(Ty, B.CreateGEP(Ty, Fragments, Index));
  };
  if (ElementBits >= 8)
    return Load(B.getIntNTy(ElementBits), Cell);
  Value *Bit = B.CreateMul(Cell, B.getInt32(ElementBits));
  Value *Word = Load(B.getInt32Ty(), B.CreateLShr(Bit, 5));
  return B.CreateAnd(B.CreateLShr(Word, B.CreateAnd(Bit, 31)),
                     maskTrailingOnes<uint32_t>(ElementBits));
}
