//===- Input.h - What is translated: PTX or LLVM IR -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_DRIVER_INPUT_H
#define PTX2SPV_LIB_DRIVER_INPUT_H

#include "ShardPlan.h"
#include "ptx2spv/Driver/ListKernels.h"
#include "ptx2spv/Support/DiagnosticEngine.h"
#include "llvm/IR/Module.h"
#include <memory>

namespace ptx2spv {

/// The names of the layout's roots to translate; all of them if absent.
using Selection = std::optional<llvm::ArrayRef<std::string>>;

/// Sources that have been read and checked.
class Input {
public:
  virtual ~Input() = default;

  virtual std::vector<KernelSummary> kernels() const = 0;

  /// The roots that are no kernels: variables, and exported functions.
  virtual std::vector<std::string> otherRoots() const = 0;

  /// NVPTX IR for \p Roots and what they need, which has the layout's marks if
  /// it is to be lowered. Null after reporting errors.
  virtual std::unique_ptr<llvm::Module> load(Selection Roots,
                                             llvm::LLVMContext &Context) = 0;

  /// The parts of a large selection that can be translated apart.
  virtual ShardPlan split(Selection Roots) const { return {}; }

  /// Makes the locations in \p M point at the program that the input was
  /// compiled from, where the input says.
  virtual void pointAtOriginalSource(llvm::Module &M) const {}

  /// False after reporting an error.
  virtual bool printPTX(llvm::raw_ostream &OS) const = 0;
};

// What both kinds of input do with their layouts.
Exports exportsFor(const TranslateOptions &Options);
ModulePart selectPart(const ModuleLayout &Layout, Selection Roots);
std::vector<std::string> otherRootsOf(const ModuleLayout &Layout);

bool isLLVMIR(llvm::MemoryBufferRef Source);

// These return null after reporting errors.
std::unique_ptr<Input> readPTX(llvm::ArrayRef<llvm::MemoryBufferRef> Sources,
                               const TranslateOptions &Options,
                               DiagnosticEngine &Diags);
/// Listing the kernels costs IR a second reading, so kernels() and otherRoots()
/// are empty unless \p ListsKernels.
std::unique_ptr<Input> readIR(llvm::MemoryBufferRef Source, bool ListsKernels,
                              const TranslateOptions &Options,
                              DiagnosticEngine &Diags);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_DRIVER_INPUT_H
