//===- ParseVariable.cpp - Variables, registers and parameters ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ParserImpl.h"
#include "ptx2spv/Support/Limits.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace ptx2spv::ptx {

/// The types that storage can have; the others belong to instructions.
static constexpr StringRef StorageTypes[] = {
    ".b32", ".b64", ".pred",  ".f32",  ".f64",    ".b8",         ".b16",
    ".u8",  ".u16", ".u32",   ".u64",  ".s8",     ".s16",        ".s32",
    ".s64", ".f16", ".f16x2", ".b128", ".texref", ".samplerref", ".surfref"};

static Space spaceOf(const Token &T) {
  return StringSwitch<Space>(T.Text)
      .Case(".reg", Space::Reg)
      .Case(".param", Space::Param)
      .Case(".global", Space::Global)
      .Case(".const", Space::Const)
      .Case(".local", Space::Local)
      .Case(".shared", Space::Shared)
      .Case(".tex", Space::Tex)
      .Default(Space::Generic);
}

static unsigned elementSize(const Variable &V) {
  return divideCeil(bitsOf(V.ElementType), 8) * V.VectorWidth;
}

bool Parser::startsVariable() const {
  return spaceOf(Tok) != Space::Generic || Tok.Text == ".align";
}

bool Parser::parseVariables(Linkage Link) {
  SMLoc Start = Tok.loc();
  Variable Specifiers;
  Specifiers.Link = Link;
  Specifiers.InFunction = Current && Link == Linkage::Internal;
  if (!parseSpecifiers(Specifiers) || !checkPlacement(Specifiers, Start))
    return false;

  bool AreRegisters = Specifiers.StateSpace == Space::Reg;
  do {
    Specifiers.Loc = Tok.loc();
    if (!expectName(Specifiers.Name, "a name") ||
        !(AreRegisters ? parseRegisterDeclarator(Specifiers)
                       : parseDeclarator(Specifiers)))
      return false;
  } while (accept(Token::Comma));
  if (!expectSemicolon())
    return false;
  if (AreRegisters)
    keepText(Start);
  return true;
}

bool Parser::checkPlacement(const Variable &V, SMLoc Loc) {
  Space S = V.StateSpace;
  if (V.Link == Linkage::Common && S != Space::Global)
    return error(Loc, "only '.global' variables can be '.common'");
  if ((S == Space::Reg || S == Space::Param) && !V.InFunction)
    return error(Loc, "'." + spelling(S) +
                          "' variables belong inside a function, and have no "
                          "linkage");
  if (Current && V.Link != Linkage::Internal && V.Link != Linkage::Extern)
    return error(Loc, "a variable that other files can see must be declared at "
                      "module scope");
  return true;
}

bool Parser::parseParameter(Variable &V, const Function &F) {
  SMLoc Start = Tok.loc();
  V.InFunction = true;
  if (!startsVariable())
    return expectedOneOf("a parameter", {".param", ".reg"});
  if (!parseSpecifiers(V))
    return false;
  if (V.StateSpace != Space::Param &&
      (F.IsKernel || V.StateSpace != Space::Reg))
    return error(Start,
                 F.IsKernel
                     ? "a kernel's parameter must be '.param'"
                     : "a function's parameter must be '.param' or '.reg'");
  if (Tok.Text == ".ptr" && !F.IsKernel)
    return error(Tok.loc(), "'.ptr' applies only to a kernel's parameters");
  if (accept(".ptr") && !parsePointerAttribute(V))
    return false;

  V.Name = Tok.Text;
  V.Loc = Tok.loc();
  if (!accept(Token::Underscore) &&
      !expect(Token::Identifier, "a parameter's name"))
    return false;
  return (V.StateSpace == Space::Reg || parseDimensions(V)) && computeSize(V);
}

bool Parser::parsePointerAttribute(Variable &V) {
  V.PointsTo = spaceOf(Tok);
  if (is_contained({Space::Reg, Space::Param, Space::Tex}, *V.PointsTo))
    return expected("'.const', '.global', '.local' or '.shared'");
  if (V.PointsTo != Space::Generic)
    advance();
  return !accept(".align") || parseAlignment(V.PointeeAlignment);
}

