//===- LLVMDiagnostics.cpp - The passes' messages, as ours ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LLVMDiagnostics.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"

using namespace llvm;
using namespace ptx2spv;

/// A kernel that reaches \p F through calls, or else \p F itself.
static const Function &kernelReaching(const Function &F) {
  for (Function *Caller : functionsReaching({const_cast<Function *>(&F)}))
    if (isKernel(*Caller))
      return *Caller;
  return F;
}

namespace {
class Forwarder : public DiagnosticHandler {
public:
  Forwarder(DiagnosticEngine &Diags, StringRef File)
      : Diags(Diags), File(File) {}
  bool handleDiagnostics(const DiagnosticInfo &Info) override;

private:
  void report(Severity Level, const DiagnosticInfoWithLocationBase &Where,
              const Twine &What);

  DiagnosticEngine &Diags;
  std::string File;
};
} // namespace

void Forwarder::report(Severity Level,
                       const DiagnosticInfoWithLocationBase &Where,
                       const Twine &What) {
  const Function &Owner = kernelReaching(Where.getFunction());
  std::string Message =
      (What + (isKernel(Owner) ? " (in kernel '" : " (in function '") +
       Owner.getName() + "')")
          .str();
  if (!Where.isLocationAvailable())
    return Diags.report({.Level = Level, .File = File, .Message = Message});

  DiagnosticLocation At = Where.getLocation();
  unsigned Column = std::max(At.getColumn(), 1U);
  SourceMgr &Sources = Diags.sources();
  for (unsigned Buffer : seq(1U, Sources.getNumBuffers() + 1))
    if (Sources.getMemoryBuffer(Buffer)->getBufferIdentifier() ==
        At.getRelativePath())
      if (SMLoc Loc =
              Sources.FindLocForLineAndColumn(Buffer, At.getLine(), Column);
          Loc.isValid())
        return Diags.report(Level, Loc, Message);
  Diags.report(
      {Level, At.getRelativePath().str(), At.getLine(), Column, Message});
}

bool Forwarder::handleDiagnostics(const DiagnosticInfo &Info) {
  if (const auto *Remark = dyn_cast<DiagnosticInfoOptimizationBase>(&Info)) {
    if (Remark->isEnabled())
      report(Severity::Remark, *Remark, Remark->getMsg());
    return true;
  }

  Severity Level =
      Info.getSeverity() == DS_Error ? Severity::Error : Severity::Warning;
  if (const auto *Refusal = dyn_cast<DiagnosticInfoUnsupported>(&Info)) {
    report(Level, *Refusal, Refusal->getMessage());
    return true;
  }
  Diagnostic D{.Level = Level, .File = File};
  raw_string_ostream OS(D.Message);
  DiagnosticPrinterRawOStream Printer(OS);
  Info.print(Printer);
  Diags.report(std::move(D));
  return true;
}

void ptx2spv::forwardDiagnostics(LLVMContext &Context, DiagnosticEngine &Diags,
                                 StringRef File) {
  Context.setDiagnosticHandler(std::make_unique<Forwarder>(Diags, File));
}
