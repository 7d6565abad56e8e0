//===- Model.cpp - A texture unit on the host -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Model.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/bit.h"
#include <algorithm>
#include <cmath>

using namespace ptx2spv::model;
using llvm::bit_cast;

int Texture::size(int Axis, int Level) const {
  return std::max(Size[Axis] >> Level, 1);
}

int Texture::slices(int Level) const {
  return size(2, Level) * std::max(Layers, 1) * (IsCube ? 6 : 1);
}

namespace {
struct Tap {
  uint32_t Bits;
  int Weight;
};

/// A fetch once a cube's direction has become a place on a face.
struct Place : Fetch {
  int Face = 0;
};

using Direction = std::array<double, 3>;
struct FaceAxes {
  Direction Major, Across, Down;
};
} // namespace

/// As the CUDA programming guide has them.
static constexpr FaceAxes Faces[] = {
    {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}}, {{-1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
    {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}},   {{0, -1, 0}, {1, 0, 0}, {0, 0, -1}},
    {{0, 0, 1}, {1, 0, 0}, {0, -1, 0}},  {{0, 0, -1}, {-1, 0, 0}, {0, -1, 0}}};

static double along(Direction Unit, Direction D) {
  for (int Axis : {0, 1})
    if (Unit[Axis])
      return Unit[Axis] * D[Axis];
  return Unit[2] * D[2];
}

static int faceOf(Direction D) {
  int Axis = 2;
  for (int Other : {1, 0})
    if (std::abs(D[Other]) > std::abs(D[Axis]))
      Axis = Other;
  return 2 * Axis + (D[Axis] < 0);
}

static float clean(float X) {
  return std::isnan(X) || std::fpclassify(X) == FP_SUBNORMAL ? 0 : X;
}

static Direction directionOf(Vector V) {
  return {clean(V[0]), clean(V[1]), clean(V[2])};
}

static Place placeOf(const Texture &T, const Fetch &F) {
  Place P = {F};
  if (!T.IsCube)
    return P;
  Direction D = directionOf(F.At);
  P.Face = faceOf(D);
  auto [Major, Across, Down] = Faces[P.Face];
  P.At[0] = (float(along(Across, D)) / float(along(Major, D)) + 1) / 2;
  P.At[1] = (float(along(Down, D)) / float(along(Major, D)) + 1) / 2;
  return P;
}

static Edge edgeOf(const Texture &T, int Axis, bool IsPoint) {
  Edge E = T.Edges[Axis];
  if (T.IsSeamless)
    return IsPoint ? Edge::Clamp : Edge::Border;
  bool Repeats = E == Edge::Wrap || E == Edge::Mirror;
  if ((Repeats && !T.IsNormalized && !T.IsCube) ||
      (E == Edge::ClampOpenGL && IsPoint))
    return Edge::Clamp;
  return E;
}

/// In texels, and far from overflowing anything.
static double coordinate(const Texture &T, const Place &P, int Axis, int Level,
                         Edge E) {
  float U = clean(P.At[Axis]), Size = float(T.size(Axis, Level));
  float X = T.IsNormalized || T.IsCube ? U * Size : U;
  if (std::abs(X) >= 0x1p21 && (E == Edge::Wrap || E == Edge::Mirror))
    X = std::isinf(U) ? 0 : float(U - 2 * std::floor(U / 2.0)) * Size;
  return std::clamp<double>(X, -0x1p22, 0x1p22);
}

/// -1 is the border.
static int resolve(int Index, int Size, Edge E) {
  int Twice = (Index % (2 * Size) + 2 * Size) % (2 * Size);
  if (E == Edge::Wrap)
    return Twice % Size;
  if (E == Edge::Mirror)
    return Twice < Size ? Twice : 2 * Size - 1 - Twice;
  if (E == Edge::Clamp)
    return std::clamp(Index, 0, Size - 1);
  return Index >= 0 && Index < Size ? Index : -1;
}

