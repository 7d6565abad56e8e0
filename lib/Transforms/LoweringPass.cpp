//===- LoweringPass.cpp - What every pass shares --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/LoweringPass.h"
#include "ptx2spv/Support/NVVM.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

static constexpr StringLiteral RefusedMarker = "ptx2spv.refused";
static constexpr StringLiteral EmulatedAttr = "ptx2spv-emulated";

bool ptx2spv::isRefused(const Module &M) {
  return M.getNamedMetadata(RefusedMarker);
}

static void diagnose(Instruction &I, const Twine &Message,
                     DiagnosticSeverity Level) {
  Function &F = *I.getFunction();
  DiagnosticLocation Loc = I.getDebugLoc()
                               ? DiagnosticLocation(I.getDebugLoc())
                               : DiagnosticLocation(F.getSubprogram());
  F.getContext().diagnose(DiagnosticInfoUnsupported(F, Message, Loc, Level));
}

void ptx2spv::refuse(Instruction &I, const Twine &Message) {
  I.getModule()->getOrInsertNamedMetadata(RefusedMarker);
  diagnose(I, Message, DS_Error);
}

void ptx2spv::refuse(GlobalObject &G, const Twine &Message) {
  G.getParent()->getOrInsertNamedMetadata(RefusedMarker);
  if (auto *F = dyn_cast<Function>(&G))
    G.getContext().diagnose(
        DiagnosticInfoUnsupported(*F, Message, F->getSubprogram()));
  else
    G.getContext().emitError("variable '" + G.getName() + "': " + Message);
}

void ptx2spv::refuse(Module &M, const Twine &Message) {
  M.getOrInsertNamedMetadata(RefusedMarker);
  M.getContext().emitError(Message);
}

void ptx2spv::warn(Instruction &I, const Twine &Message) {
  diagnose(I, Message, DS_Warning);
}

bool ptx2spv::isKernel(const Function &F) {
  return F.getCallingConv() == CallingConv::PTX_Kernel ||
         F.getCallingConv() == CallingConv::SPIR_KERNEL;
}

SmallVector<StringRef> ptx2spv::emulationsOf(const Function &F) {
  SmallVector<StringRef> Notes;
  SplitString(F.getFnAttribute(EmulatedAttr).getValueAsString(), Notes, ",");
  return Notes;
}

void ptx2spv::noteEmulation(Function &F, StringRef What) {
  SmallVector<StringRef> Notes = emulationsOf(F);
  if (is_contained(Notes, What))
    return;
  Notes.push_back(What);
  F.addFnAttr(EmulatedAttr, join(Notes, ","));
}

Constant *ptx2spv::getOrCreateStatus(Module &M) {
  Constant *Ok =
      ConstantInt::get(Type::getInt32Ty(M.getContext()), uint32_t(Status::Ok));
  return M.getOrInsertGlobal(StatusVariable, Ok->getType(), [&] {
    return new GlobalVariable(
        M, Ok->getType(), /*isConstant=*/false, GlobalValue::ExternalLinkage,
        Ok, StatusVariable, nullptr, GlobalValue::NotThreadLocal, nvvm::Global);
  });
}

void ptx2spv::emitStatus(IRBuilderBase &B, Status Why) {
  B.CreateAtomicCmpXchg(getOrCreateStatus(*B.GetInsertBlock()->getModule()),
                        B.getInt32(uint32_t(Status::Ok)),
                        B.getInt32(uint32_t(Why)), Align(4),
                        AtomicOrdering::Monotonic, AtomicOrdering::Monotonic);
}
