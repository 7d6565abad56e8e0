//===- ParserImpl.h - The recursive-descent parser --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One pass over the tokens resolves names, folds constants and checks each
// instruction. A function that returns false has reported an error; the loop
// over statements then skips the rest of the statement, and goes on.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_SYNTAX_PARSERIMPL_H
#define PTX2SPV_LIB_SYNTAX_PARSERIMPL_H

#include "Lexer.h"
#include "Scopes.h"
#include "ptx2spv/Syntax/Checker.h"
#include "ptx2spv/Syntax/Parser.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

namespace ptx2spv {
struct TextureDescriptor;
} // namespace ptx2spv

namespace ptx2spv::ptx {

/// The value of a constant expression.
struct Constant {
  /// Signed, Unsigned, Float32 or Float64.
  Token::Kind Kind = Token::Signed;
  uint64_t Bits = 0;

  bool isInteger() const {
    return Kind == Token::Signed || Kind == Token::Unsigned;
  }
};

/// Whether calls that are right for one are right for the other.
bool haveSameSignature(const Function &A, const Function &B);

class Parser {
public:
  Parser(llvm::StringRef Text, Module &M, DiagnosticEngine &Diags,
         Bodies Policy);

  /// False if there were errors.
  bool parseModule();
  /// Fills in \p F, a copy of a function whose body was dropped.
  bool parseAgain(Function &F);

private:
  using OperandList = llvm::SmallVectorImpl<Operand>;

  // Tokens: Parser.cpp.
  void advance() {
    PreviousEnd = Tok.Text.end();
    Lex.lex(Tok);
  }
  bool accept(Token::Kind K) {
    if (!Tok.is(K))
      return false;
    advance();
    return true;
  }
  bool accept(llvm::StringRef Word) {
    return Tok.Text == Word && accept(Tok.TokenKind);
  }
  bool expect(Token::Kind K, const char *What) {
    return accept(K) || expected(What);
  }
  bool expectName(llvm::StringRef &Name, const char *What);
  bool expectSemicolon() {
    return accept(Token::Semicolon) || missingSemicolon();
  }
  bool missingSemicolon();
  /// Reads an integer literal in [Min, Max].
  bool expectCount(uint64_t &Value, uint64_t Min, uint64_t Max,
                   const llvm::Twine &What);
  bool startsLine() const;
  /// The source from \p Start to the end of the last token read.
  llvm::StringRef textFrom(llvm::SMLoc Start) const;
  /// Records textFrom(Start) for the printer.
  void keepText(llvm::SMLoc Start);
  /// Records that the current function declares \p S here.
  void keepDeclaration(const Symbol &S);
  template <typename T> llvm::MutableArrayRef<T> keep(llvm::ArrayRef<T> Items) {
    T *Copy = Arena->Allocate<T>(Items.size());
    std::uninitialized_copy(Items.begin(), Items.end(), Copy);
    return {Copy, Items.size()};
  }

  // Errors: Parser.cpp. Those that return a bool return false.
  bool error(llvm::SMLoc Loc, const llvm::Twine &Message);
  void warning(llvm::SMLoc Loc, const llvm::Twine &Message);
  void note(llvm::SMLoc Loc, const llvm::Twine &Message);
  bool expected(const llvm::Twine &What);
  /// Like expected(), with the nearest of \p Words as a suggestion.
  bool expectedOneOf(const llvm::Twine &What,
                     llvm::ArrayRef<llvm::StringRef> Words);
  bool undeclared(llvm::StringRef Name, llvm::SMLoc Loc, const char *What,
                  llvm::ArrayRef<std::string> Candidates);
  bool undeclared(const Token &Name);
  bool redeclared(llvm::StringRef Name, llvm::SMLoc Loc, llvm::SMLoc Previous);
  bool tooDeep(const char *What);
  /// Reports, without failing, if the module is too old for \p What.
  void require(llvm::SMLoc Loc, const llvm::Twine &What, unsigned Version,
               unsigned Target = 0);
  unsigned errorCount() const { return Diags.errorCount() - EarlierErrors; }
  bool shouldStop();
  void skipStatement(const char *Start);

  // Names: Parser.cpp.
  bool declare(const Binding &B);
  /// Reads the `<N>` after \p Stem, and spells out the names.
  bool parseNameRange(llvm::StringRef Stem,
                      llvm::SmallVectorImpl<llvm::StringRef> &Names);
  bool parseSymbol(Symbol *&S, const char *What);

  // ParseModule.cpp.
  bool parseHeader();
  bool parseVersion();
  bool parseTarget();
  bool parseArchitecture();
  bool parseAddressSize();
  bool parseModuleStatement();
  bool parseDeclaration();
  bool parsePragma();
  bool parseAlias();

  // Declarations.cpp.
  void resolveAliases();
  bool declareGlobal(Symbol &S, bool IsDefinition);
  bool mergeDeclarations(Symbol &Other, Symbol &S, bool IsDefinition);
  void resolveBlockDeclarations();

  // ParseDebug.cpp.
  bool startsDebugDirective() const;
  bool parseDebugDirective();
  bool parseFile();
  bool parseLoc();
  bool parseSourcePoint(SourcePoint &Point);
  bool parseSection();
  bool parseSectionValue();
  bool parseIntermediateSource();

