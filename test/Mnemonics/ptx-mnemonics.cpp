//===- ptx-mnemonics.cpp - Every translated form of an opcode -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// ptx-mnemonics OPCODE... prints one mnemonic a line.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Syntax/Table.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace ptx2spv::ptx;

int main(int Count, char **Arguments) {
  SmallVector<StringRef> Opcodes(Arguments + 1, Arguments + Count);
  for (const Form *F : allForms())
    forEachOperation(*F, [&](const Operation &Op) {
      if (Op.support() != Support::Refused &&
          is_contained(Opcodes, spelling(Op.opcode())))
        outs() << Op.str() << '\n';
    });
}
