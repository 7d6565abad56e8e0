//===- DotProducts.cpp - Products in vectors ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The four lanes of a quad post one register each, side by side, and those 16
// bytes are a run of one row of A, or of one column of B. So a lane multiplies
// whole runs, and adds up the elements of four such vectors at once.
//
//===----------------------------------------------------------------------===//

#include "Packs.h"
#include "Product.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::matrix;

static constexpr unsigned RunBits = 128;

bool matrix::hasDotProducts(const Product &P) {
  return !P.Sparse && !P.isQuad() &&
         is_contained({ptx::Type::F16, ptx::Type::Bf16, ptx::Type::Tf32},
                      P.MatrixA.Type);
}

static Value *cellAddress(IRBuilderBase &B, const Operand &O, Value *Origin,
                          Position At) {
  return B.CreateGEP(B.getIntNTy(bitsOf(O.Type)), Origin, O.Cells.cell(B, At));
}

/// The run of \p O that starts at \p At from \p Origin, as floats.
static Value *loadRun(IRBuilderBase &B, const Operand &O, Value *Origin,
                      Position At) {
  unsigned Bits = bitsOf(O.Type), Count = RunBits / Bits;
  auto VectorOf = [&](Type *Ty) { return FixedVectorType::get(Ty, Count); };
  Value *Start = cellAddress(B, O, Origin, At);
  // Every device has this, even one without arithmetic on halves.
  if (O.Type == ptx::Type::F16)
    return spirv::callBuiltin(B, "ocl_vloada_halfn", VectorOf(B.getFloatTy()),
                              {B.getInt64(0), Start, B.getInt32(Count)},
                              B.getHalfTy());
  return widen(B, O.Type, B.CreateLoad(VectorOf(B.getIntNTy(Bits)), Start));
}

/// Adds neighbours, within each four elements: (x0+x1, x2+x3, y0+y1, y2+y3).
static Value *addPairs(IRBuilderBase &B, Value *X, Value *Y) {
  int Count = int(cast<FixedVectorType>(X->getType())->getNumElements());
  auto Take = [&](int First) {
    SmallVector<int> Mask;
    for (int I = First; I < Count; I += 4)
      Mask.append({I, I + 2, Count + I, Count + I + 2});
    return B.CreateShuffleVector(X, Y, Mask);
  };
  Value *Even = Take(0);
  return B.CreateFAdd(Even, Take(1));
}

/// The vector of the sums of each of \p Four vectors.
static Value *sumEach(IRBuilderBase &B, ArrayRef<Value *> Four) {
  Value *Front = addPairs(B, Four[0], Four[1]);
  Value *Sums = addPairs(B, Front, addPairs(B, Four[2], Four[3]));
  if (cast<FixedVectorType>(Sums->getType())->getNumElements() == 4)
    return Sums;
  Value *Low = B.CreateShuffleVector(Sums, {0, 1, 2, 3});
  return B.CreateFAdd(Low, B.CreateShuffleVector(Sums, {4, 5, 6, 7}));
}

/// Gives each NaN of a vector the GPU's bits, with no vector of booleans.
static Value *canonicalizeNaNs(IRBuilderBase &B, Value *V) {
  Type *Ty = V->getType()->getWithNewType(B.getInt32Ty());
  Value *Bits = B.CreateBitCast(V, Ty);
  Value *IsNaN = B.CreateAShr(B.CreateSub(ConstantInt::get(Ty, 0x7f800000),
                                          B.CreateAnd(Bits, 0x7fffffff)),
                              31);
  Bits = B.CreateOr(Bits, IsNaN);
  return B.CreateBitCast(B.CreateXor(Bits, B.CreateShl(IsNaN, 31)),
                         V->getType());
}

Values matrix::sumAsDotProducts(IRBuilderBase &B, const LaneView &View,
                                const Product &P) {
  const Layout &D = P.MatrixD.Cells;
  Value *Zero = B.getInt32(0);
  auto [Row, Column] = D.position(B, View.Lane, 0);
  Value *InA = cellAddress(B, P.MatrixA, View.Fragments[0], {Row, Zero});
  Value *InB = cellAddress(B, P.MatrixB, View.Fragments[1], {Zero, Column});
  Values Partial(D.elements());
  for (unsigned K = 0; K != P.Terms; K += RunBits / bitsOf(P.MatrixA.Type)) {
    SmallDenseMap<Value *, Value *> Rows, Columns;
    for (auto [I, Sum] : enumerate(Partial)) {
      auto [Down, Across] = D.position(B, Zero, I);
      Value *&X = Rows[Down], *&Y = Columns[Across];
      if (!X)
        X = loadRun(B, P.MatrixA, InA, {Down, B.getInt32(K)});
      if (!Y)
        Y = loadRun(B, P.MatrixB, InB, {B.getInt32(K), Across});
      Sum = Sum ? spirv::callOpenCL(B, "fma", {X, Y, Sum}) : B.CreateFMul(X, Y);
    }
  }

  Values Addends = P.readC(B, View), Elements;
  for (unsigned I = 0; I != Partial.size(); I += 4) {
    Value *Sums = sumEach(B, ArrayRef(Partial).slice(I, 4));
    Sums = B.CreateFAdd(Sums, pack(B, ArrayRef(Addends).slice(I, 4)));
    Elements.append(unpack(B, canonicalizeNaNs(B, Sums)));
  }
  return Elements;
}
