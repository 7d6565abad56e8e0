//===- Handle.cpp - A texture, sampler or surface operand -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Handle.h"
#include "ptx2spv/IR/NVVM.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;
using ptx::Mod;

/// The mode that the options give for the parameter that \p Operand is, or is
/// part of. A struct that the kernel writes has been copied by now.
static std::optional<uint32_t> knownMode(Value *Operand,
                                         const LoweringOptions &Options) {
  APInt Offset(64, 0);
  auto *Load = dyn_cast<LoadInst>(Operand);
  if (Load)
    Operand = Load->getPointerOperand()->stripAndAccumulateConstantOffsets(
        Load->getDataLayout(), Offset, /*AllowNonInbounds=*/true);
  auto *Parameter = dyn_cast<Argument>(Operand);
  if (Parameter && isKernel(*Parameter->getParent()) &&
      Parameter->hasByValAttr() == bool(Load))
    for (const KnownTexture &Known : reverse(Options.Textures))
      if (Known.Parameter == Parameter->getArgNo() && Known.Offset == Offset)
        return Known.Mode;
  return std::nullopt;
}

static Value *withoutCasts(Value *V) {
  while (isa<PtrToIntInst, IntToPtrInst>(V) &&
         cast<CastInst>(V)->isNoopCast(cast<CastInst>(V)->getDataLayout()))
    V = cast<CastInst>(V)->getOperand(0);
  return V;
}

Handle::Handle(IRBuilderBase &B, Value *Operand, const LoweringOptions &Options)
    : B(B), Descriptor(withoutCasts(Operand)),
      KnownMode(knownMode(Descriptor, Options)) {
  Type *Global = B.getPtrTy(nvvm::Global);
  if (Descriptor->getType() != Global)
    Descriptor = B.CreateIntToPtr(Operand, Global);
  // This lets a CPU read the descriptor once for all the threads of a block.
  else if (KnownMode && isa<Argument>(Descriptor))
    cast<Argument>(Descriptor)->addAttr(Attribute::NoAlias);
}

Value *Handle::mode() const {
  return KnownMode ? B.getInt32(*KnownMode)
                   : field(offsetof(TextureDescriptor, Mode));
}

Value *Handle::has(TextureMode::Flag F) const {
  return B.CreateIsNotNull(B.CreateAnd(mode(), F));
}

Value *Handle::field(size_t Offset) const {
  return B.CreateLoad(B.getInt32Ty(),
                      B.CreatePtrAdd(Descriptor, B.getInt64(Offset)));
}

Coordinates::Coordinates(const PTXCall &Call)
    : Dimensions(Call.Op.hasAny(Mod::Dim1d, Mod::A1d)   ? 1
                 : Call.Op.hasAny(Mod::Dim2d, Mod::A2d) ? 2
                                                        : 3),
      Point(Call.operands(Role::Coordinates)),
      Layer(ConstantInt::get(Type::getInt32Ty(Call.Call->getContext()), 0)) {
  if (Call.Op.hasAny(Mod::A1d, Mod::A2d, Mod::Acube)) {
    Layer = Point.front();
    Point.erase(Point.begin());
  }
  Point = pad(Point, Point.front()->getType());
}

Values Coordinates::pad(Values Vector, Type *Ty) const {
  Vector.truncate(std::min<size_t>(Vector.size(), Dimensions));
  Vector.resize(3, Constant::getNullValue(Ty));
  return Vector;
}
