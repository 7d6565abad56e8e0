//===- Marks.h - The layout, as passes see it -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// ModulePart::mark() leaves these facts in the IR, as attributes, so that a
// pass needs nothing but its module.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LAYOUT_MARKS_H
#define PTX2SPV_LAYOUT_MARKS_H

#include <cstdint>
#include <optional>

namespace llvm {
class Function;
class GlobalObject;
class GlobalVariable;
class Module;
} // namespace llvm

namespace ptx2spv::layout {

bool isMarked(const llvm::Module &M);
/// False for a shard of kernels, which leaves that kernel to another.
bool hasVariableKernel(const llvm::Module &M);

/// The index of a variable that the host can reach.
std::optional<unsigned> indexOf(const llvm::GlobalVariable &V);
bool isManaged(const llvm::GlobalVariable &V);
/// Gives the status, which passes create when they need it, its index.
void markStatus(llvm::GlobalVariable &Status);

/// Removes and returns the number that stands for the address of \p F.
std::optional<uint64_t> takeAddress(llvm::Function &F);

/// Whether code may reach \p G without naming it, through an address that
/// another kernel made. It must then stay, though nothing uses it yet.
bool isPinned(const llvm::GlobalObject &G);

} // namespace ptx2spv::layout

#endif // PTX2SPV_LAYOUT_MARKS_H
