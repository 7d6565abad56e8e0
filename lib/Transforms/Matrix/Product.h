//===- Product.h - mma, mma.sp and wmma.mma ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_MATRIX_PRODUCT_H
#define PTX2SPV_LIB_TRANSFORMS_MATRIX_PRODUCT_H

#include "Collective.h"
#include "ptx2spv/Import/PTXCall.h"

namespace ptx2spv::matrix {

/// One of the four matrices of a product.
struct Operand {
  ptx::Type Type;
  Pattern Order;
  Layout Cells;

  Operand(ptx::Type Type, Pattern Order, unsigned Rows, unsigned Columns)
      : Type(Type), Order(Order), Cells(Order, Rows, Columns, bitsOf(Type)) {}
};

/// D = A * B + C. A sparse A is a dense matrix of half the columns, and its
/// metadata says which row of B each of those meets.
struct Product {
  explicit Product(const ptx::Operation &Op);

  /// Whether each pair of quads has matrices of its own.
  bool isQuad() const;
  /// The elements of C at the places of this lane's elements of D.
  Values readC(llvm::IRBuilderBase &B, const LaneView &View) const;

  /// Takes the factors X and Y of one term into \p State, which belongs to the
  /// lane's element number \p Element of D.
  using Step = llvm::function_ref<llvm::Value *(
      unsigned Element, llvm::Value *X, llvm::Value *Y, llvm::Value *State)>;
  /// Emits a loop over the terms from \p Begin up to \p End, with a state for
  /// each of the lane's elements of D. \p ColumnOf may give the terms another
  /// order than the columns of A have.
  Values foldTerms(
      llvm::IRBuilderBase &B, const LaneView &View, unsigned Begin,
      unsigned End, llvm::ArrayRef<llvm::Value *> Starts, Step Take,
      llvm::function_ref<llvm::Value *(llvm::Value *)> ColumnOf = {}) const;

  ptx::Operation Op;
  bool Sparse;
  Shape Size;
  /// The columns of A as it is stored.
  unsigned Terms;
  Operand MatrixA, MatrixB, MatrixC, MatrixD;

private:
  ptx::Type typeOf(unsigned Index) const;
  Operand multiplicand(bool IsA) const;
  Operand accumulator(unsigned TypeIndex) const;
  llvm::Value *rowOfB(llvm::IRBuilderBase &B, const LaneView &View,
                      Position InA) const;
};

/// Makes the \p Bits of an element an i32, a float or a double. Those of bf16
/// and tf32 may come as a vector.
llvm::Value *widen(llvm::IRBuilderBase &B, ptx::Type Type, llvm::Value *Bits);
/// The bits of the f16 that is nearest to the f32 \p V.
llvm::Value *roundToHalf(llvm::IRBuilderBase &B, llvm::Value *V);

// Two ways to the lane's elements of D, as f32, that only some products have.
bool hasDotProducts(const Product &P);
Values sumAsDotProducts(llvm::IRBuilderBase &B, const LaneView &View,
                        const Product &P);

/// Whether \p GPU has tensor cores for the floats of \p P.
bool hasTensorCores(const Product &P, TensorCores GPU);
Values sumAsTensorCores(llvm::IRBuilderBase &B, const LaneView &View,
                        const Product &P, TensorCores GPU);

} // namespace ptx2spv::matrix

#endif // PTX2SPV_LIB_TRANSFORMS_MATRIX_PRODUCT_H
