//===- Fuzzer.h - Checking and mutating inputs ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TEST_FUZZ_FUZZER_H
#define PTX2SPV_TEST_FUZZ_FUZZER_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

extern "C" {
/// Changes bytes blindly. libFuzzer defines it, and so does Mutants.cpp.
size_t LLVMFuzzerMutate(uint8_t *Data, size_t Size, size_t MaxSize);
size_t LLVMFuzzerCustomMutator(uint8_t *Data, size_t Size, size_t MaxSize,
                               unsigned Seed);
}

namespace ptx2spv::fuzz {

enum class Outcome { Translated, Refused, Invalid };

/// Translates \p Input, and aborts if that shows a fault.
Outcome check(llvm::StringRef Input);

/// Whether \p Input is bitcode, or starts as LLVM's text does.
bool isIR(llvm::StringRef Input);
/// Whether LLVM reads and verifies \p Input, without a crash.
bool isValidIR(llvm::StringRef Input);

// These give nothing if the bytes should be changed blindly instead.
std::optional<std::string> mutatePTX(llvm::StringRef Text, unsigned Seed);
std::optional<std::string> mutateIR(llvm::StringRef Input, unsigned Seed);

} // namespace ptx2spv::fuzz

#endif // PTX2SPV_TEST_FUZZ_FUZZER_H
