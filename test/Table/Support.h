//===- Support.h - The page on what is supported ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TEST_TABLE_SUPPORT_H
#define PTX2SPV_TEST_TABLE_SUPPORT_H

#include "llvm/Support/raw_ostream.h"

/// Prints docs/support.md.
void printSupport(llvm::raw_ostream &OS);

#endif // PTX2SPV_TEST_TABLE_SUPPORT_H
