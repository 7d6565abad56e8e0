//===- Fetches.cpp - tex and tld4 -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each function gives one channel, since most fetches use only the first. They
// take the mode apart from its descriptor, so that it can be a constant.
//
//===----------------------------------------------------------------------===//

#include "Cube.h"
#include "Filter.h"

using namespace ptx2spv;
using namespace ptx2spv::device;

namespace {

enum class Geometry { Flat, Volume, Cube };
enum class Filter { Point, Linear, Gather };

/// Two neighbours along one axis, and the weight of the second, out of 256.
struct Neighbours {
  int Index[2];
  int Weight;
  /// Whether they may be one step outside the image.
  bool MayLeave;
};

/// The operands of a fetch.
struct Request {
  Descriptor Texture;
  TextureMode Mode;
  uint32_t Channel;
  float Coordinates[3];
  uint32_t Layer;
  /// Four bits for each axis.
  uint32_t Offsets;
  uint32_t Face = 0;
};

} // namespace

/// Past this, a coordinate in 512ths of a texel would not fit in 32 bits.
static constexpr int Reach = 1 << 21;

static int offsetAlong(uint32_t Offsets, int Axis) {
  return int(Offsets << (28 - 4 * Axis)) >> 28;
}

/// CPUs have no vector instruction that divides integers.
INLINE static int modulo(int X, int Period) {
  int Rest = X - Period * int(floor(float(X) * (1 / float(Period))));
  return Rest < 0 ? Rest + Period : Rest >= Period ? Rest - Period : Rest;
}

/// The place of a coordinate, in 512ths of a texel and rounded down.
INLINE static int position(float U, int Size, bool IsNormalized, bool Repeats) {
  float X = IsNormalized ? U * float(Size) : U;
  if (!Repeats)
    X = clamp(X, -16.0f, float(Size + 16));
  else if (abs(X) >= Reach)
    X = isFinite(U) ? (U - 2 * floor(U * 0.5f)) * float(Size) : 0;
  return int(floor(X * 512));
}

/// The most common case, in half the steps.
INLINE static Neighbours locateClamped(float X, int Size) {
  X = min(float(Size) - 0.5f, max(0.5f, X));
  int Place = (int(X * 512) - 255) >> 1;
  return {{Place >> 8, (Place + 255) >> 8}, Place & 255, /*MayLeave=*/false};
}

/// Only a line of linear memory can be too long for 512ths of a texel. It is
/// clamped, and not filtered.
INLINE static int locateInLongLine(const Request &R, uint32_t Size) {
  float X = usable(R.Coordinates[0]);
  if (R.Mode.has(TextureMode::NormalizedCoordinates))
    X *= float(Size);
  int Index = int(floor(clamp(X, -16.0f, 0x1p30f))) + offsetAlong(R.Offsets, 0);
  return clamp(Index, 0, int(Size - 1));
}

INLINE static Neighbours locate(const Request &R, int Axis, uint32_t Extent,
                                Filter How) {
  using enum AddressMode;
  int Size = int(min<uint32_t>(Extent, Reach / 4));
  bool IsNormalized = R.Mode.has(TextureMode::NormalizedCoordinates);
  AddressMode Mode = R.Mode.addressMode(Axis);
  if ((Mode <= Mirror && !IsNormalized) ||
      (Mode == ClampOpenGL && How == Filter::Point))
    Mode = Clamp;

  float U = R.Coordinates[Axis];
  if (Mode == Clamp && How == Filter::Linear && !R.Offsets)
    return locateClamped(IsNormalized ? U * float(Size) : U, Size);

  // Rounding to a weight hides whether a subnormal number was flushed.
  U = How == Filter::Point ? usable(U) : isNaN(U) ? 0 : U;
  int Fine = position(U, Size, IsNormalized, Mode <= Mirror) +
             512 * offsetAlong(R.Offsets, Axis);
  int Place = How == Filter::Point ? Fine >> 9 << 8 : ((Fine + 1) >> 1) - 128;
  if (Mode == Clamp && How == Filter::Linear)
    Place = clamp(Place, 0, 256 * (Size - 1));
  if (Mode == ClampOpenGL)
    Place = clamp(Place, -128, 256 * Size - 128);

  Neighbours N = {{Place >> 8, (Place >> 8) + 1},
                  Place & 255,
                  Mode > Mirror && Mode != Clamp};
  if (Mode <= Mirror) {
    int Period = Mode == Mirror ? 2 * Size : Size;
    N.Index[0] = modulo(N.Index[0], Period);
    N.Index[1] = N.Index[0] + 1 == Period ? 0 : N.Index[0] + 1;
    if (Mode == Mirror)
      UNROLL for (int &I : N.Index) I = min(I, Period - 1 - I);
  } else {
    UNROLL for (int &I : N.Index) I =
        clamp(I, -int(N.MayLeave), Size - 1 + N.MayLeave);
  }
  if (Axis == 0 && How == Filter::Point &&
      R.Mode.has(TextureMode::LinearMemory) && Extent > uint32_t(Size))
    N.Index[0] = locateInLongLine(R, Extent);
  return N;
}

