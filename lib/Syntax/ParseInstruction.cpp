//===- ParseInstruction.cpp - Instructions and their operands -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Operands are read without regard to the opcode, `bra` and `call` aside; the
// instruction table then says whether they fit.
//
//===----------------------------------------------------------------------===//

#include "ParserImpl.h"
#include "llvm/ADT/SmallString.h"

using namespace llvm;

namespace ptx2spv::ptx {

using Kind = Operand::Kind;

bool Parser::parseInstruction() {
  Instruction I;
  if (accept(Token::At)) {
    I.Guard = new (*Arena) Operand;
    I.Guard->Negated = accept(Token::Exclaim);
    if (!Tok.is(Token::Identifier))
      return expected("a predicate");
    if (!parseName(*I.Guard))
      return false;
  }
  if (!Tok.is(Token::Identifier))
    return expected("an instruction");
  I.Loc = Tok.loc();
  bool IsCall = Tok.Text == "call", IsBranch = Tok.Text == "bra";
  StringRef Mnemonic = parseMnemonic();

  SmallVector<Operand, 8> Operands;
  StringRef Destination;
  // An indirect branch has a second operand, its list of targets.
  if (IsBranch && Tok.is(Token::Identifier) && Lex.peek() != ',') {
    Destination = Tok.Text;
    Operand &O = Operands.emplace_back();
    O.OperandKind = Kind::Label;
    O.Loc = Tok.loc();
    advance();
  } else if (!(IsCall ? parseCallOperands(Operands)
                      : parseOperands(Operands))) {
    return false;
  }
  if (!expectSemicolon())
    return false;
  I.Operands = keep<Operand>(Operands);

  // A stand-in serves the checker until the end of the block finds the label.
  if (!Destination.empty()) {
    I.Operands[0].Index = Current->Labels.size();
    Current->Labels.push_back({Label::Kind::Code, Destination});
    LabelUses.push_back({&I.Operands[0], Destination});
  }
  bool IsValid = Checker.check(Mnemonic, I, *Current);
  if (!Destination.empty())
    Current->Labels.pop_back();

  if (IsValid) {
    if (!HasAddressSize)
      inferAddressSize(I);
    Current->Instructions.push_back(I);
  }
  return true;
}

StringRef Parser::parseMnemonic() {
  const char *Start = Tok.Text.begin();
  if (Tok.touches('.'))
    Tok.Text = StringRef(Start, Lex.lexModifiers().end() - Start);
  StringRef Mnemonic = Tok.Text;
  advance();
  if (!Tok.Text.starts_with('.'))
    return Mnemonic;

  // White space may stand between the words, but the table wants none.
  SmallString<64> Joined(Mnemonic);
  Lex.rewind(Tok.Text.begin());
  while (Lex.peek() == '.')
    Joined += Tok.Text = Lex.lexModifiers();
  advance();
  return Diags.addRewrittenText(std::string(Joined),
                                SMLoc::getFromPointer(Start));
}

/// Without `.address_size`, a 32-bit address of global memory gives it away.
void Parser::inferAddressSize(const Instruction &I) {
  if (M.Addresses32.isValid() ||
      !is_contained(
          {Opcode::Ld, Opcode::Ldu, Opcode::St, Opcode::Atom, Opcode::Red},
          I.Op.opcode()))
    return;
  for (const Operand &O : I.Operands) {
    if (O.OperandKind != Kind::Address || O.Elements.empty() ||
        (O.AddressSpace != Space::Global && O.AddressSpace != Space::Generic))
      continue;
    const Operand &Base = O.Elements.front();
    if (Base.OperandKind == Kind::Register &&
        bitsOf(Current->Registers[Base.Index].ElementType) < 64)
      M.Addresses32 = Base.Loc;
  }
}

/// An operand whose first token is followed at once by `,` or `;`. Most are
/// such, and are an integer or a register that was mentioned lately.
inline bool Parser::parseLoneOperand(Operand &O) {
  if (Tok.isInteger()) {
    O.OperandKind = Kind::Integer;
    O.Value = Tok.Value;
  } else if (uint32_t Index = Names.recall(Lex.shortKey(Tok.Text));
             Index != Binding::None) {
    O.OperandKind = Kind::Register;
    O.Index = Index;
  } else {
    return Tok.is(Token::Identifier) ? parseName(O) : parseOperand(O);
  }
  O.Loc = Tok.loc();
  PreviousEnd = Tok.Text.end();
  Lex.lexTouching(Tok, Tok.touches(',') ? Token::Comma : Token::Semicolon);
  return true;
}

bool Parser::parseOperands(OperandList &Operands) {
  if (Tok.is(Token::Semicolon) || Tok.is(Token::RBrace))
    return true;
  do {
    Operand &O = Operands.emplace_back();
    bool IsLone = Tok.touches(',') || Tok.touches(';');
    if (!(IsLone ? parseLoneOperand(O) : parseOperand(O)))
      return false;
  } while (accept(Token::Comma));
  return true;
}

bool Parser::parseCallOperands(OperandList &Operands) {
  Operand Empty;
  Empty.OperandKind = Kind::List;
  Empty.Loc = Tok.loc();
  Operands.assign({Empty, Operand(), Empty});

  if (Tok.is(Token::LParen) &&
      !(parseGroup(Operands[0], Kind::List) && expect(Token::Comma, "','")))
    return false;
  if (!Tok.is(Token::Identifier))
    return expected("a function, or a register that holds its address");
  if (!parseName(Operands[1]))
    return false;
  // parseName() has counted the callee of a direct call.
  FunctionAddresses += isa_and_present<Function>(Operands[1].Target) ? -1 : 1;
  Operands[2].Loc = Operands[1].Loc;
  if (!accept(Token::Comma))
    return true;

  if (Tok.is(Token::LParen)) {
    if (!parseGroup(Operands[2], Kind::List))
      return false;
    if (!accept(Token::Comma))
      return true;
  }
  if (!Tok.is(Token::Identifier))
    return expected(
        "arguments in parentheses, a prototype or a list of targets");
  return parseName(Operands.emplace_back());
}

} // namespace ptx2spv::ptx
