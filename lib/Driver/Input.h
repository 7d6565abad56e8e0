//===- Input.h - What is translated: PTX or LLVM IR -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_DRIVER_INPUT_H
#define PTX2SPV_LIB_DRIVER_INPUT_H

#include "ptx2spv/Driver/Translate.h"
#include "ptx2spv/Layout/ModulePart.h"
#include "ptx2spv/Support/DiagnosticEngine.h"
#include "llvm/IR/Module.h"
#include <memory>

namespace ptx2spv {

/// Sources that have been read, checked and laid out. Many threads may use it.
class Input {
public:
  virtual ~Input() = default;

  virtual llvm::StringRef name() const = 0;
  virtual const ModuleLayout &layout() const = 0;
  /// Each as the input spells it.
  virtual std::vector<std::string>
  parametersOf(const LayoutSymbol &Kernel) const = 0;
  /// False if load() would give every part the same error.
  virtual bool canLoad() const { return true; }

  /// NVPTX IR for \p Part, without the layout's marks. After reporting errors,
  /// null or incomplete.
  virtual std::unique_ptr<llvm::Module> load(const ModulePart &Part,
                                             llvm::LLVMContext &Context,
                                             DiagnosticEngine &Diags) const = 0;

  /// Makes the locations in \p M point at the program that the input was
  /// compiled from, where the input says.
  virtual void pointAtOriginalSource(llvm::Module &M, const ModulePart &Part,
                                     const llvm::SourceMgr &Sources) const {}
  virtual void pointAtOriginalSource(CheckInfo &Checks, const ModulePart &Part,
                                     const llvm::SourceMgr &Sources) const {}

  virtual llvm::Error printPTX(llvm::raw_ostream &OS) const = 0;
};

inline Exports exportsFor(const TranslateOptions &Options) {
  return Exports(Options.Linkable || Options.Emit == Stage::NVVM);
}

bool isLLVMIR(llvm::MemoryBufferRef Source);

// These return null after reporting errors.
std::unique_ptr<Input> readPTX(llvm::ArrayRef<llvm::MemoryBufferRef> Sources,
                               const TranslateOptions &Options,
                               DiagnosticEngine &Diags);
std::unique_ptr<Input> readIR(llvm::MemoryBufferRef Source,
                              const TranslateOptions &Options,
                              DiagnosticEngine &Diags);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_DRIVER_INPUT_H
