//===- Cube.h - The faces of a cube map -------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_DEVICELIB_TEXTURES_CUBE_H
#define PTX2SPV_LIB_DEVICELIB_TEXTURES_CUBE_H

#include "Arithmetic/Division.h"
#include "Texels.h"

namespace ptx2spv::device {

template <typename T> struct Direction {
  T X, Y, Z;
};

/// A direction as one face sees it: across, down, and towards the face.
template <typename T> struct OnFace {
  T Across, Down, Major;
};

/// The faces are +x, -x, +y, -y, +z and -z. A tie goes to the later axis.
template <typename T> INLINE uint32_t faceOf(Direction<T> D) {
  T X = max(D.X, -D.X), Y = max(D.Y, -D.Y), Z = max(D.Z, -D.Z);
  return X > Y && X > Z ? D.X < 0 : Y > Z ? 2 + (D.Y < 0) : 4 + (D.Z < 0);
}

template <typename T> INLINE OnFace<T> project(Direction<T> D, uint32_t Face) {
  T Sign = Face % 2 ? -1 : 1;
  if (Face < 2)
    return {-Sign * D.Z, -D.Y, Sign * D.X};
  if (Face < 4)
    return {D.X, Sign * D.Z, Sign * D.Y};
  return {Sign * D.X, -D.Y, Sign * D.Z};
}

INLINE inline Direction<int> unproject(OnFace<int> P, uint32_t Face) {
  int Sign = Face % 2 ? -1 : 1;
  if (Face < 2)
    return {Sign * P.Major, -P.Down, -Sign * P.Across};
  if (Face < 4)
    return {P.Across, Sign * P.Major, Sign * P.Down};
  return {Sign * P.Across, -P.Down, Sign * P.Major};
}

/// The normalised coordinate on a face, of which \p Minor is one axis.
INLINE inline float faceCoordinate(float Minor, float Major) {
  return (divide(Minor, Major) + 1) * 0.5f;
}

/// Moves a texel that is one step off its face to the face next door. Three
/// faces meet at a corner, where the fourth texel repeats the one beside it.
INLINE inline void crossEdge(int &X, int &Y, uint32_t &Face, int Size) {
  if (X < 0 || X >= Size)
    Y = clamp(Y, 0, Size - 1);
  // In half texels from the centre, the face itself is Size away.
  Direction<int> D =
      unproject({2 * X + 1 - Size, 2 * Y + 1 - Size, Size}, Face);
  Face = faceOf(D);
  OnFace<int> P = project(D, Face);
  X = clamp((P.Across + Size - 1) / 2, 0, Size - 1);
  Y = clamp((P.Down + Size - 1) / 2, 0, Size - 1);
}

} // namespace ptx2spv::device

#endif // PTX2SPV_LIB_DEVICELIB_TEXTURES_CUBE_H
