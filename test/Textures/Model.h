//===- Model.h - A texture unit on the host ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The rules of docs/textures.md, written for clarity in f64 and wide integers.
// It shares no code with the device library.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TEST_TEXTURES_MODEL_H
#define PTX2SPV_TEST_TEXTURES_MODEL_H

#include <array>
#include <cstdint>
#include <vector>

namespace ptx2spv::model {

enum class Format { Unsigned, Signed, Float, UnitUnsigned, UnitSigned, SRGB };
enum class Edge { Wrap, Mirror, ClampOpenGL, Clamp, Border };

struct Texture {
  Format Meaning = Format::Float;
  int Channels = 1, Bytes = 4;
  /// Width, height and depth; 0 where there is none.
  std::array<int, 3> Size = {};
  int Layers = 0;
  bool IsCube = false, IsSeamless = false;
  bool IsNormalized = false, IsLinear = false, MixesLevels = false;
  std::array<Edge, 3> Edges = {Edge::Clamp, Edge::Clamp, Edge::Clamp};
  float Bias = 0, MinLevel = 0, MaxLevel = 16;
  std::array<uint32_t, 4> Border = {};
  /// For each level, the bits of each channel of each texel.
  std::vector<std::vector<uint32_t>> Levels;

  int size(int Axis, int Level) const;
  int slices(int Level) const;
};

using Vector = std::array<float, 3>;
using Indices = std::array<int, 3>;

struct Fetch {
  Vector At = {};
  uint32_t Layer = 0;
  Indices Offset = {};
  int Channel = 0;
};

uint32_t sampleBase(const Texture &T, const Fetch &F);
uint32_t sampleLevel(const Texture &T, const Fetch &F, float Level);
uint32_t sampleGradient(const Texture &T, const Fetch &F, Vector DX, Vector DY);
std::array<uint32_t, 4> gather(const Texture &T, const Fetch &F);
uint32_t readTexel(const Texture &T, const Fetch &F, Indices At, int Level);

} // namespace ptx2spv::model

#endif // PTX2SPV_TEST_TEXTURES_MODEL_H
