//===- Families.h - The parts of the oracle ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TEST_CONFORMANCE_ORACLE_FAMILIES_H
#define PTX2SPV_TEST_CONFORMANCE_ORACLE_FAMILIES_H

#include "Oracle.h"

namespace oracle {

/// Like evaluate(), for one family.
using Family = bool(const Instruction &I, Inputs In, Outputs Out);

Family evaluateApproximation, evaluateBits, evaluateComparison,
    evaluateConversion, evaluateFloat, evaluateInteger, evaluateMemory,
    evaluateVideo;

bool isWithinBound(const Instruction &I, Inputs In, uint64_t Actual);

/// The comparison that \p I names, given the sign of the difference.
bool holds(const Instruction &I, Wide Order);

/// Packs what \p Lane gives for each lane of \p T.
uint64_t eachLane(const Type &T, auto Lane) {
  uint64_t Packed = 0;
  for (unsigned Index = 0; Index < T.Lanes; ++Index)
    Packed |= (uint64_t(Lane(Index)) & lowBits(T.Width)) << Index * T.Width;
  return Packed;
}

inline bool bit(uint64_t Bits, unsigned Index) { return Bits >> Index & 1; }
inline Wide magnitude(Wide Number) { return Number < 0 ? -Number : Number; }

} // namespace oracle

#endif // PTX2SPV_TEST_CONFORMANCE_ORACLE_FAMILIES_H
