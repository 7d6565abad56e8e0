//===- ByteImage.cpp - A constant as bytes --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ByteImage.h"
#include "ptx2spv/Transforms/Utils/Aggregates.h"
#include "ptx2spv/Transforms/Utils/Types.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace ptx2spv;

/// Fewer zeros than this are cheaper to spell out than to give a type.
static constexpr uint64_t MinZeroRun = 256;
/// Well below the 16,383 that SPIR-V allows.
static constexpr size_t MaxStructMembers = 4096;

std::optional<ByteImage> ByteImage::of(Constant &C, const DataLayout &DL) {
  ByteImage Image;
  if (!Image.append(0, C, DL))
    return std::nullopt;
  return Image;
}

void ByteImage::append(uint64_t Offset, StringRef Bytes) {
  if (Runs.empty() || Offset - Runs.back().end() >= MinZeroRun)
    Runs.push_back({Offset < MinZeroRun ? 0 : Offset, ""});
  Run &Last = Runs.back();
  Last.Bytes.resize(Offset - Last.Offset);
  Last.Bytes += Bytes;
}

void ByteImage::append(uint64_t Offset, const APInt &Bits) {
  SmallVector<uint8_t, 16> Bytes(divideCeil(Bits.getBitWidth(), 8));
  StoreIntToMemory(Bits, Bytes.data(), Bytes.size());
  append(Offset, toStringRef(Bytes));
}

/// \p C as a number, if it is one. So is a function's address by now.
static ConstantInt *asInteger(Constant &C, const DataLayout &DL) {
  return dyn_cast<ConstantInt>(
      isa<ConstantExpr>(C) ? ConstantFoldConstant(&C, DL) : &C);
}

/// \p C as some of the bytes of a 64-bit address.
static std::optional<ByteImage::Slot> asSlot(uint64_t Offset, Constant &C,
                                             const DataLayout &DL) {
  if (!C.getType()->isIntOrPtrTy())
    return std::nullopt;
  unsigned Bits = DL.getTypeSizeInBits(C.getType());
  if (Bits == 64)
    return {{Offset, &C}};
  if (Bits > 64 || Bits % 8 || !isa<ConstantExpr>(C))
    return std::nullopt;
  Constant *Whole = nullptr;
  uint64_t Index = 0;
  if (Operator::getOpcode(&C) == Instruction::ExtractElement) {
    auto *Lane = dyn_cast<ConstantInt>(C.getOperand(1));
    if (!Lane || !Lane->getValue().ult(64 / Bits) ||
        !match(C.getOperand(0), m_BitCast(m_Constant(Whole))))
      return std::nullopt;
    Index = Lane->getZExtValue();
  } else if (!match(&C, m_PtrToInt(m_Constant(Whole))) &&
             !match(&C, m_Trunc(m_Constant(Whole)))) {
    return std::nullopt;
  }
  if (!Whole->getType()->isPointerTy() && !Whole->getType()->isIntegerTy(64))
    return std::nullopt;
  return {{Offset, Whole, Bits / 8, unsigned(Index * Bits / 8)}};
}

