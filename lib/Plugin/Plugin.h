//===- Plugin.h - What the opt and llc plugins share ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_PLUGIN_PLUGIN_H
#define PTX2SPV_LIB_PLUGIN_PLUGIN_H

#include "ptx2spv/Support/Options.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IR/PassManager.h"

namespace ptx2spv {

/// Adds the whole lowering, and writes the reflection if an option asks for it.
void addPluginPipeline(llvm::ModulePassManager &PM,
                       const LoweringOptions &Options);

/// Lets options such as -print-after find our passes by name.
void registerPassNames(llvm::PassInstrumentationCallbacks &Callbacks);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_PLUGIN_PLUGIN_H