/// Finds the texel that lies in the direction of one that is off its face.
static void foldAround(Indices &At, int &Face, int Size) {
  if (At[0] < 0 || At[0] >= Size)
    At[1] = std::clamp(At[1], 0, Size - 1);
  Direction D;
  for (int Axis : {0, 1, 2})
    D[Axis] = Faces[Face].Major[Axis] +
              Faces[Face].Across[Axis] * ((2 * At[0] + 1.0) / Size - 1) +
              Faces[Face].Down[Axis] * ((2 * At[1] + 1.0) / Size - 1);
  Face = faceOf(D);
  auto [Major, Across, Down] = Faces[Face];
  At[0] = int((along(Across, D) / along(Major, D) + 1) / 2 * Size);
  At[1] = int((along(Down, D) / along(Major, D) + 1) / 2 * Size);
}

static uint32_t stored(const Texture &T, int Level, Indices At, int Channel) {
  size_t Row = size_t(At[2]) * T.size(1, Level) + At[1];
  return T.Levels[Level].at((Row * T.size(0, Level) + At[0]) * T.Channels +
                            Channel);
}

static int axesOf(const Texture &T) { return T.Size[2] ? 3 : 2; }

static uint32_t bitsAt(const Texture &T, const Place &P, int Level, Indices At,
                       bool IsPoint) {
  int Face = P.Face;
  if (T.IsSeamless && !IsPoint)
    foldAround(At, Face, T.size(0, Level));
  for (int Axis = 0; Axis < axesOf(T); ++Axis) {
    At[Axis] = resolve(At[Axis], T.size(Axis, Level), edgeOf(T, Axis, IsPoint));
    if (At[Axis] < 0)
      return T.Border[P.Channel];
  }
  if (axesOf(T) == 2) {
    int Layer = int(std::min<uint32_t>(P.Layer, std::max(T.Layers, 1) - 1));
    At[2] = T.IsCube ? 6 * Layer + Face : Layer;
  }
  return stored(T, Level, At, P.Channel);
}

/// The first texel of a linear footprint, in 256ths.
static Indices footprintOf(const Texture &T, const Place &P, int Level,
                           bool IsGather) {
  Indices Q = {};
  for (int Axis = 0; Axis < axesOf(T); ++Axis) {
    Edge E = edgeOf(T, Axis, /*IsPoint=*/false);
    double Size = T.size(Axis, Level);
    // In 512ths, so that a tiny coordinate is not lost in the sums.
    double X = std::floor(coordinate(T, P, Axis, Level, E) * 512) / 512 +
               P.Offset[Axis];
    if (E == Edge::Clamp && !IsGather)
      X = std::clamp(X, 0.5, Size - 0.5);
    if (E == Edge::ClampOpenGL)
      X = std::clamp(X, 0.0, Size);
    Q[Axis] = int(std::floor((X - 0.5) * 256 + 0.5));
  }
  return Q;
}

static bool isInteger(const Texture &T) {
  return T.Meaning == Format::Unsigned || T.Meaning == Format::Signed;
}

static void addTaps(const Texture &T, const Place &P, int Level, int Total,
                    std::vector<Tap> &Taps) {
  if (!T.IsLinear || isInteger(T)) {
    Indices At = {};
    for (int Axis = 0; Axis < axesOf(T); ++Axis)
      At[Axis] = P.Offset[Axis] +
                 int(std::floor(coordinate(T, P, Axis, Level,
                                           edgeOf(T, Axis, /*IsPoint=*/true))));
    Taps.push_back({bitsAt(T, P, Level, At, /*IsPoint=*/true), Total});
    return;
  }
  Indices Q = footprintOf(T, P, Level, /*IsGather=*/false);
  auto R = [](int W, int A) { return (W * A + 128) / 256; };
  int AX = Q[0] & 255, AY = Q[1] & 255, Far = R(Total, Q[2] & 255);
  for (int Z = 0; Z < axesOf(T) - 1; ++Z) {
    int WZ = Z ? Far : Total - Far, W1 = R(WZ, AX), W0 = WZ - W1;
    int W11 = R(W1, AY), W00 = R(W0, 256 - AY);
    const int Weights[2][2] = {{W00, W0 - W00}, {W1 - W11, W11}};
    for (int X : {0, 1})
      for (int Y : {0, 1})
        Taps.push_back(
            {bitsAt(T, P, Level,
                    {(Q[0] >> 8) + X, (Q[1] >> 8) + Y, (Q[2] >> 8) + Z},
                    /*IsPoint=*/false),
             Weights[X][Y]});
  }
}

