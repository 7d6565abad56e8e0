//===- AsmStatement.cpp - One asm call, as PTX text -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AsmStatement.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace ptx2spv;

/// The register that a constraint asks for; null if there is none such.
static Type *registerType(LLVMContext &Context, StringRef Code) {
  unsigned Bits = StringSwitch<unsigned>(Code)
                      .Case("b", 1)
                      .Cases("c", "h", 16)
                      .Cases("r", "f", 32)
                      .Cases("l", "N", "d", 64)
                      .Case("q", 128)
                      .Default(0);
  return Bits ? Type::getIntNTy(Context, Bits) : nullptr;
}

static std::optional<std::string> spellLiteral(Value *V) {
  if (auto *Integer = dyn_cast<ConstantInt>(V);
      Integer && Integer->getBitWidth() <= 64)
    return Integer->getBitWidth() == 1 ? utostr(Integer->getZExtValue())
                                       : itostr(Integer->getSExtValue());
  auto *Float = dyn_cast<ConstantFP>(V);
  if (!Float || !(V->getType()->isFloatTy() || V->getType()->isDoubleTy()))
    return std::nullopt;
  APInt Bits = Float->getValue().bitcastToAPInt();
  return (V->getType()->isFloatTy() ? "0f" : "0d") +
         utohexstr(Bits.getZExtValue(), false, Bits.getBitWidth() / 4);
}

static bool fitsRegister(Type *T) {
  return T->isPointerTy() || T->isIntOrIntVectorTy() || T->isFPOrFPVectorTy();
}

static Error unsupported(StringRef Code) {
  return createStringError("the asm constraint '" + Code +
                           "' is not supported for this operand");
}

static Error readConstraints(AsmStatement &S, unsigned Number) {
  CallInst &Call = *S.Call;
  unsigned NextArgument = 0;
  unsigned NextResult = 0;
  for (const InlineAsm::ConstraintInfo &Info :
       cast<InlineAsm>(Call.getCalledOperand())->ParseConstraints()) {
    if (Info.Type == InlineAsm::isClobber)
      continue;
    StringRef Code = Info.Codes.empty() ? "" : StringRef(Info.Codes.front());
    if (Info.isIndirect)
      return unsupported(Code);

    AsmStatement::Operand O;
    O.IsOutput = Info.Type == InlineAsm::isOutput;
    Type *T = Call.getType();
    if (!O.IsOutput) {
      O.Argument = NextArgument++;
      T = Call.getArgOperand(*O.Argument)->getType();
    } else if (T->isStructTy()) {
      T = T->getStructElementType(NextResult++);
    }
    if (!fitsRegister(T))
      return unsupported(Code);

    if (unsigned Tied = 0; !Code.getAsInteger(10, Tied)) {
      S.Operands[Tied].Argument = O.Argument;
      O = {.Text = S.Operands[Tied].Text};
    } else if ((O.RegisterType = registerType(Call.getContext(), Code))) {
      O.Text = formatv("%__asm{0}_{1}_", Number, S.Operands.size());
    } else if (auto Literal =
                   O.Argument && (Code == "n" || Code == "i")
                       ? spellLiteral(Call.getArgOperand(*O.Argument))
                       : std::nullopt) {
      O = {.Text = *Literal};
    } else {
      return unsupported(Code);
    }
    S.Operands.push_back(std::move(O));
  }
  return Error::success();
}

static Error fillTemplate(AsmStatement &S, unsigned Number) {
  StringRef Rest = cast<InlineAsm>(S.Call->getCalledOperand())->getAsmString();
  for (size_t Dollar = 0; (Dollar = Rest.find('$')) != StringRef::npos;) {
    S.Text += Rest.take_front(Dollar);
    Rest = Rest.drop_front(Dollar + 1);

    // Clang writes these for `$`, `{`, `|` and `}`.
    if (size_t Escape = StringRef("$(|)").find(Rest.take_front());
        !Rest.empty() && Escape != StringRef::npos) {
      S.Text += "${|}"[Escape];
      Rest = Rest.drop_front();
      continue;
    }
    if (Rest.consume_front("{:uid}")) {
      S.Text += utostr(Number);
      continue;
    }
    bool Braced = Rest.consume_front("{");
    unsigned Index = 0;
    if (Rest.consumeInteger(10, Index) || Index >= S.Operands.size())
      return createStringError("a '$' in the asm names none of its operands");
    if (Braced)
      Rest = Rest.split('}').second;
    S.Text += S.Operands[Index].Text;
  }
  S.Text += Rest;
  return Error::success();
}

Expected<AsmStatement> AsmStatement::create(CallInst &Call, unsigned Number) {
  AsmStatement S{.Call = &Call};
  if (Error E = readConstraints(S, Number))
    return E;
  if (Error E = fillTemplate(S, Number))
    return E;
  return S;
}

void AsmStatement::declareRegisters(raw_ostream &OS) const {
  for (const Operand &O : Operands) {
    if (!O.RegisterType)
      continue;
    unsigned Bits = O.RegisterType->getIntegerBitWidth();
    OS << (Bits == 1 ? ".reg .pred" : ".reg .b" + utostr(Bits)) << ' ' << O.Text
       << "; ";
  }
}
