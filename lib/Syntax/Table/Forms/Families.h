//===- Families.h - The text of the instruction table -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Notation.h explains how to read it. Where several forms match a mnemonic,
// the first is the one that Operation::parse returns.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_SYNTAX_TABLE_FORMS_FAMILIES_H
#define PTX2SPV_LIB_SYNTAX_TABLE_FORMS_FAMILIES_H

#include "llvm/ADT/StringRef.h"

namespace ptx2spv::ptx {

/// Sets that several families use, and rules that hold in every instruction.
extern const llvm::StringLiteral CommonText;

extern const llvm::StringLiteral IntegerText, FloatText, ComparisonText,
    ConversionText, MemoryText, AtomicText, ControlText, SynchronizationText,
    AsyncCopyText, TensorMapText, MultiGPUText, MatrixText, TensorCoreText,
    TextureText, VideoText;

} // namespace ptx2spv::ptx

#endif // PTX2SPV_LIB_SYNTAX_TABLE_FORMS_FAMILIES_H
