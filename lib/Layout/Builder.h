//===- Builder.h - From facts about symbols to a layout ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_LAYOUT_BUILDER_H
#define PTX2SPV_LIB_LAYOUT_BUILDER_H

#include "ptx2spv/Layout/ModuleLayout.h"
#include <map>

namespace ptx2spv {

/// Each kind of input states the facts, and the decisions are taken here.
class LayoutBuilder {
public:
  struct Facts {
    /// Whether it is wanted even if no kernel reaches it.
    bool IsRoot = false;
    bool IsHostVariable = false;
    bool IsConstVariable = false;
    /// Of a variable that is defined in global or constant memory; for any
    /// other symbol the alignment is 0.
    uint64_t Size = 0;
    uint64_t Alignment = 0;
    /// A hash, which is equal for functions that one call could reach.
    uint64_t ParameterSizes = 0;
  };

  LayoutBuilder(ModuleLayout &Layout, Exports Policy)
      : Layout(Layout), Policy(Policy) {}

  /// Symbols are added in the input's order.
  LayoutSymbol &add(LayoutSymbol::Kind Kind, Facts Known);
  /// False if the name is taken.
  bool tryName(LayoutSymbol &S, llvm::StringRef Name);

  void takesAddress(LayoutSymbol &User, const LayoutSymbol &Function);
  /// \p Literal is not read-only, if a root can reach \p User.
  void mayWrite(const LayoutSymbol &User, LayoutSymbol &Literal);
  void callsIndirectly(LayoutSymbol &User, uint64_t ParameterSizes);
  /// For a call of which nothing is known.
  void callsIndirectly(LayoutSymbol &User);
  /// A `.const` address of unknown origin is recognised, and widened from 32
  /// bits, by comparing it with those of all `.const` variables.
  void usesConstAddress(LayoutSymbol &User);

  /// Takes the decisions, once all symbols have their names.
  void finish();

private:
  LayoutSymbol &group(LayoutSymbol *&Group);
  void place(LayoutSymbol &Variable, const Facts &Known);

  ModuleLayout &Layout;
  Exports Policy;
  std::vector<std::pair<LayoutSymbol *, Facts>> Added;
  llvm::DenseMap<const LayoutSymbol *, llvm::SmallVector<const LayoutSymbol *>>
      TakenBy;
  std::vector<std::pair<const LayoutSymbol *, LayoutSymbol *>> Writes;
  std::map<uint64_t, LayoutSymbol *> Targets;
  LayoutSymbol *AllTargets = nullptr, *AllConstants = nullptr;
};

} // namespace ptx2spv

#endif // PTX2SPV_LIB_LAYOUT_BUILDER_H
