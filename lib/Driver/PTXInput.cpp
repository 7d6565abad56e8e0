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
  PTXInput(const TranslateOptions &Options, DiagnosticEngine &Diags)
      : Options(Options), Diags(Diags) {}

  bool read(ArrayRef<MemoryBufferRef> Sources);

  std::vector<KernelSummary> kernels() const override;
  std::vector<std::string> otherRoots() const override {
    return otherRootsOf(*Layout);
  }
  std::unique_ptr<Module> load(Selection Roots, LLVMContext &Context) override;
  ShardPlan split(Selection Roots) const override {
    return uses32BitAddresses() ? ShardPlan()
                                : planShards(selectPart(*Layout, Roots));
  }
  void pointAtOriginalSource(Module &M) const override {
    applySourcePositions(M, Modules, Diags.sources());
  }
  bool printPTX(raw_ostream &OS) const override;

private:
  const ptx::Module *uses32BitAddresses() const;

  const TranslateOptions &Options;
  DiagnosticEngine &Diags;
  std::vector<std::unique_ptr<ptx::Module>> Owned;
  std::vector<ptx::Module *> Modules;
  std::optional<ModuleLayout> Layout;
};
} // namespace

bool PTXInput::read(ArrayRef<MemoryBufferRef> Sources) {
  // Reading each body twice takes a little time, which only a large input
  // repays in memory.
  constexpr size_t LargeInput = 4 << 20;
  size_t Size = 0;
  for (MemoryBufferRef Source : Sources)
    Size += Source.getBufferSize();
  bool Keeps =
      Size < LargeInput || Options.Emit == Stage::PTX || Options.LineInfo;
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

std::vector<KernelSummary> PTXInput::kernels() const {
  std::vector<KernelSummary> Kernels;
  for (const LayoutSymbol *S : Layout->roots())
    if (S->isKernel()) {
      const auto *F = cast<ptx::Function>(S->Source);
      KernelSummary &Kernel = Kernels.emplace_back(F->Name.str());
      for (const ptx::Variable *V : F->Parameters)
        Kernel.Parameters.push_back(describe(*V));
    }
  return Kernels;
}

const ptx::Module *PTXInput::uses32BitAddresses() const {
  auto Found = find_if(
      Modules, [](const ptx::Module *M) { return M->Addresses32.isValid(); });
  return Found == Modules.end() ? nullptr : *Found;
}

std::unique_ptr<Module> PTXInput::load(Selection Roots, LLVMContext &Context) {
  if (const ptx::Module *Narrow = uses32BitAddresses()) {
    Diags.error(Narrow->Addresses32,
                "32-bit addressing is valid PTX, but is not supported; "
                "compile for 64 bits (nvcc -m64, or Clang's nvptx64 target)");
    return nullptr;
  }
  ModulePart Part = selectPart(*Layout, Roots);
  std::unique_ptr<Module> M =
      importPTX(Part, Context, Diags,
                Options.LineInfo ? Locations::All : Locations::ForMessages);
  if (M && Options.Emit != Stage::NVVM)
    Part.mark(*M);
  return M;
}

bool PTXInput::printPTX(raw_ostream &OS) const {
  if (Modules.size() != 1) {
    Diags.report({.Message = "PTX is printed from one input at a time"});
    return false;
  }
  ptx::print(*Modules.front(), OS);
  return true;
}

std::unique_ptr<Input> ptx2spv::readPTX(ArrayRef<MemoryBufferRef> Sources,
                                        const TranslateOptions &Options,
                                        DiagnosticEngine &Diags) {
  auto Result = std::make_unique<PTXInput>(Options, Diags);
  return Result->read(Sources) ? std::move(Result) : nullptr;
}
