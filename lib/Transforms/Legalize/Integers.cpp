//===- Integers.cpp - Carry odd and wide integers in 64-bit words ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// SPIR-V has integers of 8, 16, 32 and 64 bits. Any other becomes words, least
// significant first, and the bits past its width are always zero:
//
//   %r = add i128 %a, %b   ->   %r0 = add i64 %a0, %b0
//                               %carry = icmp ult i64 %r0, %a0  ...
//
// Words that are constant or unused fold away, so that the high half of a
// 64-bit product is one `mul_hi`. Earlier passes have expanded intrinsics,
// wide division and conversions from and to wide integers.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Support/Limits.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "ptx2spv/Transforms/Utils/TypeSplitter.h"
#include "ptx2spv/Transforms/Utils/Types.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

static constexpr unsigned WordBits = 64;

static unsigned wordCount(Type *Ty) {
  return divideCeil(Ty->getIntegerBitWidth(), WordBits);
}

static bool isZero(Value *V) {
  return isa<ConstantInt>(V) && cast<ConstantInt>(V)->isZero();
}

/// Whether \p V is a signed 64-bit number, made wider.
static bool isExtendedWord(Value *V) {
  if (auto *C = dyn_cast<ConstantInt>(V))
    return C->getValue().isSignedIntN(WordBits);
  auto *Extension = dyn_cast<SExtInst>(V);
  return Extension && wordCount(Extension->getSrcTy()) == 1;
}

namespace {
class IntegerSplitter : public TypeSplitter {
public:
  using TypeSplitter::TypeSplitter;

private:
  std::optional<Layout> layoutOf(Type *Ty) const override {
    if (!isOddInteger(Ty))
      return std::nullopt;
    return Layout{Type::getInt64Ty(Ty->getContext()), wordCount(Ty)};
  }
  Constant *partOf(Constant &C, unsigned Index) const override {
    auto *Number = dyn_cast<ConstantInt>(&C);
    return Number ? ConstantInt::get(Type::getInt64Ty(C.getContext()),
                                     Number->getValue().getRawData()[Index])
                  : nullptr;
  }
  std::optional<Parts> rewrite(Instruction &I) override;

  Parts wordsOf(Value *V, bool IsSigned, unsigned Count = 0);
  Parts truncate(Parts Words, Type *Ty);
  Parts add(const Parts &L, const Parts &R, bool Subtract = false);
  Parts multiply(const Parts &L, const Parts &R);
  Parts shift(Parts Words, Value *Amount, Instruction::BinaryOps Opcode);
  Value *compare(ICmpInst &Compare);
  std::optional<Parts> rewriteBinary(BinaryOperator &I);
  std::optional<Parts> rewriteCast(CastInst &I);
  Parts rewriteLoad(LoadInst &Load);
  void rewriteStore(StoreInst &Store);
  void rewriteSwitch(SwitchInst &Switch);
};
} // namespace

/// Extends any integer to whole words, and to at least \p Count of them.
TypeSplitter::Parts IntegerSplitter::wordsOf(Value *V, bool IsSigned,
                                             unsigned Count) {
  Parts Words = partsOf(V);
  unsigned Spare = -V->getType()->getIntegerBitWidth() % WordBits;
  if (!isOddInteger(V->getType()))
    Words[0] = B.CreateIntCast(V, B.getInt64Ty(), IsSigned);
  else if (IsSigned && Spare)
    Words.back() = B.CreateAShr(B.CreateShl(Words.back(), Spare), Spare);
  if (Count > Words.size())
    Words.resize(Count, IsSigned ? B.CreateAShr(Words.back(), WordBits - 1)
                                 : B.getInt64(0));
  return Words;
}

/// The parts of the low bits of \p Words, as a \p Ty.
TypeSplitter::Parts IntegerSplitter::truncate(Parts Words, Type *Ty) {
  if (!isOddInteger(Ty))
    return {B.CreateTrunc(Words[0], Ty)};
  Words.truncate(wordCount(Ty));
  if (unsigned TopBits = Ty->getIntegerBitWidth() % WordBits)
    Words.back() = B.CreateAnd(Words.back(), maxUIntN(TopBits));
  return Words;
}

TypeSplitter::Parts IntegerSplitter::add(const Parts &L, const Parts &R,
                                         bool Subtract) {
  // Adds or subtracts one word, and says whether that wrapped around.
  auto Step = [&](Value *&Word, Value *Operand) -> Value * {
    if (isZero(Operand))
      return B.getFalse();
    Value *Old = Word;
    Word = Subtract ? B.CreateSub(Old, Operand) : B.CreateAdd(Old, Operand);
    return B.CreateICmpULT(Subtract ? Old : Word, Operand);
  };
  Parts Result = L;
  Value *Carry = B.getInt64(0);
  for (auto [Word, Operand] : zip_equal(Result, R)) {
    Value *Wrapped = Step(Word, Operand);
    Value *WrappedAgain = Step(Word, Carry);
    Carry = B.CreateZExt(B.CreateOr(Wrapped, WrappedAgain), B.getInt64Ty());
  }
  return Result;
}

