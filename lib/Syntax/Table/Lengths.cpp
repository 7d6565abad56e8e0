//===- Lengths.cpp - The lengths of vector operands -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Form.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace ptx2spv::ptx {
namespace {

constexpr unsigned WarpSize = 32;

/// The numbers in the first modifier that is a number after \p Prefix: 16, 8
/// and 4 for `.m16n8k4` and "m".
std::array<unsigned, 3> numbersIn(const Operation &Op, StringRef Prefix) {
  std::array<unsigned, 3> Numbers = {};
  for (Mod M : Op.modifiers()) {
    StringRef Text = spelling(M);
    if (!Text.consume_front(Prefix) || Text.consumeInteger(10, Numbers[0]))
      continue;
    for (unsigned &Next : drop_begin(Numbers)) {
      Text = Text.substr(1);
      Text.consumeInteger(10, Next);
    }
    break;
  }
  return Numbers;
}

unsigned vectorWidth(const Operation &Op, Type) { return Op.vectorWidth(); }

/// The N of `.xN`.
unsigned repeats(const Operation &Op, Type = {}) {
  return numbersIn(Op, "x")[0];
}

enum class Matrix { A, B, C };

/// The registers in which each thread holds its part of \p Which.
template <Matrix Which> unsigned fragment(const Operation &Op, Type T) {
  if (Op.opcode() == Opcode::Wmma && T == Type::F16 && Which != Matrix::C)
    return 8;
  auto [M, N, K] = numbersIn(Op, "m");
  unsigned Elements = Which == Matrix::A   ? M * K
                      : Which == Matrix::B ? K * N
                                           : M * N;
  if (Which == Matrix::A && Op.hasAny(Mod::Sp, Mod::SpOrderedMetadata))
    Elements /= 2;
  // A warp computes four of these products at once.
  if (Op.has(Mod::M8n8k4) && T != Type::F64)
    Elements *= 4;
  unsigned Bits = bitsOf(T);
  if (Op.hasAny(Mod::KindF8f6f4, Mod::KindMxf8f6f4))
    Bits = std::max(Bits, 8u);
  unsigned Threads = Op.opcode() == Opcode::Wgmma ? 4 * WarpSize : WarpSize;
  return Elements * Bits / Threads / std::max(Bits, 32u);
}

unsigned loadedFragment(const Operation &Op, Type T) {
  return Op.has(Mod::A)   ? fragment<Matrix::A>(Op, T)
         : Op.has(Mod::B) ? fragment<Matrix::B>(Op, T)
                          : fragment<Matrix::C>(Op, T);
}

unsigned matrices(const Operation &Op, Type) {
  return repeats(Op) * (Op.has(Mod::M16n16) ? 2 : 1);
}

unsigned tensorMemoryRegisters(const Operation &Op, Type = {}) {
  return repeats(Op) * (Op.has(Mod::Shape16x256b)   ? 4
                        : Op.has(Mod::Shape16x128b) ? 2
                                                    : 1);
}

/// The N of `.Nd`.
unsigned rank(const Operation &Op, Type = {}) { return numbersIn(Op, "")[0]; }

unsigned tensorCoordinates(const Operation &Op, Type) {
  return Op.hasAny(Mod::TileGather4, Mod::TileScatter4) ? 5 : rank(Op);
}

unsigned im2colOffsets(const Operation &Op, Type) {
  return Op.has(Mod::Im2col) ? rank(Op) - 2 : 2;
}

/// The length of a texel's offsets or gradients; three are padded to four.
unsigned texelDimensions(const Operation &Op, Type) {
  return Op.hasAny(Mod::Dim1d, Mod::A1d)                ? 1
         : Op.hasAny(Mod::Dim3d, Mod::Cube, Mod::Acube) ? 4
                                                        : 2;
}

unsigned texelCoordinates(const Operation &Op, Type) {
  return Op.has(Mod::Dim1d) ? 1 : Op.hasAny(Mod::Dim2d, Mod::A1d) ? 2 : 4;
}

/// The registers for \p Bits bits from each kept, or each original, element of
/// a sparse vector.
unsigned sparseRegisters(const Operation &Op, bool Kept, Type Bits) {
  return divideCeil(
      numbersIn(Op, "sp::")[Kept ? 0 : 1] * bitsOf(Bits) * repeats(Op), 32);
}

constexpr Length Lengths[] = {
    {.Name = "vec", .Compute = vectorWidth, .IsScalarAlone = true},
    {"texel", vectorWidth},
    {"num", repeats},
    {"A", fragment<Matrix::A>, true},
    {"B", fragment<Matrix::B>, true},
    {"C", fragment<Matrix::C>, true},
    {"fragment", loadedFragment, true},
    {"matrices", matrices},
    {"tmem", tensorMemoryRegisters},
    {"tmemKept", [](const Operation &Op, Type) { return repeats(Op) / 2; }},
    {"tmemIndices",
     [](const Operation &Op, Type) { return (repeats(Op) + 31) / 32; }},
    {"lanes", [](const Operation &Op,
                 Type) { return Op.has(Mod::CtaGroup2) ? 8u : 4u; }},
    {"rank", rank},
    {"strides", [](const Operation &Op, Type) { return rank(Op) - 1; }},
    {"tensor", tensorCoordinates},
    {"im2col", im2colOffsets},
    {"dimensions", texelDimensions},
    {"coordinates", texelCoordinates},
    {"uncompressed", [](const Operation &Op, Type) { return 2 * repeats(Op); }},
    {"selections",
     [](const Operation &Op, Type) -> unsigned {
       return divideCeil(repeats(Op) * bitsOf(Op.type(1)), bitsOf(Op.type()));
     }},
    {"dense", [](const Operation &Op,
                 Type) { return sparseRegisters(Op, false, Op.type()); }},
    {"sparse", [](const Operation &Op,
                  Type) { return sparseRegisters(Op, true, Op.type()); }},
    {"indices", [](const Operation &Op,
                   Type) { return sparseRegisters(Op, true, Op.type(1)); }},
};

} // namespace

const Length *findLength(StringRef Name) {
  const Length *Found =
      find_if(Lengths, [&](const Length &L) { return L.Name == Name; });
  return Found == std::end(Lengths) ? nullptr : Found;
}

} // namespace ptx2spv::ptx
