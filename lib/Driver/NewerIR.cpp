//===- NewerIR.cpp - IR from a later release of LLVM ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Bitcode names the release that wrote it. Text does not, but Clang leaves its
// version there, and the word at which the parser stops often has a known age.
//
//===----------------------------------------------------------------------===//

#include "NewerIR.h"
#include "ptx2spv/IR/LLVMVersion.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace ptx2spv;

/// The release that added a word to the IR.
static constexpr std::pair<StringLiteral, unsigned> Keywords[] = {
    {"samesign", 20},   {"usub_cond", 20},
    {"usub_sat", 20},   {"nodivergencesource", 20},
    {"captures", 20},   {"dead_on_return", 21},
    {"errnomem", 21},   {"fmaximum", 21},
    {"fminimum", 21},   {"nocreateundeforpoison", 22},
    {"ptrtoaddr", 22},  {"target_mem0", 22},
    {"target_mem1", 22}};

/// The number after the first \p Prefix in \p Text, or 0.
static unsigned numberAfter(StringRef Prefix, StringRef Text) {
  unsigned Number = 0;
  Text.split(Prefix).second.consumeInteger(10, Number);
  return Number;
}

static unsigned releaseOf(MemoryBufferRef Source, StringRef FaultyLine) {
  if (identify_magic(Source.getBuffer()) == file_magic::bitcode)
    return numberAfter(
        "LLVM",
        expectedToOptional(getBitcodeProducerString(Source)).value_or(""));
  unsigned Release = numberAfter("clang version ", Source.getBuffer());
  SmallVector<StringRef> Words;
  SplitString(FaultyLine.split(';').first, Words, " \t(),:");
  for (auto [Word, Since] : Keywords)
    if (is_contained(Words, Word))
      Release = std::max(Release, Since);
  return Release;
}

std::string ptx2spv::adviseOnNewerIR(MemoryBufferRef Source,
                                     StringRef FaultyLine) {
  unsigned Release = releaseOf(Source, FaultyLine);
  if (Release <= LLVMRelease)
    return "";
  std::string Advice =
      formatv("; this is IR of LLVM {0} or later, and ptx2spv was built with "
              "LLVM {1}: compile it to PTX instead",
              Release, LLVMRelease);
  if (Release <= NewestLLVMRelease)
    Advice += formatv(", or build ptx2spv with 'PTX2SPV_LLVM={0} utils/dev "
                      "build'",
                      NewestLLVMRelease);
  return Advice;
}