TypeSplitter::Parts IntegerSplitter::multiply(const Parts &L, const Parts &R) {
  const Parts Zero(L.size(), B.getInt64(0));
  Parts Sum = Zero;
  for (size_t I : seq(L.size())) {
    Parts Low = Zero, High = Zero;
    for (size_t J : seq(L.size() - I)) {
      if (isZero(L[I]) || isZero(R[J]))
        continue;
      Low[I + J] = B.CreateMul(L[I], R[J]);
      if (I + J + 1 != L.size())
        High[I + J + 1] = spirv::callOpenCL(B, "u_mul_hi", {L[I], R[J]});
    }
    Sum = add(I ? add(Sum, Low) : Low, High);
  }
  return Sum;
}

TypeSplitter::Parts IntegerSplitter::shift(Parts Words, Value *Amount,
                                           Instruction::BinaryOps Opcode) {
  bool IsLeft = Opcode == Instruction::Shl;
  auto Along = IsLeft ? Instruction::Shl : Instruction::LShr;
  auto Against = IsLeft ? Instruction::LShr : Instruction::Shl;
  Value *Fill = Opcode == Instruction::AShr
                    ? B.CreateAShr(Words.back(), WordBits - 1)
                    : B.getInt64(0);
  // From here on, bits move towards the first word.
  if (IsLeft)
    std::reverse(Words.begin(), Words.end());

  Value *Bits = B.CreateAnd(Amount, WordBits - 1);
  if (!isZero(Bits)) {
    Value *Rest = B.CreateXor(Bits, WordBits - 1);
    for (size_t I : seq(Words.size() - 1)) {
      // Two steps, because a shift by a whole word is undefined.
      Value *Entering =
          isa<Constant>(Bits)
              ? B.CreateBinOp(Against, Words[I + 1],
                              B.CreateAdd(Rest, B.getInt64(1)))
              : B.CreateBinOp(
                    Against,
                    B.CreateBinOp(Against, Words[I + 1], B.getInt64(1)), Rest);
      Words[I] = B.CreateOr(B.CreateBinOp(Along, Words[I], Bits), Entering);
    }
    Words.back() = B.CreateBinOp(Opcode, Words.back(), Bits);
  }
  for (size_t Step = 1; Step < Words.size(); Step *= 2) {
    Value *Moves = B.CreateIsNotNull(B.CreateAnd(Amount, Step * WordBits));
    if (isZero(Moves))
      continue;
    for (size_t I : seq(Words.size())) {
      Value *Moved = I + Step < Words.size() ? Words[I + Step] : Fill;
      Words[I] = isa<ConstantInt>(Moves)
                     ? Moved
                     : B.CreateSelect(Moves, Moved, Words[I]);
    }
  }
  if (IsLeft)
    std::reverse(Words.begin(), Words.end());
  return Words;
}

Value *IntegerSplitter::compare(ICmpInst &Compare) {
  Parts L = wordsOf(Compare.getOperand(0), Compare.isSigned());
  Parts R = wordsOf(Compare.getOperand(1), Compare.isSigned());
  Value *Result = nullptr;
  for (size_t I : seq(L.size())) {
    Value *Here =
        B.CreateICmp(I + 1 == L.size() ? Compare.getPredicate()
                                       : Compare.getUnsignedPredicate(),
                     L[I], R[I]);
    Result =
        I ? B.CreateSelect(B.CreateICmpEQ(L[I], R[I]), Result, Here) : Here;
  }
  return Result;
}

std::optional<TypeSplitter::Parts>
IntegerSplitter::rewriteBinary(BinaryOperator &I) {
  Instruction::BinaryOps Opcode = I.getOpcode();
  bool IsSigned = Opcode == Instruction::SDiv || Opcode == Instruction::SRem;
  Parts L = wordsOf(I.getOperand(0), IsSigned || Opcode == Instruction::AShr);
  Parts R = wordsOf(I.getOperand(1), IsSigned);
  if (I.isShift()) {
    L = shift(L, R[0], Opcode);
  } else if (I.isBitwiseLogicOp() || L.size() == 1) {
    for (auto [Word, Operand] : zip_equal(L, R))
      Word = B.CreateBinOp(Opcode, Word, Operand);
  } else if (Opcode == Instruction::Add || Opcode == Instruction::Sub) {
    L = add(L, R, Opcode == Instruction::Sub);
  } else if (Opcode != Instruction::Mul || L.size() > limits::ProductWords) {
    return std::nullopt;
  } else if (L.size() == 2 && all_of(I.operand_values(), isExtendedWord)) {
    L = {B.CreateMul(L[0], R[0]),
         spirv::callOpenCL(B, "s_mul_hi", {L[0], R[0]})};
  } else {
    L = multiply(L, R);
  }
  return truncate(L, I.getType());
}

