//===- OperandText.cpp - An instruction's operands, in a PTX call ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OperandText.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace ptx2spv;
using Kind = ptx::Operand::Kind;

unsigned ptx2spv::countValues(const ptx::Function &F, const ptx::Operand &O) {
  if (O.OperandKind == Kind::Vector || O.OperandKind == Kind::Pair)
    return O.Elements.size();
  if (O.OperandKind == Kind::Sink)
    return std::max(O.Index, 1u);
  if (O.Component != ptx::Operand::Whole)
    return 1;
  if (O.OperandKind == Kind::Register)
    return F.Registers[O.Index].VectorWidth;
  if (O.OperandKind == Kind::Special)
    return describe(ptx::SpecialRegister(O.Index)).VectorWidth;
  return 1;
}

bool ptx2spv::isResult(const ptx::Operation &Op, const ptx::Operand &O) {
  // An arrival at another block's mbarrier must keep its `_`.
  return O.IsDestination &&
         !(O.OperandKind == Kind::Sink && Op.opcode() == ptx::Opcode::Mbarrier);
}

namespace {
class OperandWriter {
public:
  OperandWriter(const ptx::Function &F, LLVMContext &Context, Arguments Args,
                unsigned ResultCount)
      : F(F), Context(Context), Args(Args), ResultCount(ResultCount) {}

  void add(const ptx::Operand &O);

  SmallString<64> Text;
  SmallString<32> Outputs, Inputs;
  SmallVector<Type *> Results;

private:
  void addValue(const ptx::Operand &O);

  const ptx::Function &F;
  LLVMContext &Context;
  Arguments Args;
  unsigned ResultCount;
  unsigned NextArgument = 0;
};
} // namespace

void OperandWriter::addValue(const ptx::Operand &O) {
  if (O.IsDestination) {
    Text += "$" + utostr(Results.size());
    Results.push_back(valueType(Context, O.ValueType));
    Outputs += std::string{'=', constraintFor(Results.back()), ','};
  } else {
    Type *T = Args[NextArgument]->getType();
    bool IsImmediate = O.OperandKind == Kind::Integer && T->isIntegerTy() &&
                       !T->isIntegerTy(1);
    if (O.Negated && !T->isIntegerTy(1))
      Text += '-';
    Text += "$" + utostr(ResultCount + NextArgument++);
    Inputs += std::string{IsImmediate ? 'n' : constraintFor(T), ','};
  }
  if (!O.Selector.empty())
    Text.append({".", O.Selector});
}

void OperandWriter::add(const ptx::Operand &O) {
  if (O.OperandKind == Kind::Address) {
    Text += '[';
    addValue(O);
    Text += ']';
    return;
  }
  bool IsPair = O.OperandKind == Kind::Pair;
  unsigned Count = countValues(F, O);
  bool HasBraces = O.OperandKind == Kind::Vector || (Count > 1 && !IsPair);
  Text += HasBraces ? "{" : "";
  ListSeparator Separator(IsPair ? "|" : ", ");
  for (unsigned I : seq(Count)) {
    Text += StringRef(Separator);
    addValue(O.Elements.empty() ? O : O.Elements[I]);
  }
  Text += HasBraces ? "}" : "";
}

Values ptx2spv::emitAsCall(IRBuilderBase &B, const ptx::Function &F,
                           const ptx::Instruction &I, const ptx::Operation &Op,
                           MutableArrayRef<Value *> Args,
                           unsigned ResultCount) {
  for (Value *&V : Args)
    if (V->getType()->isIntegerTy(8))
      V = B.CreateZExt(V, B.getInt16Ty());

  OperandWriter Writer(F, B.getContext(), Args, ResultCount);
  ListSeparator Comma;
  for (const ptx::Operand &O : I.Operands) {
    Writer.Text += StringRef(Comma);
    if (O.IsDestination && !isResult(Op, O))
      Writer.Text += '_';
    else
      Writer.add(O);
  }
  Writer.Outputs += Writer.Inputs;
  return createPTXCall(B, Op, Writer.Results, Args, Writer.Text,
                       Writer.Outputs.str().rtrim(','));
}
