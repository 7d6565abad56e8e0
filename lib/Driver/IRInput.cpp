//===- IRInput.cpp - NVPTX IR or bitcode ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Input.h"
#include "LLVMDiagnostics.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Support/Limits.h"
#include "ptx2spv/Support/ReadInput.h"
#include "ptx2spv/Transforms/Admit.h"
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

/// Without a byte-order mark, or NULs at the end.
static StringRef textOf(MemoryBufferRef Source) {
  StringRef Text = Source.getBuffer().rtrim('\0');
  Text.consume_front("\xEF\xBB\xBF");
  return Text;
}

bool ptx2spv::isLLVMIR(MemoryBufferRef Source) {
  // PTX starts with a directive or a comment of C's kind.
  StringRef Text = textOf(Source).ltrim();
  return isBitcode(Source) || Source.getBufferIdentifier().ends_with(".ll") ||
         any_of(ArrayRef<StringRef>{";", "source_filename", "target ",
                                    "define ", "declare ", "@"},
                [&](StringRef Start) { return Text.starts_with(Start); });
}

/// The first bracket that is nested too deeply for LLVM's recursive parser.
static const char *findDeepBracket(StringRef Text) {
  // A packed struct has two brackets, and a function and a call have their own.
  constexpr unsigned MaxDepth = 2 * limits::Nesting + 8;
  unsigned Depth = 0;
  for (size_t At = 0; At < Text.size(); ++At) {
    switch (Text[At]) {
    case '"':
      At = std::min(Text.find('"', At + 1), Text.size());
      break;
    case ';':
      At = std::min(Text.find_first_of("\r\n", At), Text.size());
      break;
    case '(':
    case '[':
    case '{':
    case '<':
      if (++Depth > MaxDepth)
        return Text.data() + At;
      break;
    case ')':
    case ']':
    case '}':
    case '>':
      Depth -= Depth != 0;
      break;
    default:
      break;
    }
  }
  return nullptr;
}

namespace {
class IRInput : public Input {
public:
  IRInput(MemoryBufferRef Source, const TranslateOptions &Options,
          DiagnosticEngine &Diags)
      : Source(Source), Options(Options), Diags(Diags) {}

  bool read();

  std::vector<KernelSummary> kernels() const override { return Summaries; }
  std::vector<std::string> otherRoots() const override { return OtherRoots; }
  std::unique_ptr<Module> load(Selection Roots, LLVMContext &Context) override;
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
  std::nullptr_t fail(const SMDiagnostic &Error) const;
  std::unique_ptr<Module> parseText(LLVMContext &Context) const;
  std::unique_ptr<Module> parseBitcode(LLVMContext &Context) const;
  bool verify(Module &M) const;
  std::unique_ptr<Module> loadWhole(LLVMContext &Context);

  MemoryBufferRef Source;
  const TranslateOptions &Options;
  DiagnosticEngine &Diags;
  std::vector<KernelSummary> Summaries;
  std::vector<std::string> OtherRoots;
};
} // namespace

std::nullptr_t IRInput::fail(const SMDiagnostic &Error) const {
  constexpr size_t Context = 160;
  unsigned Column = std::max(Error.getColumnNo(), 0);
  unsigned Start = Column - std::min<size_t>(Column, Context);
  Diags.report(
      {Severity::Error, Source.getBufferIdentifier().str(),
       unsigned(Error.getLineNo()), Column + 1, Error.getMessage().str(),
       Error.getLineContents().slice(Start, Column + Context).str(), Start});
  return nullptr;
}

bool IRInput::verify(Module &M) const {
  std::string Faults;
  raw_string_ostream OS(Faults);
  bool BrokenDebugInfo = false;
  if (verifyModule(M, &OS, &BrokenDebugInfo)) {
    fail("invalid LLVM IR: " + StringRef(Faults).rtrim());
    return false;
  }
  if (BrokenDebugInfo)
    StripDebugInfo(M);
  return true;
}

std::unique_ptr<Module> IRInput::parseBitcode(LLVMContext &Context) const {
  std::unique_ptr<Module> M;
  if (Error E = getLazyBitcodeModule(Source, Context).moveInto(M))
    return fail(toString(std::move(E)));
  for (Function &F : *M)
    if (Error E = F.materialize())
      return fail(toString(std::move(E)));
  // The reader's last step aborts if a module with debug information is
  // invalid.
  if (getDebugMetadataVersionFromModule(*M) && !verify(*M))
    return nullptr;
  if (Error E = M->materializeAll())
    return fail(toString(std::move(E)));
  return M;
}

std::unique_ptr<Module> IRInput::parseText(LLVMContext &Context) const {
  SourceMgr Sources;
  unsigned Buffer = Sources.AddNewSourceBuffer(
      MemoryBuffer::getMemBufferCopy(textOf(Source)), {});
  StringRef Text = Sources.getMemoryBuffer(Buffer)->getBuffer();
  if (const char *Bracket = findDeepBracket(Text))
    return fail(Sources.GetMessage(SMLoc::getFromPointer(Bracket),
                                   SourceMgr::DK_Error,
                                   "this is nested deeper than the limit of " +
                                       Twine(limits::Nesting) + " levels"));
  auto M = std::make_unique<Module>("", Context);
  SMDiagnostic Error;
  // Upgrading the debug information would abort on a module that is invalid.
  if (LLParser(Text, Sources, Error, M.get(), nullptr, Context)
          .Run(/*UpgradeDebugInfo=*/false))
    return fail(Error);
  return M;
}

std::unique_ptr<Module> IRInput::loadWhole(LLVMContext &Context) {
  if (Source.getBufferSize() > limits::InputSize)
    return fail(inputSizeMessage());
  std::unique_ptr<Module> M =
      isBitcode(Source) ? parseBitcode(Context) : parseText(Context);
  return M && verify(*M) && admitModule(*M) ? std::move(M) : nullptr;
}

std::unique_ptr<Module> IRInput::load(Selection Roots, LLVMContext &Context) {
  std::unique_ptr<Module> M = loadWhole(Context);
  if (!M)
    return nullptr;
  ModuleLayout Layout(*M, exportsFor(Options));
  ModulePart Part = selectPart(Layout, Roots);
  Part.eraseRest(*M);
  if (Options.Emit != Stage::NVVM)
    Part.mark(*M);
  return M;
}

bool IRInput::read() {
  LLVMContext Context;
  forwardDiagnostics(Context, Diags, Source.getBufferIdentifier());
  std::unique_ptr<Module> M = loadWhole(Context);
  if (!M)
    return false;
  ModuleLayout Layout(*M, exportsFor(Options));
  OtherRoots = otherRootsOf(Layout);
  for (const LayoutSymbol *S : Layout.roots()) {
    if (!S->isKernel() || S->Name.empty())
      continue;
    Function *F = M->getFunction(S->Name);
    KernelSummary &Kernel = Summaries.emplace_back(F->getName().str());
    for (const Argument &Parameter : F->args()) {
      raw_string_ostream OS(Kernel.Parameters.emplace_back());
      Parameter.printAsOperand(OS);
    }
  }
  return true;
}

std::unique_ptr<Input> ptx2spv::readIR(MemoryBufferRef Source,
                                       bool ListsKernels,
                                       const TranslateOptions &Options,
                                       DiagnosticEngine &Diags) {
  auto Result = std::make_unique<IRInput>(Source, Options, Diags);
  return !ListsKernels || Result->read() ? std::move(Result) : nullptr;
}