/// Everything before the name.
bool Parser::parseSpecifiers(Variable &V) {
  V.StateSpace = Space::Generic;
  while (true) {
    if (accept(".align")) {
      V.HasAlignment = true;
      if (!parseAlignment(V.Alignment))
        return false;
    } else if (Tok.Text == ".attribute" && V.Attributes.empty()) {
      if (!parseAttributes(V))
        return false;
    } else if (V.StateSpace != Space::Generic) {
      return parseElementType(V);
    } else {
      V.StateSpace = spaceOf(Tok);
      if (V.StateSpace == Space::Generic)
        return expected("a state space, such as '.global'");
      advance();
      // Banks were withdrawn in 2.2, and mean nothing to another device.
      if (uint64_t Bank; V.StateSpace == Space::Const && M.Version < 22 &&
                         accept(Token::LBracket) &&
                         !(expectCount(Bank, 0, 10, "a bank's number") &&
                           expect(Token::RBracket, "']'")))
        return false;
    }
  }
}

bool Parser::parseAlignment(uint32_t &Alignment) {
  SMLoc Loc = Tok.loc();
  uint64_t Value;
  if (!expectCount(Value, 1, limits::Alignment, "an alignment"))
    return false;
  Alignment = Value;
  return isPowerOf2_64(Value) ||
         error(Loc,
               "an alignment must be a power of two, but is " + Twine(Value));
}

bool Parser::parseAttributes(Symbol &S) {
  SMLoc Start = Tok.loc();
  if (!accept(".attribute"))
    return true;
  auto *V = dyn_cast<Variable>(&S);
  if (V && V->StateSpace != Space::Global)
    return error(Start, "only '.global' variables can have an '.attribute'");
  if (!expect(Token::LParen, "'('"))
    return false;
  do {
    SMLoc Loc = Tok.loc();
    if (V && accept(".managed")) {
      require(Loc, "'.managed'", 40, 30);
      V->IsManaged = true;
      continue;
    }
    if (!accept(".unified"))
      return expectedOneOf(V ? "'.managed' or '.unified'" : "'.unified'",
                           {".managed", ".unified"});
    require(Loc, "'.unified'", 80, 90);
    uint64_t Half;
    if (!expect(Token::LParen, "'('") || !parseIntegerExpression(Half) ||
        !expect(Token::Comma, "','") || !parseIntegerExpression(Half) ||
        !expect(Token::RParen, "')'"))
      return false;
  } while (accept(Token::Comma));
  if (!expect(Token::RParen, "',' or ')'"))
    return false;
  S.Attributes = textFrom(Start);
  return true;
}

bool Parser::parseElementType(Variable &V) {
  V.VectorWidth = accept(".v2") ? 2 : accept(".v4") ? 4 : 1;
  SMLoc Loc = Tok.loc();
  std::optional<Type> T;
  if (Tok.is(Token::DotWord))
    T = parseType(Tok.Text.drop_front());
  if (!T)
    return expectedOneOf("a type, such as '.b32'", StorageTypes);
  if (!is_contained(StorageTypes, Tok.Text))
    return error(Loc, "only instructions have the type '" + Tok.Text +
                          "'; declare this as '.b" +
                          Twine(std::max(8U, bitsOf(*T))) + "'");
  advance();
  V.ElementType = *T;
  if (!V.HasAlignment)
    V.Alignment = elementSize(V);

  if (*T == Type::B128)
    require(Loc, "'.b128'", 83, 70);
  if (*T == Type::Pred && (V.StateSpace != Space::Reg || V.VectorWidth != 1))
    return error(Loc, "only a scalar '.reg' can be a '.pred'");
  if (kindOf(*T) == TypeKind::Opaque &&
      (V.VectorWidth != 1 ||
       (V.StateSpace != Space::Global && V.StateSpace != Space::Param)))
    return error(Loc, "only a scalar '.global' or '.param' can be a '." +
                          spelling(*T) + "'");
  if (elementSize(V) > 16)
    return error(Loc, "a vector holds at most 128 bits, but this one has " +
                          Twine(elementSize(V) * 8));
  return true;
}

