//===- Levels.cpp - The level of detail -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Cube.h"

using namespace ptx2spv;
using namespace ptx2spv::device;

/// \p Level with the bias and limits of \p Sampler, in 256ths and rounded down.
DEVICE_FUNCTION(INLINE uint32_t, level_of_detail)
(Descriptor Sampler, float Level) {
  Level = clamp(usable(Level + Sampler->LevelBias), Sampler->MinLevel,
                Sampler->MaxLevel);
  return int(256 *
             clamp(usable(Level), 0.0f, float(TextureDescriptor::MaxLevels)));
}

/// The level at which the longer step is one texel, from the squares of their
/// lengths. A device's own log2 would differ between devices.
INLINE static float levelOfSteps(float First, float Second) {
  uint32_t Bits =
      bitsOf(clamp(max(usable(First), usable(Second)), 0x1p-80f, 0x1p80f));
  int Logarithm = int(Bits >> 23) - 127;
  float Rest = fromBits((Bits & 0x7fffff) | bitsOf(1.0f));
  UNROLL for (int Bit = 0; Bit != 11; ++Bit) {
    Rest *= Rest;
    Logarithm = 2 * Logarithm + (Rest >= 2);
    Rest = Rest >= 2 ? Rest * 0.5f : Rest;
  }
  return float(Logarithm) * 0x1p-12f;
}

INLINE static float squaredLength(float X, float Y, float Z) {
  return X * X + Y * Y + Z * Z;
}

DEVICE_FUNCTION(INLINE float, gradient_level)
(Descriptor Texture, uint32_t Mode, float X1, float Y1, float Z1, float X2,
 float Y2, float Z2) {
  auto Scale = [&](uint32_t Size) {
    return Mode & TextureMode::NormalizedCoordinates
               ? float(int(sizeAtLevel(Size, 0)))
               : 1;
  };
  float X = Scale(Texture->Width), Y = Scale(Texture->Height),
        Z = Scale(Texture->Depth);
  return levelOfSteps(squaredLength(X1 * X, Y1 * Y, Z1 * Z),
                      squaredLength(X2 * X, Y2 * Y, Z2 * Z));
}

/// The square of the texels that a step from \p From covers on its face.
INLINE static float stepOnFace(Direction<float> From, Direction<float> Step,
                               uint32_t Size) {
  uint32_t Face = faceOf(From);
  OnFace<float> P = project(From, Face), D = project(Step, Face);
  float Inverse = divide(1.0f, P.Major), Growth = D.Major * Inverse;
  float Scale = 0.5f * float(int(Size)) * Inverse;
  return squaredLength((D.Across - P.Across * Growth) * Scale,
                       (D.Down - P.Down * Growth) * Scale, 0);
}

DEVICE_FUNCTION(INLINE float, cube_gradient_level)
(Descriptor Texture, float X, float Y, float Z, float X1, float Y1, float Z1,
 float X2, float Y2, float Z2) {
  Direction<float> From = {usable(X), usable(Y), usable(Z)};
  return levelOfSteps(stepOnFace(From, {X1, Y1, Z1}, Texture->Width),
                      stepOnFace(From, {X2, Y2, Z2}, Texture->Width));
}
