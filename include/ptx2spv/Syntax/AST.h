//===- AST.h - A checked PTX module -----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Names are resolved and constant expressions are folded. Everything points
// into its Module's allocator or into the source buffer.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_SYNTAX_AST_H
#define PTX2SPV_SYNTAX_AST_H

#include "ptx2spv/Syntax/Operation.h"
#include "ptx2spv/Syntax/SpecialRegisters.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/Casting.h"
#include "llvm/Support/SMLoc.h"
#include <array>
#include <vector>

namespace ptx2spv::ptx {

enum class Linkage : uint8_t { Internal, Visible, Extern, Weak, Common };

/// Something that has an address: a variable or a function.
struct Symbol {
  enum class Kind : uint8_t { Variable, Function };
  explicit Symbol(Kind K) : SymbolKind(K) {}

  Kind SymbolKind;
  Linkage Link = Linkage::Internal;
  /// A declaration, within a function's body, of a symbol of the module.
  bool InBlock = false;
  llvm::StringRef Name;
  llvm::SMLoc Loc;
  /// The text of its `.attribute` directive, if any.
  llvm::StringRef Attributes;
  /// Set on a declaration, an alias or an overridden weak definition.
  const Symbol *ResolvesTo = nullptr;

  /// The symbol that uses of this one mean.
  const Symbol &resolved() const {
    return ResolvesTo ? ResolvesTo->resolved() : *this;
  }
};

/// An address, or one byte of one, within an initialiser.
struct Relocation {
  uint64_t Offset = 0;
  const Symbol *Target = nullptr;
  int64_t Addend = 0;
  /// 8 or 4 for a whole address, 1 for the `0xFF00(name)` form.
  uint8_t Size = 8;
  /// Which byte of the address the 1-byte form takes.
  uint8_t Byte = 0;
  /// Written as `generic(name)`.
  bool IsGeneric = false;
};

/// A variable or parameter, in any state space.
struct Variable : Symbol {
  Variable() : Symbol(Kind::Variable) {}
  static bool classof(const Symbol *S) {
    return S->SymbolKind == Kind::Variable;
  }

  Space StateSpace = Space::Global;
  Type ElementType = Type::None;
  uint8_t VectorWidth = 1;
  /// Declared inside a function, or as one of its parameters.
  bool InFunction = false;
  bool HasInitializer = false;
  /// Declared with `.attribute(.managed)`.
  bool IsManaged = false;
  /// Declared with `.align`.
  bool HasAlignment = false;
  /// The array's extents; empty for a scalar.
  llvm::ArrayRef<uint64_t> Dimensions;
  /// In bytes; 0 for an unsized array.
  uint64_t Size = 0;
  /// As declared, or else natural.
  uint32_t Alignment = 1;
  /// The leading bytes of the initial value; the rest are zero.
  llvm::ArrayRef<uint8_t> Bytes;
  /// In order of their offsets.
  llvm::ArrayRef<Relocation> Relocations;
  /// The state space of a kernel parameter's `.ptr` attribute.
  std::optional<Space> PointsTo;
  uint32_t PointeeAlignment = 0;
  /// For a `.reg` parameter, its index in Function::Registers.
  uint32_t RegisterIndex = 0;
  /// The text of a texture's, sampler's or surface's `{ name = value }`.
  llvm::StringRef Properties;

