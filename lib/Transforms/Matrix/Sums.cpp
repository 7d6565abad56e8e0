//===- Sums.cpp - The results of a product --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The lanes post A and B, and each computes the elements of D that it holds.
//
// The manual leaves the order and the rounding of a sum of floats open. Unless
// the user names a GPU to imitate, it is in at least single precision, and in
// the order that is fastest.
//
//===----------------------------------------------------------------------===//

#include "Product.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "ptx2spv/IR/Refusal.h"
#include "ptx2spv/Import/PTXCall.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::matrix;
using ptx::Mod;
using ptx::Opcode;

static Value *multiplyAdd(IRBuilderBase &B, const ptx::Operation &Op, Value *X,
                          Value *Y, Value *Sum) {
  if (Op.has(Mod::Popc)) {
    Value *Bits = Op.has(Mod::Xor) ? B.CreateXor(X, Y) : B.CreateAnd(X, Y);
    return B.CreateAdd(Sum, B.CreateUnaryIntrinsic(Intrinsic::ctpop, Bits));
  }
  if (Sum->getType()->isIntegerTy())
    return B.CreateAdd(Sum, B.CreateMul(X, Y));
  for (Mod Rounding : {Mod::Rz, Mod::Rm, Mod::Rp})
    if (Op.has(Rounding))
      return emitPTX(B, {Opcode::Fma, {Rounding, ptx::Type::F64}}, {X, Y, Sum});
  return B.CreateIntrinsic(Intrinsic::fma, Sum->getType(), {X, Y, Sum});
}

/// Adds to \p Starts the terms from \p Begin up to \p End, one by one.
static Values sumInOrder(IRBuilderBase &B, const LaneView &View,
                         const Product &P, unsigned Begin, unsigned End,
                         ArrayRef<Value *> Starts) {
  return P.foldTerms(B, View, Begin, End, Starts,
                     [&](unsigned, Value *X, Value *Y, Value *Sum) {
                       return multiplyAdd(B, P.Op, X, Y, Sum);
                     });
}

/// Products alone cannot overflow. With `.satfinite`, the GPU clamps the total
/// after each block of them.
static Values integerResults(IRBuilderBase &B, const LaneView &View,
                             const Product &P) {
  bool Clamps = P.Op.has(Mod::Satfinite);
  unsigned Block = Clamps && P.Op.has(Mod::M16n8k32) && !P.Sparse &&
                           bitsOf(P.MatrixA.Type) == 8
                       ? P.Terms / 2
                       : P.Terms;
  Values Totals = P.readC(B, View), Zeros(Totals.size(), B.getInt32(0));
  for (unsigned K = 0; K < P.Terms; K += Block)
    for (auto [Total, Sum] :
         zip_equal(Totals, sumInOrder(B, View, P, K, K + Block, Zeros)))
      Total = Clamps ? B.CreateBinaryIntrinsic(Intrinsic::sadd_sat, Sum, Total)
                     : B.CreateAdd(Sum, Total);
  return Totals;
}

/// Each row of A and column of B is cut into blocks, with a byte to scale each.
/// A quad has those of its two rows in two neighbouring lanes, and those of its
/// column in one. Operands say which lanes, and which of their bytes.
Values matrix::sumWithScales(IRBuilderBase &B, const LaneView &View,
                             const Product &P) {
  auto Fetch = [&](Role Scales, Role Ids, Value *Index, unsigned Block) {
    auto Id = [&](unsigned Which) {
      return B.CreateZExt(View.Operands.at(Ids)[Which], B.getInt32Ty());
    };
    Value *Lane = B.CreateShl(B.CreateAnd(Index, 7), 2);
    Lane = B.CreateOr(Lane, B.CreateShl(Id(1), Scales == Role::ScaleA));
    Lane = B.CreateOr(Lane, B.CreateLShr(Index, 3));
    Value *Byte = B.CreateOr(B.CreateShl(Lane, 2), Id(0));
    Value *At = B.CreatePtrAdd(View.Fragments.at(Scales),
                               B.CreateAdd(Byte, B.getInt32(Block)));
    return B.CreateZExt(B.CreateLoad(B.getInt8Ty(), At), B.getInt32Ty());
  };
  unsigned Blocks = P.Op.has(Mod::KindMxf8f6f4) ? 1
                    : P.Op.has(Mod::ScaleVec4X) ? 4
                                                : 2;
  unsigned Length = P.Terms / Blocks;
  Values Totals = P.readC(B, View);
  Values Zeros(Totals.size(), ConstantFP::getZero(B.getFloatTy()));
  for (unsigned Block : seq(Blocks))
    for (auto [I, Sum] : enumerate(sumInOrder(B, View, P, Block * Length,
                                              (Block + 1) * Length, Zeros))) {
      auto [Row, Column] = P.MatrixD.Cells.position(B, View.Lane, I);
      Value *Scaled =
          callDeviceLib(B, "tensor_scale", B.getFloatTy(),
                        {Sum, Fetch(Role::ScaleA, Role::IdsA, Row, Block),
                         Fetch(Role::ScaleB, Role::IdsB, Column, Block),
                         B.getInt1(P.Op.type(4) == ptx::Type::Ue4m3)});
      Totals[I] = B.CreateFAdd(Totals[I], Scaled);
    }
  return Totals;
}

