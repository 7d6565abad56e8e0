//===- Words.h - The words of a mnemonic ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_SYNTAX_TABLE_WORDS_H
#define PTX2SPV_LIB_SYNTAX_TABLE_WORDS_H

#include "ptx2spv/Syntax/Mnemonic.h"
#include <bitset>

namespace ptx2spv::ptx {

constexpr unsigned OpcodeCount =
    std::initializer_list<Opcode>{
#define PTX_OPCODE(Name, Spelling) Opcode::Name,
#include "ptx2spv/Syntax/Opcodes.def"
    }
        .size();

using WordSet = std::bitset<Word::Count>;

/// The modifiers of \p Op, then its types.
Words wordsOf(const Operation &Op);
WordSet setOf(llvm::ArrayRef<Word> List);

std::optional<Opcode> parseOpcode(llvm::StringRef Spelling);

/// The state space that \p M names, if it names one.
std::optional<Space> spaceOf(Mod M);

/// The bit-size type of this width; None if there is none.
Type bitType(unsigned Bits);

} // namespace ptx2spv::ptx

#endif // PTX2SPV_LIB_SYNTAX_TABLE_WORDS_H
