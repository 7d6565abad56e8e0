//===- Video.cpp - Scalar and SIMD video instructions ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Families.h"
#include <algorithm>

using namespace oracle;

/// What follows the dot of an operand, where 0 is the destination.
static std::string_view selector(const Instruction &I, unsigned Operand) {
  std::string_view Text = I.Decorations[Operand];
  size_t Dot = Text.find('.');
  return Dot == Text.npos ? "" : Text.substr(Dot + 1);
}

static bool isNegated(const Instruction &I, unsigned Operand) {
  return I.Decorations[Operand].starts_with('-');
}

static bool isSignedSource(const Instruction &I, unsigned Source) {
  return I.Types[I.Types.size() - 2 + Source].Signed;
}

static unsigned partWidth(std::string_view Selector) {
  return Selector.empty() ? 32 : Selector[0] == 'h' ? 16 : 8;
}

static Wide selectPart(const Instruction &I, Inputs In, unsigned Source) {
  std::string_view Selector = selector(I, Source + 1);
  return Type{partWidth(Selector), 1, isSignedSource(I, Source)}.integer(
      In[Source], Selector.empty() ? 0 : Selector[1] - '0');
}

static std::optional<Wide> primary(const Instruction &I, Wide X, Wide Y) {
  if (I.is("vadd"))
    return X + Y;
  if (I.is("vsub"))
    return X - Y;
  if (I.is("vabsdiff"))
    return magnitude(X - Y);
  if (I.is("vmin"))
    return std::min(X, Y);
  if (I.is("vmax"))
    return std::max(X, Y);
  if (I.is("vset"))
    return holds(I, X - Y);
  if (I.is("vavrg"))
    return (X + Y + (X + Y >= 0)) >> 1;
  Y = I.has("wrap") ? Y & 31 : std::min<Wide>(Y, 32);
  if (I.is("vshl") || I.is("vshr"))
    return I.is("vshl") ? X << Y : X >> Y;
  return std::nullopt;
}

static uint64_t merge(uint64_t Into, Wide Part, unsigned Width,
                      unsigned Index) {
  uint64_t Mask = lowBits(Width) << Width * Index;
  return (Into & ~Mask) | (uint64_t(Part) << Width * Index & Mask);
}

static uint64_t scalar(const Instruction &I, Inputs In) {
  std::string_view Selector = selector(I, 0);
  bool Signed = !I.is("vset") && I.Types[0].Signed;
  Wide Result = *primary(I, selectPart(I, In, 0), selectPart(I, In, 1));
  if (I.has("sat"))
    Result = Type{partWidth(Selector), 1, Signed}.clamp(Result);
  if (In.size() == 2)
    return Result;
  if (!Selector.empty())
    return merge(In[2], Result, partWidth(Selector), Selector[1] - '0');
  Wide Third = Type{32, 1, Signed}.integer(In[2]);
  return I.has("add")   ? Result + Third
         : I.has("min") ? std::min(Result, Third)
         : I.has("max") ? std::max(Result, Third)
                        : Result;
}

static uint64_t multiplyAdd(const Instruction &I, Inputs In) {
  bool NegatesProduct = isNegated(I, 1) != isNegated(I, 2);
  Type Final{32, 1,
             isSignedSource(I, 0) || isSignedSource(I, 1) || NegatesProduct ||
                 isNegated(I, 3)};
  Wide Sum = selectPart(I, In, 0) * selectPart(I, In, 1);
  Sum = (NegatesProduct ? ~Sum : Sum) +
        Final.integer(isNegated(I, 3) ? ~In[2] : In[2]) +
        (I.has("po") || NegatesProduct || isNegated(I, 3));
  Sum >>= I.has("shr7") ? 7 : I.has("shr15") ? 15 : 0;
  return I.has("sat") ? Final.clamp(Sum) : Sum;
}

static uint64_t simd(const Instruction &I, Inputs In) {
  unsigned Lanes = I.SIMDLanes, Width = 32 / Lanes;
  auto Element = [&](unsigned Source, unsigned Lane) {
    std::string_view Selector = selector(I, Source + 1);
    if (Selector.empty())
      Selector =
          Lanes == 2 ? (Source ? "h32" : "h10") : (Source ? "b7654" : "b3210");
    return Type{Width, 1, isSignedSource(I, Source)}.integer(
        In[1] << 32 | In[0], Selector[Lanes - Lane] - '0');
  };
  std::string_view Mask = selector(I, 0);
  uint64_t Result = In[2];
  for (unsigned Lane = 0; Lane < Lanes; ++Lane) {
    Wide Part = *primary(I, Element(0, Lane), Element(1, Lane));
    if (I.has("sat"))
      Part = Type{Width, 1, I.Types[0].Signed}.clamp(Part);
    if (Mask.empty() || Mask.find('0' + Lane) != Mask.npos)
      Result = I.has("add") ? Result + Part : merge(Result, Part, Width, Lane);
  }
  return Result;
}

bool oracle::evaluateVideo(const Instruction &I, Inputs In, Outputs Out) {
  if (I.is("vmad"))
    Out[0] = multiplyAdd(I, In);
  else if (primary(I, 0, 0))
    Out[0] = I.SIMDLanes ? simd(I, In) : scalar(I, In);
  else
    return false;
  return true;
}
