//===- PTXInput.cpp - PTX files, linked -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Input.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Import/Import.h"
#include "ptx2spv/Syntax/Parser.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace ptx2spv;

namespace {
class PTXInput : public Input {
public:
  explicit PTXInput(const TranslateOptions &Options) : Options(Options) {}

  bool read(ArrayRef<MemoryBufferRef> Sources, DiagnosticEngine &Diags);

  StringRef name() const override { return Name; }
  const ModuleLayout &layout() const override { return *Layout; }
  std::vector<std::string>
  parametersOf(const LayoutSymbol &Kernel) const override;
  bool canLoad() const override { return !uses32BitAddresses(); }
  std::unique_ptr<Module> load(const ModulePart &Part, LLVMContext &Context,
                               DiagnosticEngine &Diags) const override;
  void pointAtOriginalSource(Module &M, const ModulePart &Part,
                             const SourceMgr &Sources) const override {
    applySourcePositions(M, Part, Sources);
  }
  void pointAtOriginalSource(CheckInfo &Checks, const ModulePart &Part,
                             const SourceMgr &Sources) const override {
    applySourcePositions(Checks, Part, Sources);
  }
  Error printPTX(raw_ostream &OS) const override;

private:
  const ptx::Module *uses32BitAddresses() const;

  const TranslateOptions &Options;
  StringRef Name;
  std::vector<std::unique_ptr<ptx::Module>> Owned;
  std::vector<ptx::Module *> Modules;
  std::optional<ModuleLayout> Layout;
};
} // namespace

bool PTXInput::read(ArrayRef<MemoryBufferRef> Sources,
                    DiagnosticEngine &Diags) {
  Name = Sources.front().getBufferIdentifier();
  // Reading each body twice takes a little time, which only a large input
  // repays in memory.
  constexpr size_t LargeInput = 4 << 20;
  size_t Size = 0;
  for (MemoryBufferRef Source : Sources)
    Size += Source.getBufferSize();
  bool Keeps = Size < LargeInput || Options.Emit == Stage::PTX ||
               Options.LineInfo || Options.Check;
  for (MemoryBufferRef Source : Sources) {
    Owned.push_back(ptx::parse(Source, Diags,
                               Keeps ? ptx::Bodies::Keep : ptx::Bodies::Drop));
    Modules.push_back(Owned.back().get());
  }
  if (is_contained(Modules, nullptr) || !ptx::link(Modules, Diags))
    return false;
  std::vector<const ptx::Symbol *> Symbols;
  for (const ptx::Module *M : Modules)
    copy_if(M->Symbols, std::back_inserter(Symbols),
            [](const ptx::Symbol *S) { return !S->ResolvesTo; });
  Layout.emplace(Symbols, exportsFor(Options));
  return true;
}

static std::string describe(const ptx::Variable &Parameter) {
  std::string Text =
      ("." + spelling(Parameter.ElementType) + " " + Parameter.Name).str();
  for (uint64_t Extent : Parameter.Dimensions)
    Text += "[" + utostr(Extent) + "]";
  return Text;
}

std::vector<std::string>
PTXInput::parametersOf(const LayoutSymbol &Kernel) const {
  std::vector<std::string> Parameters;
  for (const ptx::Variable *V : cast<ptx::Function>(Kernel.Source)->Parameters)
    Parameters.push_back(describe(*V));
  return Parameters;
}

const ptx::Module *PTXInput::uses32BitAddresses() const {
  auto Found = find_if(
      Modules, [](const ptx::Module *M) { return M->Addresses32.isValid(); });
  return Found == Modules.end() ? nullptr : *Found;
}

std::unique_ptr<Module> PTXInput::load(const ModulePart &Part,
                                       LLVMContext &Context,
                                       DiagnosticEngine &Diags) const {
  if (const ptx::Module *Narrow = uses32BitAddresses()) {
    Diags.error(Narrow->Addresses32,
                "32-bit addressing is valid PTX, but is not supported; "
                "compile for 64 bits (nvcc -m64, or Clang's nvptx64 target)");
    return nullptr;
  }
  return importPTX(Part, Context, Diags,
                   Options.LineInfo ? Locations::All : Locations::ForMessages);
}

Error PTXInput::printPTX(raw_ostream &OS) const {
  if (Modules.size() != 1)
    return createStringError("PTX is printed from one input at a time");
  ptx::print(*Modules.front(), OS);
  return Error::success();
}

std::unique_ptr<Input> ptx2spv::readPTX(ArrayRef<MemoryBufferRef> Sources,
                                        const TranslateOptions &Options,
                                        DiagnosticEngine &Diags) {
  auto Result = std::make_unique<PTXInput>(Options);
  return Result->read(Sources, Diags) ? std::move(Result) : nullptr;
}
