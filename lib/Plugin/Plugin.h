//===- Plugin.h - What the opt and llc plugins share ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_PLUGIN_PLUGIN_H
#define PTX2SPV_LIB_PLUGIN_PLUGIN_H

#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"

namespace ptx2spv {

/// admitModule() for llc, which has replaced the data layout of \p M.
bool admitWithOwnLayout(llvm::Module &M);

/// Writes the reflection if an option asks for it. False after an error, which
/// the module's context has been told of.
bool writeReflection(llvm::Module &M);

/// Lets options such as -print-after find our passes by name.
void registerPassNames(llvm::PassInstrumentationCallbacks &Callbacks);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_PLUGIN_PLUGIN_H