bool ByteImage::append(uint64_t Offset, Constant &C, const DataLayout &DL) {
  Type *Ty = C.getType();
  if (C.isNullValue() || isa<UndefValue>(C))
    return true;
  if (auto *Data = dyn_cast<ConstantDataSequential>(&C)) {
    append(Offset, Data->getRawDataValues());
  } else if (ConstantInt *Integer = asInteger(C, DL)) {
    append(Offset, Integer->getValue());
  } else if (auto *Float = dyn_cast<ConstantFP>(&C)) {
    append(Offset, Float->getValue().bitcastToAPInt());
  } else if (isa<ConstantAggregate>(C)) {
    // The elements of such a vector are packed as bits.
    if (Ty->isVectorTy() && DL.getTypeSizeInBits(Ty->getScalarType()) !=
                                DL.getTypeAllocSizeInBits(Ty->getScalarType()))
      return false;
    for (auto [Index, Element] : enumerate(C.operand_values()))
      if (!append(Offset + memberOffset(Ty, Index, DL),
                  *cast<Constant>(Element), DL))
        return false;
  } else if (Operator::getOpcode(&C) == Instruction::IntToPtr &&
             isa<ConstantInt>(C.getOperand(0))) {
    append(Offset, cast<ConstantInt>(C.getOperand(0))
                       ->getValue()
                       .zextOrTrunc(DL.getTypeSizeInBits(Ty)));
  } else if (std::optional<Slot> S = asSlot(Offset, C, DL)) {
    Slots.push_back(*S);
    append(Offset,
           APInt(64, Placeholder).extractBits(8 * S->Size, 8 * S->FirstByte));
  } else {
    return false;
  }
  return true;
}

uint32_t ByteImage::wordAt(uint64_t Offset) const {
  uint32_t Word = 0;
  for (unsigned Index = 0; Index != 4; ++Index, ++Offset) {
    auto It =
        partition_point(Runs, [&](const Run &R) { return R.end() <= Offset; });
    if (It != Runs.end() && It->Offset <= Offset)
      Word |= uint32_t(uint8_t(It->Bytes[Offset - It->Offset])) << 8 * Index;
  }
  return Word;
}

static Constant *concatenate(ArrayRef<Constant *> Pieces) {
  if (Pieces.size() <= MaxStructMembers)
    return ConstantStruct::getAnon(Pieces, /*Packed=*/true);
  size_t Half = Pieces.size() / 2;
  return concatenate({concatenate(Pieces.take_front(Half)),
                      concatenate(Pieces.drop_front(Half))});
}

/// PoCL initialises a variable with code that stores each element, and takes
/// minutes to compile that for 64 KB of bytes. So long runs become vectors.
static void spellOut(LLVMContext &Context, StringRef Bytes, bool InVectors,
                     SmallVectorImpl<Constant *> &Pieces) {
  constexpr size_t Lanes = 16, VectorBytes = 8 * Lanes;
  Type *Lane = Type::getInt64Ty(Context);
  while (InVectors && Bytes.size() > ByteImage::MaxNarrowBytes) {
    SmallVector<Constant *> Vectors;
    for (; Bytes.size() >= VectorBytes && Vectors.size() < MaxPlainElements;
         Bytes = Bytes.drop_front(VectorBytes))
      Vectors.push_back(ConstantDataVector::getRaw(
          Bytes.take_front(VectorBytes), Lanes, Lane));
    Pieces.push_back(ConstantArray::get(
        ArrayType::get(Vectors[0]->getType(), Vectors.size()), Vectors));
  }
  for (; !Bytes.empty(); Bytes = Bytes.substr(MaxPlainElements))
    Pieces.push_back(ConstantDataArray::getString(
        Context, Bytes.take_front(MaxPlainElements), /*AddNull=*/false));
}

Constant *ByteImage::toConstant(LLVMContext &Context, uint64_t Size,
                                const TargetEnv &Device) const {
  SmallVector<Constant *> Pieces;
  uint64_t End = 0;
  auto PadTo = [&](uint64_t Offset) {
    if (Offset > End)
      Pieces.push_back(Constant::getNullValue(
          ArrayType::get(Type::getInt8Ty(Context), Offset - End)));
  };
  for (const Run &R : Runs) {
    PadTo(R.Offset);
    spellOut(Context, R.Bytes, Device.has(Quirk::SlowInitializers), Pieces);
    End = R.end();
  }
  PadTo(Size);
  // Vectors need the packed struct, which takes their alignment away.
  bool IsBytes = Pieces.size() == 1 &&
                 Pieces[0]->getType()->getArrayElementType()->isIntegerTy();
  return IsBytes ? Pieces[0] : concatenate(Pieces);
}
