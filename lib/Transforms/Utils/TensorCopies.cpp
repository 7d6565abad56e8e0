//===- TensorCopies.cpp - What a copy of a tensor names -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Utils/TensorCopies.h"
#include "ptx2spv/DeviceLib/Tensors.h"
#include "ptx2spv/Support/TensorMap.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace ptx2spv;
using device::TensorMode;
using ptx::Mod;

/// The operand is a generic address, or the name of a variable in any space.
static Value *mapOf(IRBuilderBase &B, const PTXCall &Call) {
  Value *Map = Call.operand(Role::Map);
  if (auto *Named = dyn_cast<PtrToIntOperator>(Map))
    return B.CreateAddrSpaceCast(Named->getPointerOperand(), B.getPtrTy());
  return B.CreateIntToPtr(Map, B.getPtrTy());
}

static Value *pointOf(IRBuilderBase &B, const PTXCall &Call) {
  Value *Point =
      Constant::getNullValue(FixedVectorType::get(B.getInt32Ty(), 8));
  for (auto [Index, V] : enumerate(Call.operands(Role::Coordinates)))
    Point = B.CreateInsertElement(Point, V, B.getInt32(Index));
  for (auto [Index, V] : enumerate(Call.operands(Role::Offsets)))
    Point = B.CreateInsertElement(Point, B.CreateZExt(V, B.getInt32Ty()),
                                  B.getInt32(TensorMap::MaxRank + Index));
  return Point;
}

Values ptx2spv::describeBox(IRBuilderBase &B, const PTXCall &Call) {
  bool HasFourRows = Call.Op.hasAny(Mod::TileGather4, Mod::TileScatter4);
  TensorMode Mode = Call.Op.hasAny(Mod::Im2col, Mod::Im2colNoOffs)
                        ? TensorMode::Im2col
                    : HasFourRows ? TensorMode::FourRows
                                  : TensorMode::Tile;
  unsigned Rank = HasFourRows ? 2 : Call.span(Role::Coordinates).Count;
  return {mapOf(B, Call), pointOf(B, Call), B.getInt32(Rank),
          B.getInt32(uint32_t(Mode))};
}
