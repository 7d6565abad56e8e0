//===- Pipeline.h - The whole lowering --------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TRANSFORMS_PIPELINE_H
#define PTX2SPV_TRANSFORMS_PIPELINE_H

#include "ptx2spv/Support/Options.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IR/PassManager.h"

namespace ptx2spv {

/// Adds every pass, from NVPTX IR to what the Khronos translator takes.
void addLoweringPasses(llvm::ModulePassManager &PM,
                       const LoweringOptions &Options);

/// Adds one pass by its name; false if there is none.
bool addLoweringPass(llvm::ModulePassManager &PM, llvm::StringRef Name,
                     const LoweringOptions &Options);

/// Lets options such as -print-after find the passes by name.
void addPassNames(llvm::PassInstrumentationCallbacks &Callbacks);

/// Runs every pass on \p M. False after a refusal, which the module's context
/// has been told of. \p Observers see each pass run.
bool lowerModule(llvm::Module &M, const LoweringOptions &Options,
                 llvm::PassInstrumentationCallbacks *Observers = nullptr);

} // namespace ptx2spv

#endif // PTX2SPV_TRANSFORMS_PIPELINE_H
