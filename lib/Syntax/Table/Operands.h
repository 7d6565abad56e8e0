//===- Operands.h - Checking operands ---------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_SYNTAX_TABLE_OPERANDS_H
#define PTX2SPV_LIB_SYNTAX_TABLE_OPERANDS_H

#include "Explain.h"
#include "ptx2spv/Syntax/AST.h"
#include "llvm/ADT/Twine.h"

namespace ptx2spv::ptx {

/// Whether \p T is a bit-size type, or an integer that is not packed.
bool holdsIntegers(Type T);

/// Whether a register of type \p Actual can stand where \p Wanted is asked for.
bool isCompatible(Type Actual, Type Wanted, bool MayBeWider = false);

/// Checks the operands of one instruction, and fills in their types and roles.
/// Each check returns false after it has set Problem.
class OperandChecker {
public:
  OperandChecker(const Module &M, const Function &F, llvm::StringRef Mnemonic,
                 Opcode Code)
      : M(M), F(F), Mnemonic(Mnemonic), Code(Code) {}

  /// Whether \p O is written in the way of \p S, whatever its type.
  bool resembles(const Operand &O, const OperandShape &S) const;

  bool check(Operand &O, const OperandShape &S);
  /// Checks \p Operands up to the first that is wrong, and counts the others.
  unsigned countValid(llvm::MutableArrayRef<Operand> Operands,
                      llvm::ArrayRef<OperandShape> Shapes);
  bool checkGuard(Operand &Guard);
  bool checkCall(Instruction &I);

  Mistake Problem;

private:
  bool isPlainMatch(const Operand &O, const OperandShape &S) const;
  bool checkScalar(Operand &O, const OperandShape &S);
  bool checkSpecial(const Operand &O, const OperandShape &S);
  bool checkLiteral(const Operand &O, const OperandShape &S);
  bool checkSymbol(Operand &O, const OperandShape &S);
  bool checkVector(Operand &O, const OperandShape &S);
  bool checkElements(Operand &O, const OperandShape &S);
  bool checkAddress(Operand &O, const OperandShape &S);
  bool checkAddressRegister(Operand &O);
  bool checkHandle(Operand &O, const OperandShape &S);
  bool checkDecorations(const Operand &O, const OperandShape &S);

  bool checkIndirectCall(Instruction &I);
  bool checkArguments(Instruction &I, const Function &Callee,
                      llvm::StringRef Name);
  bool checkArgument(Operand &O, const Variable &Parameter, bool IsResult,
                     llvm::StringRef Callee);

  /// The number of elements that \p O stands for.
  unsigned widthOf(const Operand &O) const;
  /// The quoted name of a register, symbol or label; else "this operand".
  std::string nameOf(const Operand &O) const;
  /// What \p O is, as in "'%f3' is .f32".
  std::string describe(const Operand &O) const;

  bool fail(llvm::SMLoc Loc, const llvm::Twine &Message) {
    Problem = {Loc, Message.str()};
    return false;
  }
  bool expected(const Operand &O, const llvm::Twine &What);
  bool expected(const Operand &O, const OperandShape &S);

  const Module &M;
  const Function &F;
  llvm::StringRef Mnemonic;
  Opcode Code;
};

} // namespace ptx2spv::ptx

#endif // PTX2SPV_LIB_SYNTAX_TABLE_OPERANDS_H
