//===- ScalarBuilder.cpp - What the scalar families share -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ScalarBuilder.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/Transforms/Utils/Subnormals.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace ptx2spv;
using namespace ptx2spv::scalar;

StringRef scalar::formatOf(ptx::Type T) {
  StringRef Name = spelling(T).split('x').first;
  Name.consume_back("p4"); // Padding.
  return Name;
}

bool scalar::isNarrowFloat(ptx::Type T) {
  return isFloat(T) && formatOf(T) != "f32" && formatOf(T) != "f64";
}

Value *scalar::createCanonicalNaN(IRBuilderBase &B, Value *V) {
  Value *Number = B.CreateBitCast(V, B.getFloatTy());
  return B.CreateSelect(B.CreateFCmpUNO(Number, Number),
                        B.CreateBitCast(B.getInt32(0x7fffffff), V->getType()),
                        V);
}

Rounding ScalarBuilder::rounding() const {
  return Op.hasAny(Mod::Rz, Mod::Rzi)   ? Rounding::Zero
         : Op.hasAny(Mod::Rm, Mod::Rmi) ? Rounding::Down
         : Op.hasAny(Mod::Rp, Mod::Rpi) ? Rounding::Up
         : Op.has(Mod::Rna)             ? Rounding::NearestAway
         : Op.has(Mod::Rs)              ? Rounding::Stochastic
                                        : Rounding::NearestEven;
}

void ScalarBuilder::note(StringRef What) {
  noteEmulation(*GetInsertBlock()->getParent(), What);
}

CallInst *ScalarBuilder::callTyped(const Twine &Name,
                                   ArrayRef<Value *> Arguments) {
  Type *Ty = Arguments[0]->getType();
  return callDeviceLib(*this,
                       Name + (Ty->isIntegerTy() ? "_b" : "_f") +
                           Twine(Ty->getScalarSizeInBits()),
                       Ty, Arguments);
}

Value *ScalarBuilder::callFlushing(const Twine &Name,
                                   ArrayRef<Value *> Arguments) {
  note("flush to zero");
  return markFlushed(callTyped(Name, Arguments));
}

Value *ScalarBuilder::extractField(Value *V, unsigned Start, unsigned Width,
                                   bool Signed) {
  unsigned Size = V->getType()->getIntegerBitWidth();
  unsigned Above = Size - Start - Width;
  if (Width == Size)
    return V;
  if (Signed)
    return CreateAShr(Above ? CreateShl(V, Above) : V, Size - Width);
  V = Start ? CreateLShr(V, Start) : V;
  return Above ? CreateAnd(V, APInt::getLowBitsSet(Size, Width)) : V;
}

Value *ScalarBuilder::insertField(Value *Into, Value *Field, unsigned Start,
                                  unsigned Width) {
  APInt Mask = APInt::getBitsSet(Into->getType()->getIntegerBitWidth(), Start,
                                 Start + Width);
  Value *Kept = CreateAnd(Into, ~Mask);
  return CreateOr(Kept,
                  CreateAnd(Start ? CreateShl(Field, Start) : Field, Mask));
}

Value *ScalarBuilder::clampTo(Value *V, bool FromSigned, unsigned Width,
                              bool ToSigned) {
  Type *Ty = V->getType();
  unsigned Size = Ty->getScalarSizeInBits();
  auto Limit = [&](Intrinsic::ID ID, const APInt &Bound) {
    V = CreateBinaryIntrinsic(ID, V, ConstantInt::get(Ty, Bound));
  };
  if (FromSigned && !ToSigned)
    Limit(Intrinsic::smax, APInt::getZero(Size));
  else if (FromSigned && Width < Size)
    Limit(Intrinsic::smax, APInt::getSignedMinValue(Width).sext(Size));
  if (Width - ToSigned < Size - FromSigned)
    Limit(FromSigned ? Intrinsic::smin : Intrinsic::umin,
          APInt::getLowBitsSet(Size, Width - ToSigned));
  return V;
}

Value *ScalarBuilder::packLanes(ArrayRef<Value *> Lanes, unsigned Width) {
  Value *Packed = nullptr;
  for (auto [Index, Lane] : enumerate(Lanes)) {
    if (Lane->getType() == resultType() && Lanes.size() == 1)
      return Lane;
    Value *Bits =
        Lane->getType()->isFloatTy() ? CreateBitCast(Lane, getInt32Ty()) : Lane;
    Bits = CreateZExtOrTrunc(Bits, resultType());
    Packed = Packed ? CreateOr(Packed, CreateShl(Bits, Index * Width)) : Bits;
  }
  return Packed;
}

