//===- Translator.h - The steps of a translation ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_DRIVER_TRANSLATOR_H
#define PTX2SPV_LIB_DRIVER_TRANSLATOR_H

#include "Input.h"
#include "PhaseClock.h"
#include "ptx2spv/Driver/ListKernels.h"
#include "ptx2spv/Support/Reflection.h"
#include "llvm/ADT/StringSet.h"

namespace ptx2spv {

/// Reads the sources once, and then does any number of jobs. The options may
/// change between those, but for what reading depends on.
class Translator {
public:
  Translator(llvm::ArrayRef<llvm::MemoryBufferRef> Sources,
             const TranslateOptions &Options)
      : Sources(Sources), Options(Options) {}

  using Job = bool (Translator::*)();
  KernelListing run(Job Work);

  // The jobs.
  bool translate();
  /// The same, but the options may name variables as well as kernels.
  bool translateRoots();
  bool list();
  /// Lists the names of the kernels and variables, and translates nothing.
  bool outline();

private:
  /// The names of the layout's roots to translate; all of them if absent.
  using Selection = std::optional<llvm::ArrayRef<std::string>>;

  bool read();
  bool checkKernelNames();
  bool runPipeline(Selection Roots, Stage Last);
  bool runWhole(const ModulePart &Part, Stage Last);
  bool finishSPIRV();
  bool translateWhatCanBe();
  std::vector<Diagnostic> whyRefused(llvm::ArrayRef<std::string> Roots);
  void keepOtherRoots(llvm::ArrayRef<std::string> Roots,
                      std::vector<std::string> &Kept,
                      std::vector<Diagnostic> &Warnings);
  std::vector<const LayoutSymbol *> chosenKernels() const;
  std::vector<std::string> otherRoots() const;

  bool fail(const llvm::Twine &Message);
  bool fail(llvm::Error E) { return fail(toString(std::move(E))); }

  llvm::ArrayRef<llvm::MemoryBufferRef> Sources;
  const TranslateOptions &Options;
  DiagnosticEngine Diags;
  std::unique_ptr<Input> In;
  std::vector<SkippedKernel> Skipped;
  /// With these, one bad kernel in a large module does not have each of the
  /// others tried alone.
  llvm::StringSet<> KnownToTranslate;
  /// Of the last module that was lowered.
  Reflection Info;
  KernelListing Result;
  PhaseClock Clock;
};

} // namespace ptx2spv

#endif // PTX2SPV_LIB_DRIVER_TRANSLATOR_H