/// `.satfinite` makes an infinity the largest number, and a NaN +0.
static Value *makeFinite(IRBuilderBase &B, Value *Sum, bool IsHalf) {
  Type *Ty = Sum->getType();
  double Largest = IsHalf ? 0x1.ffcp15 : 0x1.fffffep127;
  Value *Clamped =
      B.CreateMinNum(B.CreateMaxNum(Sum, ConstantFP::get(Ty, -Largest)),
                     ConstantFP::get(Ty, Largest));
  return B.CreateSelect(B.CreateFCmpUNO(Sum, Sum), ConstantFP::getZero(Ty),
                        Clamped);
}

static Values floatResults(IRBuilderBase &B, const LaneView &View,
                           const Product &P, std::optional<TensorCores> GPU) {
  Values Sums = P.Op.has(Mod::BlockScale) ? sumWithScales(B, View, P)
                : GPU                     ? sumAsTensorCores(B, View, P, *GPU)
                : hasDotProducts(P)
                    ? sumAsDotProducts(B, View, P)
                    : sumInOrder(B, View, P, 0, P.Terms, P.readC(B, View));
  bool IsHalf = P.MatrixD.Type == ptx::Type::F16;
  for (Value *&Sum : Sums) {
    if (P.Op.has(Mod::Satfinite))
      Sum = makeFinite(B, Sum, IsHalf);
    if (IsHalf)
      Sum = roundToHalf(B, Sum);
  }
  return Sums;
}

static std::string missingProducts(const Product &P) {
  if (P.Op.opcode() == Opcode::Wgmma)
    return "wgmma";
  if (P.Op.has(Mod::BlockScale))
    return "mma with .block_scale";
  bool AIsF8 = is_contained({ptx::Type::E4m3, ptx::Type::E5m2}, P.MatrixA.Type);
  const Operand &Lacked =
      AIsF8 && P.Op.has(Mod::KindF8f6f4) ? P.MatrixB : P.MatrixA;
  return ("products of ." + spelling(Lacked.Type)).str();
}

Collective matrix::describeProduct(const PTXCall &Call,
                                   std::optional<TensorCores> GPU) {
  Product P(Call);
  ptx::Type Result = P.MatrixD.Type;
  // Every GPU gives these the same results.
  if (!isFloat(Result) || Result == ptx::Type::F64)
    GPU.reset();
  if (GPU && !hasTensorCores(P, *GPU))
    refuse(*Call.Call,
           "the GPU that --tensor-cores names has no " + missingProducts(P));

  Collective Steps;
  for (const Operand *O : {&P.MatrixA, &P.MatrixB})
    if (O->InShared)
      Steps.Memory = Collective::Access::Read;
    else
      Steps.Posted.push_back({O->Name, O->Cells.registers()});
  if (P.Op.has(Mod::BlockScale))
    Steps.Posted.append({{Role::ScaleA}, {Role::ScaleB}});
  if (P.Sparse)
    Steps.Posted.push_back({Role::Metadata});
  else if (P.MatrixC.Order != P.MatrixD.Order)
    Steps.Posted.push_back({Role::C, P.MatrixC.Cells.registers()});
  Steps.Results = P.MatrixD.Cells.registers();
  Steps.UsesVectors = !GPU && hasDotProducts(P);
  Steps.Compute = [=](IRBuilderBase &B, const LaneView &View) {
    Values Elements = isFloat(Result) ? floatResults(B, View, P, GPU)
                                      : integerResults(B, View, P);
    Values Registers;
    unsigned Packed = P.MatrixD.Cells.elementsPerRegister();
    for (unsigned I : seq(P.MatrixD.Cells.registers()))
      Registers.push_back(
          packRegister(B, ArrayRef(Elements).slice(I * Packed, Packed)));
    return Registers;
  };
  return Steps;
}