/// Makes the coordinates of a cube map's fetch those on its face.
INLINE static void chooseFace(Request &R, Filter How) {
  Direction<float> D = {usable(R.Coordinates[0]), usable(R.Coordinates[1]),
                        usable(R.Coordinates[2])};
  R.Face = faceOf(D);
  OnFace<float> P = project(D, R.Face);
  R.Coordinates[0] = faceCoordinate(P.Across, P.Major);
  R.Coordinates[1] = faceCoordinate(P.Down, P.Major);
  R.Mode.set(TextureMode::NormalizedCoordinates);
  if (R.Mode.has(TextureMode::SeamlessCube))
    UNROLL for (int Axis = 0; Axis != 2; ++Axis) {
      R.Mode.setAddressMode(Axis, How == Filter::Point ? AddressMode::Clamp
                                                       : AddressMode::Border);
    }
}

namespace {
/// The texels around a coordinate in one mipmap level. Bit N of a corner says
/// which neighbour it has along axis N.
template <Geometry Shape> class Surroundings {
public:
  static constexpr int Axes = Shape == Geometry::Volume ? 3 : 2;
  static constexpr int Corners = 1 << Axes;

  INLINE Surroundings(const Request &R, uint32_t Level, Filter How)
      : R(R), Texels(R.Texture, R.Mode, Level, Shape == Geometry::Volume) {
    UNROLL for (int Axis = 0; Axis != Axes; ++Axis) {
      Along[Axis] = locate(R, Axis, sizeAlong(Axis), How);
    }
  }

  INLINE uint32_t read(uint32_t Corner) const {
    int At[3] = {};
    UNROLL for (int Axis = 0; Axis != Axes; ++Axis) {
      At[Axis] = Corner >> Axis & 1 ? Along[Axis].Index[1] //
                                    : Along[Axis].Index[0];
    }
    uint32_t Face = R.Face;
    if (Shape == Geometry::Cube && R.Mode.has(TextureMode::SeamlessCube))
      crossEdge(At[0], At[1], Face, int(Texels.Width));

    bool IsBorder = false;
    UNROLL for (int Axis = 0; Axis != Axes; ++Axis) {
      if (Along[Axis].MayLeave && uint32_t(At[Axis]) >= sizeAlong(Axis)) {
        IsBorder = true;
        At[Axis] = 0;
      }
    }
    uint32_t Slice = Shape == Geometry::Volume ? At[2] : sliceOf(Face);
    uint32_t Inside = readChannel(Texels.slice(Slice), Texels.rowStart(At[1]),
                                  R.Mode, At[0], R.Channel);
    uint32_t Border = readChannel(R.Texture->Border, 0, R.Mode, 0, R.Channel);
    return IsBorder ? Border : Inside;
  }

  /// Reads each corner into \p Values, and shares \p Total among \p Weights.
  INLINE void collect(int Total, uint32_t *Values, int *Weights) const {
    UNROLL for (int Corner = 0; Corner != Corners; ++Corner) {
      Values[Corner] = read(Corner);
    }
    if constexpr (Axes == 3) {
      int Far = share(Total, Along[2].Weight);
      weighSlice(Far, Weights + 4);
      Total -= Far;
    }
    weighSlice(Total, Weights);
  }

private:
  static int share(int Total, int Weight) {
    return (Total * Weight + 128) >> 8;
  }

  INLINE void weighSlice(int Total, int *Weights) const {
    int Right = share(Total, Along[0].Weight), Left = Total - Right;
    Weights[0] = share(Left, 256 - Along[1].Weight);
    Weights[3] = share(Right, Along[1].Weight);
    Weights[2] = Left - Weights[0];
    Weights[1] = Right - Weights[3];
  }

  INLINE uint32_t sizeAlong(int Axis) const {
    return Axis == 0 ? Texels.Width : Axis == 1 ? Texels.Height : Texels.Slices;
  }

  INLINE uint32_t sliceOf(uint32_t Face) const {
    uint32_t Slice = R.Layer;
    if (Shape == Geometry::Cube)
      Slice = min(Slice, sizeAtLevel(R.Texture->Layers, 0) - 1) * 6 + Face;
    return min(Slice, Texels.Slices - 1);
  }

  const Request &R;
  Image Texels;
  Neighbours Along[Axes];
};
} // namespace

