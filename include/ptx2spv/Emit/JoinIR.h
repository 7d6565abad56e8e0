//===- JoinIR.h - Joining lowered IR ----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_EMIT_JOINIR_H
#define PTX2SPV_EMIT_JOINIR_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace llvm {
class Module;
} // namespace llvm

namespace ptx2spv {

/// A lowered shard, in a form that outlives its context.
std::string saveShard(const llvm::Module &M);

/// Prints saved shards as one module. It is what SPIRVJoiner makes of their
/// SPIR-V: each variable is there once, and each shard keeps its own helpers.
llvm::Expected<std::string> printJoined(llvm::ArrayRef<std::string> Shards);

} // namespace ptx2spv

#endif // PTX2SPV_EMIT_JOINIR_H
