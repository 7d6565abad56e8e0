//===- Layout.h - Which lane holds which element ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A warp holds a matrix as one fragment in each lane. Number the elements of
// all lanes' first registers in a row, then those of their second, and so on,
// and call that number the cell. In every layout that PTX has, the bits of a
// cell are the bits of the element's row and column in some order. So a layout
// is that order, and can be run both ways.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_MATRIX_LAYOUT_H
#define PTX2SPV_LIB_TRANSFORMS_MATRIX_LAYOUT_H

#include "ptx2spv/Syntax/Operation.h"
#include "ptx2spv/Transforms/Utils/MatrixShape.h"
#include "llvm/IR/IRBuilder.h"

namespace ptx2spv::matrix {

struct Position {
  llvm::Value *Row;
  llvm::Value *Column;
};

enum class Pattern : uint8_t {
  A,
  B,
  Accumulator,
  /// The indices of a sparse A whose elements have 16 bits or more, or fewer.
  WideMetadata,
  NarrowMetadata,
  /// `mma.m8n8k4` on `.f16`, in which each pair of quads has its own matrices.
  QuadRowA,
  QuadColumnA,
  QuadRowB,
  QuadColumnB,
  QuadHalfAccumulator,
  QuadFloatAccumulator,
};

class Layout {
public:
  Layout(Pattern P, unsigned Rows, unsigned Columns, unsigned ElementBits);

  unsigned elementBits() const { return ElementBits; }
  /// How many elements and registers each lane has.
  unsigned elements() const { return 1U << IndexBits; }
  unsigned elementsPerRegister() const {
    return std::max(32 / ElementBits, 1U);
  }
  unsigned registers() const { return elements() / elementsPerRegister(); }

  /// Where \p Element of the fragment of \p Lane is in the matrix.
  Position position(llvm::IRBuilderBase &B, llvm::Value *Lane,
                    unsigned Element) const;

  /// The cell of the element at \p At.
  llvm::Value *cell(llvm::IRBuilderBase &B, Position At) const;

  /// Loads the element at \p At, as an integer, from all lanes' fragments.
  /// \p Lane gives the bits of the holder's number that the position does not.
  llvm::Value *fetch(llvm::IRBuilderBase &B, llvm::Value *Fragments,
                     Position At, llvm::Value *Lane) const;

private:
  /// For each bit of a row or column, from the lowest, its place in a cell.
  llvm::SmallVector<unsigned, 8> RowBits, ColumnBits;
  unsigned ElementBits;
  /// The place of the lane's number in a cell.
  unsigned LaneShift;
  /// The bits of an element's index in its fragment.
  unsigned IndexBits = 0;
};

} // namespace ptx2spv::matrix

#endif // PTX2SPV_LIB_TRANSFORMS_MATRIX_LAYOUT_H
