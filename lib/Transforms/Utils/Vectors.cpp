//===- Vectors.cpp - Take apart the vectors that SPIR-V lacks -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// SPIR-V has vectors of 2, 3, 4, 8 or 16 numbers. Any other vector becomes its
// elements, and so do the operands of intrinsics, so that the passes which
// expand those see only scalars:
//
//   %r = add <5 x i32> %a, %b   ->   %r0 = add i32 %a0, %b0  ...  %r4 = ...
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Utils/Aggregates.h"
#include "ptx2spv/Transforms/Utils/Legalize.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "ptx2spv/Transforms/Utils/TypeSplitter.h"
#include "ptx2spv/Transforms/Utils/Types.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include <numeric>

using namespace llvm;
using namespace ptx2spv;

/// 1 for a scalar.
static unsigned laneCount(Type *Ty) {
  auto *Vector = dyn_cast<FixedVectorType>(Ty);
  return Vector ? Vector->getNumElements() : 1;
}

static bool isVector(Value *V) { return isa<FixedVectorType>(V->getType()); }

bool ptx2spv::isLaneWise(IntrinsicInst &Call) {
  switch (Call.getIntrinsicID()) {
  case Intrinsic::exp10:
  case Intrinsic::frexp:
  case Intrinsic::ldexp:
  case Intrinsic::scmp:
  case Intrinsic::ucmp:
  case Intrinsic::sshl_sat:
  case Intrinsic::ushl_sat:
    return true;
  default:
    return isa<WithOverflowInst>(Call) ||
           isTriviallyVectorizable(Call.getIntrinsicID());
  }
}

static bool isReduction(IntrinsicInst &Call) {
  return Call.getCalledFunction()->getName().starts_with("llvm.vector.reduce.");
}

namespace {
class VectorSplitter : public TypeSplitter {
public:
  VectorSplitter(Module &M, Scalarize What) : TypeSplitter(M), What(What) {}

private:
  std::optional<Layout> layoutOf(Type *Ty) const override {
    if (!isOddVector(Ty))
      return std::nullopt;
    return Layout{Ty->getScalarType(), laneCount(Ty)};
  }
  Constant *partOf(Constant &C, unsigned Index) const override {
    return ConstantFoldConstant(&C, M.getDataLayout())
        ->getAggregateElement(Index);
  }
  bool needsRewrite(Instruction &I) const override;
  std::optional<Parts> rewrite(Instruction &I) override;

  Parts lanesOf(Value *V);
  Parts assemble(Type *Ty, const Parts &Lanes);
  Parts reinterpret(const Parts &Lanes, Type *Ty);
  Parts forEachLane(User::op_range Operands,
                    function_ref<Value *(ArrayRef<Value *>)> Make);
  std::optional<Parts> rewriteIntrinsic(IntrinsicInst &Call);
  Parts rewriteReduction(IntrinsicInst &Call);
  Parts rewriteLoad(LoadInst &Load);
  void rewriteStore(StoreInst &Store);
  Value *isLane(Value *Index, unsigned Lane);

  Scalarize What;
};
} // namespace

bool VectorSplitter::needsRewrite(Instruction &I) const {
  if (!isVector(&I) && none_of(I.operand_values(), isVector))
    return false;
  if (auto *Call = dyn_cast<IntrinsicInst>(&I))
    return isLaneWise(*Call) || isReduction(*Call);
  if (isa<BitCastInst>(I))
    return isOddInteger(I.getType()) ||
           isOddInteger(I.getOperand(0)->getType());
  // One condition for all lanes takes SPIR-V 1.4.
  if (isa<SelectInst>(I))
    return true;
  return What == Scalarize::AllArithmetic &&
         isa<BinaryOperator, UnaryOperator, CastInst>(I);
}

/// A scalar is its own one lane.
TypeSplitter::Parts VectorSplitter::lanesOf(Value *V) {
  if (!isVector(V) || isOddVector(V->getType()))
    return partsOf(V);
  Parts Lanes;
  for (unsigned Lane : seq(laneCount(V->getType())))
    Lanes.push_back(B.CreateExtractElement(V, Lane));
  return Lanes;
}