  /// Compilers keep string literals in writable variables, which only their
  /// names tell from the program's.
  bool looksLikeLiteral() const;
};

/// A register that its function mentions. Those of a `%r<N>` range that it
/// never mentions do not exist.
struct Register {
  llvm::StringRef Name;
  Type ElementType = Type::None;
  uint8_t VectorWidth = 1;
};

struct Operand {
  enum class Kind : uint8_t {
    /// Index is into Function::Registers. Value is the 4 of `%r1+4`.
    Register,
    /// Index is a SpecialRegister.
    Special,
    /// Value holds a 64-bit integer, or the bits of a `0f` or other float.
    Integer,
    Float32,
    Float64,
    /// The address of Target, plus Value.
    Symbol,
    /// Index is into Function::Labels.
    Label,
    /// `[base+Value]`. Elements holds the base, a Register or a Symbol, unless
    /// the address is absolute. Texture coordinates follow the base.
    /// `a[i+1]` is written so too, with the index register after the base and
    /// the constant part in bytes.
    Address,
    /// `{a, b}`, `p|q` and `(a, b)`, in Elements.
    Vector,
    Pair,
    List,
    /// `_`. Where it stands for a whole vector, Index is the length.
    Sink,
  };
  static constexpr uint8_t Whole = 0xff;

  Kind OperandKind = Kind::Sink;
  /// Written `!p`, or `-a` in `vmad`.
  bool Negated = false;
  /// The element that `.x` to `.w` selects, or Whole.
  uint8_t Component = Whole;
  /// An Address that is written `a[i+1]`.
  bool IsSubscript = false;

  // The checker fills in the next four from the instruction's form, on
  // elements too. An address is never a destination.
  bool IsDestination = false;
  /// An Address that is a list of operands, as in `[texture, {x, y}]`.
  bool IsTuple = false;
  /// The type that the instruction reads or writes here, for each element. The
  /// register may be wider in `ld`, `st` and `cvt`. In a `mov` that packs or
  /// unpacks, an element has its own width.
  Type ValueType = Type::None;
  /// The state space that an address points into.
  Space AddressSpace = Space::Generic;

  uint32_t Index = 0;
  uint64_t Value = 0;
  const ptx::Symbol *Target = nullptr;
  llvm::MutableArrayRef<Operand> Elements;
  /// A video instruction's selector or mask, such as `b0` or `h10`; or
  /// `unified` after an address.
  llvm::StringRef Selector;
  llvm::SMLoc Loc;
};

struct Instruction {
  Operation Op;
  /// The `@p` or `@!p` in front; null if there is none.
  Operand *Guard = nullptr;
  /// As written, except that `call` always has its result List, its target and
  /// its argument List, then the Label of its prototype or targets if indirect.
  llvm::MutableArrayRef<Operand> Operands;
  llvm::SMLoc Loc;
};

struct Function;

struct Label {
  enum class Kind : uint8_t { Code, BranchTargets, CallTargets, CallPrototype };

  Kind LabelKind = Kind::Code;
  llvm::StringRef Name;
  llvm::SMLoc Loc;
  /// The index of the instruction that follows; past the last one at the end.
  uint32_t Position = 0;
  /// Labels for `.branchtargets`, Symbols for `.calltargets`.
  llvm::ArrayRef<Operand> Targets;
  const Function *Prototype = nullptr;
};

struct SourcePoint {
  uint32_t File = 0;
  uint32_t Line = 0;
  uint32_t Column = 0;

  auto operator<=>(const SourcePoint &) const = default;
};

/// A `.loc` directive, which holds from the instruction at Position on.
struct SourcePosition : SourcePoint {
  uint32_t Position = 0;
  /// The point of an earlier directive, which may be inlined in turn.
  std::optional<SourcePoint> InlinedAt;
};

/// What stands between the instructions of a function or between the symbols
/// of a module, in source order. Only printing needs it.
struct Directive {
  enum class Kind : uint8_t {
    /// Text is printed as it stands: `.reg`, `.pragma`, `.loc`, a brace, ...
    Text,
    /// Declares the symbol Declared.
    Symbol,
    /// Defines the label at Index.
    Label,
  };

  Kind DirectiveKind = Kind::Text;
  /// The index of the instruction or symbol that follows.
  uint32_t Position = 0;
  uint32_t Index = 0;
  const ptx::Symbol *Declared = nullptr;
  llvm::StringRef Text;
};

/// Follows a position through the source. A SourceMgr would first index every
/// line of the file.
struct SourceLine {
  const char *Start = nullptr;
  const char *Position = nullptr;
  unsigned Number = 1;

