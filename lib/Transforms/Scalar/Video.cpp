//===- Video.cpp - Scalar and SIMD video instructions ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These select parts of their operands, compute exactly, and then saturate,
// accumulate or merge. Exact means i64 for the scalar instructions, and i32 for
// the lanes of the SIMD ones.
//
//===----------------------------------------------------------------------===//

#include "ScalarBuilder.h"
#include "ptx2spv/Import/PTXCall.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::scalar;

namespace {
/// How an operand is written, as in `-$1.h0`.
struct Selector {
  bool Negated = false;
  /// Of one part; 32 without a suffix.
  unsigned Width = 32;
  /// The parts named, from the highest lane down.
  StringRef Digits;

  /// Which part \p Lane takes, or \p Default if that is not written.
  unsigned part(unsigned Lane, unsigned Default) const {
    return Lane < Digits.size() ? Digits[Digits.size() - 1 - Lane] - '0'
                                : Default;
  }
  unsigned start() const { return part(0, 0) * Width % 32; }
};

class VideoLowering {
public:
  VideoLowering(ScalarBuilder &B, Opcode Code);
  Value *scalar();
  Value *multiplyAdd();
  Value *simd(unsigned Lanes);

private:
  Value *operand(unsigned Index);
  Value *compute(Value *X, Value *Y);
  Value *shift(Value *X, Value *Count);
  bool isSignedSource(unsigned Index) const {
    return isSigned(B.Op.types().take_back(2)[Index]);
  }

  ScalarBuilder &B;
  /// The scalar instruction that works on each lane.
  Opcode Code;
  bool SignedResult;
  Selector Destination;
  Selector Sources[3];
};
} // namespace

static Selector selectorOf(const PTXCall &Call, Role R) {
  auto [Negated, Suffix] = Call.selector(R);
  unsigned Width = Suffix.empty() ? 32 : Suffix.starts_with('h') ? 16 : 8;
  return {Negated, Width, Suffix.substr(1)};
}

VideoLowering::VideoLowering(ScalarBuilder &B, Opcode Code)
    : B(B), Code(Code),
      SignedResult(Code != Opcode::Vset && isSigned(B.Op.type())),
      Destination(selectorOf(B.Call, Role::D)),
      Sources{selectorOf(B.Call, Role::A), selectorOf(B.Call, Role::B),
              selectorOf(B.Call, Role::C)} {}

Value *VideoLowering::operand(unsigned Index) {
  bool Signed = isSignedSource(Index);
  Value *Part = B.extractField(B.Sources[Index], Sources[Index].start(),
                               Sources[Index].Width, Signed);
  return B.CreateIntCast(Part, B.getInt64Ty(), Signed);
}

Value *VideoLowering::shift(Value *X, Value *Count) {
  Count = B.Op.has(Mod::Wrap)
              ? B.CreateAnd(Count, 31)
              : B.CreateBinaryIntrinsic(Intrinsic::umin, Count, B.getInt64(32));
  if (Code == Opcode::Vshr)
    return B.CreateAShr(X, Count);
  // An unsigned word could be shifted into the sign. Every positive multiple of
  // 2^32 gives the same result.
  if (!isSignedSource(0) && B.Op.has(Mod::Clamp)) {
    Value *Small = B.CreateBinaryIntrinsic(Intrinsic::umin, X, B.getInt64(1));
    X = B.CreateSelect(B.CreateICmpEQ(Count, B.getInt64(32)), Small, X);
  }
  return B.CreateShl(X, Count);
}

Value *VideoLowering::compute(Value *X, Value *Y) {
  switch (Code) {
  case Opcode::Vadd:
    return B.CreateAdd(X, Y);
  case Opcode::Vsub:
    return B.CreateSub(X, Y);
  case Opcode::Vabsdiff:
    return B.CreateBinaryIntrinsic(Intrinsic::abs, B.CreateSub(X, Y),
                                   B.getFalse());
  case Opcode::Vmin:
    return B.CreateBinaryIntrinsic(Intrinsic::smin, X, Y);
  case Opcode::Vmax:
    return B.CreateBinaryIntrinsic(Intrinsic::smax, X, Y);
  case Opcode::Vset:
    return B.CreateZExt(B.CreateICmp(predicateOf(B.Op, ptx::Type::S64), X, Y),
                        X->getType());
  case Opcode::Vshl:
  case Opcode::Vshr:
    return shift(X, Y);
  default: {
    // The average rounds away from zero.
    Value *Sum = B.CreateAdd(X, Y);
    Value *Carry = B.CreateZExt(B.CreateIsNotNeg(Sum), Sum->getType());
    return B.CreateAShr(B.CreateAdd(Sum, Carry), 1);
  }
  }
}