/// The parts of a value of type \p Ty.
TypeSplitter::Parts VectorSplitter::assemble(Type *Ty, const Parts &Lanes) {
  if (!Ty->isVectorTy() || isOddVector(Ty))
    return Lanes;
  Value *Vector = PoisonValue::get(Ty);
  for (auto [Index, Lane] : enumerate(Lanes))
    Vector = B.CreateInsertElement(Vector, Lane, Index);
  return {Vector};
}

/// The same bits as the lanes of \p Ty.
TypeSplitter::Parts VectorSplitter::reinterpret(const Parts &Lanes, Type *Ty) {
  Type *Element = Ty->getScalarType();
  if (Element->isPointerTy())
    return Lanes;
  unsigned From = Lanes[0]->getType()->getScalarSizeInBits();
  unsigned To = Ty->getScalarSizeInBits();
  IntegerType *ChunkType = B.getIntNTy(std::lcm(From, To));
  Parts Result;
  for (Value *const *Lane = Lanes.begin(); Lane != Lanes.end();) {
    Value *Chunk = ConstantInt::get(ChunkType, 0);
    for (unsigned Bit = 0; Bit != ChunkType->getBitWidth(); Bit += From) {
      Value *Bits = B.CreateBitCast(*Lane++, B.getIntNTy(From));
      Chunk =
          B.CreateOr(Chunk, B.CreateShl(B.CreateZExt(Bits, ChunkType), Bit));
    }
    for (unsigned Bit = 0; Bit != ChunkType->getBitWidth(); Bit += To)
      Result.push_back(B.CreateBitCast(
          B.CreateTrunc(B.CreateLShr(Chunk, Bit), B.getIntNTy(To)), Element));
  }
  return Result;
}

TypeSplitter::Parts
VectorSplitter::forEachLane(User::op_range Operands,
                            function_ref<Value *(ArrayRef<Value *>)> Make) {
  SmallVector<Parts, 3> Columns;
  size_t Count = 1;
  for (Value *Operand : Operands)
    Count = std::max(Count, Columns.emplace_back(lanesOf(Operand)).size());
  Parts Result;
  for (size_t Lane : seq(Count)) {
    Parts Row;
    for (const Parts &Column : Columns)
      Row.push_back(Column[Column.size() == 1 ? 0 : Lane]);
    Result.push_back(Make(Row));
  }
  return Result;
}

TypeSplitter::Parts VectorSplitter::rewriteReduction(IntrinsicInst &Call) {
  Intrinsic::ID ID = Call.getIntrinsicID();
  Parts Lanes;
  for (Value *Argument : Call.args())
    Lanes.append(lanesOf(Argument));
  Value *Result = Lanes[0];
  for (Value *Lane : drop_begin(Lanes)) {
    if (ID == Intrinsic::vector_reduce_fmaximum)
      Result = B.CreateMaximum(Result, Lane);
    else if (ID == Intrinsic::vector_reduce_fminimum)
      Result = B.CreateMinimum(Result, Lane);
    else if (unsigned Opcode = getArithmeticReductionInstruction(ID);
             Instruction::isBinaryOp(Opcode))
      Result = B.CreateBinOp(Instruction::BinaryOps(Opcode), Result, Lane);
    else
      Result = B.CreateBinaryIntrinsic(getMinMaxReductionIntrinsicOp(ID),
                                       Result, Lane);
  }
  return Parts{Result};
}

std::optional<TypeSplitter::Parts>
VectorSplitter::rewriteIntrinsic(IntrinsicInst &Call) {
  if (isReduction(Call))
    return rewriteReduction(Call);
  if (!isLaneWise(Call))
    return std::nullopt;
  auto *Pair = dyn_cast<StructType>(Call.getType());
  Type *LaneType =
      Pair ? StructType::get(Pair->getElementType(0)->getScalarType(),
                             Pair->getElementType(1)->getScalarType())
           : Call.getType()->getScalarType();
  Parts Lanes = forEachLane(Call.args(), [&](ArrayRef<Value *> Arguments) {
    return B.CreateIntrinsic(LaneType, Call.getIntrinsicID(), Arguments);
  });
  if (!Pair)
    return assemble(Call.getType(), Lanes);

  Parts Members;
  for (auto [Index, Ty] : enumerate(Pair->elements())) {
    Parts Column;
    for (Value *Lane : Lanes)
      Column.push_back(B.CreateExtractValue(Lane, Index));
    Members.append(assemble(Ty, Column));
  }
  if (any_of(Pair->elements(), isOddVector))
    return Members;
  return Parts{createStruct(B, Pair, Members)};
}

