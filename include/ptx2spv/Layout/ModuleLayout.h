//===- ModuleLayout.h - What the kernels of a module share ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A kernel may be translated alone, in a shard or with the whole module, and
// must come out the same. So whatever two kernels have to agree on is decided
// here, once, from the whole input: the symbols' names, the variables that a
// host can reach and their indices, the numbers that stand for functions'
// addresses, and which strings are literals. Passes take everything else from
// what one kernel reaches, and never from what else happens to be in their
// module.
//
// The layout sees a graph of symbols, not instructions, and so costs little.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LAYOUT_MODULELAYOUT_H
#define PTX2SPV_LAYOUT_MODULELAYOUT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"
#include <deque>
#include <optional>
#include <string>
#include <vector>

namespace llvm {
class GlobalObject;
class Module;
} // namespace llvm

namespace ptx2spv {
namespace ptx {
struct Symbol;
} // namespace ptx

struct LayoutSymbol {
  enum class Kind : uint8_t {
    Kernel,
    Function,
    Variable,
    /// Stands for symbols that code can reach without naming them: the possible
    /// targets of an indirect call, or all `.const` variables.
    Group,
  };

  Kind SymbolKind = Kind::Group;
  /// Unique in the module.
  llvm::StringRef Name;
  /// One of these, by the kind of input, unless this is a group.
  const ptx::Symbol *Source = nullptr;
  const llvm::GlobalObject *Object = nullptr;
  /// Its place among the input's symbols.
  unsigned Position = 0;
  /// What must be translated with it.
  llvm::SmallVector<const LayoutSymbol *, 2> Needs;
  /// The work of translating it, in instructions.
  uint64_t Cost = 0;

  /// For a function whose address is taken, the number that stands for that.
  uint64_t Address = 0;
  /// For a variable that the host can reach, its index in the variable kernel.
  std::optional<unsigned> Index;
  /// For a variable in global or constant memory, its place in a context.
  std::optional<uint64_t> Offset;
  bool IsRoot = false;
  bool IsManaged = false;
  /// A string literal in PTX whose text is known never to change.
  bool IsReadOnly = false;

  bool isKernel() const { return SymbolKind == Kind::Kernel; }
  bool isGroup() const { return SymbolKind == Kind::Group; }
};

/// Whether code that is linked later may use a module's visible functions.
enum class Exports : bool { No, Yes };

class ModuleLayout {
public:
  /// Lays out the symbols of linked PTX modules, which must outlive this.
  ModuleLayout(llvm::ArrayRef<const ptx::Symbol *> Symbols, Exports Policy);
  /// Lays out NVPTX IR, in which it first replaces the aliases and names what
  /// has no name.
  ModuleLayout(llvm::Module &M, Exports Policy);
  ModuleLayout(const ModuleLayout &) = delete;

  /// What a host or another module can reach: the kernels, in the input's
  /// order, and then the rest.
  llvm::ArrayRef<const LayoutSymbol *> roots() const { return Roots; }
  /// Those of roots() that have these names.
  std::vector<const LayoutSymbol *>
  rootsNamed(llvm::ArrayRef<std::string> Names) const;
  const LayoutSymbol *find(llvm::StringRef Name) const {
    return ByName.lookup(Name);
  }
  const LayoutSymbol *find(const ptx::Symbol &S) const {
    return BySource.lookup(&S);
  }
  /// The status follows the variables. Only the lowering shows whether a kernel
  /// can fail, so this index may go unused.
  unsigned statusIndex() const { return StatusIndex; }
  /// Where the variables in a context end, and what they need it aligned to.
  uint64_t contextEnd() const { return ContextEnd; }
  uint64_t contextAlignment() const { return ContextAlignment; }
  uint64_t constantBytes() const { return ConstantBytes; }
  bool usesHeap() const { return UsesHeap; }

private:
  friend class LayoutBuilder;

  std::deque<LayoutSymbol> Symbols;
  std::vector<const LayoutSymbol *> Roots;
  llvm::StringMap<LayoutSymbol *> ByName;
  llvm::DenseMap<const ptx::Symbol *, LayoutSymbol *> BySource;
  unsigned StatusIndex = 0;
  /// The status and the clock come first.
  uint64_t ContextEnd = 16;
  uint64_t ContextAlignment = 16;
  uint64_t ConstantBytes = 0;
  bool UsesHeap = false;
};

} // namespace ptx2spv

#endif // PTX2SPV_LAYOUT_MODULELAYOUT_H