static int signedValue(const Texture &T, uint32_t Bits) {
  return T.Bytes == 1 ? int8_t(Bits) : T.Bytes == 2 ? int16_t(Bits) : int(Bits);
}

static float floatValue(const Texture &T, uint32_t Bits) {
  if (T.Bytes == 4)
    return bit_cast<float>(Bits);
  return llvm::APFloat(llvm::APFloat::IEEEhalf(), llvm::APInt(16, Bits))
      .convertToFloat();
}

static uint32_t mixFractions(const Texture &T, const std::vector<Tap> &Taps,
                             int Channel) {
  bool IsSigned = T.Meaning == Format::UnitSigned;
  double One = !IsSigned ? 65535 : T.Bytes == 1 ? 32766 : 32767, Sum = 0;
  for (auto [Bits, Weight] : Taps) {
    double Most = (1 << (8 * T.Bytes - IsSigned)) - 1;
    double X =
        std::max((IsSigned ? signedValue(T, Bits) : int(Bits)) / Most, -1.0);
    if (T.Meaning == Format::SRGB && Channel < 3)
      X = X <= 0.04045 ? X / 12.92 : std::pow((X + 0.055) / 1.055, 2.4);
    Sum += std::round(X * One) * Weight / 256;
  }
  return bit_cast<uint32_t>(float(std::floor(Sum + 0.5) / One));
}

static uint32_t mixFloats(const Texture &T, std::vector<Tap> Taps) {
  std::erase_if(Taps, [](Tap Each) { return !Each.Weight; });
  double Plain = 0, Largest = 0, Sum = 0;
  for (Tap Each : Taps) {
    Plain += floatValue(T, Each.Bits);
    Largest =
        std::max<double>(Largest, std::abs(clean(floatValue(T, Each.Bits))));
  }
  if (std::isnan(Plain))
    return 0x7fffffff;
  if (std::isinf(Plain))
    return bit_cast<uint32_t>(float(Plain));
  if (!Largest)
    return 0;
  double Grain = std::ldexp(1, std::ilogb(Largest) - 27);
  for (auto [Bits, Weight] : Taps)
    Sum +=
        std::trunc(clean(floatValue(T, Bits)) / Grain) * Grain * Weight / 256;
  if (!Sum)
    return 0;
  double Ulp =
      std::ldexp(1, T.Bytes == 4 ? std::ilogb(Sum) - 23
                                 : std::max(std::ilogb(Sum) - 10, -24));
  Sum = std::round(Sum / Ulp) * Ulp;
  return bit_cast<uint32_t>(float(std::abs(Sum) < 0x1p-126 ? Sum * 0 : Sum));
}

static uint32_t unfiltered(const Texture &T, uint32_t Bits, int Channel) {
  if (T.Bytes == 4 || T.Meaning == Format::Unsigned)
    return Bits;
  if (T.Meaning == Format::Signed)
    return signedValue(T, Bits);
  if (T.Meaning == Format::Float)
    return bit_cast<uint32_t>(floatValue(T, Bits));
  return mixFractions(T, {{Bits, 256}}, Channel);
}