Value *ScalarBuilder::decode(Value *V, ptx::Type T, unsigned Lane) {
  if (V->getType()->isFloatingPointTy())
    return V;
  if (Lane)
    V = CreateLShr(V, Lane * bitsOf(T) / lanesOf(T));
  StringRef Format = formatOf(T);
  if (Format == "f16" && Options.Device.F16)
    return CreateFPExt(CreateBitCast(CreateTrunc(V, getInt16Ty()), getHalfTy()),
                       getFloatTy());
  // What lies above a narrow number is ignored, so it need not be cut off.
  Value *Word = nullptr;
  if (match(V, m_Trunc(m_Value(Word))) && Word->getType()->isIntegerTy(32))
    V = Word;
  V = CreateZExtOrTrunc(V, getInt32Ty());
  if (Format == "f32" || Format == "tf32")
    return CreateBitCast(V, getFloatTy());
  note(Format);
  if (Format == "bf16")
    return CreateBitCast(match(V, m_LShr(m_Value(Word), m_SpecificInt(16)))
                             ? CreateAnd(Word, 0xffff0000)
                             : CreateShl(V, 16),
                         getFloatTy());
  return callDeviceLib(*this, "decode_" + Format, getFloatTy(), V);
}

Value *ScalarBuilder::decodeFlushed(Value *V, ptx::Type T, unsigned Lane) {
  if (formatOf(T) != "f16")
    return flush(decode(V, T, Lane));
  V = CreateZExt(V, getInt32Ty());
  return decode(flushBits(Lane ? CreateLShr(V, 16) : V, T), T);
}

Value *ScalarBuilder::decodeOperand(unsigned Index, ptx::Type T,
                                    unsigned Lane) {
  return flushes() ? decodeFlushed(Sources[Index], T, Lane)
                   : decode(Sources[Index], T, Lane);
}

Value *ScalarBuilder::encode(Value *V, ptx::Type T, Rounding Mode,
                             Value *Random) {
  StringRef Format = formatOf(T);
  bool Finite = Op.has(Mod::Satfinite);
  bool Plain = Mode == Rounding::NearestEven && !Finite;
  if (Plain && Format == "f16" && Options.Device.F16) {
    Value *Bits = CreateBitCast(CreateFPTrunc(V, getHalfTy()), getInt16Ty());
    Bits = CreateZExt(Bits, getInt32Ty());
    return CreateSelect(CreateFCmpUNO(V, V), getInt32(0x7fff), Bits);
  }
  note(Format);
  if (Plain && Format.ends_with("f16"))
    return callDeviceLib(*this, "encode_rn_" + Format, getInt32Ty(), V);
  Value *Bits = callDeviceLib(
      *this, "encode_" + Format, getInt32Ty(),
      {V, modeArgument(Mode), getInt1(Finite), Random ? Random : getInt32(0)});
  // A tf32 is laid out as the f32 of the same value.
  return Format == "tf32" ? CreateShl(Bits, 13) : Bits;
}

Value *ScalarBuilder::mapLanes(ptx::Type T,
                               function_ref<Value *(unsigned)> Compute) {
  Values Lanes;
  for (unsigned Lane = 0; Lane < lanesOf(T); ++Lane) {
    Value *V = Compute(Lane);
    V = clampFloat(isNarrowFloat(T) ? V : flushF32(V));
    if (isNarrowFloat(T))
      V = encode(V, T, rounding());
    else if (T == ptx::Type::F32x2 && !Options.FastMath)
      V = createCanonicalNaN(*this, V);
    Lanes.push_back(isNarrowFloat(T) && flushes() ? flushBits(V, T) : V);
  }
  return packLanes(Lanes, bitsOf(T) / lanesOf(T));
}

Value *ScalarBuilder::clampFloat(Value *V) {
  Constant *Zero = ConstantFP::getZero(V->getType());
  if (Op.has(Mod::Relu))
    return CreateSelect(CreateFCmpOLE(V, Zero), Zero, V);
  if (!Op.has(Mod::Sat))
    return V;
  Constant *One = ConstantFP::get(V->getType(), 1);
  V = CreateSelect(CreateFCmpOGT(V, Zero), V, Zero);
  return CreateSelect(CreateFCmpOLT(V, One), V, One);
}

Value *ScalarBuilder::flush(Value *V) {
  if (!V->getType()->isFloatTy())
    return V;
  if (auto *Number = dyn_cast<ConstantFP>(V))
    return Number->getValue().isDenormal()
               ? ConstantFP::getZero(V->getType(), Number->isNegative())
               : V;
  // In a chain of .ftz instructions, most operands are flushed already.
  // But one from another block may come to be passed through memory, and then
  // only the library's routines are known not to need subnormal numbers.
  bool CallsLibrary = is_contained(
      {Opcode::Add, Opcode::Mul, Opcode::Fma, Opcode::Mad}, Op.opcode());
  if (isFlushed(*V) &&
      (CallsLibrary || cast<CallInst>(V)->getParent() == GetInsertBlock()))
    return V;
  return callFlushing("flush", V);
}

Value *ScalarBuilder::flushBits(Value *Bits, ptx::Type T) {
  note("flush to zero");
  if (formatOf(T) == "f16")
    return callDeviceLib(*this, "flush_f16", getInt32Ty(), Bits);
  Value *Flushed = flush(decode(Bits, ptx::Type::Bf16));
  return CreateLShr(CreateBitCast(Flushed, getInt32Ty()), 16);
}
