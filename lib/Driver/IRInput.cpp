//===- IRInput.cpp - NVPTX IR or bitcode ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "IRParts.h"
#include "Input.h"
#include "LLVMDiagnostics.h"
#include "NewerIR.h"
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
  IRInput(MemoryBufferRef Source, DiagnosticEngine &Diags)
      : Source(Source), Diags(Diags) {}

  bool read(Exports Policy);

  StringRef name() const override { return Source.getBufferIdentifier(); }
  const ModuleLayout &layout() const override { return *Layout; }
  std::vector<std::string>
  parametersOf(const LayoutSymbol &Kernel) const override;
  std::unique_ptr<Module> load(const ModulePart &Part, LLVMContext &Context,
                               DiagnosticEngine &PartDiags) const override;
  Error printPTX(raw_ostream &) const override {
    return createStringError("this is LLVM IR; llc turns that into PTX");
  }

private:
  std::nullptr_t fail(const Twine &Message) const {
    Diags.report(
        {.File = Source.getBufferIdentifier().str(), .Message = Message.str()});
    return nullptr;
  }
  std::nullptr_t fail(Error E) const {
    return fail(toString(std::move(E)) + adviseOnNewerIR(Source));
  }
  std::nullptr_t fail(const SMDiagnostic &Error) const;
  std::unique_ptr<Module> parseText(LLVMContext &Context) const;
  std::unique_ptr<Module> parseBitcode(LLVMContext &Context) const;
  bool verify(Module &M) const;

  MemoryBufferRef Source;
  DiagnosticEngine &Diags;
  LLVMContext WholeContext;
  std::unique_ptr<Module> Whole;
  /// The reasons against the functions that refuse any part which has them.
  StringMap<std::string> Unfit;
  std::optional<ModuleLayout> Layout;
  std::optional<IRParts> Parts;
};
} // namespace

std::nullptr_t IRInput::fail(const SMDiagnostic &Error) const {
  constexpr size_t Context = 160;
  unsigned Column = std::max(Error.getColumnNo(), 0);
  unsigned Start = Column - std::min<size_t>(Column, Context);
  Diags.report({Severity::Error, Source.getBufferIdentifier().str(),
                unsigned(Error.getLineNo()), Column + 1,
                Error.getMessage().str() +
                    adviseOnNewerIR(Source, Error.getLineContents()),
                Error.getLineContents().slice(Start, Column + Context).str(),
                Start});
  return nullptr;
}

bool IRInput::verify(Module &M) const {
  std::string Faults;
  raw_string_ostream OS(Faults);
  bool BrokenDebugInfo = false;
  if (verifyModule(M, &OS, &BrokenDebugInfo)) {
    fail(createStringError("invalid LLVM IR: " + StringRef(Faults).rtrim()));
    return false;
  }
  if (BrokenDebugInfo)
    StripDebugInfo(M);
  return true;
}

std::unique_ptr<Module> IRInput::parseBitcode(LLVMContext &Context) const {
  std::unique_ptr<Module> M;
  if (Error E = getLazyBitcodeModule(Source, Context).moveInto(M))
    return fail(std::move(E));
  for (Function &F : *M)
    if (Error E = F.materialize())
      return fail(std::move(E));
  // The reader's last step aborts if a module with debug information is
  // invalid.
  if (getDebugMetadataVersionFromModule(*M) && !verify(*M))
    return nullptr;
  if (Error E = M->materializeAll())
    return fail(std::move(E));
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

bool IRInput::read(Exports Policy) {
  forwardDiagnostics(WholeContext, Diags, name());
  if (Source.getBufferSize() > limits::InputSize)
    fail(inputSizeMessage());
  else
    Whole = isBitcode(Source) ? parseBitcode(WholeContext)
                              : parseText(WholeContext);
  if (!Whole || !verify(*Whole) || !admitModule(*Whole, &Unfit))
    return false;
  Layout.emplace(*Whole, Policy);
  Parts.emplace(*Whole);
  return true;
}

std::unique_ptr<Module> IRInput::load(const ModulePart &Part,
                                      LLVMContext &Context,
                                      DiagnosticEngine &PartDiags) const {
  bool IsFit = true;
  for (const LayoutSymbol *S : Part.members())
    if (auto Found = S->Object ? Unfit.find(S->Object->getName()) : Unfit.end();
        Found != Unfit.end()) {
      PartDiags.report({.File = name().str(), .Message = Found->second});
      IsFit = false;
    }
  if (!IsFit)
    return nullptr;

  std::unique_ptr<Module> M;
  if (Error E = Parts->copy(Part, Context).moveInto(M))
    PartDiags.report({.File = name().str(), .Message = toString(std::move(E))});
  return M;
}

std::vector<std::string>
IRInput::parametersOf(const LayoutSymbol &Kernel) const {
  std::vector<std::string> Parameters;
  // LLVM would number the whole module to print a parameter with no name.
  unsigned Unnamed = 0;
  for (const Argument &Parameter : cast<Function>(Kernel.Object)->args()) {
    raw_string_ostream OS(Parameters.emplace_back());
    Parameter.getType()->print(OS, /*IsForDebug=*/false, /*NoDetails=*/true);
    OS << ' ';
    if (Parameter.hasName())
      Parameter.printAsOperand(OS, /*PrintType=*/false);
    else
      OS << '%' << Unnamed++;
  }
  return Parameters;
}

std::unique_ptr<Input> ptx2spv::readIR(MemoryBufferRef Source,
                                       const TranslateOptions &Options,
                                       DiagnosticEngine &Diags) {
  auto Result = std::make_unique<IRInput>(Source, Diags);
  return Result->read(exportsFor(Options)) ? std::move(Result) : nullptr;
}