  unsigned column() const { return Position - Start + 1; }
  void advanceTo(llvm::SMLoc Loc);
};

struct Module;

struct Function : Symbol {
  Function() : Symbol(Kind::Function) {}
  static bool classof(const Symbol *S) {
    return S->SymbolKind == Kind::Function;
  }

  const Module *Parent = nullptr;
  /// Where a definition's name stands.
  SourceLine Line;
  bool IsKernel = false;
  bool HasBody = false;
  bool NoReturn = false;
  /// Defined by `.alias`; ResolvesTo leads to the body.
  bool IsAlias = false;
  std::vector<Variable *> Results;
  std::vector<Variable *> Parameters;

  /// `.maxntid`, `.reqntid` and `.reqnctapercluster`; zeros where absent.
  std::array<uint32_t, 3> MaxThreads = {};
  std::array<uint32_t, 3> RequiredThreads = {};
  std::array<uint32_t, 3> ClusterSize = {};
  uint32_t MinBlocks = 0;
  /// The text of all the directives that follow the parameters.
  llvm::StringRef Tuning;

  // These describe the body even after it has been dropped.
  uint32_t InstructionCount = 0;
  /// Whether it has a `.const` address of unknown origin, or asks about one.
  bool UsesConstAddress = false;
  /// The symbols of the module that it names, and its own `.global` and
  /// `.const` variables, in order of first mention.
  llvm::ArrayRef<const Symbol *> Mentions;
  /// Among those, the functions whose addresses it takes, and the literals that
  /// it may write to or let other code write to.
  llvm::ArrayRef<const Symbol *> Escapes;
  /// The parameterSizes() that its indirect calls expect.
  llvm::ArrayRef<uint64_t> IndirectCalls;
  /// The text of a body that was checked and dropped. The vectors below are
  /// then empty, and a BodyReader gives a copy with them filled in.
  llvm::StringRef DroppedBody;
  /// The module's Target and TargetSuffix where that body stands.
  std::pair<unsigned, char> DroppedTarget;

  std::vector<Register> Registers;
  std::vector<Label> Labels;
  std::vector<Instruction> Instructions;
  std::vector<SourcePosition> SourcePositions;
  std::vector<Directive> Directives;

  /// A hash, which is equal for functions that one call could reach.
  uint64_t parameterSizes() const;
  /// What gives \p Call, in this body, its signature: the callee, the
  /// prototype, or the first of the listed targets. Null if that is no
  /// function.
  const Function *prototypeOf(const Instruction &Call) const;
};

struct SourceFile {
  uint32_t Index = 0;
  std::string Name;
};

struct Module {
  /// `.version 8.5` is 85.
  unsigned Version = 0;
  /// `.target sm_90a` is 90.
  unsigned Target = 0;
  /// The `a` or `f` of `sm_90a` or `sm_100f`; else 0.
  char TargetSuffix = 0;
  /// `.target ..., texmode_independent`.
  bool IndependentSamplers = false;
  /// `.target ..., map_f64_to_f32`.
  bool MapsF64ToF32 = false;
  /// Where the module says, or shows, that its addresses are 32 bits wide.
  llvm::SMLoc Addresses32;
  /// Module-scope variables and functions, in source order.
  std::vector<Symbol *> Symbols;
  std::vector<SourceFile> Files;
  std::vector<Directive> Directives;

  llvm::BumpPtrAllocator Allocator;
  /// Those of the bodies that could not be dropped.
  std::vector<llvm::BumpPtrAllocator> BodyAllocators;
  llvm::SpecificBumpPtrAllocator<Function> FunctionAllocator;
};

} // namespace ptx2spv::ptx

#endif // PTX2SPV_SYNTAX_AST_H
