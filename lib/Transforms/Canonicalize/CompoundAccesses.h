//===- CompoundAccesses.h - Accesses that are several -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_CANONICALIZE_COMPOUNDACCESSES_H
#define PTX2SPV_LIB_TRANSFORMS_CANONICALIZE_COMPOUNDACCESSES_H

namespace ptx2spv {

class RareInstructions;

/// Makes each masked load, store, gather and scatter a guarded access for each
/// lane, and each update of a vector or a 16-bit float that PTX lacks a loop.
bool expandCompoundAccesses(const RareInstructions &All);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_CANONICALIZE_COMPOUNDACCESSES_H