Value *VideoLowering::scalar() {
  Value *First = operand(0);
  Value *Result = compute(First, operand(1));
  if (B.Op.has(Mod::Sat))
    Result =
        B.clampTo(Result, /*FromSigned=*/true, Destination.Width, SignedResult);
  if (B.Op.hasAny(Mod::Min, Mod::Max))
    Result = B.CreateBinaryIntrinsic(
        B.Op.has(Mod::Min) ? Intrinsic::smin : Intrinsic::smax, Result,
        B.CreateIntCast(B.operand(Role::C), B.getInt64Ty(), SignedResult));
  Result = B.CreateTrunc(Result, B.getInt32Ty());
  if (B.Op.has(Mod::Add))
    return B.CreateAdd(Result, B.operand(Role::C));
  if (Destination.Width == 32 || !B.Call.has(Role::C))
    return Result;
  return B.insertField(B.operand(Role::C), Result, Destination.start(),
                       Destination.Width);
}

Value *VideoLowering::multiplyAdd() {
  bool NegateProduct = Sources[0].Negated != Sources[1].Negated;
  bool NegateAddend = Sources[2].Negated && !NegateProduct;
  bool SignedFactor = isSignedSource(0) || isSignedSource(1);
  bool Signed = SignedFactor || NegateProduct || NegateAddend;

  Value *First = operand(0);
  Value *Sum = B.CreateMul(First, operand(1));
  // A larger product would reach the sign, and saturates just the same.
  if (B.Op.has(Mod::Sat) && Signed && !SignedFactor)
    Sum = B.CreateBinaryIntrinsic(Intrinsic::umin, Sum, B.getInt64(1ULL << 62));
  if (NegateProduct)
    Sum = B.CreateNeg(Sum);
  Value *Addend = B.CreateIntCast(B.operand(Role::C), B.getInt64Ty(), Signed);
  Sum = NegateAddend ? B.CreateSub(Sum, Addend) : B.CreateAdd(Sum, Addend);
  if (B.Op.has(Mod::Po))
    Sum = B.CreateAdd(Sum, B.getInt64(1));
  if (unsigned Scale = B.Op.has(Mod::Shr7) ? 7 : B.Op.has(Mod::Shr15) ? 15 : 0)
    Sum = Signed ? B.CreateAShr(Sum, Scale) : B.CreateLShr(Sum, Scale);
  if (B.Op.has(Mod::Sat))
    Sum = B.clampTo(Sum, Signed, 32, Signed);
  return B.CreateTrunc(Sum, B.getInt32Ty());
}

Value *VideoLowering::simd(unsigned Lanes) {
  unsigned Width = 32 / Lanes;
  // Parts are numbered through both operands.
  auto Part = [&](unsigned Index, unsigned Lane) {
    unsigned Number = Sources[Index].part(Lane, Index * Lanes + Lane);
    return B.extractField(B.Sources[Number / Lanes % 2], Number % Lanes * Width,
                          Width, isSignedSource(Index));
  };
  Value *Result = B.operand(Role::C);
  for (unsigned Lane = 0; Lane < Lanes; ++Lane) {
    if (!Destination.Digits.empty() && !Destination.Digits.contains('0' + Lane))
      continue;
    Value *First = Part(0, Lane);
    Value *V = compute(First, Part(1, Lane));
    if (B.Op.has(Mod::Sat))
      V = B.clampTo(V, /*FromSigned=*/true, Width, SignedResult);
    Result = B.Op.has(Mod::Add) ? B.CreateAdd(Result, V)
                                : B.insertField(Result, V, Lane * Width, Width);
  }
  return Result;
}

Values scalar::lowerVideo(ScalarBuilder &B) {
  struct Family {
    Opcode Scalar, Dual, Quad;
  };
  // There is no scalar average, so that row names the dual one twice.
  static constexpr Family Families[] = {
      {Opcode::Vadd, Opcode::Vadd2, Opcode::Vadd4},
      {Opcode::Vsub, Opcode::Vsub2, Opcode::Vsub4},
      {Opcode::Vabsdiff, Opcode::Vabsdiff2, Opcode::Vabsdiff4},
      {Opcode::Vmin, Opcode::Vmin2, Opcode::Vmin4},
      {Opcode::Vmax, Opcode::Vmax2, Opcode::Vmax4},
      {Opcode::Vset, Opcode::Vset2, Opcode::Vset4},
      {Opcode::Vavrg2, Opcode::Vavrg2, Opcode::Vavrg4}};
  Opcode Code = B.Op.opcode();
  if (Code == Opcode::Vmad)
    return {VideoLowering(B, Code).multiplyAdd()};
  if (Code == Opcode::Vshl || Code == Opcode::Vshr)
    return {VideoLowering(B, Code).scalar()};
  for (auto [Scalar, Dual, Quad] : Families) {
    if (Code == Dual || Code == Quad)
      return {VideoLowering(B, Scalar).simd(Code == Dual ? 2 : 4)};
    if (Code == Scalar)
      return {VideoLowering(B, Scalar).scalar()};
  }
  return {};
}
