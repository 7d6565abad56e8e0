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
#include "llvm/ADT/CachedHashString.h"
#include "llvm/ADT/DenseMap.h"
#include <array>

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

  /// The index of a register that was mentioned lately and is still in scope,
  /// or else None. \p Key is the name's Lexer::shortKey().
  uint32_t recall(uint64_t Key) const {
    const Mention &M = Recent[slotOf(Key)];
    return M.Key == Key && M.Epoch == Epoch ? M.Index : Binding::None;
  }
  void remember(uint64_t Key, uint32_t Index) {
    if (Key)
      Recent[slotOf(Key)] = {Key, Epoch, Index};
  }

  /// The range that \p Name would be in if the range were longer.
  const Binding *findRange(llvm::StringRef Name);
  /// The visible names, with each range's member of the same number as \p Name.
  std::vector<std::string> namesLike(llvm::StringRef Name) const;

private:
  /// LLVM's hash of a 64-bit integer may ignore its upper half.
  struct KeyInfo : llvm::DenseMapInfo<uint64_t> {
    static unsigned getHashValue(uint64_t Key) {
      return (Key * 0x9e3779b97f4a7c15) >> 32;
    }
  };

  struct Stem {
    uint32_t Range = Binding::None;
    uint32_t LastNumbered = Binding::None;
  };

  struct Mention {
    uint64_t Key = 0;
    uint32_t Epoch = 0;
    uint32_t Index = Binding::None;
  };

  static uint8_t slotOf(uint64_t Key) {
    return KeyInfo::getHashValue(Key) >> 24;
  }
  uint64_t keyOf(llvm::StringRef StemName);
  uint64_t keyOfLong(llvm::StringRef StemName);
  Match findWhole(llvm::StringRef Name, Match InRange);
  Binding *findClashWithRange(const Binding &Range);
  size_t addPage(uint64_t Key);
  uint32_t &member(const Binding &Range, uint32_t Number);

  std::vector<Binding> Bindings;
  llvm::SmallVector<uint32_t> Starts;
  llvm::DenseMap<llvm::CachedHashStringRef, uint32_t> Names;
  llvm::DenseMap<uint64_t, Stem, KeyInfo> Stems;
  llvm::DenseMap<llvm::CachedHashStringRef, uint64_t> LongStemKeys;
  /// The indices of the registers of ranges, in pages of neighbouring numbers.
  std::vector<uint32_t> Members;
  /// From a range's serial and a page's number to its start in Members.
  llvm::DenseMap<uint64_t, size_t, KeyInfo> Pages;
  uint32_t NextSerial = 0;
  /// Most registers are read soon after they are written.
  std::array<Mention, 256> Recent;
  /// Changes whenever a name may have changed its meaning.
  uint32_t Epoch = 0;
};

} // namespace ptx2spv::ptx

#endif // PTX2SPV_LIB_SYNTAX_SCOPES_H
