//===- IRInput.cpp - NVPTX IR or bitcode ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Input.h"
#include "LLVMDiagnostics.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/LLParser.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Verifier.h"

using namespace llvm;
using namespace ptx2spv;

static bool isBitcode(MemoryBufferRef Source) {
  return identify_magic(Source.getBuffer()) == file_magic::bitcode;
}

bool ptx2spv::isLLVMIR(MemoryBufferRef Source) {
  // PTX starts with a directive or a comment of C's kind.
  StringRef Text = Source.getBuffer().ltrim();
  return isBitcode(Source) || Source.getBufferIdentifier().ends_with(".ll") ||
         any_of(ArrayRef<StringRef>{";", "source_filename", "target ",
                                    "define ", "declare ", "@"},
                [&](StringRef Start) { return Text.starts_with(Start); });
}

static SetVector<Function *> kernelsOf(Module &M) {
  SmallPtrSet<const Function *, 8> Annotated;
  if (NamedMDNode *Annotations = M.getNamedMetadata("nvvm.annotations"))
    for (MDNode *Node : Annotations->operands())
      if (any_of(Node->operands(),
                 [](const MDOperand &O) { return O && O.equalsStr("kernel"); }))
        Annotated.insert(
            mdconst::dyn_extract_or_null<Function>(Node->getOperand(0)));
  SetVector<Function *> Kernels;
  for (Function &F : M)
    if (!F.isDeclaration() && (Annotated.contains(&F) ||
                               F.getCallingConv() == CallingConv::PTX_Kernel))
      Kernels.insert(&F);
  return Kernels;
}

namespace {
class IRInput : public Input {
public:
  IRInput(MemoryBufferRef Source, DiagnosticEngine &Diags)
      : Source(Source), Diags(Diags) {}

  bool read();

  std::vector<KernelSummary> kernels() const override { return Summaries; }
  std::unique_ptr<Module> load(Selection Kernels,
                               LLVMContext &Context) override;
  bool printPTX(raw_ostream &) const override {
    fail("this is LLVM IR; llc turns that into PTX");
    return false;
  }

private:
  std::nullptr_t fail(const Twine &Message) const {
    Diags.report(
        {.File = Source.getBufferIdentifier().str(), .Message = Message.str()});
    return nullptr;
  }
  std::unique_ptr<Module> parse(LLVMContext &Context) const;

  MemoryBufferRef Source;
  DiagnosticEngine &Diags;
  std::vector<KernelSummary> Summaries;
};
} // namespace

std::unique_ptr<Module> IRInput::parse(LLVMContext &Context) const {
  if (isBitcode(Source)) {
    Expected<std::unique_ptr<Module>> M = parseBitcodeFile(Source, Context);
    return M ? std::move(*M) : fail(toString(M.takeError()));
  }

  StringRef Text = Source.getBuffer().rtrim('\0');
  Text.consume_front("\xEF\xBB\xBF");
  SourceMgr Sources;
  unsigned Buffer = Sources.AddNewSourceBuffer(
      MemoryBuffer::getMemBufferCopy(Text, Source.getBufferIdentifier()), {});
  auto M = std::make_unique<Module>("", Context);
  SMDiagnostic Error;
  // Upgrading the debug information would abort on a module that is invalid.
  if (!LLParser(Sources.getMemoryBuffer(Buffer)->getBuffer(), Sources, Error,
                M.get(), nullptr, Context)
           .Run(/*UpgradeDebugInfo=*/false))
    return M;
  Diags.report({Severity::Error, Error.getFilename().str(),
                unsigned(Error.getLineNo()), unsigned(Error.getColumnNo() + 1),
                Error.getMessage().str(), Error.getLineContents().str()});
  return nullptr;
}

std::unique_ptr<Module> IRInput::load(Selection Kernels, LLVMContext &Context) {
  std::unique_ptr<Module> M = parse(Context);
  if (!M)
    return nullptr;
  std::string Faults;
  raw_string_ostream OS(Faults);
  bool BrokenDebugInfo = false;
  if (verifyModule(*M, &OS, &BrokenDebugInfo))
    return fail("invalid LLVM IR: " + StringRef(Faults).rtrim());
  if (BrokenDebugInfo)
    StripDebugInfo(*M);

  if (Kernels)
    for (Function *F : kernelsOf(*M))
      if (!is_contained(*Kernels, F->getName())) {
        F->deleteBody();
        F->setComdat(nullptr);
        if (F->use_empty())
          F->eraseFromParent();
      }
  return M;
}

bool IRInput::read() {
  LLVMContext Context;
  forwardDiagnostics(Context, Diags, Source.getBufferIdentifier());
  std::unique_ptr<Module> M = load(std::nullopt, Context);
  if (!M)
    return false;
  for (Function *F : kernelsOf(*M)) {
    raw_string_ostream OS(
        Summaries.emplace_back(F->getName().str()).Parameters);
    interleaveComma(F->args(), OS, [&](Argument &A) { A.printAsOperand(OS); });
  }
  return true;
}

std::unique_ptr<Input> ptx2spv::readIR(MemoryBufferRef Source,
                                       bool ListsKernels,
                                       DiagnosticEngine &Diags) {
  auto Result = std::make_unique<IRInput>(Source, Diags);
  return !ListsKernels || Result->read() ? std::move(Result) : nullptr;
}