static uint32_t sample(const Texture &T, const Fetch &F, double Level,
                       bool MixesLevels) {
  if (F.Channel >= T.Channels)
    return 0;
  Place P = placeOf(T, F);
  Level = std::clamp<double>(Level, 0, double(T.Levels.size() - 1));
  Level = std::floor(Level * 256) / 256;
  if (!MixesLevels)
    Level = std::round(Level);
  int Fine = int(Level), Coarseness = int((Level - Fine) * 256);
  std::vector<Tap> Taps;
  addTaps(T, P, Fine, 256 - Coarseness, Taps);
  if (Coarseness)
    addTaps(T, P, Fine + 1, Coarseness, Taps);
  if (Taps.size() == 1 && !MixesLevels)
    return unfiltered(T, Taps[0].Bits, F.Channel);
  return T.Meaning == Format::Float ? mixFloats(T, Taps)
                                    : mixFractions(T, Taps, F.Channel);
}

uint32_t ptx2spv::model::sampleBase(const Texture &T, const Fetch &F) {
  return sample(T, F, 0, /*MixesLevels=*/false);
}

uint32_t ptx2spv::model::sampleLevel(const Texture &T, const Fetch &F,
                                     float Level) {
  return sample(T, F, std::clamp(clean(Level + T.Bias), T.MinLevel, T.MaxLevel),
                T.MixesLevels && !isInteger(T));
}

static double texelsCovered(const Texture &T, const Fetch &F, Vector Step) {
  if (!T.IsCube) {
    auto Scaled = [&](int Axis) {
      return double(Step[Axis]) * (T.IsNormalized ? T.size(Axis, 0) : 1);
    };
    return std::hypot(Scaled(0), Scaled(1), Scaled(2));
  }
  Direction D = directionOf(F.At), S = directionOf(Step);
  const FaceAxes &Face = Faces[faceOf(D)];
  double M = along(Face.Major, D), DM = along(Face.Major, S);
  auto Derivative = [&](Direction Unit) {
    return (along(Unit, S) * M - along(Unit, D) * DM) / (M * M);
  };
  return T.Size[0] / 2.0 *
         std::hypot(Derivative(Face.Across), Derivative(Face.Down));
}

uint32_t ptx2spv::model::sampleGradient(const Texture &T, const Fetch &F,
                                        Vector DX, Vector DY) {
  double Level =
      std::log2(std::max(texelsCovered(T, F, DX), texelsCovered(T, F, DY)));
  return sampleLevel(T, F, float(std::floor(Level * 256) / 256));
}

std::array<uint32_t, 4> ptx2spv::model::gather(const Texture &T,
                                               const Fetch &F) {
  if (F.Channel >= T.Channels)
    return {};
  Place P = placeOf(T, F);
  Indices Q = footprintOf(T, P, 0, /*IsGather=*/true);
  auto Corner = [&](int X, int Y) {
    return unfiltered(T,
                      bitsAt(T, P, 0, {(Q[0] >> 8) + X, (Q[1] >> 8) + Y},
                             /*IsPoint=*/false),
                      F.Channel);
  };
  return {Corner(0, 1), Corner(1, 1), Corner(1, 0), Corner(0, 0)};
}

uint32_t ptx2spv::model::readTexel(const Texture &T, const Fetch &F, Indices At,
                                   int Level) {
  if (F.Channel >= T.Channels || Level < 0 || Level >= int(T.Levels.size()))
    return 0;
  if (!T.Size[2])
    At[2] = int(F.Layer);
  for (int Axis : {0, 1, 2}) {
    int64_t Index = int64_t(At[Axis]) + F.Offset[Axis];
    if (Index < 0 ||
        Index >= (Axis < 2 ? T.size(Axis, Level) : T.slices(Level)))
      return 0;
    At[Axis] = int(Index);
  }
  return unfiltered(T, stored(T, Level, At, F.Channel), F.Channel);
}
