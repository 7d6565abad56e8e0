//===- DotProducts.cpp - Products in vectors ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The four lanes of a quad post one register each, side by side, and those 16
// bytes are a run of one row of A, or of one column of B. So a lane multiplies
// whole runs, and adds up the elements of four such vectors at once. A swizzle
// keeps such runs together too.
//
// The runs of a transposed B are parts of its rows. There a lane computes half
// of each run, which is faster than picking out its own two columns first.
//
//===----------------------------------------------------------------------===//

#include "Packs.h"
#include "Product.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "llvm/Analysis/VectorUtils.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::matrix;

static constexpr unsigned RunBits = 128;

bool matrix::hasDotProducts(const Product &P) {
  return !P.Sparse && !P.isQuad() &&
         is_contained({ptx::Type::F16, ptx::Type::Bf16, ptx::Type::Tf32},
                      P.MatrixA.Type);
}

/// The \p Count elements at \p Start, as floats.
static Value *loadVector(IRBuilderBase &B, ptx::Type Element, Value *Start,
                         unsigned Count) {
  auto VectorOf = [&](Type *Ty) { return FixedVectorType::get(Ty, Count); };
  // Every device has this, even one without arithmetic on halves.
  if (Element == ptx::Type::F16)
    return spirv::callBuiltin(B, "ocl_vloada_halfn", VectorOf(B.getFloatTy()),
                              {B.getInt64(0), Start, B.getInt32(Count)},
                              B.getHalfTy());
  return widen(B, Element,
               B.CreateLoad(VectorOf(B.getIntNTy(bitsOf(Element))), Start));
}

/// The run of \p O that starts \p Further than \p First, as floats.
static Value *loadRun(IRBuilderBase &B, const LaneView &View, const Operand &O,
                      Position First, Position Further) {
  unsigned Bits = bitsOf(O.Type);
  // In a fragment the further part is a constant, so the device sees few
  // different addresses.
  Value *Start = O.InShared
                     ? O.address(B, View,
                                 {B.CreateOr(First.Row, Further.Row),
                                  B.CreateOr(First.Column, Further.Column)})
                     : B.CreateGEP(B.getIntNTy(Bits), O.address(B, View, First),
                                   O.Cells.cell(B, Further));
  return loadVector(B, O.Type, Start, RunBits / Bits);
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

/// As many elements of a row of A as a run has, from column \p K on.
static Value *loadFromA(IRBuilderBase &B, const LaneView &View,
                        const Product &P, Value *Row, Value *Down, unsigned K) {
  if (!P.MatrixA.Transposed)
    return loadRun(B, View, P.MatrixA, {Row, B.getInt32(0)},
                   {Down, B.getInt32(K)});
  // Converting a whole run is faster than converting one element in software.
  Values Elements;
  for (unsigned I : seq(RunBits / bitsOf(P.MatrixA.Type))) {
    Value *Run = loadRun(B, View, P.MatrixA, {B.getInt32(0), B.getInt32(0)},
                         {Down, B.getInt32(K + I)});
    Elements.push_back(B.CreateExtractElement(Run, Row));
  }
  return pack(B, Elements);
}

static Value *addProduct(IRBuilderBase &B, Value *X, Value *Y, Value *Sum) {
  return Sum ? spirv::callOpenCL(B, "fma", {X, Y, Sum}) : B.CreateFMul(X, Y);
}

/// The lane's elements of A * B, in vectors of four.
static Values sumAlongRuns(IRBuilderBase &B, const LaneView &View,
                           const Product &P) {
  const Layout &D = P.MatrixD.Cells;
  Value *Zero = B.getInt32(0);
  auto [Row, Column] = D.position(B, View.Lane, 0);
  Values Partial(D.elements()), Sums;
  for (unsigned K = 0; K != P.Terms; K += RunBits / bitsOf(P.MatrixA.Type)) {
    SmallDenseMap<Value *, Value *> Rows, Columns;
    for (auto [I, Sum] : enumerate(Partial)) {
      auto [Down, Across] = D.position(B, Zero, I);
      Value *&X = Rows[Down], *&Y = Columns[Across];
      if (!X)
        X = loadFromA(B, View, P, Row, Down, K);
      if (!Y)
        Y = loadRun(B, View, P.MatrixB, {Zero, Column},
                    {B.getInt32(K), Across});
      Sum = addProduct(B, X, Y, Sum);
    }
  }
  for (unsigned I = 0; I != Partial.size(); I += 4)
    Sums.push_back(sumEach(B, ArrayRef(Partial).slice(I, 4)));
  return Sums;
}

/// The same for a transposed B, whose elements have 16 bits.
static Values sumAcrossRuns(IRBuilderBase &B, const LaneView &View,
                            const Product &P) {
  constexpr unsigned Width = RunBits / 16, Taken = Width / 2;
  auto [Row, Column] = P.MatrixD.Cells.position(B, View.Lane, 0);
  Value *Skipped = B.CreateAnd(Column, Taken);
  // One for each of the rows that the lane has.
  std::array<Value *, 2> Runs, Partial = {};
  for (unsigned K : seq(P.Terms)) {
    Values Halves;
    for (unsigned First = 0; First != P.Size.N; First += Width) {
      Value *Run =
          P.MatrixB.address(B, View, {B.getInt32(K), B.getInt32(First)});
      Halves.push_back(loadVector(
          B, P.MatrixB.Type, B.CreateGEP(B.getInt16Ty(), Run, Skipped), Taken));
    }
    Value *Y = Halves.size() == 1 ? Halves[0] : concatenateVectors(B, Halves);
    for (unsigned I : {0, 1}) {
      if (K % Width == 0)
        Runs[I] = loadFromA(B, View, P, Row, B.getInt32(8 * I), K);
      Value *X = B.CreateShuffleVector(
          Runs[I], SmallVector<int>(P.Size.N / 2, K % Width));
      Partial[I] = addProduct(B, X, Y, Partial[I]);
    }
  }

  int Lower = int(P.Size.N / 2);
  auto Pairs = [&](int At) {
    return B.CreateShuffleVector(Partial[0], Partial[1],
                                 {At, At + 1, Lower + At, Lower + At + 1});
  };
  Value *IsSecond = B.CreateICmpNE(Column, Skipped);
  Values Sums;
  for (int At = 0; At != Lower; At += Taken) {
    Value *First = Pairs(At);
    Sums.push_back(B.CreateSelect(IsSecond, Pairs(At + 2), First));
  }
  return Sums;
}

Values matrix::sumAsDotProducts(IRBuilderBase &B, const LaneView &View,
                                const Product &P) {
  Values Fours = P.MatrixB.Transposed ? sumAcrossRuns(B, View, P)
                                      : sumAlongRuns(B, View, P);
  Values Addends = P.readC(B, View), Elements;
  for (auto [Index, Four] : enumerate(Fours)) {
    Value *C = pack(B, ArrayRef(Addends).slice(4 * Index, 4));
    Value *Sums = P.Negated ? B.CreateFSub(C, Four) : B.CreateFAdd(Four, C);
    Elements.append(unpack(B, canonicalizeNaNs(B, Sums)));
  }
  return Elements;
}
