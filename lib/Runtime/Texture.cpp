//===- Texture.cpp - Textures, samplers and surfaces ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Runtime/Texture.h"
#include "ContextState.h"
#include "llvm/ADT/APFloat.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::runtime;

Error runtime::checkTexture(const Context &Owner, const TextureDescriptor &D) {
  if (uint64_t(D.Images[0].Pitch) * D.Height > TextureDescriptor::MaxSliceBytes)
    return fail(ErrorCode::Unsupported,
                "a slice or layer of a texture can have at most 8 GiB");
  if (Owner->hasAddresses())
    return Error::success();
  return Owner->lacksAddresses("a texture or surface points to its texels");
}

Expected<Texture> Texture::create(const Context &Owner,
                                  const TextureDescriptor &Description) {
  if (Error E = checkTexture(Owner, Description))
    return E;
  Expected<Buffer> Memory = Owner.upload(bytesOf(Description));
  if (!Memory)
    return Memory.takeError();
  // Destroying a texture object does not wait on a GPU.
  Memory->freeLate();
  Texture Result;
  Result.Descriptor.reset(new Buffer(*Memory), [Owner](const Buffer *Last) {
    std::unique_ptr<const Buffer> FreedAfterTheLock(Last);
    std::scoped_lock Lock(Owner->TexturesMutex);
    Owner->Textures.erase(Last->address());
  });
  std::scoped_lock Lock(Owner->TexturesMutex);
  Owner->Textures[Result.handle()] = Description.Mode.Bits;
  return Result;
}

uint64_t runtime::packImages(TextureDescriptor &D, Address Start) {
  uint64_t Size = 0;
  for (uint32_t Level : seq(std::max(D.Levels, 1U))) {
    uint32_t Pitch = alignTo(sizeAtLevel(D.Width, Level) * D.Mode.texelBytes(),
                             TextureDescriptor::Alignment);
    D.Images[Level] = {Start + Size, Pitch};
    Size += uint64_t(Pitch) * sizeAtLevel(D.Height, Level) *
            sizeAtLevel(D.Depth, Level) * std::max(D.Layers, 1U) *
            (D.Mode.has(TextureMode::Cube) ? 6 : 1);
  }
  return Size;
}

static uint32_t encodeChannel(float Value, TextureMode Mode, unsigned Channel) {
  auto Bits = bit_cast<uint32_t>(Value);
  if (Mode.channelBytes() == 4)
    return Bits;
  unsigned Width = 8 * Mode.channelBytes();
  auto Scale = [](double X, double Least, uint64_t One) {
    return std::lrint(std::clamp(std::isnan(X) ? 0 : X, Least, 1.0) * One);
  };
  switch (Mode.encoding()) {
  case Encoding::Unsigned:
    return std::min<uint64_t>(Bits, maxUIntN(Width));
  case Encoding::Signed:
    return std::clamp<int64_t>(int32_t(Bits), minIntN(Width), maxIntN(Width));
  case Encoding::Float: {
    APFloat Half(Value);
    bool Inexact = false;
    Half.convert(APFloat::IEEEhalf(), APFloat::rmNearestTiesToEven, &Inexact);
    return Half.bitcastToAPInt().getZExtValue();
  }
  case Encoding::UnitSigned:
    return Scale(Value, -1, maxIntN(Width));
  case Encoding::SRGB:
    if (Channel != 3)
      Value = Value <= 0.0031308 ? 12.92 * Value
                                 : 1.055 * std::pow(Value, 1 / 2.4) - 0.055;
    [[fallthrough]];
  case Encoding::UnitUnsigned:
    return Scale(Value, 0, maxUIntN(Width));
  }
  llvm_unreachable("not an encoding");
}

void runtime::setBorder(TextureDescriptor &D, ArrayRef<float> Colour) {
  uint32_t Bytes = D.Mode.channelBytes();
  for (auto [Channel, Value] :
       enumerate(Colour.take_front(D.Mode.channels()))) {
    uint32_t Bits = encodeChannel(Value, D.Mode, Channel);
    memcpy(reinterpret_cast<char *>(D.Border) + Channel * Bytes, &Bits, Bytes);
  }
}
