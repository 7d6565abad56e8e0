//===- Queries.cpp - txq, suq and istypep ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Textures.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace ptx2spv;
using ptx::Mod;

static Value *isOfType(IRBuilderBase &B, const PTXCall &Call,
                       const LoweringOptions &Options) {
  HandleKind Kind = Call.Op.type() == ptx::Type::Texref ? HandleKind::Texture
                    : Call.Op.type() == ptx::Type::Surfref
                        ? HandleKind::Surface
                        : HandleKind::Sampler;
  Value *Address = Call.operand(Role::A);
  // No memory is in the first pages, so a small number is no handle.
  Value *IsHigh = B.CreateICmpUGE(Address, B.getInt64(1 << 16));
  Value *IsAligned =
      B.CreateIsNull(B.CreateAnd(Address, TextureDescriptor::Alignment - 1));
  BasicBlock *Skipped = B.GetInsertBlock();
  B.SetInsertPoint(SplitBlockAndInsertIfThen(B.CreateAnd(IsHigh, IsAligned),
                                             Call.Call,
                                             /*Unreachable=*/false));
  Value *Matches = B.CreateICmpEQ(
      Handle(B, Address, Options).field(offsetof(TextureDescriptor, Kind)),
      B.getInt32(uint32_t(Kind)));
  BasicBlock *Read = B.GetInsertBlock();
  B.SetInsertPoint(Call.Call);
  PHINode *Result = B.CreatePHI(B.getInt1Ty(), 2);
  Result->addIncoming(B.getFalse(), Skipped);
  Result->addIncoming(Matches, Read);
  return Result;
}

static Value *answer(IRBuilderBase &B, const PTXCall &Call, const Handle &Of) {
  auto Size = [&](size_t Offset) {
    Value *Texels = Of.field(Offset);
    if (Value *Level = Call.operand(Role::Level))
      Texels =
          B.CreateLShr(Texels, B.CreateBinaryIntrinsic(Intrinsic::umin, Level,
                                                       B.getInt32(31)));
    return B.CreateBinaryIntrinsic(Intrinsic::umax, Texels, B.getInt32(1));
  };
  auto Flag = [&](TextureMode::Flag F) {
    return B.CreateZExt(Of.has(F), B.getInt32Ty());
  };
  auto Addressing = [&](unsigned Axis) {
    return callDeviceLib(B, "address_mode", B.getInt32Ty(),
                         {Of.mode(), B.getInt32(Axis)});
  };
  switch (Call.Op.modifiers().back()) {
  case Mod::Width:
    return Size(offsetof(TextureDescriptor, Width));
  case Mod::Height:
    return Size(offsetof(TextureDescriptor, Height));
  case Mod::Depth:
    return Size(offsetof(TextureDescriptor, Depth));
  case Mod::ArraySize:
    return Of.field(offsetof(TextureDescriptor, Layers));
  case Mod::NumMipmapLevels:
    return Of.field(offsetof(TextureDescriptor, Levels));
  case Mod::NumSamples:
    return B.getInt32(0);
  case Mod::ChannelDataType:
    return callDeviceLib(B, "channel_data_type", B.getInt32Ty(), Of.mode());
  case Mod::ChannelOrder:
    return callDeviceLib(B, "channel_order", B.getInt32Ty(), Of.mode());
  case Mod::NormalizedCoords:
    return Flag(TextureMode::NormalizedCoordinates);
  case Mod::ForceUnnormalizedCoords:
    return Flag(TextureMode::ForceUnnormalized);
  case Mod::FilterMode:
    return Flag(TextureMode::LinearFilter);
  case Mod::MemoryLayout:
    return Flag(TextureMode::LinearMemory);
  case Mod::AddrMode0:
    return Addressing(0);
  case Mod::AddrMode1:
    return Addressing(1);
  case Mod::AddrMode2:
    return Addressing(2);
  default:
    llvm_unreachable("the table has no other query");
  }
}

Values ptx2spv::lowerQuery(IRBuilderBase &B, const PTXCall &Call,
                           const LoweringOptions &Options) {
  if (Call.Op.opcode() == ptx::Opcode::Istypep)
    return {isOfType(B, Call, Options)};
  Role Subject = Call.has(Role::Texture)   ? Role::Texture
                 : Call.has(Role::Surface) ? Role::Surface
                                           : Role::Sampler;
  return {answer(B, Call, Handle(B, Call.operand(Subject), Options))};
}
