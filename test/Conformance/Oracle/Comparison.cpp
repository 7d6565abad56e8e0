//===- Comparison.cpp - Comparison and selection --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Families.h"
#include "Real.h"

using namespace oracle;

bool oracle::holds(const Instruction &I, Wide Order) {
  if (I.has("eq") || I.has("equ"))
    return Order == 0;
  if (I.has("ne") || I.has("neu"))
    return Order != 0;
  if (I.has("lt") || I.has("ltu") || I.has("lo"))
    return Order < 0;
  if (I.has("le") || I.has("leu") || I.has("ls"))
    return Order <= 0;
  if (I.has("gt") || I.has("gtu") || I.has("hi"))
    return Order > 0;
  if (I.has("ge") || I.has("geu") || I.has("hs"))
    return Order >= 0;
  return I.has("num");
}

static bool compare(const Instruction &I, Inputs In, unsigned Lane) {
  const Type &T = I.Types.back();
  if (!T.Float)
    return holds(I, T.integer(In[0], Lane) - T.integer(In[1], Lane));
  Real X = operand(I, T, In[0], Lane), Y = operand(I, T, In[1], Lane);
  if (X.isNaN() || Y.isNaN())
    return I.has("equ") || I.has("neu") || I.has("ltu") || I.has("leu") ||
           I.has("gtu") || I.has("geu") || I.has("nan");
  return holds(I, mpfr_cmp(X, Y));
}

static bool combine(const Instruction &I, Inputs In, bool Flag) {
  return I.has("and")   ? Flag && In[2]
         : I.has("or")  ? Flag || In[2]
         : I.has("xor") ? Flag != bool(In[2])
                        : Flag;
}

static uint64_t set(const Instruction &I, Inputs In) {
  const Type &To = I.Types[0];
  unsigned Lanes = I.Types.back().Lanes;
  uint64_t True = To.Float ? To.Float->encode(Real(1)) : ~0ULL;
  return eachLane(Type{To.Width * To.Lanes / Lanes, Lanes}, [&](unsigned Lane) {
    return combine(I, In, compare(I, In, Lane)) ? True : 0;
  });
}

bool oracle::evaluateComparison(const Instruction &I, Inputs In, Outputs Out) {
  const Type &Last = I.Types.back();
  if (I.is("set")) {
    Out[0] = set(I, In);
  } else if (I.is("setp")) {
    Out[0] = combine(I, In, compare(I, In, 0));
    if (Out.size() == 2)
      Out[1] = combine(
          I, In, Last.Lanes == 2 ? compare(I, In, 1) : !compare(I, In, 0));
  } else if (I.is("selp")) {
    Out[0] = In[2] ? In[0] : In[1];
  } else if (I.is("slct")) {
    bool First = Last.Float ? operand(I, Last, In[2]).toDouble() >= 0
                            : Last.integer(In[2]) >= 0;
    Out[0] = First ? In[0] : In[1];
  } else {
    return false;
  }
  return true;
}
