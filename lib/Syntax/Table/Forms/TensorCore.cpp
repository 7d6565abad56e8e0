//===- TensorCore.cpp - Warpgroup and tensor-memory instructions ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Families.h"

constexpr llvm::StringLiteral ptx2spv::ptx::TensorCoreText = R"(
)";
