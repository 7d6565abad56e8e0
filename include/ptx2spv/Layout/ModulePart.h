//===- ModulePart.h - What one LLVM module holds ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LAYOUT_MODULEPART_H
#define PTX2SPV_LAYOUT_MODULEPART_H

#include "ptx2spv/Layout/ModuleLayout.h"
#include "llvm/ADT/SetVector.h"

namespace ptx2spv {

/// Whether a part has the kernel through which a host reaches its variables.
enum class VariableKernel : bool { No, Yes };

/// Some roots of a layout, and all that they need.
class ModulePart {
public:
  ModulePart(const ModuleLayout &Layout,
             llvm::ArrayRef<const LayoutSymbol *> Roots,
             VariableKernel Copies = VariableKernel::Yes);

  const ModuleLayout &layout() const { return Layout; }
  llvm::ArrayRef<const LayoutSymbol *> roots() const {
    return Roots.getArrayRef();
  }
  bool isRoot(const LayoutSymbol *S) const { return Roots.contains(S); }
  /// Each root, followed by what no earlier one needs.
  llvm::ArrayRef<const LayoutSymbol *> members() const {
    return Members.getArrayRef();
  }
  bool contains(const LayoutSymbol *S) const { return Members.contains(S); }

  /// Erases from \p M, the IR that was laid out, what is no member.
  void eraseRest(llvm::Module &M) const;
  /// Writes the layout's decisions into \p M, which holds this part, for the
  /// lowering to read through Marks.h.
  void mark(llvm::Module &M) const;

private:
  const ModuleLayout &Layout;
  llvm::SetVector<const LayoutSymbol *> Roots, Members;
  VariableKernel Copies;
};

} // namespace ptx2spv

#endif // PTX2SPV_LAYOUT_MODULEPART_H
