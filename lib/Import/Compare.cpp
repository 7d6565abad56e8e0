//===- Compare.cpp - setp, set and selp -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Expand.h"

using namespace llvm;
using namespace ptx2spv;
using ptx::Mod;
using ptx::Opcode;

namespace {
struct Comparison {
  Mod Name;
  CmpInst::Predicate Float, Unsigned, Signed;
};
} // namespace

using enum CmpInst::Predicate;
static constexpr Comparison Comparisons[] = {
    {Mod::Eq, FCMP_OEQ, ICMP_EQ, ICMP_EQ},
    {Mod::Ne, FCMP_ONE, ICMP_NE, ICMP_NE},
    {Mod::Lt, FCMP_OLT, ICMP_ULT, ICMP_SLT},
    {Mod::Le, FCMP_OLE, ICMP_ULE, ICMP_SLE},
    {Mod::Gt, FCMP_OGT, ICMP_UGT, ICMP_SGT},
    {Mod::Ge, FCMP_OGE, ICMP_UGE, ICMP_SGE},
    {Mod::Lo, BAD_FCMP_PREDICATE, ICMP_ULT, ICMP_ULT},
    {Mod::Ls, BAD_FCMP_PREDICATE, ICMP_ULE, ICMP_ULE},
    {Mod::Hi, BAD_FCMP_PREDICATE, ICMP_UGT, ICMP_UGT},
    {Mod::Hs, BAD_FCMP_PREDICATE, ICMP_UGE, ICMP_UGE},
    {Mod::Equ, FCMP_UEQ},
    {Mod::Neu, FCMP_UNE},
    {Mod::Ltu, FCMP_ULT},
    {Mod::Leu, FCMP_ULE},
    {Mod::Gtu, FCMP_UGT},
    {Mod::Geu, FCMP_UGE},
    {Mod::Num, FCMP_ORD},
    {Mod::Nan, FCMP_UNO},
};

std::optional<Mod> ptx2spv::comparisonFor(CmpInst::Predicate Float) {
  for (const Comparison &C : Comparisons)
    if (C.Float == Float)
      return C.Name;
  return std::nullopt;
}

CmpInst::Predicate ptx2spv::predicateOf(const ptx::Operation &Op, ptx::Type T) {
  const Comparison &C = *find_if(
      Comparisons, [&](const Comparison &C) { return Op.has(C.Name); });
  if (isFloat(T))
    return C.Float;
  return isSigned(T) ? C.Signed : C.Unsigned;
}

Value *ptx2spv::combineFlag(IRBuilderBase &B, const ptx::Operation &Op,
                            Value *Flag, Value *C) {
  return Op.has(Mod::And)   ? B.CreateAnd(Flag, C)
         : Op.has(Mod::Or)  ? B.CreateOr(Flag, C)
         : Op.has(Mod::Xor) ? B.CreateXor(Flag, C)
                            : Flag;
}

bool ptx2spv::expandCompare(IRBuilderBase &B, const ptx::Operation &Op,
                            Arguments Args, Expansion &Results) {
  if (Op.opcode() == Opcode::Selp) {
    Results.push_back(B.CreateSelect(Args[2], Args[0], Args[1]));
    return true;
  }

  auto IsNative = [](ptx::Type T) {
    return isScalarInteger(T) || isF32OrF64(T);
  };
  if (Op.has(Mod::Ftz) || !all_of(Op.types(), IsNative) ||
      foldsNearUnderflow(Args.take_front(2)))
    return false;
  Value *Holds =
      B.CreateCmp(predicateOf(Op, Op.types().back()), Args[0], Args[1]);
  Value *Result = combineFlag(B, Op, Holds, Args.back());

  if (Op.opcode() == Opcode::Setp) {
    Results.push_back(Result);
    if (Results.Wanted == 2)
      Results.push_back(combineFlag(B, Op, B.CreateNot(Holds), Args.back()));
    return true;
  }
  Type *T = exactType(B.getContext(), Op.type());
  Constant *True =
      T->isFloatTy() ? ConstantFP::get(T, 1) : Constant::getAllOnesValue(T);
  Results.push_back(B.CreateSelect(Result, True, Constant::getNullValue(T)));
  return true;
}
