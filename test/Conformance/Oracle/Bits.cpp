//===- Bits.cpp - Logic, shifts and bit fields, bit by bit ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Families.h"
#include <algorithm>

using namespace oracle;

static uint64_t eachBit(unsigned Width, auto Bit) {
  return eachLane(Type{1, Width}, Bit);
}

/// A position or a length.
static uint64_t fieldCount(const Type &T, uint64_t Operand) {
  return T.Width == 32 ? Operand & 0xff : Operand;
}

static uint64_t extractField(const Type &T, Inputs In) {
  uint64_t Top = T.Width - 1, Start = fieldCount(T, In[1]),
           Length = fieldCount(T, In[2]);
  bool Sign =
      T.Signed && Length != 0 && bit(In[0], std::min(Start + Length - 1, Top));
  return eachBit(T.Width, [&](unsigned Index) {
    return Index < Length && Start + Index <= Top ? bit(In[0], Start + Index)
                                                  : Sign;
  });
}

static uint64_t insertField(const Type &T, Inputs In) {
  uint64_t Start = fieldCount(T, In[2]), Length = fieldCount(T, In[3]);
  return eachBit(T.Width, [&](unsigned Index) {
    return Index >= Start && Index < Start + Length ? bit(In[0], Index - Start)
                                                    : bit(In[1], Index);
  });
}

/// The position of the highest bit that is set, or -1.
static int highestBit(uint64_t Bits) {
  int Position = 63;
  while (Position >= 0 && !bit(Bits, Position))
    --Position;
  return Position;
}

static uint64_t findSetBit(Inputs In) {
  int64_t Offset = int32_t(In[2]), Wanted = magnitude(Offset);
  if (In[1] > 31)
    return -1;
  if (Offset == 0)
    return bit(In[0], In[1]) ? In[1] : -1;
  for (int Position = In[1]; Position >= 0 && Position < 32;
       Position += Offset > 0 ? 1 : -1)
    if (bit(In[0], Position) && --Wanted == 0)
      return Position;
  return -1;
}

static uint64_t permute(const Instruction &I, Inputs In) {
  const Type Bytes{8, 4};
  unsigned Control = In[2] & 3;
  return eachLane(Bytes, [&](unsigned Lane) -> uint64_t {
    unsigned Selector = I.has("f4e")    ? Control + Lane
                        : I.has("b4e")  ? (Control - Lane) & 7
                        : I.has("rc8")  ? Control
                        : I.has("ecl")  ? std::max(Control, Lane)
                        : I.has("ecr")  ? std::min(Control, Lane)
                        : I.has("rc16") ? Control % 2 * 2 + Lane % 2
                                        : In[2] >> 4 * Lane & 15;
    uint64_t Byte = Bytes.lane(In[1] << 32 | In[0], Selector & 7);
    return Selector < 8 ? Byte : bit(Byte, 7) ? 0xff : 0;
  });
}

static unsigned limited(const Instruction &I, uint64_t Count) {
  return I.has("wrap") ? Count % 32 : std::min<uint64_t>(Count, 32);
}

static std::optional<uint64_t> computeField(const Instruction &I, Inputs In) {
  const Type &T = I.Types[0];
  if (I.is("bfe"))
    return extractField(T, In);
  if (I.is("bfi"))
    return insertField(T, In);
  if (I.is("bmsk"))
    return eachBit(32, [&](unsigned Index) {
      return Index >= limited(I, In[0]) &&
             Index < limited(I, In[0]) + limited(I, In[1]);
    });
  if (I.is("szext"))
    return limited(I, In[1])
               ? Type{limited(I, In[1]), 1, T.Signed}.integer(In[0])
               : 0;
  if (I.is("bfind")) {
    int Position = highestBit(T.integer(In[0]) < 0 ? ~T.integer(In[0]) : In[0]);
    return I.has("shiftamt") && Position >= 0 ? int(T.Width) - 1 - Position
                                              : Position;
  }
  if (I.is("clz"))
    return T.Width - 1 - highestBit(In[0]);
  if (I.is("popc"))
    return __builtin_popcountll(In[0]);
  if (I.is("brev"))
    return eachBit(T.Width, [&](unsigned Index) {
      return bit(In[0], T.Width - 1 - Index);
    });
  if (I.is("fns"))
    return findSetBit(In);
  if (I.is("prmt"))
    return permute(I, In);
  return std::nullopt;
}

static std::optional<uint64_t> compute(const Instruction &I, Inputs In) {
  if (I.is("and") || I.is("or") || I.is("xor"))
    return I.is("and")  ? In[0] & In[1]
           : I.is("or") ? In[0] | In[1]
                        : In[0] ^ In[1];
  if (I.is("not") || I.is("cnot"))
    return I.is("not") ? ~In[0] : In[0] == 0;
  if (I.is("lop3"))
    return eachBit(32, [&](unsigned Index) {
      return bit(In[3], bit(In[0], Index) * 4 + bit(In[1], Index) * 2 +
                            bit(In[2], Index));
    });
  if (I.is("shl"))
    return In[1] < 64 ? In[0] << In[1] : 0;
  if (I.is("shr"))
    return I.Types[0].integer(In[0]) >> std::min<uint64_t>(In[1], 64);
  if (I.is("shf")) {
    uint64_t Both = In[1] << 32 | In[0];
    return I.has("l") ? Both << limited(I, In[2]) >> 32
                      : Both >> limited(I, In[2]);
  }
  return computeField(I, In);
}

bool oracle::evaluateBits(const Instruction &I, Inputs In, Outputs Out) {
  std::optional<uint64_t> Result = compute(I, In);
  if (!Result)
    return false;
  Out[0] = *Result;
  if (I.is("lop3") && Out.size() == 2)
    Out[1] = I.has("and") ? Out[0] != 0 && In[4] : Out[0] != 0 || In[4];
  return true;
}
