//===- Scopes.h - What each name means --------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// All the open scopes share one hash table, whose entries are the innermost
// bindings; each binding remembers the one that it shadows. `%r<N>` is a single
// binding under its stem `%r`, so a name that ends in digits is looked up both
// whole and by its stem.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_SYNTAX_SCOPES_H
#define PTX2SPV_LIB_SYNTAX_SCOPES_H

#include "ptx2spv/Syntax/AST.h"
#include "llvm/ADT/DenseMap.h"

namespace ptx2spv::ptx {

struct Binding {
  enum class Kind : uint8_t { Register, Range, Symbol, Label };
  static constexpr uint32_t None = ~0U;

  Kind BindingKind = Kind::Register;
  Type ElementType = Type::None;
  uint8_t VectorWidth = 1;
  /// A register's or label's index in its function (None for a register until
  /// it is mentioned), or the length of a range.
  uint32_t Index = None;
  /// The stem, for a range.
  llvm::StringRef Name;
  llvm::SMLoc Loc;
  ptx::Symbol *Target = nullptr;

  // Set by Scopes.
  /// Unlike its position among the bindings, never reused.
  uint32_t Serial = 0;
  uint32_t Shadowed = None;
  /// The previous name that is this one's stem and a number.
  uint32_t PreviousNumbered = None;
};

class Scopes {
public:
  /// What a name refers to. It is valid until the next change of the scopes.
  struct Match {
    Binding *Found = nullptr;
    /// Which register of a range.
    uint32_t Number = 0;
  };

  void enter() { Starts.push_back(Bindings.size()); }
  void leave();
  /// 0 at module scope, 1 in a function's body.
  unsigned depth() const { return Starts.size(); }

  /// Adds \p B to the innermost scope, unless it clashes with a binding there,
  /// which is then returned.
  Binding *declare(Binding B);
  Match find(llvm::StringRef Name);
  bool isInnermost(const Binding &B) const;
  /// The index of the register \p M in \p F, which gains it on first mention.
  uint32_t mention(Match M, llvm::StringRef Name, Function &F);

  /// The range that \p Name would be in if the range were longer.
  const Binding *findRange(llvm::StringRef Name) const;
  /// The visible names, with each range's member of the same number as \p Name.
  std::vector<std::string> namesLike(llvm::StringRef Name) const;

private:
  /// Nearly every look-up is of a stem such as `%rd`, which is too short to be
  /// worth a call to hash or compare it.
  struct NameInfo : llvm::DenseMapInfo<llvm::StringRef> {
    static unsigned getHashValue(llvm::StringRef Name);
    static bool isEqual(llvm::StringRef A, llvm::StringRef B);
  };
  /// LLVM's hash of a 64-bit integer may ignore its upper half.
  struct PageInfo : llvm::DenseMapInfo<uint64_t> {
    static unsigned getHashValue(uint64_t Key) {
      return (Key * 0x9e3779b97f4a7c15) >> 32;
    }
  };
  struct Stem {
    uint32_t Range = Binding::None;
    uint32_t LastNumbered = Binding::None;
  };

  Binding *findClashWithRange(const Binding &Range);
  uint32_t &member(const Binding &Range, uint32_t Number);

  std::vector<Binding> Bindings;
  llvm::SmallVector<uint32_t> Starts;
  llvm::DenseMap<llvm::StringRef, uint32_t, NameInfo> Names;
  llvm::DenseMap<llvm::StringRef, Stem, NameInfo> Stems;
  /// The indices of the registers of ranges, in pages of neighbouring numbers.
  std::vector<uint32_t> Members;
  /// From a range's serial and a page's number to its start in Members.
  llvm::DenseMap<uint64_t, size_t, PageInfo> Pages;
  uint32_t NextSerial = 0;
};

} // namespace ptx2spv::ptx

#endif // PTX2SPV_LIB_SYNTAX_SCOPES_H