  // ParseFunction.cpp.
  bool parseFunction(Linkage Link);
  bool parseSignature(Function &F, bool IsPrototype);
  bool parseParameters(Function &F, std::vector<Variable *> &List);
  bool parseTuning(Function &F);
  bool parseTuningDirective(Function &F);
  bool parseExtents(std::array<uint32_t, 3> &Extents);

  // DroppedBodies.cpp.
  bool parseAndSummarizeBody(Function &F);
  void noteMention(const Symbol &S);

  // ParseBody.cpp.
  bool parseBody(Function &F);
  bool parseBlock();
  bool parseStatement();
  bool parseLabel();
  bool parseBranchTargets(Label &L);
  bool parseCallTargets(Label &L);
  void resolveLabels(size_t FirstUse);

  // ParseVariable.cpp.
  bool startsVariable() const;
  bool parseVariables(Linkage Link);
  bool parseParameter(Variable &V, const Function &F);
  bool parseSpecifiers(Variable &V);
  bool parseAlignment(uint32_t &Alignment);
  bool parseAttributes(Symbol &S);
  bool parseElementType(Variable &V);
  bool parsePointerAttribute(Variable &V);
  bool checkPlacement(const Variable &V, llvm::SMLoc Loc);
  bool parseRegisterDeclarator(const Variable &Specifiers);
  bool parseDeclarator(const Variable &Specifiers);
  bool parseDimensions(Variable &V);
  bool computeSize(Variable &V);
  bool declareVariable(Variable &V);

  // ParseInitializer.cpp.
  bool parseInitializer(Variable &V);
  bool declareTexture(Variable &V);
  bool parseProperties(Variable &V);
  bool parsePropertyValue(llvm::StringRef Name, uint64_t &Value);
  void describeTexture(Variable &V, const TextureDescriptor &D);
  bool parseInitialList(const Variable &V, llvm::ArrayRef<uint64_t> Extents,
                        uint64_t &Count);
  bool parseInitialValue(const Variable &V);
  bool parseMaskedValue(uint64_t Offset, uint64_t &Bits);
  bool parseInitialAddress(Relocation &R);
  bool parseInitialNumber(Type T, uint64_t &Bits);

  // ParseExpression.cpp.

  bool parseExpression(Constant &C);
  bool parseIntegerExpression(uint64_t &Value);
  /// Reads `+4` or `-4` if it is there.
  bool parseOffset(uint64_t &Offset);
  bool parseBinary(Constant &Left, unsigned MinPrecedence);
  bool parseUnary(Constant &C);
  bool parseParenthesized(Constant &C);
  bool fold(const Token &Operator, Constant &Left, Constant Right);

  // ParseInstruction.cpp.
  bool parseInstruction();
  llvm::StringRef parseMnemonic();
  bool parseLoneOperand(Operand &O);
  bool parseOperands(OperandList &Operands);
  bool parseCallOperands(OperandList &Operands);
  void inferAddressSize(const Instruction &I);

  // ParseOperand.cpp.
  bool parseOperand(Operand &O);
  bool parseAddress(Operand &O);
  bool parseSubscript(Operand &O);
  bool parseValue(Operand &O);
  bool parseGroup(Operand &O, Operand::Kind Kind);
  bool parseScalar(Operand &O);
  bool parseName(Operand &O);
  bool parseNegatedName(Operand &O);
  bool parseSelectors(Operand &O, llvm::StringRef Name, unsigned VectorWidth);

  Module &M;
  DiagnosticEngine &Diags;
  InstructionChecker Checker;
  Lexer Lex;
  Token Tok;
  const char *PreviousEnd;
  SourceLine LastDefinition;
  Scopes Names;

  /// The function whose body is being read.
  Function *Current = nullptr;
  Bodies Policy;
  /// The module's allocator, or BodyArena in a body that may be dropped.
  llvm::BumpPtrAllocator *Arena;
  llvm::BumpPtrAllocator BodyArena;
  /// Lends its vectors to each such body in turn.
  Function Spare;
  /// What the current body has shown so far.
  llvm::SetVector<const Symbol *> Mentions;
  unsigned FunctionAddresses = 0;
  bool MustKeepBody = false;
  /// Mentions of labels that no closed scope has defined.
  struct LabelUse {
    Operand *Use;
    llvm::StringRef Name;
  };
  std::vector<LabelUse> LabelUses;
  struct Alias {
    Function *Declaration;
    Function *Aliasee;
    llvm::SMLoc Loc;
  };
  std::vector<Alias> Aliases;
  llvm::DenseSet<uint64_t> FileIndices;
  bool HasAddressSize = false;

  /// The initialiser being read.
  std::vector<uint8_t> InitialBytes;
  std::vector<Relocation> InitialAddresses;

  // What counts against the limits.
  unsigned ExpressionDepth = 0;
  uint64_t ExpandedNames = 0;
  uint64_t InitializedBytes = 0;
  unsigned EarlierErrors;
  unsigned Warnings = 0;
  /// Whatever else is wrong would only follow from an error already reported.
  bool Stopped = false;
  llvm::DenseSet<llvm::StringRef> ReportedNames;
};

} // namespace ptx2spv::ptx

#endif // PTX2SPV_LIB_SYNTAX_PARSERIMPL_H
