//===- Refusal.cpp - Reporting what cannot be translated ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/Refusal.h"
#include "ptx2spv/IR/Marks.h"
#include "llvm/IR/DiagnosticInfo.h"

using namespace llvm;

bool ptx2spv::isRefused(const Module &M) { return marks::Refused.isOn(M); }

static void diagnose(Instruction &I, const Twine &Message,
                     DiagnosticSeverity Level) {
  Function &F = *I.getFunction();
  DiagnosticLocation Loc = I.getDebugLoc()
                               ? DiagnosticLocation(I.getDebugLoc())
                               : DiagnosticLocation(F.getSubprogram());
  F.getContext().diagnose(DiagnosticInfoUnsupported(F, Message, Loc, Level));
}

void ptx2spv::refuse(Instruction &I, const Twine &Message) {
  marks::Refused.set(*I.getModule());
  diagnose(I, Message, DS_Error);
}

void ptx2spv::refuse(GlobalObject &G, const Twine &Message) {
  marks::Refused.set(*G.getParent());
  if (auto *F = dyn_cast<Function>(&G))
    G.getContext().diagnose(
        DiagnosticInfoUnsupported(*F, Message, F->getSubprogram()));
  else
    G.getContext().emitError("variable '" + G.getName() + "': " + Message);
}

void ptx2spv::refuse(Module &M, const Twine &Message) {
  marks::Refused.set(M);
  M.getContext().emitError(Message);
}

void ptx2spv::warn(Instruction &I, const Twine &Message) {
  diagnose(I, Message, DS_Warning);
}
