//===- Binary.h - SPIR-V's encoding -----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_EMIT_BINARY_H
#define PTX2SPV_LIB_EMIT_BINARY_H

#include <cstddef>
#include <spirv/unified1/spirv.hpp>

namespace ptx2spv::binary {

// SPIRV-Headers has every number but those of the header's layout.
inline constexpr size_t HeaderWords = 5;
inline constexpr size_t BoundWord = 3;

} // namespace ptx2spv::binary

#endif // PTX2SPV_LIB_EMIT_BINARY_H
