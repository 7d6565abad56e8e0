//===- Memory.cpp - Moves, loads, stores and atomics ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Families.h"
#include "Real.h"
#include <algorithm>

using namespace oracle;

/// Packs or unpacks; the lowest element comes first.
static void move(const Type &T, Inputs In, Outputs Out) {
  if (In.size() == Out.size()) {
    std::ranges::copy(In, Out.begin());
    return;
  }
  unsigned __int128 Whole = 0;
  for (size_t Index = 0; Index < In.size(); ++Index)
    Whole += (unsigned __int128)In[Index] << Index * (T.Width / In.size());
  for (size_t Index = 0; Index < Out.size(); ++Index)
    Out[Index] = Whole >> Index * (T.Width / Out.size());
}

static uint64_t combineFloats(const Instruction &I, uint64_t Old,
                              uint64_t Operand) {
  const Type &T = I.Types[0];
  const Format &F = *T.Float;
  auto Flush = [&](uint64_t Code) {
    return F.Name == "f32" && !I.has("shared") && !I.has("noftz")
               ? F.flush(Code)
               : Code;
  };
  return eachLane(T, [&](unsigned Lane) {
    return Flush(F.encode(Real::of(MPFR_RNDN,
                                   I.has("add")   ? mpfr_add
                                   : I.has("min") ? mpfr_min
                                                  : mpfr_max,
                                   F.decode(Flush(T.lane(Old, Lane))),
                                   F.decode(Flush(T.lane(Operand, Lane))))));
  });
}

static uint64_t combine(const Instruction &I, uint64_t Old, uint64_t Operand) {
  const Type &T = I.Types[0];
  if (I.has("exch"))
    return Operand;
  if (T.Float)
    return combineFloats(I, Old, Operand);
  if (I.has("min") || I.has("max"))
    return (T.integer(Old) < T.integer(Operand)) == I.has("min") ? Old
                                                                 : Operand;
  if (I.has("inc"))
    return Old >= Operand ? 0 : Old + 1;
  if (I.has("dec"))
    return Old == 0 || Old > Operand ? Operand : Old - 1;
  return I.has("add")   ? Old + Operand
         : I.has("and") ? Old & Operand
         : I.has("or")  ? Old | Operand
                        : Old ^ Operand;
}

static void update(const Instruction &I, Inputs In, Outputs Out) {
  size_t Count = In.size() / (I.has("cas") ? 3 : 2);
  Inputs Old = In.first(Count), Operand = In.subspan(Count, Count);
  if (I.is("atom"))
    std::ranges::copy(Old, Out.begin());
  for (size_t Index = 0; Index < Count; ++Index)
    Out.last(Count)[Index] =
        !I.has("cas") ? combine(I, Old[Index], Operand[Index])
        : std::ranges::equal(Old, Operand) ? In.last(Count)[Index]
                                           : Old[Index];
}

bool oracle::evaluateMemory(const Instruction &I, Inputs In, Outputs Out) {
  if (I.is("mov") || I.is("ld") || I.is("ldu"))
    move(I.Types[0], In, Out);
  else if (I.is("st"))
    move(I.Types[0], In.last(Out.size()), Out);
  else if (I.is("atom") || I.is("red"))
    update(I, In, Out);
  else
    return false;
  return true;
}