TypeSplitter::Parts VectorSplitter::rewriteLoad(LoadInst &Load) {
  const DataLayout &DL = M.getDataLayout();
  Type *Ty = Load.getType(), *Element = Ty->getScalarType();
  if (!DL.typeSizeEqualsStoreSize(Element)) {
    Value *Bytes =
        loadPiece(Load, B.getIntNTy(DL.getTypeStoreSizeInBits(Ty)), 0);
    return reinterpret(
        {B.CreateTrunc(Bytes, B.getIntNTy(DL.getTypeSizeInBits(Ty)))}, Ty);
  }
  Parts Lanes;
  for (uint64_t Lane : seq(laneCount(Ty)))
    Lanes.push_back(
        loadPiece(Load, Element, Lane * DL.getTypeStoreSize(Element)));
  return Lanes;
}

void VectorSplitter::rewriteStore(StoreInst &Store) {
  const DataLayout &DL = M.getDataLayout();
  Type *Ty = Store.getValueOperand()->getType(), *Element = Ty->getScalarType();
  Parts Lanes = lanesOf(Store.getValueOperand());
  if (!DL.typeSizeEqualsStoreSize(Element)) {
    Value *Bits = reinterpret(Lanes, B.getIntNTy(DL.getTypeSizeInBits(Ty)))[0];
    return storePiece(
        Store, B.CreateZExt(Bits, B.getIntNTy(DL.getTypeStoreSizeInBits(Ty))),
        0);
  }
  for (auto [Index, Lane] : enumerate(Lanes))
    storePiece(Store, Lane, Index * DL.getTypeStoreSize(Element));
}

Value *VectorSplitter::isLane(Value *Index, unsigned Lane) {
  return B.CreateICmpEQ(B.CreateZExtOrTrunc(Index, B.getInt32Ty()),
                        B.getInt32(Lane));
}

std::optional<TypeSplitter::Parts> VectorSplitter::rewrite(Instruction &I) {
  Type *Ty = I.getType();
  if (auto *Call = dyn_cast<IntrinsicInst>(&I))
    return rewriteIntrinsic(*Call);
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return rewriteLoad(*Load);
  if (auto *Store = dyn_cast<StoreInst>(&I)) {
    rewriteStore(*Store);
    return Parts();
  }
  if (isa<BitCastInst>(I))
    return assemble(Ty, reinterpret(lanesOf(I.getOperand(0)), Ty));
  if (isa<BinaryOperator, UnaryOperator, CmpInst, CastInst, SelectInst,
          GetElementPtrInst>(I))
    return assemble(Ty, forEachLane(I.operands(), [&](ArrayRef<Value *> Row) {
                      return cloneWith(I, Ty->getScalarType(), Row);
                    }));
  if (!isa<ExtractElementInst, InsertElementInst, ShuffleVectorInst>(I))
    return std::nullopt;

  Parts Lanes = lanesOf(I.getOperand(0));
  if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I)) {
    Lanes.append(lanesOf(I.getOperand(1)));
    Parts Chosen;
    for (int Source : Shuffle->getShuffleMask())
      Chosen.push_back(Lanes[std::max(Source, 0)]);
    return assemble(Ty, Chosen);
  }
  // The builder folds a select only if all its operands are constants.
  auto Choose = [&](Value *Index, unsigned Lane, Value *Then, Value *Else) {
    Value *Condition = isLane(Index, Lane);
    if (auto *Known = dyn_cast<ConstantInt>(Condition))
      return Known->isOne() ? Then : Else;
    return B.CreateSelect(Condition, Then, Else);
  };
  if (isa<InsertElementInst>(I)) {
    for (auto [Index, Lane] : enumerate(Lanes))
      Lane = Choose(I.getOperand(2), Index, I.getOperand(1), Lane);
    return Lanes;
  }
  Value *Result = Lanes[0];
  for (auto [Index, Lane] : drop_begin(enumerate(Lanes)))
    Result = Choose(I.getOperand(1), Index, Lane, Result);
  return Parts{Result};
}

bool ptx2spv::scalarizeVectors(Module &M, const RareInstructions &All,
                               Scalarize What) {
  return VectorSplitter(M, What).run(All);
}