/// \p Detail is the level in 256ths.
template <Geometry Shape, bool IsMipmapped>
INLINE static uint32_t sample(Request R, uint32_t Detail) {
  if (R.Channel >= R.Mode.channels())
    return 0;
  bool CanBlend = !isInteger(R.Mode.encoding());
  Filter How = CanBlend && R.Mode.has(TextureMode::LinearFilter)
                   ? Filter::Linear
                   : Filter::Point;
  bool MixesLevels =
      IsMipmapped && CanBlend && R.Mode.has(TextureMode::LinearBetweenLevels);
  if (Shape == Geometry::Cube)
    chooseFace(R, How);

  uint32_t Last = IsMipmapped ? sizeAtLevel(R.Texture->Levels, 0) - 1 : 0;
  Detail = min(MixesLevels ? Detail : (Detail + 128) & ~255U, 256 * Last);
  Surroundings<Shape> Fine(R, Detail / 256, How);
  if (How == Filter::Point && !MixesLevels)
    return decode(Fine.read(0), R.Mode, R.Channel);

  constexpr int Corners = Surroundings<Shape>::Corners;
  Footprint<IsMipmapped ? 2 * Corners : Corners> F = {};
  int Coarseness = int(Detail % 256);
  Fine.collect(256 - Coarseness, F.Texels, F.Weights);
  if constexpr (IsMipmapped)
    if (MixesLevels)
      Surroundings<Shape>(R, min(Detail / 256 + 1, Last), How)
          .collect(Coarseness, F.Texels + Corners, F.Weights + Corners);
  return blend(F, R.Mode, R.Channel);
}

template <Geometry Shape>
INLINE static uint32_t gather(Request R, uint32_t Corner) {
  if (R.Channel >= R.Mode.channels())
    return 0;
  if (Shape == Geometry::Cube)
    chooseFace(R, Filter::Gather);
  return decode(Surroundings<Shape>(R, 0, Filter::Gather).read(Corner), R.Mode,
                R.Channel);
}

#define FETCH(Name, ...)                                                       \
  DEVICE_FUNCTION(INLINE uint32_t, Name)                                       \
  (Descriptor Texture, uint32_t Mode, uint32_t Channel, float X, float Y,      \
   float Z, uint32_t Layer, uint32_t Offsets, uint32_t Choice) {               \
    return __VA_ARGS__({Texture, {Mode}, Channel, {X, Y, Z}, Layer, Offsets},  \
                       Choice);                                                \
  }

FETCH(sample_flat, sample<Geometry::Flat, false>)
FETCH(sample_volume, sample<Geometry::Volume, false>)
FETCH(sample_cube, sample<Geometry::Cube, false>)
FETCH(mipmap_flat, sample<Geometry::Flat, true>)
FETCH(mipmap_volume, sample<Geometry::Volume, true>)
FETCH(mipmap_cube, sample<Geometry::Cube, true>)
FETCH(gather_flat, gather<Geometry::Flat>)
FETCH(gather_cube, gather<Geometry::Cube>)

/// Integer coordinates are not filtered, and what is outside is zero.
INLINE static uint32_t readTexel(Descriptor Texture, TextureMode Mode,
                                 uint32_t Channel, uint32_t X, uint32_t Y,
                                 uint32_t Slice, uint32_t Offsets,
                                 uint32_t Level, bool IsVolume) {
  if (Channel >= Mode.channels() || Level >= sizeAtLevel(Texture->Levels, 0))
    return 0;
  Image Texels(Texture, Mode, Level, IsVolume);
  X += offsetAlong(Offsets, 0);
  Y += offsetAlong(Offsets, 1);
  Slice += offsetAlong(Offsets, 2);
  if (X >= Texels.Width || Y >= Texels.Height || Slice >= Texels.Slices)
    return 0;
  return decode(
      readChannel(Texels.slice(Slice), Texels.rowStart(Y), Mode, X, Channel),
      Mode, Channel);
}

DEVICE_FUNCTION(INLINE uint32_t, texel_flat)
(Descriptor Texture, uint32_t Mode, uint32_t Channel, uint32_t X, uint32_t Y,
 uint32_t, uint32_t Layer, uint32_t Offsets, uint32_t Level) {
  return readTexel(Texture, {Mode}, Channel, X, Y, Layer, Offsets, Level,
                   /*IsVolume=*/false);
}

DEVICE_FUNCTION(INLINE uint32_t, texel_volume)
(Descriptor Texture, uint32_t Mode, uint32_t Channel, uint32_t X, uint32_t Y,
 uint32_t Z, uint32_t, uint32_t Offsets, uint32_t Level) {
  return readTexel(Texture, {Mode}, Channel, X, Y, Z, Offsets, Level,
                   /*IsVolume=*/true);
}
