//===- BodySummary.cpp - What a body means to other functions -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BodySummary.h"
#include "llvm/ADT/Hashing.h"

using namespace llvm;

namespace ptx2spv::ptx {

uint64_t Function::parameterSizes() const {
  hash_code Hash = 0;
  // An unsized array is passed as its address.
  for (const Variable *V : Parameters)
    Hash = hash_combine(Hash, V->Size ? V->Size : sizeof(uint64_t));
  return Hash;
}

const Function *Function::prototypeOf(const Instruction &Call) const {
  const Symbol *Example = Call.Operands[1].Target;
  if (Call.Operands.size() > 3) {
    const Operand &Candidates = Call.Operands[3];
    if (const auto *Table = dyn_cast_if_present<Variable>(Candidates.Target)) {
      Example =
          Table->Relocations.empty() ? nullptr : Table->Relocations[0].Target;
    } else {
      const Label &List = Labels[Candidates.Index];
      Example = List.Targets.empty() ? List.Prototype : List.Targets[0].Target;
    }
  }
  return Example ? dyn_cast<Function>(&Example->resolved()) : nullptr;
}

void BodySummary::addFunctionAddresses(const Function &F) {
  auto Note = [&](const Operand &O) {
    if (isa_and_present<Function>(O.Target))
      Escapes.insert(O.Target);
  };
  for (const Instruction &I : F.Instructions) {
    bool IsCall = I.Op.opcode() == Opcode::Call;
    for (const Operand &O : I.Operands) {
      if (!IsCall)
        Note(O);
      for_each(O.Elements, Note);
    }
    if (IsCall && !I.Operands[1].Target)
      if (const Function *Prototype = F.prototypeOf(I))
        IndirectCalls.push_back(Prototype->parameterSizes());
  }
}

} // namespace ptx2spv::ptx
