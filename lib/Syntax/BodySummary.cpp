//===- BodySummary.cpp - What a body means to other functions -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BodySummary.h"
#include "ptx2spv/Syntax/CallTargets.h"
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

SmallVector<const Function *> listedTargets(const Function &F,
                                            const Instruction &Call) {
  SmallVector<const Function *> Listed;
  if (Call.Operands.size() <= 3)
    return Listed;
  auto Add = [&](const Symbol *S) {
    if (const auto *Target = dyn_cast<Function>(S); Target && !Target->IsKernel)
      Listed.push_back(Target);
  };
  const Operand &List = Call.Operands[3];
  if (const auto *Table = dyn_cast_if_present<Variable>(List.Target))
    for (const Relocation &R : Table->Relocations)
      Add(R.Target);
  else
    for (const Operand &O : F.Labels[List.Index].Targets)
      Add(O.Target);
  return Listed;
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
    if (!IsCall || I.Operands[1].Target)
      continue;
    // The body mentions those of a `.calltargets`, but not those of a table.
    SmallVector<const Function *> Listed = listedTargets(F, I);
    if (I.Operands[3].Target)
      Escapes.insert(Listed.begin(), Listed.end());
    if (const Function *Prototype = F.prototypeOf(I);
        Prototype && Listed.empty())
      IndirectCalls.push_back(Prototype->parameterSizes());
  }
}

} // namespace ptx2spv::ptx
