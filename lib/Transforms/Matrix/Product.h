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

/// A matrix in the lanes' registers, or one that `wgmma` has a descriptor of.
struct Operand {
  Operand(Role Name, ptx::Type Type, Pattern Order, Layout Cells)
      : Name(Name), Type(Type), Order(Order), Cells(std::move(Cells)) {}
  /// A or B of the product \p Call.
  static Operand multiplicand(const PTXCall &Call, Role Name);

  /// The address of the element at \p At, which has 8 bits or more.
  llvm::Value *address(llvm::IRBuilderBase &B, const LaneView &View,
                       Position At) const;
  /// The element at \p At, as widen() gives it.
  llvm::Value *fetch(llvm::IRBuilderBase &B, const LaneView &View,
                     Position At) const;
  /// A descriptor for the part of the matrix that starts at \p At.
  llvm::Value *partFrom(llvm::IRBuilderBase &B, llvm::Value *Descriptor,
                        Position At) const;

  Role Name;
  ptx::Type Type;
  Pattern Order;
  Layout Cells;
  bool InShared = false;
  /// In shared memory, whether elements that are neighbours have the same k.
  bool Transposed = false;

private:
  Values locate(llvm::IRBuilderBase &B, llvm::Value *Descriptor,
                Position At) const;
};

/// D = A * B + C. A sparse A is a dense matrix of half the columns, and its
/// metadata says which row of B each of those meets. Of `wgmma`, this is one
/// warp's share.
struct Product {
  explicit Product(const PTXCall &Call);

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
  /// Whether it is really C - A * B.
  bool Negated;

private:
  Operand accumulator(Role Name) const;
  llvm::Value *rowOfB(llvm::IRBuilderBase &B, const LaneView &View,
                      Position InA) const;
};

/// Makes the \p Bits of an element an i32, a float or a double. Those of bf16
/// and tf32 may come as a vector.
llvm::Value *widen(llvm::IRBuilderBase &B, ptx::Type Type, llvm::Value *Bits);
/// The bits of the f16 that is nearest to the f32 \p V.
llvm::Value *roundToHalf(llvm::IRBuilderBase &B, llvm::Value *V);

// Three ways to the lane's elements of D, as f32, that only some products have.
bool hasDotProducts(const Product &P);
Values sumAsDotProducts(llvm::IRBuilderBase &B, const LaneView &View,
                        const Product &P);

/// For a product with `.block_scale`.
Values sumWithScales(llvm::IRBuilderBase &B, const LaneView &View,
                     const Product &P);

/// Whether \p GPU has tensor cores for the floats of \p P.
bool hasTensorCores(const Product &P, TensorCores GPU);
Values sumAsTensorCores(llvm::IRBuilderBase &B, const LaneView &View,
                        const Product &P, TensorCores GPU);

} // namespace ptx2spv::matrix

#endif // PTX2SPV_LIB_TRANSFORMS_MATRIX_PRODUCT_H
