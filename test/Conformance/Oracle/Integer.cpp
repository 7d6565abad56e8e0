//===- Integer.cpp - Integer arithmetic -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Families.h"
#include <algorithm>

using namespace oracle;

/// The part of the product of \p Width-bit operands that \p I keeps.
static Wide product(const Instruction &I, Inputs In, unsigned Width) {
  const Type &T = I.Types[0];
  Type Factor{Width, 1, T.Signed};
  unsigned __int128 Whole = Factor.integer(In[0]);
  Whole *= Factor.integer(In[1]);
  if (I.has("wide"))
    return Wide(Whole);
  return T.integer(I.has("hi") ? Whole >> (2 * Width - T.Width) : Whole);
}

static void carryChain(const Instruction &I, Inputs In, Outputs Out) {
  unsigned Width = I.Types[0].Width;
  Wide Carry =
      I.is("addc") || I.is("subc") || I.is("madc") ? In.back() : I.is("sub");
  Wide Sum = I.is("add") || I.is("addc") ? Wide(In[0]) + In[1] + Carry
             : I.is("sub") || I.is("subc")
                 ? Wide(In[0]) + (~In[1] & lowBits(Width)) + Carry
                 : (product(I, In, Width) & lowBits(Width)) + In[2] + Carry;
  Out[0] = Sum;
  Out[1] = I.has("cc") ? Sum >> Width != 0 : In.back();
}

static Wide dotProduct(const Instruction &I, Inputs In) {
  unsigned Count = I.is("dp4a") ? 4 : 2;
  Type First{32 / Count, Count, I.Types[0].Signed},
      Second{8, 4, I.Types[1].Signed};
  Wide Sum = In[2];
  for (unsigned Index = 0; Index < Count; ++Index)
    Sum += First.integer(In[0], Index) *
           Second.integer(In[1], Index + 2 * I.has("hi"));
  return Sum;
}

static Wide carrylessProduct(const Instruction &I, Inputs In) {
  unsigned __int128 Whole = 0, Shifted = In[1];
  for (unsigned Index = 0; Index < 64; ++Index, Shifted <<= 1)
    Whole ^= bit(In[0], Index) ? Shifted : 0;
  return uint64_t(I.has("hi") ? Whole >> 64 : Whole) ^ In[2];
}

/// The exact result for one lane.
static std::optional<Wide> compute(const Instruction &I, Inputs In,
                                   unsigned Lane) {
  const Type &T = I.Types[0];
  Wide X = T.integer(In[0], Lane),
       Y = In.size() > 1 ? T.integer(In[1], Lane) : 0;
  if (I.is("add") || I.is("sub"))
    return I.is("add") ? X + Y : X - Y;
  if (I.is("neg") || I.is("abs"))
    return I.is("neg") ? -X : magnitude(X);
  if (I.is("min") || I.is("max"))
    return I.is("min") ? std::min(X, Y) : std::max(X, Y);
  if (I.is("div") || I.is("rem"))
    return Y == 0 ? -1 : I.is("div") ? X / Y : X % Y;
  if (I.is("mul") || I.is("mul24"))
    return product(I, In, I.is("mul") ? T.Width : 24);
  if (I.is("mad") || I.is("mad24"))
    return product(I, In, I.is("mad") ? T.Width : 24) +
           (I.has("wide") ? In[2] : T.integer(In[2]));
  if (I.is("sad"))
    return magnitude(X - Y) + In[2];
  if (I.is("dp4a") || I.is("dp2a"))
    return dotProduct(I, In);
  if (I.is("clmad"))
    return carrylessProduct(I, In);
  return std::nullopt;
}

bool oracle::evaluateInteger(const Instruction &I, Inputs In, Outputs Out) {
  if (I.has("cc") || I.is("addc") || I.is("subc") || I.is("madc")) {
    carryChain(I, In, Out);
    return true;
  }
  Type Result = I.Types[0];
  if (Result.Float || Result.Width > 64)
    return false;
  Result.Width <<= I.has("wide");
  bool Known = true;
  Out[0] = eachLane(Result, [&](unsigned Lane) {
    std::optional<Wide> Exact = compute(I, In, Lane);
    Known = Exact.has_value();
    Wide Number = Exact.value_or(0);
    return I.has("sat")                  ? Result.clamp(Number)
           : I.has("relu") && Number < 0 ? 0
                                         : Number;
  });
  return Known;
}