bool Parser::parseRegisterDeclarator(const Variable &Specifiers) {
  Binding B{Binding::Kind::Register, Specifiers.ElementType,
            Specifiers.VectorWidth};
  B.Name = Specifiers.Name;
  B.Loc = Specifiers.Loc;
  if (accept(Token::Less)) {
    uint64_t Count;
    if (!expectCount(Count, 0, limits::RegisterRange,
                     "the length of a range") ||
        !expect(Token::Greater, "'>'"))
      return false;
    B.BindingKind = Binding::Kind::Range;
    B.Index = Count;
  }
  declare(B);
  if (Tok.is(Token::LBracket))
    return error(Tok.loc(), "registers cannot form an array; use '.local', or "
                            "a range such as '%r<4>'");
  if (Tok.is(Token::Equal))
    return error(Tok.loc(), "only '.global' and '.const' variables can have an "
                            "initial value");
  return true;
}

bool Parser::parseDeclarator(const Variable &Specifiers) {
  if (accept(Token::Less)) {
    SmallVector<StringRef> Expanded;
    return parseNameRange(Specifiers.Name, Expanded) &&
           all_of(Expanded, [&](StringRef Name) {
             Variable &V = *new (*Arena) Variable(Specifiers);
             V.Name = Name;
             return computeSize(V) && declareVariable(V);
           });
  }

  // It is declared first, so that its initialiser can hold its own address.
  Variable &V = *new (*Arena) Variable(Specifiers);
  if (!parseDimensions(V) || !computeSize(V) || !declareVariable(V) ||
      (Tok.is(Token::Equal) && !parseInitializer(V)))
    return false;
  if (!V.Size && V.Link != Linkage::Extern)
    return error(V.Loc, "'" + V.Name +
                            "' needs a size or initial values, since it is not "
                            "'.extern'");
  return true;
}

/// An extent that is left out is 0.
bool Parser::parseDimensions(Variable &V) {
  SmallVector<uint64_t, 4> Extents;
  while (Tok.is(Token::LBracket)) {
    if (Extents.size() == limits::Nesting)
      return tooDeep("arrays");
    advance();
    SMLoc Loc = Tok.loc();
    uint64_t Extent = 0;
    if ((!Tok.is(Token::RBracket) && !parseIntegerExpression(Extent)) ||
        !expect(Token::RBracket, "']'"))
      return false;
    if (!Extent && !Extents.empty())
      return error(Loc, "only an array's first extent may be left out");
    Extents.push_back(Extent);
  }
  if (!Extents.empty())
    V.Dimensions = keep<uint64_t>(Extents);
  return true;
}

bool Parser::computeSize(Variable &V) {
  // As a parameter, a texture is only its handle.
  if (V.StateSpace == Space::Tex || (V.StateSpace == Space::Global &&
                                     kindOf(V.ElementType) == TypeKind::Opaque))
    return declareTexture(V);
  V.Size = elementSize(V);
  for (uint64_t Extent : reverse(V.Dimensions)) {
    V.Size = SaturatingMultiply(V.Size, Extent);
    if (V.Size > limits::VariableSize)
      return error(V.Loc, "'" + V.Name + "' is larger than the limit of " +
                              Twine(limits::VariableSize) + " bytes");
  }
  return true;
}

bool Parser::declareVariable(Variable &V) {
  if (!V.InFunction)
    return declareGlobal(V, V.Link != Linkage::Extern);

  Binding B{Binding::Kind::Symbol};
  B.Name = V.Name;
  B.Loc = V.Loc;
  B.Target = &V;
  // Before 1.4, a kernel declared its parameters in its body.
  if (M.Version < 14 && Current->IsKernel && V.StateSpace == Space::Param)
    Current->Parameters.push_back(&V);
  else
    keepDeclaration(V);
  return declare(B);
}

} // namespace ptx2spv::ptx
