//===- Input.h - What is translated: PTX or LLVM IR -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_DRIVER_INPUT_H
#define PTX2SPV_LIB_DRIVER_INPUT_H

#include "ShardPlan.h"
#include "ptx2spv/Driver/Translate.h"
#include "llvm/IR/Module.h"
#include <memory>

namespace ptx2spv {

struct KernelSummary {
  std::string Name;
  /// The parameters as the input spells them, with commas between.
  std::string Parameters;
};

/// The kernels to translate; the whole input if absent.
using Selection = std::optional<llvm::ArrayRef<std::string>>;

/// Sources that have been read and checked.
class Input {
public:
  virtual ~Input() = default;

  virtual std::vector<KernelSummary> kernels() const = 0;

  /// NVPTX IR for the whole input, or for \p Kernels and what they reach.
  /// Null after reporting errors.
  virtual std::unique_ptr<llvm::Module> load(Selection Kernels,
                                             llvm::LLVMContext &Context) = 0;

  /// The parts of a large selection that can be translated apart.
  virtual ShardPlan split(Selection Kernels) const { return {}; }

  /// Makes the locations in \p M point at the program that the input was
  /// compiled from, where the input says.
  virtual void pointAtOriginalSource(llvm::Module &M) const {}

  /// False after reporting an error.
  virtual bool printPTX(llvm::raw_ostream &OS) const = 0;
};

bool isLLVMIR(llvm::MemoryBufferRef Source);

// These return null after reporting errors.
std::unique_ptr<Input> readPTX(llvm::ArrayRef<llvm::MemoryBufferRef> Sources,
                               const TranslateOptions &Options,
                               DiagnosticEngine &Diags);
/// Listing the kernels costs IR a second reading, so kernels() is empty unless
/// \p ListsKernels.
std::unique_ptr<Input> readIR(llvm::MemoryBufferRef Source, bool ListsKernels,
                              DiagnosticEngine &Diags);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_DRIVER_INPUT_H
