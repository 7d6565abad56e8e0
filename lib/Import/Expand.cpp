//===- Expand.cpp - Instructions as generic LLVM operations ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Expand.h"

using namespace llvm;
using namespace ptx2spv;
using ptx::Opcode;

Type *ptx2spv::exactType(LLVMContext &Context, ptx::Type T) {
  if (T == ptx::Type::F32)
    return Type::getFloatTy(Context);
  if (T == ptx::Type::F64)
    return Type::getDoubleTy(Context);
  if (T == ptx::Type::Pred)
    return Type::getInt1Ty(Context);
  return Type::getIntNTy(Context, std::max(8U, llvm::bit_ceil(bitsOf(T))));
}

/// Casts an integer. Narrow values live in wider registers, so most chains of
/// casts come down to one, or none.
static Value *resize(IRBuilderBase &B, Value *V, Type *To, bool IsSigned) {
  unsigned Bits = V->getType()->getIntegerBitWidth();
  if (V->getType() == To || Bits > 64 || !isa<ZExtInst, SExtInst, TruncInst>(V))
    return B.CreateIntCast(V, To, IsSigned);
  Value *Origin = cast<CastInst>(V)->getOperand(0);
  if (To->getIntegerBitWidth() < Bits || isa<ZExtInst>(V) ||
      (IsSigned && isa<SExtInst>(V)))
    return B.CreateIntCast(Origin, To, isa<SExtInst>(V));
  return B.CreateIntCast(V, To, IsSigned);
}

Value *ptx2spv::reinterpret(IRBuilderBase &B, Value *V, Type *To,
                            bool IsSigned) {
  if (V->getType() == To)
    return V;
  if (auto *Cast = dyn_cast<BitCastInst>(V); Cast && Cast->getSrcTy() == To)
    return Cast->getOperand(0);
  if (V->getType()->isIntegerTy() && To->isIntegerTy())
    return resize(B, V, To, IsSigned);
  auto IntegerLike = [&](Type *T) {
    return B.getIntNTy(T->isPointerTy() ? 64 : T->getPrimitiveSizeInBits());
  };
  V = B.CreateBitOrPointerCast(V, IntegerLike(V->getType()));
  V = resize(B, V, IntegerLike(To), IsSigned);
  return B.CreateBitOrPointerCast(V, To);
}

bool ptx2spv::expand(IRBuilderBase &B, const ptx::Operation &Op, Arguments Args,
                     Expansion &Results) {
  switch (Op.opcode()) {
  case Opcode::Abs:
  case Opcode::Add:
  case Opcode::Div:
  case Opcode::Fma:
  case Opcode::Mad:
  case Opcode::Max:
  case Opcode::Min:
  case Opcode::Mul:
  case Opcode::Neg:
  case Opcode::Rcp:
  case Opcode::Rem:
  case Opcode::Sqrt:
  case Opcode::Sub:
    return (isFloat(Op.type()) ? expandFloat : expandInteger)(B, Op, Args,
                                                              Results);
  case Opcode::And:
  case Opcode::Brev:
  case Opcode::Clz:
  case Opcode::Cnot:
  case Opcode::Not:
  case Opcode::Or:
  case Opcode::Popc:
  case Opcode::Shf:
  case Opcode::Shl:
  case Opcode::Shr:
  case Opcode::Xor:
    return expandLogic(B, Op, Args, Results);
  case Opcode::Selp:
  case Opcode::Set:
  case Opcode::Setp:
    return expandCompare(B, Op, Args, Results);
  case Opcode::Cvt:
    return expandConvert(B, Op, Args, Results);
  case Opcode::Atom:
  case Opcode::Ld:
  case Opcode::Ldu:
  case Opcode::Red:
  case Opcode::St:
    return expandMemory(B, Op, Args, Results);
  default:
    return false;
  }
}
