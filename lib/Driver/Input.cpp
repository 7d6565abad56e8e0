//===- Input.cpp - What PTX and IR inputs share ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Input.h"
#include "ptx2spv/IR/NVVM.h"

using namespace llvm;
using namespace ptx2spv;

Exports ptx2spv::exportsFor(const TranslateOptions &Options) {
  return Exports(Options.Linkable || Options.Emit == Stage::NVVM);
}

ModulePart ptx2spv::selectPart(const ModuleLayout &Layout, Selection Roots) {
  return Roots ? ModulePart(Layout, Layout.rootsNamed(*Roots))
               : ModulePart(Layout, Layout.roots());
}

std::vector<std::string> ptx2spv::otherRootsOf(const ModuleLayout &Layout) {
  std::vector<std::string> Names;
  for (const LayoutSymbol *S : Layout.roots())
    if (!S->isKernel())
      Names.push_back(S->Name.str());
  return Names;
}