std::optional<TypeSplitter::Parts> IntegerSplitter::rewriteCast(CastInst &I) {
  Value *Source = I.getOperand(0);
  Type *Ty = I.getType();
  bool IsSigned = isa<SExtInst, SIToFPInst>(I);
  if (isa<TruncInst, ZExtInst, SExtInst>(I))
    return truncate(wordsOf(Source, IsSigned, wordCount(Ty)), Ty);
  bool IsFromWords = isOddInteger(Source->getType());
  if (isa<BitCastInst>(I) ||
      (!isa<PtrToIntInst, IntToPtrInst>(I) &&
       wordCount(IsFromWords ? Source->getType() : Ty) > 1))
    return std::nullopt;
  if (IsFromWords)
    return Parts{B.CreateCast(I.getOpcode(), wordsOf(Source, IsSigned)[0], Ty)};
  Value *Word = B.CreateCast(I.getOpcode(), Source, B.getInt64Ty());
  return truncate(wordsOf(Word, /*IsSigned=*/false, wordCount(Ty)), Ty);
}

/// Calls \p Visit with the offset and the size of each piece in which an
/// integer is loaded or stored. No piece spans two words.
static void forEachPiece(Type *Ty,
                         function_ref<void(unsigned, unsigned)> Visit) {
  unsigned Bytes = divideCeil(Ty->getIntegerBitWidth(), 8);
  for (unsigned Offset = 0, Size = 0; Offset != Bytes; Offset += Size)
    Visit(Offset, Size = std::min(bit_floor(Bytes - Offset), 8U));
}

TypeSplitter::Parts IntegerSplitter::rewriteLoad(LoadInst &Load) {
  if (Load.getType()->isIntegerTy(128)) {
    Value *Both = loadPiece(Load, FixedVectorType::get(B.getInt64Ty(), 2), 0);
    return {B.CreateExtractElement(Both, uint64_t(0)),
            B.CreateExtractElement(Both, 1)};
  }
  Parts Words(wordCount(Load.getType()), B.getInt64(0));
  forEachPiece(Load.getType(), [&](unsigned Offset, unsigned Size) {
    Value *Piece = B.CreateZExt(loadPiece(Load, B.getIntNTy(8 * Size), Offset),
                                B.getInt64Ty());
    Value *&Word = Words[Offset / 8];
    Word = B.CreateOr(Word, B.CreateShl(Piece, Offset % 8 * 8));
  });
  return truncate(Words, Load.getType());
}

void IntegerSplitter::rewriteStore(StoreInst &Store) {
  Type *Ty = Store.getValueOperand()->getType();
  Parts Words = partsOf(Store.getValueOperand());
  if (Ty->isIntegerTy(128)) {
    Value *Low = B.CreateInsertElement(FixedVectorType::get(B.getInt64Ty(), 2),
                                       Words[0], uint64_t(0));
    return storePiece(Store, B.CreateInsertElement(Low, Words[1], 1), 0);
  }
  forEachPiece(Ty, [&](unsigned Offset, unsigned Size) {
    Value *Piece = B.CreateLShr(Words[Offset / 8], Offset % 8 * 8);
    storePiece(Store, B.CreateTrunc(Piece, B.getIntNTy(8 * Size)), Offset);
  });
}

/// Switches on the number of the case that matches.
void IntegerSplitter::rewriteSwitch(SwitchInst &Switch) {
  Parts Words = partsOf(Switch.getCondition());
  Value *Number = B.getInt32(Switch.getNumCases());
  for (auto Case : Switch.cases()) {
    Value *Matches = B.getTrue();
    for (auto [Word, Wanted] : zip_equal(Words, partsOf(Case.getCaseValue())))
      Matches = B.CreateAnd(Matches, B.CreateICmpEQ(Word, Wanted));
    Number = B.CreateSelect(Matches, B.getInt32(Case.getCaseIndex()), Number);
  }
  SwitchInst *New = B.CreateSwitch(Number, Switch.getDefaultDest());
  for (auto Case : Switch.cases())
    New->addCase(B.getInt32(Case.getCaseIndex()), Case.getCaseSuccessor());
}

std::optional<TypeSplitter::Parts> IntegerSplitter::rewrite(Instruction &I) {
  if (auto *Binary = dyn_cast<BinaryOperator>(&I))
    return rewriteBinary(*Binary);
  if (auto *Cast = dyn_cast<CastInst>(&I))
    return rewriteCast(*Cast);
  if (auto *Compare = dyn_cast<ICmpInst>(&I))
    return Parts{compare(*Compare)};
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return rewriteLoad(*Load);
  if (isa<GetElementPtrInst, ExtractElementInst, InsertElementInst>(I)) {
    // The odd integers are indices.
    Parts Operands;
    for (Value *Operand : I.operand_values())
      Operands.push_back(isOddInteger(Operand->getType())
                             ? wordsOf(Operand, isa<GetElementPtrInst>(I))[0]
                             : Operand);
    if (!isOddInteger(I.getType()) && !isOddVector(I.getType()))
      return Parts{cloneWith(I, I.getType(), Operands)};
  }
  if (auto *Store = dyn_cast<StoreInst>(&I))
    rewriteStore(*Store);
  else if (auto *Switch = dyn_cast<SwitchInst>(&I))
    rewriteSwitch(*Switch);
  else
    return std::nullopt;
  return Parts();
}

bool IntegersPass::lower(Module &M, ModuleAnalysisManager &AM) {
  return IntegerSplitter(M).run(RareInstructions::of(M, AM));
}
